# The exact search: null-window negamax with fail-soft bounds.
#
# A win that leaves k cells empty scores k // 2 + 1. Every search asks whether the score is at
# least `target`. A result at or above the target is a lower bound, and one below it an upper bound.

from libc.stdint cimport uint64_t

from engine_ext.bitboard cimport MAX_WIDTH, Shape, lowest_index, word_t
from engine_ext.budget cimport Budget, spend_node
from engine_ext.children cimport (
    Children, Node, child_node, expand, follow_up_bound, make_keys,
)
from engine_ext.keys cimport fold_mirror
from engine_ext.ordering cimport rate_moves
from engine_ext.table cimport SCORE_LIMIT, Slot, Table, locate, lower_of, probe, store, upper_of


cdef extern from * nogil:
    int leading_zeros "__builtin_clzll"(uint64_t word)


cdef struct Worker:
    Shape shape
    Table table
    Budget budget


cdef inline void remember(Slot slot, int bound, int target, uint64_t nodes) noexcept nogil:
    cdef unsigned work = 64 - leading_zeros(nodes | 1)
    if bound >= target:
        store(slot, bound, SCORE_LIMIT, work)
    else:
        store(slot, -SCORE_LIMIT, bound, work)


cdef inline int search(Worker* worker, const Node* node, int target) noexcept nogil:
    cdef const Shape* shape = &worker.shape
    cdef Children children
    cdef Node child
    cdef Slot slots[MAX_WIDTH]
    cdef int ratings[MAX_WIDTH]
    cdef int index, bound, best, choice
    cdef unsigned facts, waiting = 0
    cdef uint64_t nodes_before

    if node.empty <= 2:
        return 0
    best = -((node.empty - 2) >> 1)
    if best >= target or spend_node(&worker.budget):
        return best
    if expand(shape, node, &children):
        return (node.empty - 1) >> 1
    bound = (node.empty - 3) >> 1
    if bound < target:
        return bound
    bound = follow_up_bound(shape, node, &children)
    if bound >= target:
        return bound
    make_keys(shape, node, &children)
    for index in range(children.count):
        slots[index] = locate(&worker.table, shape, fold_mirror(shape, children.key[index]))
    rate_moves(shape, node, &children, target, ratings)
    for index in range(children.count):
        facts = probe(slots[index])
        if -upper_of(facts) >= target:
            return -upper_of(facts)
        if -lower_of(facts) < target:
            best = max(best, -lower_of(facts))
        else:
            waiting |= 1U << index
    while waiting:
        choice = lowest_index(waiting)
        for index in range(choice + 1, children.count):
            if waiting >> index & 1 and ratings[index] > ratings[choice]:
                choice = index
        waiting ^= 1U << choice
        child = child_node(node, &children, choice)
        nodes_before = worker.budget.nodes
        bound = search(worker, &child, 1 - target)
        if worker.budget.spent:
            return 0
        remember(slots[choice], bound, 1 - target, worker.budget.nodes - nodes_before)
        if -bound >= target:
            return -bound
        best = max(best, -bound)
    return best
