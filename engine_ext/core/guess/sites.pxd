# The positions that the best-first search has judged, with what it has learnt of their moves.
#
# There are no pointers between them, so any may be overwritten, and is then judged again.

from libc.stdint cimport int16_t, uint16_t, uint32_t, uint64_t

from engine_ext.core.guess.terms cimport MOST_COLUMNS
from engine_ext.core.proof.table cimport multiply_high, prefetch


cdef struct Site:
    uint32_t check
    uint32_t visits  # the judgement, and the tries of all its moves
    uint32_t claim  # to its place: its visits, but less each time that it keeps another out
    int16_t lead, own_lead  # by the search, and by the network alone
    int16_t judged  # the network's value, before any correction
    int16_t least_lead
    int unused[3]  # to fill two cache lines
    # By column.
    uint32_t tries[MOST_COLUMNS]
    int16_t leads[MOST_COLUMNS]
    uint16_t priors[MOST_COLUMNS]


cdef struct Sites:
    Site* item
    uint64_t count  # even


cdef inline Site* find_site(const Sites* sites, uint64_t key) noexcept nogil:
    """Of a position's two places, the one that holds it, or else the one for it to take."""
    cdef Site* site = sites.item + 2 * multiply_high(key, sites.count // 2)
    cdef bint second = site[1].check == <uint32_t>key
    prefetch(site.leads)
    if site.check != <uint32_t>key and not second:
        second = site[1].claim < site.claim
        site[1 - second].claim -= site[1 - second].claim // 4
    return site + second
