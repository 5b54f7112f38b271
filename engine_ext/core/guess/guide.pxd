# The network as the solver's guide at the top of a proof, where the cheap ordering knows little.
#
# It adds to the solver's ranks and does not replace them, since a move that has just worked
# elsewhere transposes into what is proven. It only orders: no estimate enters a proof.

from engine_ext.core.bitboard cimport column_of, word_t
from engine_ext.core.guess.graph cimport (
    WHOLE_PRIOR, open_root, percent, rough_exp2, rough_log2, search_root,
)
from engine_ext.core.guess.guesser cimport Guesser
from engine_ext.core.proof.children cimport Children, Node, plies_left
from engine_ext.core.proof.negamax cimport GUIDED_PLIES, INDEX_BITS, SETTLED, Worker


cdef enum:
    # In plies from the end. Ratings start at GUIDED_PLIES, and a search for the best move here.
    SEARCHED_PLIES = 37
    DOOMED_DELAY = 5  # where every move is expected to fail, order matters less
    VALUE_A_PLY = 100  # a clear lead has a small proof, like a position nearer the end
    # In hundredths of a bit, so that the search stays a small part of the proof below it.
    LEAST_VISITS = 200
    VISITS_A_PLY = 58

    # In the solver's ratings, where 4096 makes a move e times as likely to be the best.
    PRIOR_RATING = 2800  # for each bit
    FAVOURITE_RATING = 5000
    FAVOURITE_RATING_A_PLY = 2000


cdef inline void guide_ranks(
    Worker* solver, const Node* node, const Children* children, int target, int* ranks
) noexcept nogil:
    """Change the ranks of the moves that are not settled."""
    cdef Guesser* guesser = <Guesser*>solver
    cdef int index, rating, plies = plies_left(node, target), delay = DOOMED_DELAY * node.doomed
    cdef word_t favourite = 0, moves = 0
    for index in range(children.count):
        if ranks[index] != SETTLED:
            moves |= children.move[index]
    if plies < GUIDED_PLIES + delay or (moves & (moves - 1)) == 0:
        return
    open_root(guesser, node, moves)
    plies -= SEARCHED_PLIES + max(guesser.root.judged, -guesser.root.judged) // VALUE_A_PLY
    if plies >= delay:
        guesser.not_winning = 0
        rating = <int>rough_exp2(percent(LEAST_VISITS + VISITS_A_PLY * plies))
        favourite = search_root(guesser, node, rating).move
    for index in range(children.count):
        if ranks[index] != SETTLED:
            rating = guesser.root.priors[column_of(&solver.shape, children.move[index])]
            rating = <int>(PRIOR_RATING * rough_log2(<float>(rating + 1) / WHOLE_PRIOR))
            if children.move[index] == favourite:
                rating += FAVOURITE_RATING + FAVOURITE_RATING_A_PLY * plies
            ranks[index] += rating * (1 << INDEX_BITS)
