/** @file
 *  A quick first look at shared memory. Between two barriers, nearly every word is used by one
 *  thread only, or only read, or only updated atomically, and then there can be no race. One tag
 *  for each word tells that. The accesses are merely logged, and are added to the history only if
 *  the tags ever fail to.
 */
#ifndef CUCLINIC_KERNEL_RACES_FAST_FILTER_H
#define CUCLINIC_KERNEL_RACES_FAST_FILTER_H

#include "kernel/races/state.h"

/** Whether an access to shared memory plainly cannot race. If not, the history is up to date, and
 *  must be checked. */
bool passes_fast_filter(struct race_block *block, const struct stamped_access *stamped,
                        bool is_speculative);

/** Has the filter forget the accesses to a shared array. */
void reset_fast_filter(const struct race_block *block, struct shadow *shadow);

/** The same, but it returns false, and changes nothing, unless earlier blocks have shown that this
 *  access passes after those that have come before it. Needs AVX2. */
bool passes_as_before(struct race_block *block, const struct brief_access *access,
                      struct judged_as as);

#endif
