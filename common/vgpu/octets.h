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

/** Whether any of the @p words, taken as a float, is an infinity or a NaN. */
AVX2 INLINE bool any_is_not_finite(const __m256i words[OCTETS]) {
    __m256i exponent = _mm256_set1_epi32(0x7f800000), most = words[0] & exponent;
    for (int i = 1; i < OCTETS; i++)
        most = _mm256_max_epu32(most, words[i] & exponent);
    return _mm256_movemask_epi8(_mm256_cmpeq_epi32(most, exponent));
}

#endif
