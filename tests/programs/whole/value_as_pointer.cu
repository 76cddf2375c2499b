// Each 64-bit hash is cast to a pointer and used as the source of a copy.
#include <cuda_runtime.h>
#include <stdint.h>
#include <stdio.h>
#define N 64
int main(void) {
    uint64_t hashes[N], back[N] = {0}, *d_hashes;
    for (int i = 0; i < N; i++)
        hashes[i] = 0x1234567ull * (i + 1);
    cudaMalloc((void **)&d_hashes, sizeof hashes);
#ifdef FIXED
    cudaMemcpy(d_hashes, hashes, sizeof hashes, cudaMemcpyHostToDevice);
#else
    for (int i = 0; i < N; i++)
        cudaMemcpy(d_hashes + i, (void *)hashes[i], 8, cudaMemcpyDefault); // error[wild-pointer]
#endif
    cudaMemcpy(back, d_hashes, sizeof back, cudaMemcpyDeviceToHost);
    cudaFree(d_hashes);
    for (int i = 0; i < N; i++)
        if (back[i] != hashes[i])
            return puts("wrong"), 1;
    return puts("ok"), 0;
}
