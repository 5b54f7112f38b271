# Alpha-beta on the network. The less the network likes a move, the less deeply it is searched.
#
# Values are hundredths of the log odds that the side to move wins. A forced win is FORCED_WIN
# plus the solver's score, but it proves nothing: notes have short keys, and moves are skipped.

from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t

from engine_ext.bitboard cimport MAX_WIDTH, Shape, column_of, lowest_index, word_t
from engine_ext.budget cimport spend_node
from engine_ext.player.network cimport (
    RATING_ONE, Activity, Network, Tally, judge_position, rate_columns, start_tally, update_tally,
)
from engine_ext.player.terms cimport MOST_COLUMNS
from engine_ext.proof.children cimport Children, Node, child_node, expand, follow_up_bound
from engine_ext.proof.negamax cimport Worker


cdef extern from * nogil:
    void prefetch_entry "__builtin_prefetch"(const void* address)


cdef enum:
    FORCED_WIN = 10000
    BEYOND_VALUES = 11000

    # Depth is spent by the move: PLY is about what a good one costs.
    PLY = 4
    MOST_DEPTH = 250
    FIRST_MOVE_COST = 2
    LATER_MOVE_COST = 3  # more, and then 1 for each STEPS_A_DEPTH that it lies behind the best
    STEPS_A_DEPTH = 14
    RATINGS_A_STEP = RATING_ONE // 32
    SKIPPED_DEPTH = -3
    TRIED = 255

    # A position that looks this much better than it needs to is not searched.
    MARGIN = 100
    MARGIN_A_DEPTH = 12

    GLANCE_BITS = 18
    NOTE_BITS = 20
    AT_LEAST = 1
    AT_MOST = 2


cdef struct Note:
    uint32_t check
    int16_t value
    uint8_t depth
    uint8_t findings  # the index of the best move, above AT_LEAST and AT_MOST


cdef struct Glance:
    # What the network said. It is kept, since a deeper search comes back to most positions.
    uint16_t check
    int16_t value
    uint8_t steps_behind[MOST_COLUMNS]  # the best-rated move, for each child


cdef struct Guess:
    word_t move
    int value, depth


cdef struct Player:
    Network network
    Worker solver  # its budget is the whole player's
    const uint8_t* book
    int book_size
    int root_empty
    word_t not_winning  # moves of the root, by proof
    Guess guess
    Glance glances[1 << GLANCE_BITS]
    Note notes[1 << NOTE_BITS]


cdef inline uint64_t hash_of(const Node* node) noexcept nogil:
    cdef uint64_t mixed = node.mover * 0x9e3779b97f4a7c15ULL
    mixed ^= (mixed >> 29) + node.occupied
    mixed *= 0xd6e8feb86659fd93ULL
    return mixed ^ (mixed >> 32)


cdef inline void take_glance(
    const Player* player, const Node* node, const Children* children, const Tally* tally,
    Glance* glance,
) noexcept nogil:
    cdef const Shape* shape = &player.solver.shape
    cdef Activity activity
    cdef int ratings[MAX_WIDTH]
    cdef int index, top = -(1 << 30)
    glance.value = judge_position(&player.network, shape, node, tally, &activity)
    rate_columns(&player.network, shape, node, &activity, ratings)
    for index in range(children.count):
        top = max(top, ratings[column_of(shape, children.move[index])])
    for index in range(min(children.count, MOST_COLUMNS)):  # or GCC warns of an overflow
        glance.steps_behind[index] = min(
            (top - ratings[column_of(shape, children.move[index])]) // RATINGS_A_STEP, TRIED - 1
        )


cdef inline int best_rated(const Glance* glance, int count) noexcept nogil:
    cdef int index, best = 0
    for index in range(1, count):
        best = index if glance.steps_behind[index] < glance.steps_behind[best] else best
    return best


cdef inline int try_moves(
    Player* player, const Node* node, const Children* children, const Tally* tally, Glance glance,
    int depth, int alpha, int beta, int* favourite,
) noexcept nogil:
    """The best value of the moves. `favourite` is tried first, if any, and becomes the best."""
    cdef int turn, index, value, reduced, best = -BEYOND_VALUES
    cdef bint at_root = node.empty == player.root_empty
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
            value = -look_ahead(player, &child, tally, reduced, -alpha - 1, -alpha)
            if value > alpha and depth > 0:
                value = -look_ahead(player, &child, tally, depth, -alpha - 1, -alpha)
        if turn == 0 or alpha < value < beta:
            value = -look_ahead(player, &child, tally, depth, -beta, -alpha)
        if player.solver.budget.spent:
            break
        glance.steps_behind[index] = TRIED
        if at_root and (children.move[index] & player.not_winning) != 0:
            value = min(value, 0)
        best = max(best, value)
        if value > alpha:
            alpha = value
            favourite[0] = index
            if at_root:
                player.guess.move = children.move[index]
                player.guess.value = value
            if value >= beta:
                break
    return best


cdef inline bint is_forced(int value) noexcept nogil:
    return value <= -FORCED_WIN or value >= FORCED_WIN


cdef inline bint settles(Note note, int depth, int alpha, int beta) noexcept nogil:
    cdef int needed = AT_LEAST * (note.value > alpha) | AT_MOST * (note.value < beta)
    return (note.findings & needed) == needed and (note.depth >= depth or is_forced(note.value))


cdef inline int look_ahead(
    Player* player, const Node* node, const Tally* before, int depth, int alpha, int beta
) noexcept nogil:
    """The value of a position, or a bound outside the window. `before` is its parent's."""
    cdef const Shape* shape = &player.solver.shape
    cdef uint64_t key = hash_of(node)
    cdef Note* place = player.notes + (key >> (64 - NOTE_BITS))
    cdef Glance* glance = player.glances + (key >> (64 - GLANCE_BITS))
    cdef Note note
    cdef Children children
    cdef Tally tally
    cdef Node child
    cdef bint is_new
    cdef int value, secured, favourite = MAX_WIDTH
    prefetch_entry(place)
    prefetch_entry(glance)
    if node.empty <= 2 or spend_node(&player.solver.budget):
        return 0
    if expand(shape, node, &children):
        return FORCED_WIN + ((node.empty - 1) >> 1)
    secured = follow_up_bound(shape, node, &children)
    if secured > 0:
        return FORCED_WIN + secured
    if secured == 0 and beta <= 0:
        return 0
    if children.count == 1:  # a forced move costs no depth
        update_tally(&player.network, shape, node, before, &tally)
        child = child_node(node, &children, 0, False)
        return -look_ahead(player, &child, &tally, depth, -beta, -alpha)
    note = place[0]
    if note.check == <uint32_t>key:
        favourite = note.findings >> 2
        if settles(note, depth, alpha, beta):
            return note.value
    is_new = glance.check != <uint16_t>key
    if is_new:
        update_tally(&player.network, shape, node, before, &tally)
        take_glance(player, node, &children, &tally, glance)
        glance.check = <uint16_t>key
    value = glance.value
    if note.check == <uint32_t>key and settles(note, 0, value, value):
        value = note.value  # a shallow search still knows more than none
    if secured == 0:
        value = max(value, 0)
    if depth <= 0 or (value - MARGIN - MARGIN_A_DEPTH * depth >= beta and not is_forced(beta)):
        return value
    if not is_new:
        update_tally(&player.network, shape, node, before, &tally)
    value = try_moves(player, node, &children, &tally, glance[0], depth, alpha, beta, &favourite)
    if not player.solver.budget.spent:
        place[0] = Note(
            <uint32_t>key, value, depth,
            favourite << 2 | AT_LEAST * (value > alpha) | AT_MOST * (value < beta),
        )
    return value


cdef inline Guess guess_move(
    Player* player, Node root, word_t moves, int most_depth
) noexcept nogil:
    """Search ever deeper for the best of some safe moves, until the budget is spent."""
    cdef const Shape* shape = &player.solver.shape
    cdef Children children
    cdef Tally tally
    cdef Glance glance
    cdef int favourite, depth = PLY
    cdef unsigned unanswerable
    root.moves = moves
    unanswerable = expand(shape, &root, &children)
    if unanswerable and root.empty > 2:
        moves = children.move[lowest_index(unanswerable)]
        return Guess(moves, FORCED_WIN + (root.empty - 1) // 2, 1)
    start_tally(&player.network, &root, &tally)
    take_glance(player, &root, &children, &tally, &glance)
    favourite = best_rated(&glance, children.count)
    player.guess.value = glance.value
    player.guess.move = children.move[favourite]
    player.guess.depth = 0
    player.root_empty = root.empty
    while depth <= min(most_depth, 2 * PLY * root.empty, MOST_DEPTH):
        try_moves(
            player, &root, &children, &tally, glance, depth, -BEYOND_VALUES, BEYOND_VALUES,
            &favourite,
        )
        if player.solver.budget.spent:
            break
        player.guess.depth = depth // PLY
        if is_forced(player.guess.value):
            break
        depth += PLY
    return player.guess
