/** @file
 *  The checks keep what they know of memory by *granules* of 64 bytes, so that a set of a granule's
 *  bytes is one word. They go through an access by *stretches*, of which a coalesced one has one.
 */
#ifndef CUCLINIC_KERNEL_GRANULES_H
#define CUCLINIC_KERNEL_GRANULES_H

#include "vgpu/tool.h"

enum { GRANULE_BYTES = 64 };

/** Consecutive lanes that access consecutive elements. */
struct stretch {
    uint64_t start, end; /**< offsets */
    unsigned lane;
};

/** The stretch that starts at @p lane of @p access. */
INLINE struct stretch stretch_at(const struct access *access, unsigned lane) {
    uint64_t start = offset_of(access, lane),
             count = 1 + lowest(~((uint64_t)access->follows >> lane >> 1));
    return (struct stretch){start, start + count * access->bytes, lane};
}

/** The lanes at which the stretches of @p access start. */
INLINE uint32_t stretch_starts(const struct access *access) {
    return access->lanes & ~access->follows;
}

/** The same, but of neighbours that use one element only the first is given. */
INLINE uint32_t distinct_starts(const struct access *access) {
    return stretch_starts(access) & ~(access->repeats & ~(access->follows >> 1));
}

/** The bytes of @p granule that lie in [start, end). There must be some. */
INLINE uint64_t bytes_in_granule(uint64_t granule, uint64_t start, uint64_t end) {
    uint64_t first = granule * GRANULE_BYTES, bytes = UINT64_MAX;
    if (start > first)
        bytes <<= start - first;
    if (end < first + GRANULE_BYTES)
        bytes &= UINT64_MAX >> (first + GRANULE_BYTES - end);
    return bytes;
}

/** Is given some bits of one word of a bitmap. */
typedef void bits_visitor(void *context, uint64_t word, uint64_t bits);

/** Bits that are kept from their visitor until no more can join them. */
struct pending_bits {
    uint64_t word, bits;
};

/** Adds to them. */
INLINE void add_bits(struct pending_bits *pending, uint64_t word, uint64_t bits,
                     bits_visitor *visit, void *context) {
    if (word != pending->word || pending->bits & bits) {
        if (pending->bits)
            visit(context, pending->word, pending->bits);
        *pending = (struct pending_bits){word, 0};
    }
    pending->bits |= bits;
}

/** The same for 64 bits that start at any @p position of the bitmap. */
INLINE void add_window(struct pending_bits *pending, uint64_t position, uint64_t bits,
                       bits_visitor *visit, void *context) {
    uint64_t beyond = bits >> 1 >> (63 - position % 64);
    add_bits(pending, position / 64, bits << position % 64, visit, context);
    if (beyond)
        add_bits(pending, position / 64 + 1, beyond, visit, context);
}

/** Gives @p visit the bits that some @p lanes of an access use, in a bitmap with one for each
 *  2^@p shift bytes of the region. With a shift of 0 its words are granules. A bit is given twice
 *  only if lanes share it that are not neighbours. */
INLINE void visit_bits(const struct addresses *at, uint32_t lanes, unsigned shift,
                       bits_visitor *visit, void *context) {
    const struct shape *shape = at->shape;
    uint64_t size = at->bytes >> shift, base = at->base;
    struct pending_bits pending = {0};
    if (shape && size == 1 && shape->follows == ALL_LANES - 1) {
        add_window(&pending, base >> shift, lanes, visit, context);
    } else if (shape && shape->lanes == lanes && (size == 1 || shift == 0)) {
        const struct windows *windows = size == 1 ? &shape->by_element : &shape->by_byte;
        for (const struct window *next = windows->list, *end = next + windows->count; next < end;
             next++)
            add_window(&pending, (base >> shift) + next->start, next->bits, visit, context);
    } else {
        const uint32_t *offsets = at->offsets;
        uint64_t element = low_bits(size);
        FOR_EACH_LANE(lane, lanes & ~(at->repeats & lanes << 1)) {
            uint64_t position = (base + offsets[lane]) >> shift;
            add_bits(&pending, position / 64, element << position % 64, visit, context);
        }
    }
    visit(context, pending.word, pending.bits);
}

#endif
