# One null-window search on several threads. The first answer ends it for all.

from libc.math cimport INFINITY
from libc.stdint cimport uint64_t
from libc.string cimport memset

from engine_ext.budget cimport Budget, stop_budget
from engine_ext.proof.children cimport Node, plies_left
from engine_ext.proof.negamax cimport SHARED_PLIES, Worker, catch_up, search
from engine_ext.proof.table cimport store_shared
from engine_ext.proof.team cimport Team, new_member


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
    Worker* worker
    const Node* node
    int target, bound


cdef inline void* run_helper(void* argument) noexcept nogil:
    cdef Helper* helper = <Helper*>argument
    catch_up(helper.worker)
    helper.bound = search(helper.worker, helper.node, helper.target)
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


cdef inline void allow_nodes(Budget* budget, uint64_t nodes) noexcept nogil:
    memset(budget, 0, sizeof(Budget))
    budget.deadline = budget.next_signal_check = INFINITY
    budget.last_node = nodes


cdef inline int search_together(
    Worker* workers, int threads, const Node* node, int target
) noexcept nogil:
    """Like `search`. The first worker runs on this thread, and its budget counts for all."""
    cdef Budget* budget = &workers.budget
    cdef uint64_t last_node = budget.last_node, share
    cdef Helper helpers[MAX_THREADS]
    cdef Team team
    cdef int index, bound, started = 1
    catch_up(workers)
    if threads == 1 or budget.spent or plies_left(node, target) < SHARED_PLIES:
        return search(workers, node, target)

    memset(&team, 0, sizeof(Team))
    share = (last_node - min(budget.nodes, last_node)) // threads
    budget.last_node -= share * (threads - 1)
    budget.next_check = budget.nodes
    workers.member = new_member(&team)
    while started < threads:
        helpers[started].worker = workers + started
        helpers[started].node, helpers[started].target = node, target
        workers[started].member = new_member(&team)
        allow_nodes(&workers[started].budget, share)
        if not start_helper(helpers + started):
            break  # fewer threads give the same answer
        started += 1

    bound = search(workers, node, target)
    for index in range(1, started):
        stop_budget(&workers[index].budget)
    for index in range(1, started):
        pthread_join(helpers[index].thread, NULL)
        budget.nodes += workers[index].budget.nodes
        workers[index].budget.nodes = 0
        if budget.spent and not workers[index].budget.spent:
            bound, budget.spent = helpers[index].bound, False
    budget.last_node = last_node
    budget.next_check = budget.nodes
    workers.member = new_member(NULL)
    return bound
