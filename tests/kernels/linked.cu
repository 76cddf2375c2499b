// A kernel that uses functions and variables of another file, as -rdc=true allows.
#include "arrays.h"

extern __device__ int base;
extern __constant__ int steps[2];
__device__ int block_total(int value);
void set_base(void);

static __device__ __noinline__ int own_number(void) {
    return 1000;
}
__global__ void total(int *out) {
    *out = block_total(steps[threadIdx.x % 2]) + base + own_number();
}
SCENARIO(across_files) {
    int *out = fresh(1);
    set_base();
    total<<<1, 64>>>(out);
    EXPECT(at(out) == 32 * 3 + 64 * 10 + 500 + 1000);
}
