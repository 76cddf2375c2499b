/** @file
 *  Pauses: the real GPU finishes its work and stands idle, so that its memory can be read. The
 *  times between the program's events leave pauses out.
 */
#ifndef CUCLINIC_DEVICE_REAL_PAUSE_H
#define CUCLINIC_DEVICE_REAL_PAUSE_H

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdint.h>

/** Waits for all the GPU's work, and may give up the layer's lock meanwhile. That work may be
 *  waiting for the host, so after a while it returns cudaErrorNotReady. So it does while a graph
 *  @p is_capturing. */
cudaError_t wait_until_idle(bool (*is_capturing)(void));

/** Starts a pause before work that is about to go into @p stream, unless wait_until_idle() fails.
 *  @p is_alone says that the program has no other stream. */
cudaError_t pause_begin(cudaStream_t stream, bool is_alone, bool (*is_capturing)(void));

/** Ends the pause. */
void pause_end(void);

/** Reads the GPU's memory on any thread. It fails unless wait_until_idle() has just succeeded. */
bool pause_read(void *into, uint64_t address, size_t bytes);

/** Asks the GPU how long the last pause was, unless that is known. It must come before a reset. */
void pause_measure(void);

/** Says that some thread is making a CUDA call. */
void pause_note_call(void);

/** Says that the program is recording @p event. */
void pause_note_event(cudaEvent_t event);

/** Says that it is destroying @p event. */
void pause_forget_event(cudaEvent_t event);

/** The @p milliseconds between two events, less the pauses between them. */
float pause_left_out(float milliseconds, cudaEvent_t start, cudaEvent_t stop);

#endif
