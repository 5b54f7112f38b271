# One whole move: the book, the search and the exact solver, and how they share the limits.

from libc.stdint cimport uint64_t

from engine_ext.bitboard cimport Shape, column_of, count_bits, lowest_bit, playable_cells, word_t
from engine_ext.budget cimport Budget, now
from engine_ext.player.book cimport Advice, consult_book
from engine_ext.player.search cimport FORCED_WIN, MOST_DEPTH, Guess, Player, guess_move, is_forced
from engine_ext.proof.children cimport Node, root_node
from engine_ext.proof.negamax cimport leading_zeros, search


cdef enum:
    STEAL = -2
    NODES_A_SECOND = 4000000  # only to tell whether a proof is within reach
    LEAST_REACH = 15  # in empty cells; it grows by 1.4 when the nodes double
    WORTH_A_DRAW = 100  # a proven draw is given up only for a move of at least this value
    # The network learns from small searches that slip, so a real search holds a lead more often.
    CONFIDENCE_PERCENT = 170

    # In thousandths of the limits.
    RECALL_SHARE = 4  # for each question that the solver's table may answer
    FIRST_GUESS_SHARE = 500
    NEXT_GUESS_SHARE = 15
    PROOFS_END = 800


cdef struct Verdict:
    int column, value
    int lower, upper  # proven, and the column reaches `lower`


cdef struct Allotment:
    double start, seconds
    uint64_t first_node, nodes


cdef struct Proofs:
    int lower
    word_t secured  # a move that reaches `lower`
    word_t losing


cdef inline int calibrated(int value) noexcept nogil:
    return value if is_forced(value) else value * CONFIDENCE_PERCENT // 100


cdef inline void allow_until(Budget* budget, const Allotment* whole, double share) noexcept nogil:
    share = min(share, 1000.0) / 1000
    budget.deadline = whole.start + share * whole.seconds
    budget.last_node = whole.first_node + <uint64_t>(share * whole.nodes)
    budget.next_check = budget.nodes
    budget.spent = budget.interrupted  # any other limit is found again at the next node


cdef inline void allow_more(Budget* budget, const Allotment* whole, int share) noexcept nogil:
    cdef double by_time = (now() - whole.start) / whole.seconds
    cdef double by_nodes = <double>(budget.nodes - whole.first_node) / whole.nodes
    allow_until(budget, whole, 1000 * max(by_time, by_nodes) + share)


cdef inline Guess guess_among(
    Player* player, const Node* root, word_t moves, int most_depth
) noexcept nogil:
    """The best of any playable cells."""
    cdef word_t blocks = moves & root.enemy_threats
    if (moves & root.threats) != 0:
        return Guess(lowest_bit(moves & root.threats), FORCED_WIN + (root.empty + 1) // 2, 1)
    if (moves & root.moves) == 0:
        return Guess(lowest_bit(blocks if blocks != 0 else moves), -FORCED_WIN - root.empty // 2, 1)
    return guess_move(player, root[0], moves & root.moves, most_depth)


cdef inline void test_move(
    Player* player, const Node* root, word_t move, int target, Proofs* proofs
) noexcept nogil:
    """Ask the solver whether a safe move scores at least `target`, and note what that shows."""
    cdef const Shape* shape = &player.solver.shape
    cdef Node child = root_node(shape, root.mover ^ root.occupied, root.occupied | move)
    cdef int bound = (root.empty - 1) // 2
    if child.moves != 0:
        bound = -search(&player.solver, &child, 1 - target)
        if player.solver.budget.spent:
            return
    if bound >= target and bound > proofs.lower:
        proofs.lower = bound
        proofs.secured = move
    if bound < target and bound <= 0:
        player.not_winning |= move
    if bound < target and bound < 0:
        proofs.losing |= move


cdef inline word_t open_moves(
    const Player* player, const Node* root, const Proofs* proofs
) noexcept nogil:
    """The moves that may yet give a better result than is secured."""
    if proofs.lower > 0:
        return 0
    return root.moves & ~(player.not_winning if proofs.lower == 0 else proofs.losing)


cdef inline void recall_proofs(
    Player* player, const Node* root, const Allotment* whole, Proofs* proofs
) noexcept nogil:
    """Take what comes cheaply, such as a result that an earlier move left in the table."""
    cdef word_t moves
    cdef int target
    for target in range(2):
        moves = open_moves(player, root, proofs)
        while moves != 0 and proofs.lower < target:
            allow_more(&player.solver.budget, whole, RECALL_SHARE)
            test_move(player, root, lowest_bit(moves), target, proofs)
            moves &= moves - 1


cdef inline void seek_proofs(
    Player* player, const Node* root, const Allotment* whole, Guess guess, Proofs* proofs
) noexcept nogil:
    """Put the search's favourites to the solver, one after another."""
    cdef int target
    while True:
        target = proofs.lower == 0 or (guess.value > 0 and (guess.move & player.not_winning) == 0)
        allow_until(&player.solver.budget, whole, PROOFS_END)
        test_move(player, root, guess.move, target, proofs)
        if player.solver.budget.spent or open_moves(player, root, proofs) == 0:
            return
        allow_more(&player.solver.budget, whole, NEXT_GUESS_SHARE)
        guess = guess_move(player, root[0], open_moves(player, root, proofs), MOST_DEPTH)


cdef inline Guess think(
    Player* player, const Node* root, const Allotment* whole, Proofs* proofs
) noexcept nogil:
    cdef Budget* budget = &player.solver.budget
    cdef uint64_t work = <uint64_t>min(<double>whole.nodes, whole.seconds * NODES_A_SECOND)
    cdef bint in_reach = root.empty <= LEAST_REACH + 7 * (64 - leading_zeros(work | 1)) // 5
    cdef Guess guess = Guess(0, 0, 0)
    cdef word_t moves
    if in_reach:
        recall_proofs(player, root, whole, proofs)
    if proofs.lower >= 0 and open_moves(player, root, proofs) == 0:
        return guess
    allow_until(budget, whole, FIRST_GUESS_SHARE if in_reach else 1000)
    moves = open_moves(player, root, proofs)
    guess = guess_move(player, root[0], moves if moves != 0 else root.moves, MOST_DEPTH)
    if guess.value > FORCED_WIN:  # a quick win is far easier to prove than just any win
        allow_more(budget, whole, FIRST_GUESS_SHARE)
        test_move(player, root, guess.move, guess.value - FORCED_WIN, proofs)
    if in_reach and open_moves(player, root, proofs) != 0:
        seek_proofs(player, root, whole, guess, proofs)
        if open_moves(player, root, proofs) != 0:
            allow_until(budget, whole, 1000)
            guess = guess_move(player, root[0], open_moves(player, root, proofs), MOST_DEPTH)
    return guess


cdef inline Verdict choose_move(
    Player* player, word_t mover, word_t occupied, bint steal_rule, double deadline, uint64_t nodes
) noexcept nogil:
    """The move to play by `deadline` and within `nodes`. Under the steal rule it may be STEAL."""
    cdef const Shape* shape = &player.solver.shape
    cdef Node root = root_node(shape, mover, occupied)
    cdef word_t playable = playable_cells(shape, occupied)
    cdef Advice advice = consult_book(
        shape, player.book, player.book_size, mover, occupied, steal_rule
    )
    cdef Proofs proofs = Proofs(-(root.empty // 2), root.moves, 0)
    cdef Verdict verdict = Verdict(advice.column, advice.value, proofs.lower, (root.empty - 1) // 2)
    cdef Allotment whole
    cdef Guess guess
    player.not_winning = 0
    if (playable & root.threats) != 0 or root.moves == 0:
        guess = guess_among(player, &root, playable, 0)
        verdict.lower = (root.empty + 1) // 2 if guess.value > FORCED_WIN else proofs.lower
        return Verdict(column_of(shape, guess.move), guess.value, verdict.lower, verdict.lower)
    if advice.column < 0:
        whole.start = now()
        whole.seconds = max(deadline - whole.start, 1e-9)
        whole.first_node = player.solver.budget.nodes
        whole.nodes = min(max(nodes, 1ULL), 1ULL << 60)
        guess = think(player, &root, &whole, &proofs)
        guess.value = calibrated(guess.value)
        if (root.moves & ~player.not_winning) == 0:
            verdict.upper = -1 if proofs.losing == root.moves else 0
            guess.value = -FORCED_WIN if verdict.upper < 0 else min(guess.value, 0)
        if proofs.lower > 0 or (proofs.lower == 0 and guess.value < WORTH_A_DRAW):
            guess = Guess(proofs.secured, FORCED_WIN + proofs.lower if proofs.lower > 0 else 0, 0)
        if guess.move == proofs.secured:
            verdict.lower = proofs.lower
        verdict.column = column_of(shape, guess.move)
        verdict.value = guess.value
    if steal_rule and count_bits(occupied) == 1 and verdict.value < 0:
        verdict.column = STEAL
    return verdict
