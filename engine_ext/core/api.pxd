# Setting the core up in memory that a host provides. A host
#
#   1. fills in a Shape (`set_shape`), and asks `plan_tables` how much memory its tables take;
#   2. gives that many bytes of zeros, aligned to 64, to `open_tables`;
#   3. gives `open_core` a Core of zeros and a clock, for each search that may run at once;
#   4. sets limits (`renew_budget`), and calls `prove_node`, `guess_among`, or `start_findings` and
#      `choose_move`. Meanwhile any thread may call `stop_budget`, and read the nodes and findings.

from libc.stdint cimport int8_t, uint64_t
from libc.string cimport memset

from engine_ext.core.bitboard cimport LEAN, NETWORKED, Shape, height_of, stride_of, width_of, word_t
from engine_ext.core.choice cimport Core
from engine_ext.core.guess.corrections cimport Corrections
from engine_ext.core.guess.deepening cimport NOTE_BITS
from engine_ext.core.guess.guesser cimport Glance, Guesser, Judge, Note, has_network
from engine_ext.core.guess.guide cimport guide_ranks
from engine_ext.core.guess.network cimport load_network
from engine_ext.core.guess.sites cimport Site, Sites
from engine_ext.core.guess.threats cimport set_facts
from engine_ext.core.proof.children cimport Node
from engine_ext.core.proof.history cimport History
from engine_ext.core.proof.needs cimport only_discs
from engine_ext.core.proof.negamax cimport Worker, prepare_worker
from engine_ext.core.proof.table cimport SCORE_LIMIT, Bucket, Table, store
from engine_ext.core.proof.ways cimport Ways


cdef enum:
    SEEDED_NODES = 1 << 24  # as if the bounds had taken so many, so that they are kept


cdef struct Tables:
    # What all the searches of one engine share.
    Shape shape
    Table table
    Judge* judge
    Sites sites  # without a network there are none, and the notes and glances lie there
    const int8_t* ordering  # the solver's learned ordering, which the host keeps; or NULL


cdef inline size_t guess_bytes(const Tables* tables) noexcept nogil:
    if LEAN or tables.sites.count != 0:
        return tables.sites.count * sizeof(Site)
    return (4 * sizeof(Note) + sizeof(Glance)) << (NOTE_BITS - 2)


cdef inline size_t plan_tables(
    Tables* tables, const Shape* shape, uint64_t table_bytes, bint with_network
) noexcept nogil:
    """The bytes to allocate. With a network, up to a quarter of `table_bytes` goes to guesses."""
    tables.shape = shape[0]
    tables.sites.count = 2 * min(table_bytes // (8 * sizeof(Site)), 1U << 21) * with_network
    table_bytes -= tables.sites.count * sizeof(Site)
    tables.table.size = table_bytes // sizeof(Bucket)
    return tables.table.size * sizeof(Bucket) + guess_bytes(tables) + sizeof(Judge)


cdef inline void open_tables(
    Tables* tables, char* memory, const int8_t* ordering, const int8_t* network
) noexcept nogil:
    """`network` is `weight_count` weights, which are copied, or NULL."""
    tables.table.buckets = <Bucket*>memory
    memory += tables.table.size * sizeof(Bucket)
    tables.sites.item = <Site*>memory
    tables.judge = <Judge*>(memory + guess_bytes(tables))
    tables.ordering = ordering
    if NETWORKED and network != NULL:
        tables.judge.by_network = True
        load_network(&tables.judge.network, &tables.shape, network)
    if not LEAN:
        tables.judge.facts.shape = tables.shape
        set_facts(&tables.judge.facts)


cdef inline void clear_tables(Tables* tables) noexcept nogil:
    """No search may be running. Each core then needs `forget`."""
    memset(tables.table.buckets, 0, <char*>tables.judge - <char*>tables.table.buckets)


cdef inline void forget(Core* core) noexcept nogil:
    memset(&core.guesser.solver.history, 0, sizeof(History))
    memset(&core.guesser.corrections, 0, sizeof(Corrections))


cdef inline Worker* open_core(
    Core* core, const Tables* tables, double (*clock)(void*) noexcept nogil, void* host
) noexcept nogil:
    """Returns its solver, whose budget is the whole core's, and is spent until renewed."""
    cdef Guesser* guesser = &core.guesser
    cdef Worker* solver = &guesser.solver
    guesser.judge = tables.judge
    guesser.sites = tables.sites
    solver.shape = tables.shape
    solver.table = tables.table
    prepare_worker(solver)
    solver.budget.clock = clock
    solver.budget.host = host
    if has_network(tables.judge):
        solver.guide = &guide_ranks
    else:
        guesser.notes = <Note*>tables.sites.item
        guesser.glances = <Glance*>(guesser.notes + (1 << NOTE_BITS))
    if not LEAN:
        solver.ordering.weights = tables.ordering
    return solver


cdef inline bint seed_bounds(Worker* solver, const Node* node, int lower, int upper) noexcept nogil:
    """Record bounds that were proven elsewhere. False if no score lies within them."""
    if lower > upper or lower > SCORE_LIMIT or upper < -SCORE_LIMIT:
        return False
    cdef Ways own = only_discs(node.mover), enemy = only_discs(node.mover ^ node.occupied)
    cdef const Table* table = &solver.table
    lower, upper = max(lower, -SCORE_LIMIT), min(upper, <int>SCORE_LIMIT)
    store(table, &solver.shape, node.mover, node.occupied, lower, lower, own, SEEDED_NODES)
    store(table, &solver.shape, node.mover, node.occupied, upper, upper + 1, enemy, SEEDED_NODES)
    return True


cdef inline bint unpack_bits(
    const Shape* shape, uint64_t low, uint64_t high, word_t* packed
) noexcept nogil:
    """Take a bitboard with height + 1 bits a column. False if it has a bit off the board."""
    cdef int column, height = height_of(shape)
    packed[0] = 0
    for column in range(width_of(shape)):
        if low >> height & 1:
            return False
        packed[0] |= <word_t>(low & ((1ULL << height) - 1)) << (column * stride_of(shape))
        low = (low >> (height + 1)) | (high << (63 - height))
        high >>= height + 1
    return (low | high) == 0
