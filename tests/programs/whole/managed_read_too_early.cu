// The host reads managed memory without waiting for the kernel that fills it.
#include <cuda_runtime.h>
#include <stdio.h>
#define N 1024
#define ROUNDS 20000

__host__ __device__ unsigned scramble(unsigned v) {
    for (int r = 0; r < ROUNDS; r++)
        v = (v ^ (v >> 7)) * 31u + 1u;
    return v;
}

__global__ void scramble_all(unsigned *data, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        data[i] = scramble(data[i]);
}

int main(void) {
    unsigned want[N], *data;
    cudaMallocManaged(&data, N * sizeof(unsigned));
    for (int i = 0; i < N; i++) {
        data[i] = i;
        want[i] = scramble(i);
    }
#ifdef FIXED
    scramble_all<<<N / 256, 256>>>(data, N);
    cudaDeviceSynchronize();
#else
    scramble_all<<<N / 256, 256>>>(data, N);
#endif
    int bad = 0;
    for (int i = 0; i < N; i++)
        if (data[i] != want[i]) // error[missing-sync]
            bad++;
    cudaFree(data);
    puts(bad ? "wrong" : "ok");
    return bad ? 1 : 0;
}
