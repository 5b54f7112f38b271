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
# None of them depends on the length of a line.

from engine_ext.core.bitboard cimport (
    Shape, board_of, cells_below, cells_under, count_bits, even_from_top, first_lane, height_of,
    lanes_t, lowest_bit, playable_cells, row_of, spread, subtract, whole_columns, word_t,
)
from engine_ext.core.lines cimport FALLING, RIGHT, RISING, UP, lines_along
from engine_ext.core.proof.needs cimport only_discs, to_block, unmet_by
from engine_ext.core.proof.ways cimport (
    Ways, are_apart, cells_in, lines_in, lines_into, lines_under, one_way,
)


cdef struct Outlook:
    # The first cells of the lines that each side has if the defender follows up to the end.
    lanes_t attacks  # only those that no line of the defender comes before
    lanes_t wins
    lanes_t level_wins


cdef inline lanes_t odd_threats(
    const Shape* shape, lanes_t threats, lanes_t playable
) noexcept nogil:
    return threats & ~playable & ~spread(even_from_top(shape))


cdef inline lanes_t defender_rows(const Shape* shape, lanes_t odd) noexcept nogil:
    """The rows that the defender claims, given the odd threats that it may use."""
    return whole_columns(shape, odd & subtract(spread(0), odd)) ^ spread(even_from_top(shape))


cdef inline Outlook follow_up(const Shape* shape, lanes_t defender, lanes_t threats) noexcept nogil:
    """`defender` is its discs and claimed cells, and `threats` its threats among the latter."""
    cdef lanes_t attacker = cells_below(shape, threats) & ~defender
    cdef lanes_t level = lines_along(shape, defender, RIGHT)
    cdef lanes_t falling = lines_along(shape, defender, FALLING)
    cdef lanes_t rising = lines_along(shape, defender, RISING)
    cdef Outlook outlook
    # A line that lies right above one of the defender's is completed after it.
    outlook.attacks = (
        lines_along(shape, attacker, UP)
        | lines_along(shape, attacker, RIGHT) & cells_below(shape, level)
        | lines_along(shape, attacker, FALLING) & cells_below(shape, falling)
        | lines_along(shape, attacker, RISING) & cells_below(shape, rising)
    )
    outlook.wins = level | falling | rising
    outlook.level_wins = level
    return outlook


cdef inline int winning_score(const Shape* shape, word_t threats, word_t level_wins) noexcept nogil:
    """The least that a follow-up which wins can score, from the cells that must stay empty."""
    cdef word_t reachable = first_lane(cells_below(shape, spread(threats)))
    cdef word_t closed = board_of(shape) ^ reachable
    # Every threat keeps the cell under it empty too, but for the one that ends the game.
    cdef int spare = count_bits(closed | cells_under(shape, closed)) - 2
    while level_wins != 0:
        spare = max(spare, height_of(shape) - 1 - row_of(shape, level_wins))
        level_wins &= level_wins - 1
    return max(spare, 0) // 2 + 1


cdef inline int follow_up_needs(
    const Shape* shape, word_t discs, word_t occupied, word_t threats, int target, Ways* needs
) noexcept nogil:
    """For a follow-up that reaches `target`: do without each disc in turn. Returns the score."""
    cdef word_t empty = board_of(shape) ^ occupied, playable = playable_cells(shape, occupied)
    cdef word_t odd = first_lane(odd_threats(shape, spread(threats), spread(playable)))
    odd = lowest_bit(odd) if count_bits(empty) & 1 else 0
    cdef word_t claimed = first_lane(defender_rows(shape, spread(odd))) & empty & ~playable
    cdef word_t attacker, spared = 0, untried = discs
    cdef Ways attacks, unmet = unmet_by(shape, discs, occupied)
    cdef Ways wins
    cdef int score, bound = 0
    while True:
        wins = lines_in(shape, claimed | discs ^ spared)
        threats = claimed & cells_in(shape, lines_into(shape, discs ^ spared, claimed))
        attacker = first_lane(cells_below(shape, spread(threats))) & ~claimed
        attacks = to_block(shape, lines_in(shape, attacker) & lines_under(shape, wins), occupied)
        score = 0 if are_apart(wins, wins) else winning_score(shape, threats, one_way(wins, RIGHT))
        if score >= target and (odd & ~threats) == 0 and are_apart(attacks, unmet):
            discs &= cells_in(shape, wins)
            bound, needs[0] = score, attacks | only_discs(discs)
        untried &= discs
        if untried == 0:
            return bound
        spared = lowest_bit(untried)
        untried ^= spared
