# Whole questions for the search: a bound on one position, and the score of every column of many.

from libc.stdint cimport int16_t, uint8_t, uint64_t

from engine_ext.bitboard cimport (
    Shape, board_of, column_cells, count_bits, first_lane, has_four, height_of, playable_cells,
    spread, width_of, word_t,
)
from engine_ext.budget cimport Budget
from engine_ext.proof.children cimport Node, root_node
from engine_ext.proof.keys cimport fold_mirror, key_lanes, whole_key
from engine_ext.proof.negamax cimport Worker, remember
from engine_ext.proof.table cimport SCORE_LIMIT, Slot, locate, lower_bound, probe, upper_bound
from engine_ext.proof.threads cimport search_together


cdef enum:
    # In place of a score. bot/tools/grids.py has the same numbers.
    UNPROVEN = -1000
    NO_MOVE = -1001


cdef enum Status:
    UNFINISHED
    FINISHED
    IMPOSSIBLE


cdef struct Bounds:
    int lower, upper


cdef inline Slot slot_of(Worker* worker, const Node* node) noexcept nogil:
    cdef const Shape* shape = &worker.shape
    cdef word_t key = first_lane(
        key_lanes(shape, spread(node.mover ^ node.occupied), spread(node.occupied))
    )
    return locate(&worker.table, shape, fold_mirror(shape, whole_key(shape, key, node.occupied)))


cdef inline int prove_node(
    Worker* workers, int threads, const Node* node, int target
) noexcept nogil:
    """As `search`, for any unfinished position, or UNPROVEN if the budget ran out."""
    cdef uint64_t nodes_before = workers.budget.nodes
    if (node.threats & playable_cells(&workers.shape, node.occupied)) != 0:
        return (node.empty + 1) // 2
    if node.moves == 0:
        return -(node.empty // 2)
    cdef Slot slot = slot_of(workers, node)
    cdef unsigned facts = probe(slot)
    target = min(max(target, 1 - SCORE_LIMIT), SCORE_LIMIT)
    if lower_bound(facts) >= target:
        return lower_bound(facts)
    if upper_bound(facts) < target:
        return upper_bound(facts)
    cdef int bound = search_together(workers, threads, node, target)
    if workers.budget.spent:
        return UNPROVEN
    remember(slot, bound, target, workers.budget.nodes - nodes_before)
    return bound


cdef inline bint is_settled(Bounds bounds, bint weak) noexcept nogil:
    return bounds.lower >= bounds.upper or (weak and (bounds.lower > 0 or bounds.upper < 0))


cdef inline Bounds score_move(
    Worker* worker, const Node* node, word_t cell, int ceiling, bint weak
) noexcept nogil:
    """Bounds for the side that plays `cell`, whose score is known to be at most `ceiling`."""
    cdef int target, bound, win = (node.empty + 1) // 2, loss = -(node.empty // 2)
    if (cell & node.threats) != 0:
        return Bounds(win, win)
    cdef Node child = root_node(&worker.shape, node.mover ^ node.occupied, node.occupied | cell)
    if (child.threats & playable_cells(&worker.shape, child.occupied)) != 0:
        return Bounds(loss, loss)
    if child.moves == 0:
        return Bounds(win - 1, win - 1)
    cdef Bounds bounds = Bounds(loss + 1, min(max(win - 2, 0), ceiling))
    while not is_settled(bounds, weak):
        target = min(max(1, 1 - bounds.upper), -bounds.lower)  # the child's, as in bounds.py
        bound = prove_node(worker, 1, &child, target)
        if bound == UNPROVEN:
            break
        if bound >= target:
            bounds.upper = -bound
        else:
            bounds.lower = -bound
    return bounds


cdef inline Bounds score_move_within(
    Worker* worker, const Node* node, word_t cell, int ceiling, bint weak, uint64_t nodes
) noexcept nogil:
    """As `score_move`, but give up after `nodes` and keep the rest of the budget."""
    cdef Budget* budget = &worker.budget
    cdef uint64_t last_node = budget.last_node
    budget.last_node = min(last_node, budget.nodes + nodes)
    budget.next_check = min(budget.next_check, budget.last_node)
    cdef Bounds bounds = score_move(worker, node, cell, ceiling, weak)
    budget.last_node = last_node
    budget.spent = budget.interrupted  # any other limit is found again at the next node
    return bounds


cdef inline Status read_grid(const Shape* shape, const uint8_t* grid, Node* node) noexcept nogil:
    """Read rows from the top, of 0, 1 and 2, by the rules of Board. Set `node` if unfinished."""
    cdef word_t first = 0, occupied = 0, tops = 0, cell, top
    cdef int column, row, disc, width = width_of(shape)
    cdef bint ended
    for column in range(width):
        top, ended = 0, False
        for row in range(height_of(shape) - 1, -1, -1):
            disc = grid[row * width + column]
            if disc == 0:
                ended = True
            elif ended or disc > 2:
                return IMPOSSIBLE
            else:
                top = playable_cells(shape, occupied) & column_cells(shape, column)
                occupied |= top
                first |= top & -<word_t>(disc == 1)
        tops |= top
    cdef word_t mover = first ^ occupied if count_bits(occupied) % 2 else first
    if count_bits(mover) != count_bits(occupied) // 2 or has_four(shape, mover):
        return IMPOSSIBLE
    if has_four(shape, mover ^ occupied):
        for column in range(width):
            cell = tops & column_cells(shape, column)
            if not has_four(shape, (mover ^ occupied) & ~cell):
                return FINISHED  # by that disc
        return IMPOSSIBLE
    if occupied == board_of(shape):
        return FINISHED
    node[0] = root_node(shape, mover, occupied)
    return UNFINISHED


cdef inline void score_grid(
    Worker* worker, const uint8_t* grid, int16_t* scores, int ceiling, bint weak, uint64_t nodes
) noexcept nogil:
    """Fill in the columns that are UNPROVEN, with up to `nodes` for each."""
    cdef const Shape* shape = &worker.shape
    cdef Node node
    cdef Bounds bounds
    cdef word_t cell
    cdef int column
    if read_grid(shape, grid, &node) != UNFINISHED:
        for column in range(width_of(shape)):
            scores[column] = NO_MOVE
        return
    for column in range(width_of(shape)):
        cell = playable_cells(shape, node.occupied) & column_cells(shape, column)
        if cell == 0:
            scores[column] = NO_MOVE
        elif scores[column] == UNPROVEN:
            bounds = score_move_within(worker, &node, cell, ceiling, weak, nodes)
            if is_settled(bounds, weak):
                scores[column] = (bounds.lower > 0) - (bounds.upper < 0) if weak else bounds.lower
