"""The player as Python sees it: checks arguments, owns memory and releases the GIL.

It runs one search at a time; only `stop` may be called from another thread meanwhile.
"""

cimport cython
from libc.stdint cimport int8_t, int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from engine_ext.bitboard cimport (
    MAX_WIDTH, Shape, check_position, column_cells, column_of, playable_cells, read_bits, set_shape,
    word_t,
)
from engine_ext.budget cimport Budget, raise_if_interrupted, set_budget, stop_budget
from engine_ext.player cimport search
from engine_ext.player.book cimport ENTRY_BYTES
from engine_ext.player.move cimport (
    CONFIDENCE_PERCENT, Verdict, calibrated, choose_move, guess_among,
)
from engine_ext.player.network cimport (
    RATING_ONE, Activity, Tally, judge_position, load_network, rate_columns, start_tally,
    weight_count,
)
from engine_ext.pages cimport Mapping, map_pages, unmap_pages
from engine_ext.player.terms cimport (
    COLUMN_BITS, MOST_COLUMNS, MOST_ROWS, Lines, Pairs, Terms, list_lasting, list_passing,
)
from engine_ext.proof cimport negamax
from engine_ext.proof.cache cimport CACHE_BYTES
from engine_ext.proof.children cimport Node, root_node
from engine_ext.proof.table cimport BUCKET_WORDS, fewest_buckets

CONFIDENCE = CONFIDENCE_PERCENT / 100.0


cdef int set_player_shape(Shape* shape, int width, int height) except -1:
    if width > MOST_COLUMNS or height > MOST_ROWS:
        raise ValueError(f"the player's boards are at most {MOST_COLUMNS}x{MOST_ROWS}")
    return set_shape(shape, width, height)


def count_weights(int width, int height):
    cdef Shape shape
    set_player_shape(&shape, width, height)
    return weight_count(&shape)


def group_terms(bytes terms not None, bint by_row):
    cdef const uint32_t* numbers = <const uint32_t*><const char*>terms
    cdef Py_ssize_t index, count = len(terms) // sizeof(uint32_t)
    cdef int group, shift = 0 if by_row else 16
    members, starts = bytearray(len(terms)), bytearray(sizeof(int32_t) << 16)
    cdef int32_t* member = <int32_t*><char*>members
    cdef int32_t* start = <int32_t*><char*>starts
    for index in range(count):
        start[numbers[index] >> shift & 0xffff] += 1
    for group in range(1, 1 << 16):
        start[group] += start[group - 1]
    for index in range(count):
        group = numbers[index] >> shift & 0xffff
        start[group] -= 1
        member[start[group]] = numbers[index] >> (16 - shift) & 0xffff
    return members, starts


@cython.final
cdef class Player:
    cdef search.Player* state
    cdef Budget* budget
    cdef const Shape* shape
    cdef Mapping memory
    cdef bytes book

    def __cinit__(self, int width, int height, bytes weights not None, table_mb=32):
        cdef Shape shape
        cdef negamax.Worker* solver
        set_player_shape(&shape, width, height)
        if len(weights) != weight_count(&shape) or table_mb < 1:
            raise ValueError(f"it takes {weight_count(&shape)} weights, and at least 1 MB of table")
        cdef uint64_t buckets = max(
            (min(table_mb, 1 << 40) << 20) // (8 * BUCKET_WORDS), fewest_buckets(&shape)
        )
        cdef size_t tables = CACHE_BYTES + buckets * 8 * BUCKET_WORDS
        cdef char* start = map_pages(&self.memory, tables + sizeof(search.Player))
        self.state = <search.Player*>(start + tables)
        solver = &self.state.solver
        solver.shape = shape
        solver.cache = <uint64_t*>start
        solver.table.words = <uint64_t*>(start + CACHE_BYTES)
        solver.table.buckets = buckets
        self.shape, self.budget = &solver.shape, &solver.budget
        load_network(&self.state.network, self.shape, <const int8_t*><const char*>weights)
        set_budget(self.budget, None, None)

    def __dealloc__(self):
        unmap_pages(&self.memory)

    @property
    def nodes(self):
        return self.budget.nodes

    def set_limits(self, seconds, nodes):
        set_budget(self.budget, seconds, nodes)

    def stop(self):
        stop_budget(self.budget)

    def clear(self):
        cdef negamax.Worker* solver = &self.state.solver
        memset(self.state.glances, 0, sizeof(self.state.glances))
        memset(self.state.notes, 0, sizeof(self.state.notes))
        memset(solver.table.words, 0, solver.table.buckets * 8 * BUCKET_WORDS)
        solver.outdated = True
        negamax.catch_up(solver)

    def set_book(self, bytes lines not None):
        level = -1
        for start in range(0, len(lines), ENTRY_BYTES):
            if lines[start] > min(level + 1, self.shape.width * self.shape.height // 2):
                raise ValueError("a line of the book skips a move")
            level = lines[start]
        self.book = lines
        self.state.book, self.state.book_size = <const uint8_t*><const char*>lines, len(lines)

    cdef Node read_node(self, mover, occupied) except *:
        cdef word_t own = read_bits(self.shape, mover), discs = read_bits(self.shape, occupied)
        check_position(self.shape, own, discs)
        return root_node(self.shape, own, discs)

    def estimate(self, mover, occupied, columns, int max_depth=255):
        cdef Node node = self.read_node(mover, occupied)
        cdef word_t moves = 0, playable = playable_cells(self.shape, node.occupied)
        cdef search.Guess guess
        cdef int column
        for column in columns:
            if not 0 <= column < self.shape.width or (
                (playable & ~moves & column_cells(self.shape, column)) == 0
            ):
                raise ValueError(f"column {column} is full, off the board or given twice")
            moves |= playable & column_cells(self.shape, column)
        if moves == 0 or max_depth < 1:
            raise ValueError("it takes a column to choose from, and a depth of at least 1")
        self.state.not_winning = 0
        with nogil:
            guess = guess_among(self.state, &node, moves, search.PLY * min(max_depth, 255))
        raise_if_interrupted(self.budget)
        return column_of(self.shape, guess.move), calibrated(guess.value), guess.depth

    def choose(self, mover, occupied, bint steal_rule=False):
        cdef Node node = self.read_node(mover, occupied)
        cdef double deadline = self.budget.deadline
        cdef uint64_t last_node = self.budget.last_node
        cdef Verdict verdict
        with nogil:
            verdict = choose_move(
                self.state, node.mover, node.occupied, steal_rule, deadline,
                last_node - min(self.budget.nodes, last_node),
            )
        self.budget.deadline, self.budget.last_node = deadline, last_node
        self.budget.spent, self.budget.next_check = False, self.budget.nodes
        raise_if_interrupted(self.budget)
        return verdict.column, verdict.value, verdict.lower, verdict.upper

    def outcome(self, mover, occupied):
        cdef Node node = self.read_node(mover, occupied)
        cdef int outcome = 1
        if (node.threats & playable_cells(self.shape, node.occupied)) != 0:
            return 1
        if node.moves == 0:
            return -1
        with nogil:
            while outcome >= 0 and negamax.search(&self.state.solver, &node, outcome) < outcome:
                outcome -= 1
        raise_if_interrupted(self.budget)
        return None if self.budget.spent else outcome

    def judge(self, mover, occupied):
        cdef Node node = self.read_node(mover, occupied)
        cdef Tally tally
        cdef Activity activity
        cdef int ratings[MAX_WIDTH]
        cdef int column
        start_tally(&self.state.network, &node, &tally)
        value = judge_position(&self.state.network, self.shape, &node, &tally, &activity)
        rate_columns(&self.state.network, self.shape, &node, &activity, ratings)
        safe = {}
        for column in range(self.shape.width):
            if (node.moves & column_cells(self.shape, column)) != 0:
                safe[column] = ratings[column] / <double>RATING_ONE
        return value, safe

    def terms(self, positions):
        cdef Node node
        cdef Terms terms
        cdef Pairs pairs
        cdef const Lines* lines = &self.state.network.lines
        cdef uint32_t numbers[4096]
        cdef uint32_t first_column = 0
        cdef int index, term
        parts = []
        for mover, occupied in positions:
            if first_column + self.shape.width > 1 << 16:
                raise ValueError("too many positions to number their columns in 16 bits")
            node = self.read_node(mover, occupied)
            terms.count = 0
            list_lasting(lines, &terms, &node, &pairs)
            list_passing(self.shape, lines, &terms, &node, &pairs)
            for index in range(terms.count):
                term = terms.item[index]
                numbers[index] = (
                    (first_column + (term & ((1 << COLUMN_BITS) - 1))) << 16 | term >> COLUMN_BITS
                )
            parts.append((<char*>numbers)[:terms.count * sizeof(uint32_t)])
            first_column += self.shape.width
        return b"".join(parts)
