# When a search must end: a deadline, a node count, a stop from another thread, or Ctrl-C.

from libc.math cimport INFINITY
from libc.stdint cimport UINT64_MAX, uint64_t
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec


cdef extern from "machine.h" nogil:
    int load_flag "load_shared"(const int* flag)
    void store_flag "store_shared"(int* flag, int value)


cdef struct Budget:
    uint64_t nodes  # a running total
    uint64_t next_check  # the node count at which to look at the limits again
    uint64_t last_node
    double deadline
    double next_signal_check  # infinite off the main thread, which alone handles signals
    int stopped  # set by any thread
    bint spent  # the search must unwind, and may keep nothing that it has not finished
    bint interrupted  # a signal handler raised, and its exception is pending


cdef inline double now() noexcept nogil:
    cdef timespec moment
    clock_gettime(CLOCK_MONOTONIC, &moment)
    return moment.tv_sec + 1e-9 * moment.tv_nsec


cdef inline int set_budget(Budget* budget, object seconds, object nodes) except -1:
    """Allow this much more from now on; None is no limit. Call it on the thread that searches."""
    import threading
    if seconds != seconds:
        raise ValueError("the time limit is not a number")
    budget.deadline = INFINITY if seconds is None else now() + seconds
    budget.last_node = UINT64_MAX
    if nodes is not None and nodes < 2 ** 62:
        budget.last_node = budget.nodes + <uint64_t>max(nodes, 0)
    budget.next_check = budget.nodes
    on_main_thread = threading.current_thread() is threading.main_thread()
    budget.next_signal_check = now() + 0.01 if on_main_thread else INFINITY
    budget.spent = budget.interrupted = False
    store_flag(&budget.stopped, 0)
    return 0


cdef inline void stop_budget(Budget* budget) noexcept nogil:
    store_flag(&budget.stopped, 1)


cdef extern from "Python.h":
    # Declared without `except`, so that the exception stays pending while the search unwinds.
    int run_signal_handlers "PyErr_CheckSignals"()


cdef inline bint signal_raised() noexcept with gil:
    return run_signal_handlers() != 0


cdef inline bint check_limits(Budget* budget) noexcept nogil:
    cdef double moment = now()
    if moment >= budget.next_signal_check and not budget.spent:
        budget.next_signal_check = moment + 0.01
        budget.interrupted = signal_raised()
    if (
        budget.interrupted or load_flag(&budget.stopped)
        or moment >= budget.deadline or budget.nodes >= budget.last_node
    ):
        budget.spent = True
    if not budget.spent:
        # The first nodes touch fresh pages of the table, and each can take a millisecond.
        budget.next_check = min(budget.nodes + min(1 + budget.nodes // 8, 512U), budget.last_node)
    return budget.spent


cdef inline bint spend_node(Budget* budget) noexcept nogil:
    """Count a node, or return True if the budget is spent."""
    if budget.nodes >= budget.next_check and check_limits(budget):
        return True
    budget.nodes += 1
    return False


cdef inline int raise_if_interrupted(Budget* budget) except -1:
    """Call this first after every search: it passes on the KeyboardInterrupt that ended it."""
    if budget.interrupted:
        budget.interrupted = False
        return -1
    return 0
