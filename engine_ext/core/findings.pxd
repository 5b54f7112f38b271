# What is proven about the moves of one position, and the questions that prove more.

from libc.stdint cimport uint64_t

from engine_ext.core.bitboard cimport (
    LEAN, MAX_WIDTH, Shape, column_of, landing_cell, lowest_bit, width_of, word_t,
)
from engine_ext.core.budget cimport Budget, limit_budget
from engine_ext.core.proof.children cimport Children, Node, expand, follow_up_bound, root_node
from engine_ext.core.proof.negamax cimport INDEX_BITS, SETTLED, Worker
from engine_ext.core.proof.ordering cimport rate_moves
from engine_ext.core.proof.root cimport (
    Bounds, is_settled, known_bounds, plain_bounds, prove_node,
)
from engine_ext.core.proof.table cimport UNPROVEN


cdef struct Findings:
    Node node
    Bounds position
    Bounds moves[MAX_WIDTH]  # by column, for the side that plays it
    int secured  # the highest lower bound of any move


cdef inline Bounds narrowed(Bounds bounds, int lower, int upper) noexcept nogil:
    return Bounds(max(bounds.lower, lower), min(bounds.upper, upper))


cdef inline void start_findings(
    const Shape* shape, Findings* findings, word_t mover, word_t occupied
) noexcept nogil:
    """Begin with what the next two moves show. A full column gets bounds below any score."""
    cdef word_t cell
    cdef int column
    findings.node = root_node(shape, mover, occupied)
    findings.position = Bounds(UNPROVEN, -UNPROVEN)
    for column in range(width_of(shape)):
        cell = landing_cell(shape, occupied, column)
        findings.moves[column] = (
            plain_bounds(shape, &findings.node, cell) if cell != 0 else Bounds(UNPROVEN, UNPROVEN)
        )
    gather(shape, findings)


cdef inline void gather(const Shape* shape, Findings* findings) noexcept nogil:
    """Bring the bounds of the position and of its moves into line."""
    cdef int column, upper = UNPROVEN, contenders = 0, contender = 0
    cdef Bounds* move
    findings.secured = UNPROVEN
    for column in range(width_of(shape)):
        move = findings.moves + column
        move.upper = min(move.upper, findings.position.upper)
        findings.secured = max(findings.secured, move.lower)
        upper = max(upper, move.upper)
        if move.upper >= findings.position.lower:
            contenders += 1
            contender = column
    findings.position = narrowed(findings.position, findings.secured, upper)
    if contenders == 1:  # some move reaches the position's bound, and no other can
        findings.secured = findings.moves[contender].lower = findings.position.lower


cdef inline bint add_finding(
    const Shape* shape, Findings* findings, int column, int lower, int upper
) noexcept nogil:
    """Take bounds proven elsewhere on a move, or for -1 on the position. False if impossible."""
    if not -1 <= column < width_of(shape):
        return False
    cdef Bounds* bounds = &findings.position if column < 0 else findings.moves + column
    bounds[0] = narrowed(bounds[0], lower, upper)
    return bounds.lower <= bounds.upper


cdef inline bint is_decided(const Findings* findings, bint weak) noexcept nogil:
    """Whether the best move is known, or with `weak` one that keeps the result."""
    return is_settled(Bounds(findings.secured, findings.position.upper), weak)


cdef inline word_t moves_within(
    const Shape* shape, const Findings* findings, int lower, int upper
) noexcept nogil:
    """The moves that are proven to reach `lower`, and may reach `upper`."""
    cdef word_t moves = 0
    cdef int column
    for column in range(width_of(shape)):
        if findings.moves[column].lower >= lower and findings.moves[column].upper >= upper:
            moves |= landing_cell(shape, findings.node.occupied, column)
    return moves


cdef inline bint reaches(
    Worker* worker, Findings* findings, word_t cell, int target
) noexcept nogil:
    """Whether a move is proven to score at least `target`, once the solver has been asked."""
    cdef const Shape* shape = &worker.shape
    cdef const Node* node = &findings.node
    cdef Bounds* move = findings.moves + column_of(shape, cell)
    cdef Node child = root_node(shape, node.mover ^ node.occupied, node.occupied | cell)
    cdef int bound
    if move.lower < target <= move.upper:
        bound = -prove_node(worker, &child, 1 - target, False)
        if bound < target:
            move.upper = bound
        elif bound != -UNPROVEN:
            move.lower = bound
        gather(shape, findings)
    return move.lower >= target


cdef inline void recall(Worker* worker, Findings* findings, uint64_t nodes) noexcept nogil:
    """Take what the table holds, such as an earlier move's proof, or a few nodes each show."""
    cdef Budget* budget = &worker.budget
    cdef uint64_t last_node = budget.last_node
    cdef Bounds known = known_bounds(worker, &findings.node)
    cdef word_t moves
    cdef int target
    findings.position = narrowed(findings.position, known.lower, known.upper)
    gather(&worker.shape, findings)
    for target in range(2):
        moves = findings.node.moves
        while moves != 0 and findings.secured < target:
            limit_budget(budget, budget.deadline, min(budget.nodes + nodes, last_node))
            reaches(worker, findings, lowest_bit(moves), target)
            moves &= moves - 1
    limit_budget(budget, budget.deadline, last_node)


cdef inline word_t likeliest(
    Worker* worker, const Node* node, word_t moves, int target, bint guided
) noexcept nogil:
    """Of some safe moves, the one that the solver would try first if it had no history."""
    cdef const Shape* shape = &worker.shape
    cdef Children children
    cdef int ranks[MAX_WIDTH]
    cdef int index, best = 0
    expand(shape, node, &children)
    follow_up_bound(shape, node, &children)
    rate_moves(
        shape, &worker.ordering, &worker.no_history, node, &children, (1U << children.count) - 1,
        target, ranks,
    )
    for index in range(children.count):
        ranks[index] *= 1 << INDEX_BITS
        if (children.move[index] & moves) == 0:
            ranks[index] = SETTLED
    if not LEAN and guided and worker.guide != NULL:
        worker.guide(worker, node, &children, target, ranks)
    for index in range(children.count):
        best = index if ranks[index] > ranks[best] else best
    return children.move[best]


cdef inline void prove_moves(Worker* worker, Findings* findings, bint weak) noexcept nogil:
    """Search until the choice is decided, or the budget is spent."""
    cdef int target
    cdef word_t moves
    while not is_decided(findings, weak) and not worker.budget.spent:
        target = min(max(1, findings.secured + 1), findings.position.upper)
        moves = moves_within(&worker.shape, findings, UNPROVEN, target)
        reaches(worker, findings, likeliest(worker, &findings.node, moves, target, True), target)
