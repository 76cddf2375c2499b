// Put in front of each submission. A submission's folder names the outcome that it must get.
#include "scale.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__global__ void apply(float *data, int n, float factor, float offset) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        data[i] = factor * data[i] + offset;
}

void on_device(const float *in, float *out, int n, float factor = 2, float offset = 1) {
    size_t bytes = n * sizeof *in;
    float *data;
    cudaMalloc(&data, bytes);
    cudaMemcpy(data, in, bytes, cudaMemcpyDefault);
    apply<<<3, 64>>>(data, n, factor, offset);
    cudaMemcpy(out, data, bytes, cudaMemcpyDefault);
    cudaFree(data);
}

void on_host(const float *in, float *out, int n) {
    for (int i = 0; i < n; i++)
        out[i] = 2 * in[i] + 1;
}
