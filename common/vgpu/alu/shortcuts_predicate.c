/* Whole-warp code that makes or uses predicates. A compiler does not turn a loop into a mask of
 * bits, or back, so this uses intrinsics. */
#include "vgpu/alu/shortcuts.h"

#include "vgpu/octets.h"

/* Defines setp as an expression in a and b, two `vector`s of `count` lanes, whose value has each
 * lane's answer in its sign. vectorised.c gets the other comparisons by swapping and inverting. */
#define COMPARISON(name, vector, count, expression)                                                \
    WARP_FUNCTION(name) {                                                                          \
        const union lanes *left = operation->swapped ? y : x, *right = operation->swapped ? x : y; \
        __m256i answers[WARP_SIZE / (count)];                                                      \
        for (int i = 0; i < WARP_SIZE / (count); i++) {                                            \
            vector a = ((const vector *)left)[i], b = ((const vector *)right)[i];                  \
            answers[i] = (__m256i)(expression);                                                    \
        }                                                                                          \
        result->mask = ((count) == 8 ? lanes_where(answers) : wide_lanes_where(answers)) ^         \
                       operation->inverted;                                                        \
        return false;                                                                              \
    }

AVX2 static inline uint32_t wide_lanes_where(const __m256i is[2 * OCTETS]) {
    uint32_t lanes = 0;
    for (int i = 0; i < 2 * OCTETS; i++)
        lanes |= (uint32_t)_mm256_movemask_pd(_mm256_castsi256_pd(is[i])) << 4 * i;
    return lanes;
}

/* AVX2 orders only signed integers. Where the signs differ, the unsigned order is the reverse. */
// clang-format off
COMPARISON(eq_32, __m256i, 8, _mm256_cmpeq_epi32(a, b))
COMPARISON(gt_s32, __m256i, 8, _mm256_cmpgt_epi32(a, b))
COMPARISON(gt_u32, __m256i, 8, _mm256_cmpgt_epi32(a, b) ^ a ^ b)
COMPARISON(eq_64, __m256i, 4, _mm256_cmpeq_epi64(a, b))
COMPARISON(gt_s64, __m256i, 4, _mm256_cmpgt_epi64(a, b))
COMPARISON(gt_u64, __m256i, 4, _mm256_cmpgt_epi64(a, b) ^ a ^ b)
COMPARISON(eq_f32, __m256, 8, _mm256_cmp_ps(a, b, _CMP_EQ_OQ))
COMPARISON(gt_f32, __m256, 8, _mm256_cmp_ps(a, b, _CMP_GT_OQ))
COMPARISON(ge_f32, __m256, 8, _mm256_cmp_ps(a, b, _CMP_GE_OQ))
COMPARISON(num_f32, __m256, 8, _mm256_cmp_ps(a, b, _CMP_ORD_Q))
COMPARISON(eq_f64, __m256d, 4, _mm256_cmp_pd(a, b, _CMP_EQ_OQ))
COMPARISON(gt_f64, __m256d, 4, _mm256_cmp_pd(a, b, _CMP_GT_OQ))
COMPARISON(ge_f64, __m256d, 4, _mm256_cmp_pd(a, b, _CMP_GE_OQ))
COMPARISON(num_f64, __m256d, 4, _mm256_cmp_pd(a, b, _CMP_ORD_Q))
// clang-format on

/* A blend looks at sign bits, so each lane shifts its bit of the mask up there. */
WARP_FUNCTION(select_32) {
    const __m256 *a = (const __m256 *)x, *b = (const __m256 *)y;
    __m256 *chosen = (__m256 *)result;
    __m256i shifts = _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24);
    __m256i mask = _mm256_set1_epi32((int)z->mask);
    for (int i = 0; i < WARP_SIZE / 8; i++, mask = _mm256_srli_epi32(mask, 8))
        chosen[i] =
            _mm256_blendv_ps(b[i], a[i], _mm256_castsi256_ps(_mm256_sllv_epi32(mask, shifts)));
    return false;
}

WARP_FUNCTION(select_64) {
    const __m256d *a = (const __m256d *)x, *b = (const __m256d *)y;
    __m256d *chosen = (__m256d *)result;
    __m256i shifts = _mm256_setr_epi64x(63, 62, 61, 60);
    __m256i mask = _mm256_set1_epi64x(z->mask);
    for (int i = 0; i < WARP_SIZE / 4; i++, mask = _mm256_srli_epi64(mask, 4))
        chosen[i] =
            _mm256_blendv_pd(b[i], a[i], _mm256_castsi256_pd(_mm256_sllv_epi64(mask, shifts)));
    return false;
}

WARP_FUNCTION(move_predicate) {
    result->mask = x->mask;
    return false;
}

WARP_FUNCTION(not_predicate) {
    result->mask = ~x->mask;
    return false;
}

WARP_FUNCTION(and_predicates) {
    result->mask = x->mask & y->mask;
    return false;
}

WARP_FUNCTION(or_predicates) {
    result->mask = x->mask | y->mask;
    return false;
}

WARP_FUNCTION(xor_predicates) {
    result->mask = x->mask ^ y->mask;
    return false;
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
