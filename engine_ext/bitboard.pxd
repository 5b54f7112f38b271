# Boards as bits. A column takes `stride` bits, bottom row first. Where there is room, a bit above
# its top row stays clear so that no line wraps into the next column. On 7x6:
#
#     5 13 21 29 37 45 53
#     4 12 20 28 36 44 52      up: 1            right: stride
#     3 11 19 27 35 43 51      rising: stride + 1
#     2 10 18 26 34 42 50      falling: stride - 1
#     1  9 17 25 33 41 49
#     0  8 16 24 32 40 48
#
# A PACKED board, such as 9x7, has no such bit, and each shift is masked instead. Only this file
# knows the difference, so shift boards through its functions.
#
# Python passes boards with height + 1 bits a column; `read_bits` repacks them.

cdef extern from "machine.h" nogil:
    # Cython takes both for 64-bit integers and leaves the arithmetic to C. Declare every local
    # of these types, and never convert one to or from a Python object directly. On lanes use
    # only bitwise operators and the functions below, and `spread` a word before mixing it in.
    ctypedef unsigned long long word_t
    ctypedef unsigned long long lanes_t

    ctypedef struct Shape:
        word_t bottom, board, even_from_top
        int width, height, stride

    enum:
        WIDE
        PACKED
        LEAN
        TRAINING
        VECTOR
        LANES
        MAX_WIDTH
        WORD_BITS

    int width_of(const Shape* shape)
    int height_of(const Shape* shape)
    int stride_of(const Shape* shape)
    word_t bottom_of(const Shape* shape)
    word_t board_of(const Shape* shape)
    word_t even_from_top(const Shape* shape)  # the top row and every second row below it

    int count_bits(word_t bits)
    int lowest_index(word_t bits)  # bits must not be 0

    lanes_t spread(word_t bits)
    word_t first_lane(lanes_t lanes)
    lanes_t load_lanes(const word_t* words)
    void store_lanes(word_t* words, lanes_t lanes)
    lanes_t where_zero(lanes_t lanes)  # all ones in each lane that is 0
    unsigned zero_lanes(lanes_t lanes)  # one bit for each lane that is 0
    lanes_t take_bits(word_t* bits)  # moves the lowest set bits out, one to a lane
    lanes_t shift_left(lanes_t lanes, int count)  # by at most 64, on a WIDE board
    lanes_t shift_right(lanes_t lanes, int count)
    lanes_t add(lanes_t first, lanes_t second)
    lanes_t subtract(lanes_t first, lanes_t second)


cdef enum Direction:
    UP
    RIGHT
    RISING
    FALLING


cdef inline int set_shape(Shape* shape, int width, int height) except -1:
    """Fill in the masks, or raise ValueError if this build cannot hold the board."""
    cdef int column, row
    shape.width, shape.height = width, height
    shape.stride = height if PACKED else height + 1
    shape.stride = stride_of(shape)
    if (
        not (4 <= width <= MAX_WIDTH and 4 <= height <= 31 and width * shape.stride <= WORD_BITS)
        or (height >= shape.stride and not PACKED)
        or width_of(shape) != width or height_of(shape) != height
    ):
        raise ValueError(f"this build cannot hold a {width}x{height} board")
    shape.bottom = shape.board = shape.even_from_top = 0
    for column in range(width):
        shape.bottom |= <word_t>1 << (column * shape.stride)
    for row in range(height):
        shape.board |= shape.bottom << row
        if (height - row) % 2:
            shape.even_from_top |= shape.bottom << row
    return 0


cdef inline word_t read_bits(const Shape* shape, object bits) except? 0:
    """Repack a Python bitboard, or raise ValueError if it has a bit off the board."""
    cdef int column, height = height_of(shape)
    cdef word_t packed = 0
    cdef unsigned long long low, high, cells
    if not isinstance(bits, int) or bits < 0 or bits >> (width_of(shape) * (height + 1)):
        raise ValueError("a bitboard must be an integer with no bit off the board")
    low, high = bits & 0xffffffffffffffff, bits >> 64
    for column in range(width_of(shape)):
        cells = low & ((2ULL << height) - 1)
        if cells >> height:
            raise ValueError("a bitboard must be an integer with no bit off the board")
        packed |= <word_t>cells << (column * stride_of(shape))
        low = (low >> (height + 1)) | (high << (63 - height))
        high >>= height + 1
    return packed


cdef inline int check_position(const Shape* shape, word_t mover, word_t occupied) except -1:
    """Raise ValueError unless these are the discs of an unfinished game."""
    if ((mover | cells_under(shape, occupied)) & ~occupied) != 0:
        raise ValueError("a disc floats or is missing from the occupied cells")
    if count_bits(mover) != count_bits(occupied) // 2:
        raise ValueError("the disc counts are impossible")
    if occupied == board_of(shape) or has_four(shape, mover) or has_four(shape, mover ^ occupied):
        raise ValueError("the game is over")
    return 0


cdef inline word_t lowest_bit(word_t bits) noexcept nogil:
    return bits & (0 - bits)


cdef inline word_t column_cells(const Shape* shape, int column) noexcept nogil:
    return ((<word_t>1 << height_of(shape)) - 1) << (column * stride_of(shape))


cdef inline int column_of(const Shape* shape, word_t cell) noexcept nogil:
    return <unsigned>lowest_index(cell) // <unsigned>stride_of(shape)


cdef inline int row_of(const Shape* shape, word_t cell) noexcept nogil:
    return <unsigned>lowest_index(cell) % <unsigned>stride_of(shape)


cdef inline word_t top_of(const Shape* shape) noexcept nogil:
    return bottom_of(shape) << (height_of(shape) - 1)


cdef inline lanes_t lowered(const Shape* shape, lanes_t cells) noexcept nogil:
    """The cell under each. From the bottom row that is nothing, or a bit off the board."""
    return shift_right(cells & spread(~(bottom_of(shape) * PACKED)), 1)


cdef inline word_t cells_under(const Shape* shape, word_t cells) noexcept nogil:
    return first_lane(lowered(shape, spread(cells))) & board_of(shape)


cdef inline lanes_t playable_lanes(const Shape* shape, lanes_t occupied) noexcept nogil:
    cdef lanes_t bottom = spread(bottom_of(shape)), board = spread(board_of(shape))
    if PACKED:
        return (shift_left(occupied, 1) | bottom) & ~occupied & board
    # The carry runs up each stack of discs and stops in the first free cell.
    return add(occupied, bottom) & board


cdef inline word_t playable_cells(const Shape* shape, word_t occupied) noexcept nogil:
    return first_lane(playable_lanes(shape, spread(occupied)))


cdef inline lanes_t cells_below(const Shape* shape, lanes_t marks) noexcept nogil:
    """In each column, the cells under its lowest mark: all of them if it has none."""
    cdef lanes_t stops = marks | spread(top_of(shape))
    return (subtract(stops, spread(bottom_of(shape))) ^ stops) & ~marks


cdef inline lanes_t whole_columns(const Shape* shape, lanes_t cells) noexcept nogil:
    cdef lanes_t top = spread(top_of(shape)), rest = spread(board_of(shape)) ^ top
    cdef lanes_t tops = (add(cells & rest, rest) | cells) & top
    return tops | subtract(tops, shift_right(tops, height_of(shape) - 1))


cdef inline int step_of(const Shape* shape, Direction way) noexcept nogil:
    return 1 if way == UP else stride_of(shape) + (way == RISING) - (way == FALLING)


cdef inline lanes_t forward(
    const Shape* shape, lanes_t cells, Direction way, int steps
) noexcept nogil:
    """Move the cells some steps along a direction. Two rising steps can be too far for a shift."""
    while WIDE and steps > 2 - (way == RISING):
        cells = shift_left(cells, step_of(shape, way))
        steps -= 1
    return shift_left(cells, steps * step_of(shape, way))


cdef inline lanes_t back(
    const Shape* shape, lanes_t cells, Direction way, int steps
) noexcept nogil:
    while WIDE and steps > 2 - (way == RISING):
        cells = shift_right(cells, step_of(shape, way))
        steps -= 1
    return shift_right(cells, steps * step_of(shape, way))


cdef inline lanes_t line_cells(const Shape* shape, Direction way, int place) noexcept nogil:
    """A mask that keeps a line from wrapping, for its cell number `place`, from 0 to 3."""
    if not PACKED or way == RIGHT:
        return spread(~<word_t>0)
    cdef word_t low_rows = (bottom_of(shape) << (height_of(shape) - 3)) - bottom_of(shape)
    return spread(low_rows << (3 - place if way == FALLING else place))


cdef inline lanes_t fours_along(const Shape* shape, lanes_t cells, Direction way) noexcept nogil:
    """The first cell of every four in `cells` along one direction."""
    cdef lanes_t pairs = cells & back(shape, cells, way, 1)
    return pairs & back(shape, pairs, way, 2) & line_cells(shape, way, 0)


cdef inline lanes_t cells_of_fours(
    const Shape* shape, lanes_t starts, Direction way
) noexcept nogil:
    starts = starts | forward(shape, starts, way, 1)
    return starts | forward(shape, starts, way, 2)


cdef inline bint has_four(const Shape* shape, word_t discs) noexcept nogil:
    cdef lanes_t cells = spread(discs)
    return first_lane(
        fours_along(shape, cells, UP) | fours_along(shape, cells, RIGHT)
        | fours_along(shape, cells, RISING) | fours_along(shape, cells, FALLING)
    ) != 0


cdef inline lanes_t gaps_along(const Shape* shape, lanes_t discs, Direction way) noexcept nogil:
    #   x x x .   x x . x      two before the gap, and a third before or after
    #   . x x x   x . x x      two after it, likewise
    cdef lanes_t before = forward(shape, discs, way, 1), after = back(shape, discs, way, 1)
    cdef lanes_t two_before = before & forward(shape, discs, way, 2) & (
        (after & line_cells(shape, way, 2))
        | (forward(shape, discs, way, 3) & line_cells(shape, way, 3))
    )
    return two_before | after & back(shape, discs, way, 2) & (
        (before & line_cells(shape, way, 1))
        | (back(shape, discs, way, 3) & line_cells(shape, way, 0))
    )


cdef inline lanes_t threat_lanes(const Shape* shape, lanes_t discs, lanes_t empty) noexcept nogil:
    """The cells of `empty` that would complete a four with `discs`, in every lane."""
    return empty & (
        shift_left(discs, 1) & shift_left(discs, 2) & shift_left(discs, 3)
        & line_cells(shape, UP, 3) | gaps_along(shape, discs, RIGHT)
        | gaps_along(shape, discs, RISING) | gaps_along(shape, discs, FALLING)
    )


cdef inline word_t threat_cells(const Shape* shape, word_t discs, word_t occupied) noexcept nogil:
    """The empty cells, playable or not, that would complete a four with `discs`."""
    return first_lane(threat_lanes(shape, spread(discs), spread(board_of(shape) ^ occupied)))


cdef inline lanes_t safe_lanes(
    const Shape* shape, lanes_t playable, lanes_t enemy_threats
) noexcept nogil:
    cdef lanes_t forced = playable & enemy_threats
    cdef lanes_t choices = (playable & where_zero(forced)) | forced
    cdef lanes_t not_two = where_zero(forced & subtract(forced, spread(1)))
    return choices & not_two & ~lowered(shape, enemy_threats)


cdef inline word_t safe_cells(
    const Shape* shape, word_t playable, word_t enemy_threats
) noexcept nogil:
    """The moves after which the opponent cannot win at once."""
    return first_lane(safe_lanes(shape, spread(playable), spread(enemy_threats)))
