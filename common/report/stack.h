/** @file
 *  The running thread's stack.
 */
#ifndef CUCLINIC_REPORT_STACK_H
#define CUCLINIC_REPORT_STACK_H

#include <stdbool.h>
#include <stdint.h>

/** Whether @p address lies on this thread's stack. */
bool stack_holds(uintptr_t address);

/** Where the locals of the function that owns @p address end, or 0 if that cannot be told. */
uintptr_t stack_frame_end(uintptr_t address);

#endif
