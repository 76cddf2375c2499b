/* Whole-warp arithmetic and conversion, as loops that the compiler vectorises. */
#include "vgpu/alu/shortcuts.h"

#include <math.h>
#include <string.h>

/* Tells the compiler that no lane depends on another, even if the result is also an operand. */
#ifdef __clang__
#define LANES_ARE_INDEPENDENT
#else
#define LANES_ARE_INDEPENDENT _Pragma("GCC ivdep")
#endif

/* Defines a function that sets each lane's `to` field to an expression in a, b and c, the `from`
 * fields of its `count` operands x, y and z. */
#define LANEWISE(name, to, from, count, expression)                                                \
    WARP_FUNCTION(name) {                                                                          \
        LANES_ARE_INDEPENDENT                                                                      \
        for (int i = 0; i < WARP_SIZE; i++) {                                                      \
            __attribute__((unused)) __auto_type a = x->from[i];                                    \
            __attribute__((unused)) __auto_type b = ((count) > 1 ? y : x)->from[i];                \
            __attribute__((unused)) __auto_type c = ((count) > 2 ? z : x)->from[i];                \
            result->to[i] = (expression);                                                          \
        }                                                                                          \
        return false;                                                                              \
    }

/* The bits of a float result. The hardware has one NaN for them all. */
AVX2 static inline uint32_t single(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return isnan(value) ? 0x7fffffff : bits;
}

/* Of two zeros, the lesser has the sign bit if either does; the greater only if both do. */
AVX2 static inline uint32_t least(float a, float b) {
    return a == b ? single(a) | single(b) : single(((a < b) | isnan(b)) ? a : b);
}

AVX2 static inline uint32_t greatest(float a, float b) {
    return a == b ? single(a) & single(b) : single(((a > b) | isnan(b)) ? a : b);
}

/* Of two doubles, a number wins over a NaN. Of two NaNs the second does, made quiet. */
AVX2 static inline double preferred(double a, double b, bool is_first_better) {
    return !isnan(b) ? (is_first_better ? a : b) : isnan(a) ? b + b : a;
}

AVX2 static inline int32_t to_s32(float value) {
    float within = !(value < 0x1p31f) ? 0 : value < -0x1p31f ? -0x1p31f : value;
    return value >= 0x1p31f ? INT32_MAX : (int32_t)within;
}

AVX2 static inline uint32_t to_u32(float value) {
    return value >= 0x1p32f ? UINT32_MAX : value > 0 ? (uint32_t)value : 0;
}

AVX2 static inline int32_t double_to_s32(double value) {
    return (int32_t)(value >= INT32_MAX ? INT32_MAX : value > INT32_MIN ? value : INT32_MIN);
}

/* A NaN becomes the top bit alone, whenever 64 bits are involved. */
AVX2 static inline uint32_t double_to_u32(double value) {
    return isnan(value) ? 1U << 31
                        : (uint32_t)(value >= UINT32_MAX ? UINT32_MAX
                                     : value > 0         ? value
                                                         : 0);
}

AVX2 static inline int64_t to_s64(double value) {
    return value >= 0x1p63 ? INT64_MAX : value > -0x1p63 ? (int64_t)value : INT64_MIN;
}

/* There is no vector division of integers, but that of doubles is exact enough for 32 bits. */
AVX2 static inline uint32_t quotient_u32(uint32_t a, uint32_t b) {
    return (uint32_t)((double)a / b);
}

AVX2 static inline uint32_t quotient_s32(int32_t a, int32_t b) {
    return (int32_t)((double)a / b);
}

/* exp2() to 14 digits, as a whole power of two times Taylor's series for the rest. Beyond 256 in
 * either direction the result no longer changes. */
AVX2 static inline uint32_t power_of_two(uint32_t exponent) {
    static const double terms[] = {
        1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320, 1.0 / 5040, 1.0 / 720,
        1.0 / 120,      1.0 / 24,      1.0 / 6,      1.0 / 2,     1,          1};
    const double rounder = 0x1.8p52 + 1023; /* a sum with this ends in a double's exponent field */
    uint32_t size = exponent & INT32_MAX, most = 0x43800000;
    union {
        uint32_t bits;
        float value;
    } within = {exponent - size + (size < most ? size : most)};
    union {
        double value;
        uint64_t bits;
    } power = {within.value + rounder};
    double rest = (within.value - (power.value - rounder)) * M_LN2, sum = terms[0];
#pragma GCC unroll 11
    for (int i = 1; i < 12; i++)
        sum = fma(sum, rest, terms[i]);
    power.bits <<= 52;
    return single((float)(sum * power.value)) | (size > 0x7f800000 ? INT32_MAX : 0);
}

AVX2 static inline uint32_t permuted(uint64_t bytes, uint32_t selectors) {
    uint32_t result = 0;
    for (int i = 0; i < 4; i++, selectors >>= 4) {
        uint8_t byte = bytes >> 8 * (selectors & 7);
        result |= (uint32_t)(selectors & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
}

/* The bits that bfi replaces. */
AVX2 static inline uint32_t field(uint8_t position, uint8_t length) {
    return position < 32 ? (length < 32 ? (1u << length) - 1 : ~0u) << position : 0;
}

// clang-format off
LANEWISE(move_32, u32, u32, 1, a)
LANEWISE(move_64, u64, u64, 1, a)
LANEWISE(add_32, u32, u32, 2, a + b)
LANEWISE(add_64, u64, u64, 2, a + b)
LANEWISE(sub_32, u32, u32, 2, a - b)
LANEWISE(sub_64, u64, u64, 2, a - b)
LANEWISE(mul_32, u32, u32, 2, a * b)
LANEWISE(mul_64, u64, u64, 2, a * b)
LANEWISE(mad_32, u32, u32, 3, a * b + c)
LANEWISE(mad_64, u64, u64, 3, a * b + c)
LANEWISE(mul_hi_u32, u32, u32, 2, (uint64_t)a * b >> 32)
LANEWISE(mul_hi_s32, s32, s32, 2, (int64_t)a * b >> 32)
LANEWISE(mul_hi_u64, u64, u64, 2, (unsigned __int128)a * b >> 64)
LANEWISE(mul_hi_s64, s64, s64, 2, (__int128)a * b >> 64)
LANEWISE(mad_wide_u32, u64, u32, 3, (uint64_t)a * b + z->u64[i])
LANEWISE(mad_wide_s32, u64, s32, 3, (int64_t)a * b + z->u64[i])
LANEWISE(div_u32, u32, u32, 2, b ? quotient_u32(a, b) : ~0u)
LANEWISE(rem_u32, u32, u32, 2, b ? a - quotient_u32(a, b) * b : ~0u)
LANEWISE(div_u64, u64, u64, 2, b ? a / b : ~0ull)
LANEWISE(rem_u64, u64, u64, 2, b ? a % b : ~0ull)
LANEWISE(div_s32, u32, s32, 2, b == 0 ? ~0u : b == -1 ? -(uint32_t)a : quotient_s32(a, b))
LANEWISE(rem_s32, u32, s32, 2, b == 0 ? ~0u : b == -1 ? 0 : a - quotient_s32(a, b) * b)
LANEWISE(div_s64, u64, s64, 2, b == 0 ? ~0ull : b == -1 ? -(uint64_t)a : (uint64_t)(a / b))
LANEWISE(rem_s64, s64, s64, 2, b == 0 ? -1 : b == -1 ? 0 : a % b)
LANEWISE(neg_32, u32, u32, 1, -a)
LANEWISE(neg_64, u64, u64, 1, -a)
LANEWISE(abs_32, u32, u32, 1, (int32_t)a < 0 ? -a : a)
LANEWISE(abs_64, u64, u64, 1, (int64_t)a < 0 ? -a : a)
LANEWISE(min_u32, u32, u32, 2, a < b ? a : b)
LANEWISE(min_s32, s32, s32, 2, a < b ? a : b)
LANEWISE(min_u64, u64, u64, 2, a < b ? a : b)
LANEWISE(min_s64, s64, s64, 2, a < b ? a : b)
LANEWISE(max_u32, u32, u32, 2, a > b ? a : b)
LANEWISE(max_s32, s32, s32, 2, a > b ? a : b)
LANEWISE(max_u64, u64, u64, 2, a > b ? a : b)
LANEWISE(max_s64, s64, s64, 2, a > b ? a : b)

LANEWISE(and_32, u32, u32, 2, a & b)
LANEWISE(and_64, u64, u64, 2, a & b)
LANEWISE(or_32, u32, u32, 2, a | b)
LANEWISE(or_64, u64, u64, 2, a | b)
LANEWISE(xor_32, u32, u32, 2, a ^ b)
LANEWISE(xor_64, u64, u64, 2, a ^ b)
LANEWISE(not_32, u32, u32, 1, ~a)
LANEWISE(not_64, u64, u64, 1, ~a)
LANEWISE(shr_s32, s32, u32, 2, (int32_t)a >> (b < 31 ? b : 31))
LANEWISE(shl_64, u64, u32, 2, b < 64 ? x->u64[i] << b : 0)
LANEWISE(shr_u64, u64, u32, 2, b < 64 ? x->u64[i] >> b : 0)
LANEWISE(shr_s64, s64, u32, 2, x->s64[i] >> (b < 63 ? b : 63))
LANEWISE(shf_left, u32, u32, 3, b << (c & 31) | a >> 1 >> (~c & 31))
LANEWISE(shf_right, u32, u32, 3, a >> (c & 31) | b << 1 << (~c & 31))
LANEWISE(popc_32, u32, u32, 1, __builtin_popcount(a))
LANEWISE(popc_64, u32, u64, 1, __builtin_popcountll(a))
LANEWISE(clz_32, u32, u32, 1, a ? __builtin_clz(a) : 32)
LANEWISE(prmt_32, u32, u32, 3, permuted((uint64_t)b << 32 | a, c))
LANEWISE(bfi_32, u32, u32, 3, b ^ ((b ^ a << (c & 31)) & field(c, w->u32[i])))

LANEWISE(div_f32, u32, f32, 2, single(a / b))
LANEWISE(div_approx_f32, u32, f32, 2, single(a / (fabsf(b) > 0x1p126f ? b * INFINITY : b)))
LANEWISE(rcp_f32, u32, f32, 1, single(1 / a))
LANEWISE(sqrt_f32, u32, f32, 1, single(sqrtf(a)))
LANEWISE(rsqrt_f32, u32, f32, 1, single(1 / sqrt((double)a)))
LANEWISE(ex2_f32, u32, u32, 1, power_of_two(a))
LANEWISE(lg2_f32, u32, f32, 1, single(log2((double)a)))
LANEWISE(sin_f32, u32, f32, 1, single(sin((double)a)))
LANEWISE(cos_f32, u32, f32, 1, single(cos((double)a)))
LANEWISE(neg_f32, u32, f32, 1, single(-a))
LANEWISE(abs_f32, u32, f32, 1, single(fabsf(a)))
LANEWISE(min_f32, u32, f32, 2, least(a, b))
LANEWISE(max_f32, u32, f32, 2, greatest(a, b))
LANEWISE(copysign_f32, u32, u32, 2, (a & 1U << 31) | (b & INT32_MAX))
LANEWISE(add_f64, f64, f64, 2, a + b)
LANEWISE(sub_f64, f64, f64, 2, a - b)
LANEWISE(mul_f64, f64, f64, 2, a * b)
LANEWISE(fma_f64, f64, f64, 3, fma(a, b, c))
LANEWISE(fms_f64, f64, f64, 3, fma(a, b, isnan(c) ? c : -c))
LANEWISE(fnma_f64, f64, f64, 3, fma(isnan(a) ? a : -a, b, c))
LANEWISE(div_f64, f64, f64, 2, a / b)
LANEWISE(rcp_f64, f64, f64, 1, 1 / a)
LANEWISE(sqrt_f64, f64, f64, 1, sqrt(a))
LANEWISE(neg_f64, f64, f64, 1, isnan(a) ? a + a : -a)
LANEWISE(abs_f64, f64, f64, 1, isnan(a) ? a + a : fabs(a))
LANEWISE(min_f64, f64, f64, 2, preferred(a, b, a == b ? x->s64[i] < 0 : a < b))
LANEWISE(max_f64, f64, f64, 2, preferred(a, b, a == b ? x->s64[i] >= 0 : a > b))
LANEWISE(copysign_f64, u64, u64, 2, (a & 1ULL << 63) | (b & INT64_MAX))

LANEWISE(u32_from_64, u32, u64, 1, a)
LANEWISE(u64_from_u32, u64, u32, 1, a)
LANEWISE(s64_from_s32, s64, s32, 1, a)
LANEWISE(f32_from_s32, f32, s32, 1, a)
LANEWISE(f32_from_u32, f32, u32, 1, a)
LANEWISE(f64_from_s32, f64, s32, 1, a)
LANEWISE(f64_from_u32, f64, u32, 1, a)
LANEWISE(f64_from_s64, f64, s64, 1, a)
LANEWISE(f64_from_u64, f64, u64, 1, a)
LANEWISE(f32_from_s64, f32, s64, 1, a)
LANEWISE(f32_from_u64, f32, u64, 1, a)
LANEWISE(f64_from_f32, f64, f32, 1, a)
LANEWISE(f32_from_f64, f32, f64, 1, a)
LANEWISE(f32_from_f32, u32, f32, 1, single(a))
LANEWISE(f32_nearest, u32, f32, 1, single(nearbyintf(a)))
LANEWISE(f32_truncated, u32, f32, 1, single(truncf(a)))
LANEWISE(f32_floor, u32, f32, 1, single(floorf(a)))
LANEWISE(f32_ceiling, u32, f32, 1, single(ceilf(a)))
LANEWISE(f64_nearest, f64, f64, 1, nearbyint(a))
LANEWISE(f64_truncated, f64, f64, 1, trunc(a))
LANEWISE(f64_floor, f64, f64, 1, floor(a))
LANEWISE(f64_ceiling, f64, f64, 1, ceil(a))
LANEWISE(s32_floor_f32, s32, f32, 1, to_s32(floorf(a)))
LANEWISE(s32_nearest_f32, s32, f32, 1, to_s32(nearbyintf(a)))
LANEWISE(u32_from_f32, u32, f32, 1, to_u32(a))
LANEWISE(s32_from_f64, s32, f64, 1, double_to_s32(a))
LANEWISE(s32_nearest_f64, s32, f64, 1, double_to_s32(nearbyint(a)))
LANEWISE(u32_from_f64, u32, f64, 1, double_to_u32(a))
LANEWISE(s64_from_f32, s64, f32, 1, to_s64(a))
LANEWISE(s64_from_f64, s64, f64, 1, to_s64(a))
// clang-format on

/* A quotient does not depend on .approx, but for the largest divisors. */
WARP_FUNCTION(any_div_f32) {
    bool is_approximate = operation->instruction->flags & PTX_MOD_APPROX;
    return (is_approximate ? div_approx_f32 : div_f32)(operation, result, x, y, z, w);
}

const struct shortcut alu_arithmetic_shortcuts[] = {
    {PTX_MOV, TYPES_32 | TYPES_F32, .run = move_32, .ignores_high_bits = true},
    {PTX_MOV, TYPES_64 | TYPES_F64, .run = move_64},
    {PTX_ADD, TYPES_32, .run = add_32, .ignores_high_bits = true},
    {PTX_ADD, TYPES_64, .run = add_64},
    {PTX_SUB, TYPES_32, .run = sub_32, .ignores_high_bits = true},
    {PTX_SUB, TYPES_64, .run = sub_64},
    {PTX_MUL, TYPES_32, .run = mul_32, .mode = PTX_MODE_LO},
    {PTX_MUL, TYPES_64, .run = mul_64, .mode = PTX_MODE_LO},
    {PTX_MAD, TYPES_32, .run = mad_32, .mode = PTX_MODE_LO},
    {PTX_MAD, TYPES_64, .run = mad_64, .mode = PTX_MODE_LO},
    {PTX_MUL, TYPES_U32, .run = mul_hi_u32, .mode = PTX_MODE_HI},
    {PTX_MUL, TYPES_S32, .run = mul_hi_s32, .mode = PTX_MODE_HI},
    {PTX_MUL, TYPES_U64, .run = mul_hi_u64, .mode = PTX_MODE_HI},
    {PTX_MUL, TYPES_S64, .run = mul_hi_s64, .mode = PTX_MODE_HI},
    {PTX_MAD, TYPES_U32, .run = mad_wide_u32, .mode = PTX_MODE_WIDE},
    {PTX_MAD, TYPES_S32, .run = mad_wide_s32, .mode = PTX_MODE_WIDE},
    {PTX_DIV, TYPES_U32, .run = div_u32},
    {PTX_DIV, TYPES_S32, .run = div_s32},
    {PTX_DIV, TYPES_U64, .run = div_u64},
    {PTX_DIV, TYPES_S64, .run = div_s64},
    {PTX_REM, TYPES_U32, .run = rem_u32},
    {PTX_REM, TYPES_S32, .run = rem_s32},
    {PTX_REM, TYPES_U64, .run = rem_u64},
    {PTX_REM, TYPES_S64, .run = rem_s64},
    {PTX_NEG, TYPES_32, .run = neg_32, .ignores_high_bits = true},
    {PTX_NEG, TYPES_64, .run = neg_64},
    {PTX_ABS, TYPES_S32, .run = abs_32},
    {PTX_ABS, TYPES_S64, .run = abs_64},
    {PTX_MIN, TYPES_U32, .run = min_u32},
    {PTX_MIN, TYPES_S32, .run = min_s32},
    {PTX_MIN, TYPES_U64, .run = min_u64},
    {PTX_MIN, TYPES_S64, .run = min_s64},
    {PTX_MAX, TYPES_U32, .run = max_u32},
    {PTX_MAX, TYPES_S32, .run = max_s32},
    {PTX_MAX, TYPES_U64, .run = max_u64},
    {PTX_MAX, TYPES_S64, .run = max_s64},

    {PTX_AND, TYPES_32, .run = and_32, .ignores_high_bits = true},
    {PTX_AND, TYPES_64, .run = and_64},
    {PTX_OR, TYPES_32, .run = or_32, .ignores_high_bits = true},
    {PTX_OR, TYPES_64, .run = or_64},
    {PTX_XOR, TYPES_32, .run = xor_32, .ignores_high_bits = true},
    {PTX_XOR, TYPES_64, .run = xor_64},
    {PTX_NOT, TYPES_32, .run = not_32, .ignores_high_bits = true},
    {PTX_NOT, TYPES_64, .run = not_64},
    {PTX_SHL, TYPES_64, .run = shl_64},
    {PTX_SHR, TYPES_S32, .run = shr_s32},
    {PTX_SHR, TYPES_U64, .run = shr_u64},
    {PTX_SHR, TYPES_S64, .run = shr_s64},
    {PTX_SHF, TYPES_U32, .run = shf_left, .mode = PTX_MODE_LEFT},
    {PTX_SHF, TYPES_U32, .run = shf_right, .mode = PTX_MODE_RIGHT},
    {PTX_POPC, TYPES_U32, .run = popc_32},
    {PTX_POPC, TYPES_U64, .run = popc_64},
    {PTX_CLZ, TYPES_U32, .run = clz_32},
    {PTX_PRMT, TYPES_U32, .run = prmt_32},
    {PTX_BFI, TYPES_U32, .run = bfi_32},

    {PTX_DIV, TYPES_F32, .run = any_div_f32},
    {PTX_RCP, TYPES_F32, .run = rcp_f32},
    {PTX_SQRT, TYPES_F32, .run = sqrt_f32},
    {PTX_RSQRT, TYPES_F32, .run = rsqrt_f32},
    {PTX_EX2, TYPES_F32, .run = ex2_f32},
    {PTX_LG2, TYPES_F32, .run = lg2_f32},
    {PTX_SIN, TYPES_F32, .run = sin_f32},
    {PTX_COS, TYPES_F32, .run = cos_f32},
    {PTX_NEG, TYPES_F32, .run = neg_f32},
    {PTX_ABS, TYPES_F32, .run = abs_f32},
    {PTX_MIN, TYPES_F32, .run = min_f32},
    {PTX_MAX, TYPES_F32, .run = max_f32},
    {PTX_COPYSIGN, TYPES_F32, .run = copysign_f32},
    {PTX_ADD, TYPES_F64, .run = add_f64},
    {PTX_SUB, TYPES_F64, .run = sub_f64},
    {PTX_MUL, TYPES_F64, .run = mul_f64},
    {PTX_FMA, TYPES_F64, .run = fma_f64},
    {PTX_FMS, TYPES_F64, .run = fms_f64},
    {PTX_FNMA, TYPES_F64, .run = fnma_f64},
    {PTX_DIV, TYPES_F64, .run = div_f64},
    {PTX_RCP, TYPES_F64, .run = rcp_f64},
    {PTX_SQRT, TYPES_F64, .run = sqrt_f64},
    {PTX_NEG, TYPES_F64, .run = neg_f64},
    {PTX_ABS, TYPES_F64, .run = abs_f64},
    {PTX_MIN, TYPES_F64, .run = min_f64},
    {PTX_MAX, TYPES_F64, .run = max_f64},
    {PTX_COPYSIGN, TYPES_F64, .run = copysign_f64},

    {PTX_CVT, TYPES_32, .run = move_32, .source_types = TYPES_32},
    {PTX_CVT, TYPES_64, .run = move_64, .source_types = TYPES_64},
    {PTX_CVT, TYPES_32, .run = u32_from_64, .source_types = TYPES_64},
    {PTX_CVT, TYPES_64, .run = u64_from_u32, .source_types = TYPES_U32},
    {PTX_CVT, TYPES_64, .run = s64_from_s32, .source_types = TYPES_S32},
    {PTX_CVT, TYPES_F32, .run = f32_from_s32, .source_types = TYPES_S32},
    {PTX_CVT, TYPES_F32, .run = f32_from_u32, .source_types = TYPES_U32},
    {PTX_CVT, TYPES_F64, .run = f64_from_s32, .source_types = TYPES_S32},
    {PTX_CVT, TYPES_F64, .run = f64_from_u32, .source_types = TYPES_U32},
    {PTX_CVT, TYPES_F64, .run = f64_from_s64, .source_types = TYPES_S64},
    {PTX_CVT, TYPES_F64, .run = f64_from_u64, .source_types = TYPES_U64},
    {PTX_CVT, TYPES_F32, .run = f32_from_s64, .source_types = TYPES_S64},
    {PTX_CVT, TYPES_F32, .run = f32_from_u64, .source_types = TYPES_U64},
    {PTX_CVT, TYPES_F64, .run = f64_from_f32, .source_types = TYPES_F32},
    {PTX_CVT, TYPES_F32, .run = f32_from_f64, .source_types = TYPES_F64},
    {PTX_CVT, TYPES_F32, .run = f32_from_f32, .source_types = TYPES_F32},
    {PTX_CVT, TYPES_F32, .run = f32_nearest, .source_types = TYPES_F32, .rounding = PTX_RNI},
    {PTX_CVT, TYPES_F32, .run = f32_truncated, .source_types = TYPES_F32, .rounding = PTX_RZI},
    {PTX_CVT, TYPES_F32, .run = f32_floor, .source_types = TYPES_F32, .rounding = PTX_RMI},
    {PTX_CVT, TYPES_F32, .run = f32_ceiling, .source_types = TYPES_F32, .rounding = PTX_RPI},
    {PTX_CVT, TYPES_F64, .run = f64_nearest, .source_types = TYPES_F64, .rounding = PTX_RNI},
    {PTX_CVT, TYPES_F64, .run = f64_truncated, .source_types = TYPES_F64, .rounding = PTX_RZI},
    {PTX_CVT, TYPES_F64, .run = f64_floor, .source_types = TYPES_F64, .rounding = PTX_RMI},
    {PTX_CVT, TYPES_F64, .run = f64_ceiling, .source_types = TYPES_F64, .rounding = PTX_RPI},
    {PTX_CVT, TYPES_S32, .run = s32_floor_f32, .source_types = TYPES_F32, .rounding = PTX_RMI},
    {PTX_CVT, TYPES_S32, .run = s32_nearest_f32, .source_types = TYPES_F32, .rounding = PTX_RNI},
    {PTX_CVT, TYPES_U32, .run = u32_from_f32, .source_types = TYPES_F32, .rounding = PTX_RZI},
    {PTX_CVT, TYPES_S32, .run = s32_from_f64, .source_types = TYPES_F64, .rounding = PTX_RZI},
    {PTX_CVT, TYPES_S32, .run = s32_nearest_f64, .source_types = TYPES_F64, .rounding = PTX_RNI},
    {PTX_CVT, TYPES_U32, .run = u32_from_f64, .source_types = TYPES_F64, .rounding = PTX_RZI},
    {PTX_CVT, TYPES_S64, .run = s64_from_f32, .source_types = TYPES_F32, .rounding = PTX_RZI},
    {PTX_CVT, TYPES_S64, .run = s64_from_f64, .source_types = TYPES_F64, .rounding = PTX_RZI},
    {0},
};
