# Which move to try first. Nothing here can change a score, only the time it takes to prove.

from libc.stdint cimport int8_t

from engine_ext.core.bitboard cimport (
    LEAN, WORD_BITS, Shape, column_of, count_bits, lowest_index, row_of, width_of,
)
from engine_ext.core.proof.children cimport Children, Node, plies_left
from engine_ext.core.proof.features cimport (
    MOVE_FEATURES, NODE_FEATURES, ROWS, Cell, PairCells, find_pairs, move_features, network_for,
    node_features,
)
from engine_ext.core.proof.history cimport History, credit, outcome_credit


cdef extern from "neurons.h" nogil:
    ctypedef struct Sums:
        pass

    enum:
        NEURONS

    Sums no_sums()
    Sums add_row(Sums sums, const int8_t* row)
    int weigh_positive(Sums sums, const int8_t* row)


cdef enum:
    NETWORK_CENTRE = 400
    NETWORK_ROW = 500
    THREAT_WEIGHT = 4400
    ATTACK_WEIGHT = 550
    CENTRE_WEIGHT = 750
    ROW_WEIGHT = 750  # filling one column first leaves fewer heights to prove

    # Nearer the end than this, the network costs more than it saves.
    NETWORK_PLIES = 5
    DOOMED_PLIES = 10  # where every move is expected to fail, so that order hardly matters


cdef struct Ordering:
    const int8_t* weights  # NULL orders by counts
    Cell cells[WORD_BITS]


cdef inline void rate_by_network(
    const Shape* shape, const Ordering* ordering, const History* history, const Node* node,
    const Children* children, unsigned moves, int target, int* ratings,
) noexcept nogil:
    cdef const int8_t* weights = ordering.weights + network_for(node, target) * ROWS * NEURONS
    cdef unsigned rows[MOVE_FEATURES]
    cdef PairCells pairs
    cdef Sums shared = no_sums(), sums
    cdef unsigned output
    cdef int index, cell, feature
    find_pairs(shape, node, children, &pairs)
    node_features(shape, node, &pairs, target, rows)
    for feature in range(NODE_FEATURES):
        shared = add_row(shared, weights + NEURONS * rows[feature])
    while moves:
        index = lowest_index(moves)
        moves &= moves - 1
        cell = lowest_index(children.move[index])
        output = move_features(shape, ordering.cells, node, children, &pairs, index, rows)
        sums = shared
        for feature in range(MOVE_FEATURES):
            sums = add_row(sums, weights + NEURONS * rows[feature])
        ratings[index] = (
            weigh_positive(sums, weights + NEURONS * output)
            + NETWORK_CENTRE * (ordering.cells[cell].place >> 3)
            + NETWORK_ROW * ordering.cells[cell].row
            + credit(history, node, cell) + outcome_credit(history, node, children.move[index])
        )


cdef inline void rate_by_counts(
    const Shape* shape, const History* history, const Node* node, const Children* children,
    int* ratings,
) noexcept nogil:
    cdef int index, cell, column
    for index in range(children.count):
        cell, column = lowest_index(children.move[index]), column_of(shape, children.move[index])
        ratings[index] = (
            THREAT_WEIGHT * count_bits(children.threats[index])
            - ATTACK_WEIGHT * count_bits(children.attacks[index])
            + CENTRE_WEIGHT * min(column, width_of(shape) - 1 - column)
            + ROW_WEIGHT * row_of(shape, children.move[index])
            + credit(history, node, cell)
        )


cdef inline void rate_moves(
    const Shape* shape, const Ordering* ordering, const History* history, const Node* node,
    const Children* children, unsigned moves, int target, int* ratings,
) noexcept nogil:
    """Rate the children that have a bit in `moves`. `follow_up_bound` must have run on them."""
    cdef int nearest = DOOMED_PLIES if node.doomed else NETWORK_PLIES
    if not LEAN and ordering.weights != NULL and plies_left(node, target) > nearest:
        rate_by_network(shape, ordering, history, node, children, moves, target, ratings)
    else:
        rate_by_counts(shape, history, node, children, ratings)
