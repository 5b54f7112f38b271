/* A board for each direction of a line, in one vector. A shift is by less than 64. */
#ifndef FOURCAST_WAYS_H
#define FOURCAST_WAYS_H

#include "machine.h"

typedef uint64_t Four __attribute__((vector_size(32), aligned(8)));

#ifdef FC_WIDE
/* The low halves of the boards, and then the high. Compilers are slow with vectors of 128-bit words. */
typedef uint64_t Ways __attribute__((vector_size(64), aligned(8)));
typedef union { Ways ways; struct { Four low, high; }; } Halves;

FC_INLINE Ways of_halves(Four low, Four high) { return (Halves){.low = low, .high = high}.ways; }
FC_INLINE Ways by_way(word_t up, word_t right, word_t rising, word_t falling) {
    return of_halves((Four){up, right, rising, falling},
                     (Four){up >> 64, right >> 64, rising >> 64, falling >> 64});
}
FC_INLINE word_t one_way(Ways ways, int way) { return (word_t)ways[way + 4] << 64 | ways[way]; }
FC_INLINE Four both_halves(Ways ways) { return (Halves){ways}.low | (Halves){ways}.high; }
FC_INLINE Ways ways_left(Ways ways, Ways counts) {
    Four low = (Halves){ways}.low, high = (Halves){ways}.high, by = (Halves){counts}.low;
    return of_halves(low << by, high << by | low >> 1 >> (63 - by));
}
FC_INLINE Ways ways_right(Ways ways, Ways counts) {
    Four low = (Halves){ways}.low, high = (Halves){ways}.high, by = (Halves){counts}.low;
    return of_halves(low >> by | high << 1 << (63 - by), high >> by);
}
FC_INLINE Ways ways_less(Ways a, Ways b) {
    return a - b + of_halves((Four){0}, (Four)((Halves){a}.low < (Halves){b}.low));
}
#else
typedef uint64_t Ways __attribute__((vector_size(32), aligned(8)));

#define by_way(up, right, rising, falling) ((Ways){up, right, rising, falling})
#define one_way(ways, way) ((ways)[way])
#define both_halves(ways) (ways)
#define ways_left(ways, counts) ((ways) << (counts))
#define ways_right(ways, counts) ((ways) >> (counts))
#define ways_less(a, b) ((a) - (b))
#endif

FC_INLINE word_t any_way(Ways ways) {
    return one_way(ways, 0) | one_way(ways, 1) | one_way(ways, 2) | one_way(ways, 3);
}
#ifdef __AVX2__
FC_INLINE int are_apart(Ways a, Ways b) {
    return _mm256_testz_si256((__m256i)both_halves(a & b), _mm256_set1_epi64x(-1));
}
#else
FC_INLINE int are_apart(Ways a, Ways b) { return !any_way(a & b); }
#endif

#endif
