// The program asks for too much memory, sees the error, and carries on with less.
#include <cuda_runtime.h>
#include <stdio.h>
int main(void) {
    void *block = NULL;
    size_t bytes = (size_t)1 << 50;
    while (bytes && cudaMalloc(&block, bytes) == cudaErrorMemoryAllocation)
        bytes >>= 30;
    cudaGetLastError();
    int bad = !block || cudaMemset(block, 0, bytes) != cudaSuccess;
    cudaFree(block), cudaFree(NULL);
    return puts(bad ? "wrong" : "ok"), bad;
}
