// Makes and forgets the history of regions.
#include "kernel/races/shadow.h"

#include "base/alloc.h"

struct shadow *new_shadow(const struct region *region) {
    size_t pages = region->bytes / SHADOW_PAGE_BYTES + 1;
    size_t granules = region->bytes / GRANULE_BYTES + 1, words = CLAIM_PLANES * granules,
           chunks = granules / CHUNK_WORDS + 1;
    size_t extra =
        region->kind == REGION_SHARED ? region->bytes / 2 + 16 : words * sizeof(uint64_t) + chunks;
    struct shadow *shadow = must_allocate(1, sizeof *shadow + pages * sizeof(void *) + extra);
    shadow->region = region;
    if (region->kind == REGION_SHARED) {
        shadow->filter.tags = (void *)(shadow->pages + pages);
    } else {
        shadow->bitmap.words = (void *)(shadow->pages + pages);
        shadow->bitmap.is_dirty = (void *)(shadow->bitmap.words + words);
    }
    return shadow;
}

struct page *make_page(struct shadow *shadow, uint64_t number, struct pages *pages) {
    uint64_t granules =
        round_up(shadow->region->bytes, GRANULE_BYTES) / GRANULE_BYTES - number * PAGE_GRANULES;
    granules = granules < PAGE_GRANULES ? granules : PAGE_GRANULES;
    struct page *page = arena_take(&pages->arena, sizeof *page);
    struct page *known = NULL;
    page->granule_count = granules;
    page->shadow = shadow;
    page->number = number;
    if (!atomic_compare_exchange_strong(&shadow->pages[number], &known, page))
        return known;
    *(pages->last ? &pages->last->next : &pages->first) = page;
    return pages->last = page;
}

struct granule *plane_of(struct page *page, enum access_kind kind, enum plane plane,
                         struct pages *pages) {
    struct granule *known = page->planes[kind][plane];
    if (known)
        return known;
    struct granule *granules = arena_take(&pages->arena, page->granule_count * sizeof *granules);
    return atomic_compare_exchange_strong(&page->planes[kind][plane], &known, granules) ? granules
                                                                                        : known;
}

void forget_pages(struct pages *pages) {
    for (const struct page *page = pages->first; page; page = page->next)
        atomic_store_explicit(&page->shadow->pages[page->number], NULL, memory_order_relaxed);
    pages->first = pages->last = NULL;
    arena_rewind(&pages->arena);
}

// The bins of a histogram are soon all saturated, and mostly lie in one page.
INLINE bool is_all_saturated(const struct shadow *shadow, const struct access *access,
                             enum access_kind kind) {
    uint32_t spread = 0;
    for (int lane = 0; lane < WARP_SIZE; lane++)
        spread |= access->offsets[lane];
    const struct granule *granules = plane_if_any(shadow, 0, kind, PLANE_MARKS);
    if (!granules || access->lanes != ALL_LANES || access->base || spread >= SHADOW_PAGE_BYTES)
        return false;
    uint64_t marks = UINT64_MAX;
#pragma GCC unroll 32
    for (int lane = 0; lane < WARP_SIZE; lane++)
        marks &= granules[access->offsets[lane] / GRANULE_BYTES].bytes >>
                 access->offsets[lane] % GRANULE_BYTES;
    return !(~marks & low_bits(access->bytes));
}

VECTORISED uint32_t unsaturated_starts(const struct shadow *shadow, const struct access *access,
                                       enum access_kind kind, uint32_t starts) {
    if (is_all_saturated(shadow, access, kind))
        return 0;
    uint64_t element = low_bits(access->bytes), page = UINT64_MAX;
    const struct granule *granules = NULL;
    FOR_EACH_LANE(lane, starts & ~(access->follows >> 1)) {
        uint64_t offset = offset_of(access, lane), granule = offset / GRANULE_BYTES;
        if (granule / PAGE_GRANULES != page) {
            page = granule / PAGE_GRANULES;
            granules = plane_if_any(shadow, granule, kind, PLANE_MARKS);
        }
        if (granules &&
            (element & ~(granules[granule % PAGE_GRANULES].bytes >> offset % GRANULE_BYTES)) == 0)
            starts &= ~(1U << lane);
    }
    return starts;
}
