# Which move to try first. Nothing here can change a score, only the time it takes to prove.
#
# A rating is a judgement of the move, plus credit for having worked a moment ago. The credit
# matters as much: a defence that repeats itself transposes into what is already proven.

from libc.stdint cimport int8_t, uint8_t

from engine_ext.bitboard cimport (
    LANES, MAX_WIDTH, STANDARD, Shape, board_of, column_of, count_bits, first_lane, lanes_t,
    load_lanes, lowest_index, spread, store_lanes, width_of, word_t,
)
from engine_ext.children cimport Children, Node, plies_left
from engine_ext.features cimport (
    MOVE_FEATURES, NODE_FEATURES, ROWS, move_features, node_features, pair_lanes,
)


cdef extern from "neurons.h" nogil:
    ctypedef struct Sums:
        pass

    enum:
        NEURONS

    Sums no_sums()
    Sums add_row(Sums sums, const int8_t* row)
    int weigh_positive(Sums sums, const int8_t* row)


cdef extern from "machine.h":
    enum:
        WORD_BITS


cdef enum:
    # In the network's units, where 4096 makes a move e times as likely to be the best.
    DEPTH_CREDIT = 30
    REPLY_CREDIT = 24
    NETWORK_CENTRE = 400
    THREAT_WEIGHT = 4000
    ATTACK_WEIGHT = 750
    CENTRE_WEIGHT = 600

    NETWORK_PLIES = 8  # nearer the end, the network costs more than it saves


cdef struct Habits:
    # How often a cell lately refuted the opponent when it was playable, from 0 to 255.
    uint8_t at_depth[WORD_BITS][WORD_BITS]  # by the number of empty cells
    uint8_t in_reply[2][WORD_BITS][WORD_BITS]  # by side and the opponent's last move


cdef inline void reinforce(Habits* habits, const Node* node, word_t move) noexcept nogil:
    """Note that `move` reached the target."""
    cdef uint8_t* at_depth = habits.at_depth[node.empty]
    cdef uint8_t* in_reply = habits.in_reply[node.empty & 1][node.last_cell]
    cdef word_t moves = node.moves
    cdef int cell
    while moves != 0:
        cell = lowest_index(moves)
        moves &= moves - 1
        at_depth[cell] = 3 * at_depth[cell] >> 2
        in_reply[cell] >>= 1
    at_depth[lowest_index(move)] += 64
    in_reply[lowest_index(move)] += 128


cdef inline int credit(const Habits* habits, const Node* node, int cell) noexcept nogil:
    return (
        DEPTH_CREDIT * habits.at_depth[node.empty][cell]
        + REPLY_CREDIT * habits.in_reply[node.empty & 1][node.last_cell][cell]
    )


cdef inline int centrality(const Shape* shape, word_t move) noexcept nogil:
    cdef int column = column_of(shape, move)
    return min(column, width_of(shape) - 1 - column)


cdef inline word_t find_pairs(
    const Shape* shape, const Node* node, const Children* children, word_t* pairs
) noexcept nogil:
    """Fill in the mover's pairs after each move, and return the opponent's before it."""
    cdef word_t empty = board_of(shape) ^ node.occupied
    cdef lanes_t move, enemy = spread(node.mover ^ node.occupied)
    cdef int index
    for index from 0 <= index < children.count by LANES:
        move = load_lanes(children.move + index)
        store_lanes(pairs + index, pair_lanes(move | node.mover, move ^ empty))
    return first_lane(pair_lanes(enemy, spread(empty))) & ~node.enemy_threats


cdef inline void judge_by_network(
    const Shape* shape, const int8_t* weights, const Node* node, const Children* children,
    int target, int* ratings,
) noexcept nogil:
    cdef unsigned rows[MOVE_FEATURES]
    cdef word_t pairs[MAX_WIDTH]
    cdef word_t enemy_pairs = find_pairs(shape, node, children, pairs)
    cdef Sums shared = no_sums(), sums
    cdef unsigned output
    cdef int index, feature
    weights += (node.empty & 1) * ROWS * NEURONS
    node_features(node, target, rows)
    for feature in range(NODE_FEATURES):
        shared = add_row(shared, weights + NEURONS * rows[feature])
    for index in range(children.count):
        output = move_features(shape, node, children, index, pairs[index], enemy_pairs, rows)
        sums = shared
        for feature in range(MOVE_FEATURES):
            sums = add_row(sums, weights + NEURONS * rows[feature])
        ratings[index] = (
            weigh_positive(sums, weights + NEURONS * output)
            + NETWORK_CENTRE * centrality(shape, children.move[index])
        )


cdef inline void judge_by_counts(
    const Shape* shape, const Children* children, int* ratings
) noexcept nogil:
    cdef int index
    for index in range(children.count):
        ratings[index] = (
            THREAT_WEIGHT * count_bits(children.threats[index])
            - ATTACK_WEIGHT * count_bits(children.attacks[index])
            + CENTRE_WEIGHT * centrality(shape, children.move[index])
        )


cdef inline void judge_moves(
    const Shape* shape, const int8_t* weights, const Node* node, const Children* children,
    int target, int* ratings,
) noexcept nogil:
    """Rate each move on its merits. `follow_up_bound` must have run on the children."""
    if STANDARD and weights != NULL and plies_left(node, target) > NETWORK_PLIES:
        judge_by_network(shape, weights, node, children, target, ratings)
    else:
        judge_by_counts(shape, children, ratings)
