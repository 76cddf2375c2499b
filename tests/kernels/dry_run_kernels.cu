// The kernels of dry_run.c. Each takes the same arguments.

extern "C" {

__device__ int bound[4], unbound[4];

__global__ void guarded(const int *in, int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = in[i] + 1;
}

__global__ void depends_on_data(const int *in, int *out, int n) {
    int value = in[threadIdx.x];
    out[value] = 1;
    atomicAdd(&out[n], value);
    if (value == 0)
        out[threadIdx.x] = 2;
    for (; value > 1; value = value % 2 ? 3 * value + 1 : value / 2)
        n++;
    out[n] = 3;
    out[1000] = n;
}

__global__ void through_memory(const int *in, int *out, int n) {
    __shared__ int tile[64];
    int own[4] = {0, 1, in[0], 3};
    tile[threadIdx.x] = in[1];
    __syncthreads();
    out[tile[0]] = out[own[n + 1]] = out[own[n]] = bound[1] + unbound[1];
}

__global__ void endless(const int *in, int *out, int n) {
    for (long i = 0; n; i++) // BUG: it never ends
        out[i] = in[0];
}
}
