// Each stream is told to wait for the previous step only after its own kernel is queued.
#include <cuda_runtime.h>
#include <stdio.h>
#define N 40
#define STEPS 3
__global__ void add_two(float *v) {
    v[threadIdx.x] += 2;
}
int main(void) {
    float *state, *d_state;
    cudaStream_t stream[STEPS];
    cudaEvent_t done[STEPS];
    int bad = 0;
    cudaHostAlloc((void **)&state, N * sizeof(float), cudaHostAllocMapped);
    cudaHostGetDevicePointer((void **)&d_state, state, 0);
    for (int i = 0; i < N; i++)
        state[i] = i;
    for (int s = 0; s < STEPS; s++)
        cudaStreamCreate(&stream[s]), cudaEventCreate(&done[s]);
    for (int s = 0; s < STEPS; s++) {
#ifdef FIXED
        if (s)
            cudaStreamWaitEvent(stream[s], done[s - 1], 0);
#endif
        add_two<<<1, N, 0, stream[s]>>>(d_state); // error[stream-race]
        cudaEventRecord(done[s], stream[s]);
#ifndef FIXED
        if (s)
            cudaStreamWaitEvent(stream[s], done[s - 1], 0);
#endif
    }
    cudaDeviceSynchronize();
    for (int i = 0; i < N; i++)
        bad |= state[i] != i + 2 * STEPS;
    for (int s = 0; s < STEPS; s++)
        cudaStreamDestroy(stream[s]), cudaEventDestroy(done[s]);
    cudaFreeHost(state);
    return puts(bad ? "wrong" : "ok"), bad;
}
