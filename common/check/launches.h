/** @file
 *  The checks on a launch's configuration.
 */
#ifndef CUCLINIC_CHECK_LAUNCHES_H
#define CUCLINIC_CHECK_LAUNCHES_H

#include "check/modules.h"

/** Limits that every CUDA device has. */
enum {
    MAX_BLOCK_THREADS = 1024,
    MAX_BLOCK_DEPTH = 64,
    MAX_GRID_WIDTH = 0x7fffffff,
    MAX_GRID_HEIGHT = 65535,
    DEFAULT_SHARED_BYTES = 48 << 10,
};

/** Reports a grid or a block that no device can launch. */
void check_launch_shape(const struct call *call, const struct launch *launch);

/** Reports the launch if @p result says that the device turned it down. */
void check_launch_result(const struct call *call, const struct launch *launch, cudaError_t result);

/** Reports a kernel that is called through a pointer like a plain function. */
_Noreturn void report_launch_without_configuration(void);

#endif
