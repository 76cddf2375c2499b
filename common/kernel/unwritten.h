/** @file
 *  The tool that finds uses of values that nobody wrote. It marks such a value as unknown when it
 *  is loaded, the executor follows it, and only a use is a problem.
 */
#ifndef CUCLINIC_KERNEL_UNWRITTEN_H
#define CUCLINIC_KERNEL_UNWRITTEN_H

#include "kernel/inspection.h"

/** The tool's state on a launch. Only `inspection` need be set. */
struct unwritten_launch {
    struct inspection *inspection;
    struct region **stored; /**< the global regions that it has stored to */
    size_t stored_count;
    struct problem branch; /**< on an unwritten value, in the lowest block that went on from one */
};

/** The tool. */
extern struct tool unwritten_tool;

#endif
