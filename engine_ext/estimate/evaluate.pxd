# What a position is worth when the search can look no further. Nothing here is proven.

from engine_ext.bitboard cimport (
    Shape,
    board_of,
    bottom_of,
    count_bits,
    height_of,
    lowest_index,
    stride_of,
    threat_cells,
    width_of,
    word_t,
)


cdef enum:
    TERM_COUNT = 16
    HEURISTIC_LIMIT = 9000  # no evaluation goes beyond this, so none is taken for a win

cdef enum Evaluation:
    THREATS
    CELLS
    LINES  # for the model of fallible opponents alone

cdef struct BoardFacts:
    Shape shape
    word_t first_rows  # the cells that fall to the first player when the board fills up
    int cell_count
    int lines_through[128]
    int weights[TERM_COUNT]

cdef struct Position:
    word_t mover, occupied
    word_t own_threats, enemy_threats
    int cell_balance  # the lines through the mover's discs, less those through the opponent's
    int discs


cdef inline void set_facts(BoardFacts* facts) noexcept nogil:
    """Fill in everything that follows from the shape."""
    cdef const Shape* shape = &facts.shape
    cdef int width = width_of(shape), height = height_of(shape), stride = stride_of(shape)
    cdef int row, direction, step, bit, along
    cdef word_t starts
    facts.cell_count = width * height
    facts.first_rows = 0
    for row in range(height):
        # When every other column is full, this many discs come before the cell.
        if ((width - 1) * height + row) % 2 == 0:
            facts.first_rows |= bottom_of(shape) << row
    for bit in range(128):
        facts.lines_through[bit] = 0
    for direction in range(4):
        step = 1 if direction == 0 else stride + direction - 2
        starts = windows(board_of(shape), step)
        while starts != 0:
            for along in range(4):
                facts.lines_through[lowest_index(starts) + along * step] += 1
            starts &= starts - 1


cdef inline int lines_through_all(const BoardFacts* facts, word_t cells) noexcept nogil:
    cdef int total = 0
    while cells != 0:
        total += facts.lines_through[lowest_index(cells)]
        cells &= cells - 1
    return total


cdef inline Position position_of(
    const BoardFacts* facts, word_t mover, word_t occupied
) noexcept nogil:
    cdef Position position
    position.mover, position.occupied = mover, occupied
    position.own_threats = threat_cells(&facts.shape, mover, occupied)
    position.enemy_threats = threat_cells(&facts.shape, mover ^ occupied, occupied)
    position.cell_balance = (
        lines_through_all(facts, mover) - lines_through_all(facts, mover ^ occupied)
    )
    position.discs = count_bits(occupied)
    return position


cdef inline void play(
    const BoardFacts* facts, const Position* position, word_t cell, Position* child
) noexcept nogil:
    """Write the position after a move. `child` must not be `position`."""
    child.mover = position.mover ^ position.occupied
    child.occupied = position.occupied | cell
    child.own_threats = position.enemy_threats & ~cell
    child.enemy_threats = threat_cells(&facts.shape, position.mover | cell, child.occupied)
    child.cell_balance = -position.cell_balance - facts.lines_through[lowest_index(cell)]
    child.discs = position.discs + 1


cdef inline word_t windows(word_t cells, int step) noexcept nogil:
    """The first cell of every line of four within `cells`, along one direction."""
    cdef word_t pairs = cells & (cells >> step)
    return pairs & (pairs >> (2 * step))


cdef inline word_t runs(word_t discs, word_t usable, int step) noexcept nogil:
    """The lines within `usable` that already hold at least two of `discs`."""
    cdef word_t either = discs | (discs >> step), both = discs & (discs >> step)
    return windows(usable, step) & (
        both | (both >> (2 * step)) | (either & (either >> (2 * step)))
    )


cdef inline int count_slanted_runs(const Shape* shape, word_t discs, word_t usable) noexcept nogil:
    cdef word_t rising = runs(discs, usable, stride_of(shape) + 1)
    cdef word_t falling = runs(discs, usable, stride_of(shape) - 1)
    # Rising lines start three rows or more below the top, so on a low board one count serves.
    if height_of(shape) <= 6:
        return count_bits(rising | falling)
    return count_bits(rising) + count_bits(falling)


cdef inline int count_sparse(word_t bits) noexcept nogil:
    return 0 if bits == 0 else count_bits(bits)


cdef inline word_t up_to_lowest(const Shape* shape, word_t cells) noexcept nogil:
    """Each column from the bottom to the lowest of `cells` in it, or else all of it."""
    cdef word_t stops = cells | (bottom_of(shape) << height_of(shape))
    return stops ^ (stops - bottom_of(shape))


cdef inline void side_terms(
    const Shape* shape, word_t discs, word_t empty, word_t threats, word_t rows, int* terms
) noexcept nogil:
    """Six counts for one player, to whom the cells of `rows` fall when the board fills up."""
    cdef int stride = stride_of(shape)
    terms[0] = count_sparse(threats & rows)
    terms[1] = count_sparse(threats & ~rows)
    terms[2] = (threats & (threats >> 1)) != 0
    terms[3] = count_bits(runs(discs, discs | (empty & rows), stride))
    terms[4] = count_bits(runs(discs, discs | empty, stride))
    terms[5] = count_slanted_runs(shape, discs, discs | empty)


cdef inline void threat_terms(
    const BoardFacts* facts, const Position* position, int* terms
) noexcept nogil:
    """The terms of the threat evaluation, in the order of engine_ext/estimate/threat_weights.py."""
    cdef const Shape* shape = &facts.shape
    cdef bint first_to_move = position.discs % 2 == 0
    cdef word_t first = position.mover if first_to_move else position.mover ^ position.occupied
    cdef word_t of_first = position.own_threats if first_to_move else position.enemy_threats
    cdef word_t of_second = position.enemy_threats if first_to_move else position.own_threats
    cdef word_t empty = board_of(shape) ^ position.occupied
    cdef word_t first_rows = facts.first_rows, second_rows = ~facts.first_rows
    # The game ends before it reaches a threat above one that will fall to the opponent.
    cdef word_t first_live = of_first & up_to_lowest(shape, of_second & second_rows)
    cdef word_t second_live = of_second & up_to_lowest(shape, of_first & first_rows)
    side_terms(shape, first, empty, first_live, first_rows, terms)
    side_terms(shape, first ^ position.occupied, empty, second_live, second_rows, terms + 6)
    terms[12] = (first_live & first_rows) != 0
    terms[13] = terms[12] == 0 and (second_live & second_rows) != 0
    terms[14] = position.cell_balance if first_to_move else -position.cell_balance
    terms[15] = 1 if first_to_move else -1


cdef inline int threat_value(const BoardFacts* facts, const Position* position) noexcept nogil:
    cdef int terms[TERM_COUNT]
    cdef int term, value = 0
    threat_terms(facts, position, terms)
    for term in range(TERM_COUNT):
        value += facts.weights[term] * terms[term]
    return max(-HEURISTIC_LIMIT, min(value * terms[15], <int>HEURISTIC_LIMIT))


cdef inline int line_value(
    const Shape* shape, word_t discs, word_t empty, word_t threats, word_t rows
) noexcept nogil:
    """What a typical bot counts: open twos, and threes, which are worth more on its own rows."""
    cdef word_t usable = discs | empty
    cdef int twos = count_slanted_runs(shape, discs, usable) + (
        count_bits(runs(discs, usable, stride_of(shape)))
    )
    return 4 * twos + 11 * count_sparse(threats) + 10 * count_sparse(threats & rows)


cdef inline int evaluate(
    const BoardFacts* facts, const Position* position, Evaluation evaluation
) noexcept nogil:
    """The worth of a position for the side to move."""
    cdef const Shape* shape = &facts.shape
    cdef word_t empty = board_of(shape) ^ position.occupied
    if evaluation == THREATS:
        return threat_value(facts, position)
    if evaluation == CELLS:
        return position.cell_balance
    cdef word_t rows = ~facts.first_rows if position.discs % 2 else facts.first_rows
    cdef word_t enemy = position.mover ^ position.occupied
    return (
        position.cell_balance + line_value(shape, position.mover, empty, position.own_threats, rows)
        - line_value(shape, enemy, empty, position.enemy_threats, ~rows)
    )
