# One board's lines in all four directions at once. lines.pxd has many boards' in one direction.

from engine_ext.core.bitboard cimport (
    Shape, bottom_of, connect_of, first_lane, stride_of, top_of, word_t,
)
from engine_ext.core.lines cimport FALLING, RISING, UP, line_cells


cdef extern from "ways.h" nogil:
    # As with lanes_t, use only bitwise operators between two of them, and the functions below.
    ctypedef unsigned long long Ways

    Ways by_way(word_t up, word_t right, word_t rising, word_t falling)
    word_t one_way(Ways ways, int way)
    word_t any_way(Ways ways)
    Ways ways_left(Ways ways, Ways counts)
    Ways ways_right(Ways ways, Ways counts)
    Ways ways_less(Ways first, Ways second)
    bint are_apart(Ways first, Ways second)


cdef inline Ways every_way(word_t cells) noexcept nogil:
    return by_way(cells, cells, cells, cells)


cdef inline Ways steps_of(const Shape* shape) noexcept nogil:
    return by_way(1, stride_of(shape), stride_of(shape) + 1, stride_of(shape) - 1)


cdef inline Ways lines_in(const Shape* shape, word_t cells) noexcept nogil:
    """The first cell of each."""
    cdef Ways steps = steps_of(shape), runs = every_way(cells)
    cdef int _length
    for _length in range(1, connect_of(shape)):
        runs &= ways_right(runs, steps)
    return runs & by_way(
        first_lane(line_cells(shape, UP, 0)), ~<word_t>0, first_lane(line_cells(shape, RISING, 0)),
        first_lane(line_cells(shape, FALLING, 0)),
    )


cdef inline Ways lines_into(const Shape* shape, word_t cells, word_t gaps) noexcept nogil:
    """The lines in `cells` but for at most one of `gaps`."""
    cdef Ways starts = lines_in(shape, cells | gaps), later = every_way(gaps), earlier = later
    cdef int _length
    for _length in range(1, connect_of(shape)):
        later = ways_right(later, steps_of(shape))
        starts &= ~(earlier & later)
        earlier |= later
    return starts


cdef inline Ways lines_over(const Shape* shape, word_t cells) noexcept nogil:
    """The lines that hold any of `cells`, and bits at which no line starts."""
    cdef Ways starts = every_way(cells)
    cdef int _length
    for _length in range(1, connect_of(shape)):
        starts |= ways_right(starts, steps_of(shape))
    return starts


cdef inline word_t cells_in(const Shape* shape, Ways lines) noexcept nogil:
    cdef int _length
    for _length in range(1, connect_of(shape)):
        lines |= ways_left(lines, steps_of(shape))
    return any_way(lines)


cdef inline Ways lines_under(const Shape* shape, Ways lines) noexcept nogil:
    """As `cells_below`: those that do not lie right above one of `lines`."""
    cdef Ways stops = lines | every_way(top_of(shape))
    return (ways_less(stops, every_way(bottom_of(shape))) ^ stops) & ~lines


cdef inline Ways by_top_cells(const Shape* shape, Ways lines) noexcept nogil:
    """Move the bit of each upright line to its top."""
    return ways_left(lines, by_way(connect_of(shape) - 1, 0, 0, 0))
