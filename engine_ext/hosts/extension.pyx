"""The core as Python sees it: checks arguments, owns memory and threads, and releases the GIL.

engine_ext/interfaces.py says what the methods do.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int8_t, int16_t, uint8_t, uint64_t

from engine_ext.core.api cimport (
    Tables, clear_tables, open_core, open_tables, plan_tables, seed_bounds,
)
from engine_ext.core.bitboard cimport (
    MAX_WIDTH, NETWORKED, Shape, column_cells, column_of, landing_cell, word_t,
)
from engine_ext.core.book cimport ENTRY_BYTES
from engine_ext.core.budget cimport Budget, limit_budget, stop_budget
from engine_ext.core.choice cimport Core, Verdict, choose_move
from engine_ext.core.columns cimport IMPOSSIBLE, read_grid, score_grid, score_move
from engine_ext.core.findings cimport add_finding, likeliest, start_findings
from engine_ext.core.guess.graph cimport value_of
from engine_ext.core.guess.guesser cimport Guess, has_network
from engine_ext.core.guess.network cimport (
    RATING_ONE, Activity, Network, Tally, fits_network, judge_position, rate_columns, start_tally,
    weight_count,
)
from engine_ext.core.guess.search cimport MOST_DEPTH, guess_among
from engine_ext.core.guess.sites cimport Site
from engine_ext.core.proof.children cimport Node
from engine_ext.core.proof.features cimport NETWORKS, ROWS
from engine_ext.core.proof.negamax cimport Worker
from engine_ext.core.proof.ordering cimport NEURONS
from engine_ext.core.proof.root cimport Bounds, is_settled, prove_node
from engine_ext.core.proof.table cimport SCORE_LIMIT, UNPROVEN
from engine_ext.hosts.pages cimport Mapping, map_pages, unmap_pages
from engine_ext.hosts.python cimport (
    limit_search, python_clock, raise_if_interrupted, read_moves, read_node, read_shape,
)
from engine_ext.hosts.threads cimport MAX_THREADS, Crew, Helper, catch_up, search_together


@cython.final
@cython.internal
cdef class Memory:
    """The tables, which last while any fork holds them."""

    cdef Tables tables
    cdef Mapping mapping
    cdef bytes ordering
    cdef uint64_t clearings

    def __cinit__(self, rules, table_mb, bytes ordering, bytes network):
        cdef Shape shape
        read_shape(&shape, rules[0], rules[1], rules[2])
        if table_mb < 1:
            raise ValueError("it takes at least 1 MB of table")
        if ordering is not None and len(ordering) != NETWORKS * ROWS * NEURONS:
            raise ValueError("the move ordering's weights were trained for other features")
        if network is not None and not (
            NETWORKED and fits_network(&shape) and len(network) == weight_count(&shape)
        ):
            raise ValueError("the network does not fit this board or this build")
        cdef size_t size = plan_tables(
            &self.tables, &shape, min(table_mb, 1 << 40) << 20, network is not None
        )
        self.ordering = ordering
        open_tables(
            &self.tables, map_pages(&self.mapping, size), weights_in(ordering), weights_in(network)
        )

    def __dealloc__(self):
        unmap_pages(&self.mapping)


cdef const int8_t* weights_in(bytes weights) except? NULL:
    if weights is None:
        return NULL
    return <const int8_t*><const char*>weights


@cython.final
cdef class Kernel:
    """One search at a time; `fork` gives another on the same tables."""

    cdef Memory memory
    cdef Mapping mapping
    cdef Crew crew
    cdef Core* core
    cdef Worker* solver
    cdef const Shape* shape
    cdef bytes book
    cdef uint64_t clearings_seen

    compiled = True

    def __cinit__(
        self, rules, table_mb=64, int threads=1, ordering=None, network=None, Memory memory=None
    ):
        cdef size_t stride = (sizeof(Core) + 4095) & ~<size_t>4095
        cdef Helper* helper
        cdef int index
        if not 1 <= threads <= MAX_THREADS:
            raise ValueError(f"it takes 1 to {MAX_THREADS} threads")
        self.memory = Memory(rules, table_mb, ordering, network) if memory is None else memory
        self.clearings_seen = self.memory.clearings
        self.crew.threads = threads
        cdef char* start = map_pages(&self.mapping, threads * stride)
        for index in range(threads):
            helper = self.crew.helpers + index
            helper.core = <Core*>(start + index * stride)
            helper.worker = open_core(helper.core, &self.memory.tables, &python_clock, NULL)
        self.core, self.solver = self.crew.helpers[0].core, self.crew.helpers[0].worker
        self.shape = &self.solver.shape
        if threads > 1:
            self.solver.search_on_threads = &search_together
        self.set_limits(None, None)

    def __dealloc__(self):
        unmap_pages(&self.mapping)

    def fork(self):
        return Kernel(None, threads=self.crew.threads, memory=self.memory)

    @property
    def name(self):
        return __name__.rpartition("extension_")[2].replace("_", "-")

    @property
    def has_network(self):
        return has_network(self.memory.tables.judge)

    @property
    def nodes(self):
        cdef int index
        cdef uint64_t nodes = 0
        for index in range(self.crew.threads):
            nodes += self.crew.helpers[index].worker.budget.nodes
        return nodes

    def set_limits(self, seconds, nodes):
        limit_search(&self.crew.signals, &self.solver.budget, seconds, nodes)

    def stop(self):
        stop_budget(&self.solver.budget)

    def clear(self):
        with nogil:
            clear_tables(&self.memory.tables)
        self.memory.clearings += 1

    cdef void notice_clearing(self) noexcept:
        # Forks do not know each other, so each finds out that the tables were cleared.
        cdef int index
        if self.clearings_seen != self.memory.clearings:
            self.clearings_seen = self.memory.clearings
            for index in range(self.crew.threads):
                self.crew.helpers[index].outdated = True
            catch_up(self.crew.helpers)

    def seed(self, mover, occupied, int lower, int upper):
        cdef Node node = read_node(self.shape, mover, occupied)
        if not seed_bounds(self.solver, &node, lower, upper):
            raise ValueError("no score lies within these bounds")

    def set_book(self, bytes lines not None):
        level = -1
        for start in range(0, len(lines), ENTRY_BYTES):
            if lines[start] > min(level + 1, self.shape.width * self.shape.height // 2):
                raise ValueError("a line of the book skips a move")
            level = lines[start]
        self.book = lines
        self.core.book, self.core.book_size = <const uint8_t*><const char*>lines, len(lines)

    def prove(self, mover, occupied, int target):
        cdef Node node = read_node(self.shape, mover, occupied)
        cdef int bound
        self.notice_clearing()
        with nogil:
            bound = prove_node(self.solver, &node, target, False)
        raise_if_interrupted(&self.crew.signals)
        return None if bound == UNPROVEN else bound

    def estimate(self, mover, occupied, columns, int max_depth=255):
        cdef Node node = read_node(self.shape, mover, occupied)
        cdef word_t cells[MAX_WIDTH]
        cdef word_t moves = 0
        cdef Guess guess
        cdef int index
        for index in range(read_moves(self.shape, node.occupied, columns, cells)):
            moves |= cells[index]
        if max_depth < 1:
            raise ValueError("the depth must be at least 1")
        self.notice_clearing()
        self.core.guesser.not_winning = 0
        with nogil:
            guess = guess_among(&self.core.guesser, &node, moves, min(max_depth, MOST_DEPTH))
        raise_if_interrupted(&self.crew.signals)
        return column_of(self.shape, guess.move), guess.value, guess.depth

    def choose(
        self, mover, occupied, bint weak=True, soft_seconds=None, known=(), bint steal_rule=False
    ):
        cdef Node node = read_node(self.shape, mover, occupied)
        cdef double soft = INFINITY if soft_seconds is None else soft_seconds
        cdef Verdict verdict
        self.notice_clearing()
        start_findings(self.shape, &self.core.findings, node.mover, node.occupied)
        for column, lower, upper in known:
            if not add_finding(self.shape, &self.core.findings, column, lower, upper):
                raise ValueError(f"column {column} cannot score from {lower} to {upper}")
        with nogil:
            verdict = choose_move(self.core, weak, soft, steal_rule)
        raise_if_interrupted(&self.crew.signals)
        return verdict.column, verdict.value, verdict.lower, verdict.upper

    def order(self, mover, occupied, int target):
        cdef Node node = read_node(self.shape, mover, occupied)
        cdef word_t move, moves = node.moves
        target = min(max(target, -SCORE_LIMIT), SCORE_LIMIT)
        columns = []
        while moves != 0:
            move = likeliest(self.solver, &node, moves, target, False)
            moves ^= move
            columns.append(column_of(self.shape, move))
        return columns

    def proven(self):
        return self.core.findings.position.lower, self.core.findings.position.upper

    def judge(self, mover, occupied):
        cdef Node node = read_node(self.shape, mover, occupied)
        cdef const Network* network = &self.memory.tables.judge.network
        cdef Tally tally
        cdef Activity activity
        cdef int ratings[MAX_WIDTH]
        cdef int column
        if not has_network(self.memory.tables.judge):
            raise ValueError("this kernel has no network")
        start_tally(network, &node, &tally)
        value = judge_position(network, self.shape, &node, &tally, &activity)
        rate_columns(network, self.shape, &node, &activity, ratings)
        safe = {}
        for column in range(self.shape.width):
            if (node.moves & column_cells(self.shape, column)) != 0:
                safe[column] = ratings[column] / <double>RATING_ONE
        return value, safe

    def searched_moves(self):
        cdef const Site* root = &self.core.guesser.root
        cdef int column
        return [
            (root.tries[column], value_of(root.leads[column]))
            for column in range(self.shape.width if has_network(self.memory.tables.judge) else 0)
        ]

    def score_moves(self, mover, occupied, bint weak, uint64_t nodes):
        cdef Budget* budget = &self.solver.budget
        cdef Node node = read_node(self.shape, mover, occupied)
        cdef uint64_t nodes_before = budget.nodes
        cdef word_t cell
        cdef Bounds bounds
        cdef int column
        self.notice_clearing()
        limit_budget(budget, INFINITY, budget.nodes + nodes)
        budget.next_check = budget.last_node  # so few are not worth a look at the clock
        self.crew.signals.next_look = INFINITY
        moves = []
        for column in range(self.shape.width):
            cell = landing_cell(self.shape, node.occupied, column)
            if cell != 0:
                bounds = score_move(self.solver, &node, cell, SCORE_LIMIT, weak)
                if not is_settled(bounds, weak):
                    return None
                moves.append((column, bounds.lower, bounds.upper))
        return moves, budget.nodes - nodes_before

    def find_impossible(self, bytes grids not None):
        cdef const uint8_t* cells = grids
        cdef Py_ssize_t index, size = self.shape.width * self.shape.height
        cdef Node node
        for index in range(len(grids) // size):
            if read_grid(self.shape, cells + index * size, &node) == IMPOSSIBLE:
                return index
        return None

    def score_grids(
        self, bytes grids not None, bytes ceilings not None, bytearray scores not None, bint weak,
        uint64_t nodes,
    ):
        cdef const uint8_t* cells = grids
        cdef const int8_t* ceiling = <const int8_t*><const char*>ceilings
        cdef int16_t* score = <int16_t*><char*>scores
        cdef Py_ssize_t index, count = len(ceilings), width = self.shape.width
        cdef Py_ssize_t size = width * self.shape.height
        if len(grids) != count * size or len(scores) != 2 * count * width:
            raise ValueError("the grids, ceilings and scores differ in number")
        self.notice_clearing()
        with nogil:
            for index in range(count):
                score_grid(
                    self.solver, cells + index * size, score + index * width, ceiling[index], weak,
                    nodes,
                )
        raise_if_interrupted(&self.crew.signals)
