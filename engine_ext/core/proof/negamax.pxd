# The exact search: null-window negamax with fail-soft bounds.
#
# A win that leaves k cells empty scores k // 2 + 1. Every search asks whether the score is at
# least `target`. A result at or above the target is a lower bound, and one below it an upper bound.
# Each comes with what its proof needs of the position: see needs.pxd.
# Once the budget is spent a result means nothing, and nothing more is stored.

from libc.limits cimport INT_MIN
from libc.stdint cimport uint64_t
from libc.string cimport memset

from engine_ext.core.bitboard cimport (
    LEAN, MAX_WIDTH, NETWORKED, TRAINING, WORD_BITS, Shape, count_bits, lowest_bit, lowest_index,
    stride_of, width_of, word_t,
)
from engine_ext.core.budget cimport Budget, spend_node
from engine_ext.core.proof.children cimport (
    Children, Node, child_node, expand, follow_up_bound, plies_left,
)
from engine_ext.core.proof.features cimport describe_cells
from engine_ext.core.proof.followup cimport follow_up_needs
from engine_ext.core.proof.history cimport History, note_outcome, reinforce
from engine_ext.core.proof.needs cimport against_next_move, met_by, only_discs, unmet_by
from engine_ext.core.proof.ordering cimport Ordering, rate_moves
from engine_ext.core.proof.table cimport (
    LAST_MOVER, MOVER, UNPROVEN, Bucket, Table, locate, probe, store,
)
from engine_ext.core.proof.team cimport Claim, Member, is_overtaken, is_taken, release, take
from engine_ext.core.proof.ways cimport Ways


cdef enum:
    SHARED_PLIES = 22  # from here threads share out a node's moves
    GUIDED_PLIES = 32  # from here a wrong first move costs more than a guide does
    INDEX_BITS = 5
    SETTLED = INT_MIN  # the rank of a move that needs no search
    PUT_OFF = INT_MIN + (1 << INDEX_BITS)


cdef struct Worker:
    Table table  # first, so that its hook can find the rest
    Shape shape
    Budget budget
    Ordering ordering
    Ways met[WORD_BITS]  # by a move to each cell
    Member member
    History history
    History no_history  # all zeros, for an order that depends on the position alone
    # Each of these may be NULL. `guide` improves the ranks of a node's moves.
    void (*guide)(Worker*, const Node*, const Children*, int, int*) noexcept nogil
    int (*search_on_threads)(Worker*, const Node*, int, Ways*) noexcept nogil
    # Only for TRAINING.
    void (*before_choosing)(Worker*, const Node*, const Children*, const int*, int) noexcept nogil


cdef struct Choices:
    # The moves of one node while it is searched.
    Ways needs  # of the opponent, for the moves that have failed
    Bucket* buckets[MAX_WIDTH]
    int ranks[MAX_WIDTH]  # the rating, with the move's index in the low bits
    unsigned unsettled  # a bit for each move
    int best  # the highest bound so far


cdef inline void prepare_worker(Worker* worker) noexcept nogil:
    """Fill in what follows from the shape."""
    cdef int cell
    for cell in range(width_of(&worker.shape) * stride_of(&worker.shape)):
        worker.met[cell] = met_by(&worker.shape, <word_t>1 << cell)
    if not LEAN:
        describe_cells(&worker.shape, worker.ordering.cells)


cdef inline void rank_moves(
    Worker* worker, const Node* node, const Children* children, int target, Choices* choices
) noexcept nogil:
    cdef int ratings[MAX_WIDTH]
    cdef unsigned moves = choices.unsettled
    cdef int index
    memset(ratings, 0, sizeof(ratings))
    if moves & (moves - 1):
        rate_moves(
            &worker.shape, &worker.ordering, &worker.history, node, children, moves, target, ratings
        )
    for index in range(MAX_WIDTH):
        choices.ranks[index] = (
            ratings[index] * (1 << INDEX_BITS) + index if moves & (1U << index) else SETTLED
        )
    if NETWORKED and worker.guide != NULL and plies_left(node, target) >= GUIDED_PLIES:
        worker.guide(worker, node, children, target, choices.ranks)


cdef inline int next_choice(const Shape* shape, Choices* choices) noexcept nogil:
    """The highest rank that is left."""
    cdef int index, rank = SETTLED
    for index in range(width_of(shape)):
        rank = max(rank, choices.ranks[index])
    return rank


cdef inline int index_in(int rank) noexcept nogil:
    return rank & ((1 << INDEX_BITS) - 1)


cdef inline int succeed(
    Worker* worker, const Node* node, word_t move, int bound, Ways* needs
) noexcept nogil:
    """`needs` are those after the move, and become those before it."""
    if node.moves != move:
        reinforce(&worker.history, node, move)
    needs[0] &= ~worker.met[lowest_index(move)]
    return bound


cdef inline void rule_out(Choices* choices, int index, int bound, Ways needs) noexcept nogil:
    choices.unsettled &= ~(1U << index)
    choices.ranks[index] = SETTLED
    choices.best = max(choices.best, bound)
    choices.needs |= needs


cdef inline int consult_table(
    Worker* worker, const Node* node, const Children* children, int target, Choices* choices,
    Ways* needs,
) noexcept nogil:
    """Rule out the moves that are known to fail. Returns a bound if one is known to succeed."""
    cdef Ways own = unmet_by(&worker.shape, node.mover, node.occupied)
    cdef Ways enemy = unmet_by(&worker.shape, node.mover ^ node.occupied, node.occupied)
    cdef Ways unmet[2]
    cdef word_t move
    cdef int index, bound
    for index in range(children.count):
        move = children.move[index]
        unmet[<int>MOVER] = enemy | only_discs(move)
        unmet[<int>LAST_MOVER] = own & ~worker.met[lowest_index(move)]
        bound = -probe(choices.buckets[index], node.occupied | move, unmet, 1 - target, needs)
        if bound < target:
            rule_out(choices, index, bound, needs[0])
        elif bound != -UNPROVEN:
            return succeed(worker, node, move, bound, needs)
    return UNPROVEN


cdef inline int search_move(
    Worker* worker, const Node* child, int target, Ways* needs
) noexcept nogil:
    """Search one move and store the answer. Returns its bound for the side that plays it."""
    cdef uint64_t nodes_before = worker.budget.nodes
    cdef int bound = search(worker, child, 1 - target, needs)
    if not worker.budget.spent:
        store(
            &worker.table, &worker.shape, child.mover, child.occupied, bound, 1 - target,
            needs[0], worker.budget.nodes - nodes_before,
        )
    return -bound


cdef inline int search_moves(
    Worker* worker, const Node* node, const Children* children, int target, Choices* choices,
    Ways* needs,
) noexcept nogil:
    """The bound of a move that succeeds, or UNPROVEN."""
    cdef Member* member = &worker.member
    cdef bint in_team = member.team != NULL and plies_left(node, target) >= SHARED_PLIES
    cdef bint first = True
    cdef Claim claim
    cdef Node child
    cdef int index, rank, bound = consult_table(worker, node, children, target, choices, needs)
    if bound != UNPROVEN or choices.unsettled == 0:
        return bound
    rank_moves(worker, node, children, target, choices)
    if TRAINING:
        worker.before_choosing(worker, node, children, choices.ranks, target)
    while choices.unsettled != 0:
        rank = next_choice(&worker.shape, choices)
        index = index_in(rank)
        child = child_node(node, children, index, first)
        if not LEAN and in_team:
            if is_overtaken(member, &worker.table, &worker.shape, worker.budget.nodes):
                worker.budget.spent = True
                return 0
            if not first and rank != PUT_OFF + index and is_taken(member, &child):
                choices.ranks[index] = PUT_OFF + index
                continue
            take(member, &claim, &child, 1 - target)
        bound = search_move(worker, &child, target, needs)
        first = False
        if not LEAN and in_team and release(member, &claim):
            worker.budget.spent = False  # it unwound to here, and the table has the answer
        elif worker.budget.spent:
            return 0
        elif bound >= target:
            return succeed(worker, node, children.move[index], bound, needs)
        else:
            rule_out(choices, index, bound, needs[0])
            note_outcome(&worker.history, node, children.move[index], False)
        if not LEAN and in_team:
            bound = consult_table(worker, node, children, target, choices, needs)
            if bound != UNPROVEN:
                return bound
    return UNPROVEN


cdef inline Ways needs_before(Worker* worker, const Node* node) noexcept nogil:
    """The opponent's, against the moves of a node that are not searched."""
    return against_next_move(
        &worker.shape, node.mover ^ node.occupied, node.occupied, node.enemy_threats,
        worker.history.last_lines[node.empty & 1],
    )


cdef inline Ways needs_of_move(
    Worker* worker, const Node* node, word_t move, word_t threats
) noexcept nogil:
    """The mover's, for a bound that rests on what the opponent can do right after `move`."""
    return ~worker.met[lowest_index(move)] & against_next_move(
        &worker.shape, node.mover | move, node.occupied | move, threats,
        worker.history.last_lines[~node.empty & 1],
    )


cdef inline int search(Worker* worker, const Node* node, int target, Ways* needs) noexcept nogil:
    """The bound. `needs` become the mover's if it reaches the target, and else the opponent's."""
    cdef const Shape* shape = &worker.shape
    cdef word_t move, enemy = node.mover ^ node.occupied
    cdef Children children
    cdef Choices choices
    cdef Node child
    cdef int index, bound
    cdef int least = min(-((node.empty - 2) >> 1), 0)  # the opponent cannot win with its next move
    if least >= target:
        needs[0] = needs_of_move(worker, node, lowest_bit(node.moves), 0)
        return least
    bound = (node.empty - 1) >> 1
    if bound < target or spend_node(&worker.budget):
        needs[0] = needs_before(worker, node)
        return bound
    cdef unsigned unanswerable = expand(shape, node, &children)
    if unanswerable:
        index = lowest_index(unanswerable)
        needs[0] = needs_of_move(worker, node, children.move[index], children.threats[index])
        return bound
    if bound == target:  # only a win with the second move would do
        needs[0] = needs_before(worker, node)
        for index in range(children.count):
            child = child_node(node, &children, index, False)
            needs[0] |= needs_of_move(worker, &child, lowest_bit(child.moves), 0)
        return bound - 1
    # In a run of forced moves, only the last goes through the table.
    cdef bint forced = children.count == 1 and count_bits(children.replies[0]) == 1
    for index in range(0 if forced else children.count):  # early, to fetch them
        choices.buckets[index] = locate(
            &worker.table, shape, enemy, node.occupied | children.move[index]
        )
    bound = follow_up_bound(shape, node, &children)
    if bound >= target:
        move = children.move[children.follower]
        bound = follow_up_needs(
            shape, node.mover | move, node.occupied | move, children.threats[children.follower],
            target, needs,
        )
        needs[0] &= ~worker.met[lowest_index(move)]
        return bound
    choices.needs, choices.best = only_discs(0), least
    choices.unsettled = (1U << children.count) - 1
    if forced:
        child = child_node(node, &children, 0, True)
        bound = -search(worker, &child, 1 - target, needs)
        if bound >= target:
            return succeed(worker, node, node.moves, bound, needs)
        rule_out(&choices, 0, bound, needs[0])
    else:
        bound = search_moves(worker, node, &children, target, &choices, needs)
        if bound != UNPROVEN:
            return bound
    needs[0] = choices.needs | needs_before(worker, node)
    return choices.best
