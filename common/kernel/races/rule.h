/** @file
 *  The rule for a race.
 *
 *  Two accesses *conflict* if they use the same byte and at least one writes. They are a *data
 *  race* if they conflict, if they are not both atomic in a scope that holds both threads, and if
 *  neither happens before the other (PTX ISA, "Memory Consistency Model"). For example:
 *
 *      tile[t] = in[t];
 *      out[t] = tile[63 - t];
 *
 *  Thread 0 reads tile[63], which thread 63 writes, and nothing orders the two. With
 *  __syncthreads() between the lines, every write happens before every read.
 */
#ifndef CUCLINIC_KERNEL_RACES_RULE_H
#define CUCLINIC_KERNEL_RACES_RULE_H

#include "kernel/races/visit.h"

/** The kinds of access that may race with one of @p kind. */
INLINE unsigned racing_kinds(enum access_kind kind) {
    unsigned conflicting = is_among(kind, WRITES) ? low_bits(ACCESS_KINDS) : WRITES;
    bool is_for_grid = is_among(kind, ATOMICS & ~BLOCK_ATOMICS);
    return is_for_grid ? conflicting & ~(ATOMICS & ~BLOCK_ATOMICS) : conflicting;
}

/** Whether the access stamped @p earlier happens before the visit's, stamped @p now. */
INLINE bool happens_before(const struct visit *visit, uint64_t earlier, uint64_t now) {
    uint64_t other = thread_in(visit, earlier), own = thread_in(visit, now);
    uint32_t time = time_of(visit, earlier);
    if (other < visit->block_threads && barriers_order(visit->order, other, time, own))
        return true;
    return visit->order->threads &&
           (time == visit->order->latest_time ||
            has_learnt(visit->order, own, CLOCK_KNOWN, actor_of(visit, earlier), time));
}

/** Judges the @p bytes for which @p granule has an access of a racing @p kind that does not happen
 *  before the visit's. The first error goes in visit::error. Warnings are offered at once. */
void judge_races(struct visit *visit, enum access_kind kind, const struct granule *granule,
                 uint64_t bytes);

#endif
