// Results are copied back through a host pointer that was never given memory.
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#define N 1000
int main(void) {
    unsigned char *d_pixels, *pixels;
    cudaMalloc((void **)&d_pixels, N);
    cudaMemset(d_pixels, 5, N);
#ifdef FIXED
    pixels = (unsigned char *)malloc(N);
#endif
    cudaMemcpy(pixels, d_pixels, N, cudaMemcpyDeviceToHost); // error[unset-pointer]
    cudaFree(d_pixels);
    for (int i = 0; i < N; i++)
        if (pixels[i] != 5)
            return puts("wrong"), 1;
    free(pixels);
    return puts("ok"), 0;
}
