// The host fills a device array of vectors field by field.
#include <cuda_runtime.h>
#include <stdio.h>
#include <string.h>
#define N 1024
int main(void) {
    unsigned words[N], back[N];
    uint4 *d_quads;
    for (int i = 0; i < N; i++)
        words[i] = i;
    cudaMalloc((void **)&d_quads, sizeof words);
#ifdef FIXED
    cudaMemcpy(d_quads, words, sizeof words, cudaMemcpyHostToDevice);
#else
    for (int i = 0; i < N / 4; i++) {
        const unsigned *w = words + 4 * i;
        d_quads[i].x = w[0]; // error[host-deref]
        d_quads[i].y = w[1], d_quads[i].z = w[2], d_quads[i].w = w[3];
    }
#endif
    cudaMemcpy(back, d_quads, sizeof back, cudaMemcpyDeviceToHost);
    cudaFree(d_quads);
    int bad = memcmp(words, back, sizeof words) != 0;
    return puts(bad ? "wrong" : "ok"), bad;
}
