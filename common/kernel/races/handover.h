/** @file
 *  Release and acquire between two launches, which may be in different streams.
 *
 *  The host's checks compare whole launches, and know only of streams and events. But one kernel
 *  may write data and release a flag, and another read the data only after acquiring that flag. So
 *  the bytes that a launch has released are remembered, and those that a later launch uses only
 *  after acquiring are set apart in its footprint.
 */
#ifndef CUCLINIC_KERNEL_RACES_HANDOVER_H
#define CUCLINIC_KERNEL_RACES_HANDOVER_H

#include "kernel/races/state.h"

/** Lets @p launch acquire from the flags of earlier launches. */
void handover_start(struct race_launch *launch);

/** Notes a plain access to global memory. Bytes that it uses without acquiring are released no
 *  more. */
void handover_access(const struct race_block *block, const struct access *access);

/** The bytes that @p launch wrote and did not release, from the @p pages of its one worker. */
struct footprint unreleased_writes(const struct race_launch *launch, const struct pages *pages);

/** Sets the acquired bytes of the launch's footprint apart, and remembers what it released: all of
 *  its footprint but @p unreleased. */
void handover_end(const struct race_launch *launch, const struct footprint *unreleased);

/** Whether some launch has released anything that a later one may acquire. */
bool handover_is_open(void);

#endif
