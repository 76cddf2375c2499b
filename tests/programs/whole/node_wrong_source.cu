// A node's match list is filled from its shorter child list: the copy reads past a heap block.
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#define CHILDREN 4
#define MATCHES 40
int main(void) {
    int *children = (int *)calloc(CHILDREN, sizeof(int));
    int *matches = (int *)malloc(MATCHES * sizeof(int));
    int back[MATCHES], *d_matches, bad = 0;
    for (int i = 0; i < MATCHES; i++)
        matches[i] = i + 1;
    cudaMalloc((void **)&d_matches, sizeof back);
#ifdef FIXED
    cudaMemcpy(d_matches, matches, sizeof back, cudaMemcpyHostToDevice);
#else
    cudaMemcpy(d_matches, children, sizeof back, cudaMemcpyHostToDevice); // error[host-overrun]
#endif
    cudaMemcpy(back, d_matches, sizeof back, cudaMemcpyDeviceToHost);
    for (int i = 0; i < MATCHES; i++)
        bad |= back[i] != matches[i];
    cudaFree(d_matches), free(children), free(matches);
    return puts(bad ? "wrong" : "ok"), bad;
}
