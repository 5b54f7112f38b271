# The exact search: null-window negamax with fail-soft bounds.
#
# A win that leaves k cells empty scores k // 2 + 1. Every search asks whether the score is at
# least `target`. A result at or above the target is a lower bound, and one below it an upper bound.
# Once the budget is spent a result means nothing, and nothing more is stored.

from libc.limits cimport INT_MIN
from libc.stdint cimport int8_t, uint64_t
from libc.string cimport memset

from engine_ext.bitboard cimport MAX_WIDTH, WIDE, Shape, count_bits, lowest_index, width_of
from engine_ext.budget cimport Budget, spend_node
from engine_ext.cache cimport CACHE_BYTES, locate_cached, probe_cached, store_cached
from engine_ext.children cimport (
    Children, Node, child_node, expand, follow_up_bound, make_keys, plies_left,
)
from engine_ext.keys cimport fold_mirror
from engine_ext.ordering cimport Habits, credit, judge_moves, reinforce
from engine_ext.table cimport SCORE_LIMIT, Slot, Table, locate, lower_of, probe, store, upper_of
from engine_ext.team cimport Claim, Member, is_overtaken, is_taken, release, take


cdef extern from * nogil:
    int leading_zeros "__builtin_clzll"(uint64_t word)


cdef enum:
    CACHED_PLIES = 16  # up to here a node uses the thread's cache, and not the main table
    SHARED_PLIES = 22  # from here threads share out a node's moves
    INDEX_BITS = 5
    SETTLED = INT_MIN  # the rank of a move that needs no search
    PUT_OFF = INT_MIN + (1 << INDEX_BITS)


cdef struct Worker:
    Shape shape
    Table table
    Budget budget
    const int8_t* weights
    uint64_t* cache
    bint outdated  # the table was cleared, so the cache and the habits must be too
    Member member
    Habits habits


cdef struct Choices:
    # The moves of one node while it is searched.
    Slot slots[MAX_WIDTH]
    int ranks[MAX_WIDTH]  # the rating, with the move's index in the low bits
    int best  # the highest bound so far


cdef inline void catch_up(Worker* worker) noexcept nogil:
    """Call this on the worker's own thread, so that the memory ends up in that core's caches."""
    if worker.outdated:
        worker.outdated = False
        memset(worker.cache, 0, CACHE_BYTES)
        memset(&worker.habits, 0, sizeof(Habits))


cdef inline void remember(Slot slot, int bound, int target, uint64_t nodes) noexcept nogil:
    cdef bint reached = bound >= target
    store(
        slot, bound if reached else -SCORE_LIMIT, SCORE_LIMIT if reached else bound,
        64 - leading_zeros(nodes | 1),
    )


cdef inline void rank_moves(
    Worker* worker, const Node* node, const Children* children, int target, Choices* choices
) noexcept nogil:
    cdef int index
    for index in range(width_of(&worker.shape)):
        choices.ranks[index] = SETTLED
    if children.count == 1:
        choices.ranks[0] = 0
        return
    judge_moves(&worker.shape, worker.weights, node, children, target, choices.ranks)
    for index in range(children.count):
        choices.ranks[index] += credit(&worker.habits, node, lowest_index(children.move[index]))
        choices.ranks[index] = choices.ranks[index] * (1 << INDEX_BITS) + index


cdef inline int next_choice(const Shape* shape, Choices* choices) noexcept nogil:
    """The highest rank that is left."""
    cdef int index, rank = SETTLED
    for index in range(width_of(shape)):
        rank = max(rank, choices.ranks[index])
    return rank


cdef inline int index_in(int rank) noexcept nogil:
    return rank & ((1 << INDEX_BITS) - 1)


cdef inline int succeed(
    Worker* worker, const Node* node, const Children* children, int index, int bound
) noexcept nogil:
    if children.count > 1:
        reinforce(&worker.habits, node, children.move[index])
    return bound


cdef inline int search_near_end(
    Worker* worker, const Node* node, const Children* children, int target, int best
) noexcept nogil:
    """Search the moves with the thread's own cache."""
    cdef Choices choices
    cdef Node child
    cdef int index, rank, bound
    cdef unsigned facts, refuted = 0
    cdef bint fails
    for index in range(children.count):
        choices.slots[index] = locate_cached(
            worker.cache, &worker.shape, <uint64_t>fold_mirror(&worker.shape, children.key[index])
        )
        facts = probe_cached(choices.slots[index])
        if -upper_of(facts) >= target:
            return succeed(worker, node, children, index, -upper_of(facts))
        fails = -lower_of(facts) < target
        best = max(best, -lower_of(facts) if fails else best)
        refuted |= fails << index
    rank_moves(worker, node, children, target, &choices)
    while True:
        rank = next_choice(&worker.shape, &choices)
        if rank == SETTLED:
            return best
        index = index_in(rank)
        choices.ranks[index] = SETTLED
        if refuted >> index & 1:
            continue
        child = child_node(node, children, index)
        bound = -search(worker, &child, 1 - target)
        if worker.budget.spent:
            return 0
        if bound >= target:
            store_cached(choices.slots[index], -SCORE_LIMIT, -bound)
            return succeed(worker, node, children, index, bound)
        store_cached(choices.slots[index], -bound, SCORE_LIMIT)
        best = max(best, bound)


cdef inline int consult_table(
    const Children* children, int target, Choices* choices
) noexcept nogil:
    """Settle the moves that are known to fail. Returns one that is known to succeed, or -1."""
    cdef int index
    cdef unsigned facts
    cdef bint fails
    for index in range(children.count):
        facts = probe(choices.slots[index])
        if -upper_of(facts) >= target:
            choices.best = -upper_of(facts)
            return index
        fails = -lower_of(facts) < target
        choices.best = max(choices.best, -lower_of(facts) if fails else choices.best)
        choices.ranks[index] = SETTLED if fails else choices.ranks[index]
    return -1


cdef inline int search_move(
    Worker* worker, const Node* node, const Children* children, int index, Slot slot, int target
) noexcept nogil:
    """Search one move and store the answer. Returns its bound for the side that plays it."""
    cdef Node child = child_node(node, children, index)
    cdef uint64_t nodes_before = worker.budget.nodes
    cdef int bound = search(worker, &child, 1 - target)
    if not worker.budget.spent:
        remember(slot, bound, 1 - target, worker.budget.nodes - nodes_before)
    return -bound


cdef inline int search_alone(
    Worker* worker, const Node* node, const Children* children, int target, Choices* choices
) noexcept nogil:
    cdef int rank, bound, index = consult_table(children, target, choices)
    while index < 0:
        rank = next_choice(&worker.shape, choices)
        if rank == SETTLED:
            return choices.best
        choices.ranks[index_in(rank)] = SETTLED
        bound = search_move(
            worker, node, children, index_in(rank), choices.slots[index_in(rank)], target
        )
        if worker.budget.spent:
            return 0
        choices.best = max(choices.best, bound)
        if bound >= target:
            index = index_in(rank)
    return succeed(worker, node, children, index, choices.best)


cdef inline int search_in_team(
    Worker* worker, const Node* node, const Children* children, int target, Choices* choices
) noexcept nogil:
    cdef Member* member = &worker.member
    cdef Claim claim
    cdef int index, rank, bound
    cdef bint first = True
    while True:
        index = consult_table(children, target, choices)
        if index >= 0:
            return succeed(worker, node, children, index, choices.best)
        rank = next_choice(&worker.shape, choices)
        if rank == SETTLED:
            return choices.best
        if is_overtaken(member, worker.budget.nodes):
            worker.budget.spent = True
            return 0
        index = index_in(rank)
        if not first and rank != PUT_OFF + index and is_taken(member, choices.slots[index]):
            choices.ranks[index] = PUT_OFF + index
            continue
        first = False
        take(member, &claim, choices.slots[index], 1 - target)
        bound = search_move(worker, node, children, index, choices.slots[index], target)
        if release(member, &claim):
            worker.budget.spent = False  # it unwound to here, and the table has the answer
            continue
        if worker.budget.spent:
            return 0
        if bound >= target:
            return succeed(worker, node, children, index, bound)
        choices.ranks[index] = SETTLED
        choices.best = max(choices.best, bound)


cdef inline int search_with_table(
    Worker* worker, const Node* node, const Children* children, int target, int best
) noexcept nogil:
    """Search the moves with the main table."""
    cdef const Shape* shape = &worker.shape
    cdef Choices choices
    cdef int index
    for index in range(children.count):
        choices.slots[index] = locate(&worker.table, shape, fold_mirror(shape, children.key[index]))
    rank_moves(worker, node, children, target, &choices)  # while the buckets arrive
    choices.best = best
    if worker.member.team != NULL and plies_left(node, target) >= SHARED_PLIES:
        return search_in_team(worker, node, children, target, &choices)
    return search_alone(worker, node, children, target, &choices)


cdef inline int search(Worker* worker, const Node* node, int target) noexcept nogil:
    cdef const Shape* shape = &worker.shape
    cdef Children children
    cdef Node child
    cdef int bound, least
    if node.empty <= 2:
        return 0
    least = -((node.empty - 2) >> 1)  # the opponent cannot win with its next move
    if least >= target or spend_node(&worker.budget):
        return least
    if expand(shape, node, &children):
        return (node.empty - 1) >> 1
    bound = (node.empty - 3) >> 1  # and now the mover cannot win with its second
    if bound < target:
        return bound
    bound = follow_up_bound(shape, node, &children)
    if bound >= target:
        return bound
    if children.count == 1 and count_bits(children.replies[0]) == 1:
        # In a run of forced moves, only the last goes through a table.
        child = child_node(node, &children, 0)
        return -search(worker, &child, 1 - target)
    make_keys(shape, node, &children)
    if not WIDE and plies_left(node, target) <= CACHED_PLIES:
        return search_near_end(worker, node, &children, target, least)
    return search_with_table(worker, node, &children, target, least)
