/* What Cython cannot say: the word and vector types of a build, and the board's shape.
 *
 *   -DFC_WIDTH=7 -DFC_HEIGHT=6  a board of up to 64 cells whose shape is a compile-time constant
 *   -DFC_PACKED                 any board of up to 64 cells
 *   -DFC_WIDE                   any board that fits 128 bits with a spare row
 *   -DFC_WIDE -DFC_STRIDE=10    the same, with that many bits to every column
 *   none of those               any board of up to 8x7, a byte a column
 *   -DFC_CONNECT=5              the length of a winning line, if not 4; 0 leaves it to run time
 *   -DFC_LEAN                   one thread, no learned ordering, always a network, no exact scores
 *   -DFC_TRAINING               the solver calls the hooks that collect lessons
 *   -mavx2                      lanes_t holds four 64-bit boards or two of 128; else one
 *   -msimd128                   in WebAssembly, lanes_t mostly holds two boards
 */
#ifndef FOURCAST_MACHINE_H
#define FOURCAST_MACHINE_H

#include <stdint.h>
#include <string.h>

#define FC_INLINE static inline __attribute__((always_inline))

#ifdef FC_WIDE
typedef unsigned __int128 word_t;
#define WIDE 1
#define WORD_BITS 128
FC_INLINE int count_bits(word_t bits) {
    return __builtin_popcountll((uint64_t)bits) + __builtin_popcountll((uint64_t)(bits >> 64));
}
FC_INLINE int lowest_index(word_t bits) {
    return (uint64_t)bits ? __builtin_ctzll((uint64_t)bits)
                          : 64 + __builtin_ctzll((uint64_t)(bits >> 64));
}
#else
typedef uint64_t word_t;
#define WIDE 0
#define WORD_BITS 64
FC_INLINE int count_bits(word_t bits) {
#if defined(__x86_64__) && !defined(__POPCNT__) /* the builtin would be a library call */
    bits -= (bits >> 1) & 0x5555555555555555u;
    bits = (bits & 0x3333333333333333u) + ((bits >> 2) & 0x3333333333333333u);
    return (int)((((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u) >> 56);
#else
    return __builtin_popcountll(bits);
#endif
}
FC_INLINE int lowest_index(word_t bits) { return __builtin_ctzll(bits); }
#endif

#ifdef FC_LEAN
#define LEAN 1
#else
#define LEAN 0
#endif

#ifdef FC_TRAINING
#define TRAINING 1
#else
#define TRAINING 0
#endif

typedef struct {
    word_t bottom, board, even_from_top;
    int width, height, connect, stride;
} Shape;

#ifndef FC_CONNECT
#define FC_CONNECT 4
#endif
#if FC_CONNECT == 4
#define FOUR 1
#else
#define FOUR 0
#endif
#if FC_CONNECT
#define connect_of(shape) FC_CONNECT
#else
#define connect_of(shape) ((shape)->connect)
#endif

#ifdef FC_WIDTH
#define FC_STRIDE (FC_WIDTH <= 8 && FC_HEIGHT <= 7 ? 8 : FC_HEIGHT + (FC_WIDTH * (FC_HEIGHT + 1) <= 64))
#define FC_BOTTOM ((~0ull >> (64 - FC_WIDTH * FC_STRIDE)) / ((1u << FC_STRIDE) - 1))
enum { PACKED = FC_STRIDE == FC_HEIGHT, MAX_WIDTH = (FC_WIDTH + 3) / 4 * 4 };
#define width_of(shape) FC_WIDTH
#define height_of(shape) FC_HEIGHT
#define stride_of(shape) FC_STRIDE
#define bottom_of(shape) ((word_t)FC_BOTTOM)
#define board_of(shape) (bottom_of(shape) * ((1u << FC_HEIGHT) - 1))
#define even_from_top(shape) (bottom_of(shape) * (0xaaaau >> (16 - FC_HEIGHT)))
#else
#ifdef FC_PACKED
enum { PACKED = 1, MAX_WIDTH = 16 };
#else
enum { PACKED = 0, MAX_WIDTH = WIDE ? 26 : 8 };
#endif
#define width_of(shape) ((shape)->width)
#define height_of(shape) ((shape)->height)
#ifdef FC_STRIDE
#define stride_of(shape) FC_STRIDE
#else
#define stride_of(shape) (WIDE || PACKED ? (shape)->stride : 8)
#endif
#define bottom_of(shape) ((shape)->bottom)
#define board_of(shape) ((shape)->board)
#define even_from_top(shape) ((shape)->even_from_top)
#endif

enum { NETWORKED = PACKED && FOUR };

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif
/* A browser shifts a vector by a variable so slowly that FC_PACKED is better off without. */
#if defined(__wasm_simd128__) && !defined(FC_PACKED)
#include "wasm_lanes.h"
#else
#if defined(__AVX2__)
#include <immintrin.h>
#define VECTOR 1
typedef uint64_t lanes_t __attribute__((vector_size(32), aligned(8), may_alias));
#else
#define VECTOR 0
typedef word_t lanes_t;
#endif

#if defined(__AVX2__) && defined(FC_WIDE)
/* A lane is two elements of the vector, so shifts and borrows must be carried between them. */
#define LANES 2
FC_INLINE lanes_t spread(word_t bits) { return (lanes_t){bits, bits >> 64, bits, bits >> 64}; }
FC_INLINE word_t first_lane(lanes_t lanes) { return (word_t)lanes[1] << 64 | lanes[0]; }
FC_INLINE lanes_t where_zero(lanes_t lanes) {
    return (lanes_t)((lanes | (lanes_t)_mm256_shuffle_epi32((__m256i)lanes, 0x4e)) == 0);
}
FC_INLINE unsigned zero_lanes(lanes_t lanes) {
    return (unsigned)_mm256_movemask_pd((__m256d)where_zero(lanes)) >> 1 & 3;
}
FC_INLINE lanes_t take_bits(word_t *bits) {
    word_t a = *bits, b = a & (a - 1);
    *bits = b & (b - 1);
    return (lanes_t){a ^ b, (a ^ b) >> 64, b ^ *bits, (b ^ *bits) >> 64};
}
FC_INLINE lanes_t shift_left(lanes_t lanes, int count) {
    __m256i near = _mm256_set1_epi64x(count), far = _mm256_set1_epi64x(64 - count);
    __m256i lows = _mm256_bslli_epi128((__m256i)lanes, 8);
    return (lanes_t)(_mm256_sllv_epi64((__m256i)lanes, near) | _mm256_srlv_epi64(lows, far));
}
FC_INLINE lanes_t shift_right(lanes_t lanes, int count) {
    __m256i near = _mm256_set1_epi64x(count), far = _mm256_set1_epi64x(64 - count);
    __m256i highs = _mm256_bsrli_epi128((__m256i)lanes, 8);
    return (lanes_t)(_mm256_srlv_epi64((__m256i)lanes, near) | _mm256_sllv_epi64(highs, far));
}
FC_INLINE lanes_t subtract(lanes_t a, lanes_t b) {
    return a - b + (lanes_t)_mm256_bslli_epi128((__m256i)(a < b), 8);
}
FC_INLINE lanes_t add(lanes_t a, lanes_t b) { return ~subtract(~a, b); }
#else
FC_INLINE lanes_t shift_left(lanes_t lanes, int count) { return lanes << count; }
FC_INLINE lanes_t shift_right(lanes_t lanes, int count) { return lanes >> count; }
FC_INLINE lanes_t subtract(lanes_t a, lanes_t b) { return a - b; }
FC_INLINE lanes_t add(lanes_t a, lanes_t b) { return a + b; }
#endif

#if defined(__AVX2__) && !defined(FC_WIDE)
#define LANES 4
FC_INLINE lanes_t spread(word_t bits) { return (lanes_t){bits, bits, bits, bits}; }
FC_INLINE word_t first_lane(lanes_t lanes) { return lanes[0]; }
FC_INLINE lanes_t where_zero(lanes_t lanes) { return (lanes_t)(lanes == 0); }
FC_INLINE unsigned zero_lanes(lanes_t lanes) {
    return (unsigned)_mm256_movemask_pd((__m256d)where_zero(lanes));
}
FC_INLINE lanes_t take_bits(word_t *bits) {
    word_t a = *bits, b = a & (a - 1), c = b & (b - 1), d = c & (c - 1);
    *bits = d & (d - 1);
    return (lanes_t){a ^ b, b ^ c, c ^ d, d ^ *bits};
}
#elif !defined(__AVX2__)
#define LANES 1
FC_INLINE lanes_t spread(word_t bits) { return bits; }
FC_INLINE word_t first_lane(lanes_t lanes) { return lanes; }
FC_INLINE lanes_t where_zero(lanes_t lanes) { return -(word_t)(lanes == 0); }
FC_INLINE unsigned zero_lanes(lanes_t lanes) { return lanes == 0; }
FC_INLINE lanes_t take_bits(word_t *bits) {
    word_t lowest = *bits & -*bits;
    *bits ^= lowest;
    return lowest;
}
#endif

FC_INLINE lanes_t load_lanes(const word_t *words) { return *(const lanes_t *)words; }
FC_INLINE void store_lanes(word_t *words, lanes_t lanes) { *(lanes_t *)words = lanes; }
#endif /* not wasm_lanes.h */

#define SCRAMBLE 0x9e3779b97f4a7c15u

FC_INLINE uint64_t multiply_high(uint64_t a, uint64_t b) {
#ifdef __wasm__ /* where the product would be a library call, and no table has 2^32 buckets */
    return ((a >> 32) * b + ((uint32_t)a * b >> 32)) >> 32;
#else
    return (uint64_t)(((unsigned __int128)a * b) >> 64);
#endif
}

#define load_shared(address) __atomic_load_n(address, __ATOMIC_RELAXED)
#define store_shared(address, value) __atomic_store_n(address, value, __ATOMIC_RELAXED)
#define swap_if_equal(address, old, value) __sync_bool_compare_and_swap(address, old, value)
#define acquire_fence() __atomic_thread_fence(__ATOMIC_ACQUIRE)
#define release_fence() __atomic_thread_fence(__ATOMIC_RELEASE)

#endif
