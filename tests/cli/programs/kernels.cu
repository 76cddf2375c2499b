// The CUDA part of a program in three languages. With -DSEPARATE it needs square.cu and -rdc.
#ifdef SEPARATE
__device__ int square(int value);
#else
#include "square.cu"
#endif

__global__ void square_each(int *values, int count) {
    int i = threadIdx.x;
    if (i < count)
        values[i] = square(values[i]); // BUG
}

extern "C" void square_all(int *device, int count) {
    square_each<<<1, 64>>>(device, count);
}
