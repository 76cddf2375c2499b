// A kernel in one stream reads an input that another stream may still be uploading.
#include <cuda_runtime.h>
#include <stdio.h>
#define N (1 << 20)

__global__ void subtract(int *a, const int *b, int n) {
    int stride = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
        a[i] -= b[i];
}

int main(void) {
    size_t bytes = N * sizeof(int);
    int *a, *b, *d_a, *d_b;
    cudaStream_t first, second;
    cudaMallocHost(&a, bytes);
    cudaMallocHost(&b, bytes);
    cudaMalloc(&d_a, bytes);
    cudaMalloc(&d_b, bytes);
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    for (int i = 0; i < N; i++) {
        a[i] = 5 * i;
        b[i] = i + 1;
    }
    cudaMemcpyAsync(d_a, a, bytes, cudaMemcpyHostToDevice, first);
#ifdef FIXED
    cudaMemcpyAsync(d_b, b, bytes, cudaMemcpyHostToDevice, second);
    cudaStreamSynchronize(second);
    subtract<<<64, 256, 0, first>>>(d_a, d_b, N);
#else
    cudaMemcpyAsync(d_b, b, bytes, cudaMemcpyHostToDevice, second);
    subtract<<<64, 256, 0, first>>>(d_a, d_b, N); // error[stream-race]
#endif
    cudaMemcpyAsync(a, d_a, bytes, cudaMemcpyDeviceToHost, first);
    cudaDeviceSynchronize();
    int bad = 0;
    for (int i = 0; i < N; i++)
        if (a[i] != 5 * i - b[i])
            bad++;
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
    cudaFree(d_a);
    cudaFree(d_b);
    cudaFreeHost(a);
    cudaFreeHost(b);
    puts(bad ? "wrong" : "ok");
    return bad ? 1 : 0;
}
