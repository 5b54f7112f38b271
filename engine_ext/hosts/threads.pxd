# One null-window search on several threads. The first answer ends it for all.

from libc.math cimport INFINITY
from libc.stdint cimport uint64_t
from libc.string cimport memset

from engine_ext.core.api cimport forget
from engine_ext.core.budget cimport Budget, limit_budget, nodes_left, renew_budget, stop_budget
from engine_ext.core.choice cimport Core
from engine_ext.core.proof.children cimport Node, plies_left
from engine_ext.core.proof.negamax cimport SHARED_PLIES, Worker, search
from engine_ext.core.proof.table cimport store_shared
from engine_ext.core.proof.team cimport Team, new_member
from engine_ext.core.proof.ways cimport Ways
from engine_ext.hosts.python cimport Signals


cdef extern from "<pthread.h>" nogil:
    ctypedef struct pthread_t:
        pass

    ctypedef struct pthread_attr_t:
        pass

    int pthread_attr_init(pthread_attr_t*)
    int pthread_attr_setstacksize(pthread_attr_t*, size_t)
    int pthread_attr_destroy(pthread_attr_t*)
    int pthread_create(pthread_t*, pthread_attr_t*, void* (*)(void*) noexcept nogil, void*)
    int pthread_join(pthread_t, void**)


cdef enum:
    MAX_THREADS = 64
    STACK_BYTES = 4 << 20  # the defaults of musl and macOS are too small for the widest boards


cdef struct Helper:
    pthread_t thread
    Core* core
    Worker* worker
    const Node* node
    int target, bound
    Ways needs
    bint outdated  # the tables were cleared, and it has yet to forget


cdef struct Crew:
    # The cores of one kernel. The first runs on the caller's thread.
    Signals signals  # first, so that the first budget's host is the crew too
    int threads
    Helper helpers[MAX_THREADS]


cdef inline void catch_up(Helper* helper) noexcept nogil:
    """Call this on the helper's own thread, so that the memory ends up in that core's caches."""
    if helper.outdated:
        helper.outdated = False
        forget(helper.core)


cdef inline void* run_helper(void* argument) noexcept nogil:
    cdef Helper* helper = <Helper*>argument
    catch_up(helper)
    helper.bound = search(helper.worker, helper.node, helper.target, &helper.needs)
    if not helper.worker.budget.spent:
        store_shared(&helper.worker.member.team.finished, 1)
    return NULL


cdef inline bint start_helper(Helper* helper) noexcept nogil:
    cdef pthread_attr_t options
    pthread_attr_init(&options)
    pthread_attr_setstacksize(&options, STACK_BYTES)
    cdef int error = pthread_create(&helper.thread, &options, run_helper, helper)
    pthread_attr_destroy(&options)
    return error == 0


cdef inline int search_together(
    Worker* leader, const Node* node, int target, Ways* needs
) noexcept nogil:
    """Like `search`, on a crew's threads. The leader's budget counts for all."""
    cdef Budget* budget = &leader.budget
    cdef Crew* crew = <Crew*>budget.host
    cdef uint64_t last_node = budget.last_node, share = nodes_left(budget) // crew.threads
    cdef Helper* helper
    cdef Team team
    cdef int index, bound, started = 1
    if share == 0 or budget.spent or plies_left(node, target) < SHARED_PLIES:
        return search(leader, node, target, needs)

    memset(&team, 0, sizeof(Team))
    limit_budget(budget, budget.deadline, last_node - share * (crew.threads - 1))
    leader.member = new_member(&team)
    while started < crew.threads:
        helper = crew.helpers + started
        helper.node, helper.target = node, target
        helper.worker.member = new_member(&team)
        renew_budget(&helper.worker.budget, INFINITY, share)
        if not start_helper(helper):
            break  # fewer threads give the same answer
        started += 1

    bound = search(leader, node, target, needs)
    for index in range(1, started):
        stop_budget(&crew.helpers[index].worker.budget)
    for index in range(1, started):
        helper = crew.helpers + index
        pthread_join(helper.thread, NULL)
        budget.nodes += helper.worker.budget.nodes
        helper.worker.budget.nodes = 0
        if budget.spent and not helper.worker.budget.spent:
            bound, needs[0], budget.spent = helper.bound, helper.needs, False
    budget.last_node = last_node
    budget.next_check = budget.nodes
    leader.member = new_member(NULL)
    return bound
