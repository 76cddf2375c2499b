/** @file
 *  The log of one worker's claims; see claims.h. In most kernels an instruction's claims differ
 *  from one warp to the next by a fixed step, and such a *series* takes one entry.
 */
#ifndef CUCLINIC_KERNEL_RACES_CLAIM_LOG_H
#define CUCLINIC_KERNEL_RACES_CLAIM_LOG_H

#include "kernel/races/logging.h"
#include "kernel/races/shadow.h"

/** All that the history needs of an access that has claimed its bytes. */
struct claim {
    struct logged_addresses addresses;
    struct shadow *shadow;
    uint64_t stamp;
    uint32_t silent_lanes, barrier_time;
    enum access_kind kind;
};

/** An entry of the log. */
struct claim_series {
    struct claim last;
    int32_t start_step, stamp_step;
    uint64_t count;
    struct claim_series *next;
};

enum { OPEN_SERIES = 64 };

/** A log. Start it as all zeros. */
struct claim_log {
    struct claim_series *first, *last;
    struct claim_series *open[OPEN_SERIES]; /**< by instruction: the series that may go on */
};

/** Adds @p claim as an entry of its own, which is returned. */
INLINE struct claim_series *append_claim(struct claim_log *log, const struct claim *claim,
                                         struct arena *arena) {
    struct claim_series *series = arena_take_dirty(arena, sizeof *series);
    *series = (struct claim_series){*claim, .count = 1};
    *(log->last ? &log->last->next : &log->first) = series;
    return log->last = series;
}

/** Makes @p claim the last of @p series, if it fits. Listed addresses never do: no two have one
 * list. */
INLINE bool extend_series(struct claim_series *series, const struct claim *claim) {
    struct claim *last = &series->last;
    int64_t start_step = claim->addresses.start - last->addresses.start;
    int64_t stamp_step = claim->stamp - last->stamp;
    if (series->count == 1) {
        series->start_step = (int32_t)start_step;
        series->stamp_step = (int32_t)stamp_step;
    }
    if (start_step != series->start_step || stamp_step != series->stamp_step ||
        claim->addresses.shape != last->addresses.shape ||
        claim->addresses.lanes != last->addresses.lanes || claim->shadow != last->shadow ||
        claim->kind != last->kind || claim->silent_lanes != last->silent_lanes ||
        claim->barrier_time != last->barrier_time)
        return false;
    last->addresses.start = claim->addresses.start;
    last->stamp = claim->stamp;
    series->count++;
    return true;
}

/** The claim that came so many @p steps before the last of @p series. */
INLINE struct claim claim_before(const struct claim_series *series, uint64_t steps) {
    struct claim claim = series->last;
    claim.addresses.start -= steps * series->start_step;
    claim.stamp -= steps * series->stamp_step;
    return claim;
}

#endif
