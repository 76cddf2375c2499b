// Sets and tests the bits of written.h.
#include "kernel/written.h"

#include "base/alloc.h"
#include "base/spin_lock.h"
#include "kernel/granules.h"
#include "kernel/poison.h"

#include <string.h>

struct tool written_keeper;

struct written *start_written(struct region *region) {
    static atomic_bool lock;
    void **state = region_state(region, &written_keeper);
    spin_lock(&lock);
    if (!*state) {
        size_t granules = region->bytes / GRANULE_BYTES + 1; // and a last one, always clear
        struct written *written =
            must_allocate(1, sizeof *written + (granules + 1) * sizeof(uint64_t));
        if (region->name && region->kind != REGION_SHARED) {
            memset((void *)written->bits, 0xff, granules * sizeof(uint64_t));
            written->below = region->bytes;
        }
        if (region->is_unfollowed) // its bits are never touched, so they take no room
            written->below = region->bytes;
        __atomic_store_n(state, written, __ATOMIC_RELEASE);
    }
    spin_unlock(&lock);
    return *state;
}

INLINE void mark_granule(struct written *written, uint64_t granule, uint64_t bytes,
                         bool is_contended) {
    _Atomic uint64_t *word = &written->bits[granule];
    uint64_t old = atomic_load_explicit(word, memory_order_relaxed);
    if (bytes == UINT64_MAX || !is_contended)
        atomic_store_explicit(word, old | bytes, memory_order_relaxed);
    else if (~old & bytes)
        atomic_fetch_or(word, bytes);
}

static void unmark_granule(struct written *written, uint64_t granule, uint64_t bytes) {
    atomic_fetch_and(&written->bits[granule], ~bytes);
    uint64_t first = granule * GRANULE_BYTES + lowest(bytes), below = written->below;
    while (first < below && !atomic_compare_exchange_weak(&written->below, &below, first))
        continue;
}

// Whole granules are not read first, which would make a fresh page fault twice.
static void mark_range(struct written *written, uint64_t start, uint64_t end) {
    uint64_t first = start / GRANULE_BYTES, last = (end - 1) / GRANULE_BYTES;
    if (end <= written->below || start >= end)
        return;
    if (last > first + 1)
        memset((void *)&written->bits[first + 1], 0xff, (last - first - 1) * sizeof *written->bits);
    mark_granule(written, first, bytes_in_granule(first, start, end), false);
    mark_granule(written, last, bytes_in_granule(last, start, end), false);
}

static inline void mark_alone(void *written, uint64_t granule, uint64_t bytes) {
    mark_granule(written, granule, bytes, false);
}

static inline void mark_contended(void *written, uint64_t granule, uint64_t bytes) {
    mark_granule(written, granule, bytes, true);
}

VECTORISED void mark_known(struct written *written, const struct brief_access *store) {
    if (store->is_contended)
        visit_bits(&store->at, store->at.lanes, 0, mark_contended, written);
    else
        visit_bits(&store->at, store->at.lanes, 0, mark_alone, written);
}

// A byte that stays unwritten must not seem written even for a moment: another block's atomic would
// then take it so for good.
void mark_stored(struct written *written, const struct access *access) {
    if (!access->unknown_lanes || host_can_see(access->region)) {
        struct brief_access store = brief_of(access);
        if (written->below < access->region->bytes)
            mark_known(written, &store);
        return;
    }
    FOR_EACH_LANE(lane, access->lanes) {
        uint64_t offset = offset_of(access, lane), shift = offset % GRANULE_BYTES;
        uint64_t unknown = access->unknown_lanes >> lane & 1 ? access->unknown_bytes[lane] : 0;
        mark_granule(written, offset / GRANULE_BYTES, (low_bits(access->bytes) & ~unknown) << shift,
                     access->is_contended);
        if (unknown)
            unmark_granule(written, offset / GRANULE_BYTES, unknown << shift);
    }
}

uint32_t unwritten_bytes(const struct written *written, const struct access *access,
                         unsigned lane) {
    uint64_t offset = offset_of(access, lane);
    return ~written->bits[offset / GRANULE_BYTES] >> offset % GRANULE_BYTES &
           low_bits(access->bytes);
}

// Takes note of what the host has written in a granule, and returns the granule's bits.
static uint64_t current_bits(const struct region *region, struct written *written,
                             uint64_t granule) {
    if (host_can_see(region) && written->bits[granule] != UINT64_MAX &&
        granule * GRANULE_BYTES < region->bytes)
        mark_granule(written, granule, ~poisoned_bytes(region, granule), true);
    return written->bits[granule];
}

INLINE uint32_t test_each_lane(const struct written *written, struct addresses at, uint32_t lanes) {
    uint32_t unwritten = 0;
    FOR_EACH_LANE(lane, lanes) {
        uint64_t offset = at.base + at.offsets[lane];
        if (~written->bits[offset / GRANULE_BYTES] >> offset % GRANULE_BYTES & low_bits(at.bytes))
            unwritten |= 1U << lane;
    }
    return unwritten;
}

struct bit_test {
    const struct written *written;
    uint64_t missing;
};

static inline void test_granule(void *context, uint64_t granule, uint64_t bytes) {
    struct bit_test *test = context;
    test->missing |= ~test->written->bits[granule] & bytes;
}

bool are_written(const struct written *written, const struct addresses *at) {
    if (at->shape && at->base + at->shape->span <= written->below)
        return true;
    struct bit_test test = {written, 0};
    visit_bits(at, at->lanes, 0, test_granule, &test);
    return !test.missing;
}

// A byte that the host wrote may equal its poison by chance, so narrow accesses count only
// together.
static uint32_t poisoned_lanes(struct written *written, const struct access *access,
                               uint32_t lanes) {
    advance_written(access->region);
    uint64_t latest = UINT64_MAX;
    FOR_EACH_LANE(lane, lanes) {
        uint64_t granule = offset_of(access, lane) / GRANULE_BYTES;
        if (granule != latest)
            current_bits(access->region, written, granule);
        latest = granule;
    }
    lanes = test_each_lane(written, addresses_of(access), lanes);
    bool is_certain =
        access->bytes >= POISON_BYTES ||
        (lanes == access->lanes &&
         __builtin_popcount(lanes & ~access->repeats) * access->bytes >= POISON_BYTES);
    return is_certain ? lanes : 0;
}

uint32_t unwritten_lanes(struct written *written, const struct access *access) {
    struct addresses at = addresses_of(access);
    uint32_t lanes = are_written(written, &at) ? 0 : test_each_lane(written, at, at.lanes);
    return lanes && host_can_see(access->region) ? poisoned_lanes(written, access, lanes) : lanes;
}

uint32_t written_lanes(const struct brief_access *access, uint32_t lanes) {
    const struct written *written = written_of(access->region);
    if (written->below >= access->region->bytes || host_can_see(access->region))
        return lanes;
    return lanes & ~test_each_lane(written, access->at, lanes);
}

void clear_written(struct region *region) {
    struct written *written = written_of(region);
    memset((void *)written->bits, 0, round_up(region->bytes, GRANULE_BYTES) / 8);
    atomic_store_explicit(&written->below, 0, memory_order_relaxed);
}

void advance_written(struct region *region) {
    struct written *written = written_of(region);
    if (written->below >= region->bytes)
        return;
    uint64_t granule = written->below / GRANULE_BYTES, bits;
    while ((bits = current_bits(region, written, granule)) == UINT64_MAX)
        granule++;
    atomic_store_explicit(&written->below, granule * GRANULE_BYTES + lowest(~bits),
                          memory_order_relaxed);
}

// The first offset in [start, end) that is written, or that is not; else `end`.
static uint64_t find(struct region *region, uint64_t start, uint64_t end, bool is_written) {
    struct written *written = written_of(region);
    for (uint64_t granule = start / GRANULE_BYTES; start < end && granule * GRANULE_BYTES < end;
         granule++) {
        uint64_t bits = current_bits(region, written, granule);
        uint64_t found = (is_written ? bits : ~bits) & bytes_in_granule(granule, start, end);
        if (found)
            return granule * GRANULE_BYTES + lowest(found);
    }
    return end;
}

struct range next_unwritten(struct region *region, struct range within) {
    if (host_can_see(region) && !region->storage) // a mirror, whose poison is out of sight
        return (struct range){within.end, within.end};
    uint64_t below = written_of(region)->below;
    uint64_t start = find(region, within.start > below ? within.start : below, within.end, false);
    return (struct range){start, find(region, start, within.end, true)};
}

bool range_is_written(uint64_t start, uint64_t end) {
    struct region *region = region_near(start);
    if (!region || region->is_unfollowed || start < region->start ||
        end - region->start > region->bytes)
        return true;
    return find(region, start - region->start, end - region->start, false) == end - region->start;
}

void set_written(struct region *region, struct range offsets, bool is_written) {
    struct written *written = written_of(region);
    if (is_written || region->is_unfollowed) {
        mark_range(written, offsets.start, offsets.end);
        if (offsets.start <= written->below && written->below < offsets.end)
            written->below = offsets.end;
        return;
    }
    for (uint64_t granule = offsets.start / GRANULE_BYTES; granule * GRANULE_BYTES < offsets.end;
         granule++)
        unmark_granule(written, granule, bytes_in_granule(granule, offsets.start, offsets.end));
}
