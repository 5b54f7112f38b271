"""The searches that estimate rather than prove: checks arguments, owns memory, releases the GIL.

Each object runs one search at a time; only `stop` may be called from another thread meanwhile.
"""

from libc.stdint cimport uint32_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memset

from engine_ext.bitboard cimport (
    MAX_WIDTH,
    Shape,
    check_position,
    column_cells,
    column_of,
    playable_cells,
    read_bits,
    set_shape,
    width_of,
    word_t,
)
from engine_ext.budget cimport raise_if_interrupted, set_budget, stop_budget
from engine_ext.estimate.evaluate cimport (
    CELLS,
    LINES,
    TERM_COUNT,
    THREATS,
    Evaluation,
    Position,
    evaluate,
    position_of,
    set_facts,
    threat_terms,
)
from engine_ext.estimate.mcts cimport SearchTree, Node, grow, move_root
from engine_ext.estimate.alphabeta cimport (
    ALPHABETA,
    MINIMAX,
    NOTE_BITS,
    SELECTIVE,
    UNBOUNDED,
    Choice,
    Method,
    Note,
    Search,
    deepen,
    move_value,
)

from .threat_weights import WEIGHTS

cdef dict EVALUATIONS = {"threats": THREATS, "cells": CELLS, "lines": LINES}
cdef dict METHODS = {"minimax": MINIMAX, "alphabeta": ALPHABETA, "selective": SELECTIVE}


cdef int look_up(dict table, object name) except -1:
    if name not in table:
        raise ValueError(f"{name!r} is not one of {', '.join(table)}")
    return table[name]


cdef int require_idle(bint busy) except -1:
    if busy:
        raise RuntimeError("another thread is searching with this object")
    return 0


cdef int read_moves(const Shape* shape, word_t occupied, object columns, word_t* cells) except -1:
    """Write the cell that a disc would reach in each of `columns`, and return their number."""
    cdef word_t unused = playable_cells(shape, occupied)
    cdef int count = 0
    for column in columns:
        if not 0 <= column < width_of(shape) or (unused & column_cells(shape, column)) == 0:
            raise ValueError(f"column {column} is full, off the board or given twice")
        cells[count] = unused & column_cells(shape, column)
        unused ^= cells[count]
        count += 1
    if count == 0:
        raise ValueError("there is no column to choose from")
    return count


cdef class Lookahead:
    """Depth-limited search. A value of 10,000 or more is a forced win for the side to move."""

    cdef Search search
    cdef bint busy

    def __cinit__(self, int width=7, int height=6):
        set_shape(&self.search.facts.shape, width, height)
        set_facts(&self.search.facts)
        self.set_weights(WEIGHTS)
        self.search.notes = <Note*>calloc(1 << NOTE_BITS, sizeof(Note))
        if self.search.notes == NULL:
            raise MemoryError()
        set_budget(&self.search.budget, None, None)

    def __dealloc__(self):
        free(self.search.notes)

    @property
    def nodes(self):
        """The positions visited so far, in all searches."""
        return self.search.budget.nodes

    def set_limits(self, seconds, nodes):
        """Allow this much from now on, for all later calls together. None is no limit."""
        require_idle(self.busy)
        set_budget(&self.search.budget, seconds, nodes)

    def set_weights(self, weights):
        """Replace the weights of the threat evaluation, as tuning does."""
        cdef int term
        for term, name in zip(range(TERM_COUNT), WEIGHTS):
            self.search.facts.weights[term] = <short>weights[name]

    def stop(self):
        """End the running search, and later ones until the next `set_limits`."""
        stop_budget(&self.search.budget)

    cdef int read(self, object mover_bits, object occupied_bits, Position* position) except -1:
        cdef const Shape* shape = &self.search.facts.shape
        cdef word_t mover = read_bits(shape, mover_bits), occupied = read_bits(shape, occupied_bits)
        check_position(shape, mover, occupied)
        position[0] = position_of(&self.search.facts, mover, occupied)
        return 0

    cdef int begin(self, int depth, object evaluation, object method) except -1:
        if depth < 1:
            raise ValueError("the depth must be at least 1")
        require_idle(self.busy)
        self.search.evaluation = <Evaluation>look_up(EVALUATIONS, evaluation)
        self.search.method = <Method>look_up(METHODS, method)
        self.search.stamp += 1
        if self.search.stamp == 0:
            memset(self.search.notes, 0, sizeof(Note) << NOTE_BITS)
            self.search.stamp = 1
        memset(self.search.cutoffs, 0, sizeof(self.search.cutoffs))
        self.busy = True
        return 0

    cdef int end(self) except -1:
        self.busy = False
        return raise_if_interrupted(&self.search.budget)

    def estimate(self, mover, occupied, columns, int max_depth=255):
        """The best of `columns` by the strongest search, as (column, value, depth).

        It answers even with no time, and never overlooks a win in one or a forced block.
        """
        cdef const Shape* shape = &self.search.facts.shape
        cdef Position position
        cdef word_t cells[MAX_WIDTH]
        cdef int index
        self.read(mover, occupied, &position)
        ranked = []
        for index in range(read_moves(shape, position.occupied, columns, cells)):
            column = column_of(shape, cells[index])
            blocks = (cells[index] & position.enemy_threats) != 0
            ranked.append((not blocks, abs(2 * column + 1 - width_of(shape)), column))
        ordered = [rank[2] for rank in sorted(ranked)]
        return self.deepen(mover, occupied, ordered, max_depth, "threats", "selective")

    def deepen(self, mover, occupied, columns, int max_depth, evaluation, method):
        """Search to `max_depth` or the limits, and return (column, value, depth completed).

        Of equal moves, the earliest in `columns` is chosen.
        """
        cdef const Shape* shape = &self.search.facts.shape
        cdef Position position
        cdef word_t cells[MAX_WIDTH]
        cdef Choice choice
        self.read(mover, occupied, &position)
        cdef int count = read_moves(shape, position.occupied, columns, cells)
        self.begin(max_depth, evaluation, method)
        with nogil:
            choice = deepen(&self.search, &position, cells, count, max_depth)
        self.end()
        return column_of(shape, cells[choice.index]), choice.value, choice.depth

    def values(self, mover, occupied, columns, int depth, evaluation):
        """The selective search's value for each of `columns`, or None if the limits ran out."""
        cdef Position position
        cdef word_t cells[MAX_WIDTH]
        cdef int found[MAX_WIDTH]
        cdef int index
        self.read(mover, occupied, &position)
        cdef int count = read_moves(&self.search.facts.shape, position.occupied, columns, cells)
        self.begin(depth, evaluation, "selective")
        with nogil:
            for index in range(count):
                found[index] = move_value(&self.search, &position, cells[index], depth, -UNBOUNDED)
        self.end()
        return None if self.search.budget.spent else [found[index] for index in range(count)]

    def evaluate(self, mover, occupied, evaluation):
        """The worth of a position for the side to move, without any search."""
        cdef Position position
        self.read(mover, occupied, &position)
        return evaluate(
            &self.search.facts, &position, <Evaluation>look_up(EVALUATIONS, evaluation)
        )

    def threat_terms(self, mover, occupied):
        """What the threat evaluation counts in a position, by the name of each weight."""
        cdef Position position
        cdef int terms[TERM_COUNT]
        self.read(mover, occupied, &position)
        threat_terms(&self.search.facts, &position, terms)
        return dict(zip(WEIGHTS, terms))


cdef class MonteCarlo:
    """Monte Carlo tree search in at most `memory_kb` kilobytes."""

    cdef SearchTree tree
    cdef bint busy

    def __cinit__(self, int width, int height, long long memory_kb, double exploration):
        set_shape(&self.tree.shape, width, height)
        if not 1 <= memory_kb <= 1 << 26 or not 0 <= exploration <= 1e6:
            raise ValueError("the memory or the exploration constant is out of range")
        self.tree.exploration = exploration
        self.tree.capacity = <uint32_t>(memory_kb * 1024 // sizeof(Node))
        self.tree.nodes = <Node*>malloc(self.tree.capacity * sizeof(Node))
        if self.tree.nodes == NULL:
            raise MemoryError()

    def __dealloc__(self):
        free(self.tree.nodes)

    @property
    def playouts(self):
        """The games played out so far, in all searches."""
        return self.tree.budget.nodes

    @property
    def bytes_used(self):
        return self.tree.used * sizeof(Node)

    def clear(self):
        """Drop the tree."""
        require_idle(self.busy)
        self.tree.used = 0

    def search(self, mover_bits, occupied_bits, seconds, playouts, unsigned long long seed):
        """Grow the tree, and return {column: (visits, points)} for the root's safe moves.

        The subtree of a position up to two moves after the last one is kept, with its visits. The
        answer is empty if the game is decided within a move each, or the limits allow no playout.
        """
        cdef SearchTree* tree = &self.tree
        cdef word_t mover = read_bits(&tree.shape, mover_bits)
        cdef word_t occupied = read_bits(&tree.shape, occupied_bits)
        cdef const Node* child
        cdef int index
        check_position(&tree.shape, mover, occupied)
        require_idle(self.busy)
        set_budget(&tree.budget, seconds, playouts)
        require_idle(self.busy)  # set_budget runs Python code, so threads may have switched
        tree.random_state = seed
        self.busy = True
        with nogil:
            move_root(tree, mover, occupied)
            grow(tree)
        self.busy = False
        raise_if_interrupted(&tree.budget)
        tallies = {}
        for index in range(tree.nodes[0].child_count):
            child = &tree.nodes[tree.nodes[0].first_child + index]
            column = column_of(&tree.shape, <word_t>1 << child.cell)
            tallies[column] = (child.visits, child.half_points / 2.0)
        return tallies
