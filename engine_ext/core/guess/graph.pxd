# The search where there is a network: best first, by the PUCT rule of AlphaZero, on a graph.
#
# A *lead* is the points that the side to move can expect over its opponent, of which a sure win is
# nearly FORCED_WIN. Forced results are as in guesser.pxd. A position's lead is a mean over its
# moves, which forgives the network's errors as a minimax does not.
#
# Each visit asks for a number of visits in all. A position that has had them by another order of
# moves answers at once, and the steps grow with the number, so most descents start near the leaves.

from libc.stdint cimport uint32_t, uint64_t

from engine_ext.core.bitboard cimport Shape, column_cells, width_of, word_t
from engine_ext.core.budget cimport Budget, spend_node
from engine_ext.core.guess.corrections cimport correct, correction_of
from engine_ext.core.guess.guesser cimport FORCED_WIN, Guess, Guesser, Step, hash_of, is_forced
from engine_ext.core.guess.network cimport (
    RATING_ONE, Activity, Tally, judge_position, rate_columns, start_tally, update_tally,
)
from engine_ext.core.guess.sites cimport Site, find_site
from engine_ext.core.guess.terms cimport MOST_COLUMNS
from engine_ext.core.proof.children cimport Children, Node, expand, follow_up_bound, node_after


cdef extern from "units.h" nogil:
    float rough_exp2(float power)
    float rough_log2(float number)


cdef enum:
    BARRED = -3 * FORCED_WIN  # the lead of a column that is not to be played
    CUT_SHORT = 2 * FORCED_WIN
    WHOLE_PRIOR = 60000
    LEAST_PRIOR = 60
    CORRECTING_VISITS = 4
    # Under PUCT alone the share of a move that looks bad dwindles, and a long search stays blind
    # to a short trap behind it. This much lead a visit keeps up a share for every move.
    BREADTH = 105

    # In hundredths.
    EXPLORATION = 28
    ROOT_EXPLORATION = 80
    EXPLORATION_GROWTH = 37  # the power of the visits
    CERTAINTY = 45  # the share of the exploration that a sure lead does without
    PRIOR_SHARPNESS = 155  # bits for each unit of a rating
    LEAD_SHARPNESS = 185  # bits for each unit of the log odds
    OWN_WEIGHT = 330  # of the network's judgement, against a try
    BEST_WEIGHT = 160  # how quickly a move's weight falls with its distance from the best
    STRIDE = 90  # how many more tries a move gets at a time
    DOUBT = 100  # of a move with one try, when one is chosen
    # The network learns from small searches that slip, so a real search holds a lead more often.
    CONFIDENCE_PERCENT = 170


cdef inline float percent(float number) noexcept nogil:
    # Here Cython makes a double of a bare number, and the translation to C does not.
    return number * (<float>1 / <float>100)


cdef inline int lead_of(float value) noexcept nogil:
    cdef float odds = rough_exp2(min(value, -value) * percent(percent(LEAD_SHARPNESS)))
    cdef int lead = <int>((FORCED_WIN - 1) * (<float>1 - odds) / (<float>1 + odds))
    return lead if value > 0 else -lead


cdef inline int value_of(int lead) noexcept nogil:
    if is_forced(lead):
        return lead
    cdef float size = max(lead, -lead)
    cdef float bits = rough_log2((FORCED_WIN - size) / (FORCED_WIN + size))
    return <int>((-bits if lead > 0 else bits) * CONFIDENCE_PERCENT / percent(LEAD_SHARPNESS))


cdef inline const Tally* tally_of(Guesser* guesser, Step* step) noexcept nogil:
    """It is carried down the line only when a position must be judged."""
    if step.tallied != hash_of(step.node):
        step.tallied = hash_of(step.node)
        update_tally(
            &guesser.judge.network, &guesser.solver.shape, step.node, tally_of(guesser, step + 1),
            &step.tally,
        )
    return &step.tally


cdef inline int corrected_lead(Guesser* guesser, const Node* node, int judged) noexcept nogil:
    return lead_of(judged + correction_of(&guesser.solver.shape, &guesser.corrections, node))


cdef inline void share_priors(const Shape* shape, Site* site) noexcept nogil:
    """Give the whole prior to the moves that are not lost."""
    cdef int column, total = 1
    for column in range(width_of(shape)):
        site.priors[column] *= site.leads[column] > -FORCED_WIN
        total += site.priors[column]
    for column in range(width_of(shape)):
        site.priors[column] = <int>(site.priors[column] * (<float>WHOLE_PRIOR / total))


cdef inline void open_site(
    Guesser* guesser, const Node* node, word_t moves, bint holds_draw, Site* site
) noexcept nogil:
    cdef const Shape* shape = &guesser.solver.shape
    cdef const Tally* tally = tally_of(guesser, guesser.line + node.empty)
    cdef Activity activity
    cdef int ratings[MOST_COLUMNS]
    cdef int column, top = -(1 << 30)
    site.judged = judge_position(&guesser.judge.network, shape, node, tally, &activity)
    rate_columns(&guesser.judge.network, shape, node, &activity, ratings)
    site.least_lead = 0 if holds_draw else BARRED
    site.lead = site.own_lead = max(corrected_lead(guesser, node, site.judged), site.least_lead)
    site.visits = site.claim = 1
    for column in range(width_of(shape)):
        site.tries[column] = 0
        site.leads[column] = 0 if (moves & column_cells(shape, column)) != 0 else BARRED
        ratings[column] += site.leads[column] * RATING_ONE
        top = max(top, ratings[column])
    for column in range(width_of(shape)):
        site.priors[column] = LEAST_PRIOR + <int>(WHOLE_PRIOR * rough_exp2(
            (ratings[column] - top) * (percent(PRIOR_SHARPNESS) / RATING_ONE)
        ))
    share_priors(shape, site)


cdef inline int most_urgent(const Shape* shape, const Site* site, int exploration) noexcept nogil:
    cdef float share = <float>site.lead / FORCED_WIN
    cdef float bonus = (
        rough_exp2(rough_log2(site.visits) * percent(EXPLORATION_GROWTH)) * exploration
        * (<float>1 - percent(CERTAINTY) * share * share) * percent(FORCED_WIN)
    )
    cdef float prior, claim, breadth = <float>site.visits * BREADTH
    cdef int column, urgency, top = 32 * BARRED
    for column in range(width_of(shape)):
        urgency = site.leads[column] + site.lead * (site.tries[column] == 0)
        prior = site.priors[column] * (<float>1 / WHOLE_PRIOR)
        claim = bonus * prior + breadth * rough_exp2(rough_log2(prior) / <float>2)
        urgency += <int>(claim / <int>(site.tries[column] + 1))
        top = max(top, 16 * urgency + column)
    return top & 15


cdef inline int mean_lead(const Shape* shape, const Site* site) noexcept nogil:
    """The moves count by their tries, and less the further they lie behind the best."""
    cdef float weights[MOST_COLUMNS]
    cdef float behind, weight = percent(OWN_WEIGHT), total = weight * site.own_lead
    cdef int column, best = BARRED, hope = BARRED
    for column in range(width_of(shape)):
        hope = max(hope, site.leads[column])
        best = max(best, site.leads[column] if site.tries[column] != 0 else BARRED)
    if is_forced(hope):
        return hope
    for column in range(width_of(shape)):
        behind = <float>1 + max(best - site.leads[column], 0) * (percent(BEST_WEIGHT) / FORCED_WIN)
        weights[column] = (
            <int>site.tries[column] * (site.leads[column] > -FORCED_WIN) / (behind * behind)
        )
    for column in range(width_of(shape)):
        weight += weights[column]
        total += weights[column] * site.leads[column]
    return min(max(<int>(total / weight), 1 - FORCED_WIN), FORCED_WIN - 1)


cdef inline void explore(
    Guesser* guesser, const Node* node, Site* site, uint32_t visits, bint at_root
) noexcept nogil:
    cdef const Shape* shape = &guesser.solver.shape
    cdef int column, lead
    cdef uint32_t tries, more
    cdef word_t move
    cdef Node child
    while site.visits < visits and not is_forced(site.lead) and not guesser.solver.budget.spent:
        column = most_urgent(shape, site, ROOT_EXPLORATION if at_root else EXPLORATION)
        move = node.moves & column_cells(shape, column)
        if move == 0:  # another thread has torn the site
            return
        tries = site.tries[column]
        more = 1 + <int>(tries * percent(STRIDE // 4 if at_root and tries > 20 else STRIDE))
        more = min(more, visits - site.visits)
        child = node_after(shape, node, move)
        lead = -visit(guesser, &child, tries + more)
        if lead == -CUT_SHORT:
            return
        site.leads[column] = min(lead, 0) if at_root and (move & guesser.not_winning) != 0 else lead
        site.tries[column] += more
        site.visits += more
        if lead <= -FORCED_WIN:
            share_priors(shape, site)
        site.lead = max(mean_lead(shape, site), site.least_lead)


cdef inline int sure_score(const Shape* shape, const Node* node) noexcept nogil:
    """What the mover scores at least, as seen without a search. Below 0 it means nothing."""
    cdef Children children
    if expand(shape, node, &children):
        return (node.empty - 1) >> 1
    return follow_up_bound(shape, node, &children)


cdef inline int visit(Guesser* guesser, const Node* node, uint32_t visits) noexcept nogil:
    """A position's lead once it has had so many visits, or as many as the budget allows."""
    cdef const Shape* shape = &guesser.solver.shape
    cdef uint64_t key = hash_of(node)
    cdef bint is_single = (node.moves & (node.moves - 1)) == 0
    cdef Site* place = NULL
    cdef Site site
    cdef Node child
    cdef int secured = -1, lead
    if node.empty <= 2:
        return 0
    if node.moves == 0:
        return -FORCED_WIN - (node.empty >> 1)
    if spend_node(&guesser.solver.budget):
        return CUT_SHORT
    guesser.line[node.empty].node = node
    if not is_single:
        place = find_site(&guesser.sites, key)
    if visits == 1 if is_single else place.check != <uint32_t>key:
        secured = sure_score(shape, node)
        if secured > 0:
            return FORCED_WIN + secured
        if not is_single:
            open_site(guesser, node, node.moves, secured == 0, place)
            place.check = <uint32_t>key
    if is_single:
        child = node_after(shape, node, node.moves)
        lead = visit(guesser, &child, visits)
        return lead if lead == CUT_SHORT else -lead
    if place.visits >= visits:
        return place.lead
    site = place[0]  # the place may go to another position meanwhile
    cdef uint32_t before = site.visits
    explore(guesser, node, &site, visits, False)
    if site.visits >= CORRECTING_VISITS and (site.visits ^ before) > before:  # a new power of two
        lead = min(max(site.lead, -FORCED_WIN), FORCED_WIN)
        lead -= corrected_lead(guesser, node, site.judged)
        correct(shape, &guesser.corrections, node, <float>lead / FORCED_WIN)
    site.claim = site.visits
    place[0] = site
    return site.lead


cdef inline void open_root(Guesser* guesser, const Node* node, word_t moves) noexcept nogil:
    """Judge the position from which to search some safe moves."""
    cdef Step* step = guesser.line + node.empty
    step.node = node
    step.tallied = hash_of(node)
    start_tally(&guesser.judge.network, node, &step.tally)
    open_site(guesser, node, moves, False, &guesser.root)


cdef inline int glance(Guesser* guesser, const Node* node, word_t move) noexcept nogil:
    """The lead of a move that no budget was left for. It costs none."""
    cdef Budget* budget = &guesser.solver.budget
    cdef uint64_t nodes = budget.nodes, next_check = budget.next_check
    cdef Node child = node_after(&guesser.solver.shape, node, move)
    budget.next_check = nodes + node.empty
    cdef int lead = -visit(guesser, &child, 1)
    budget.nodes = nodes
    budget.next_check = next_check
    return lead


cdef inline Guess search_root(Guesser* guesser, const Node* node, uint32_t visits) noexcept nogil:
    """The best move. `guesser.root` is left with what was found of each."""
    cdef const Shape* shape = &guesser.solver.shape
    cdef Site* root = &guesser.root
    cdef int column, merit, top = 128 * BARRED
    explore(guesser, node, root, visits, True)
    for column in range(width_of(shape)):
        merit = root.leads[column]
        if is_forced(merit):
            merit *= 4
        elif root.tries[column] == 0:
            merit = root.priors[column] // 8 - 4 * FORCED_WIN + 1
        else:
            merit -= <int>(DOUBT * 100 * rough_exp2(rough_log2(root.tries[column]) * percent(-33)))
        top = max(top, 16 * merit + column)
    column = top & 15
    cdef word_t move = node.moves & column_cells(shape, column)
    return Guess(
        move,
        value_of(root.leads[column] if root.tries[column] != 0 else glance(guesser, node, move)),
        <int>rough_log2(root.visits) // 2,
    )
