// The host reads mapped memory while the kernel that writes it may still be running.
#include <cuda_runtime.h>
#include <stdio.h>
#define N 40
__global__ void add_two(float *v) {
    v[threadIdx.x] += 2;
}
int main(void) {
    float *state, *d_state;
    int bad = 0;
    cudaHostAlloc((void **)&state, N * sizeof(float), cudaHostAllocMapped);
    cudaHostGetDevicePointer((void **)&d_state, state, 0);
    for (int i = 0; i < N; i++)
        state[i] = i;
    for (int step = 0; step < 3; step++)
        add_two<<<1, N>>>(d_state);
#ifdef FIXED
    cudaDeviceSynchronize();
#endif
    for (int i = 0; i < N; i++)
        bad |= state[i] != i + 6; // error[missing-sync]
    cudaDeviceSynchronize();
    cudaFreeHost(state);
    return puts(bad ? "wrong" : "ok"), bad;
}
