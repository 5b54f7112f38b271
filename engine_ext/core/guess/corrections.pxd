# What the search has found the network to misjudge in this game, so that it need not find it again
# below every position that has the same threats or the same column. KataGo's subtree value bias
# and the correction history of chess engines are the same idea.

from libc.stdint cimport uint64_t

from engine_ext.core.bitboard cimport Shape, bottom_of, column_cells, width_of, word_t
from engine_ext.core.proof.children cimport Node


cdef enum:
    CORRECTION_BITS = 13
    # In thousandths of the log odds, for an error of a whole lead.
    THREATS_CORRECTION = 140
    COLUMN_CORRECTION = 22


cdef struct Corrections:
    float item[1 << CORRECTION_BITS]


cdef inline float* correction_at(
    Corrections* corrections, const Node* node, word_t pattern
) noexcept nogil:
    cdef uint64_t mixed = <uint64_t>pattern * 0xd6e8feb86659fd93ULL
    return corrections.item + ((mixed >> (64 - CORRECTION_BITS)) ^ (node.empty & 1))


cdef inline float* for_threats(Corrections* corrections, const Node* node) noexcept nogil:
    cdef word_t pattern = node.threats * 0x9e3779b97f4a7c15ULL + node.enemy_threats
    return correction_at(corrections, node, pattern)


cdef inline float* for_column(
    const Shape* shape, Corrections* corrections, const Node* node, int column
) noexcept nogil:
    cdef word_t cells = column_cells(shape, column)
    cdef word_t pattern = (node.mover & cells) + (node.occupied & cells)
    return correction_at(corrections, node, pattern + (bottom_of(shape) & cells) + column)


cdef inline float correction_of(
    const Shape* shape, Corrections* corrections, const Node* node
) noexcept nogil:
    cdef float total = for_threats(corrections, node)[0]
    cdef int column
    for column in range(width_of(shape)):
        total += for_column(shape, corrections, node, column)[0]
    return total / <float>10


cdef inline void correct(
    const Shape* shape, Corrections* corrections, const Node* node, float error
) noexcept nogil:
    cdef int column
    for_threats(corrections, node)[0] += error * THREATS_CORRECTION
    for column in range(width_of(shape)):
        for_column(shape, corrections, node, column)[0] += error * COLUMN_CORRECTION
