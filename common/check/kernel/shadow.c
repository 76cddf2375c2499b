// Makes and forgets the history of regions, and lists it as a launch's footprint.
#include "check/kernel/shadow.h"

#include <stdlib.h>

// A footprint with more spans than this gets only one more for each region and use.
enum { MOST_SPANS = 1 << 14 };

struct shadow *shadow_of(struct region *region) {
    if (region->notes)
        return region->notes;
    bool is_always_written =
        host_can_see(region) || (region->name && region->kind != REGION_SHARED);
    size_t lines = is_always_written ? 0 : region->bytes / LINE_BYTES + 2;
    size_t pages = region->bytes / PAGE_BYTES + 1;
    struct shadow *shadow = or_give_up(calloc(1, sizeof *shadow + (lines + pages) * 8));
    shadow->is_always_written = is_always_written;
    shadow->written_below = is_always_written ? region->bytes : 0;
    shadow->written = (void *)(shadow + 1);
    shadow->pages = (void *)(shadow->written + lines);
    atomic_thread_fence(memory_order_release);
    return region->notes = shadow;
}

struct page *page_at(struct region *region, uint64_t line, struct pages *pages) {
    struct shadow *shadow = region->notes;
    uint64_t number = line / PAGE_LINES;
    struct page *known = shadow->pages[number];
    if (known)
        return known;
    struct page *page = arena_take(&pages->arena, sizeof *page);
    uint64_t lines = round_up(region->bytes, LINE_BYTES) / LINE_BYTES - number * PAGE_LINES;
    page->line_count = lines < PAGE_LINES ? lines : PAGE_LINES;
    page->region = region;
    page->number = number;
    if (!atomic_compare_exchange_strong(&shadow->pages[number], &known, page))
        return known;
    *(pages->last ? &pages->last->next : &pages->first) = page;
    return pages->last = page;
}

struct line *plane_of(struct page *page, enum access_kind kind, enum plane plane,
                      struct pages *pages) {
    struct line *known = page->planes[kind][plane];
    if (known)
        return known;
    struct line *lines = arena_take(&pages->arena, page->line_count * sizeof *lines);
    return atomic_compare_exchange_strong(&page->planes[kind][plane], &known, lines) ? lines
                                                                                     : known;
}

void forget_pages(struct pages *pages) {
    for (const struct page *page = pages->first; page; page = page->next) {
        struct shadow *shadow = page->region->notes;
        atomic_store_explicit(&shadow->pages[page->number], NULL, memory_order_relaxed);
    }
    pages->first = pages->last = NULL;
    arena_rewind(&pages->arena);
}

static void close_span(struct shadow *shadow, enum use use, struct footprint *footprint) {
    struct span *span = &shadow->open[use];
    if (span->end && (footprint->count < MOST_SPANS || !shadow->is_in_footprint[use])) {
        footprint_add(footprint, *span);
        shadow->is_in_footprint[use] = true;
    }
    span->end = 0;
}

static void list_line(struct shadow *shadow, enum use use, uint64_t address, uint64_t bytes,
                      struct footprint *footprint) {
    struct span *span = &shadow->open[use];
    while (bytes) {
        unsigned first = lowest(bytes);
        uint64_t gaps = ~bytes & ~low_bits(first);
        unsigned end = gaps ? lowest(gaps) : LINE_BYTES;
        if (span->end != address + first) {
            close_span(shadow, use, footprint);
            *span = (struct span){.start = address + first, .use = use};
        }
        span->end = address + end;
        bytes &= ~low_bits(end);
    }
}

static void list_page(const struct page *page, struct footprint *footprint) {
    static const enum use uses[ACCESS_KINDS] = {USE_READ, USE_WRITE, USE_ATOMIC, USE_ATOMIC,
                                                USE_ATOMIC};
    struct shadow *shadow = page->region->notes;
    uint64_t address = page->region->start + page->number * PAGE_BYTES;
    int kinds = host_can_see(page->region) ? ACCESS_FLAG_READ : ACCESS_KINDS;
    for (int kind = 0; kind < kinds; kind++) {
        const struct line *lines = page->planes[kind][PLANE_LATEST];
        lines = lines ? lines : page->planes[kind][PLANE_SETTLED];
        if (!lines || (footprint->count >= MOST_SPANS && shadow->is_in_footprint[uses[kind]]))
            continue;
        for (unsigned i = 0; i < page->line_count; i++)
            if (lines[i].bytes)
                list_line(shadow, uses[kind], address + i * LINE_BYTES, lines[i].bytes, footprint);
    }
}

void list_footprint(const struct pages *pages, struct footprint *footprint) {
    for (const struct page *page = pages->first; page; page = page->next)
        if (page->region->kind != REGION_HEAP)
            list_page(page, footprint);
    for (const struct page *page = pages->first; page; page = page->next)
        for (enum use use = 0; use < USE_COUNT; use++)
            close_span(page->region->notes, use, footprint);
}
