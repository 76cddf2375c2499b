/* The commonest arithmetic, for which intrinsics are much shorter than what a compiler makes of a
 * loop. */
#include "vgpu/alu/shortcuts.h"
#include "vgpu/octets.h"

/* The hardware has one NaN for them all. */
AVX2 __attribute__((cold, noinline)) static bool unify_nans(union lanes *lanes) {
    for (int i = 0; i < WARP_SIZE; i++)
        lanes->u32[i] = lanes->f32[i] == lanes->f32[i] ? lanes->u32[i] : INT32_MAX;
    return false;
}

/* Defines a function that makes each float of the result of an expression in a and b. */
#define FLOATWISE(name, expression)                                                                \
    WARP_FUNCTION(name) {                                                                          \
        __m256 values[OCTETS];                                                                     \
        for (int i = 0; i < OCTETS; i++) {                                                         \
            __m256 a = ((const __m256 *)x)[i], b = ((const __m256 *)y)[i];                         \
            ((__m256 *)result)[i] = values[i] = (expression);                                      \
        }                                                                                          \
        return are_finite(values) || unify_nans(result);                                           \
    }

// clang-format off
FLOATWISE(add_f32, a + b)
FLOATWISE(sub_f32, a - b)
FLOATWISE(mul_f32, a * b)
FLOATWISE(fma_f32, _mm256_fmadd_ps(a, b, ((const __m256 *)z)[i]))
FLOATWISE(fms_f32, _mm256_fmsub_ps(a, b, ((const __m256 *)z)[i]))
FLOATWISE(fnma_f32, _mm256_fnmadd_ps(a, b, ((const __m256 *)z)[i]))
// clang-format on

/* As in PTX, a distance over 31 gives 0. */
WARP_FUNCTION(shl_32) {
    for (int i = 0; i < OCTETS; i++)
        ((__m256i *)result)[i] =
            _mm256_sllv_epi32(((const __m256i *)x)[i], ((const __m256i *)y)[i]);
    return false;
}

WARP_FUNCTION(shr_u32) {
    for (int i = 0; i < OCTETS; i++)
        ((__m256i *)result)[i] =
            _mm256_srlv_epi32(((const __m256i *)x)[i], ((const __m256i *)y)[i]);
    return false;
}

AVX2 static inline __m256i widened(const union lanes *lanes, int quartet) {
    return _mm256_cvtepu32_epi64(((const __m128i *)lanes)[quartet]);
}

WARP_FUNCTION(mul_wide_s32) {
    for (int i = 0; i < 2 * OCTETS; i++)
        ((__m256i *)result)[i] = _mm256_mul_epi32(widened(x, i), widened(y, i));
    return false;
}

WARP_FUNCTION(mul_wide_u32) {
    for (int i = 0; i < 2 * OCTETS; i++)
        ((__m256i *)result)[i] = _mm256_mul_epu32(widened(x, i), widened(y, i));
    return false;
}

/* The processor gives INT32_MIN for all that does not fit. A GPU gives INT32_MAX for what is too
 * large, and 0 for a NaN. */
WARP_FUNCTION(s32_from_f32) {
    for (int i = 0; i < OCTETS; i++) {
        __m256 a = ((const __m256 *)x)[i];
        __m256i is_large = (__m256i)_mm256_cmp_ps(a, _mm256_set1_ps(0x1p31f), _CMP_GE_OQ);
        ((__m256i *)result)[i] =
            (_mm256_cvttps_epi32(a) ^ is_large) & (__m256i)_mm256_cmp_ps(a, a, _CMP_ORD_Q);
    }
    return false;
}

const struct shortcut alu_common_shortcuts[] = {
    {PTX_ADD, TYPES_F32, .run = add_f32},
    {PTX_SUB, TYPES_F32, .run = sub_f32},
    {PTX_MUL, TYPES_F32, .run = mul_f32},
    {PTX_FMA, TYPES_F32, .run = fma_f32},
    {PTX_FMS, TYPES_F32, .run = fms_f32},
    {PTX_FNMA, TYPES_F32, .run = fnma_f32},
    {PTX_SHL, TYPES_32, .run = shl_32, .ignores_high_bits = true},
    {PTX_SHR, TYPES_U32, .run = shr_u32},
    {PTX_MUL, TYPES_S32, .run = mul_wide_s32, .mode = PTX_MODE_WIDE},
    {PTX_MUL, TYPES_U32, .run = mul_wide_u32, .mode = PTX_MODE_WIDE},
    {PTX_CVT, TYPES_S32, .run = s32_from_f32, .source_types = TYPES_F32, .rounding = PTX_RZI},
    {0},
};
