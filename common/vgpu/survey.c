// Looks at the addresses of a whole warp at once, with AVX2. Whatever these functions decline,
// access.c does a lane at a time.
#include "vgpu/machine.h"

#include <immintrin.h>
#include <string.h>

#define AVX2 __attribute__((target("avx2")))

enum { OCTETS = WARP_SIZE / 8 };

// One bit for each of the 32 lanes of four comparisons.
AVX2 INLINE uint32_t lanes_where(const __m256i is[OCTETS]) {
    __m256i bytes =
        _mm256_packs_epi16(_mm256_packs_epi32(is[0], is[1]), _mm256_packs_epi32(is[2], is[3]));
    return _mm256_movemask_epi8(
        _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
}

// The lower or the upper halves of eight 64-bit lanes.
AVX2 INLINE __m256i halves(const uint64_t *lanes, bool upper) {
    __m256 a = _mm256_load_ps((const float *)lanes), b = _mm256_load_ps((const float *)(lanes + 4));
    __m256 mixed = upper ? _mm256_shuffle_ps(a, b, 0xdd) : _mm256_shuffle_ps(a, b, 0x88);
    return _mm256_permute4x64_epi64(_mm256_castps_si256(mixed), 0xd8);
}

// Whether each offset is at most `last`, and has none of the bits of `misaligned`.
AVX2 INLINE __m256i is_valid(__m256i offsets, __m256i last, __m256i misaligned) {
    return _mm256_cmpeq_epi32(offsets,
                              _mm256_andnot_si256(misaligned, _mm256_min_epu32(offsets, last)));
}

AVX2 bool survey(const struct warp *warp, struct access *access, uint64_t first_address) {
    const struct region *region = access->region;
    uint32_t at = access->instruction->operands[0], lanes = access->lanes, first = lowest(lanes);
    const union lanes *addresses = lanes_at(warp, at);
    bool is_wide = width_at(warp, at) == 8;
    uint64_t offset = first_address - region->start, last = region->bytes - access->bytes;
    uint64_t held = is_wide ? addresses->u64[first] : addresses->u32[first];
    // With equal upper halves, lower ones that are in range cannot have wrapped around.
    uint32_t lowest_held = (uint32_t)held - (uint32_t)(offset - access->base);
    last = last - access->base < MOST_OFFSET ? last - access->base : MOST_OFFSET;
    if (offset >= region->bytes || region->bytes - offset < access->bytes ||
        region->start & (access->bytes - 1) ||
        (is_wide && (uint64_t)lowest_held + last > UINT32_MAX))
        return false;

    __m256i valid[OCTETS], follows[OCTETS], repeats[OCTETS], rotated = _mm256_setzero_si256();
    for (int i = 0; i < OCTETS; i++) {
        __m256i lower = is_wide ? halves(addresses->u64 + 8 * i, false)
                                : _mm256_load_si256((const __m256i *)addresses->u32 + i);
        __m256i offsets = _mm256_sub_epi32(lower, _mm256_set1_epi32(lowest_held));
        _mm256_store_si256((__m256i *)access->offsets + i, offsets);
        valid[i] = is_valid(offsets, _mm256_set1_epi32(last), _mm256_set1_epi32(access->bytes - 1));
        if (is_wide)
            valid[i] &= _mm256_cmpeq_epi32(halves(addresses->u64 + 8 * i, true),
                                           _mm256_set1_epi32(held >> 32));
        __m256i carried = rotated;
        rotated = _mm256_permutevar8x32_epi32(offsets, _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6));
        __m256i steps = _mm256_sub_epi32(offsets, _mm256_blend_epi32(rotated, carried, 1));
        follows[i] = _mm256_cmpeq_epi32(steps, _mm256_set1_epi32(access->bytes));
        repeats[i] = _mm256_cmpeq_epi32(steps, _mm256_setzero_si256());
    }
    access->follows = lanes_where(follows) & lanes & lanes << 1;
    access->repeats = lanes_where(repeats) & lanes & lanes << 1;
    return (lanes & ~lanes_where(valid)) == 0;
}

AVX2 bool load_unwatched_words(struct warp *warp, const struct instruction *load) {
    const uint32_t *addresses = lanes_at(warp, load->operands[0])->u32;
    uint32_t index = ((addresses[0] + (uint32_t)load->offset) >> SHARED_SLOT_BITS) - 1;
    if (index >= warp->code->shared_count)
        return false;
    const struct region *region = &warp->block->shared[index];
    if (!region->ignore_reads || region->bytes < 4 || !(load->roots & region->roots))
        return false;

    uint32_t bias = (uint32_t)load->offset - (uint32_t)region->start;
    __m256i offsets[OCTETS], valid = _mm256_set1_epi32(-1);
    for (int i = 0; i < OCTETS; i++) {
        offsets[i] = _mm256_add_epi32(_mm256_load_si256((const __m256i *)addresses + i),
                                      _mm256_set1_epi32(bias));
        valid &= is_valid(offsets[i], _mm256_set1_epi32(region->bytes - 4), _mm256_set1_epi32(3));
    }
    if (_mm256_movemask_epi8(valid) != -1)
        return false;

    // Eight neighbours mostly read within eight words, which one load and one shuffle serve.
    const unsigned char *storage = region->storage;
    __m256i *results = (__m256i *)lanes_at(warp, load->results[0]);
    for (int i = 0; i < OCTETS; i++) {
        uint32_t first = addresses[8 * i] + bias;
        __m256i steps = _mm256_sub_epi32(offsets[i], _mm256_set1_epi32(first));
        if (_mm256_testc_si256(_mm256_set1_epi32(7 * 4), steps))
            results[i] =
                _mm256_permutevar8x32_epi32(_mm256_loadu_si256((const __m256i *)(storage + first)),
                                            _mm256_srli_epi32(steps, 2));
        else
            results[i] = _mm256_i32gather_epi32((const int *)storage, offsets[i], 1);
    }
    return true;
}
