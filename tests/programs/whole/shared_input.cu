// Two streams read one managed input while the host reads it too; completion is found by polling.
#include <cuda_runtime.h>
#include <stdio.h>
#define N 512
__global__ void scale(int *in, int *out, int by) {
    out[threadIdx.x] = in[threadIdx.x] * by;
}
int main(void) {
    int *in, *out[2], sum = 0, bad = 0;
    cudaStream_t stream[2];
    cudaEvent_t done;
    cudaEventCreate(&done);
    cudaMallocManaged((void **)&in, N * sizeof(int));
    for (int i = 0; i < N; i++)
        in[i] = i;
    for (int s = 0; s < 2; s++) {
        cudaMallocManaged((void **)&out[s], N * sizeof(int));
        cudaStreamCreateWithFlags(&stream[s], cudaStreamNonBlocking);
        scale<<<1, N, 0, stream[s]>>>(in, out[s], s + 2);
    }
    for (int i = 0; i < N; i++)
        sum += in[i];
    cudaEventRecord(done, stream[0]);
    while (cudaEventQuery(done) == cudaErrorNotReady) {
    }
    while (cudaStreamQuery(stream[1]) == cudaErrorNotReady) {
    }
    for (int s = 0; s < 2; s++) {
        for (int i = 0; i < N; i++)
            bad |= out[s][i] != i * (s + 2);
        cudaFree(out[s]), cudaStreamDestroy(stream[s]);
    }
    bad |= sum != N * (N - 1) / 2;
    cudaFree(in), cudaEventDestroy(done);
    return puts(bad ? "wrong" : "ok"), bad;
}
