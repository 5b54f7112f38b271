# Proofs without search: the player who has just moved answers every move in the same column.
#
# That defender claims every second cell, counted from the top, that is not playable now. Playable
# cells of those rows are "singles": when the attacker takes one, the defender takes another. The
# singles come out even, so the defender always has an answer, if an even number of cells is empty.
#
# With an odd number, the defender needs a threat on one of the other rows. In that column alone
# it claims those rows instead, which evens the singles, and the game ends before the column fills.
#
# These are the claimeven, aftereven, baseinverse and odd-threat rules of Victor Allis's thesis.

from engine_ext.bitboard cimport (
    Shape, board_of, bottom_of, count_bits, first_lane, fours_along, height_of, lanes_t,
    lowest_index, spread, stride_of, upper_of, where_zero, word_t,
)


cdef struct Outlook:
    # The first cells of the fours that each side has if the defender follows up to the end.
    lanes_t attacks  # only those that no four of the defender comes before
    lanes_t wins
    lanes_t level_wins


cdef inline lanes_t cells_below(const Shape* shape, lanes_t marks) noexcept nogil:
    """In each column, the cells under its lowest mark: all of them if it has none."""
    marks = marks | (bottom_of(shape) << height_of(shape))
    return (marks - bottom_of(shape)) & ~marks


cdef inline lanes_t whole_column(const Shape* shape, lanes_t cell) noexcept nogil:
    cdef lanes_t above = (cell + board_of(shape)) & ~board_of(shape)
    return above - (above >> height_of(shape))


cdef inline lanes_t odd_threats(
    const Shape* shape, lanes_t threats, lanes_t playable
) noexcept nogil:
    return threats & ~playable & ~upper_of(shape)


cdef inline lanes_t defender_rows(const Shape* shape, lanes_t odd) noexcept nogil:
    """The rows that the defender claims, given the odd threats that it may use."""
    return whole_column(shape, odd & (0 - odd)) ^ upper_of(shape)


cdef inline lanes_t attacks_along(
    const Shape* shape, lanes_t attacker, lanes_t wins, int step
) noexcept nogil:
    # A four that lies right above one of the defender's is completed after it.
    return fours_along(attacker, step) & cells_below(shape, wins)


cdef inline Outlook follow_up(const Shape* shape, lanes_t defender, lanes_t threats) noexcept nogil:
    """`defender` is its discs and claimed cells, and `threats` its threats among the latter."""
    cdef int stride = stride_of(shape)
    cdef lanes_t attacker = cells_below(shape, threats) & ~defender
    cdef lanes_t level = fours_along(defender, stride)
    cdef lanes_t falling = fours_along(defender, stride - 1)
    cdef lanes_t rising = fours_along(defender, stride + 1)
    cdef Outlook outlook
    outlook.attacks = (
        fours_along(attacker, 1) | attacks_along(shape, attacker, level, stride)
        | attacks_along(shape, attacker, falling, stride - 1)
        | attacks_along(shape, attacker, rising, stride + 1)
    )
    outlook.wins = level | falling | rising
    outlook.level_wins = level
    return outlook


cdef inline int winning_score(const Shape* shape, word_t threats, word_t level_wins) noexcept nogil:
    """The least that a follow-up which wins can score, from the cells that must stay empty."""
    cdef word_t reachable = first_lane(cells_below(shape, spread(threats)))
    cdef word_t closed = board_of(shape) ^ reachable
    # Every threat keeps the cell under it empty too, but for the one that ends the game.
    cdef int spare = count_bits(closed | (closed >> 1) & board_of(shape)) - 2
    cdef int row
    while level_wins != 0:
        row = <unsigned>lowest_index(level_wins) % <unsigned>stride_of(shape)
        spare = max(spare, height_of(shape) - 1 - row)
        level_wins &= level_wins - 1
    return max(spare, 0) // 2 + 1
