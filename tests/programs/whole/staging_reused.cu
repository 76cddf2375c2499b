// One pinned staging frame is refilled while its asynchronous copy may still be reading it.
#include <cuda_runtime.h>
#include <stdio.h>
#define FRAMES 8
#define N 4096
int main(void) {
    static int back[FRAMES * N];
    int *staging, *d_ring, bad = 0;
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMallocHost((void **)&staging, N * sizeof(int));
    cudaMalloc((void **)&d_ring, sizeof back);
    for (int f = 0; f < FRAMES; f++) {
        for (int i = 0; i < N; i++)
            staging[i] = f * N + i; // error[missing-sync]
        cudaMemcpyAsync(d_ring + f * N, staging, N * sizeof(int), cudaMemcpyHostToDevice, stream);
#ifdef FIXED
        cudaStreamSynchronize(stream);
#endif
    }
    cudaMemcpy(back, d_ring, sizeof back, cudaMemcpyDeviceToHost);
    for (int i = 0; i < FRAMES * N; i++)
        bad |= back[i] != i;
    cudaStreamDestroy(stream), cudaFree(d_ring), cudaFreeHost(staging);
    return puts(bad ? "wrong" : "ok"), bad;
}
