/** @file
 *  The running thread's stack.
 */
#ifndef CUCLINIC_REPORT_STACK_H
#define CUCLINIC_REPORT_STACK_H

#include <stdbool.h>
#include <stdint.h>

/** Whether @p address lies on this thread's stack. */
bool stack_holds(uintptr_t address);

/** A function that is waiting for a call to return. */
struct stack_frame {
    uintptr_t return_address; /**< where it will go on */
    uintptr_t end;            /**< of its locals; 0 if that cannot be told */
};

/** The frame that @p address lies in. */
struct stack_frame stack_frame_of(uintptr_t address);

#endif
