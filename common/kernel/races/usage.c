// Notes the reads that need no stamps, and turns them and the stamps into a footprint.
#include "kernel/races/usage.h"

#include <string.h>

enum { LONG_READ = 4096 }; // bytes; a shorter one is marked in the bitmap

// A fresh page that is read before it is written faults twice, so the word is written first.
void add_dirty_chunk(struct usage *usage, struct shadow *shadow, uint64_t word) {
    uint64_t chunk = word / CHUNK_WORDS;
    atomic_fetch_or(&shadow->bitmap.words[word * shadow->bitmap.planes], 0);
    if (atomic_exchange(&shadow->bitmap.is_dirty[chunk], true))
        return;
    struct dirty_chunk *dirty = arena_take_dirty(&usage->pages.arena, sizeof *dirty);
    *dirty = (struct dirty_chunk){shadow, chunk, NULL};
    *(usage->last_dirty ? &usage->last_dirty->next : &usage->first_dirty) = dirty;
    usage->last_dirty = dirty;
}

struct reader {
    struct usage *usage;
    struct shadow *shadow;
};

static inline void mark_word(void *context, uint64_t word, uint64_t bits) {
    const struct reader *reader = context;
    _Atomic uint64_t *read = &reader->shadow->bitmap.words[word];
    if (!is_dirty(reader->shadow->bitmap.is_dirty, word))
        add_dirty_chunk(reader->usage, reader->shadow, word);
    if (bits & ~atomic_load_explicit(read, memory_order_relaxed))
        atomic_fetch_or(read, bits);
}

// Most scattered reads are of what has been read before, and this finds that out quickly.
INLINE bool is_all_marked(const struct bitmap *bitmap, const struct addresses *at) {
    const uint32_t *halves = (const uint32_t *)bitmap->words;
    uint32_t missing = 0, shift = bitmap->shift;
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        uint32_t position = at->offsets[lane] >> shift & lane_is_on_32(at->lanes, lane);
        missing |= ~halves[position / 32] >> position % 32 & lane_is_on_32(at->lanes, lane);
    }
    return !(missing & low_bits(at->bytes >> shift));
}

static void mark_range(struct reader reader, uint64_t start, uint64_t end) {
    start >>= reader.shadow->bitmap.shift, end >>= reader.shadow->bitmap.shift;
    for (uint64_t word = start / 64; word * 64 < end; word++)
        mark_word(&reader, word, bytes_in_granule(word, start, end));
}

static void close_read(struct usage *usage, const struct open_read *read) {
    const struct region *region = read->shadow->region;
    if (read->end - read->start >= LONG_READ && usage->long_reads.count < MOST_SPANS / 4 &&
        region->kind != REGION_HEAP)
        footprint_add(&usage->long_reads, (struct span){region->start + read->start,
                                                        region->start + read->end, USE_READ});
    else
        mark_range((struct reader){usage, read->shadow}, read->start, read->end);
}

VECTORISED void note_free_use(struct usage *usage, struct shadow *shadow,
                              const struct brief_access *access) {
    const struct addresses *at = &access->at;
    uint32_t starts = at->lanes & ~at->follows & ~at->repeats, pc = access->pc;
    if (starts & (starts - 1) || access->instruction->is_strong) {
        if (at->shape || at->base || !is_all_marked(&shadow->bitmap, at))
            visit_bits(at, at->lanes, shadow->bitmap.shift, mark_word,
                       &(struct reader){usage, shadow});
        return;
    }
    struct stretch stretch = {at->base + at->offsets[lowest(at->lanes)],
                              .end = at->base + at->offsets[highest(at->lanes)] + at->bytes};
    struct open_read *read = &usage->reads[pc % 64];
    bool is_open = usage->open_reads >> pc % 64 & 1;
    if (is_open && read->shadow == shadow && stretch.start >= read->start &&
        stretch.start <= read->end) {
        read->end = stretch.end > read->end ? stretch.end : read->end;
        return;
    }
    if (is_open)
        close_read(usage, read);
    *read = (struct open_read){shadow, stretch.start, stretch.end};
    usage->open_reads |= UINT64_C(1) << pc % 64;
}

static bool has_enough(const struct shadow *shadow, enum use use,
                       const struct footprint *footprint) {
    return shadow->is_in_footprint[use] &&
           (footprint->count >= MOST_SPANS || !shadow->needs_whole_footprint);
}

static void close_span(struct shadow *shadow, enum use use, struct footprint *footprint) {
    struct span *span = &shadow->open[use];
    if (span->end && !has_enough(shadow, use, footprint)) {
        footprint_add(footprint, *span);
        shadow->is_in_footprint[use] = true;
    }
    span->end = 0;
}

// Each of `bits` stands for 2^`shift` bytes, from `address` on.
static void list_word(struct shadow *shadow, enum use use, uint64_t address, uint64_t bits,
                      unsigned shift, struct footprint *footprint) {
    struct span *span = &shadow->open[use];
    while (bits) {
        uint64_t first = lowest(bits), gaps = ~bits & ~low_bits(first),
                 end = gaps ? lowest(gaps) : 64;
        if (span->end != address + (first << shift)) {
            close_span(shadow, use, footprint);
            *span = (struct span){.start = address + (first << shift), .use = use};
        }
        span->end = address + (end << shift);
        bits &= ~low_bits(end);
    }
}

// Volatile accesses are how a running kernel talks to other kernels and to the host. In device
// memory they count as atomic, and in memory that the host can see they are left out.
static void list_page(const struct page *page, struct footprint *footprint) {
    struct shadow *shadow = page->shadow;
    uint64_t address = shadow->region->start + page->number * SHADOW_PAGE_BYTES;
    unsigned reads = shadow->has_volatile_reads ? 0 : PLAIN_READS;
    unsigned listed = host_can_see(shadow->region) ? reads | 1 << ACCESS_WRITE | ATOMIC_WRITES
                                                   : low_bits(ACCESS_KINDS);
    FOR_EACH_LANE(kind, listed) {
        enum use use = is_among(kind, reads)  ? USE_READ
                       : kind == ACCESS_WRITE ? USE_WRITE
                                              : USE_ATOMIC;
        const struct granule *granules = page->planes[kind][PLANE_LATEST];
        if (!granules || has_enough(shadow, use, footprint))
            continue;
        for (unsigned i = 0; i < page->granule_count; i++)
            list_word(shadow, use, address + i * GRANULE_BYTES, granules[i].bytes, 0, footprint);
    }
}

// A bitmap may end within its last chunk.
static uint64_t words_in(const struct dirty_chunk *chunk) {
    const struct shadow *shadow = chunk->shadow;
    uint64_t left =
        (shadow->region->bytes >> shadow->bitmap.shift) / 64 + 1 - chunk->number * CHUNK_WORDS;
    return left < CHUNK_WORDS ? left : CHUNK_WORDS;
}

static void list_plane(const struct dirty_chunk *chunk, unsigned plane, enum use use,
                       struct footprint *footprint) {
    struct shadow *shadow = chunk->shadow;
    const struct bitmap *bitmap = &shadow->bitmap;
    uint64_t first = chunk->number * CHUNK_WORDS, end = first + words_in(chunk);
    for (uint64_t word = first; word < end && !has_enough(shadow, use, footprint); word++)
        list_word(shadow, use, shadow->region->start + (64 * word << bitmap->shift),
                  bitmap->words[word * bitmap->planes + plane], bitmap->shift, footprint);
    if (!shadow->needs_whole_footprint)
        close_span(shadow, use, footprint);
}

// Claims that have failed are in the history too, and are listed from there.
static void list_chunk(const struct dirty_chunk *chunk, struct footprint *footprint) {
    const struct shadow *shadow = chunk->shadow;
    if (shadow->is_exclusive && shadow->may_be_read)
        list_plane(chunk, CLAIMED_TO_READ, USE_READ, footprint);
    if (shadow->is_exclusive)
        list_plane(chunk, CLAIMED_TO_WRITE, USE_WRITE, footprint);
    if (shadow->is_all_atomic)
        list_plane(chunk, 0, USE_ATOMIC, footprint);
    if (!shadow->may_be_written && !(shadow->has_volatile_reads && host_can_see(shadow->region)))
        list_plane(chunk, 0, shadow->has_volatile_reads ? USE_ATOMIC : USE_READ, footprint);
}

static void clear_chunk(const struct dirty_chunk *chunk) {
    const struct bitmap *bitmap = &chunk->shadow->bitmap;
    memset((void *)&bitmap->words[chunk->number * CHUNK_WORDS * bitmap->planes], 0,
           words_in(chunk) * bitmap->planes * sizeof *bitmap->words);
    atomic_store_explicit(&bitmap->is_dirty[chunk->number], false, memory_order_relaxed);
}

static void close_spans(struct shadow *shadow, struct footprint *footprint) {
    for (enum use use = 0; use < USE_COUNT; use++)
        close_span(shadow, use, footprint);
}

static void list_usage(const struct usage *usage, struct footprint *footprint) {
    for (const struct dirty_chunk *chunk = usage->first_dirty; chunk; chunk = chunk->next) {
        if (chunk->shadow->region->kind != REGION_HEAP)
            list_chunk(chunk, footprint);
        clear_chunk(chunk);
    }
    for (const struct page *page = usage->pages.first; page; page = page->next)
        if (page->shadow->region->kind != REGION_HEAP)
            list_page(page, footprint);
    for (const struct dirty_chunk *chunk = usage->first_dirty; chunk; chunk = chunk->next)
        close_spans(chunk->shadow, footprint);
    for (const struct page *page = usage->pages.first; page; page = page->next)
        close_spans(page->shadow, footprint);
}

void list_footprint(struct usage *usages, unsigned count, struct footprint *footprint) {
    for (struct usage *usage = usages; usage < usages + count; usage++) {
        for (; usage->open_reads; usage->open_reads &= usage->open_reads - 1)
            close_read(usage, &usage->reads[lowest(usage->open_reads)]);
        for (size_t i = 0; i < usage->long_reads.count; i++)
            footprint_add(footprint, usage->long_reads.spans[i]);
        usage->long_reads.count = 0;
    }
    for (unsigned i = 0; i < count; i++)
        list_usage(&usages[i], footprint);
    for (unsigned i = 0; i < count; i++) {
        forget_pages(&usages[i].pages);
        usages[i].first_dirty = usages[i].last_dirty = NULL;
        if (usages[i].claims.first)
            usages[i].claims = (struct claim_log){0};
    }
}
