# A question about any unfinished position, which the table may answer before the search does.

from libc.stdint cimport uint64_t

from engine_ext.core.bitboard cimport LEAN, Shape, playable_cells, word_t
from engine_ext.core.proof.children cimport Node, root_node
from engine_ext.core.proof.negamax cimport Worker, search
from engine_ext.core.proof.table cimport SCORE_LIMIT, UNPROVEN, look_up, store
from engine_ext.core.proof.ways cimport Ways


cdef struct Bounds:
    int lower, upper


cdef inline int known_bound(Worker* worker, const Node* node, int target) noexcept nogil:
    """What the table has to say to a target, or UNPROVEN."""
    cdef Ways needs
    return look_up(&worker.table, &worker.shape, node.mover, node.occupied, target, &needs)


cdef inline Bounds known_bounds(Worker* worker, const Node* node) noexcept nogil:
    cdef Bounds bounds = Bounds(-SCORE_LIMIT, SCORE_LIMIT)
    cdef int bound
    while bounds.lower < bounds.upper:
        bound = known_bound(worker, node, bounds.lower + 1)
        if bound <= bounds.lower:
            break
        bounds.lower = bound
    while bounds.lower < bounds.upper:
        bound = known_bound(worker, node, bounds.upper)
        if bound == UNPROVEN or bound >= bounds.upper:
            break
        bounds.upper = bound
    return bounds


cdef inline int prove_node(
    Worker* worker, const Node* node, int target, bint alone
) noexcept nogil:
    """As `search`, for any unfinished position, or UNPROVEN if the budget ran out."""
    cdef uint64_t nodes_before = worker.budget.nodes
    if (node.threats & playable_cells(&worker.shape, node.occupied)) != 0:
        return (node.empty + 1) // 2
    if node.moves == 0:
        return -(node.empty // 2)
    target = min(max(target, 1 - SCORE_LIMIT), SCORE_LIMIT)
    cdef int bound = known_bound(worker, node, target)
    cdef Ways needs
    if bound != UNPROVEN:
        return bound
    if not LEAN and not alone and worker.search_on_threads != NULL:
        bound = worker.search_on_threads(worker, node, target, &needs)
    else:
        bound = search(worker, node, target, &needs)
    if worker.budget.spent:
        return UNPROVEN
    store(
        &worker.table, &worker.shape, node.mover, node.occupied, bound, target, needs,
        worker.budget.nodes - nodes_before,
    )
    return bound


cdef inline bint is_settled(Bounds bounds, bint weak) noexcept nogil:
    return bounds.lower >= bounds.upper or (weak and (bounds.lower > 0 or bounds.upper < 0))


cdef inline Bounds plain_bounds(const Shape* shape, const Node* node, word_t cell) noexcept nogil:
    """What the next two moves show about playing `cell`."""
    cdef int win = (node.empty + 1) // 2, loss = -(node.empty // 2)
    if (cell & node.threats) != 0:
        return Bounds(win, win)
    if (cell & node.moves) == 0:
        return Bounds(loss, loss)
    if root_node(shape, node.mover ^ node.occupied, node.occupied | cell).moves == 0:
        return Bounds(win - 1, win - 1)
    return Bounds(loss + 1, max(win - 2, 0))
