/** @file
 *  Moves elements of up to 4 bytes between memory and the 32-bit lanes of a register, with AVX2.
 */
#ifndef CUCLINIC_VGPU_WORDS_H
#define CUCLINIC_VGPU_WORDS_H

#include "vgpu/octets.h"
#include "vgpu/shape.h"

/** One unsigned element. Where these functions are inlined, @p bytes is a constant. */
INLINE uint32_t word_at(const unsigned char *memory, unsigned bytes) {
    return bytes == 1   ? *memory
           : bytes == 2 ? *(const uint16_t *)memory
                        : *(const uint32_t *)memory;
}

/** Eight consecutive elements. */
AVX2 INLINE __m256i row_at(const unsigned char *memory, unsigned bytes) {
    return bytes == 1   ? _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)memory))
           : bytes == 2 ? _mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)memory))
                        : _mm256_loadu_si256((const __m256i *)memory);
}

/** The elements at eight offsets. On most processors this is faster than a gather instruction. */
AVX2 INLINE __m256i scattered_at(const unsigned char *memory, const uint32_t *at, unsigned bytes) {
    return _mm256_setr_epi32(word_at(memory + at[0], bytes), word_at(memory + at[1], bytes),
                             word_at(memory + at[2], bytes), word_at(memory + at[3], bytes),
                             word_at(memory + at[4], bytes), word_at(memory + at[5], bytes),
                             word_at(memory + at[6], bytes), word_at(memory + at[7], bytes));
}

/** The elements of one @p octet of a SHAPE_NEAR. */
AVX2 INLINE __m256i near_at(const unsigned char *memory, const struct shape *shape, int octet) {
    const uint32_t *starts = shape->near_starts + 2 * octet;
    __m256i both = _mm256_loadu2_m128i((const __m128i *)(memory + starts[1]),
                                       (const __m128i *)(memory + starts[0]));
    return _mm256_shuffle_epi8(both, ((const __m256i *)shape->near_bytes)[octet]);
}

/** Sets @p words to the elements at 32 @p offsets. */
AVX2 INLINE void fetch_scattered(__m256i words[OCTETS], const unsigned char *memory,
                                 const uint32_t *offsets, unsigned bytes) {
#pragma GCC unroll 4
    for (int i = 0; i < OCTETS; i++)
        words[i] = bytes == 4   ? scattered_at(memory, offsets + 8 * i, 4)
                   : bytes == 1 ? scattered_at(memory, offsets + 8 * i, 1)
                                : scattered_at(memory, offsets + 8 * i, 2);
}

/** The same for a @p shape that starts at @p memory. Nothing outside its span is read. */
AVX2 INLINE void fetch_shape(__m256i words[OCTETS], const struct shape *shape,
                             const unsigned char *memory) {
    enum shape_form form = shape->form;
    unsigned bytes = shape->bytes;
    if (form == SHAPE_SCATTERED) {
        fetch_scattered(words, memory, shape->offsets, bytes);
        return;
    }
#pragma GCC unroll 4
    for (int i = 0; i < OCTETS; i++) {
        const unsigned char *first = memory + shape->offsets[8 * i];
        words[i] = form == SHAPE_ROWS    ? row_at(first, bytes)
                   : form == SHAPE_ALIKE ? _mm256_set1_epi32(word_at(first, bytes))
                                         : near_at(memory, shape, i);
    }
}

/** Puts @p words in some @p lanes of a register. */
AVX2 INLINE void put_words(union lanes *to, const __m256i words[OCTETS], uint32_t lanes) {
    __m256i *octets = (__m256i *)to;
#pragma GCC unroll 4 // or the compiler makes it a memcpy(), which is slower
    for (int i = 0; i < OCTETS; i++)
        _mm256_store_si256(
            octets + i, lanes == ALL_LANES
                            ? words[i]
                            : _mm256_blendv_epi8(octets[i], words[i], octet_mask(lanes >> 8 * i)));
}

/** The low byte of each lane of a register. */
AVX2 INLINE __m256i low_bytes(const union lanes *from) {
    __m256i low[OCTETS];
    for (int i = 0; i < OCTETS; i++)
        low[i] = ((const __m256i *)from)[i] & _mm256_set1_epi32(0xff);
    return _mm256_permutevar8x32_epi32(_mm256_packus_epi16(_mm256_packus_epi32(low[0], low[1]),
                                                           _mm256_packus_epi32(low[2], low[3])),
                                       _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

#endif
