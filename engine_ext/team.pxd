# How threads on one search keep out of each other's way: each puts off a move that another is
# searching, and comes back to it last. This is Weill's ABDADA, in Tom Kerrigan's simplified form.
# The marks are only hints, so they may collide or go stale.

from libc.stdint cimport uint64_t

from engine_ext.table cimport SCRAMBLE, Slot, load_shared, store_shared


cdef enum:
    MARK_BITS = 12


cdef struct Team:
    uint64_t marks[1 << MARK_BITS]
    uint64_t finished  # some thread has the answer


cdef inline uint64_t* mark_of(Team* team, Slot slot) noexcept nogil:
    return team.marks + (<uint64_t>slot.tag * SCRAMBLE >> (64 - MARK_BITS))


cdef inline bint is_taken(Team* team, Slot slot) noexcept nogil:
    return load_shared(mark_of(team, slot)) == <uint64_t>slot.tag


cdef inline void take(Team* team, Slot slot) noexcept nogil:
    store_shared(mark_of(team, slot), <uint64_t>slot.tag)


cdef inline void release(Team* team, Slot slot) noexcept nogil:
    store_shared(mark_of(team, slot), 0)
