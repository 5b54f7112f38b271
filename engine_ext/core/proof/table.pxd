# The transposition table: proven bounds with their needs, shared by threads.
#
# An entry is found by the heights of the columns, and serves any position that meets its needs. A
# bucket has three, and one word for the facts of all:
#
#     | version: 25 bits | work: 5 | prover: 1 | bound: 7 | and so on for the other two |
#
# The version is odd during a write. A reader that sees it change reports a miss, and a writer that
# finds it odd gives up.

from libc.stdint cimport uint64_t

from engine_ext.core.bitboard cimport (
    LEAN, TRAINING, WIDE, Shape, bottom_of, lowest_index, mirror, stride_of, width_of, word_t,
)
from engine_ext.core.proof.needs cimport mirrored, unmet_by
from engine_ext.core.proof.ways cimport Ways, are_apart


cdef extern from "machine.h" nogil:
    const uint64_t SCRAMBLE

    uint64_t multiply_high(uint64_t a, uint64_t b)
    uint64_t load_shared(const uint64_t* word)
    void store_shared(uint64_t* word, uint64_t value)
    bint swap_if_equal(uint64_t* word, uint64_t old, uint64_t value)
    void acquire_fence()
    void release_fence()
    void prefetch "__builtin_prefetch"(const void* address)
    int leading_zeros "__builtin_clzll"(uint64_t word)


cdef enum:
    UNPROVEN = -1000  # in place of a score
    SCORE_LIMIT = 63
    SCORE_OFFSET = 64  # so that an empty entry answers no target
    ENTRIES = 3
    PROVER_SHIFT = 7
    WORK_SHIFT = 8
    MOST_WORK = 31
    FACT_BITS = 13
    VERSION_SHIFT = ENTRIES * FACT_BITS
    MIRRORED_WORK = 9  # work is the number of bits in the count of nodes

    # The prover.
    MOVER = 0
    LAST_MOVER = 1


cdef struct Bucket:
    Ways needs[ENTRIES]
    word_t occupied[ENTRIES]
    uint64_t facts


cdef struct Table:
    Bucket* buckets
    uint64_t size
    void (*before_writing)(const Table*, Bucket*) noexcept nogil  # only for TRAINING


cdef inline uint64_t scrambled(word_t bits) noexcept nogil:
    cdef uint64_t high = <uint64_t>(bits >> 32 >> 32) * SCRAMBLE
    return (<uint64_t>bits ^ (high ^ (high >> 32) if WIDE else 0)) * SCRAMBLE


cdef inline Bucket* locate(
    const Table* table, const Shape* shape, word_t mover, word_t occupied
) noexcept nogil:
    """Find a position's bucket and start fetching it."""
    # The middle of the bottom row is in nearly all needs, so its colours can spread the entries.
    cdef int margin = (width_of(shape) - 4) // 2 * stride_of(shape)
    cdef word_t middle = bottom_of(shape) >> margin & bottom_of(shape) << margin
    cdef Bucket* bucket = table.buckets + multiply_high(
        scrambled(occupied) + scrambled(mover & middle) * SCRAMBLE, table.size
    )
    prefetch(bucket)
    prefetch(&bucket.facts)
    return bucket


cdef inline int probe(
    const Bucket* bucket, word_t occupied, const Ways* unmet, int target, Ways* needs
) noexcept nogil:
    """A bound that answers `target`, with its needs, or UNPROVEN. `unmet` is by prover."""
    cdef uint64_t facts = load_shared(&bucket.facts)
    cdef unsigned bound, answers = 0
    cdef int place
    acquire_fence()
    for place in range(ENTRIES):
        bound = facts >> FACT_BITS * place & 255
        # The bound is the mover's, and the prover's bit above it turns the comparison round.
        answers |= (
            (bucket.occupied[place] == occupied) & ~(bound - SCORE_OFFSET - target) >> PROVER_SHIFT
            & are_apart(bucket.needs[place], unmet[bound >> PROVER_SHIFT])
        ) << place
    if answers == 0:
        return UNPROVEN
    place = lowest_index(answers)
    needs[0] = bucket.needs[place]
    acquire_fence()
    if not LEAN and (facts >> VERSION_SHIFT & 1 or facts != load_shared(&bucket.facts)):
        return UNPROVEN
    return <int>(facts >> FACT_BITS * place & 127) - SCORE_OFFSET


cdef inline int look_up(
    const Table* table, const Shape* shape, word_t mover, word_t occupied, int target, Ways* needs
) noexcept nogil:
    cdef Ways unmet[2]
    unmet[<int>MOVER] = unmet_by(shape, mover, occupied)
    unmet[<int>LAST_MOVER] = unmet_by(shape, mover ^ occupied, occupied)
    return probe(locate(table, shape, mover, occupied), occupied, unmet, target, needs)


cdef inline void write_entry(
    const Table* table, const Shape* shape, word_t mover, word_t occupied, Ways needs,
    uint64_t entry,
) noexcept nogil:
    """It replaces the cheapest. Any of the same heights have just missed, and get cheaper."""
    cdef Bucket* bucket = locate(table, shape, mover, occupied)
    if TRAINING:
        table.before_writing(table, bucket)
    cdef uint64_t facts = load_shared(&bucket.facts), version = 1ULL << VERSION_SHIFT
    cdef unsigned work, cheapest = ~0U
    cdef int place, shift
    if not LEAN and (facts & version or not swap_if_equal(&bucket.facts, facts, facts + version)):
        return
    for place in range(ENTRIES):
        shift = FACT_BITS * place + WORK_SHIFT
        work = facts >> shift & MOST_WORK
        cheapest = min(cheapest, work << 2 | place)
        facts -= <uint64_t>((work != 0) & (bucket.occupied[place] == occupied)) << shift
    place = cheapest & 3
    bucket.needs[place] = needs
    bucket.occupied[place] = occupied
    facts &= ~(((1ULL << FACT_BITS) - 1) << FACT_BITS * place)
    release_fence()
    store_shared(&bucket.facts, (facts | entry << FACT_BITS * place) + 2 * version)


cdef inline void store(
    const Table* table, const Shape* shape, word_t mover, word_t occupied, int bound, int target,
    Ways needs, uint64_t nodes,
) noexcept nogil:
    """Keep the answer of a search. One that took many nodes is kept for the mirror image too."""
    cdef int work = min(64 - leading_zeros(nodes | 1), <int>MOST_WORK)
    cdef uint64_t entry = work << WORK_SHIFT | (bound < target) << PROVER_SHIFT
    entry += bound + SCORE_OFFSET
    write_entry(table, shape, mover, occupied, needs, entry)
    if not LEAN and work >= MIRRORED_WORK and mirror(shape, occupied) != occupied:
        mover, occupied = mirror(shape, mover), mirror(shape, occupied)
        write_entry(table, shape, mover, occupied, mirrored(shape, needs), entry)
