# A position and everything that one move leads to, worked out a vector of moves at a time.

from engine_ext.core.bitboard cimport (
    LANES, MAX_WIDTH, Shape, board_of, count_bits, lanes_t, load_lanes, lowest_index,
    playable_cells, playable_lanes, spread, store_lanes, take_bits, word_t, zero_lanes,
)
from engine_ext.core.lines cimport safe_cells, safe_lanes, threat_cells, threat_lanes
from engine_ext.core.proof.followup cimport (
    Outlook, defender_rows, follow_up, odd_threats, winning_score,
)


cdef enum:
    NO_BOUND = -1000


cdef struct Node:
    # The side to move cannot win at once, and has a move that does not lose at once.
    word_t mover, occupied
    word_t threats, enemy_threats
    word_t moves  # those that do not lose at once
    int empty
    int last_cell  # the bit of the opponent's last move
    bint doomed  # the opponent chose that move as its best, so this side is expected to fail


cdef struct Children:
    int count
    int follower  # the move that `follow_up_bound` is for
    word_t move[MAX_WIDTH]
    word_t threats[MAX_WIDTH]  # the mover's, after the move
    word_t replies[MAX_WIDTH]  # those that do not lose at once
    word_t attacks[MAX_WIDTH]  # see Outlook
    word_t wins[MAX_WIDTH]
    word_t level_wins[MAX_WIDTH]
    word_t claimed_threats[MAX_WIDTH]


cdef inline unsigned expand(
    const Shape* shape, const Node* node, Children* children
) noexcept nogil:
    """Find the threats and replies. Returns a bit for each move that leaves no safe reply."""
    cdef word_t moves = node.moves
    cdef lanes_t move, occupied, threats, replies
    cdef unsigned unanswerable = 0
    cdef int index = 0
    children.count = count_bits(moves)
    while moves != 0:
        move = take_bits(&moves)
        occupied = move | spread(node.occupied)
        threats = threat_lanes(shape, move | spread(node.mover), occupied ^ spread(board_of(shape)))
        replies = safe_lanes(shape, playable_lanes(shape, occupied), threats)
        store_lanes(children.move + index, move)
        store_lanes(children.threats + index, threats)
        store_lanes(children.replies + index, replies)
        unanswerable |= zero_lanes(replies) << index
        index += LANES
    return unanswerable & ((1U << children.count) - 1)


cdef inline int follow_up_bound(
    const Shape* shape, const Node* node, Children* children
) noexcept nogil:
    """The best score that a move and then following up is sure of, or NO_BOUND."""
    cdef lanes_t move, occupied, playable, threats, odd, claimed
    cdef Outlook outlook
    cdef unsigned held = 0, usable
    cdef int index, score, bound = NO_BOUND
    cdef lanes_t leaves_odd = spread(-<word_t>(node.empty % 2 == 0))
    for index from 0 <= index < children.count by LANES:
        move = load_lanes(children.move + index)
        threats = load_lanes(children.threats + index)
        occupied = move | spread(node.occupied)
        playable = playable_lanes(shape, occupied)
        odd = odd_threats(shape, threats, playable) & leaves_odd
        usable = ~zero_lanes(odd | ~leaves_odd)
        claimed = defender_rows(shape, odd) & ~(occupied | playable)
        outlook = follow_up(shape, claimed | move | spread(node.mover), claimed & threats)
        store_lanes(children.attacks + index, outlook.attacks)
        store_lanes(children.wins + index, outlook.wins)
        store_lanes(children.level_wins + index, outlook.level_wins)
        store_lanes(children.claimed_threats + index, claimed & threats)
        held |= (zero_lanes(outlook.attacks) & usable) << index
    held &= (1U << children.count) - 1
    while held:
        index = lowest_index(held)
        held &= held - 1
        score = 0 if children.wins[index] == 0 else winning_score(
            shape, children.claimed_threats[index], children.level_wins[index]
        )
        if score > bound:
            bound, children.follower = score, index
    return bound


cdef inline Node root_node(const Shape* shape, word_t mover, word_t occupied) noexcept nogil:
    cdef Node node
    node.mover, node.occupied = mover, occupied
    node.threats = threat_cells(shape, mover, occupied)
    node.enemy_threats = threat_cells(shape, mover ^ occupied, occupied)
    node.moves = safe_cells(shape, playable_cells(shape, occupied), node.enemy_threats)
    node.empty = count_bits(board_of(shape) ^ occupied)
    node.doomed = False
    node.last_cell = 0  # it is not known, and only orders moves
    return node


cdef inline Node child_node(
    const Node* node, const Children* children, int index, bint first
) noexcept nogil:
    """`first` says that no other move was searched before this one."""
    cdef Node child
    child.mover = node.mover ^ node.occupied
    child.occupied = node.occupied | children.move[index]
    child.threats = node.enemy_threats & ~children.move[index]
    child.enemy_threats = children.threats[index]
    child.moves = children.replies[index]
    child.last_cell = lowest_index(children.move[index])
    child.empty = node.empty - 1
    child.doomed = first and not node.doomed
    return child


cdef inline Node node_after(const Shape* shape, const Node* node, word_t move) noexcept nogil:
    """One child, without the work of all. It may have no safe move."""
    cdef Node child
    child.mover = node.mover ^ node.occupied
    child.occupied = node.occupied | move
    child.threats = node.enemy_threats & ~move
    child.enemy_threats = threat_cells(shape, node.mover | move, child.occupied)
    child.moves = safe_cells(shape, playable_cells(shape, child.occupied), child.enemy_threats)
    child.last_cell = lowest_index(move)
    child.empty = node.empty - 1
    child.doomed = False
    return child


cdef inline int plies_left(const Node* node, int target) noexcept nogil:
    """How many more moves can matter: after them, a win is too late to decide the target."""
    return node.empty - 2 * (target - 1 if target > 0 else -target)
