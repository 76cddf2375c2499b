// A library that allocates, reads, writes and waits where the layer cannot see it.
#include "work.h"

#include <cublas_v2.h>

#define BLAS(call) EXPECT((call) == CUBLAS_STATUS_SUCCESS)

__global__ void fill_floats(float *v, float value) {
    v[threadIdx.x] = value;
}

SCENARIO(library_reads_and_writes) { // exits 87 says "cublas" (virtual)
    float *x, *y, *h = (float *)pinned_ints(), two = 2;
    cublasHandle_t blas;
    BLAS(cublasCreate(&blas));
    OK(cudaMalloc(&x, THREADS * sizeof(float)));
    OK(cudaMalloc(&y, THREADS * sizeof(float)));
    fill_floats<<<1, THREADS>>>(x, 3);
    BLAS(cublasScopy(blas, THREADS, x, 1, y, 1));
    BLAS(cublasSscal(blas, THREADS, &two, y, 1));
    BLAS(cublasGetVector(THREADS, sizeof(float), y, 1, h, 1));
    EXPECT(h[0] == 6);
    BLAS(cublasDestroy(blas));
}

// A result that goes to the host makes cuBLAS wait for its stream.
SCENARIO(library_waits) { // exits 87 says "cublas" (virtual)
    float *m = (float *)managed_ints(), sum;
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    cublasHandle_t blas;
    BLAS(cublasCreate(&blas));
    BLAS(cublasSetStream(blas, stream));
    fill_floats<<<1, THREADS, 0, stream>>>(m, 1);
    BLAS(cublasSasum(blas, THREADS, m, 1, &sum));
    EXPECT(sum == THREADS && m[0] == 1);
    BLAS(cublasDestroy(blas));
}
