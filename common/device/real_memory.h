/** @file
 *  The real GPU's memory. Each allocation has a mirror on the virtual GPU (vgpu/mirror.h), on which
 *  the checks inside kernels keep what they know of it.
 */
#ifndef CUCLINIC_DEVICE_REAL_MEMORY_H
#define CUCLINIC_DEVICE_REAL_MEMORY_H

#include "device/device.h"
#include "device/virtual_tools.h"

/** Has allocations get mirrors and spacers, and has @p tools follow what happens to them. */
void real_mirror_memory(const struct virtual_tools *tools);

/** device::allocate. */
cudaError_t real_allocate(struct memory_request *request);

/** device::release. */
cudaError_t real_release(enum release_kind how, void *address, cudaStream_t stream);

/** device::host_freed. */
void real_host_freed(uintptr_t start);

/** device::assume_written. */
void real_assume_written(uintptr_t address);

/** Says that a replay or a library call may have left some bytes of the allocation at @p address
 *  unwritten. */
void real_note_checked_write(uintptr_t address);

/** Gives @p variable, which lies at @p address, a mirror unless it has one. */
void real_mirror_variable(const struct cuda_variable *variable, uintptr_t address);

/** Tells the tools of @p transfer, which is about to be queued. */
void real_follow_transfer(const struct transfer *transfer);

/** A count that goes up whenever some allocation ends or may be written. */
uint64_t real_memory_changes(void);

/** Forgets the memory of @p gpu, before its reset. */
void real_forget_all(int gpu);

#endif
