/** @file
 *  Timing loops make one launch again and again. On the virtual GPU, a launch is not run again if
 *  its result and its verdict are known: its arguments and inputs are as they were, and its outputs
 *  still hold what it wrote. It counts all the same for order, for profiles and for event times.
 */
#ifndef CUCLINIC_RUNTIME_REPEATED_LAUNCHES_H
#define CUCLINIC_RUNTIME_REPEATED_LAUNCHES_H

#include "base/footprint.h"
#include "vgpu/tool.h"

/** Whether what @p launch does, and how it is judged, depends on memory alone. */
bool is_repeatable(const struct launch *launch);

/** If the outcome of such a @p launch is known, gives that as run_checked() would, and returns
 *  true. */
bool repeat_launch(const struct launch *launch, struct footprint *footprint, uint64_t *executed);

/** Calls run_checked() for such a launch. @p extra must have room for one more tool. */
uint64_t run_and_remember(const struct launch *launch, struct footprint *footprint,
                          struct attached_tool *extra, unsigned extra_count);

/** Whether @p a and @p b are of one kernel, with the same configuration and arguments. */
bool is_same_call(const struct launch *a, const struct launch *b);

#endif
