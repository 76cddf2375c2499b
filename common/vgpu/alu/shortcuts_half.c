/* Whole-warp half precision, by way of single precision, eight lanes at a time. */
#include "vgpu/alu/shortcuts.h"

#include <immintrin.h>

enum { GROUPS = WARP_SIZE / 8 };

/* The low or the high half of each lane in one group. */
AVX2 static inline __m256 load(const union lanes *lanes, int group, bool is_high) {
    __m256i words = _mm256_srli_epi32(((const __m256i *)lanes)[group], 16 * is_high);
    words = _mm256_and_si256(words, _mm256_set1_epi32(0xffff));
    return _mm256_cvtph_ps(
        _mm_packus_epi32(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1)));
}

AVX2 static inline __m256 with_one_nan(__m256 values) {
    return _mm256_blendv_ps(values, _mm256_castsi256_ps(_mm256_set1_epi32(INT32_MAX)),
                            _mm256_cmp_ps(values, values, _CMP_UNORD_Q));
}

AVX2 static inline __m256i to_halves(__m256 values) {
    return _mm256_cvtepu16_epi32(_mm256_cvtps_ph(with_one_nan(values), _MM_FROUND_CUR_DIRECTION));
}

/* As in real.c: an inexact sum gets an odd last bit, so that it may be rounded again. */
AVX2 static inline __m256 sum_rounded_to_odd(__m256 x, __m256 y) {
    __m256 sum = x + y, y_part = sum - x, error = (x - (sum - y_part)) + (y - y_part);
    __m256i is_inexact = (__m256i)_mm256_cmp_ps(error, _mm256_setzero_ps(), _CMP_NEQ_OQ);
    __m256i went_outward = _mm256_srai_epi32((__m256i)sum ^ (__m256i)error, 31) & is_inexact;
    return (__m256)(_mm256_add_epi32((__m256i)sum, went_outward) |
                    _mm256_srli_epi32(is_inexact, 31));
}

/* The product of two halves is exact as a float. */
AVX2 static inline __m256 calculate(enum ptx_opcode opcode, const union lanes *const operands[],
                                    int group, bool is_high) {
    __m256 a = load(operands[0], group, is_high), b = load(operands[1], group, is_high);
    if (opcode == PTX_ADD || opcode == PTX_SUB || opcode == PTX_MUL)
        return opcode == PTX_ADD ? a + b : opcode == PTX_SUB ? a - b : a * b;
    __m256 c = load(operands[2], group, is_high);
    return sum_rounded_to_odd(opcode == PTX_FNMA ? -a * b : a * b, opcode == PTX_FMS ? -c : c);
}

WARP_FUNCTION(arithmetic) {
    const struct ptx_instruction *instruction = operation->instruction;
    const union lanes *operands[] = {x, y, z};
    for (int group = 0; group < GROUPS; group++) {
        __m256i halves = to_halves(calculate(instruction->opcode, operands, group, false));
        if (instruction->types[0] == PTX_F16X2)
            halves |= _mm256_slli_epi32(
                to_halves(calculate(instruction->opcode, operands, group, true)), 16);
        ((__m256i *)result)[group] = halves;
    }
    return false;
}

WARP_FUNCTION(f32_from_f16) {
    for (int group = 0; group < GROUPS; group++)
        ((__m256 *)result)[group] = with_one_nan(load(x, group, false));
    return false;
}

WARP_FUNCTION(f16_from_f32) {
    for (int group = 0; group < GROUPS; group++)
        ((__m256i *)result)[group] = to_halves(((const __m256 *)x)[group]);
    return false;
}

enum { F16 = 1 << PTX_F16, F16_OR_PAIR = F16 | 1 << PTX_F16X2 };

const struct shortcut alu_half_shortcuts[] = {
    {PTX_ADD, F16_OR_PAIR, .run = arithmetic},
    {PTX_SUB, F16_OR_PAIR, .run = arithmetic},
    {PTX_MUL, F16_OR_PAIR, .run = arithmetic},
    {PTX_FMA, F16_OR_PAIR, .run = arithmetic},
    {PTX_FMS, F16_OR_PAIR, .run = arithmetic},
    {PTX_FNMA, F16_OR_PAIR, .run = arithmetic},
    {PTX_CVT, TYPES_F32, .run = f32_from_f16, .source_types = F16},
    {PTX_CVT, F16, .run = f16_from_f32, .source_types = TYPES_F32},
    {0},
};
