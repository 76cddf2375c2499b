/** @file
 *  The log of one worker's claims; see claims.h. In most kernels a warp's claims at an instruction
 *  differ from one block to the next by a fixed step, and such a *series* takes one entry.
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

/** The silent lanes of the claims of a series up to number `last`, back to the run before. */
struct silent_run {
    const struct silent_run *earlier;
    uint32_t last, lanes;
};

/** An entry of the log. */
struct claim_series {
    struct claim last;
    int32_t start_step, stamp_step;
    uint32_t count;
    const struct silent_run *runs; /**< later claims have the silent lanes of `last` */
    struct claim_series *next;
};

enum { OPEN_SERIES = 256 };

/** A log. Start it as all zeros. */
struct claim_log {
    struct claim_series *first, *last;
    struct claim_series
        *open[OPEN_SERIES]; /**< by instruction and warp: the series that may go on */
};

/** Adds @p claim as an entry of its own, which is returned. */
INLINE struct claim_series *append_claim(struct claim_log *log, const struct claim *claim,
                                         struct arena *arena) {
    struct claim_series *series = arena_take_dirty(arena, sizeof *series);
    *series = (struct claim_series){*claim, .count = 1};
    *(log->last ? &log->last->next : &log->first) = series;
    return log->last = series;
}

/** Makes @p claim the last of @p series, if it fits. One with listed addresses never does. */
INLINE bool extend_series(struct claim_series *series, const struct claim *claim,
                          struct arena *arena) {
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
        claim->kind != last->kind || series->count == UINT32_MAX ||
        claim->barrier_time != last->barrier_time)
        return false;
    if (claim->silent_lanes != last->silent_lanes) {
        struct silent_run *run = arena_take_dirty(arena, sizeof *run);
        *run = (struct silent_run){series->runs, series->count - 1, last->silent_lanes};
        series->runs = run;
        last->silent_lanes = claim->silent_lanes;
    }
    last->addresses.start = claim->addresses.start;
    last->stamp = claim->stamp;
    series->count++;
    return true;
}

/** Takes the last claim off @p series. */
INLINE struct claim pop_claim(struct claim_series *series) {
    struct claim claim = series->last;
    series->count--;
    series->last.addresses.start -= series->start_step;
    series->last.stamp -= series->stamp_step;
    if (series->runs && series->runs->last == series->count - 1) {
        series->last.silent_lanes = series->runs->lanes;
        series->runs = series->runs->earlier;
    }
    return claim;
}

#endif
