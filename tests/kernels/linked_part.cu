// The other file of linked.cu.

__device__ int base;
__constant__ int steps[2] = {1, 2};

static __device__ __noinline__ int own_number(void) {
    return 10;
}

__device__ int block_total(int value) {
    __shared__ int total;
    total = 0;
    __syncthreads();
    atomicAdd(&total, value + own_number());
    __syncthreads();
    return total;
}

static __global__ void store_base(void) {
    base = 500;
}

void set_base(void) {
    store_base<<<1, 1>>>();
}
