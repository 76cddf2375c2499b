/** @file
 *  What the checks must know of unwrapped calls: those to CUDA that the layer has no checks for,
 *  such as graphs and cuFFT on a real GPU.
 */
#ifndef CUCLINIC_CHECK_UNWRAPPED_H
#define CUCLINIC_CHECK_UNWRAPPED_H

#include <stdbool.h>

/** Says that something ran which may have allocated, read, written or waited unseen. */
void unwrapped_call_made(void);

/** Whether that has ever happened. */
bool unwrapped_call_has_run(void);

/** Says that a capture into a graph begins. */
void graph_capture_began(void);

/** Says that one ends. */
void graph_capture_ended(void);

/** Whether work is being captured into a graph, and so is not really being queued. */
bool graph_is_capturing(void);

#endif
