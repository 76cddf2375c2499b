/** @file
 *  Sets of a warp's lanes, a bit for each, and what makes loops over them fast.
 */
#ifndef CUCLINIC_VGPU_LANE_SETS_H
#define CUCLINIC_VGPU_LANE_SETS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/** Compiles a function twice, and picks the AVX2 copy at run time where the CPU has it. */
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

/** Lets the compiler use AVX2 in one function, and the extensions that came with or before it. */
#define AVX2 __attribute__((target("avx2,fma,f16c,bmi,bmi2")))

/** Whether such functions may be called. */
static inline bool has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi2");
}

/** Makes a helper part of each copy of the function that calls it. */
#define INLINE static inline __attribute__((always_inline))

/** Runs the next statement with @p lane set to each lane of @p lanes, lowest first. */
#define FOR_EACH_LANE(lane, lanes)                                                                 \
    for (uint32_t lane##_left = (lanes), (lane) = 0;                                               \
         lane##_left && ((lane) = lowest(lane##_left), true); lane##_left &= lane##_left - 1)

/** The set of all 32 lanes. */
#define ALL_LANES UINT32_MAX

/** Each lane's bit. Loops that read this table become vector instructions. */
static const uint32_t lane_bits[32] = {
    1U << 0,  1U << 1,  1U << 2,  1U << 3,  1U << 4,  1U << 5,  1U << 6,  1U << 7,
    1U << 8,  1U << 9,  1U << 10, 1U << 11, 1U << 12, 1U << 13, 1U << 14, 1U << 15,
    1U << 16, 1U << 17, 1U << 18, 1U << 19, 1U << 20, 1U << 21, 1U << 22, 1U << 23,
    1U << 24, 1U << 25, 1U << 26, 1U << 27, 1U << 28, 1U << 29, 1U << 30, 1U << 31};

/** All ones if @p lane is one of @p lanes, else zero. */
INLINE uint32_t lane_is_on_32(uint32_t lanes, int lane) {
    if (__builtin_constant_p(lanes) && lanes == ALL_LANES)
        return UINT32_MAX;
    return (lanes & lane_bits[lane]) == lane_bits[lane] ? UINT32_MAX : 0;
}

/** The same in 64 bits. */
INLINE uint64_t lane_is_on_64(uint64_t lanes, int lane) {
    if (__builtin_constant_p(lanes) && lanes == ALL_LANES)
        return UINT64_MAX;
    return (lanes & lane_bits[lane]) == lane_bits[lane] ? UINT64_MAX : 0;
}

/** The lanes in which @p values has @p value. */
INLINE uint32_t lanes_holding(const uint32_t *values, uint32_t value) {
    uint32_t lanes = 0;
    for (int lane = 0; lane < 32; lane++)
        lanes |= lane_bits[lane] & -(uint32_t)(values[lane] == value);
    return lanes;
}

/** Those of @p lanes that have the same of @p values as the first has. */
INLINE uint32_t like_first(const uint32_t *values, uint32_t lanes) {
    uint32_t first = values[__builtin_ctz(lanes)], differences = 0;
    for (int lane = 0; lane < 32; lane++)
        differences |= values[lane] ^ first;
    return differences ? lanes & lanes_holding(values, first) : lanes;
}

/** Sets @p lanes of @p values to @p value. */
INLINE void fill_lanes(uint32_t *values, uint32_t lanes, uint32_t value) {
    for (int lane = 0; lane < 32; lane++)
        values[lane] ^= (values[lane] ^ value) & lane_is_on_32(lanes, lane);
}

/** The position of the lowest bit that is set. There must be one. */
INLINE unsigned lowest(uint64_t bits) {
    return __builtin_ctzll(bits);
}

/** The position of the highest bit that is set. There must be one. */
INLINE unsigned highest(uint64_t bits) {
    return 63 - __builtin_clzll(bits);
}

/** A number whose lowest @p count bits are set, or all of them if it is over 64. */
INLINE uint64_t low_bits(uint64_t count) {
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

/** The first multiple of @p step that is at least @p value. */
INLINE uint64_t round_up(uint64_t value, uint64_t step) {
    return (value + step - 1) / step * step;
}

/** Copies the 32 lanes of a register, each of @p width bytes, from or to any alignment. */
INLINE void copy_lanes(void *to, const void *from, unsigned width) {
    typedef char piece __attribute__((vector_size(32), aligned(1), may_alias));
#pragma GCC unroll 8 // or the compiler makes it a call of memmove(), which is slower
    for (unsigned i = 0; i < width; i++)
        ((piece *)to)[i] = ((const piece *)from)[i];
}

/** memcpy(), with no call for the sizes that are usual in an access. */
INLINE void copy_few_bytes(void *to, const void *from, unsigned bytes) {
    if (bytes == 4)
        memcpy(to, from, 4);
    else if (bytes == 8)
        memcpy(to, from, 8);
    else if (bytes == 1)
        memcpy(to, from, 1);
    else if (bytes == 64)
        memcpy(to, from, 64);
    else
        memcpy(to, from, bytes);
}

#endif
