"""The exact solver as Python sees it: checks arguments, owns memory and releases the GIL."""

cimport cython
from libc.stdint cimport int8_t, uint64_t, uintptr_t
from libc.string cimport memset
from posix.mman cimport MAP_ANON, MAP_FAILED, MAP_PRIVATE, PROT_READ, PROT_WRITE, mmap, munmap

from engine_ext.bitboard cimport (
    MAX_WIDTH, STANDARD, Shape, check_position, column_of, first_lane, lowest_bit, playable_cells,
    read_bits, set_shape, spread, word_t,
)
from engine_ext.budget cimport raise_if_interrupted, set_budget, stop_budget
from engine_ext.cache cimport CACHE_BYTES
from engine_ext.children cimport Children, Node, expand, follow_up_bound, root_node
from engine_ext.features cimport ROWS
from engine_ext.keys cimport fold_mirror, key_lanes
from engine_ext.ordering cimport NEURONS, judge_moves
from engine_ext.parallel cimport MAX_THREADS, search_together
from engine_ext.solver cimport Worker, remember
from engine_ext.table cimport (
    BUCKET_WORDS, SCORE_LIMIT, Slot, fewest_buckets, locate, lower_of, probe, store, upper_of,
)


cdef extern from *:
    """
    #ifdef MADV_HUGEPAGE
    #define prefer_huge_pages(start, size) madvise(start, size, MADV_HUGEPAGE)
    #else
    #define prefer_huge_pages(start, size) 0
    #endif
    """
    int prefer_huge_pages(void* start, size_t size)


cdef extern from "ordering_weights.h":  # made from ordering.bin by setup.py
    const int8_t* ORDERING_WEIGHTS


cdef enum:
    HUGE_PAGE = 2 << 20
    BUCKET_BYTES = 8 * BUCKET_WORDS
    SEEDED_WORK = 24  # as if the bounds had taken 2^24 nodes, so that they are kept


if STANDARD and sizeof(ORDERING_WEIGHTS) != 2 * ROWS * NEURONS:
    raise ImportError("ordering.bin was trained for other features")


@cython.final
@cython.internal
cdef class Pages:
    """Zeroed memory, which the system supplies when it is first touched."""

    cdef char* start
    cdef void* mapping
    cdef size_t mapped
    cdef uint64_t clearings

    def __cinit__(self, size_t size):
        cdef size_t rounded = (size + HUGE_PAGE - 1) & -<size_t>HUGE_PAGE
        cdef void* mapping = mmap(
            NULL, rounded + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0
        )
        if mapping == MAP_FAILED:
            raise MemoryError(f"cannot allocate a table of {size >> 20} MB")
        self.mapping, self.mapped = mapping, rounded + HUGE_PAGE
        self.start = <char*>((<uintptr_t>mapping + HUGE_PAGE - 1) & -<uintptr_t>HUGE_PAGE)
        prefer_huge_pages(self.start, rounded)

    def __dealloc__(self):
        if self.mapping != NULL:
            munmap(self.mapping, self.mapped)


@cython.final
cdef class Kernel:
    """One search at a time; `fork` gives another on the same table."""

    cdef Pages table_pages, worker_pages
    cdef Worker* workers
    cdef int threads
    cdef uint64_t clearings_seen

    def __cinit__(
        self, int width=7, int height=6, table_mb=64, int threads=1, Kernel sibling=None
    ):
        cdef Shape shape
        cdef uint64_t buckets
        cdef int index
        set_shape(&shape, width, height)
        if table_mb < 1 or not 1 <= threads <= MAX_THREADS:
            raise ValueError(f"it takes at least 1 MB of table, and 1 to {MAX_THREADS} threads")
        if sibling is None:
            buckets = max((min(table_mb, 1 << 40) << 20) // BUCKET_BYTES, fewest_buckets(&shape))
            self.table_pages = Pages(buckets * BUCKET_BYTES)
        else:
            buckets = sibling.workers.table.buckets
            self.table_pages = sibling.table_pages
        self.clearings_seen = self.table_pages.clearings
        self.threads = threads
        self.worker_pages = Pages(threads * (CACHE_BYTES + sizeof(Worker)))
        self.workers = <Worker*>(self.worker_pages.start + threads * CACHE_BYTES)
        for index in range(threads):
            self.workers[index].shape = shape
            self.workers[index].weights = ORDERING_WEIGHTS
            self.workers[index].table.words = <uint64_t*>self.table_pages.start
            self.workers[index].table.buckets = buckets
            self.workers[index].cache = <uint64_t*>(self.worker_pages.start + index * CACHE_BYTES)
        set_budget(&self.workers.budget, None, None)

    def fork(self):
        return Kernel(self.workers.shape.width, self.workers.shape.height, 1, self.threads, self)

    @property
    def name(self):
        return __name__.rpartition("kernel_")[2].replace("_", "-")

    @property
    def nodes(self):
        return self.workers.budget.nodes

    def set_limits(self, seconds, nodes):
        set_budget(&self.workers.budget, seconds, nodes)

    def stop(self):
        stop_budget(&self.workers.budget)

    def clear(self):
        """Empty the table. No fork may be searching, or its entries could tear."""
        with nogil:
            memset(self.workers.table.words, 0, self.workers.table.buckets * BUCKET_BYTES)
        self.table_pages.clearings += 1

    cdef void notice_clearing(self) noexcept:
        # Forks do not know each other, so each finds out that the table was cleared.
        cdef int index
        if self.clearings_seen != self.table_pages.clearings:
            self.clearings_seen = self.table_pages.clearings
            for index in range(self.threads):
                self.workers[index].outdated = True

    cdef Node read_node(self, mover, occupied) except *:
        cdef const Shape* shape = &self.workers.shape
        cdef word_t own = read_bits(shape, mover), discs = read_bits(shape, occupied)
        check_position(shape, own, discs)
        return root_node(shape, own, discs)

    cdef Slot slot_of(self, const Node* node) noexcept:
        cdef const Shape* shape = &self.workers.shape
        cdef word_t key = first_lane(
            key_lanes(shape, spread(node.mover ^ node.occupied), spread(node.occupied))
        )
        return locate(&self.workers.table, shape, fold_mirror(shape, key))

    def prove(self, mover, occupied, int target):
        cdef Node node = self.read_node(mover, occupied)
        cdef uint64_t nodes_before = self.workers.budget.nodes
        if (node.threats & playable_cells(&self.workers.shape, node.occupied)) != 0:
            return (node.empty + 1) // 2
        if node.moves == 0:
            return -(node.empty // 2)
        cdef Slot slot = self.slot_of(&node)
        cdef unsigned facts = probe(slot)
        cdef int bound
        target = min(max(target, 1 - SCORE_LIMIT), SCORE_LIMIT)
        if lower_of(facts) >= target:
            return lower_of(facts)
        if upper_of(facts) < target:
            return upper_of(facts)
        self.notice_clearing()
        with nogil:
            bound = search_together(self.workers, self.threads, &node, target)
        raise_if_interrupted(&self.workers.budget)
        if self.workers.budget.spent:
            return None
        remember(slot, bound, target, self.workers.budget.nodes - nodes_before)
        return bound

    def order(self, mover, occupied, int target):
        cdef const Shape* shape = &self.workers.shape
        cdef Node node = self.read_node(mover, occupied)
        cdef Children children
        cdef int ratings[MAX_WIDTH]
        cdef int index
        cdef unsigned unanswerable
        cdef word_t cells = playable_cells(shape, node.occupied), wins = cells & node.threats
        ranks = {}
        while cells != 0:
            ranks[column_of(shape, cells)] = (3 if (wins & lowest_bit(cells)) != 0 else 0, 0)
            cells &= cells - 1
        if wins == 0 and node.moves != 0:
            unanswerable = expand(shape, &node, &children)
            follow_up_bound(shape, &node, &children)
            target = min(max(target, -SCORE_LIMIT), SCORE_LIMIT)
            judge_moves(shape, self.workers.weights, &node, &children, target, ratings)
            for index in range(children.count):
                ranks[column_of(shape, children.move[index])] = (
                    1 + (unanswerable >> index & 1), ratings[index]
                )
        return sorted(ranks, key=ranks.get, reverse=True)

    def seed(self, mover, occupied, int lower, int upper):
        cdef Node node = self.read_node(mover, occupied)
        if lower > upper or lower > SCORE_LIMIT or upper < -SCORE_LIMIT:
            raise ValueError("no score lies within these bounds")
        store(self.slot_of(&node), lower, upper, SEEDED_WORK)
