# The search where there is no network: alpha-beta on the threats, ever deeper. The less it likes a
# move, the less deeply it is searched.

from libc.stdint cimport uint16_t, uint32_t, uint64_t

from engine_ext.core.bitboard cimport MAX_WIDTH, Shape
from engine_ext.core.budget cimport spend_node
from engine_ext.core.guess.guesser cimport (
    FORCED_WIN, Glance, Guess, Guesser, Note, hash_of, is_forced,
)
from engine_ext.core.guess.threats cimport (
    HEURISTIC_LIMIT, BoardFacts, Position, play_cell, position_of, threat_value,
)
from engine_ext.core.proof.children cimport Children, Node, child_node, expand, follow_up_bound
from engine_ext.core.proof.table cimport prefetch


cdef enum:
    NOTE_BITS = 17  # there are a quarter as many glances
    BEYOND_VALUES = FORCED_WIN + 1000
    VALUE_A_STEP = 4
    TRIED = 255

    # Depth is spent by the move: PLY is about what a good one costs.
    PLY = 4
    DEEPEST = 250
    FIRST_MOVE_COST = 2
    LATER_MOVE_COST = 3  # more, and then 1 for each STEPS_A_DEPTH that it lies behind the best
    STEPS_A_DEPTH = 14
    SKIPPED_DEPTH = -3

    # A position that looks this much better than it needs to is not searched.
    MARGIN = 100
    MARGIN_A_DEPTH = 12

    AT_LEAST = 1
    AT_MOST = 2


cdef inline void take_glance(
    const BoardFacts* facts, const Node* node, const Children* children, Glance* glance
) noexcept nogil:
    """Rate each move by the position that it leads to."""
    cdef Position child, position = position_of(facts, node.mover, node.occupied)
    cdef int values[MAX_WIDTH]
    cdef int index, best = -HEURISTIC_LIMIT
    for index in range(children.count):
        play_cell(facts, &position, children.move[index], &child)
        values[index] = -threat_value(facts, &child)
        best = max(best, values[index])
    glance.value = best
    for index in range(min(children.count, <int>MAX_WIDTH)):  # or GCC warns of an overflow
        glance.steps_behind[index] = min((best - values[index]) // VALUE_A_STEP, TRIED - 1)


cdef inline int best_rated(const Glance* glance, int count) noexcept nogil:
    cdef int index, best = 0
    for index in range(1, count):
        best = index if glance.steps_behind[index] < glance.steps_behind[best] else best
    return best


cdef inline int try_moves(
    Guesser* guesser, const Node* node, const Children* children, Glance glance, int depth,
    int alpha, int beta, int* favourite,
) noexcept nogil:
    """The best value of the moves. `favourite` is tried first, if any, and becomes the best."""
    cdef int turn, index, value, reduced, best = -BEYOND_VALUES
    cdef bint at_root = node.empty == guesser.root_empty
    cdef Node child
    depth -= FIRST_MOVE_COST
    for turn in range(children.count):
        index = favourite[0]
        if turn > 0 or index >= children.count:
            index = best_rated(&glance, children.count)
        child = child_node(node, children, index, False)
        if turn > 0:
            reduced = depth - LATER_MOVE_COST - glance.steps_behind[index] // STEPS_A_DEPTH
            if reduced < SKIPPED_DEPTH and best > -FORCED_WIN and not at_root:
                break
            value = -look_ahead(guesser, &child, reduced, -alpha - 1, -alpha)
            if value > alpha and depth > 0:
                value = -look_ahead(guesser, &child, depth, -alpha - 1, -alpha)
        if turn == 0 or alpha < value < beta:
            value = -look_ahead(guesser, &child, depth, -beta, -alpha)
        if guesser.solver.budget.spent:
            break
        glance.steps_behind[index] = TRIED
        if at_root and (children.move[index] & guesser.not_winning) != 0:
            value = min(value, 0)
        best = max(best, value)
        if value > alpha:
            alpha = value
            favourite[0] = index
            if at_root:
                guesser.guess.move = children.move[index]
                guesser.guess.value = value
            if value >= beta:
                break
    return best


cdef inline bint settles(Note note, int depth, int alpha, int beta) noexcept nogil:
    cdef int needed = AT_LEAST * (note.value > alpha) | AT_MOST * (note.value < beta)
    return (note.findings & needed) == needed and (note.depth >= depth or is_forced(note.value))


cdef inline int look_ahead(
    Guesser* guesser, const Node* node, int depth, int alpha, int beta
) noexcept nogil:
    """The value of a position, or a bound outside the window."""
    cdef const Shape* shape = &guesser.solver.shape
    cdef uint64_t key = hash_of(node)
    cdef Note* place = guesser.notes + (key >> (64 - NOTE_BITS))
    cdef Glance* glance = guesser.glances + (key >> (66 - NOTE_BITS))
    cdef Note note
    cdef Children children
    cdef Node child
    cdef int value, secured, favourite = MAX_WIDTH
    prefetch(place)
    prefetch(glance)
    if node.empty <= 2 or spend_node(&guesser.solver.budget):
        return 0
    if expand(shape, node, &children):
        return FORCED_WIN + ((node.empty - 1) >> 1)
    secured = follow_up_bound(shape, node, &children)
    if secured > 0:
        return FORCED_WIN + secured
    if secured == 0 and beta <= 0:
        return 0
    if children.count == 1:  # a forced move costs no depth
        child = child_node(node, &children, 0, False)
        return -look_ahead(guesser, &child, depth, -beta, -alpha)
    note = place[0]
    if note.check == <uint32_t>key:
        favourite = note.findings >> 2
        if settles(note, depth, alpha, beta):
            return note.value
    if glance.check != <uint16_t>key:
        take_glance(&guesser.judge.facts, node, &children, glance)
        glance.check = <uint16_t>key
    value = glance.value
    if note.check == <uint32_t>key and settles(note, 0, value, value):
        value = note.value  # a shallow search still knows more than none
    if secured == 0:
        value = max(value, 0)
    if depth <= 0 or (value - MARGIN - MARGIN_A_DEPTH * depth >= beta and not is_forced(beta)):
        return value
    value = try_moves(guesser, node, &children, glance[0], depth, alpha, beta, &favourite)
    if not guesser.solver.budget.spent:
        place[0] = Note(
            <uint32_t>key, value, depth,
            favourite << 2 | AT_LEAST * (value > alpha) | AT_MOST * (value < beta),
        )
    return value


cdef inline Guess deepen(
    Guesser* guesser, const Node* root, const Children* children, int most_plies
) noexcept nogil:
    """The best of the root's moves, by the deepest search that the budget allows."""
    cdef Glance glance
    cdef int favourite, depth = PLY
    take_glance(&guesser.judge.facts, root, children, &glance)
    favourite = best_rated(&glance, children.count)
    guesser.guess = Guess(children.move[favourite], glance.value, 0)
    guesser.root_empty = root.empty
    while depth <= min(PLY * most_plies, 2 * PLY * root.empty, DEEPEST):
        try_moves(guesser, root, children, glance, depth, -BEYOND_VALUES, BEYOND_VALUES, &favourite)
        if guesser.solver.budget.spent:
            break
        guesser.guess.depth = depth // PLY
        if is_forced(guesser.guess.value):
            break
        depth += PLY
    return guesser.guess
