/** @file
 *  Results that were computed from a value that nobody wrote, and lie in global memory.
 *
 *  Such a result is *tainted*. It is no mistake yet: a kernel may only be timed, or work on a
 *  padded array. Its bytes count as unwritten, and each has the number of a *taint*, which stands
 *  for the read that began it. The finding is shown if the result is ever used or reaches the host.
 */
#ifndef CUCLINIC_KERNEL_TAINT_H
#define CUCLINIC_KERNEL_TAINT_H

#include "kernel/inspection.h"

/** The number of the taint for the read in @p problem, or 0 if there are too many. */
uint16_t taint_of_read(struct inspection *inspection, const struct problem *problem);

/** The same for what a library's call at @p site reads through one @p argument. It keeps or frees
 *  @p finding. */
uint16_t taint_of_call(const struct site *site, unsigned argument, struct finding *finding);

/** Makes the findings for the taints that a launch has added, once it has ended. */
void describe_new_taints(const struct inspection *inspection);

/** The finding for @p taint. */
struct finding *taint_finding(uint16_t taint);

/** The use of a tainted result: the finding for its taint, with a note on this use. */
struct finding *tainted_use_finding(const struct inspection *inspection,
                                    const struct problem *problem);

/** The taint of an unwritten byte, or 0 if it has none. For a written byte it means nothing. */
uint16_t taint_at(struct region *region, uint64_t offset);

/** Sets the taint of a byte. */
void set_taint(struct region *region, uint64_t offset, uint16_t taint);

/** Whether any byte of @p region has ever had a taint. */
bool may_be_tainted(struct region *region);

#endif
