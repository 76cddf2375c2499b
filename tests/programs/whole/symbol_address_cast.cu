// cudaMemcpyToSymbol is given a cast address rather than the symbol, so the constant stays zero.
#include <cuda_runtime.h>
#include <stdio.h>
#define N 128

struct Line {
    int slope, offset;
};
__constant__ struct Line c_line;

__global__ void evaluate(int *y) {
    int x = threadIdx.x;
    y[x] = c_line.slope * x + c_line.offset;
}

int main(void) {
    struct Line line = {4, 9};
    int y[N] = {0}, *d_y;
    cudaMalloc(&d_y, sizeof(y));
#ifdef FIXED
    cudaMemcpyToSymbol(c_line, &line, sizeof(line));
#else
    cudaMemcpyToSymbol((char *)&c_line, &line, sizeof(line)); // error[bad-symbol]
#endif
    evaluate<<<1, N>>>(d_y);
    cudaMemcpy(y, d_y, sizeof(y), cudaMemcpyDeviceToHost);
    int bad = 0;
    for (int x = 0; x < N; x++)
        if (y[x] != line.slope * x + line.offset)
            bad++;
    cudaFree(d_y);
    puts(bad ? "wrong" : "ok");
    return bad ? 1 : 0;
}
