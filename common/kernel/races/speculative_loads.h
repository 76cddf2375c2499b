/** @file
 *  nvcc turns `i == 0 ? total : 0` into a load by every thread and a selection, since a variable
 *  can always be read. Such a load is *speculative*: a thread that did not ask for it has made no
 *  mistake, so it races only if the thread goes on to use the value.
 */
#ifndef CUCLINIC_KERNEL_RACES_SPECULATIVE_LOADS_H
#define CUCLINIC_KERNEL_RACES_SPECULATIVE_LOADS_H

#include "vgpu/code.h"

/** Whether @p load may be speculative. */
bool may_be_speculative(const struct kernel_code *code, const struct instruction *load);

/** Whether the value of @p load is used only under some later condition, if at all. */
bool is_used_conditionally(const struct kernel_code *code, const struct instruction *load);

#endif
