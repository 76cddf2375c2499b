// The host fills the second half of a managed array while a kernel works on the first.
#include <cuda_runtime.h>
#include <stdio.h>
#define HALF 700
__global__ void twice(int *v, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        v[i] *= 2;
}
int main(void) {
    int *v, bad = 0;
    cudaMallocManaged((void **)&v, 2 * HALF * sizeof(int));
    for (int i = 0; i < HALF; i++)
        v[i] = i;
    twice<<<3, 256>>>(v, HALF);
    for (int i = HALF; i < 2 * HALF; i++)
        v[i] = i;
    twice<<<3, 256>>>(v + HALF, HALF);
    cudaDeviceSynchronize();
    for (int i = 0; i < 2 * HALF; i++)
        bad |= v[i] != 2 * i;
    cudaFree(v);
    return puts(bad ? "wrong" : "ok"), bad;
}
