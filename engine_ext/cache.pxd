# A thread's own small table, for positions near the end of the search on 64-bit boards.
#
# Most nodes are there, and a miss in the main table costs more than searching them does. Entries
# look like the main table's, but there is one to a place and the newest always replaces it.

from libc.stdint cimport uint64_t

from engine_ext.bitboard cimport Shape
from engine_ext.table cimport FACT_BITS, SCRAMBLE, Slot, key_bits, merged


cdef extern from * nogil:
    """
    /* A 7x6 key leaves room for a cache small enough for L2; other keys take 64 bits. */
    enum { CACHE_BITS = STANDARD ? 15 : 17, CACHE_BYTES = 8 << CACHE_BITS };
    _Static_assert(CACHE_BITS + TAG_BITS >= (STANDARD ? 55 : 64) || WIDE, "a key must fit whole");
    """
    const int CACHE_BITS, CACHE_BYTES


cdef inline Slot locate_cached(uint64_t* cache, const Shape* shape, uint64_t key) noexcept nogil:
    cdef Slot slot
    cdef uint64_t mixed = key * SCRAMBLE
    slot.tag = mixed << FACT_BITS
    slot.bucket = cache + (mixed << (64 - key_bits(shape)) >> (64 - CACHE_BITS))
    return slot


cdef inline unsigned probe_cached(Slot slot) noexcept nogil:
    cdef uint64_t entry = slot.bucket[0] ^ <uint64_t>slot.tag
    return <unsigned>entry & -<unsigned>(entry >> FACT_BITS == 0)


cdef inline void store_cached(Slot slot, int lower, int upper) noexcept nogil:
    slot.bucket[0] = <uint64_t>slot.tag | merged(probe_cached(slot), lower, upper, 0)
