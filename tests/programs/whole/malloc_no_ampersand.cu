// cudaMalloc gets the pointer's value, not its address; the cast hides it.
#include <cuda_runtime.h>
#include <stdio.h>
#include <string.h>
#define N 1000
int main(void) {
    unsigned char pixels[N], *d_pixels;
    memset(pixels, 7, N);
#ifdef FIXED
    cudaMalloc((void **)&d_pixels, N);
#else
    cudaMalloc((void **)d_pixels, N); // error[malloc-slot]
#endif
    cudaMemset(d_pixels, 0, N);
    cudaMemcpy(pixels, d_pixels, N, cudaMemcpyDeviceToHost);
    cudaFree(d_pixels);
    for (int i = 0; i < N; i++)
        if (pixels[i])
            return puts("wrong"), 1;
    return puts("ok"), 0;
}
