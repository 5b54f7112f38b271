# Training data for the move-ordering network: what each move of a node would have cost.
#
# This is the solver's search in miniature. At sampled nodes it first tries every move "on trial":
# reading what the real search has proven so far, but writing to scratch memory. So a lesson holds
# the extra cost of a move, which is low if it transposes into proofs that exist anyway.

from libc.math cimport pow
from libc.stdint cimport int8_t, uint64_t
from libc.string cimport memset

from engine_ext.bitboard cimport MAX_WIDTH, Shape, column_of
from engine_ext.children cimport (
    Children, Node, child_node, expand, follow_up_bound, make_keys, plies_left,
)
from engine_ext.keys cimport fold_mirror
from engine_ext.ordering cimport judge_moves
from engine_ext.table cimport SCRAMBLE


cdef enum:
    PROVEN_BITS = 21
    SCRATCH_BITS = 15
    DEAREST_TRIAL = 6000  # nodes
    CUT_SHORT = -1


cdef struct Lesson:
    uint64_t mover, occupied
    int target
    # By column: the nodes to succeed, or minus the nodes to fail, or 0 if it took too many to tell.
    float costs[7]


cdef struct Verdict:
    uint64_t key  # with the target in its low byte
    bint reached


cdef struct Classroom:
    Shape shape
    const int8_t* weights  # NULL orders by counts
    uint64_t random, nodes, last_node, trials
    Lesson* lessons
    size_t count, capacity
    Verdict proven[1 << PROVEN_BITS]
    Verdict scratch[1 << SCRATCH_BITS]


cdef inline float uniform(uint64_t* state) noexcept nogil:
    state[0] = state[0] * 6364136223846793005ULL + 1442695040888963407ULL
    return (state[0] >> 40) / <float>(1 << 24)


cdef inline Verdict* place_of(Classroom* room, uint64_t key, uint64_t trial) noexcept nogil:
    if trial:
        return room.scratch + (key * SCRAMBLE >> (64 - SCRATCH_BITS))
    return room.proven + (key * SCRAMBLE >> (64 - PROVEN_BITS))


cdef inline Verdict* recall(Classroom* room, uint64_t key, uint64_t trial) noexcept nogil:
    # Mixing the trial into the key makes what earlier trials wrote invisible.
    if place_of(room, key, 0).key == key:
        return place_of(room, key, 0)
    if trial and place_of(room, key, trial).key == key ^ trial:
        return place_of(room, key, trial)
    return NULL


cdef inline void take_lesson(
    Classroom* room, const Node* node, const Children* children, const int* order, int count,
    int target,
) noexcept nogil:
    cdef Lesson* lesson = room.lessons + room.count
    cdef uint64_t nodes = room.nodes, last_node = room.last_node, allowed = DEAREST_TRIAL, spent
    cdef Node child
    cdef int index, reached, column
    cdef bint solved = False
    memset(lesson, 0, sizeof(Lesson))
    lesson.mover, lesson.occupied, lesson.target = node.mover, node.occupied, target
    for index in range(children.count):  # those that are not in `order` are known to fail
        lesson.costs[column_of(&room.shape, children.move[index])] = -0.1
    for index in range(count):
        child = child_node(node, children, order[index])
        room.trials += SCRAMBLE
        room.nodes, room.last_node = 0, allowed
        reached = reaches(room, &child, 1 - target, room.trials)
        spent = room.nodes
        column = column_of(&room.shape, children.move[order[index]])
        lesson.costs[column] = 0 if reached == CUT_SHORT else (1 - 2 * reached) * (spent + 0.1)
        if reached == 0:
            allowed, solved = min(allowed, 4 * spent + 10), True
    room.nodes, room.last_node = nodes, last_node
    room.count += solved


cdef inline bint is_sampled(Classroom* room, const Node* node, int target) noexcept nogil:
    # Nodes far from the end are few, but each decides the size of a large tree.
    cdef double chance = 0.004 * pow(1.15, plies_left(node, target))
    return room.count < room.capacity and uniform(&room.random) < chance


cdef inline int reaches(
    Classroom* room, const Node* node, int target, uint64_t trial
) noexcept nogil:
    """1 if the score is at least `target`, 0 if not, or CUT_SHORT. `trial` 0 is the real search."""
    cdef Children children
    cdef Node child
    cdef Verdict* verdict
    cdef uint64_t keys[MAX_WIDTH]
    cdef int ratings[MAX_WIDTH]
    cdef int order[MAX_WIDTH]
    cdef int index, place, reached, count = 0
    if node.empty <= 2 or -((node.empty - 2) >> 1) >= target:
        return target <= 0
    room.nodes += 1
    if expand(&room.shape, node, &children):
        return (node.empty - 1) >> 1 >= target
    if (node.empty - 3) >> 1 < target:
        return 0
    if follow_up_bound(&room.shape, node, &children) >= target:
        return 1
    if room.nodes > room.last_node:
        return CUT_SHORT
    make_keys(&room.shape, node, &children)
    judge_moves(&room.shape, room.weights, node, &children, target, ratings)
    for index in range(children.count):
        keys[index] = fold_mirror(&room.shape, children.key[index]) << 8 | (target & 255)
        verdict = recall(room, keys[index], trial)
        if verdict == NULL:
            place = count
            while place and ratings[order[place - 1]] < ratings[index]:
                order[place] = order[place - 1]
                place -= 1
            order[place] = index
            count += 1
        elif not verdict.reached:
            return 1
    if not trial and count > 1 and is_sampled(room, node, target):
        take_lesson(room, node, &children, order, count, target)
    for index in order[:count]:
        child = child_node(node, &children, index)
        reached = reaches(room, &child, 1 - target, trial)
        if reached == CUT_SHORT:
            return CUT_SHORT
        place_of(room, keys[index], trial)[0] = Verdict(keys[index] ^ trial, reached)
        if not reached:
            return 1
    return 0
