# What the network is told about a position.
#
# A term says something about one column, and picks the row of weights that is added to that
# column's units. Most are about a *gap*: an empty cell of a line in which only one player has
# discs. No term tells left from right, so mirror images are judged alike. Owner 0 moves first.

from libc.stdint cimport uint8_t, uint16_t
from libc.string cimport memset

from engine_ext.bitboard cimport (
    WORD_BITS, Shape, column_cells, count_bits, height_of, lowest_index, stride_of, width_of,
    word_t,
)
from engine_ext.proof.children cimport Node


cdef enum:
    MOST_COLUMNS = 12
    MOST_ROWS = 10
    MOST_LINES = 4 * 64
    COLUMN_BITS = 4

    # The ways that a line runs.
    UPRIGHT_LINE = 0
    LEVEL_LINE = 1
    SLANTED_LINE = 2

    # Kinds of term that have a row of weights for each row of the board: first an owner's,
    LONE_GAP = 0  # 3, by the way of a line with one disc
    PAIR_GAP = 3  # 10, by where the other gap of a line with two discs lies
    THREAT = 13  # 5, by the threats below it
    OWNER_KINDS = 18
    NEXT_CELL = 2 * OWNER_KINDS  # then 10, by the distance from the edge and the side to move
    KINDS = NEXT_CELL + 10

    # The rows before those say how soon a gap can be played.
    PAIR_TIMING = 0
    THREAT_TIMING = 144
    TIMING_ROWS = THREAT_TIMING + 12

    # What a cell is to an owner. 0 to 2 count the empty cells below it.
    BESIDE_OWN_THREAT = 3
    ABOVE_ENEMY_THREAT = 4
    OWN_THREAT = 5


cdef struct Line:
    word_t cells
    int way


cdef struct Lines:
    # The lines through each cell.
    int count[WORD_BITS]
    Line through[WORD_BITS][16]


cdef struct Pair:
    # A line with two discs and two gaps.
    uint8_t gap, other_gap, owner, unused


cdef struct Pairs:
    int count
    Pair item[MOST_LINES]


cdef struct Terms:
    int count
    uint16_t item[4 * MOST_LINES]  # the row of weights, above the column


cdef inline int cell_column(const Shape* shape, unsigned cell) noexcept nogil:
    return cell // <unsigned>stride_of(shape)


cdef inline int cell_row(const Shape* shape, unsigned cell) noexcept nogil:
    return cell % <unsigned>stride_of(shape)


cdef inline word_t cell_bit(int cell) noexcept nogil:
    return <word_t>1 << cell


cdef inline int term_rows(const Shape* shape) noexcept nogil:
    return TIMING_ROWS + KINDS * height_of(shape)


cdef inline void add_line(
    const Shape* shape, Lines* lines, int first, int right, int up
) noexcept nogil:
    """File the line that starts at a cell, if it fits on the board."""
    cdef int place, cell, step = right * stride_of(shape) + up
    cdef int last_row = cell_row(shape, first) + 3 * up
    cdef Line line
    if cell_column(shape, first) + 3 * right >= width_of(shape):
        return
    if last_row < 0 or last_row >= height_of(shape):
        return
    line.way = right + right * up * up
    line.cells = 0
    for place in range(4):
        line.cells |= cell_bit(first + place * step)
    for place in range(4):
        cell = first + place * step
        lines.through[cell][lines.count[cell]] = line
        lines.count[cell] += 1


cdef inline void find_lines(const Shape* shape, Lines* lines) noexcept nogil:
    cdef int column, row, up
    for column in range(width_of(shape)):
        for row in range(height_of(shape)):
            add_line(shape, lines, column * stride_of(shape) + row, 0, 1)
            for up in range(-1, 2):
                add_line(shape, lines, column * stride_of(shape) + row, 1, up)


cdef inline void add_term(const Shape* shape, Terms* terms, int row, int cell) noexcept nogil:
    terms.item[terms.count] = row << COLUMN_BITS | cell_column(shape, cell)
    terms.count += 1


cdef inline void add_kind(const Shape* shape, Terms* terms, int kind, int cell) noexcept nogil:
    add_term(shape, terms, TIMING_ROWS + kind * height_of(shape) + cell_row(shape, cell), cell)


cdef inline Pair pair_of(word_t gaps, int owner) noexcept nogil:
    cdef Pair pair
    pair.gap = lowest_index(gaps)
    pair.other_gap = lowest_index(gaps & (gaps - 1))
    pair.owner = owner
    pair.unused = 0
    return pair


cdef inline void list_line(
    const Shape* shape, Terms* terms, int way, word_t gaps, int owner
) noexcept nogil:
    """The terms of one owner's line, which hold until a disc falls into it."""
    cdef int rise = 0, kind = owner * OWNER_KINDS
    cdef Pair pair
    if count_bits(gaps) == 3:
        while gaps != 0:
            add_kind(shape, terms, kind + LONE_GAP + way, lowest_index(gaps))
            gaps &= gaps - 1
    elif count_bits(gaps) == 2:
        pair = pair_of(gaps, owner)
        kind += PAIR_GAP + 3
        if way == LEVEL_LINE:
            kind += 3 + cell_column(shape, pair.other_gap - pair.gap)
        elif way == SLANTED_LINE:
            rise = cell_row(shape, pair.other_gap) - cell_row(shape, pair.gap)
        add_kind(shape, terms, kind + rise, pair.gap)
        add_kind(shape, terms, kind - rise, pair.other_gap)


cdef inline int threat_kind(
    const Shape* shape, int cell, word_t own, word_t enemy
) noexcept nogil:
    cdef word_t below = column_cells(shape, cell_column(shape, cell)) & (cell_bit(cell) - 1)
    if ((own | enemy) & below) == 0:
        return (enemy & cell_bit(cell)) != 0
    if (enemy & cell_bit(cell - 1)) != 0:
        return 2
    return 3 if (own & cell_bit(cell - 1)) != 0 else 4


cdef inline void add_timing(
    const Shape* shape, Terms* terms, int first_row, const uint8_t* depths, const uint8_t* roles,
    int gap, int other_gap,
) noexcept nogil:
    """How soon a pair's gap can be filled, and what sort of threat that makes of its other gap."""
    cdef int sort = 2 * max(depths[other_gap], roles[other_gap]) + (cell_row(shape, other_gap) & 1)
    add_term(shape, terms, first_row + 12 * depths[gap] + sort, gap)


cdef inline void list_passing(
    const Shape* shape, Terms* terms, const Node* node, const Pairs* pairs
) noexcept nogil:
    """The terms that any move may change: the turn, the threats, and how soon gaps come up."""
    cdef uint8_t depths[WORD_BITS + 2]
    cdef uint8_t roles[2][WORD_BITS]
    cdef word_t threats[2]
    cdef word_t rest
    cdef int column, cell, row, owner, index, timing, side = count_bits(node.occupied) & 1
    cdef Pair pair
    memset(depths, 2, sizeof(depths))
    memset(roles, 0, sizeof(roles))
    for column in range(width_of(shape)):
        row = count_bits(node.occupied & column_cells(shape, column))
        cell = column * stride_of(shape) + row
        if row < height_of(shape):
            depths[cell] = 0
            depths[cell + 1] = 1
            index = min(column, width_of(shape) - 1 - column, 4)
            add_kind(shape, terms, NEXT_CELL + 2 * index + side, cell)
    threats[side] = node.threats
    threats[1 - side] = node.enemy_threats
    for owner in range(2):
        rest = threats[owner]
        while rest != 0:
            cell = lowest_index(rest)
            rest &= rest - 1
            index = threat_kind(shape, cell, threats[owner], threats[1 - owner])
            add_kind(shape, terms, owner * OWNER_KINDS + THREAT + index, cell)
            add_term(shape, terms, THREAT_TIMING + 4 * depths[cell] + 2 * owner + side, cell)
            roles[owner][cell] = OWN_THREAT
            if cell_row(shape, cell) > 0:
                roles[owner][cell - 1] = max(roles[owner][cell - 1], BESIDE_OWN_THREAT)
            if cell_row(shape, cell) + 1 < height_of(shape):
                roles[owner][cell + 1] = max(roles[owner][cell + 1], BESIDE_OWN_THREAT)
                roles[1 - owner][cell + 1] = max(roles[1 - owner][cell + 1], ABOVE_ENEMY_THREAT)
    for index in range(pairs.count):
        pair = pairs.item[index]
        timing = PAIR_TIMING + 72 * pair.owner + 36 * side
        add_timing(shape, terms, timing, depths, roles[pair.owner], pair.gap, pair.other_gap)
        add_timing(shape, terms, timing, depths, roles[pair.owner], pair.other_gap, pair.gap)


cdef inline void list_lasting(
    const Shape* shape, const Lines* lines, Terms* terms, const Node* node, Pairs* pairs
) noexcept nogil:
    """The terms and the pairs of all the lines, from scratch."""
    cdef int cell, index, owner, side = count_bits(node.occupied) & 1
    cdef word_t discs, rest = node.occupied
    cdef Line line
    pairs.count = 0
    while rest != 0:
        cell = lowest_index(rest)
        rest &= rest - 1
        for index in range(lines.count[cell]):
            line = lines.through[cell][index]
            discs = line.cells & node.occupied
            owner = side ^ ((discs & node.mover) == 0)
            if lowest_index(discs) == cell and (owner != side or (discs & ~node.mover) == 0):
                list_line(shape, terms, line.way, line.cells ^ discs, owner)
                if count_bits(discs) == 2:
                    pairs.item[pairs.count] = pair_of(line.cells ^ discs, owner)
                    pairs.count += 1


cdef inline void list_changes(
    const Shape* shape, const Lines* lines, const Node* node, const Pairs* before, Pairs* pairs,
    Terms* lost, Terms* gained,
) noexcept nogil:
    """What the move that led to `node` did to the lasting terms and to the pairs."""
    cdef int index, count = 0, cell = node.last_cell, side = count_bits(node.occupied) & 1
    cdef word_t discs, gaps
    cdef Line line
    for index in range(before.count):
        pairs.item[count] = before.item[index]
        count += (before.item[index].gap != cell) & (before.item[index].other_gap != cell)
    for index in range(lines.count[cell]):
        line = lines.through[cell][index]
        gaps = line.cells & ~node.occupied
        discs = line.cells ^ gaps ^ cell_bit(cell)
        if (discs & node.mover) == 0:
            list_line(shape, lost, line.way, line.cells ^ discs, 1 - side)
            list_line(shape, gained, line.way, gaps, 1 - side)
            if count_bits(gaps) == 2:
                pairs.item[count] = pair_of(gaps, 1 - side)
                count += 1
        elif (discs & node.mover) == discs:
            list_line(shape, lost, line.way, line.cells ^ discs, side)
    pairs.count = count
