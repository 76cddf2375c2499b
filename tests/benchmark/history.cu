// Whether a call costs more as the program's history grows. `history launches|allocations COUNT`
// prints the microseconds that each of COUNT launches, or of COUNT live allocations, took.
#include "workloads.h"

#include <stdio.h>
#include <stdlib.h>

__global__ void tick(int *out) {
    *out += 1;
}

// With no wait between them.
static int launch_many(int count) {
    int *total, result = 0;
    cudaMalloc(&total, sizeof *total);
    cudaMemset(total, 0, sizeof *total);
    for (int i = 0; i < count; i++)
        tick<<<1, 1>>>(total);
    cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost);
    cudaFree(total);
    return result;
}

// Each is allocated, cleared and launched on. Only then is each read back and freed.
static int allocate_many(int count) {
    int **arrays = (int **)malloc(count * sizeof *arrays), result = 0;
    for (int i = 0; i < count; i++) {
        cudaMalloc(&arrays[i], 2048);
        cudaMemset(arrays[i], 0, 2048);
        tick<<<1, 1>>>(arrays[i]);
    }
    for (int i = 0; i < count; i++) {
        int one = 0;
        cudaMemcpy(&one, arrays[i], sizeof one, cudaMemcpyDeviceToHost);
        cudaFree(arrays[i]);
        result += one;
    }
    free(arrays);
    return result;
}

int main(int argc, char **argv) {
    if (argc < 3)
        return puts("launches COUNT | allocations COUNT"), 2;
    const char *which = argv[1];
    int count = atoi(argv[2]);
    int (*run)(int) = IS("launches") ? launch_many : allocate_many;
    run(1);
    double start = now();
    int bad = run(count) != count;
    printf("%s %s each %.3f\n", which, bad ? "wrong" : "ok", (now() - start) / count * 1e6);
    return bad;
}
