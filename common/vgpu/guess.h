/** @file
 *  Finding the shape and the region of an access, and testing whether a guess at them still holds.
 */
#ifndef CUCLINIC_VGPU_GUESS_H
#define CUCLINIC_VGPU_GUESS_H

#include "vgpu/access.h"
#include "vgpu/octets.h"

/** As octet_mask(), for four lanes of 64 bits. */
AVX2 INLINE __m256i quartet_mask(uint32_t lanes) {
    __m256i bits = _mm256_setr_epi64x(1, 2, 4, 8);
    return _mm256_cmpeq_epi64(_mm256_set1_epi32(lanes) & bits, bits);
}

/** What the address register would hold for the lowest byte of @p shape. */
INLINE uint64_t start_of(const struct shape *shape, struct addressing of) {
    unsigned lane = lowest(of.lanes);
    return of.width == 8 ? of.addresses->u64[lane] - shape->offsets[lane]
                         : of.addresses->u32[lane] - shape->offsets[lane];
}

/** Whether the lanes lie as they do in @p shape, which may have more. */
AVX2 INLINE bool fits_shape(struct addressing of, const struct shape *shape) {
    if (of.lanes & ~shape->lanes)
        return false;
    const __m256i *addresses = (const __m256i *)of.addresses;
    __m256i wrong = _mm256_setzero_si256();
    if (of.width == 4) {
        __m256i start = _mm256_set1_epi32(start_of(shape, of));
        for (int i = 0; i < OCTETS; i++) {
            __m256i difference =
                _mm256_add_epi32(start, ((const __m256i *)shape->offsets)[i]) ^ addresses[i];
            if (of.lanes != ALL_LANES)
                difference &= octet_mask(of.lanes >> 8 * i);
            wrong |= difference;
        }
    } else {
        __m256i start = _mm256_set1_epi64x(start_of(shape, of));
        for (int i = 0; i < 2 * OCTETS; i++) {
            __m256i offsets = _mm256_cvtepu32_epi64(((const __m128i *)shape->offsets)[i]);
            __m256i difference = _mm256_add_epi64(start, offsets) ^ addresses[i];
            if (of.lanes != ALL_LANES)
                difference &= quartet_mask(of.lanes >> 4 * i);
            wrong |= difference;
        }
    }
    return _mm256_testz_si256(wrong, wrong);
}

/** Makes a new @p guess for an access by @p lanes, and returns where that starts in its region. If
 * it has no shape, or is not wholly in a region that it may use, that is UINT64_MAX. Needs AVX2. */
uint64_t guess_again(struct warp *warp, const struct instruction *instruction, uint32_t lanes,
                     struct shape_guess *guess);

#endif
