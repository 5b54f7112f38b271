/* A board for each direction of a line, in one vector. */
#ifndef FOURCAST_WAYS_H
#define FOURCAST_WAYS_H

#include "machine.h"

typedef word_t Ways __attribute__((vector_size(4 * WORD_BITS / 8), aligned(8)));

FC_INLINE Ways by_way(word_t up, word_t right, word_t rising, word_t falling) {
    return (Ways){up, right, rising, falling};
}
FC_INLINE word_t one_way(Ways ways, int way) { return ways[way]; }
FC_INLINE word_t any_way(Ways ways) { return ways[0] | ways[1] | ways[2] | ways[3]; }
#if defined(__AVX2__) && !defined(FC_WIDE)
FC_INLINE int are_apart(Ways a, Ways b) { return _mm256_testz_si256((__m256i)a, (__m256i)b); }
#else
FC_INLINE int are_apart(Ways a, Ways b) { return !any_way(a & b); }
#endif

#endif
