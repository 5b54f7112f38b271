/* The player of the CodinGame upload, with its constants as variables and the thread's own clock. */
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

/* The player. */

static double read_clock(void *unused) {
    struct timespec moment;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &moment);
    return moment.tv_sec + 1e-9 * moment.tv_nsec;
}

/* The bytes that a player takes. Given that many zeros, aligned to 64, it also opens one there. */
size_t open_player(char *memory, size_t table_bytes, const int8_t *network) {
    static Shape shape; /* this build's is compiled in */
    Tables tables;
    size_t header = (sizeof(Core) + 63) & -64;
    size_t size = header + plan_tables(&tables, &shape, table_bytes, 1);
    if (memory) {
        memset(memory, 0, size); /* so that no move waits for a page */
        open_tables(&tables, memory + header, NULL, network);
        open_core((Core *)memory, &tables, read_clock, NULL);
    }
    return size;
}

int choose_column(Core *core, uint64_t mover, uint64_t occupied, double seconds, uint64_t nodes) {
    renew_budget(&core->guesser.solver.budget, seconds, nodes);
    start_findings(&core->guesser.solver.shape, &core->findings, mover, occupied);
    return choose_move(core, 1, 0, 0).column;
}
