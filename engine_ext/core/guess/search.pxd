# An estimate: by the network where the board has one, and else by the threats.

from engine_ext.core.bitboard cimport NETWORKED, lowest_bit, lowest_index, word_t
from engine_ext.core.guess.deepening cimport deepen
from engine_ext.core.guess.graph cimport open_root, search_root
from engine_ext.core.guess.guesser cimport FORCED_WIN, Guess, Guesser, has_network
from engine_ext.core.proof.children cimport Children, Node, expand


cdef enum:
    MOST_DEPTH = 255


cdef inline Guess guess_among(
    Guesser* guesser, const Node* root, word_t moves, int most_depth
) noexcept nogil:
    """The best of any playable cells, until the budget is spent, and its value.

    A network's value can be read as a chance, and for its search a ply is four times the visits.
    """
    cdef word_t blocks = moves & root.enemy_threats
    cdef Children children
    cdef Node node = root[0]
    if (moves & root.threats) != 0:
        return Guess(lowest_bit(moves & root.threats), FORCED_WIN + (root.empty + 1) // 2, 1)
    if (moves & root.moves) == 0:
        return Guess(lowest_bit(blocks if blocks != 0 else moves), -FORCED_WIN - root.empty // 2, 1)
    node.moves &= moves
    cdef unsigned unanswerable = expand(&guesser.solver.shape, &node, &children)
    if unanswerable and root.empty > 2:
        moves = children.move[lowest_index(unanswerable)]
        return Guess(moves, FORCED_WIN + (root.empty - 1) // 2, 1)
    if NETWORKED and has_network(guesser.judge):
        open_root(guesser, &node, node.moves)
        return search_root(guesser, &node, 1U << min(2 * most_depth, root.empty + 2, 30))
    return deepen(guesser, &node, &children, most_depth)
