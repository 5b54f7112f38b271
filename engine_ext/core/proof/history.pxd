# Which moves have just worked. A defence that repeats itself transposes into what is already
# proven, so this matters as much as a move's merits.

from libc.stdint cimport uint8_t, uint16_t, uint64_t

from engine_ext.core.bitboard cimport LEAN, WORD_BITS, lowest_index, word_t
from engine_ext.core.proof.children cimport Node
from engine_ext.core.proof.table cimport SCRAMBLE


cdef enum:
    OUTCOME_BITS = 14
    # In the units of a rating, where 4096 makes a move e times as likely to be the best. The
    # network does not learn these: a lesson cannot show what consistency will save later.
    DEPTH_CREDIT = 45
    REPLY_CREDIT = 52
    OUTCOME_CREDIT = 6000


cdef struct History:
    # How often a cell lately refuted the opponent when it was playable, from 0 to 255.
    uint8_t at_depth[WORD_BITS + 1][WORD_BITS]  # by the number of empty cells
    uint8_t in_reply[2][WORD_BITS][WORD_BITS]  # by side and the opponent's last move
    # By the mover's discs after a move: a check, and in the lowest bit whether the move worked.
    uint16_t outcomes[1 << OUTCOME_BITS]
    word_t last_lines[2][WORD_BITS]  # by side and threat, for needs.pxd


cdef inline uint64_t hash_discs(word_t discs) noexcept nogil:
    return <uint64_t>(discs ^ (discs >> 29) ^ (discs >> 32 >> 32)) * SCRAMBLE


cdef inline void note_outcome(
    History* history, const Node* node, word_t move, bint worked
) noexcept nogil:
    cdef uint64_t mixed = hash_discs(node.mover | move)
    if not LEAN:
        history.outcomes[mixed >> (64 - OUTCOME_BITS)] = (mixed >> 33 & 0xfffe) | worked


cdef inline int outcome_credit(
    const History* history, const Node* node, word_t move
) noexcept nogil:
    """Above or below 0 if the same discs have lately worked or failed, against any others."""
    cdef uint64_t mixed = hash_discs(node.mover | move)
    cdef unsigned noted = history.outcomes[mixed >> (64 - OUTCOME_BITS)] ^ (mixed >> 33 & 0xfffe)
    return OUTCOME_CREDIT * ((noted == 1) - (noted == 0))


cdef inline void reinforce(History* history, const Node* node, word_t move) noexcept nogil:
    """Note that `move` reached the target."""
    cdef uint8_t* at_depth = history.at_depth[node.empty]
    cdef uint8_t* in_reply = history.in_reply[node.empty & 1][node.last_cell]
    cdef word_t moves = node.moves
    cdef int cell
    while moves != 0:
        cell = lowest_index(moves)
        moves &= moves - 1
        at_depth[cell] = 3 * at_depth[cell] >> 2
        in_reply[cell] >>= 1
    note_outcome(history, node, move, True)
    at_depth[lowest_index(move)] += 64
    in_reply[lowest_index(move)] += 128


cdef inline int credit(const History* history, const Node* node, int cell) noexcept nogil:
    return (
        DEPTH_CREDIT * history.at_depth[node.empty][cell]
        + REPLY_CREDIT * history.in_reply[node.empty & 1][node.last_cell][cell]
    )
