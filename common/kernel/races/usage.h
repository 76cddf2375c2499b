/** @file
 *  The global memory that a launch uses: its footprint, which the host's checks compare with other
 *  work. Most of it is read off the shadow memory.
 */
#ifndef CUCLINIC_KERNEL_RACES_USAGE_H
#define CUCLINIC_KERNEL_RACES_USAGE_H

#include "kernel/races/claim_log.h"

/** A chunk of a bitmap in which bits have been set. */
struct dirty_chunk {
    struct shadow *shadow;
    uint64_t number;
    struct dirty_chunk *next;
};

/** What one worker has seen of global memory in this launch. */
struct usage {
    struct pages pages;
    struct dirty_chunk *first_dirty, *last_dirty;
    struct footprint long_reads;
    struct claim_log claims;     /**< its entries are among those pages */
    uint64_t uncounted_bytes;    /**< of that log, which race_launch::log_bytes lacks */
    struct tagging_steps *steps; /**< of shared memory, in fact; see fast_filter.c */
    uint64_t open_reads;         /**< a bit for each of `reads` */
    /** Of memory that nobody writes: what each instruction has read without a gap so far. */
    struct open_read {
        struct shadow *shadow;
        uint64_t start, end;
    } reads[64];
};

/** Whether the chunk with @p word of each plane has been entered in a list. */
INLINE bool is_dirty(const atomic_bool *chunks, uint64_t word) {
    return atomic_load_explicit(&chunks[word / CHUNK_WORDS], memory_order_relaxed);
}

/** Enters it in the list of @p usage, unless another worker is first. */
void add_dirty_chunk(struct usage *usage, struct shadow *shadow, uint64_t word);

/** Notes an access to a region that has no races in this launch, since all are reads or all are
 *  atomics. */
void note_free_use(struct usage *usage, struct shadow *shadow, const struct brief_access *access);

/** Adds what the @p count workers used to @p footprint, and forgets it. */
void list_footprint(struct usage *usages, unsigned count, struct footprint *footprint);

#endif
