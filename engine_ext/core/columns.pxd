# The score of every column, of one position or of an array of them.

from libc.stdint cimport int16_t, uint8_t, uint64_t

from engine_ext.core.bitboard cimport (
    Shape, board_of, column_cells, count_bits, height_of, playable_cells, width_of, word_t,
)
from engine_ext.core.budget cimport Budget, limit_budget
from engine_ext.core.lines cimport has_line
from engine_ext.core.proof.children cimport Node, root_node
from engine_ext.core.proof.negamax cimport Worker
from engine_ext.core.proof.root cimport Bounds, is_settled, plain_bounds, prove_node
from engine_ext.core.proof.table cimport UNPROVEN


cdef enum:
    NO_MOVE = UNPROVEN - 1  # in place of a score


cdef enum Status:
    UNFINISHED
    FINISHED
    IMPOSSIBLE


cdef inline Bounds score_move(
    Worker* worker, const Node* node, word_t cell, int ceiling, bint weak
) noexcept nogil:
    """Bounds for the side that plays `cell`, whose score is known to be at most `ceiling`."""
    cdef Node child = root_node(&worker.shape, node.mover ^ node.occupied, node.occupied | cell)
    cdef Bounds bounds = plain_bounds(&worker.shape, node, cell)
    cdef int target, bound
    if bounds.lower < bounds.upper:
        bounds.upper = min(bounds.upper, ceiling)
    while not is_settled(bounds, weak):
        target = min(max(1, 1 - bounds.upper), -bounds.lower)  # the child's, as in bounds.py
        bound = prove_node(worker, &child, target, True)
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
    limit_budget(budget, budget.deadline, min(last_node, budget.nodes + nodes))
    cdef Bounds bounds = score_move(worker, node, cell, ceiling, weak)
    limit_budget(budget, budget.deadline, last_node)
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
    if count_bits(mover) != count_bits(occupied) // 2 or has_line(shape, mover):
        return IMPOSSIBLE
    if has_line(shape, mover ^ occupied):
        for column in range(width):
            cell = tops & column_cells(shape, column)
            if not has_line(shape, (mover ^ occupied) & ~cell):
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
