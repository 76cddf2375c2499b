// Correct kernels that use what the executor itself provides: calls, printf, atomics, warps,
// clocks.
#include "arrays.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_fp16.h>

namespace cg = cooperative_groups;

__device__ int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
__device__ __noinline__ void count_down(int *outer, int n) {
    int own[2] = {n, 0};
    if (n > 0)
        count_down(own + 1, n - 1);
    *outer = own[0] + own[1];
}
__global__ void recursive(int *out) {
    out[threadIdx.x] = fibonacci(threadIdx.x % 11);
    count_down(&out[64 + threadIdx.x], threadIdx.x % 5);
}
SCENARIO(recursion) {
    int *out = fresh(128);
    recursive<<<1, 64>>>(out);
    EXPECT(at(out, 10) == 55 && at(out, 40) == 13 && at(out, 68) == 10);
}

struct shape {
    virtual __device__ int corners() const = 0;
    virtual __device__ ~shape() {}
};
template <int n> struct polygon : shape {
    __device__ int corners() const override {
        return n;
    }
};
__device__ int doubled(int x) {
    return 2 * x;
}
__device__ int squared(int x) {
    return x * x;
}
__device__ int (*functions[2])(int) = {doubled, squared};
__global__ void indirect(int *out) {
    shape *own = threadIdx.x % 3 ? (shape *)new polygon<3> : new polygon<5>;
    out[threadIdx.x] = functions[threadIdx.x % 2](own->corners());
    delete own; // NOLINT(clang-analyzer-unix.MismatchedDeallocator): new is malloc here
}
SCENARIO(function_pointers_and_virtual_calls) {
    int *out = fresh(40);
    indirect<<<1, 40>>>(out);
    EXPECT(at(out, 0) == 10 && at(out, 1) == 9 && at(out, 2) == 6 && at(out, 39) == 25);
}

struct mixed {
    signed char small;
    short medium[3];
    double large;
};
__device__ __noinline__ mixed bumped(mixed value, int index) {
    value.medium[index] += value.small;
    return value;
}
__global__ void by_value(const __grid_constant__ mixed value, signed char tiny, double *out) {
    mixed result = bumped(value, threadIdx.x);
    out[threadIdx.x] = result.medium[threadIdx.x] + value.medium[threadIdx.x] + result.large + tiny;
}
SCENARIO(structs_by_value) {
    double *out = fresh<double>(3);
    by_value<<<1, 3>>>(mixed{-2, {10, -20, 30}, 0.5}, -100, out);
    EXPECT(at(out, 0) == -81.5 && at(out, 1) == -141.5);
}

__device__ __noinline__ int space_of(int *pointer) {
    *pointer += 1;
    return 10 * *pointer + __isShared(pointer) + 2 * __isLocal(pointer) + 4 * __isGlobal(pointer);
}
__global__ void generic(int *out) {
    __shared__ int tile[32];
    int own = tile[threadIdx.x] = 1, t = threadIdx.x;
    out[t] = space_of(t % 3 == 0 ? &tile[t] : t % 3 == 1 ? &own : &out[t]);
}
SCENARIO(lanes_in_different_spaces) {
    int *out = zeros(32);
    generic<<<1, 32>>>(out);
    EXPECT(at(out, 0) == 21 && at(out, 1) == 22 && at(out, 2) == 14);
}

__global__ void vectors(const char4 *in, short4 *shorts, double2 *doubles) {
    char4 four = in[threadIdx.x];
    shorts[threadIdx.x] = make_short4(four.w, four.z, four.y, four.x);
    doubles[threadIdx.x] = make_double2(four.x, (unsigned char)four.y);
}
SCENARIO(vector_accesses) {
    short4 *shorts = fresh<short4>(50);
    double2 *doubles = fresh<double2>(50);
    vectors<<<1, 50>>>((char4 *)counting<char>(200), shorts, doubles);
    EXPECT(at(shorts, 40).x == 163 - 256 && at(shorts, 1).w == 4);
    EXPECT(at(doubles, 40).x == 160 - 256 && at(doubles, 40).y == 161);
}

__global__ void indices(int *out) {
    int block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
    int thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    unsigned lane, below;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
    out[block * 105 + thread] = 100 * block + lane + __popc(below);
}
SCENARIO(three_dimensions) {
    int *out = fresh(24 * 105);
    indices<<<dim3(2, 3, 4), dim3(3, 5, 7)>>>(out);
    EXPECT(at(out, 24 * 105 - 1) == 2316 && at(out, 7 * 105 + 33) == 702);
}

__global__ void speak(const char *name) {
    printf("%d|%5.2f|%-4s|%c|%lld|%#x|%*d|%.2s|%e|100%%\n", -3, 2.5f, "ab", 'z', -5000000000LL, 255,
           3, 7, name, 1e10);
}
SCENARIO(printf_formats) { // prints "-3| 2.50|ab  |z|-5000000000|0xff|  7|de|1.000000e+10|100%"
    char *name = fresh<char>(7);
    OK(cudaMemcpy(name, "device", 7, cudaMemcpyHostToDevice));
    speak<<<1, 1>>>(name);
    OK(cudaDeviceSynchronize());
}

struct totals {
    int add, sub, min, max, exch;
    unsigned inc, dec, bits_and, bits_or, bits_xor;
    unsigned long long wide;
    long long wide_min;
    float single;
    double precise;
    __half2 halves;
    unsigned short narrow;
};
__global__ void atomics(totals *t) {
    int i = global_index();
    atomicAdd(&t->add, i), atomicSub(&t->sub, 2), atomicExch(&t->exch, 9);
    atomicMin(&t->min, 50 - i), atomicMax(&t->max, 50 - i);
    atomicInc(&t->inc, 16), atomicDec(&t->dec, 16);
    atomicAnd(&t->bits_and, 1), atomicOr(&t->bits_or, 1u << i % 8), atomicXor(&t->bits_xor, i + 1);
    atomicAdd(&t->wide, 1ULL << 40), atomicMin(&t->wide_min, -((long long)i << 33));
    atomicAdd(&t->single, 0.5f), atomicAdd(&t->precise, 0.25);
    atomicAdd(&t->halves, __floats2half2_rn(1, -2));
    atomicCAS(&t->narrow, (unsigned short)0, (unsigned short)0xfffe);
}
SCENARIO(every_atomic) {
    totals *device = zeros<totals>(1);
    atomics<<<2, 50>>>(device);
    totals t = at(device);
    EXPECT(t.add == 4950 && t.sub == -200 && t.min == -49 && t.max == 50 && t.exch == 9);
    EXPECT(t.inc == 15 && t.dec == 2 && t.bits_and == 0 && t.bits_or == 255 && t.bits_xor == 100);
    EXPECT(t.wide == 100ULL << 40 && t.wide_min == -(99LL << 33) && t.narrow == 0xfffe);
    EXPECT(t.single == 50 && t.precise == 25);
    EXPECT(__low2float(t.halves) == 100 && __high2float(t.halves) == -200);
}

__global__ void scattered_sums(const int *keys, float *sums, int *counts) {
    int key = keys[global_index()] * 7 % 100;
    atomicAdd(&sums[key], 1.0f);
    atomicAdd(&counts[key % 3], 1);
}
SCENARIO(atomics_of_many_blocks) {
    float *sums = zeros<float>(100);
    int *counts = zeros(3);
    scattered_sums<<<4000, 100>>>(counting(400000), sums, counts);
    EXPECT(at(sums, 0) == 4000 && at(sums, 99) == 4000 && at(counts) == 136000);
}

__global__ void across_lanes(unsigned *out) {
    unsigned t = threadIdx.x, *own = out + 12 * t;
    int all_same = 0;
    own[0] = __shfl_sync(~0u, t, 3, 8);
    own[1] = __shfl_up_sync(~0u, t, 2, 16);
    own[2] = __shfl_down_sync(~0u, t, 5);
    own[3] = __shfl_xor_sync(~0u, 0.5 * t, 4) * 2;
    own[4] = __ballot_sync(~0u, t % 4 == 0);
    own[5] = __any_sync(~0u, t == 63) + 2 * __all_sync(~0u, t < 40) + 4 * __uni_sync(~0u, t < 40);
    own[6] = __match_any_sync(~0u, (unsigned long long)(t % 2) << 40);
    own[7] = __match_all_sync(~0u, t / 48, &all_same) + 3 * all_same;
    own[8] = __syncthreads_count(t % 3 == 0);
    own[9] = __syncthreads_and(t < 63) + 2 * __syncthreads_or(t == 63);
    if (t % 32 >= 28)
        own[10] = __activemask();
}
SCENARIO(warp_operations) {
    unsigned *out = zeros<unsigned>(12 * 64);
    across_lanes<<<1, 64>>>(out);
    const unsigned of_17[] = {19, 17, 22, 21, 0x11111111, 6, 0xaaaaaaaa, 2, 22, 2, 0};
    const unsigned of_62[] = {59, 60, 62, 58, 0x11111111, 1, 0x55555555, 0, 22, 2, 0xf0000000};
    for (int i = 0; i < 11; i++)
        EXPECT(at(out, 12 * 17 + i) == of_17[i] && at(out, 12 * 62 + i) == of_62[i]);
}

__global__ void groups(int *out) {
    __shared__ int sums[8];
    cg::thread_block block = cg::this_thread_block();
    auto tile = cg::tiled_partition<8>(block);
    sums[tile.meta_group_rank()] = cg::reduce(tile, (int)block.thread_rank(), cg::plus<int>());
    block.sync();
    if (block.thread_rank() % 3 == 0) {
        cg::coalesced_group active = cg::coalesced_threads();
        if (active.thread_rank() == 0)
            atomicAdd(out, active.size() * sums[7]);
    }
}
SCENARIO(cooperative_groups) {
    int *out = zeros(1);
    groups<<<2, 64>>>(out);
    EXPECT(at(out) == 2 * 22 * 476);
}

__global__ void choose(int *out) {
    switch (out[threadIdx.x] % 7) {
    case 0:
        out[threadIdx.x] = out[threadIdx.x] / 3;
        break;
    case 1:
        out[threadIdx.x] = fibonacci(6);
        break;
    case 2:
        atomicAdd(&out[threadIdx.x], 20);
        break;
    case 3:
        atomicMax(&out[threadIdx.x], 50);
        break;
    case 5:
        return;
    default:
        out[threadIdx.x] = -1;
    }
}
SCENARIO(switches) {
    int *out = counting(32);
    choose<<<1, 32>>>(out);
    EXPECT(at(out, 21) == 7 && at(out, 8) == 8 && at(out, 2) == 22 && at(out, 4) == -1);
}

__managed__ int managed_count = 5;
__device__ int table[3] = {7, 8, 9};
__device__ int *second = &table[1];
__global__ void use_variables(void) {
    static __device__ int calls;
    managed_count += *second + calls++;
}
SCENARIO(variables) {
    managed_count += 1;
    use_variables<<<1, 1>>>();
    use_variables<<<1, 1>>>();
    OK(cudaDeviceSynchronize());
    EXPECT(managed_count == 23);
}

__global__ void dawdle(long long *out, long long cycles) {
    long long start = clock64();
    __nanosleep(100);
    while (clock64() - start < cycles) {
    }
    *out = clock64() - start;
}
SCENARIO(waits_for_the_clock) {
    long long *out = fresh<long long>(1);
    dawdle<<<1, 1>>>(out, 200000000);
    EXPECT(at(out) >= 200000000);
}
