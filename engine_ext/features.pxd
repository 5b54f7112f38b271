# What the move-ordering network sees of a 7x6 position. Each feature picks one row of weights.

from engine_ext.bitboard cimport (
    Shape, board_of, count_bits, fours_along, lanes_t, lowest_index, playable_cells, upper_of,
    word_t,
)
from engine_ext.children cimport Children, Node, plies_left
from engine_ext.keys cimport cells_of_fours


cdef enum:
    # Where the rows of each feature start.
    TARGET = 0
    PLIES = TARGET + 16
    EMPTY = PLIES + 64
    CELL = EMPTY + 22
    NEW_THREAT = CELL + 54
    REPLIES = NEW_THREAT + 55
    FOLLOW_UP = REPLIES + 64
    THREATS = FOLLOW_UP + 64
    ABOVE = THREATS + 128
    PAIRS = ABOVE + 512
    PLAYABLE_PAIRS = PAIRS + 144
    OUTPUT = PLAYABLE_PAIRS + 256
    ROWS = OUTPUT + 54

    NODE_FEATURES = 3
    MOVE_FEATURES = 8


cdef inline lanes_t pairs_along(lanes_t discs, lanes_t room, int step) noexcept nogil:
    cdef lanes_t both = discs & (discs >> step), either = discs | (discs >> step)
    cdef lanes_t two = both | (both >> (2 * step)) | (either & (either >> (2 * step)))
    return cells_of_fours(two & fours_along(room, step), step)


cdef inline lanes_t pair_lanes(lanes_t discs, lanes_t empty) noexcept nogil:
    """The empty cells of open lines that hold two discs: a disc there would make a threat."""
    cdef lanes_t room = discs | empty
    return empty & (
        pairs_along(discs, room, 7) | pairs_along(discs, room, 8) | pairs_along(discs, room, 9)
        | ((discs << 1) & (discs << 2) & (empty >> 1))
    )


cdef inline void node_features(const Node* node, int target, unsigned* rows) noexcept nogil:
    rows[0] = TARGET + min(max(target + 7, 0), 15)
    rows[1] = PLIES + min(max(plies_left(node, target), 0), 31) + 32 * (target > 0)
    rows[2] = EMPTY + (node.empty >> 1)


cdef inline unsigned count_to(word_t cells, unsigned most) noexcept nogil:
    return min(<unsigned>count_bits(cells), most)


cdef inline unsigned move_features(
    const Shape* shape, const Node* node, const Children* children, int index,
    word_t pairs, word_t enemy_pairs, unsigned* rows,
) noexcept nogil:
    """Fill in a move's rows, given the mover's pairs after it. Returns its row of outputs."""
    cdef word_t threats = children.threats[index], upper = upper_of(shape)
    cdef word_t playable = playable_cells(shape, node.occupied | children.move[index])
    cdef word_t replies = children.replies[index]
    cdef unsigned cell = lowest_index(children.move[index])
    cdef unsigned forcing = (playable & threats) != 0
    cdef unsigned new_threats = count_to(threats & ~node.threats, 3)
    pairs &= ~threats
    rows[0] = CELL + cell
    rows[1] = NEW_THREAT + lowest_index((threats & ~node.threats & ~playable) | <word_t>1 << 54)
    rows[2] = REPLIES + count_bits(replies) + 8 * forcing + 16 * new_threats
    rows[3] = (
        FOLLOW_UP + count_to(children.attacks[index], 15) + 16 * (children.wins[index] != 0)
        + 32 * ((threats & ~playable & ~upper) != 0)
    )
    rows[4] = (
        THREATS + count_to(threats & upper, 3) + 4 * count_to(threats & ~upper, 3)
        + 16 * count_bits(playable & upper)
    )
    rows[5] = (
        ABOVE + ((enemy_pairs >> cell) & 7) + 4 * ((pairs >> cell) & 6)
        + 16 * ((threats >> cell) & 6) + 32 * ((node.enemy_threats >> cell) & 4) + 256 * (cell & 1)
    )
    rows[6] = PAIRS + count_to(pairs & upper, 11) + 12 * count_to(pairs & ~upper, 11)
    rows[7] = (
        PLAYABLE_PAIRS + count_bits(pairs & playable) + 8 * count_bits(enemy_pairs & replies)
        + 64 * count_to(pairs & ((threats >> 1) | (threats << 1)), 3)
    )
    return OUTPUT + cell
