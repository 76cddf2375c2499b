#include "scale.h"

__global__ void scale_all(float *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] = 2 * values[i] + 1;
}

void scale(const float *in, float *out, int n) {
    float *values;
    cudaMalloc(&values, n * sizeof(float));
    cudaMemcpy(values, in, n * sizeof(float), cudaMemcpyHostToDevice);
    scale_all<<<(n + 255) / 256, 256>>>(values, n);
    cudaMemcpy(out, values, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(values);
}
