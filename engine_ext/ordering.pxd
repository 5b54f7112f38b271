from engine_ext.bitboard cimport Shape, column_of, count_bits, width_of, word_t
from engine_ext.children cimport Children, Node


cdef inline void rate_moves(
    const Shape* shape, const Node* node, const Children* children, int target, int* ratings
) noexcept nogil:
    cdef int index, column
    for index in range(children.count):
        column = column_of(shape, children.move[index])
        ratings[index] = (
            16 * count_bits(children.threats[index])
            + 2 * min(column, width_of(shape) - 1 - column)
            - 3 * count_bits(children.attacks[index])
        )
