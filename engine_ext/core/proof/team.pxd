# How threads on one search keep out of each other's way. Each puts off a move that another is
# searching, and comes back to it last: Weill's ABDADA, in Tom Kerrigan's simplified form. The marks
# are only hints, so they may collide or go stale.
#
# A thread also looks now and then whether another has answered a position that it is inside, and
# if so unwinds to there.

from libc.stdint cimport uint64_t

from engine_ext.core.bitboard cimport Shape
from engine_ext.core.proof.children cimport Node
from engine_ext.core.proof.table cimport (
    UNPROVEN, Table, load_shared, look_up, scrambled, store_shared,
)
from engine_ext.core.proof.ways cimport Ways


cdef enum:
    MARK_BITS = 12
    NODES_BETWEEN_LOOKS = 256


cdef struct Team:
    uint64_t marks[1 << MARK_BITS]
    uint64_t finished  # some thread has the answer to the whole search


cdef struct Claim:
    # A position that a thread is inside.
    const Node* node
    int target
    Claim* outer


cdef struct Member:
    Team* team  # NULL when searching alone
    Claim* innermost
    Claim* answered
    uint64_t next_look


cdef inline Member new_member(Team* team) noexcept nogil:
    return Member(team, NULL, NULL, 0)


cdef inline uint64_t name_of(const Node* node) noexcept nogil:
    return scrambled(node.mover + node.occupied)


cdef inline uint64_t* mark_of(const Member* member, const Node* node) noexcept nogil:
    return member.team.marks + (name_of(node) >> (64 - MARK_BITS))


cdef inline bint is_taken(const Member* member, const Node* node) noexcept nogil:
    return load_shared(mark_of(member, node)) == name_of(node)


cdef inline void take(Member* member, Claim* claim, const Node* node, int target) noexcept nogil:
    claim[0] = Claim(node, target, member.innermost)
    member.innermost = claim
    store_shared(mark_of(member, node), name_of(node))


cdef inline bint release(Member* member, Claim* claim) noexcept nogil:
    """Leave a position. Returns True if it is the one that the thread was unwinding to."""
    member.innermost = claim.outer
    store_shared(mark_of(member, claim.node), 0)
    if member.answered != claim:
        return False
    member.answered = NULL
    return True


cdef inline bint is_overtaken(
    Member* member, const Table* table, const Shape* shape, uint64_t nodes
) noexcept nogil:
    """Whether to unwind: to the claim in `answered`, or if that is NULL all the way."""
    cdef Claim* claim = member.innermost
    cdef const Node* node
    cdef Ways needs
    if nodes < member.next_look:
        return False
    member.next_look = nodes + NODES_BETWEEN_LOOKS
    if load_shared(&member.team.finished):
        return True
    while claim != NULL:
        node = claim.node
        if look_up(table, shape, node.mover, node.occupied, claim.target, &needs) != UNPROVEN:
            member.answered = claim
        claim = claim.outer
    return member.answered != NULL
