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

/** The elements of one @p octet of a SHAPE_NEAR. */
AVX2 INLINE __m256i near_at(const unsigned char *memory, const struct shape *shape, int octet) {
    const uint32_t *starts = shape->near_starts + 2 * octet;
    __m256i both = _mm256_loadu2_m128i((const __m128i *)(memory + starts[1]),
                                       (const __m128i *)(memory + starts[0]));
    return _mm256_shuffle_epi8(both, ((const __m256i *)shape->near_bytes)[octet]);
}

/** Sets each lane of @p to to the element at its offset. */
void fetch_scattered(union lanes *to, const unsigned char *memory, const uint32_t *offsets,
                     unsigned bytes);

/** The same for a @p shape that starts at @p memory. Nothing outside its span is read. */
AVX2 INLINE void fetch_shape(union lanes *to, const struct shape *shape,
                             const unsigned char *memory) {
    __m256i *octets = (__m256i *)to;
    enum shape_form form = shape->form;
    unsigned bytes = shape->bytes;
    const uint32_t *offsets = shape->offsets;
    if (form == SHAPE_ROWS && bytes == 4)
        for (int i = 0; i < OCTETS; i++)
            octets[i] = row_at(memory + offsets[8 * i], 4);
    else if (form == SHAPE_ALIKE && bytes == 4)
        for (int i = 0; i < OCTETS; i++)
            octets[i] = _mm256_set1_epi32(word_at(memory + offsets[8 * i], 4));
    else if (form == SHAPE_NEAR)
        for (int i = 0; i < OCTETS; i++)
            octets[i] = near_at(memory, shape, i);
    else if (form == SHAPE_SCATTERED)
        fetch_scattered(to, memory, offsets, bytes);
    else
        for (int i = 0; i < OCTETS; i++)
            octets[i] = form == SHAPE_ROWS
                            ? row_at(memory + offsets[8 * i], bytes)
                            : _mm256_set1_epi32(word_at(memory + offsets[8 * i], bytes));
}

/** Copies some @p lanes of 32 bits, and leaves the others alone. */
AVX2 INLINE void merge_words(union lanes *to, const union lanes *from, uint32_t lanes) {
    for (int i = 0; i < OCTETS; i++)
        ((__m256i *)to)[i] = _mm256_blendv_epi8(((__m256i *)to)[i], ((const __m256i *)from)[i],
                                                octet_mask(lanes >> 8 * i));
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
