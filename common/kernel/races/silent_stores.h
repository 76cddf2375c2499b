/** @file
 *  A *silent* store writes what the memory holds already. Some idioms excuse a race with one.
 */
#ifndef CUCLINIC_KERNEL_RACES_SILENT_STORES_H
#define CUCLINIC_KERNEL_RACES_SILENT_STORES_H

#include "vgpu/tool.h"

/** The lanes of @p store, which is about to be made, that store what somebody has put there. */
uint32_t silent_lanes(const struct brief_access *store);

#endif
