/** @file
 *  The buffers, streams and small kernels that the scenarios share.
 */
#ifndef CUCLINIC_TESTS_WORK_H
#define CUCLINIC_TESTS_WORK_H

#include "harness/scenario.h"

/** Every buffer holds N ints, so neither it nor its half ends on a page boundary. */
const int N = 1500, HALF = N / 2;
const size_t BYTES = N * sizeof(int);

/** One thread for each element, and some to spare. */
const int BLOCKS = 6, THREADS = 256;

const cudaMemcpyKind UP = cudaMemcpyHostToDevice, DOWN = cudaMemcpyDeviceToHost;
const cudaMemcpyKind ACROSS = cudaMemcpyDeviceToDevice;

/** Writes @p v and does not read it. */
__global__ void fill(int *v, int value, int n = N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        v[i] = value;
}

/** Reads and writes @p v. */
__global__ void add(int *v, int value, int n = N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        v[i] += value;
}

/** Reads @p from, though its type does not promise that, and writes @p to. */
__global__ void assign(int *to, int *from, int n = N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        to[i] = from[i];
}

/** Touches no memory. */
__global__ void idle(void) {}

/** Zeroed device memory, with nothing in flight. */
inline int *device_ints(void) {
    int *v;
    OK(cudaMalloc(&v, BYTES));
    OK(cudaMemset(v, 0, BYTES));
    OK(cudaDeviceSynchronize());
    return v;
}

/** Zeroed pinned memory. */
inline int *pinned_ints(void) {
    int *v;
    OK(cudaMallocHost(&v, BYTES));
    return (int *)memset(v, 0, BYTES);
}

/** Zeroed managed memory. */
inline int *managed_ints(void) {
    int *v;
    OK(cudaMallocManaged(&v, BYTES));
    return (int *)memset(v, 0, BYTES);
}

/** Zeroed pageable memory. */
inline int *heap_ints(void) {
    return (int *)calloc(N, sizeof(int));
}

/** A new stream. */
inline cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
    cudaStream_t stream;
    OK(cudaStreamCreateWithFlags(&stream, flags));
    return stream;
}

/** A new event, not yet recorded. */
inline cudaEvent_t new_event(unsigned flags = cudaEventDefault) {
    cudaEvent_t event;
    OK(cudaEventCreateWithFlags(&event, flags));
    return event;
}

/** Waits for the device and fetches one value from any kind of memory. */
inline int final_value(const int *where) {
    int value;
    OK(cudaDeviceSynchronize());
    OK(cudaMemcpy(&value, where, sizeof value, cudaMemcpyDefault));
    return value;
}

#endif
