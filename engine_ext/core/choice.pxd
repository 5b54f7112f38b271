# The one choice of a move: the book, the solver and the guess, and how they share the limits.

from libc.stdint cimport uint8_t, uint64_t

from engine_ext.core.bitboard cimport (
    LEAN, Shape, board_of, column_of, count_bits, landing_cell, playable_cells, word_t,
)
from engine_ext.core.book cimport Advice, consult_book
from engine_ext.core.budget cimport Budget, limit_budget, nodes_left, now
from engine_ext.core.findings cimport (
    Findings, gather, is_decided, likeliest, moves_within, prove_moves, reaches, recall,
)
from engine_ext.core.guess.guesser cimport FORCED_WIN, Guess, Guesser, has_network
from engine_ext.core.guess.search cimport MOST_DEPTH, guess_among
from engine_ext.core.proof.children cimport Node
from engine_ext.core.proof.negamax cimport Worker
from engine_ext.core.proof.root cimport Bounds
from engine_ext.core.proof.table cimport UNPROVEN, leading_zeros


cdef enum:
    STEAL = -2
    NODES_A_SECOND = 4000000  # only to tell whether a proof is within reach
    LEAST_REACH = 17  # in empty cells; it grows by 1.4 when the nodes double
    FEW_NODES = 64
    LONG_SHOT_CELLS = 46  # empty, on a board that is larger than 8x6 and has no network

    # In thousandths of the limits.
    RECALL_SHARE = 4  # for each question that the solver's table may nearly answer
    LONG_SHOT_END = 100
    FIRST_GUESS_END = 500
    NEXT_GUESS_SHARE = 15
    PROOFS_END = 800
    WHOLE = 1000


cdef struct Verdict:
    int column, value
    int lower, upper  # proven: the column reaches `lower`, and no column passes `upper`


cdef struct MoveLimits:
    double start, seconds
    uint64_t first_node, nodes


cdef struct Core:
    Guesser guesser
    Findings findings  # a host may add to them before a choice, and read them during one
    MoveLimits limits
    const uint8_t* book
    int book_size


cdef inline void allow_until(Core* core, double share) noexcept nogil:
    share = min(share / WHOLE, 1.0)
    limit_budget(
        &core.guesser.solver.budget, core.limits.start + share * core.limits.seconds,
        core.limits.first_node + <uint64_t>(share * core.limits.nodes),
    )


cdef inline void allow_more(Core* core, int share) noexcept nogil:
    cdef const Budget* budget = &core.guesser.solver.budget
    cdef double by_time = (now(budget) - core.limits.start) / core.limits.seconds
    cdef double by_nodes = <double>(budget.nodes - core.limits.first_node) / core.limits.nodes
    allow_until(core, WHOLE * max(by_time, by_nodes) + share)


cdef inline Guess guess_best(Core* core, bint to_play) noexcept nogil:
    """The favourite among the moves that may do better than is secured, or that may be played.

    With a draw in hand, only a move that is proven not to lose may be played.
    """
    cdef const Shape* shape = &core.guesser.solver.shape
    cdef const Findings* findings = &core.findings
    cdef bint drawn = findings.secured == 0
    cdef int least = 0 if drawn and to_play else UNPROVEN
    cdef word_t winning = moves_within(shape, findings, UNPROVEN, 1)
    cdef word_t moves = moves_within(shape, findings, least, drawn or findings.position.lower > 0)
    if moves == 0:
        moves = moves_within(shape, findings, least, UNPROVEN)
    core.guesser.not_winning = ~winning
    return guess_among(&core.guesser, &findings.node, moves, MOST_DEPTH)


cdef inline void prove_favourites(Core* core, Guess guess) noexcept nogil:
    """Put the guess's favourites to the solver, one after another."""
    cdef Worker* solver = &core.guesser.solver
    cdef Findings* findings = &core.findings
    cdef Bounds move
    cdef bint for_win
    while True:
        move = findings.moves[column_of(&solver.shape, guess.move)]
        for_win = move.lower == 0 or (findings.secured < 0 < min(guess.value, move.upper))
        allow_until(core, PROOFS_END)
        reaches(solver, findings, guess.move, for_win)
        if solver.budget.spent or is_decided(findings, True):
            return
        allow_more(core, NEXT_GUESS_SHARE)
        guess = guess_best(core, False)


cdef inline Guess think(Core* core) noexcept nogil:
    """Prove what the limits allow. The guess is for where that leaves the result open, or lost."""
    cdef Worker* solver = &core.guesser.solver
    cdef Findings* findings = &core.findings
    cdef int empty = findings.node.empty, cells = count_bits(board_of(&solver.shape))
    cdef uint64_t work = <uint64_t>min(
        <double>core.limits.nodes, core.limits.seconds * NODES_A_SECOND
    )
    # A network's guess is good enough to come first, and to tell the solver what to prove.
    cdef bint guess_first = LEAN or (has_network(core.guesser.judge) and work < 1ULL << 59)
    cdef bint in_reach = (
        guess_first and empty <= LEAST_REACH + 7 * (64 - leading_zeros(work | 1)) // 5
    )
    cdef Guess guess = Guess(0, 0, 0)
    recall(solver, findings, work // WHOLE * RECALL_SHARE if in_reach else 0)
    if not LEAN and not guess_first:
        allow_until(core, LONG_SHOT_END if empty >= LONG_SHOT_CELLS and cells > 48 else PROOFS_END)
        prove_moves(solver, findings, True)
    if not in_reach and not is_decided(findings, True):
        allow_until(core, WHOLE)  # a question that is too hard must not hide a trivial one
        recall(solver, findings, min(work // FEW_NODES, <uint64_t>FEW_NODES))
    if is_decided(findings, True) and (findings.secured >= 0 or not guess_first):
        return guess
    allow_until(core, FIRST_GUESS_END if in_reach else WHOLE)
    guess = guess_best(core, not in_reach)
    if guess.value > FORCED_WIN:  # a quick win is far easier to prove than just any win
        allow_more(core, FIRST_GUESS_END)
        reaches(solver, findings, guess.move, guess.value - FORCED_WIN)
    if in_reach and not is_decided(findings, True):
        prove_favourites(core, guess)
        if findings.secured < 0 or not is_decided(findings, True):
            allow_until(core, WHOLE)
            guess = guess_best(core, True)
    return guess


cdef inline word_t best_proven(Core* core) noexcept nogil:
    """A move that reaches what is secured. In a lost position, the furthest from refuted."""
    cdef Worker* solver = &core.guesser.solver
    cdef const Findings* findings = &core.findings
    cdef int upper = findings.position.upper
    cdef word_t moves = 0
    while moves == 0:
        moves = moves_within(&solver.shape, findings, findings.secured, upper)
        if moves == 0 and findings.secured < 0:
            moves = moves_within(&solver.shape, findings, UNPROVEN, upper)
        upper -= 1
    return likeliest(solver, &findings.node, moves, findings.position.lower, False)


cdef inline Verdict choose_move(
    Core* core, bint weak, double soft_seconds, bint steal_rule
) noexcept nogil:
    """The move to play within the budget, in the position that `start_findings` was given.

    Unless `weak`, a decided game goes on to the fastest win or the longest defence, until
    `soft_seconds` from now. Under the steal rule the column may be STEAL.
    """
    cdef Worker* solver = &core.guesser.solver
    cdef const Shape* shape = &solver.shape
    cdef Findings* findings = &core.findings
    cdef const Node* root = &findings.node
    cdef Budget* budget = &solver.budget
    cdef word_t playable = playable_cells(shape, root.occupied)
    cdef Advice advice = consult_book(
        shape, core.book, core.book_size, root.mover, root.occupied, steal_rule
    )
    cdef Guess guess = Guess(landing_cell(shape, root.occupied, advice.column), advice.value, 0)
    core.limits.start = now(budget)
    core.limits.seconds = max(budget.deadline - core.limits.start, 1e-9)
    core.limits.first_node = budget.nodes
    core.limits.nodes = nodes_left(budget)
    gather(shape, findings)
    if (playable & root.threats) != 0 or root.moves == 0:
        guess = guess_among(&core.guesser, root, playable, 0)
    elif guess.move == 0:
        guess = think(core)
        if not LEAN and not weak and is_decided(findings, True):
            allow_until(core, WHOLE)
            budget.deadline = min(budget.deadline, core.limits.start + soft_seconds)
            prove_moves(solver, findings, False)
        if is_decided(findings, findings.secured >= 0 or guess.move == 0):
            guess = Guess(best_proven(core), 0, 0)
        allow_until(core, WHOLE)
    cdef int column = column_of(shape, guess.move), upper = findings.position.upper
    cdef int lower = findings.moves[column].lower
    if lower > 0 or upper < 0:
        guess.value = FORCED_WIN + lower if lower > 0 else upper - FORCED_WIN
    elif (lower == 0 and guess.value < 0) or (upper == 0 and guess.value > 0):
        guess.value = 0
    if steal_rule and count_bits(root.occupied) == 1 and guess.value < 0:
        column = STEAL
    return Verdict(column, guess.value, lower, upper)
