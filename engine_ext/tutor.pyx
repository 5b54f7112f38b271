"""Collects lessons and trains the move-ordering network. Built only on request."""

from libc.stdint cimport int8_t, uint64_t
from libc.stdlib cimport calloc, free

from engine_ext.bitboard cimport (
    MAX_WIDTH, check_position, count_bits, playable_cells, read_bits, set_shape, word_t,
)
from engine_ext.children cimport Node, root_node
from engine_ext.features cimport ROWS
from engine_ext.lessons cimport CUT_SHORT, Classroom, Lesson, reaches, uniform
from engine_ext.ordering cimport NEURONS
from engine_ext.training cimport Guess, Row, learn, read_lesson, start_afresh


cdef class Tutor:
    cdef Classroom* room
    cdef Row network[2 * ROWS]  # for an even number of empty cells, then for an odd one
    cdef int8_t rounded[2 * ROWS * NEURONS]

    def __cinit__(self, uint64_t seed, size_t capacity):
        self.room = <Classroom*>calloc(1, sizeof(Classroom))
        if self.room != NULL:
            self.room.lessons = <Lesson*>calloc(capacity, sizeof(Lesson))
        if self.room == NULL or self.room.lessons == NULL:
            raise MemoryError(f"cannot hold {capacity} lessons")
        set_shape(&self.room.shape, 7, 6)
        self.room.random, self.room.capacity = seed, capacity

    def __dealloc__(self):
        if self.room != NULL:
            free(self.room.lessons)
        free(self.room)

    @property
    def lessons(self):
        return self.room.count

    def study(self, mover, occupied, int target, uint64_t nodes):
        """Search for lessons. Returns whether the target is reached, or None past `nodes`."""
        cdef word_t own = read_bits(&self.room.shape, mover)
        cdef word_t discs = read_bits(&self.room.shape, occupied)
        check_position(&self.room.shape, own, discs)
        cdef Node node = root_node(&self.room.shape, own, discs)
        if node.moves == 0 or (node.threats & playable_cells(&self.room.shape, discs)) != 0:
            raise ValueError("one side wins at once")
        self.room.nodes, self.room.last_node = 0, nodes
        cdef int reached = reaches(self.room, &node, target, 0)
        return None if reached == CUT_SHORT else bool(reached)

    cdef void shuffle(self) noexcept:
        cdef Lesson* lessons = self.room.lessons
        cdef size_t index, other
        for index in range(self.room.count):
            other = <size_t>(<double>uniform(&self.room.random) * (index + 1))
            lessons[index], lessons[other] = lessons[other], lessons[index]

    def train(self, int epochs, float first_step):
        """Fit a new network, which later studies use. Returns the last epoch's mean regret."""
        cdef Guess guesses[MAX_WIDTH]
        cdef const Lesson* lesson
        cdef size_t index, total = self.room.count
        cdef int epoch, count
        cdef double regret = 0, done
        start_afresh(self.network, &self.room.random)
        for epoch in range(epochs):
            self.shuffle()
            regret = 0
            for index in range(total):
                lesson = self.room.lessons + index
                done = (epoch + <double>index / total) / epochs
                count = read_lesson(
                    &self.room.shape, lesson, uniform(&self.room.random) < 0.5, guesses
                )
                regret += learn(
                    self.network + count_bits(lesson.occupied) % 2 * ROWS, guesses, count,
                    first_step * (1 - done),
                )
        self.adopt_network()
        return regret / total if total else 0.0

    cdef adopt_network(self):
        cdef int row, neuron
        for row in range(2 * ROWS):
            for neuron in range(NEURONS):
                self.rounded[row * NEURONS + neuron] = round(64 * self.network[row].weights[neuron])
        self.room.weights = self.rounded

    def weights(self):
        """The network as the kernel reads it: a signed byte a weight, in 64ths."""
        return (<char*>self.rounded)[:sizeof(self.rounded)]
