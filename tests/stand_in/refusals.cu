// A correct program that checks no result, for a GPU that refuses some of its calls.
#include <stdio.h>
#include <string.h>

__global__ void answer(int *result) {
    *result = 42;
}

int main(int argc, char **argv) {
    int *result;
    cudaMallocManaged(&result, sizeof *result);            // ALLOCATE
    cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20); // LIMIT
    answer<<<1, 1>>>(result);                              // LAUNCH
    cudaDeviceSetCacheConfig(cudaFuncCachePreferL1);       // UNWRAPPED
    if (argc > 1 && strcmp(argv[1], "quit") == 0)
        return 1;
    cudaDeviceSynchronize(); // WAIT
    printf("%d\n", *result);
    cudaFree(result);
    return cudaGetLastError() != cudaSuccess;
}
