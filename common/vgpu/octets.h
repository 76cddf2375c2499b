/** @file
 *  An *octet* is eight neighbouring lanes, whose words fill an AVX2 register. These turn a set of
 *  lanes into such registers, and back.
 */
#ifndef CUCLINIC_VGPU_OCTETS_H
#define CUCLINIC_VGPU_OCTETS_H

#include "vgpu/lane_sets.h"

#include <immintrin.h>

/** Octets in a warp. */
enum { OCTETS = 4 };

/** Every lane but the first of each octet. */
#define WITHIN_OCTETS 0xfefefefeU

/** All ones in those of eight lanes whose bits are the lowest of @p lanes. */
AVX2 INLINE __m256i octet_mask(uint32_t lanes) {
    __m256i bits = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
    return _mm256_cmpeq_epi32(_mm256_set1_epi32(lanes) & bits, bits);
}

/** The lanes whose words in @p is are negative. */
AVX2 INLINE uint32_t lanes_where(const __m256i is[OCTETS]) {
    __m256i bytes =
        _mm256_packs_epi16(_mm256_packs_epi32(is[0], is[1]), _mm256_packs_epi32(is[2], is[3]));
    return _mm256_movemask_epi8(
        _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
}

/** Whether four octets of floats are all finite. It may also say no if some are very large. */
AVX2 INLINE bool are_finite(const __m256 values[OCTETS]) {
    __m256 sum = (values[0] + values[1]) + (values[2] + values[3]);
    return !_mm256_movemask_ps(_mm256_cmp_ps(sum, sum * _mm256_setzero_ps(), _CMP_UNORD_Q));
}

#endif
