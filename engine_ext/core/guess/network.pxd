# The playing network: who stands better, and which moves deserve a look.
#
#     terms -> 96 units a column -> their sum over the columns -> 48 hidden units -> value
#                       |                                               |            ^
#                       +------> a move's rating <---- what to look for +            |
#                       +------> a second look <------- the whole board +            |
#                                      +---------------------------------------------+
#
# All columns share one set of weights, since an ending is a sum of small games, one a column.
# The units of the lasting terms are carried from move to move, as in Yu Nasu's NNUE.
# Weights are bytes. bot/tuning/player/model.py has the same arithmetic in floating point.

from libc.stdint cimport int8_t, int16_t
from libc.string cimport memset

from engine_ext.core.bitboard cimport Shape, count_bits, height_of, width_of
from engine_ext.core.guess.terms cimport (
    COLUMN_BITS, KINDS, MOST_COLUMNS, MOST_ROWS, TIMING_ROWS, Lines, Pairs, Terms, find_lines,
    list_changes, list_lasting, list_passing, term_rows,
)
from engine_ext.core.proof.children cimport Node


cdef extern from "units.h" nogil:
    enum:
        UNITS
        HIDDEN

    ctypedef struct Units:
        int16_t unit[96]

    void clear_units(Units* units)
    void add_units(Units* sums, const Units* row)
    void subtract_units(Units* sums, const Units* row)
    void copy_units(Units* copy, const Units* units)
    void pool_units(Units* pool, Units* column)
    void pool_in_context(Units* pool, const Units* column, const Units* context)
    int dot_product(const int16_t* left, const int16_t* right, int count)
    void weigh_inputs(const int16_t* inputs, int count, const Units* rows, int* sums)


cdef enum:
    # The rows of weights, in the order of a network file.
    HIDDEN_ROWS = 0  # 48
    HIDDEN_BIAS_ROW = 48  # a half for each side to move
    HIDDEN_VALUE_ROW = 49  # likewise
    POOL_VALUE_ROWS = 50  # one for each side to move
    SOUGHT_ROWS = 52  # 24 for each half of the units, and a bias for each side to move
    CONTEXT_ROWS = 102  # likewise
    FIRST_TERM_ROW = 152

    # A unit of 128 stands for 1.0. So does a weight of 256 in a matrix.
    MATRIX_BITS = 8
    VALUE_HUNDREDTH = 164
    RATING_ONE = 1024  # makes a move e times as likely to be the best
    MOST_VALUE = 2000


cdef struct Network:
    Units rows[FIRST_TERM_ROW + TIMING_ROWS + KINDS * MOST_ROWS]
    Lines lines


cdef struct Tally:
    # What a position hands on to the next.
    Units columns[MOST_COLUMNS]
    Pairs pairs


cdef struct Activity:
    Units columns[MOST_COLUMNS]
    int16_t hidden[48]


cdef inline bint fits_network(const Shape* shape) noexcept nogil:
    return width_of(shape) <= MOST_COLUMNS and height_of(shape) <= MOST_ROWS


cdef inline int weight_count(const Shape* shape) noexcept nogil:
    return (FIRST_TERM_ROW + term_rows(shape)) * UNITS + 1  # the last multiplies the others


cdef inline void load_network(
    Network* network, const Shape* shape, const int8_t* weights
) noexcept nogil:
    """Fill in a network that is all zeros."""
    cdef int index, last = weight_count(shape) - 1
    for index in range(last):
        network.rows[index // UNITS].unit[index % UNITS] = weights[last] * weights[index]
    find_lines(shape, &network.lines)


cdef inline void add_terms(
    const Network* network, Units* columns, const Terms* terms
) noexcept nogil:
    cdef int index, term
    for index in range(terms.count):
        term = terms.item[index]
        add_units(
            columns + (term & ((1 << COLUMN_BITS) - 1)),
            network.rows + FIRST_TERM_ROW + (term >> COLUMN_BITS),
        )


cdef inline void start_tally(const Network* network, const Node* node, Tally* tally) noexcept nogil:
    cdef Terms terms
    terms.count = 0
    list_lasting(&network.lines, &terms, node, &tally.pairs)
    memset(tally.columns, 0, sizeof(tally.columns))
    add_terms(network, tally.columns, &terms)


cdef inline void update_tally(
    const Network* network, const Shape* shape, const Node* node, const Tally* before, Tally* tally
) noexcept nogil:
    cdef Terms lost, gained
    cdef int index, term
    lost.count = 0
    gained.count = 0
    list_changes(&network.lines, node, &before.pairs, &tally.pairs, &lost, &gained)
    for index in range(width_of(shape)):
        copy_units(tally.columns + index, before.columns + index)
    add_terms(network, tally.columns, &gained)
    for index in range(lost.count):
        term = lost.item[index]
        subtract_units(
            tally.columns + (term & ((1 << COLUMN_BITS) - 1)),
            network.rows + FIRST_TERM_ROW + (term >> COLUMN_BITS),
        )


cdef inline void spread_hidden(
    const Units* rows, const Activity* activity, int side, Units* units
) noexcept nogil:
    """What the hidden units have to say to every column."""
    cdef int sums[96]
    cdef int index
    weigh_inputs(activity.hidden, HIDDEN, rows, sums)
    weigh_inputs(activity.hidden, HIDDEN, rows + HIDDEN // 2, sums + HIDDEN)
    for index in range(UNITS):
        units.unit[index] = rows[HIDDEN + side].unit[index] + (sums[index] >> MATRIX_BITS)


cdef inline int judge_position(
    const Network* network, const Shape* shape, const Node* node, const Tally* tally,
    Activity* activity,
) noexcept nogil:
    """Hundredths of the log odds that the side to move wins."""
    cdef Terms terms
    cdef Units pool, context
    cdef int sums[48]
    cdef int index, value, side = count_bits(node.occupied) & 1
    cdef const int16_t* biases = network.rows[HIDDEN_BIAS_ROW].unit + side * HIDDEN
    terms.count = 0
    list_passing(shape, &network.lines, &terms, node, &tally.pairs)
    for index in range(width_of(shape)):
        copy_units(activity.columns + index, tally.columns + index)
    add_terms(network, activity.columns, &terms)
    clear_units(&pool)
    for index in range(width_of(shape)):
        pool_units(&pool, activity.columns + index)
    weigh_inputs(pool.unit, UNITS, network.rows + HIDDEN_ROWS, sums)
    for index in range(HIDDEN):
        activity.hidden[index] = max((sums[index] >> MATRIX_BITS) + 4 * biases[index], 0)
    spread_hidden(network.rows + CONTEXT_ROWS, activity, side, &context)
    clear_units(&pool)
    for index in range(width_of(shape)):
        pool_in_context(&pool, activity.columns + index, &context)
    value = dot_product(pool.unit, network.rows[POOL_VALUE_ROWS + side].unit, UNITS) // 4
    value += dot_product(
        activity.hidden, network.rows[HIDDEN_VALUE_ROW].unit + side * HIDDEN, HIDDEN
    )
    return min(max((-value if side else value) // VALUE_HUNDREDTH, -MOST_VALUE), MOST_VALUE)


cdef inline void rate_columns(
    const Network* network, const Shape* shape, const Node* node, const Activity* activity,
    int* ratings,
) noexcept nogil:
    """How promising a move in each column looks, once the position has been judged."""
    cdef Units sought
    cdef int index
    spread_hidden(network.rows + SOUGHT_ROWS, activity, count_bits(node.occupied) & 1, &sought)
    for index in range(width_of(shape)):
        ratings[index] = dot_product(sought.unit, activity.columns[index].unit, UNITS) >> 4
