/** @file
 *  A stand-in for the CUDA runtime. With it the layer takes its path for a real GPU, on a machine
 *  that has none. It proves nothing about a GPU itself.
 *
 *  It has its own copy of the virtual GPU, with no checks, and is like a real GPU where that
 *  matters to the layer: work runs on another thread, allocations lie side by side and are soon
 *  reused, protected pages do not stop it, and a kernel's fault fails every later call.
 *
 *  | Variable | Effect |
 *  |---|---|
 *  | `STAND_IN_REFUSES="NAME NUMBER"` | The call of that name fails with that error |
 *  | `STAND_IN_EXCLUSIVE` | Managed memory is the GPU's alone from a launch to the next wait |
 *  | `STAND_IN_PAGEABLE` | It claims that kernels can read ordinary host memory |
 *  | `STAND_IN_SLOW_FAULTS` | A kernel's fault takes 3 seconds to become known |
 */
#ifndef CUCLINIC_TESTS_STAND_IN_H
#define CUCLINIC_TESTS_STAND_IN_H

#include "device/modules.h"

#include <cuda_runtime_api.h>

/** Has the GPU's thread call @p run, after all earlier work of any stream. Returns its turn. */
uint64_t enqueue(void (*run)(void *data), void *data);

/** The turn of the latest work. */
uint64_t last_turn(void);

/** Whether @p turn is over. */
bool is_over(uint64_t turn);

/** Waits until it is, and returns the error of a kernel that has failed. */
cudaError_t wait_for(uint64_t turn);

/** Keeps @p text, which a kernel has printed, for the next wait. */
void print_later(const char *text, size_t bytes);

/** Makes later calls fail with @p error. */
void break_gpu(cudaError_t error);

/** What the call of this @p name returns, unless it has a failure of its own. */
cudaError_t answer(const char *name);

/** Makes the addresses that allocations come from. */
void memory_begin(void);

/** Gives a managed variable its memory, or learns where another kind lies. */
void place_variable(struct cuda_variable *variable);

/** Takes managed memory from the host, or gives it back, if STAND_IN_EXCLUSIVE says so. */
void take_managed_memory(bool takes);

/** Frees every allocation. */
void release_all(void);

#endif
