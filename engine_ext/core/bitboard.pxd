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
# and lines.pxd know the difference, so shift boards through their functions.

cdef extern from "machine.h" nogil:
    # Cython takes both for 64-bit integers and leaves the arithmetic to C. Declare every local
    # of these types, and never convert one to or from a Python object directly. On lanes use
    # only bitwise operators and the functions below, and `spread` a word before mixing it in.
    ctypedef unsigned long long word_t
    ctypedef unsigned long long lanes_t

    ctypedef struct Shape:
        word_t bottom, board, even_from_top
        int width, height, connect, stride

    enum:
        WIDE
        PACKED
        FOUR  # a winning line is known to have four discs, which have quicker formulas
        NETWORKED  # this build can judge by a network
        LEAN
        TRAINING
        VECTOR
        LANES
        MAX_WIDTH
        WORD_BITS

    int width_of(const Shape* shape)
    int height_of(const Shape* shape)
    int connect_of(const Shape* shape)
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


cdef enum:
    LONGEST_LINE = 8


cdef inline bint set_shape(Shape* shape, int width, int height, int connect) noexcept nogil:
    """Fill in the masks. False if this build cannot hold the board."""
    cdef int column, row
    shape.width, shape.height, shape.connect = width, height, connect
    shape.stride = height if PACKED else height + 1
    shape.stride = stride_of(shape)
    if (
        not (4 <= width <= MAX_WIDTH and 4 <= height <= 31 and width * shape.stride <= WORD_BITS)
        or (height >= shape.stride and not PACKED) or not 3 <= connect <= LONGEST_LINE
        or width_of(shape) != width or height_of(shape) != height or connect_of(shape) != connect
    ):
        return False
    shape.bottom = shape.board = shape.even_from_top = 0
    for column in range(width):
        shape.bottom |= <word_t>1 << (column * shape.stride)
    for row in range(height):
        shape.board |= shape.bottom << row
        if (height - row) % 2:
            shape.even_from_top |= shape.bottom << row
    return True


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


cdef inline word_t landing_cell(const Shape* shape, word_t occupied, int column) noexcept nogil:
    """0 if the column is full or off the board."""
    if column < 0 or column >= width_of(shape):
        return 0
    return playable_cells(shape, occupied) & column_cells(shape, column)


cdef inline lanes_t cells_below(const Shape* shape, lanes_t marks) noexcept nogil:
    """In each column, the cells under its lowest mark: all of them if it has none."""
    cdef lanes_t stops = marks | spread(top_of(shape))
    return (subtract(stops, spread(bottom_of(shape))) ^ stops) & ~marks


cdef inline lanes_t whole_columns(const Shape* shape, lanes_t cells) noexcept nogil:
    cdef lanes_t top = spread(top_of(shape)), rest = spread(board_of(shape)) ^ top
    cdef lanes_t tops = (add(cells & rest, rest) | cells) & top
    return tops | subtract(tops, shift_right(tops, height_of(shape) - 1))


cdef inline word_t mirror(const Shape* shape, word_t bits) noexcept nogil:
    cdef word_t image = 0
    cdef int _column, stride = stride_of(shape)
    for _column in range(width_of(shape)):
        image = (image << stride) | (bits & ((<word_t>1 << stride) - 1))
        bits >>= stride
    return image
