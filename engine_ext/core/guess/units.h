/* The arithmetic of the playing network. Every variant gives the same numbers. */
#ifndef FOURCAST_UNITS_H
#define FOURCAST_UNITS_H

#include "machine.h"

enum { UNITS = 96, HIDDEN = 48, PART_BYTES = VECTOR ? 32 : 16, PARTS = 2 * UNITS / PART_BYTES };
typedef int16_t Part __attribute__((vector_size(PART_BYTES))); /* AVX2, or else SSE2 or NEON */
typedef union { int16_t unit[UNITS]; Part part[PARTS]; } Units;

FC_INLINE void clear_units(Units *units) {
    for (int i = 0; i < PARTS; i++) units->part[i] = (Part){0};
}
FC_INLINE void add_units(Units *sums, const Units *row) {
    for (int i = 0; i < PARTS; i++) sums->part[i] += row->part[i];
}
FC_INLINE void subtract_units(Units *sums, const Units *row) {
    for (int i = 0; i < PARTS; i++) sums->part[i] -= row->part[i];
}
/* Far quicker, at this size, than the string instruction that memcpy becomes. */
FC_INLINE void copy_units(volatile Units *copy, const Units *units) {
    for (int i = 0; i < PARTS; i++) copy->part[i] = units->part[i];
}
/* Clears the negative units of a column, and adds the others to the pool. */
FC_INLINE void pool_units(Units *pool, Units *column) {
    for (int i = 0; i < PARTS; i++) pool->part[i] += column->part[i] &= column->part[i] > 0;
}
FC_INLINE void pool_in_context(Units *pool, const Units *column, const Units *context) {
    for (int i = 0; i < PARTS; i++) {
        Part sum = column->part[i] + context->part[i];
        pool->part[i] += sum & (sum > 0);
    }
}
FC_INLINE int dot_product(const int16_t *left, const int16_t *right, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total += left[i] * right[i];
    return total;
}

/* Exact at the powers of two, straight between them, and the same on every machine. */
typedef union { float number; int32_t bits; } Float;
FC_INLINE float rough_exp2(float power) {
    return (Float){.bits = (int32_t)((power < -99 ? 28 : power + 127) * (1 << 23))}.number;
}
FC_INLINE float rough_log2(float number) { return (float)(Float){number}.bits / (1 << 23) - 127; }

/* HIDDEN weighted sums of the inputs. A row holds each sum's weights for two inputs in turn. */
#if VECTOR
FC_INLINE void weigh_inputs(const int16_t *inputs, int count, const Units *rows, int *sums) {
    __m256i totals[HIDDEN / 8] = {0};
    for (int i = 0; i < count / 2; i++) {
        int both;
        memcpy(&both, inputs + 2 * i, sizeof both);
        for (int part = 0; part < HIDDEN / 8; part++) {
            __m256i weights = (__m256i)rows[i].part[part];
            __m256i products = _mm256_madd_epi16(weights, _mm256_set1_epi32(both));
            totals[part] = _mm256_add_epi32(totals[part], products);
        }
    }
    memcpy(sums, totals, sizeof totals);
}
#elif defined(__wasm_simd128__)
FC_INLINE void weigh_inputs(const int16_t *inputs, int count, const Units *rows, int *sums) {
    v128_t totals[PARTS] = {0};
    for (int i = 0; i < count / 2; i++) {
        v128_t both = wasm_v128_load32_splat(inputs + 2 * i);
        for (int part = 0; part < PARTS; part++)
            totals[part] += wasm_i32x4_dot_i16x8((v128_t)rows[i].part[part], both);
    }
    memcpy(sums, totals, sizeof totals);
}
#else
FC_INLINE void weigh_inputs(const int16_t *inputs, int count, const Units *rows, int *sums) {
    int totals[HIDDEN] = {0};
    for (int i = 0; i < count / 2; i++)
        for (int sum = 0; sum < HIDDEN; sum++)
            totals[sum] += inputs[2 * i] * rows[i].unit[2 * sum]
                         + inputs[2 * i + 1] * rows[i].unit[2 * sum + 1];
    memcpy(sums, totals, sizeof totals);
}
#endif

#endif
