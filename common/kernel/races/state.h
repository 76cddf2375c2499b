/** @file
 *  What the race check keeps on a launch and on a block. shadow.h has what it keeps on a region.
 */
#ifndef CUCLINIC_KERNEL_RACES_STATE_H
#define CUCLINIC_KERNEL_RACES_STATE_H

#include "kernel/inspection.h"
#include "kernel/races/flags.h"
#include "kernel/races/stamps.h"
#include "kernel/races/usage.h"

/** The race check's state on a launch. */
struct race_launch {
    struct inspection *inspection;
    struct roles *roles;
    struct stamp_layout layout;
    struct flags flags;                          /**< what has been released to the grid */
    struct usage *usages;                        /**< one for each worker */
    _Atomic uint64_t exclusive_bytes, log_bytes; /**< of the arrays with claims, and of their log */
};

/** How far back a warp looks for claims of its own. */
enum { RECENT_CLAIMS = 16 };

/** A claim as its warp remembers it; see claims.h. */
struct recent_claim {
    struct logged_addresses addresses;
    const struct shadow *shadow;
    struct claim_series *own_entry; /**< NULL if it may be part of a series */
    enum access_kind kind;
};

/** A ring of the latest claims of one warp. */
struct recent_claims {
    uint64_t count;
    struct recent_claim claims[RECENT_CLAIMS];
};

/** Its state on a block. */
struct race_block {
    struct race_launch *launch;
    struct block *block;
    uint64_t first_thread; /**< within the grid */
    struct usage *usage;   /**< of global memory, by the worker that runs the block */
    struct pages pages;    /**< of its shared memory, since the last barrier */
    struct block_order order;
    struct recent_claims recent[MAX_WARPS];
    struct flags flags; /**< what has been released to this block */

    /** By warp: the lanes that have stored what another thread stored, and when one last did. */
    uint32_t agreeing_lanes[MAX_WARPS], first_agreement;

    struct problem *speculative_races; /**< the first race of each speculative load */
    size_t speculative_count;
};

/** The stamp that lane 0 of @p access would have. */
INLINE uint64_t stamp_for(const struct race_block *block, const struct brief_access *access) {
    return stamp_of(&block->launch->layout, block->first_thread + access->first_thread, access->pc,
                    block->order.time);
}

/** What the race check adds to an access. */
struct judged_as {
    struct shadow *shadow;
    enum access_kind kind;
    uint32_t silent_lanes; /**< as in struct stamped_access */
};

/** An access as the history sees it. */
struct stamped_access {
    struct access *access;
    struct shadow *shadow;
    enum access_kind kind;
    uint64_t stamp;        /**< that its lane 0 would have */
    uint64_t skipped;      /**< bytes that it does not really use, repeated to fill a granule */
    uint32_t silent_lanes; /**< those whose store leaves the memory as it is */
};

#endif
