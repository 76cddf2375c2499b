/** @file
 *  A filter in front of the history, for global arrays in which each thread has bytes of its own.
 *
 *  In `out[i] += x[i]` no two threads use one element of `out`, so there can be no race. To see
 *  that takes a bit for each: an access *claims* its elements, and must find them unclaimed, or
 *  claimed by the same thread just before. Several threads may also claim to read an element that
 *  none writes. While that holds, the array is *exclusive*. When it first fails, all the claims are
 *  entered in the history, which judges that access and every later one.
 */
#ifndef CUCLINIC_KERNEL_RACES_CLAIMS_H
#define CUCLINIC_KERNEL_RACES_CLAIMS_H

#include "kernel/races/state.h"

/** Whether an access to an exclusive array leaves it so. If not, the array's history is now
 *  complete up to that access. */
bool claim_bytes(struct race_block *block, const struct stamped_access *stamped,
                 bool is_speculative);

/** The same for a plain access that has a shape and uses all its bytes. If this returns false,
 *  claim_bytes() must follow. Needs AVX2. */
bool claim_shape(struct race_block *block, const struct brief_access *access, struct judged_as as);

#endif
