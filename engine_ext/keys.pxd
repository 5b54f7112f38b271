# Table keys. A key spells out a whole position in full, so equal keys mean equal scores; the
# position is the simplest of those that play out alike.

from libc.stdint cimport uint64_t

from engine_ext.bitboard cimport (
    WIDE, Shape, board_of, column_cells, fours_along, lanes_t, spread, stride_of, width_of, word_t,
)


cdef extern from * nogil:
    uint64_t reverse_bytes "__builtin_bswap64"(uint64_t word)


cdef inline lanes_t cells_of_fours(lanes_t starts, int step) noexcept nogil:
    starts = starts | (starts << step)
    return starts | (starts << (2 * step))


cdef inline lanes_t open_lines(lanes_t cells, int step) noexcept nogil:
    return cells_of_fours(fours_along(cells, step), step)


cdef inline lanes_t unfilled_lines(lanes_t cells, lanes_t occupied, int step) noexcept nogil:
    return cells_of_fours(fours_along(cells, step) & ~fours_along(occupied, step), step)


cdef inline lanes_t key_lanes(const Shape* shape, lanes_t discs, lanes_t occupied) noexcept nogil:
    """The key of each position, given the discs of the player who moved last.

    A disc of that player goes to the other if it is in no line that its owner can still complete,
    and handing over all such discs would open no line through it for the other. Both players then
    keep exactly the lines that they had.
    """
    cdef int stride = stride_of(shape)
    cdef lanes_t board = spread(board_of(shape))
    cdef lanes_t own = discs | (board ^ occupied)
    cdef lanes_t useful = discs & (
        open_lines(own, 1) | open_lines(own, stride)
        | open_lines(own, stride - 1) | open_lines(own, stride + 1)
    )
    cdef lanes_t other = board ^ useful
    cdef lanes_t blocking = discs & (
        unfilled_lines(other, occupied, 1) | unfilled_lines(other, occupied, stride)
        | unfilled_lines(other, occupied, stride - 1) | unfilled_lines(other, occupied, stride + 1)
    )
    # A column of n discs adds up to between 2^n - 1 and 2^(n+1) - 2, which tells n as well.
    return (useful | blocking) + occupied


cdef inline word_t fold_mirror(const Shape* shape, word_t key) noexcept nogil:
    """The lesser of a key and its mirror image."""
    cdef word_t image = 0, rest = key
    cdef int _column, stride = stride_of(shape)
    if WIDE:
        for _column in range(width_of(shape)):
            image = (image << stride) | (rest & (2 * column_cells(shape, 0) + 1))
            rest >>= stride
    else:
        image = reverse_bytes(<uint64_t>key) >> (64 - 8 * width_of(shape))
    return image if image < key else key
