/* Fourcast for CodinGame's Connect 4: 9 columns, 7 rows, and STEAL.
 *
 * `fourcast bundle` translated the player from Fourcast's Cython sources.
 * The strings before main() are data: the network's weights and the opening book.
 */
#define USE_AVX2 1 /* 0 if the site's processors lack it */

#define _DEFAULT_SOURCE
#pragma GCC optimize("O3,inline,omit-frame-pointer") /* the site compiles with -O0 */
#pragma GCC diagnostic ignored "-Wpsabi"
#if defined(__x86_64__) && !defined(__clang__)
#pragma GCC target("popcnt")
#if USE_AVX2
#pragma GCC target("avx2,bmi,bmi2")
#include <immintrin.h>
#endif
#endif

#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

/* The player. */

/* A character holds 15 bits. */
static int read_bit(const uint16_t *text, size_t place) {
    int character = text[place / 15];
    return (character - (character < 0xac00 ? 0x3400 : 0x4000)) >> (14 - place % 15) & 1;
}

/* A Rice code: each number's high part in zeros, a one, and as many low bits as recent ones need. */
static void *unpack(const uint16_t *text, size_t size) {
    int8_t *bytes = malloc(size + 1);
    for (size_t done = 0, place = 0, recent = 0; done < size; done++) {
        int number = 0;
        while (!read_bit(text, place++)) number++;
        for (size_t rest = recent >> 5; rest; rest >>= 1) number = 2 * number + read_bit(text, place++);
        recent += number - (recent >> 4);
        bytes[done] = number & 1 ? ~(number / 2) : number / 2;
    }
    return bytes;
}

static double read_clock(void *unused) {
    struct timespec moment;
    clock_gettime(CLOCK_MONOTONIC, &moment);
    return moment.tv_sec + 1e-9 * moment.tv_nsec;
}

static Core *new_core(void) {
    static Core core;
    static Shape shape; /* this build's is compiled in */
    Tables tables;
    size_t huge_page = 2 << 20;
    size_t size = (plan_tables(&tables, &shape, (size_t)TABLE_MB << 20, 1) + huge_page - 1) & -huge_page;
    char *memory = aligned_alloc(huge_page, size);
#ifdef MADV_HUGEPAGE
    madvise(memory, size, MADV_HUGEPAGE);
#endif
    memset(memory, 0, size); /* now, so that no later turn waits for a page */
    open_tables(&tables, memory, NULL, unpack(NETWORK, NETWORK_BYTES));
    open_core(&core, &tables, read_clock, NULL);
    core.book = unpack(BOOK, BOOK_BYTES);
    core.book_size = BOOK_BYTES;
    return &core;
}

static int read_number(void) {
    int number;
    if (scanf("%d", &number) != 1) exit(0);
    return number;
}

int main(void) {
    double launch = read_clock(NULL);
    Core *core = new_core();
    Worker *solver = &core->guesser.solver;
    double set_up = read_clock(NULL) - launch;
    char own_disc = '0' + read_number(), cell;
    read_number();
    for (double seconds = FIRST_SECONDS - set_up;; seconds = LATER_SECONDS) {
        int turn = read_number();
        double start = read_clock(NULL);
        word_t mover = 0, occupied = 0;
        for (int row = FC_HEIGHT - 1; row >= 0; row--)
            for (int column = 0; column < FC_WIDTH && scanf(" %c", &cell) == 1; column++) {
                word_t bit = (word_t)1 << (column * stride_of(&solver->shape) + row);
                if (cell != '.') occupied |= bit;
                if (cell == own_disc) mover |= bit;
            }
        bint steal_rule = turn == 0;
        for (int actions = read_number(); actions > 0; actions--) steal_rule |= read_number() == STEAL;
        read_number(); /* the opponent's last action */

        if (occupied == board_of(&solver->shape)) continue; /* a full board has no move */

        uint64_t nodes_before = solver->budget.nodes;
#ifdef NODES_A_MOVE /* for games that can be repeated */
        renew_budget(&solver->budget, INFINITY, NODES_A_MOVE);
#else
        renew_budget(&solver->budget, start + seconds - read_clock(NULL), UINT64_MAX);
#endif
        start_findings(&solver->shape, &core->findings, mover, occupied);
        Verdict verdict = choose_move(core, 1, 0, steal_rule);
        if (verdict.column == STEAL) puts("STEAL");
        else printf("%d\n", verdict.column);
        fflush(stdout);
        fprintf(stderr, "fourcast: move %d: %d; estimate %+d, proven %d to %d; %d nodes; %.1f ms; kernel c-%s\n",
                count_bits(occupied) + 1, verdict.column, verdict.value, verdict.lower, verdict.upper,
                (int)(solver->budget.nodes - nodes_before), 1000 * (read_clock(NULL) - start),
                VECTOR ? "avx2" : "baseline");
    }
}
