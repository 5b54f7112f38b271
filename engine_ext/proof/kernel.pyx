"""The exact solver as Python sees it: checks arguments, owns memory and releases the GIL."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int8_t, int16_t, uint8_t, uint64_t
from libc.string cimport memset

from engine_ext.bitboard cimport (
    MAX_WIDTH, Shape, check_position, column_cells, column_of, lowest_bit, playable_cells,
    read_bits, set_shape, word_t,
)
from engine_ext.budget cimport Budget, raise_if_interrupted, set_budget, stop_budget
from engine_ext.pages cimport Mapping, map_pages, unmap_pages
from engine_ext.proof.cache cimport CACHE_BYTES
from engine_ext.proof.children cimport Children, Node, expand, follow_up_bound, root_node
from engine_ext.proof.columns cimport (
    IMPOSSIBLE, UNPROVEN, Bounds, is_settled, prove_node, read_grid, score_grid, score_move,
    slot_of,
)
from engine_ext.proof.features cimport NETWORKS, ROWS, describe_cells
from engine_ext.proof.history cimport History
from engine_ext.proof.ordering cimport NEURONS, rate_moves
from engine_ext.proof.threads cimport MAX_THREADS
from engine_ext.proof.negamax cimport Worker
from engine_ext.proof.table cimport BUCKET_WORDS, SCORE_LIMIT, fewest_buckets, store

from .weights import ordering_weights


cdef enum:
    BUCKET_BYTES = 8 * BUCKET_WORDS
    SEEDED_WORK = 24  # as if the bounds had taken 2^24 nodes, so that they are kept


@cython.final
@cython.internal
cdef class Pages:
    """Memory that lasts while any fork holds it."""

    cdef char* start
    cdef Mapping mapping
    cdef uint64_t clearings

    def __cinit__(self, size_t size):
        self.start = map_pages(&self.mapping, size)

    def __dealloc__(self):
        unmap_pages(&self.mapping)


@cython.final
cdef class Kernel:
    """One search at a time; `fork` gives another on the same table."""

    cdef Pages table_pages, worker_pages
    cdef bytes weights
    cdef Worker* workers
    cdef int threads
    cdef uint64_t clearings_seen

    compiled = True

    def __cinit__(
        self, int width=7, int height=6, table_mb=64, int threads=1, Kernel sibling=None
    ):
        cdef Shape shape
        cdef uint64_t buckets
        cdef int index
        set_shape(&shape, width, height)
        if table_mb < 1 or not 1 <= threads <= MAX_THREADS:
            raise ValueError(f"it takes at least 1 MB of table, and 1 to {MAX_THREADS} threads")
        self.weights = ordering_weights(width, height) if sibling is None else sibling.weights
        if len(self.weights) != NETWORKS * ROWS * NEURONS:
            raise ValueError("the move ordering's weights were trained for other features")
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
            describe_cells(&shape, self.workers[index].network.cells)
            self.workers[index].network.weights = <const int8_t*><const char*>self.weights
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
        cdef int index
        cdef uint64_t nodes = 0
        for index in range(self.threads):
            nodes += self.workers[index].budget.nodes
        return nodes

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

    def prove(self, mover, occupied, int target):
        cdef Node node = self.read_node(mover, occupied)
        cdef int bound
        self.notice_clearing()
        with nogil:
            bound = prove_node(self.workers, self.threads, &node, target)
        raise_if_interrupted(&self.workers.budget)
        return None if bound == UNPROVEN else bound

    def score_moves(self, mover, occupied, bint weak, uint64_t nodes):
        cdef const Shape* shape = &self.workers.shape
        cdef Budget* budget = &self.workers.budget
        cdef Node node = self.read_node(mover, occupied)
        cdef word_t cell, playable = playable_cells(shape, node.occupied)
        cdef uint64_t nodes_before = budget.nodes
        cdef Bounds bounds
        cdef int column
        self.notice_clearing()
        budget.next_check = budget.last_node = budget.nodes + nodes
        budget.next_signal_check, budget.spent = INFINITY, False
        moves = []
        for column in range(shape.width):
            cell = playable & column_cells(shape, column)
            if cell != 0:
                bounds = score_move(self.workers, &node, cell, SCORE_LIMIT, weak)
                if not is_settled(bounds, weak):
                    return None
                moves.append((column, bounds.lower, bounds.upper))
        return moves, budget.nodes - nodes_before

    def find_impossible(self, bytes grids not None):
        cdef const Shape* shape = &self.workers.shape
        cdef const uint8_t* cells = grids
        cdef Py_ssize_t index, size = shape.width * shape.height
        cdef Node node
        for index in range(len(grids) // size):
            if read_grid(shape, cells + index * size, &node) == IMPOSSIBLE:
                return index
        return None

    def score_grids(
        self, bytes grids not None, bytes ceilings not None, bytearray scores not None, bint weak,
        uint64_t nodes,
    ):
        cdef const uint8_t* cells = grids
        cdef const int8_t* ceiling = <const int8_t*><const char*>ceilings
        cdef int16_t* score = <int16_t*><char*>scores
        cdef Py_ssize_t index, count = len(ceilings), width = self.workers.shape.width
        cdef Py_ssize_t size = width * self.workers.shape.height
        if len(grids) != count * size or len(scores) != 2 * count * width:
            raise ValueError("the grids, ceilings and scores differ in number")
        self.notice_clearing()
        with nogil:
            for index in range(count):
                score_grid(
                    self.workers, cells + index * size, score + index * width, ceiling[index], weak,
                    nodes,
                )
        raise_if_interrupted(&self.workers.budget)

    def order(self, mover, occupied, int target):
        cdef const Shape* shape = &self.workers.shape
        cdef Node node = self.read_node(mover, occupied)
        cdef Children children
        cdef History no_history  # so that the order depends on the position alone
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
            memset(&no_history, 0, sizeof(History))
            rate_moves(
                shape, &self.workers.network, &no_history, &node, &children,
                (1U << children.count) - 1, target, ratings,
            )
            for index in range(children.count):
                ranks[column_of(shape, children.move[index])] = (
                    1 + (unanswerable >> index & 1), ratings[index]
                )
        return sorted(ranks, key=ranks.get, reverse=True)

    def seed(self, mover, occupied, int lower, int upper):
        cdef Node node = self.read_node(mover, occupied)
        if lower > upper or lower > SCORE_LIMIT or upper < -SCORE_LIMIT:
            raise ValueError("no score lies within these bounds")
        store(slot_of(self.workers, &node), lower, upper, SEEDED_WORK)
