/* What Cython cannot say: the word and vector types of a build, and the board's shape.
 *
 *   -DFC_WIDE                   128-bit boards, height + 1 bits a column; else 64 bits, 8 a column
 *   -DFC_WIDTH=7 -DFC_HEIGHT=6  the shape is a compile-time constant; else it is read at run time
 *   -mavx2                      lanes_t holds four boards; else one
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
#define MAX_WIDTH 25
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
#define MAX_WIDTH 8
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

typedef struct {
    word_t bottom, board, upper;
    int width, height, stride;
} Shape;

#ifdef FC_WIDTH
#define STANDARD 1
#define width_of(shape) FC_WIDTH
#define height_of(shape) FC_HEIGHT
#define bottom_of(shape) ((word_t)0x0101010101010101u >> (64 - 8 * FC_WIDTH))
#define board_of(shape) (bottom_of(shape) * ((1u << FC_HEIGHT) - 1))
#define upper_of(shape) (bottom_of(shape) * (0xaau >> (8 - FC_HEIGHT)))
#else
#define STANDARD 0
#define width_of(shape) ((shape)->width)
#define height_of(shape) ((shape)->height)
#define bottom_of(shape) ((shape)->bottom)
#define board_of(shape) ((shape)->board)
#define upper_of(shape) ((shape)->upper)
#endif
#define stride_of(shape) (WIDE ? (shape)->stride : 8)

#if defined(__AVX2__) && !defined(FC_WIDE)
#include <immintrin.h>
#define VECTOR 1
#define LANES 4
typedef uint64_t lanes_t __attribute__((vector_size(32), aligned(8), may_alias));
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
#else
#define VECTOR 0
#define LANES 1
typedef word_t lanes_t;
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

FC_INLINE uint64_t multiply_high(uint64_t a, uint64_t b) {
    return (uint64_t)(((unsigned __int128)a * b) >> 64);
}

#define load_shared(address) __atomic_load_n(address, __ATOMIC_RELAXED)
#define store_shared(address, value) __atomic_store_n(address, value, __ATOMIC_RELAXED)
#define swap_if_equal(address, old, value) __sync_bool_compare_and_swap(address, old, value)
#define acquire_fence() __atomic_thread_fence(__ATOMIC_ACQUIRE)
#define release_fence() __atomic_thread_fence(__ATOMIC_RELEASE)

#endif
