/* Whole-warp code that makes or uses predicates. A compiler does not turn a loop into a mask of
 * bits, or back, so this uses intrinsics. */
#include "vgpu/alu/shortcuts.h"

#include <immintrin.h>

/* Defines setp as an expression in a and b, two `vector`s of `count` lanes, whose value has a bit
 * for each lane. vectorised.c gets the other comparisons by swapping and inverting these. */
#define COMPARISON(name, vector, count, expression)                                                \
    WARP_FUNCTION(name) {                                                                          \
        const union lanes *x = operands[operation->swapped], *y = operands[!operation->swapped];   \
        uint32_t mask = 0;                                                                         \
        for (int i = 0; i < WARP_SIZE / (count); i++) {                                            \
            vector a = ((const vector *)x)[i], b = ((const vector *)y)[i];                         \
            mask |= (uint32_t)(expression) << i * (count);                                         \
        }                                                                                          \
        results[0]->mask = mask ^ operation->inverted;                                             \
    }

AVX2 static inline int signs_32(__m256i lanes) {
    return _mm256_movemask_ps(_mm256_castsi256_ps(lanes));
}

AVX2 static inline int signs_64(__m256i lanes) {
    return _mm256_movemask_pd(_mm256_castsi256_pd(lanes));
}

/* AVX2 orders only signed integers. Where the signs differ, the unsigned order is the reverse. */
// clang-format off
COMPARISON(eq_32, __m256i, 8, signs_32(_mm256_cmpeq_epi32(a, b)))
COMPARISON(gt_s32, __m256i, 8, signs_32(_mm256_cmpgt_epi32(a, b)))
COMPARISON(gt_u32, __m256i, 8, signs_32(_mm256_cmpgt_epi32(a, b) ^ a ^ b))
COMPARISON(eq_64, __m256i, 4, signs_64(_mm256_cmpeq_epi64(a, b)))
COMPARISON(gt_s64, __m256i, 4, signs_64(_mm256_cmpgt_epi64(a, b)))
COMPARISON(gt_u64, __m256i, 4, signs_64(_mm256_cmpgt_epi64(a, b) ^ a ^ b))
COMPARISON(eq_f32, __m256, 8, _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_EQ_OQ)))
COMPARISON(gt_f32, __m256, 8, _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_GT_OQ)))
COMPARISON(ge_f32, __m256, 8, _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_GE_OQ)))
COMPARISON(num_f32, __m256, 8, _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_ORD_Q)))
COMPARISON(eq_f64, __m256d, 4, _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_EQ_OQ)))
COMPARISON(gt_f64, __m256d, 4, _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_GT_OQ)))
COMPARISON(ge_f64, __m256d, 4, _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_GE_OQ)))
COMPARISON(num_f64, __m256d, 4, _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_ORD_Q)))
// clang-format on

/* A blend looks at sign bits, so each lane shifts its bit of the mask up there. */
WARP_FUNCTION(select_32) {
    const __m256 *a = (const __m256 *)operands[0], *b = (const __m256 *)operands[1];
    __m256 *result = (__m256 *)results[0];
    __m256i shifts = _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24);
    __m256i mask = _mm256_set1_epi32((int)operands[2]->mask);
    for (int i = 0; i < WARP_SIZE / 8; i++, mask = _mm256_srli_epi32(mask, 8))
        result[i] =
            _mm256_blendv_ps(b[i], a[i], _mm256_castsi256_ps(_mm256_sllv_epi32(mask, shifts)));
}

WARP_FUNCTION(select_64) {
    const __m256d *a = (const __m256d *)operands[0], *b = (const __m256d *)operands[1];
    __m256d *result = (__m256d *)results[0];
    __m256i shifts = _mm256_setr_epi64x(63, 62, 61, 60);
    __m256i mask = _mm256_set1_epi64x(operands[2]->mask);
    for (int i = 0; i < WARP_SIZE / 4; i++, mask = _mm256_srli_epi64(mask, 4))
        result[i] =
            _mm256_blendv_pd(b[i], a[i], _mm256_castsi256_pd(_mm256_sllv_epi64(mask, shifts)));
}

WARP_FUNCTION(move_predicate) {
    results[0]->mask = operands[0]->mask;
}

WARP_FUNCTION(not_predicate) {
    results[0]->mask = ~operands[0]->mask;
}

WARP_FUNCTION(and_predicates) {
    results[0]->mask = operands[0]->mask & operands[1]->mask;
}

WARP_FUNCTION(or_predicates) {
    results[0]->mask = operands[0]->mask | operands[1]->mask;
}

WARP_FUNCTION(xor_predicates) {
    results[0]->mask = operands[0]->mask ^ operands[1]->mask;
}

const struct shortcut alu_predicate_shortcuts[] = {
    {PTX_SETP, TYPES_32, .run = eq_32, .comparison = PTX_EQ},
    {PTX_SETP, TYPES_S32, .run = gt_s32, .comparison = PTX_GT},
    {PTX_SETP, TYPES_U32, .run = gt_u32, .comparison = PTX_GT},
    {PTX_SETP, TYPES_64, .run = eq_64, .comparison = PTX_EQ},
    {PTX_SETP, TYPES_S64, .run = gt_s64, .comparison = PTX_GT},
    {PTX_SETP, TYPES_U64, .run = gt_u64, .comparison = PTX_GT},
    {PTX_SETP, TYPES_F32, .run = eq_f32, .comparison = PTX_EQ},
    {PTX_SETP, TYPES_F32, .run = gt_f32, .comparison = PTX_GT},
    {PTX_SETP, TYPES_F32, .run = ge_f32, .comparison = PTX_GE},
    {PTX_SETP, TYPES_F32, .run = num_f32, .comparison = PTX_NUM},
    {PTX_SETP, TYPES_F64, .run = eq_f64, .comparison = PTX_EQ},
    {PTX_SETP, TYPES_F64, .run = gt_f64, .comparison = PTX_GT},
    {PTX_SETP, TYPES_F64, .run = ge_f64, .comparison = PTX_GE},
    {PTX_SETP, TYPES_F64, .run = num_f64, .comparison = PTX_NUM},
    {PTX_SELP, TYPES_32 | TYPES_F32, .run = select_32, .ignores_high_bits = true},
    {PTX_SELP, TYPES_64 | TYPES_F64, .run = select_64},
    {PTX_MOV, TYPES_PRED, .run = move_predicate},
    {PTX_NOT, TYPES_PRED, .run = not_predicate},
    {PTX_AND, TYPES_PRED, .run = and_predicates},
    {PTX_OR, TYPES_PRED, .run = or_predicates},
    {PTX_XOR, TYPES_PRED, .run = xor_predicates},
    {0},
};
