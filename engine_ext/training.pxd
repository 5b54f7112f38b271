# Fitting the move-ordering network to lessons: the solver's arithmetic in floats, with Adagrad.
#
# A move's regret is the log of its cost over the cheapest move's. The loss is mostly the expected
# regret under a softmax of the ratings, plus some cross-entropy, whose gradient never dies out.

from libc.math cimport expf, logf, powf, sqrtf
from libc.stdint cimport uint64_t
from libc.string cimport memset

from engine_ext.bitboard cimport MAX_WIDTH, Shape, column_of, word_t
from engine_ext.children cimport Children, Node, expand, follow_up_bound, root_node
from engine_ext.features cimport (
    MOVE_FEATURES, NODE_FEATURES, OUTPUT, ROWS, move_features, node_features,
)
from engine_ext.keys cimport reverse_bytes
from engine_ext.lessons cimport Lesson, uniform
from engine_ext.ordering cimport NEURONS, find_pairs


cdef struct Row:
    float weights[NEURONS]
    float squared_gradients


cdef struct Guess:
    # One move, as the network sees it.
    unsigned rows[NODE_FEATURES + MOVE_FEATURES]
    unsigned output
    float hidden[NEURONS]
    float rating, cost, regret, odds, deserved


cdef inline void start_afresh(Row* network, uint64_t* random) noexcept nogil:
    cdef int row, neuron
    for row in range(2 * ROWS):
        network[row].squared_gradients = 0.02
        for neuron in range(NEURONS):
            network[row].weights[neuron] = 0.1 * (uniform(random) - 0.5)
            if row % ROWS >= OUTPUT:
                network[row].weights[neuron] += 0.3 if neuron % 2 else -0.3


cdef inline void rate(const Row* network, Guess* guess) noexcept nogil:
    cdef unsigned row
    cdef int neuron
    memset(guess.hidden, 0, sizeof(guess.hidden))
    for row in guess.rows:
        for neuron in range(NEURONS):
            guess.hidden[neuron] += network[row].weights[neuron]
    guess.rating = 0
    for neuron in range(NEURONS):
        guess.hidden[neuron] = max(guess.hidden[neuron], <float>0)
        guess.rating += guess.hidden[neuron] * network[guess.output].weights[neuron]


cdef inline float mean_square(const float* values) noexcept nogil:
    cdef float total = 0
    cdef int neuron
    for neuron in range(NEURONS):
        total += values[neuron] * values[neuron]
    return total / NEURONS


cdef inline void descend(Row* row, const float* gradient, float size, float step) noexcept nogil:
    cdef float most = 127 / 64.0  # what a byte will hold
    cdef int neuron
    row.squared_gradients += size
    step /= sqrtf(row.squared_gradients)
    for neuron in range(NEURONS):
        row.weights[neuron] = min(most, max(-most, row.weights[neuron] - step * gradient[neuron]))


cdef inline void correct(Row* network, Guess* guess, float slope, float step) noexcept nogil:
    """Take one step, given the slope of the loss in this move's rating."""
    cdef float inner[NEURONS]
    cdef float outer[NEURONS]
    cdef unsigned row
    cdef int neuron
    for neuron in range(NEURONS):
        inner[neuron] = slope * network[guess.output].weights[neuron] * (guess.hidden[neuron] > 0)
        outer[neuron] = slope * guess.hidden[neuron]
    descend(network + guess.output, outer, mean_square(outer), step)
    cdef float size = mean_square(inner)
    for row in guess.rows:
        descend(network + row, inner, size, step)


cdef inline float regret_of(float cost, float cheapest) noexcept nogil:
    # A move that fails is paid for on top of the one that succeeds, and of more wrong guesses.
    cdef float total = cost if cost > 0 else cheapest - cost
    if cost == 0:
        return 2.2
    return min(<float>1.9, logf((total + 3) / (cheapest + 3))) + 0.5 * (cost < 0)


cdef inline int read_lesson(
    const Shape* shape, const Lesson* lesson, bint mirrored, Guess* guesses
) noexcept nogil:
    """Fill in each move's rows and cost, and return how many moves there are."""
    cdef Node node = root_node(
        shape,
        reverse_bytes(lesson.mover) >> 8 if mirrored else lesson.mover,
        reverse_bytes(lesson.occupied) >> 8 if mirrored else lesson.occupied,
    )
    cdef Children children
    cdef word_t pairs[MAX_WIDTH]
    cdef word_t enemy_pairs
    cdef int index, column
    expand(shape, &node, &children)
    follow_up_bound(shape, &node, &children)
    enemy_pairs = find_pairs(shape, &node, &children, pairs)
    for index in range(children.count):
        node_features(&node, lesson.target, guesses[index].rows + MOVE_FEATURES)
        guesses[index].output = move_features(
            shape, &node, &children, index, pairs[index], enemy_pairs, guesses[index].rows
        )
        column = column_of(shape, children.move[index])
        guesses[index].cost = lesson.costs[6 - column if mirrored else column]
    return children.count


cdef inline float learn(Row* network, Guess* guesses, int count, float step) noexcept nogil:
    """Learn from one lesson. Returns the regret of the move that the network chose before."""
    cdef float cheapest = 1e30, odds = 0, deserved = 0, expected = 0, weight, share, slope
    cdef Guess* chosen = guesses
    cdef Guess* guess
    cdef int index
    for index in range(count):
        guess = guesses + index
        rate(network, guess)
        if guess.rating > chosen.rating:
            chosen = guess
        if guess.cost > 0:
            cheapest = min(cheapest, guess.cost)
    for index in range(count):
        guess = guesses + index
        guess.regret = regret_of(guess.cost, cheapest)
        guess.odds = expf(guess.rating - chosen.rating)
        guess.deserved = expf(-1.5 * guess.regret) * (guess.cost > 0)
        odds += guess.odds
        deserved += guess.deserved
        expected += guess.odds * guess.regret
    weight = powf((cheapest + 3) / 20, 0.4)  # large trees matter more
    for index in range(count):
        guess = guesses + index
        share = guess.odds / odds
        slope = weight * (
            0.8 * share * (guess.regret - expected / odds)
            + 0.2 * (share - guess.deserved / deserved)
        )
        if not -0.002 < slope < 0.002:
            correct(network, guess, slope, step)
    return chosen.regret
