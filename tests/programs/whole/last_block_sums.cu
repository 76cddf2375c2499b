// Blocks publish partial sums with a fence and a ticket; the last block adds them up.
// Many threads also store the same value in one flag.
#include <cuda_runtime.h>
#include <stdio.h>
#define BLOCKS 16
__device__ unsigned tickets;
__global__ void total(volatile int *partial, int *result) {
    int v = blockIdx.x * 32 + threadIdx.x;
    if (v % 5 == 0)
        result[1] = 1;
    for (int step = 16; step; step /= 2)
        v += __shfl_down_sync(0xffffffff, v, step);
    if (threadIdx.x)
        return;
    partial[blockIdx.x] = v;
    __threadfence();
    if (atomicAdd(&tickets, 1) != BLOCKS - 1)
        return;
    __threadfence();
    int sum = 0;
    for (int b = 0; b < BLOCKS; b++)
        sum += partial[b];
    result[0] = sum;
}
int main(void) {
    int *d_partial, *d_result, result[2], n = BLOCKS * 32;
    cudaMalloc((void **)&d_partial, BLOCKS * sizeof(int));
    cudaMalloc((void **)&d_result, sizeof result);
    total<<<BLOCKS, 32>>>(d_partial, d_result);
    cudaMemcpy(result, d_result, sizeof result, cudaMemcpyDeviceToHost);
    cudaFree(d_partial), cudaFree(d_result);
    int bad = result[0] != n * (n - 1) / 2 || result[1] != 1;
    return puts(bad ? "wrong" : "ok"), bad;
}
