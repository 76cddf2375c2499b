// One half of a pinned buffer goes to a file while the other half, on the same page, is in flight.
#include <cuda_runtime.h>
#include <stdio.h>
#include <unistd.h>
#define HALF 1000
int main(void) {
    char *host, *dev;
    cudaStream_t stream;
    FILE *file = tmpfile();
    cudaStreamCreate(&stream);
    cudaMallocHost((void **)&host, 2 * HALF);
    cudaMalloc((void **)&dev, HALF);
    cudaMemset(dev, 'b', HALF);
    for (int i = 0; i < HALF; i++)
        host[i] = 'a';
    cudaMemcpyAsync(host + HALF, dev, HALF, cudaMemcpyDeviceToHost, stream);
    int bad = write(fileno(file), host, HALF) != HALF;
    cudaStreamSynchronize(stream);
    bad |= host[HALF] != 'b';
    fclose(file), cudaStreamDestroy(stream), cudaFree(dev), cudaFreeHost(host);
    return puts(bad ? "wrong" : "ok"), bad;
}
