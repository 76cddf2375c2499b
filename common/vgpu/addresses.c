// Looks at the addresses of a whole warp at once, with AVX2, where they have no known shape.
// Whatever these functions decline, access.c does a lane at a time.
#include "vgpu/access.h"
#include "vgpu/words.h"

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

AVX2 bool classify_addresses(const struct warp *warp, struct access *access,
                             uint64_t first_address) {
    const struct region *region = access->region;
    uint32_t at = access->instruction->operands[0], lanes = access->lanes, first = lowest(lanes);
    const union lanes *addresses = lanes_at(warp, at);
    bool is_wide = width_at(warp, at) == 8;
    uint64_t offset = first_address - region->start, last = region->bytes - access->bytes;
    if (offset >= region->bytes || region->bytes - offset < access->bytes ||
        region->start & (access->bytes - 1))
        return false;

    // With equal upper halves, lower ones that are in range cannot have wrapped around.
    uint64_t held = is_wide ? addresses->u64[first] : addresses->u32[first];
    uint32_t lowest_held = (uint32_t)held - (uint32_t)(offset - access->base);
    last = last - access->base < MOST_OFFSET ? last - access->base : MOST_OFFSET;
    if (is_wide && (uint64_t)lowest_held + last > UINT32_MAX)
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

// On most processors this is faster than the gather instruction. Unrolled, it runs out of
// registers.
AVX2 INLINE void fetch_each(union lanes *to, const unsigned char *memory, const uint32_t *at,
                            unsigned bytes) {
#pragma GCC unroll 1
    for (int i = 0; i < OCTETS; i++, at += 8)
        ((__m256i *)to)[i] =
            _mm256_setr_epi32(word_at(memory + at[0], bytes), word_at(memory + at[1], bytes),
                              word_at(memory + at[2], bytes), word_at(memory + at[3], bytes),
                              word_at(memory + at[4], bytes), word_at(memory + at[5], bytes),
                              word_at(memory + at[6], bytes), word_at(memory + at[7], bytes));
}

AVX2 void fetch_scattered(union lanes *to, const unsigned char *memory, const uint32_t *offsets,
                          unsigned bytes) {
    if (bytes == 4)
        fetch_each(to, memory, offsets, 4);
    else if (bytes == 1)
        fetch_each(to, memory, offsets, 1);
    else
        fetch_each(to, memory, offsets, 2);
}

AVX2 void gather_lanes(struct warp *warp, struct access *load) {
    union lanes *result = lanes_at(warp, load->instruction->results[0]);
    union lanes *to = load->lanes == ALL_LANES ? result : lanes_at(warp, SCRATCH_PLACE);
    for (int i = 0; i < OCTETS && to != result && !load->shape; i++)
        ((__m256i *)load->offsets)[i] &= octet_mask(load->lanes >> 8 * i);
    if (load->shape)
        fetch_shape(to, load->shape, load->region->storage + load->shape_start);
    else
        fetch_scattered(to, load->region->storage + load->base, load->offsets, load->bytes);
    if (to != result)
        merge_words(result, to, load->lanes);
}
