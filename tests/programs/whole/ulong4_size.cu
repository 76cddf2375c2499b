// Four unsigned ints are taken for one ulong4, which is 32 bytes on 64-bit Linux, not 16.
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#define N 1024
#ifdef FIXED
typedef uint4 quad;
#else
typedef ulong4 quad;
#endif
__global__ void add_fields(const quad *in, unsigned *out) {
    quad q = in[threadIdx.x];
    out[threadIdx.x] = q.x + q.y + q.z + q.w;
}
int main(void) {
    unsigned *words = (unsigned *)malloc(N * sizeof(unsigned)), sums[N / 4], *d_sums;
    quad *d_quads;
    int bad = 0;
    for (int i = 0; i < N; i++)
        words[i] = i;
    cudaMalloc((void **)&d_quads, N / 4 * sizeof(quad));
    cudaMalloc((void **)&d_sums, sizeof sums);
    cudaMemcpy(d_quads, words, N / 4 * sizeof(quad), cudaMemcpyHostToDevice); // error[host-overrun]
    add_fields<<<1, N / 4>>>(d_quads, d_sums);
    cudaMemcpy(sums, d_sums, sizeof sums, cudaMemcpyDeviceToHost);
    for (unsigned i = 0; i < N / 4; i++)
        bad |= sums[i] != 16 * i + 6;
    cudaFree(d_quads), cudaFree(d_sums), free(words);
    return puts(bad ? "wrong" : "ok"), bad;
}
