// cudaMalloc is asked to store its result in a table that lives on the device.
#include <cuda_runtime.h>
#include <stdio.h>
#define FRAMES 4
#define N 256
__global__ void blend(float **ring, float *out) {
    float sum = 0;
    for (int f = 0; f < FRAMES; f++)
        sum += ring[f][threadIdx.x];
    out[threadIdx.x] = sum;
}
int main(void) {
    float frame[N], out[N] = {0}, *slots[FRAMES], **d_ring, *d_out;
    int bad = 0;
    for (int i = 0; i < N; i++)
        frame[i] = i;
    cudaMalloc((void **)&d_out, sizeof out);
    cudaMalloc((void **)&d_ring, sizeof slots);
    for (int f = 0; f < FRAMES; f++) {
#ifdef FIXED
        cudaMalloc((void **)&slots[f], sizeof frame);
#else
        slots[f] = NULL;
        cudaMalloc((void **)&d_ring[f], sizeof frame); // error[malloc-slot]
#endif
        cudaMemcpy(slots[f], frame, sizeof frame, cudaMemcpyHostToDevice);
    }
    cudaMemcpy(d_ring, slots, sizeof slots, cudaMemcpyHostToDevice);
    blend<<<1, N>>>(d_ring, d_out);
    cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    for (int i = 0; i < N; i++)
        bad |= out[i] != FRAMES * frame[i];
    for (int f = 0; f < FRAMES; f++)
        cudaFree(slots[f]);
    cudaFree(d_ring), cudaFree(d_out);
    return puts(bad ? "wrong" : "ok"), bad;
}
