/* The core as a library that needs no libc, and so loads on any x86-64 Linux, musl included.
 *
 * Its caller provides pages of zeros and the address of clock_gettime. library.py is that caller,
 * and engine_ext/interfaces.py says what the functions do. `fourcast bundle` puts the core in.
 */
#include <cpuid.h>
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

#define EXPORT __attribute__((visibility("default")))
#define INFINITY __builtin_inf()

/* What the core or the compiler may call. */
void *memset(void *start, int byte, size_t size) {
    void *next = start;
    __asm__ volatile("rep stosb" : "+D"(next), "+c"(size) : "a"(byte) : "memory");
    return start;
}

void *memcpy(void *copy, const void *source, size_t size) {
    void *next = copy;
    __asm__ volatile("rep movsb" : "+D"(next), "+S"(source), "+c"(size) : : "memory");
    return copy;
}

/* So that small ones are still inlined. */
#define memset __builtin_memset
#define memcpy __builtin_memcpy

/* The core. */

typedef struct { int64_t seconds, nanoseconds; } Moment;
typedef int (*Clock)(int which, Moment *moment);
enum { MONOTONIC_CLOCK = 1 };

typedef struct {
    Tables tables;
    uint64_t clearings;
} Shared;

typedef struct {
    Core core;
    Shared *shared;
    Worker *solver;
    Node node; /* the position that the calls are about */
    uint64_t clearings_seen;
} Search;

static double read_clock(void *clock) {
    Moment moment;
    ((Clock)clock)(MONOTONIC_CLOCK, &moment);
    return moment.seconds + 1e-9 * moment.nanoseconds;
}

/* Ask this of a baseline build. */
EXPORT int fourcast_has_avx2(void) {
    unsigned a, b, c, d, basic = 0, extended = 0, saved_registers = 0;
    unsigned wanted = bit_AVX2 | bit_BMI | bit_BMI2;
    __get_cpuid(1, &a, &b, &basic, &d);
    __get_cpuid_count(7, 0, &a, &extended, &c, &d);
    if (basic & bit_OSXSAVE) __asm__ volatile("xgetbv" : "=a"(saved_registers), "=d"(d) : "c"(0));
    return basic & bit_POPCNT && (extended & wanted) == wanted && (saved_registers & 6) == 6;
}

/* The bytes that the tables take, or 0 if this build cannot hold the game or these weights.
 * Given that much `memory`, it also opens them there. `ordering` must outlive them. */
EXPORT size_t fourcast_open_tables(
    char *memory, int width, int height, int connect, uint64_t table_bytes,
    const int8_t *ordering, size_t ordering_size, const int8_t *network, size_t network_size
) {
    Shape shape;
    Tables tables;
    if (!set_shape(&shape, width, height, connect)) return 0;
    if (ordering && ordering_size != NETWORKS * ROWS * NEURONS) return 0;
    if (network && !(NETWORKED && fits_network(&shape) && network_size == weight_count(&shape)))
        return 0;
    size_t header = (sizeof(Shared) + 63) & -64;
    size_t size = header + plan_tables(&tables, &shape, table_bytes, network != NULL);
    if (memory) {
        open_tables(&tables, memory + header, ordering, network);
        ((Shared *)memory)->tables = tables;
    }
    return size;
}

/* Likewise, for one search on tables that are open. */
EXPORT size_t fourcast_open_search(Search *search, Shared *shared, void *clock) {
    if (search) {
        search->shared = shared;
        search->solver = open_core(&search->core, &shared->tables, read_clock, clock);
    }
    return sizeof(Search);
}

EXPORT void fourcast_set_limits(Search *search, double seconds, uint64_t nodes) {
    renew_budget(&search->solver->budget, seconds, nodes);
}

EXPORT void fourcast_stop(Search *search) { stop_budget(&search->solver->budget); }

EXPORT uint64_t fourcast_nodes(Search *search) { return search->solver->budget.nodes; }

EXPORT void fourcast_clear(Search *search) {
    clear_tables(&search->shared->tables);
    search->shared->clearings++;
}

/* Each bitboard comes as two words. Returns 0 if they are not of a game that goes on. */
EXPORT int fourcast_set_position(
    Search *search, uint64_t mover_low, uint64_t mover_high, uint64_t all_low, uint64_t all_high
) {
    const Shape *shape = &search->solver->shape;
    word_t mover, occupied;
    if (!unpack_bits(shape, mover_low, mover_high, &mover)) return 0;
    if (!unpack_bits(shape, all_low, all_high, &occupied)) return 0;
    if (!is_unfinished(shape, mover, occupied)) return 0;
    search->node = root_node(shape, mover, occupied);
    if (search->clearings_seen != search->shared->clearings) forget(&search->core);
    search->clearings_seen = search->shared->clearings;
    return 1;
}

EXPORT int fourcast_seed(Search *search, int lower, int upper) {
    return seed_bounds(search->solver, &search->node, lower, upper);
}

/* Returns 0 if the limits ran out. */
EXPORT int fourcast_prove(Search *search, int target, int *bound) {
    *bound = prove_node(search->solver, &search->node, target, 0);
    return *bound != UNPROVEN;
}

/* Writes the column, value and depth. Returns 0 if a column is full, off the board or repeated. */
EXPORT int fourcast_estimate(Search *search, const int *columns, int count, int depth, int *answer) {
    const Shape *shape = &search->solver->shape;
    Guesser *guesser = &search->core.guesser;
    word_t moves = 0;
    for (int index = 0; index < count; index++) {
        word_t cell = landing_cell(shape, search->node.occupied, columns[index]);
        if (!(cell & ~moves)) return 0;
        moves |= cell;
    }
    guesser->not_winning = 0;
    Guess guess = guess_among(guesser, &search->node, moves, depth);
    answer[0] = column_of(shape, guess.move), answer[1] = guess.value, answer[2] = guess.depth;
    return 1;
}

/* `known` is `count` of column, lower and upper. Returns 0 if one is impossible, and else writes
 * the column, the value and its bounds. */
EXPORT int fourcast_choose(
    Search *search, int weak, double soft_seconds, const int *known, int count, int *answer
) {
    const Shape *shape = &search->solver->shape;
    Core *core = &search->core;
    start_findings(shape, &core->findings, search->node.mover, search->node.occupied);
    for (; count > 0; count--, known += 3)
        if (!add_finding(shape, &core->findings, known[0], known[1], known[2])) return 0;
    Verdict verdict = choose_move(core, weak, soft_seconds, 0);
    answer[0] = verdict.column, answer[1] = verdict.value;
    answer[2] = verdict.lower, answer[3] = verdict.upper;
    return 1;
}

EXPORT void fourcast_proven(Search *search, int *bounds) {
    Bounds position = search->core.findings.position;
    bounds[0] = position.lower, bounds[1] = position.upper;
}
