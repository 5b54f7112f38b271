# Depth-limited search. A value is for the side to move: a win is FORCED_WIN plus the cells that
# it leaves empty, a loss is the negative of that, and anything between is an evaluation.

from libc.stdint cimport int16_t, uint8_t, uint32_t, uint64_t

from engine_ext.core.bitboard cimport MAX_WIDTH, lowest_bit, lowest_index, playable_cells, word_t
from engine_ext.core.budget cimport Budget, spend_node
from engine_ext.core.guess.guesser cimport FORCED_WIN
from engine_ext.core.guess.threats cimport BoardFacts, Position, count_sparse, play_cell
from engine_ext.core.lines cimport safe_cells, threat_cells
from engine_ext.sparring.evaluate cimport Evaluation, evaluate


cdef enum:
    UNBOUNDED = 2 * FORCED_WIN
    NOTE_BITS = 17
    NO_CELL = 255

cdef enum Method:
    MINIMAX  # every line to the same depth
    ALPHABETA  # the same values, pruned
    SELECTIVE  # forced lines deeper and late moves less deep

cdef enum:
    AT_LEAST = 1
    AT_MOST = 2

# What the search noted about a position. These are estimates: the solver never sees them.
cdef struct Note:
    word_t key
    uint32_t stamp
    int16_t value
    uint8_t depth_and_bounds  # depth << 2 | AT_LEAST | AT_MOST
    uint8_t best_cell

cdef struct Search:
    BoardFacts facts
    Budget budget
    Note* notes
    uint32_t stamp  # only notes with this stamp count, so one search never sways the next
    Evaluation evaluation
    Method method
    int cutoffs[2][128]  # by side and cell: how often the move has refuted a line

cdef struct Choice:
    int index, value, depth


cdef inline int win_value(const Search* search, int discs) noexcept nogil:
    """The value of a win that ends with this many discs on the board."""
    return FORCED_WIN + search.facts.cell_count - discs


cdef inline int minimax(Search* search, const Position* position, int depth) noexcept nogil:
    cdef word_t cell, moves = playable_cells(&search.facts.shape, position.occupied)
    cdef Position child
    cdef int value, best = -UNBOUNDED
    if depth == 0 or moves == 0:
        search.budget.nodes += 1
        return 0 if moves == 0 else evaluate(&search.facts, position, search.evaluation)
    if spend_node(&search.budget):
        return 0
    while moves != 0:
        cell = lowest_bit(moves)
        moves ^= cell
        if (cell & position.own_threats) != 0:
            value = win_value(search, position.discs + 1)
        else:
            play_cell(&search.facts, position, cell, &child)
            value = -minimax(search, &child, depth - 1)
        best = max(best, value)
    return best


cdef inline Note* note_for(const Search* search, word_t key) noexcept nogil:
    cdef uint64_t folded = <uint64_t>key + <uint64_t>(key >> 32 >> 32) * 0xd6e8feb86659fd93ULL
    return search.notes + ((folded * 0x9e3779b97f4a7c15ULL) >> (64 - NOTE_BITS))


cdef inline int order_moves(
    const Search* search, const Position* position, word_t moves, int depth, int favourite,
    int* order
) noexcept nogil:
    """List the bits of `moves`, most promising first, and return their number."""
    cdef int ranks[MAX_WIDTH]
    cdef int bit, rank, place, count = 0
    cdef word_t cell, threats
    while moves != 0:
        bit, cell = lowest_index(moves), lowest_bit(moves)
        moves ^= cell
        rank = 16 * search.facts.lines_through[bit] + search.cutoffs[position.discs & 1][bit]
        if depth > 1:  # just above the leaves, this would cost as much as the search
            threats = threat_cells(&search.facts.shape, position.mover | cell, position.occupied)
            rank += 128 * count_sparse(threats & ~position.own_threats)
        if (position.own_threats & (cell << 1)) != 0:
            rank -= 256  # it lets the opponent fill our threat
        if bit == favourite:
            rank = UNBOUNDED
        place = count
        while place > 0 and ranks[place - 1] < rank:
            ranks[place], order[place] = ranks[place - 1], order[place - 1]
            place -= 1
        ranks[place], order[place] = rank, bit
        count += 1
    return count


cdef inline void adjust_cutoffs(int* cutoffs, int change) noexcept nogil:
    cutoffs[0] += change - cutoffs[0] * max(change, -change) // 256  # stays within 256 of 0


cdef inline int alphabeta(
    Search* search, const Position* position, int depth, int alpha, int beta
) noexcept nogil:
    """Fail-soft: a value outside (alpha, beta) is a bound. Meaningless once the budget is spent."""
    cdef word_t moves = playable_cells(&search.facts.shape, position.occupied)
    cdef bint selective = search.method == SELECTIVE
    cdef Position child
    if depth == 0:
        search.budget.nodes += 1
    elif spend_node(&search.budget):
        return 0
    if moves == 0:
        return 0
    # Each shortcut needs as much depth as minimax would take to find the same thing.
    if (selective or depth >= 1) and (moves & position.own_threats) != 0:
        return win_value(search, position.discs + 1)
    if selective or depth >= 2:
        moves = safe_cells(&search.facts.shape, moves, position.enemy_threats)
        if moves == 0:
            return -win_value(search, position.discs + 2)
        if selective and (moves & (moves - 1)) == 0:
            play_cell(&search.facts, position, moves, &child)
            return -alphabeta(search, &child, depth, -beta, -alpha)
    if depth == 0:
        return evaluate(&search.facts, position, search.evaluation)
    return best_of_moves(search, position, moves, depth, alpha, beta)


cdef inline int best_of_moves(
    Search* search, const Position* position, word_t moves, int depth, int alpha, int beta
) noexcept nogil:
    cdef word_t key = position.mover + position.occupied
    cdef Note* note = note_for(search, key)
    cdef bint selective = search.method == SELECTIVE
    cdef int noted_depth, favourite = NO_CELL
    if note.stamp == search.stamp and note.key == key:
        favourite = note.best_cell
        noted_depth = note.depth_and_bounds >> 2
        if (noted_depth == depth or (selective and noted_depth > depth)) and (
            (note.value >= beta and note.depth_and_bounds & AT_LEAST)
            or (note.value <= alpha and note.depth_and_bounds & AT_MOST)
        ):
            return note.value

    cdef int order[MAX_WIDTH]
    cdef int count = order_moves(search, position, moves, depth, favourite, order)
    cdef int tried, earlier, value, reduction, floor = alpha, best = -UNBOUNDED
    cdef int* cutoffs = search.cutoffs[position.discs & 1]
    cdef Position child
    for tried in range(count):
        play_cell(&search.facts, position, <word_t>1 << order[tried], &child)
        value = UNBOUNDED
        if selective and tried >= 2 and depth >= 3:
            reduction = 2 if tried >= 4 and depth >= 6 else 1
            value = -alphabeta(search, &child, depth - 1 - reduction, -floor - 1, -floor)
        if value > floor and tried > 0 and depth > 1 and floor + 1 < beta:
            value = -alphabeta(search, &child, depth - 1, -floor - 1, -floor)
        if value > floor:
            value = -alphabeta(search, &child, depth - 1, -beta, -floor)
        if search.budget.spent:
            return 0
        best = max(best, value)
        if value > floor:
            floor, favourite = value, order[tried]
        if value >= beta:
            adjust_cutoffs(&cutoffs[order[tried]], min(depth, 16))
            for earlier in range(tried):
                adjust_cutoffs(&cutoffs[order[earlier]], -min(depth, 16))
            break

    if depth < 64:
        note.key, note.stamp, note.value, note.best_cell = key, search.stamp, best, favourite
        note.depth_and_bounds = depth << 2 | (best > alpha) * AT_LEAST | (best < beta) * AT_MOST
    return best


cdef inline int move_value(
    Search* search, const Position* position, word_t cell, int depth, int floor
) noexcept nogil:
    """The value of a move at this depth, or some value up to `floor` if it is no more than that."""
    cdef Position child
    cdef int value
    if (cell & position.own_threats) != 0:
        return win_value(search, position.discs + 1)
    play_cell(&search.facts, position, cell, &child)
    if search.method == MINIMAX:
        return -minimax(search, &child, depth - 1)
    if floor > -UNBOUNDED and depth > 1:
        value = -alphabeta(search, &child, depth - 1, -floor - 1, -floor)
        if value <= floor:
            return value
    return -alphabeta(search, &child, depth - 1, -UNBOUNDED, -floor)


cdef inline Choice deepen(
    Search* search, const Position* position, const word_t* cells, int count, int max_depth
) noexcept nogil:
    """Search ever deeper among `cells`; the earliest of equal moves wins. Depth 1 always ends."""
    cdef Choice choice = Choice(0, 0, 0)
    cdef int depth, turn, index, leader, floor, value
    for depth in range(1, min(max_depth, search.facts.cell_count - position.discs) + 1):
        leader = choice.index
        for turn in range(count):
            index = leader if turn == 0 else turn - (turn <= leader)
            floor = -UNBOUNDED if turn == 0 else choice.value - (index < choice.index)
            value = move_value(search, position, cells[index], depth, floor)
            if search.budget.spent and depth > 1:
                return choice
            if value > floor:
                choice.index, choice.value = index, value
        choice.depth = depth
        if choice.value >= FORCED_WIN or choice.value <= -FORCED_WIN:
            break
    return choice
