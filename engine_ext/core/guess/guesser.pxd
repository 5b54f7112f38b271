# What a search for estimates works with, and what it answers.
#
# Values are hundredths of the log odds that the side to move wins. A forced win is FORCED_WIN
# plus the solver's score, but it proves nothing: the tables have short keys and no locks.

from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t

from engine_ext.core.bitboard cimport LEAN, MAX_WIDTH, NETWORKED, WIDE, word_t
from engine_ext.core.guess.corrections cimport Corrections
from engine_ext.core.guess.network cimport Network, Tally
from engine_ext.core.guess.sites cimport Site, Sites
from engine_ext.core.guess.threats cimport BoardFacts
from engine_ext.core.proof.children cimport Node
from engine_ext.core.proof.negamax cimport Worker
from engine_ext.core.proof.table cimport scrambled


cdef enum:
    FORCED_WIN = 10000


cdef struct Judge:
    # It is only read while a search runs, so threads share one.
    Network network
    BoardFacts facts
    bint by_network


cdef struct Note:
    uint32_t check
    int16_t value
    uint8_t depth
    uint8_t findings  # the index of the best move, above AT_LEAST and AT_MOST


cdef struct Glance:
    # It is kept, since a deeper search comes back to most positions.
    uint16_t check
    int16_t value
    uint8_t steps_behind[MAX_WIDTH]  # the best-rated move, for each child


cdef struct Step:
    Tally tally
    uint64_t tallied  # the hash of the position that it is for, which may be an earlier line's
    const Node* node


cdef struct Guess:
    word_t move
    int value, depth


cdef struct Guesser:
    Worker solver  # first, so that its guide can find the rest; its budget is for both
    const Judge* judge
    word_t not_winning  # moves of the root, by proof
    # Without a network. Threads share the tables, since a torn entry only spoils an estimate.
    Note* notes
    Glance* glances
    int root_empty
    Guess guess
    # With one.
    Sites sites
    Site root
    Corrections corrections
    Step line[65]  # from the root to the position in hand, by the number of empty cells


cdef inline bint has_network(const Judge* judge) noexcept nogil:
    return LEAN or (NETWORKED and judge.by_network)


cdef inline bint is_forced(int value) noexcept nogil:
    return value <= -FORCED_WIN or value >= FORCED_WIN


cdef inline uint64_t hash_of(const Node* node) noexcept nogil:
    cdef uint64_t mixed = <uint64_t>node.mover * 0x9e3779b97f4a7c15ULL
    if WIDE:
        mixed += scrambled(node.mover) * scrambled(node.occupied)
    mixed ^= (mixed >> 29) + <uint64_t>node.occupied
    mixed *= 0xd6e8feb86659fd93ULL
    return mixed ^ (mixed >> 32)
