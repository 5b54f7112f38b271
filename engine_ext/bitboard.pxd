# Boards as bits. A column takes `stride` bits, bottom row first, and at least one bit above its
# top row stays clear so that no line wraps into the next column. On 7x6:
#
#     5 13 21 29 37 45 53
#     4 12 20 28 36 44 52      up: 1            right: stride
#     3 11 19 27 35 43 51      rising: stride + 1
#     2 10 18 26 34 42 50      falling: stride - 1
#     1  9 17 25 33 41 49
#     0  8 16 24 32 40 48
#
# Python passes boards with height + 1 bits a column; `read_bits` repacks them.

cdef extern from "machine.h" nogil:
    # Cython takes both for 64-bit integers and leaves the arithmetic to C. Declare every local
    # of these types, and never convert one to or from a Python object directly.
    ctypedef unsigned long long word_t
    ctypedef unsigned long long lanes_t

    ctypedef struct Shape:
        word_t bottom, board, upper
        int width, height, stride

    enum:
        WIDE
        STANDARD
        VECTOR
        LANES
        MAX_WIDTH

    int width_of(const Shape* shape)
    int height_of(const Shape* shape)
    int stride_of(const Shape* shape)
    word_t bottom_of(const Shape* shape)
    word_t board_of(const Shape* shape)
    word_t upper_of(const Shape* shape)  # the top row and every second row below it

    int count_bits(word_t bits)
    int lowest_index(word_t bits)  # bits must not be 0

    lanes_t spread(word_t bits)
    word_t first_lane(lanes_t lanes)
    lanes_t load_lanes(const word_t* words)
    void store_lanes(word_t* words, lanes_t lanes)
    lanes_t where_zero(lanes_t lanes)  # all ones in each lane that is 0
    unsigned zero_lanes(lanes_t lanes)  # one bit for each lane that is 0
    lanes_t take_bits(word_t* bits)  # moves the lowest set bits out, one to a lane


cdef inline int set_shape(Shape* shape, int width, int height) except -1:
    """Fill in the masks, or raise ValueError if this build cannot hold the board."""
    cdef bint fits = 4 <= width <= MAX_WIDTH and 4 <= height <= 31
    cdef int column, row
    if fits:
        fits = width * (height + 1) <= 128 if WIDE else height <= 7
    shape.width, shape.height = width, height
    if not fits or width_of(shape) != width or height_of(shape) != height:
        raise ValueError(f"this build cannot hold a {width}x{height} board")
    shape.stride = height + 1 if WIDE else 8
    shape.bottom = shape.board = shape.upper = 0
    for column in range(width):
        shape.bottom |= <word_t>1 << (column * shape.stride)
    for row in range(height):
        shape.board |= shape.bottom << row
        if (height - row) % 2:
            shape.upper |= shape.bottom << row
    return 0


cdef inline word_t read_bits(const Shape* shape, object bits) except? 0:
    """Repack a Python bitboard, or raise ValueError if it has a bit off the board."""
    cdef int column, height = height_of(shape)
    cdef word_t packed = 0, cells
    if not isinstance(bits, int) or bits < 0 or bits >> (width_of(shape) * (height + 1)):
        raise ValueError("a bitboard must be an integer with no bit off the board")
    cdef unsigned long long low = bits & 0xffffffffffffffff, high = bits >> 64
    cdef word_t loose = (<word_t>high << 32 << 32) | low
    for column in range(width_of(shape)):
        cells = (loose >> (column * (height + 1))) & ((<word_t>2 << height) - 1)
        packed |= cells << (column * stride_of(shape))
    if (packed & ~board_of(shape)) != 0:
        raise ValueError("a bitboard must be an integer with no bit off the board")
    return packed


cdef inline int check_position(const Shape* shape, word_t mover, word_t occupied) except -1:
    """Raise ValueError unless these are the discs of an unfinished game."""
    if (mover & ~occupied) != 0 or ((occupied + bottom_of(shape)) & occupied) != 0:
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


cdef inline word_t playable_cells(const Shape* shape, word_t occupied) noexcept nogil:
    # The carry runs up each stack of discs and stops in the first free cell.
    return (occupied + bottom_of(shape)) & board_of(shape)


cdef inline lanes_t fours_along(lanes_t cells, int step) noexcept nogil:
    """The first cell of every four in `cells` along one direction."""
    cdef lanes_t pairs = cells & (cells >> step)
    return pairs & (pairs >> (2 * step))


cdef inline bint has_four(const Shape* shape, word_t discs) noexcept nogil:
    cdef int stride = stride_of(shape)
    cdef lanes_t cells = spread(discs)
    return first_lane(
        fours_along(cells, 1) | fours_along(cells, stride)
        | fours_along(cells, stride - 1) | fours_along(cells, stride + 1)
    ) != 0


cdef inline lanes_t gaps_along(lanes_t discs, int step) noexcept nogil:
    #   x x x .   x x . x      two before the gap, and a third before or after
    #   . x x x   x . x x      two after it, likewise
    cdef lanes_t before = discs << step, after = discs >> step
    cdef lanes_t two_before = before & (discs << (2 * step))
    cdef lanes_t two_after = after & (discs >> (2 * step))
    return (
        (two_before & (after | (discs << (3 * step))))
        | (two_after & (before | (discs >> (3 * step))))
    )


cdef inline lanes_t threat_lanes(const Shape* shape, lanes_t discs, lanes_t empty) noexcept nogil:
    """The cells of `empty` that would complete a four with `discs`, in every lane."""
    cdef int stride = stride_of(shape)
    return empty & (
        ((discs << 1) & (discs << 2) & (discs << 3)) | gaps_along(discs, stride)
        | gaps_along(discs, stride - 1) | gaps_along(discs, stride + 1)
    )


cdef inline word_t threat_cells(const Shape* shape, word_t discs, word_t occupied) noexcept nogil:
    """The empty cells, playable or not, that would complete a four with `discs`."""
    return first_lane(threat_lanes(shape, spread(discs), spread(board_of(shape) ^ occupied)))


cdef inline lanes_t safe_lanes(lanes_t playable, lanes_t enemy_threats) noexcept nogil:
    cdef lanes_t forced = playable & enemy_threats
    cdef lanes_t choices = (playable & where_zero(forced)) | forced
    return choices & where_zero(forced & (forced - 1)) & ~(enemy_threats >> 1)


cdef inline word_t safe_cells(word_t playable, word_t enemy_threats) noexcept nogil:
    """The moves after which the opponent cannot win at once."""
    return first_lane(safe_lanes(spread(playable), spread(enemy_threats)))
