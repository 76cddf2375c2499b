// Values that nobody wrote: using one is a mistake, and carrying one is not.
#include "arrays.h"

__global__ void accumulate(int *sums) {
    int old = sums[threadIdx.x]; // error[unwritten-value]
    int added = old + threadIdx.x;
    sums[threadIdx.x] = added; // note[]
}
PAIR(computed_and_stored) {
    int *sums = fixed ? zeros(64) : fresh(64);
    accumulate<<<1, 64>>>(sums);
    EXPECT(at(sums, 9) == 9);
}

__global__ void count_set(const int *flags, int *count) {
    if (flags[threadIdx.x]) // error[unwritten-value] says "which way"
        atomicAdd(count, 1);
}
PAIR(decides_a_branch) {
    int *count = zeros(1);
    count_set<<<1, 8>>>(fixed ? counting(8) : fresh(8), count);
    EXPECT(at(count) == 7);
}

__global__ void gather(const int *indices, const int *in, int *out) {
    int index = indices[threadIdx.x]; // error[unwritten-value] says "address"
    out[threadIdx.x] = in[index];
}
PAIR(makes_an_address) {
    int *out = fresh(8);
    gather<<<1, 8>>>(fixed ? counting(8) : fresh(8), counting(8), out);
    EXPECT(at(out, 3) == 3);
}

__global__ void show(const float *value) {
    printf("%.1f\n", *value); // error[unwritten-value] says "printed"
}
PAIR(is_printed) {
    show<<<1, 1>>>(fixed ? zeros<float>(1) : fresh<float>(1));
    OK(cudaDeviceSynchronize());
}

template <bool fixed> __global__ void block_count(int *out) {
    __shared__ int count;
    if (fixed && threadIdx.x == 0)
        count = 0;
    __syncthreads();
    atomicAdd(&count, 1); // error[unwritten-value] says "shared"
    __syncthreads();
    *out = count;
}
PAIR(shared_counter) {
    int *out = fresh(1);
    (fixed ? block_count<true> : block_count<false>)<<<1, 64>>>(out);
    EXPECT(at(out) == 64);
}

template <bool fixed> __global__ void block_sum(const int *in, int *out, int n) {
    __shared__ int part[64];
    int t = threadIdx.x;
    if (fixed || t < n)
        part[t] = t < n ? in[t] : 0;
    for (int step = 32; step; step /= 2) {
        __syncthreads();
        if (t < step)
            part[t] += part[t + step]; // error[unwritten-value]
    }
    if (t == 0)
        *out = part[0];
}
PAIR(through_shared_memory) {
    int *out = fresh(1);
    (fixed ? block_sum<true> : block_sum<false>)<<<1, 64>>>(counting(50), out, 50);
    EXPECT(at(out) == 1225);
}

__global__ void twice(const float *in, float *out) {
    out[threadIdx.x] = 2 * in[threadIdx.x]; // error[unwritten-value] says "an element count"
}
PAIR(short_upload) {
    float host[64] = {0}, *in = fresh<float>(64), *out = fresh<float>(64);
    OK(cudaMemcpy(in, host, fixed ? sizeof host : 64, cudaMemcpyHostToDevice));
    twice<<<1, 64>>>(in, out);
    EXPECT(at(out, 63) == 0);
}

__global__ void copy(int *to, const int *from) {
    to[threadIdx.x] = from[threadIdx.x];
}
__global__ void negate(int *values) {
    values[threadIdx.x] = -values[threadIdx.x]; // error[unwritten-value] says "offset 80"
}
PAIR(stays_unwritten_when_copied) {
    int *first = fresh(32), *second = zeros(32), *third = zeros(33);
    OK(cudaMemset(first, 0, 21 * sizeof(int) - 4));
    copy<<<1, 32>>>(second, first);
    OK(cudaMemcpy(third, second, 32 * sizeof(int), cudaMemcpyDeviceToDevice));
    negate<<<1, fixed ? 20 : 21>>>(third);
    EXPECT(at(third) == 0);
}

struct alignas(16) item {
    char tag;
    short rank;
    unsigned ready : 1, kind : 3;
    double value;
};
__global__ void make_items(item *items) {
    item *own = &items[threadIdx.x];
    own->tag = 'x', own->rank = threadIdx.x, own->ready = 1, own->kind = 5, own->value = 0.5;
}
__global__ void move_items(const item *from, item *to, int *out) {
    __shared__ item staged[32];
    item own = from[threadIdx.x];
    own.tag++;
    staged[threadIdx.x] = own;
    __syncthreads();
    item other = to[threadIdx.x] = staged[31 - threadIdx.x];
    if (other.ready && other.tag == 'y')
        out[threadIdx.x] = other.rank + other.kind + (int)(2 * other.value);
}
SCENARIO(padding_and_bit_fields) {
    item *from = fresh<item>(32), *to = fresh<item>(32);
    int *out = zeros(32);
    make_items<<<1, 32>>>(from);
    move_items<<<1, 32>>>(from, to, out);
    EXPECT(at(out) == 37 && at(to).rank == 31);
}

__global__ void partly_used(const float4 *in, const unsigned *words, const int *rest, float *out) {
    float4 four = *in;
    int maybe = rest[threadIdx.x];
    out[threadIdx.x] = four.x + four.y + (*words & 0xff) + (threadIdx.x < 4 ? maybe + 1 : 9);
}
SCENARIO(discarded_parts) {
    float4 *in = fresh<float4>(1);
    unsigned *words = fresh<unsigned>(1);
    int *rest = fresh(32);
    float *out = fresh<float>(32);
    OK(cudaMemset(in, 0, 2 * sizeof(float)));
    OK(cudaMemset(words, 3, 1));
    OK(cudaMemset(rest, 0, 4 * sizeof(int)));
    partly_used<<<1, 32>>>(in, words, rest, out);
    EXPECT(at(out) == 4 && at(out, 31) == 12);
}

__global__ void spare_threads(const float *in, float *out, int n) {
    __shared__ float tile[64], squares[64];
    int t = threadIdx.x;
    if (t < n)
        tile[t] = in[t];
    __syncthreads();
    squares[t] = tile[t] * tile[t];
    __syncthreads();
    if (t < n)
        out[t] = squares[n - 1 - t];
}
SCENARIO(garbage_that_never_leaves_the_block) {
    float *out = fresh<float>(40);
    spare_threads<<<1, 64>>>(counting<float>(40), out, 40);
    EXPECT(at(out) == 39 * 39);
}

__device__ int total;
__global__ void add_up(const int *in) {
    atomicAdd(&total, in[threadIdx.x] + 1);
}
SCENARIO(variables_and_managed_memory_start_written) {
    int *in, sum;
    OK(cudaMallocManaged(&in, 8 * sizeof(int)));
    memset(in, 0, 8 * sizeof(int));
    add_up<<<1, 8>>>(in);
    OK(cudaMemcpyFromSymbol(&sum, total, sizeof sum));
    EXPECT(sum == 8);
}

__global__ void square(const float *in, float *out) {
    float value = in[global_index()]; // error[unwritten-value] says "square uses"
    out[global_index()] = value * value;
}
PAIR(warm_up_whose_results_are_overwritten) {
    float *in = fresh<float>(1 << 20), *middle = fresh<float>(1 << 20),
          *out = fresh<float>(1 << 20);
    for (int i = 0; i < 40; i++)
        square<<<i ? 4 : 4096, 256>>>(in, middle);
    copy<<<1, 64>>>((int *)out, (int *)middle);
    OK(cudaMemset(in, 0, sizeof(float) << 20));
    square<<<4096, 256>>>(in, middle);
    copy<<<1, fixed ? 64 : 63>>>((int *)out, (int *)middle);
    EXPECT(at(out, 63) == 0);
}

__global__ void increment(int *value) {
    *value += 1; // error[unwritten-value]
}
SCENARIO(result_that_is_never_read) {
    increment<<<1, 1>>>(fresh(1));
    finish();
}
