// Finds shapes by a hash of their addresses, and works out what follows from a new one.
#include "vgpu/shape_cache.h"

#include "base/alloc.h"
#include "vgpu/octets.h"

#include <stdlib.h>

enum { MOST_SHAPES = SHAPE_SLOTS / 2, LONGEST_SPAN = 1 << 27, WINDOW_BITS = 64, NEAR_BYTES = 16 };

INLINE uint64_t lane_address(struct addressing of, unsigned lane) {
    return of.width == 8 ? of.addresses->u64[lane] : of.addresses->u32[lane];
}

static void add_lane(struct shape *shape, unsigned lane, uint32_t offset) {
    bool has_neighbour = (shape->lanes << 1) >> lane & 1;
    if (has_neighbour && offset == shape->offsets[lane - 1] + shape->bytes)
        shape->follows |= 1U << lane;
    if (has_neighbour && offset == shape->offsets[lane - 1])
        shape->repeats |= 1U << lane;
    shape->is_ascending &= offset >= shape->span;
    shape->offsets[lane] = offset;
    shape->lanes |= 1U << lane;
    shape->span = offset + shape->bytes > shape->span ? offset + shape->bytes : shape->span;
}

static int compare_offsets(const void *a, const void *b) {
    return (int)*(const uint32_t *)a - (int)*(const uint32_t *)b;
}

// Such windows are the quickest to shift, so they are used if they are not many more.
static void make_dense(struct windows *windows, const struct shape *shape, uint32_t unit) {
    struct windows dense = {round_up(shape->span / unit, WINDOW_BITS) / WINDOW_BITS,
                            .is_dense = true};
    if (dense.count > WARP_SIZE || dense.count > windows->count + 1)
        return;
    FOR_EACH_LANE(lane, shape->lanes & ~shape->repeats) {
        uint32_t position = shape->offsets[lane] / unit;
        uint64_t *bits = &dense.list[position / WINDOW_BITS].bits,
                 own = low_bits(shape->bytes / unit) << position % WINDOW_BITS;
        if (*bits & own)
            return;
        *bits |= own;
    }
    *windows = dense;
}

// Makes windows with a bit for each `unit` of bytes.
static void find_windows(struct windows *windows, const struct shape *shape, uint32_t unit) {
    uint32_t offsets[WARP_SIZE], count = 0, size = shape->bytes / unit;
    FOR_EACH_LANE(lane, shape->lanes & ~shape->repeats)
    offsets[count++] = shape->offsets[lane];
    qsort(offsets, count, sizeof *offsets, compare_offsets);
    struct window *window = NULL;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t position = offsets[i] / unit;
        if (!window || position - window->start > WINDOW_BITS - size ||
            offsets[i] == offsets[i - 1]) {
            window = &windows->list[windows->count++];
            window->start = position;
        }
        window->bits |= low_bits(size) << (position - window->start);
    }
    make_dense(windows, shape, unit);
}

// Returns false unless the four lanes from `first` on are near one another.
static bool find_near_bytes(struct shape *shape, unsigned first) {
    uint32_t lanes = shape->lanes & 15U << first, start = shape->span - NEAR_BYTES;
    FOR_EACH_LANE(lane, lanes)
    start = shape->offsets[lane] < start ? shape->offsets[lane] : start;
    shape->near_starts[first / 4] = start;
    memset(shape->near_bytes[first], -1, 4 * sizeof *shape->near_bytes);
    FOR_EACH_LANE(lane, lanes) {
        if (shape->offsets[lane] + shape->bytes > start + NEAR_BYTES)
            return false;
        for (uint32_t byte = 0; byte < shape->bytes; byte++)
            shape->near_bytes[lane][byte] = (int8_t)(shape->offsets[lane] + byte - start);
    }
    return true;
}

static enum shape_form find_form(struct shape *shape) {
    if (!(~shape->follows & WITHIN_OCTETS))
        return SHAPE_ROWS;
    if (!(~shape->repeats & WITHIN_OCTETS))
        return SHAPE_ALIKE;
    bool is_near = shape->bytes <= 4 && shape->span >= NEAR_BYTES;
    for (unsigned first = 0; first < WARP_SIZE && is_near; first += 4)
        is_near = find_near_bytes(shape, first);
    return is_near ? SHAPE_NEAR : SHAPE_SCATTERED;
}

// Lanes that are far apart or misaligned are left out, so that no access ever matches the result.
static struct shape *new_shape(struct addressing of) {
    struct shape *shape = must_allocate_aligned(1, sizeof *shape);
    shape->bytes = of.bytes;
    shape->is_ascending = true;
    uint64_t least = UINT64_MAX;
    FOR_EACH_LANE(lane, of.lanes)
    least = lane_address(of, lane) < least ? lane_address(of, lane) : least;
    FOR_EACH_LANE(lane, of.lanes) {
        uint64_t offset = lane_address(of, lane) - least;
        if (offset < LONGEST_SPAN && offset % of.bytes == 0)
            add_lane(shape, lane, offset);
    }
    shape->form = find_form(shape);
    find_windows(&shape->by_element, shape, shape->bytes);
    find_windows(&shape->by_byte, shape, 1);
    return shape;
}

AVX2 void select_windows(struct windows *windows, const struct shape *shape, uint32_t lanes) {
    const struct windows *all = &shape->by_element;
    uint64_t chosen = _pext_u32(lanes, shape->lanes);
    windows->count = all->count;
    windows->is_dense = all->is_dense;
    for (uint32_t i = 0; i < all->count; i++) {
        windows->list[i] =
            (struct window){_pdep_u64(chosen, all->list[i].bits), all->list[i].start};
        chosen >>= __builtin_popcountll(all->list[i].bits);
    }
}

// A hash of each lane's distance from the first.
INLINE uint64_t key_of(struct addressing of) {
    uint32_t first = lane_address(of, lowest(of.lanes)), sum = 0;
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        uint32_t distance =
            ((uint32_t)lane_address(of, lane) - first) & lane_is_on_32(of.lanes, lane);
        sum += (distance ^ distance >> 7) * (0x9e3779b1 * (2 * lane + 1) ^ 64 * lane * lane);
    }
    return (((uint64_t)of.lanes << 32 | sum) * 3 + of.bytes) * UINT64_C(0x9e3779b97f4a7c15);
}

AVX2 const struct shape *likely_shape(struct shape_cache *cache, struct addressing of) {
    uint64_t key = key_of(of);
    size_t index = key >> (64 - SHAPE_SLOT_BITS);
    uint32_t *seen = &cache->seen_once[index], mark = key >> 16;
    while (cache->slots[index].key != key && cache->slots[index].shape)
        index = (index + 1) % SHAPE_SLOTS;
    if (cache->slots[index].shape)
        return cache->slots[index].shape;
    if (*seen == mark && cache->count < MOST_SHAPES) {
        cache->slots[index] = (struct shape_slot){key, new_shape(of)};
        cache->count++;
    }
    *seen = mark;
    return cache->slots[index].shape;
}

void start_guesses(struct shape_cache *cache, uint32_t count) {
    if (count > cache->guess_capacity) {
        free(cache->guesses);
        cache->guesses = must_allocate_aligned(count, sizeof *cache->guesses);
        cache->guess_capacity = count;
    }
    for (uint32_t i = 0; i < count; i++)
        cache->guesses[i].block = NULL;
}

void tidy_shapes(struct shape_cache *cache) {
    if (cache->count < MOST_SHAPES / 2)
        return;
    for (size_t i = 0; i < SHAPE_SLOTS; i++)
        free(cache->slots[i].shape);
    free(cache->guesses);
    memset(cache, 0, sizeof *cache);
}
