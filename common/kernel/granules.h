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

/** Is given some bits of one word of a bitmap; perhaps none. */
typedef void bits_visitor(void *context, uint64_t word, uint64_t bits);

/** Visits 64 bits that start at any @p position of the bitmap. */
INLINE void visit_window(uint64_t position, uint64_t bits, bits_visitor *visit, void *context) {
    uint64_t beyond = bits >> 1 >> (63 - position % 64);
    visit(context, position / 64, bits << position % 64);
    if (beyond)
        visit(context, position / 64 + 1, beyond);
}

/** Visits @p windows that start at @p position. */
INLINE void visit_windows(uint64_t position, const struct windows *windows, bits_visitor *visit,
                          void *context) {
    const struct window *next = windows->list, *end = next + windows->count;
    if (!windows->is_dense) {
        for (; next < end; next++)
            visit_window(position + next->start, next->bits, visit, context);
        return;
    }
    uint64_t word = position / 64, carried = 0;
    for (; next < end; next++, word++) {
        uint64_t bits = next->bits;
        visit(context, word, bits << position % 64 | carried);
        carried = bits >> 1 >> (63 - position % 64);
    }
    if (carried)
        visit(context, word, carried);
}

/** Visits some @p lanes one by one, but together those that come one after another in a word. */
INLINE void visit_lanes(const struct addresses *at, uint32_t lanes, unsigned shift,
                        bits_visitor *visit, void *context) {
    const uint32_t *offsets = at->offsets;
    uint64_t element = low_bits(at->bytes >> shift), base = at->base;
    uint64_t word = (base + offsets[lowest(lanes)]) >> shift >> 6, bits = 0;
    FOR_EACH_LANE(lane, lanes & ~(at->repeats & lanes << 1)) {
        uint64_t position = (base + offsets[lane]) >> shift, own = element << position % 64;
        if (position / 64 != word || bits & own) {
            visit(context, word, bits);
            word = position / 64, bits = 0;
        }
        bits |= own;
    }
    visit(context, word, bits);
}

/** Gives @p visit the bits that some @p lanes of an access use, in a bitmap with one for each
 *  2^@p shift bytes of the region. With a shift of 0 its words are granules. A bit is given twice
 *  only if lanes share it that are not neighbours. */
INLINE void visit_bits(const struct addresses *at, uint32_t lanes, unsigned shift,
                       bits_visitor *visit, void *context) {
    enum { FEW_WINDOWS = 16 };
    const struct shape *shape = at->shape;
    bool is_by_element = at->bytes >> shift == 1;
    struct windows selected;
    const struct windows *windows = NULL;
    if (shape && is_by_element && shape->follows == ALL_LANES - 1) {
        visit_window(at->base >> shift, lanes, visit, context);
        return;
    }
    if (shape && shape->lanes == lanes && (is_by_element || shift == 0)) {
        windows = is_by_element ? &shape->by_element : &shape->by_byte;
    } else if (shape && is_by_element && shape->is_ascending &&
               shape->by_element.count <= FEW_WINDOWS) {
        select_windows(&selected, shape, lanes);
        windows = &selected;
    }
    if (windows)
        visit_windows(at->base >> shift, windows, visit, context);
    else
        visit_lanes(at, lanes, shift, visit, context);
}

#endif
