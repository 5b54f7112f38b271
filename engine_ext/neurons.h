/* The integer arithmetic of the move-ordering network. Every variant gives the same numbers. */
#ifndef FOURCAST_NEURONS_H
#define FOURCAST_NEURONS_H

#include "machine.h"

#define NEURONS 32
#define EACH(index, count) _Pragma("GCC unroll 8") for (int index = 0; index < (count); index++)

#if VECTOR
typedef struct { __m256i part[NEURONS / 16]; } Sums;

FC_INLINE __m256i widen(const int8_t *row, int part) {
    return _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i *)row + part));
}
FC_INLINE Sums add_row(Sums sums, const int8_t *row) {
    EACH(i, NEURONS / 16) sums.part[i] = _mm256_add_epi16(sums.part[i], widen(row, i));
    return sums;
}
FC_INLINE int weigh_positive(Sums sums, const int8_t *row) {
    __m256i zero = _mm256_setzero_si256(), total = zero;
    EACH(i, NEURONS / 16) {
        __m256i positive = _mm256_max_epi16(sums.part[i], zero);
        total = _mm256_add_epi32(total, _mm256_madd_epi16(positive, widen(row, i)));
    }
    __m128i half = _mm_add_epi32(_mm256_castsi256_si128(total), _mm256_extracti128_si256(total, 1));
    half = _mm_add_epi32(half, _mm_shuffle_epi32(half, 0x4e));
    return _mm_cvtsi128_si32(_mm_add_epi32(half, _mm_shuffle_epi32(half, 0xb1)));
}
#else /* plain loops, which compilers turn into SSE2 or NEON */
typedef struct { int16_t part[NEURONS]; } Sums;

FC_INLINE Sums add_row(Sums sums, const int8_t *row) {
    for (int i = 0; i < NEURONS; i++) sums.part[i] += row[i];
    return sums;
}
FC_INLINE int weigh_positive(Sums sums, const int8_t *row) {
    int total = 0;
    for (int i = 0; i < NEURONS; i++) {
        int16_t positive = sums.part[i] > 0 ? sums.part[i] : 0;
        total += positive * (int16_t)row[i];
    }
    return total;
}
#endif

FC_INLINE Sums no_sums(void) { return (Sums){0}; }

#endif
