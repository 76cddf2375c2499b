/** @file
 *  Shadow memory: the race check's record of who has used each byte of a region in this launch.
 *
 *  For each kind of access, a byte remembers the *stamps* of two: the latest, and one earlier that
 *  is not ordered before it. Two are enough. If threads 0, 1 and 2 read a byte and thread 2 then
 *  writes it, the stamp of thread 0 alone shows the race.
 *
 *  The record is kept in *pages* for 4 KiB of the region, and a page in *planes*, each with one
 *  such stamp for each byte. Both are made when they are first needed, so that an array which is
 *  only written has one plane, and one which no store can reach has no stamps at all.
 */
#ifndef CUCLINIC_KERNEL_RACES_SHADOW_H
#define CUCLINIC_KERNEL_RACES_SHADOW_H

#include "base/footprint.h"
#include "kernel/granules.h"
#include "kernel/races/arena.h"
#include "kernel/races/roles.h"
#include "vgpu/lane_sets.h"

enum { PAGE_GRANULES = 64, SHADOW_PAGE_BYTES = GRANULE_BYTES * PAGE_GRANULES };

/** One granule of a plane: the bytes that have stamps, and those stamps; see stamps.h. */
struct granule {
    _Atomic uint64_t bytes;
    uint64_t stamps;
};

/** The planes of one kind of access. */
enum plane {
    PLANE_LATEST,
    PLANE_EARLIER,
    /** Has only `bytes`. For plain stores, those that the stores have left unchanged. For other
     *  kinds, those that are *saturated*: more such accesses would tell nothing new. */
    PLANE_MARKS,
    PLANE_COUNT
};

/** The history of 4 KiB of a region. */
struct page {
    atomic_bool lock;
    uint8_t kinds; /**< a bit for each enum access_kind in PLANE_LATEST */
    uint8_t granule_count;
    struct shadow *shadow;
    uint64_t number;
    struct page *next;
    struct granule *_Atomic planes[ACCESS_KINDS][PLANE_COUNT];
};

/** Pages of history, and the memory that they are made from. */
struct pages {
    _Alignas(64) struct arena arena;
    struct page *first, *last;
};

/** What fast_filter.c knows of a shared array since the last barrier. */
struct fast_filter {
    uint16_t *tags; /**< one for each word */
    bool has_tags, has_silent_stores, has_failed;
    uint32_t repeated_count; /**< of logged accesses that changed no tag */
    struct logged_access *first, *last;
    struct logged_access *first_untagged; /**< from this one on, `tags` lacks the log */
    uint64_t
        state; /**< names the accesses that have changed tags, or is 0; see struct tagging_step */
};

/** The planes of a bitmap of claims. One of an array that is never read has only the first. */
enum claim_plane { CLAIMED_TO_WRITE, CLAIMED_TO_READ, READ_BY_SEVERAL, CLAIM_PLANES };

/** A bitmap is cleared in *chunks* of this many words of each plane. */
enum { CHUNK_WORDS = 64 };

/** What a launch uses of a region that needs no history: the claims, if it has any, and else the
 *  bytes that are read or updated atomically. It is all zeros between launches. */
struct bitmap {
    _Atomic uint64_t *words;
    atomic_bool *is_dirty; /**< for each chunk: some worker has it in its list; see usage.h */
    uint8_t shift;         /**< a bit stands for 2^shift bytes */
    uint8_t planes;        /**< the words of several planes alternate; see enum claim_plane */
};

/** The race check's state on a region. */
struct shadow {
    const struct region *region;
    _Atomic uint64_t run_number; /**< the launch for which the next group is set */
    bool may_be_written;         /**< in this launch or, if shared, before the next barrier */
    bool may_be_read;
    bool is_all_atomic;         /**< likewise: only atomics can reach it, and so there is no race */
    bool is_exclusive;          /**< it has claims in place of a history; see claims.h */
    bool needs_whole_footprint; /**< else one span for each use will do */
    atomic_bool has_volatile_reads;
    struct span open[USE_COUNT]; /**< while the footprint is being listed */
    bool is_in_footprint[USE_COUNT];

    struct bitmap bitmap; /**< of a global region */
    struct fast_filter filter;
    struct page *_Atomic pages[];
};

/** A new shadow for @p region, to be freed with free(). */
struct shadow *new_shadow(const struct region *region);

/** A plane of the page that holds @p granule, or NULL if it has not been made. */
INLINE struct granule *plane_if_any(const struct shadow *shadow, uint64_t granule,
                                    enum access_kind kind, enum plane plane) {
    const struct page *page = shadow->pages[granule / PAGE_GRANULES];
    return page ? page->planes[kind][plane] : NULL;
}

/** Those of @p starts whose stretch is not a single element that is saturated already. */
uint32_t unsaturated_starts(const struct shadow *shadow, const struct access *access,
                            enum access_kind kind, uint32_t starts);

/** Makes page @p number of @p shadow from @p pages, unless another thread is first. */
struct page *make_page(struct shadow *shadow, uint64_t number, struct pages *pages);

/** The page of @p shadow that holds @p granule, made from @p pages if there is none. */
INLINE struct page *page_at(struct shadow *shadow, uint64_t granule, struct pages *pages) {
    struct page *page = shadow->pages[granule / PAGE_GRANULES];
    return page ? page : make_page(shadow, granule / PAGE_GRANULES, pages);
}

/** A plane of @p page, made from @p pages if there is none. */
struct granule *plane_of(struct page *page, enum access_kind kind, enum plane plane,
                         struct pages *pages);

/** Forgets the history in @p pages. */
void forget_pages(struct pages *pages);

#endif
