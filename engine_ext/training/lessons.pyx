"""Lessons for the move-ordering network: what each move of a node would have cost.

This is the real search, built with two hooks. At sampled nodes it first tries every move on trial,
and then undoes what the trial stored. So a lesson holds the extra cost of a move, which is low if
it transposes into proofs that exist anyway.
"""

from libc.math cimport pow
from libc.stdint cimport int8_t, uint16_t, uint64_t
from libc.stdlib cimport calloc, free

from engine_ext.core.bitboard cimport Shape
from engine_ext.core.budget cimport Budget
from engine_ext.core.proof.children cimport Children, Node, child_node, plies_left
from engine_ext.core.proof.features cimport (
    MOVE_FEATURES, NETWORKS, NODE_FEATURES, ROWS, PairCells, find_pairs, move_features,
    network_for, node_features,
)
from engine_ext.core.proof.history cimport History
from engine_ext.core.proof.negamax cimport SETTLED, Worker, prepare_worker, search
from engine_ext.core.proof.ordering cimport NETWORK_PLIES, NEURONS
from engine_ext.core.proof.root cimport prove_node
from engine_ext.core.proof.table cimport UNPROVEN, Bucket, Table
from engine_ext.core.proof.ways cimport Ways
from engine_ext.hosts.python cimport (
    Signals, limit_search, raise_if_interrupted, read_node, read_shape,
)


cdef enum:
    FEATURES = NODE_FEATURES + MOVE_FEATURES
    DEAREST_TRIAL = 4000  # nodes
    TABLE_BUCKETS = 1 << 17


# The sizes that the trainer must match.
DIMENSIONS = {"networks": NETWORKS, "rows": ROWS, "neurons": NEURONS, "features": FEATURES}


cdef struct Attempt:
    # One move of a lesson. The trainer reads these as they lie in memory.
    float cost  # the nodes to succeed, or minus the nodes to fail, or 0 if it took too many
    uint16_t moves  # in the lesson
    uint16_t output
    uint16_t rows[FEATURES]


cdef struct Overwritten:
    Bucket* place
    Bucket bucket


cdef struct Study:
    Worker worker  # first, so that a hook can find the rest
    Bucket table[TABLE_BUCKETS]
    uint64_t random
    bint on_trial
    int overwrites
    Overwritten overwritten[DEAREST_TRIAL + 1]
    Attempt* attempts
    size_t count, capacity


cdef void keep_for_undoing(const Table* table, Bucket* bucket) noexcept nogil:
    cdef Study* study = <Study*>table
    if study.on_trial:
        study.overwritten[study.overwrites].place = bucket
        study.overwritten[study.overwrites].bucket = bucket[0]
        study.overwrites += 1
        study.worker.budget.spent |= study.overwrites >= DEAREST_TRIAL


cdef float cost_on_trial(Study* study, Node child, int target, uint64_t allowed) noexcept nogil:
    cdef Worker* worker = &study.worker
    cdef Budget budget = worker.budget
    cdef History history = worker.history
    cdef Overwritten* old
    cdef Ways needs
    worker.budget.next_check = worker.budget.last_node = budget.nodes + allowed
    study.on_trial = True
    cdef bint fails = search(worker, &child, 1 - target, &needs) >= 1 - target
    cdef float cost = 0 if worker.budget.spent else worker.budget.nodes - budget.nodes + 0.1
    study.on_trial = False
    while study.overwrites:
        study.overwrites -= 1
        old = study.overwritten + study.overwrites
        old.place[0] = old.bucket
    budget.stopped = budget.spent = worker.budget.stopped
    worker.budget, worker.history = budget, history
    return -cost if fails else cost


cdef bint is_sampled(Study* study, int plies) noexcept nogil:
    # Nodes far from the end are few, but each decides the size of a large tree.
    study.random = study.random * 6364136223846793005ULL + 1442695040888963407ULL
    return plies > NETWORK_PLIES and study.random >> 40 < (1 << 24) * 0.008 * pow(1.12, plies)


cdef void take_lesson(
    Worker* worker, const Node* node, const Children* children, const int* ranks, int target
) noexcept nogil:
    cdef Study* study = <Study*>worker
    cdef const Shape* shape = &worker.shape
    if study.on_trial or not is_sampled(study, plies_left(node, target)):
        return
    cdef int order[32]
    cdef int index, feature, count = 0
    for index in range(children.count):
        if ranks[index] != SETTLED:
            order[count] = index
            count += 1
    if count < 2 or study.count + count > study.capacity:
        return
    cdef unsigned rows[FEATURES]
    cdef unsigned first_row = network_for(node, target) * ROWS
    cdef uint64_t allowed = DEAREST_TRIAL
    cdef bint solved = False
    cdef Attempt* attempt
    cdef PairCells pairs
    find_pairs(shape, node, children, &pairs)
    node_features(shape, node, &pairs, target, rows + MOVE_FEATURES)
    for index in range(count):
        for feature in range(index + 1, count):  # the likeliest first, which caps the others
            if ranks[order[feature]] > ranks[order[index]]:
                order[index], order[feature] = order[feature], order[index]
        attempt = study.attempts + study.count + index
        attempt.moves = count
        attempt.output = first_row + move_features(
            shape, worker.ordering.cells, node, children, &pairs, order[index], rows
        )
        for feature in range(FEATURES):
            attempt.rows[feature] = first_row + rows[feature]
        attempt.cost = cost_on_trial(
            study, child_node(node, children, order[index], True), target, allowed
        )
        if worker.budget.spent:
            return
        if attempt.cost > 0:
            allowed, solved = min(allowed, <uint64_t>(4 * attempt.cost + 10)), True
    study.count += count * solved


cdef class Recorder:
    """A solver that writes Attempts into `attempts` until that is full."""

    cdef Study* study
    cdef void* memory
    cdef Signals signals
    cdef bytes weights
    cdef bytearray attempts

    def __cinit__(self, int width, int height, bytes weights, bytearray attempts, uint64_t seed):
        if weights is not None and len(weights) != NETWORKS * ROWS * NEURONS:
            raise ValueError("the weights were trained for other features")
        self.memory = calloc(1, sizeof(Study))
        if self.memory == NULL:
            raise MemoryError()
        self.study, self.weights, self.attempts = <Study*>self.memory, weights, attempts
        self.study.attempts = <Attempt*><char*>attempts
        self.study.capacity, self.study.random = len(attempts) // sizeof(Attempt), seed
        cdef Worker* worker = &self.study.worker
        read_shape(&worker.shape, width, height, 4)
        prepare_worker(worker)
        if weights is not None:
            worker.ordering.weights = <const int8_t*><const char*>weights
        worker.table.buckets, worker.table.size = self.study.table, TABLE_BUCKETS
        worker.before_choosing, worker.table.before_writing = take_lesson, keep_for_undoing
        self.set_limits(None, None)

    def __dealloc__(self):
        free(self.memory)

    @property
    def written(self):
        return self.study.count

    @property
    def nodes(self):
        return self.study.worker.budget.nodes

    def set_limits(self, seconds, nodes):
        limit_search(&self.signals, &self.study.worker.budget, seconds, nodes)

    def prove(self, mover, occupied, int target):
        cdef Worker* worker = &self.study.worker
        cdef Node node = read_node(&worker.shape, mover, occupied)
        cdef int bound
        with nogil:
            bound = prove_node(worker, &node, target, True)
        raise_if_interrupted(&self.signals)
        return None if bound == UNPROVEN else bound
