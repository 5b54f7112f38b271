"""The exact solver as Python sees it: checks arguments, owns memory and releases the GIL."""

cimport cython
from libc.stdint cimport uint64_t, uintptr_t
from libc.string cimport memset
from posix.mman cimport MAP_ANON, MAP_FAILED, MAP_PRIVATE, PROT_READ, PROT_WRITE, mmap, munmap

from engine_ext.bitboard cimport (
    MAX_WIDTH, Shape, board_of, check_position, column_of, count_bits, first_lane, playable_cells,
    read_bits, safe_cells, set_shape, spread, threat_cells, word_t,
)
from engine_ext.budget cimport raise_if_interrupted, set_budget, stop_budget
from engine_ext.children cimport Children, Node, expand, follow_up_bound
from engine_ext.keys cimport fold_mirror, key_lanes
from engine_ext.ordering cimport rate_moves
from engine_ext.solver cimport Worker, remember, search
from engine_ext.table cimport (
    BUCKET_WORDS, SCORE_LIMIT, Slot, Table, fewest_buckets, locate, lower_of, probe, store, upper_of,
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


cdef enum:
    HUGE_PAGE = 2 << 20
    BUCKET_BYTES = 8 * BUCKET_WORDS
    SEEDED_WORK = 24  # as if the bounds had taken 2^24 nodes, so that they are kept


@cython.final
@cython.internal
cdef class TableMemory:
    """Zeroed pages, which the system supplies when they are first touched."""

    cdef Table table
    cdef void* mapping
    cdef size_t mapped

    def __cinit__(self, uint64_t buckets):
        cdef size_t size = buckets * BUCKET_BYTES + HUGE_PAGE
        cdef void* mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0)
        if mapping == MAP_FAILED:
            raise MemoryError(f"cannot allocate a table of {buckets * BUCKET_BYTES >> 20} MB")
        self.mapping, self.mapped = mapping, size
        self.table.words = <uint64_t*>((<uintptr_t>mapping + HUGE_PAGE - 1) & -<uintptr_t>HUGE_PAGE)
        self.table.buckets = buckets
        prefer_huge_pages(self.table.words, buckets * BUCKET_BYTES)

    def __dealloc__(self):
        if self.mapping != NULL:
            munmap(self.mapping, self.mapped)


@cython.final
cdef class Kernel:
    cdef Worker worker
    cdef TableMemory memory
    cdef int threads

    def __init__(self, int width=7, int height=6, table_mb=64, int threads=1):
        set_shape(&self.worker.shape, width, height)
        if not 1 <= table_mb <= 1 << 30 or not 1 <= threads <= 64:
            raise ValueError("the table takes at least 1 MB, and there are 1 to 64 threads")
        buckets = max((table_mb << 20) // BUCKET_BYTES, fewest_buckets(&self.worker.shape))
        self.attach(TableMemory(buckets), threads)

    cdef attach(self, TableMemory memory, int threads):
        self.memory = memory
        self.worker.table = memory.table
        self.threads = threads
        set_budget(&self.worker.budget, None, None)

    def fork(self):
        cdef Kernel twin = Kernel.__new__(Kernel)
        twin.worker.shape = self.worker.shape
        twin.attach(self.memory, self.threads)
        return twin

    @property
    def name(self):
        return __name__.rpartition("kernel_")[2].replace("_", "-")

    @property
    def nodes(self):
        return self.worker.budget.nodes

    def set_limits(self, seconds, nodes):
        set_budget(&self.worker.budget, seconds, nodes)

    def stop(self):
        stop_budget(&self.worker.budget)

    def clear(self):
        with nogil:
            memset(self.worker.table.words, 0, self.worker.table.buckets * BUCKET_BYTES)

    cdef int read_node(self, mover, occupied, Node* node) except -1:
        cdef const Shape* shape = &self.worker.shape
        node.mover = read_bits(shape, mover)
        node.occupied = read_bits(shape, occupied)
        check_position(shape, node.mover, node.occupied)
        node.enemy_threats = threat_cells(shape, node.mover ^ node.occupied, node.occupied)
        node.moves = safe_cells(playable_cells(shape, node.occupied), node.enemy_threats)
        node.empty = count_bits(board_of(shape) ^ node.occupied)
        return 0

    cdef word_t winning_cells(self, const Node* node) noexcept:
        cdef const Shape* shape = &self.worker.shape
        return playable_cells(shape, node.occupied) & threat_cells(shape, node.mover, node.occupied)

    cdef Slot slot_of(self, const Node* node) noexcept:
        cdef const Shape* shape = &self.worker.shape
        cdef word_t key = first_lane(
            key_lanes(shape, spread(node.mover ^ node.occupied), spread(node.occupied))
        )
        return locate(&self.worker.table, shape, fold_mirror(shape, key))

    def prove(self, mover, occupied, int target):
        cdef Node node
        cdef Slot slot
        cdef unsigned facts
        cdef int bound
        cdef uint64_t nodes_before = self.worker.budget.nodes
        self.read_node(mover, occupied, &node)
        if self.winning_cells(&node) != 0:
            return (node.empty + 1) // 2
        if node.moves == 0:
            return -(node.empty // 2)
        slot = self.slot_of(&node)
        facts = probe(slot)
        target = min(max(target, 1 - SCORE_LIMIT), SCORE_LIMIT)
        if lower_of(facts) >= target:
            return lower_of(facts)
        if upper_of(facts) < target:
            return upper_of(facts)
        with nogil:
            bound = search(&self.worker, &node, target)
        raise_if_interrupted(&self.worker.budget)
        if self.worker.budget.spent:
            return None
        remember(slot, bound, target, self.worker.budget.nodes - nodes_before)
        return bound

    def order(self, mover, occupied, int target):
        cdef const Shape* shape = &self.worker.shape
        cdef Node node
        cdef Children children
        cdef int ratings[MAX_WIDTH]
        cdef word_t cells, wins
        cdef unsigned unanswerable
        self.read_node(mover, occupied, &node)
        wins = self.winning_cells(&node)
        ranks = {}
        cells = playable_cells(shape, node.occupied)
        while cells != 0:
            ranks[column_of(shape, cells)] = (3 if (wins & cells & -cells) != 0 else 0, 0)
            cells &= cells - 1
        if wins == 0 and node.moves != 0:
            unanswerable = expand(shape, &node, &children)
            follow_up_bound(shape, &node, &children)
            rate_moves(shape, &node, &children, target, ratings)
            for index in range(children.count):
                ranks[column_of(shape, children.move[index])] = (
                    1 + (unanswerable >> index & 1), ratings[index]
                )
        return sorted(ranks, key=ranks.get, reverse=True)

    def seed(self, mover, occupied, int lower, int upper):
        cdef Node node
        self.read_node(mover, occupied, &node)
        if lower > upper or lower > SCORE_LIMIT or upper < -SCORE_LIMIT:
            raise ValueError("no score lies within these bounds")
        store(self.slot_of(&node), lower, upper, SEEDED_WORK)
