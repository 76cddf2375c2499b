// Four streams work on disjoint parts of one buffer; the host reads each part as it completes.
// The parts do not end on page boundaries.
#include <cuda_runtime.h>
#include <stdio.h>
#define PARTS 4
#define PART 3000
__global__ void square(int *v, int first) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < PART)
        v[first + i] *= v[first + i];
}
int main(void) {
    int *host, *dev, bad = 0;
    cudaStream_t stream[PARTS];
    cudaMallocHost((void **)&host, PARTS * PART * sizeof(int));
    cudaMalloc((void **)&dev, PARTS * PART * sizeof(int));
    for (int p = 0; p < PARTS; p++) {
        int first = p * PART;
        for (int i = first; i < first + PART; i++)
            host[i] = i;
        cudaStreamCreate(&stream[p]);
        cudaMemcpyAsync(dev + first, host + first, PART * sizeof(int), cudaMemcpyHostToDevice,
                        stream[p]);
        square<<<(PART + 255) / 256, 256, 0, stream[p]>>>(dev, first);
        cudaMemcpyAsync(host + first, dev + first, PART * sizeof(int), cudaMemcpyDeviceToHost,
                        stream[p]);
    }
    for (int p = 0; p < PARTS; p++) {
        cudaStreamSynchronize(stream[p]);
        for (int i = p * PART; i < (p + 1) * PART; i++)
            bad |= host[i] != i * i;
        cudaStreamDestroy(stream[p]);
    }
    cudaFree(dev), cudaFreeHost(host);
    return puts(bad ? "wrong" : "ok"), bad;
}
