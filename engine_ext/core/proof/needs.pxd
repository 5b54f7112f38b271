# Why a bound holds, so that one proof serves many positions: Matthew Ginsberg's partition search.
#
# A bound is proven by one side, the *prover*, against the other's every move. The proof needs only
# some of the prover's discs, for its own lines, and only some of the other's lines to be blocked,
# by whichever disc. So it holds wherever the columns are as high and those needs are met.
#
# The needs have a bit for the first cell of each line to be blocked. An upright line goes by its
# top cell, which is empty, and that leaves the filled cells of its word for the discs.

from engine_ext.core.bitboard cimport (
    Shape, board_of, cells_under, connect_of, count_bits, first_lane, lowest_bit, lowest_index,
    mirror, playable_cells, spread, whole_columns, word_t,
)
from engine_ext.core.lines cimport FALLING, RIGHT, RISING, UP
from engine_ext.core.proof.ways cimport (
    Ways, by_top_cells, by_way, cells_in, lines_in, lines_into, lines_over, one_way, steps_of,
    ways_right,
)


cdef inline Ways only_discs(word_t discs) noexcept nogil:
    return by_way(discs, 0, 0, 0)


cdef inline Ways to_block(const Shape* shape, Ways lines, word_t occupied) noexcept nogil:
    return by_top_cells(shape, lines) & ~only_discs(occupied)


cdef inline Ways unmet_by(const Shape* shape, word_t discs, word_t occupied) noexcept nogil:
    """What a prover with these discs cannot supply: the other's discs, and its open lines."""
    cdef Ways open_lines = lines_in(shape, board_of(shape) ^ discs)
    return by_top_cells(shape, open_lines) | only_discs(occupied ^ discs)


cdef inline Ways met_by(const Shape* shape, word_t move) noexcept nogil:
    """What the prover supplies by a move."""
    cdef word_t column = first_lane(whole_columns(shape, spread(move))) & board_of(shape)
    cdef word_t upright = column & (0 - move) & ((move << (connect_of(shape) - 1) << 1) - 1)
    return lines_over(shape, move) & ~only_discs(~<word_t>0) | only_discs(upright)


cdef inline word_t one_line_in(const Shape* shape, word_t cells) noexcept nogil:
    cdef Ways lines = lines_in(shape, cells)
    cdef word_t right = one_way(lines, RIGHT), rising = one_way(lines, RISING)
    cdef word_t falling = one_way(lines, FALLING)
    if falling != 0:
        lines = by_way(0, 0, 0, lowest_bit(falling))
    elif rising != 0:
        lines = by_way(0, 0, lowest_bit(rising), 0)
    elif right != 0:
        lines = by_way(0, lowest_bit(right), 0, 0)
    return cells_in(shape, lines)


cdef inline word_t discs_that_bar(
    const Shape* shape, word_t discs, word_t playable, word_t threats, word_t* last_lines
) noexcept nogil:
    """Those of the prover's discs for which some of the other's moves lose at once.

    Where a threat has several lines, the one last used is kept to, so that needs stay alike.
    """
    cdef word_t cells, used = 0, forcing = threats & playable
    cdef word_t* line
    if forcing != 0:
        playable = forcing if (forcing & (forcing - 1)) == 0 else 0
    threats = forcing | (playable & cells_under(shape, threats)) << 1
    while threats != 0:
        line, cells = last_lines + lowest_index(threats), discs | lowest_bit(threats)
        if line[0] == 0 or (line[0] & ~cells) != 0:
            line[0] = one_line_in(shape, cells)
        used |= line[0]
        threats &= threats - 1
    return used & discs


cdef inline Ways against_next_move(
    const Shape* shape, word_t discs, word_t occupied, word_t threats, word_t* last_lines
) noexcept nogil:
    """That the other side, which is to move, cannot win at once, and that `threats` bar moves."""
    cdef word_t playable = playable_cells(shape, occupied)
    return to_block(shape, lines_into(shape, occupied, playable), occupied) | only_discs(
        discs_that_bar(shape, discs, playable, threats, last_lines)
    )


cdef inline Ways mirrored(const Shape* shape, Ways needs) noexcept nogil:
    """The first cell of a line becomes the last of its image, and rising ones fall."""
    cdef Ways lines = by_way(
        0, mirror(shape, one_way(needs, RIGHT)), mirror(shape, one_way(needs, FALLING)),
        mirror(shape, one_way(needs, RISING)),
    )
    cdef int _length
    for _length in range(1, connect_of(shape)):
        lines = ways_right(lines, steps_of(shape))
    return lines | only_discs(mirror(shape, one_way(needs, UP)))
