/** @file
 *  Device arrays for the scenarios, in one line each.
 */
#ifndef CUCLINIC_TESTS_KERNELS_ARRAYS_H
#define CUCLINIC_TESTS_KERNELS_ARRAYS_H

#include "../programs/harness/scenario.h"

/** An array that nobody has written. */
template <typename T = int> static T *fresh(size_t count) {
    T *array;
    OK(cudaMalloc(&array, count * sizeof(T)));
    return array;
}

/** An array of zeros. */
template <typename T = int> static T *zeros(size_t count) {
    T *array = fresh<T>(count);
    OK(cudaMemset(array, 0, count * sizeof(T)));
    return array;
}

/** An array that holds 0, 1, 2... */
template <typename T = int> static T *counting(size_t count) {
    T *host = (T *)malloc(count * sizeof(T)), *array = fresh<T>(count);
    for (size_t i = 0; i < count; i++)
        host[i] = (T)i;
    OK(cudaMemcpy(array, host, count * sizeof(T), cudaMemcpyHostToDevice));
    free(host);
    return array;
}

/** One element of a device array. */
template <typename T> static T at(const T *array, size_t index = 0) {
    T value;
    OK(cudaMemcpy(&value, array + index, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

/** The thread's number in a grid of one dimension. */
static __device__ __forceinline__ int global_index(void) {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

#endif
