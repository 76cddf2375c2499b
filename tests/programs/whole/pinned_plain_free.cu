// Memory from cudaMallocHost is released with free() instead of cudaFreeHost.
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#define N 512

__global__ void negate(int *v, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        v[i] = -v[i];
}

int main(void) {
    size_t bytes = N * sizeof(int);
    int *v, *d_v;
    cudaMallocHost(&v, bytes);
    cudaMalloc(&d_v, bytes);
    for (int i = 0; i < N; i++)
        v[i] = i + 1;
    cudaMemcpy(d_v, v, bytes, cudaMemcpyHostToDevice);
    negate<<<N / 128, 128>>>(d_v, N);
    cudaMemcpy(v, d_v, bytes, cudaMemcpyDeviceToHost);
    int bad = 0;
    for (int i = 0; i < N; i++)
        if (v[i] != -(i + 1))
            bad++;
    cudaFree(d_v);
#ifdef FIXED
    cudaFreeHost(v);
#else
    free(v); // error[wrong-free]
#endif
    puts(bad ? "wrong" : "ok");
    return bad ? 1 : 0;
}
