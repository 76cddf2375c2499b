// An init function declares a local that hides the global device pointer.
#include <cuda_runtime.h>
#include <stdio.h>
#define N 4096
static float *d_image;
static float image[N], result[N];
__global__ void twice(float *v) {
    v[blockIdx.x * blockDim.x + threadIdx.x] *= 2;
}
static void init_gpu(void) {
#ifndef FIXED
    float *d_image;
#endif
    cudaMalloc((void **)&d_image, sizeof image);
}
int main(void) {
    for (int i = 0; i < N; i++)
        image[i] = i + 1;
    init_gpu();
    cudaMemcpy(d_image, image, sizeof image, cudaMemcpyHostToDevice); // error[null-pointer]
    twice<<<N / 256, 256>>>(d_image);
    cudaMemcpy(result, d_image, sizeof result, cudaMemcpyDeviceToHost);
    cudaFree(d_image);
    for (int i = 0; i < N; i++)
        if (result[i] != 2 * image[i])
            return puts("wrong"), 1;
    return puts("ok"), 0;
}
