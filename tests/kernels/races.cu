// Data races, and the patterns that look like them.
#include "arrays.h"

template <bool fixed> __global__ void mirror(int *out) {
    __shared__ int tile[64];
    tile[threadIdx.x] = threadIdx.x; // note[]
    if (fixed)
        __syncthreads();
    out[threadIdx.x] = 1 + tile[63 - threadIdx.x]; // error[shared-race] says "shared array tile"
}
PAIR(read_before_its_writer_runs) {
    int *out = fresh(64);
    (fixed ? mirror<true> : mirror<false>)<<<1, 64>>>(out);
    EXPECT(at(out) == 64);
}

template <bool fixed> __global__ void refill(const int *in, int *out, int turns) {
    __shared__ int tile[64];
    int sum = 0;
    for (int turn = 0; turn < turns; turn++) {
        tile[threadIdx.x] = in[turn * 64 + threadIdx.x]; // error[shared-race]
        __syncthreads();
        sum += tile[63 - threadIdx.x]; // error[shared-race]
        if (fixed)
            __syncthreads();
    }
    out[threadIdx.x] = sum;
}
PAIR(tile_refilled_with_the_same_values) {
    int *out = fresh(64);
    (fixed ? refill<true> : refill<false>)<<<1, 64>>>(zeros(192), out, 3);
    EXPECT(at(out) == 0);
}

template <bool fixed> __global__ void lockstep(int *out) {
    __shared__ int part[64];
    volatile int *v = part;
    int t = threadIdx.x;
    v[t] = t, v[t + 32] = 0;
    __syncwarp();
    for (int step = 16; step; step /= 2) {
        int sum = v[t] + v[t + step]; // error[shared-race] says "__syncwarp"
        if (fixed)
            __syncwarp();
        v[t] = sum; // error[shared-race]
        if (fixed)
            __syncwarp();
    }
    if (t == 0)
        *out = v[0];
}
PAIR(volatile_warp_reduction) {
    int *out = fresh(1);
    (fixed ? lockstep<true> : lockstep<false>)<<<1, 32>>>(out);
    EXPECT(at(out) == 496);
}

__global__ void halves(int *out, int distance) {
    __shared__ int tile[32];
    tile[threadIdx.x] = threadIdx.x;
    __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000);
    out[threadIdx.x] = tile[threadIdx.x ^ distance]; // error[shared-race]
}
PAIR(syncwarp_of_half_a_warp) {
    int *out = fresh(32);
    halves<<<1, 32>>>(out, fixed ? 8 : 16);
    EXPECT(at(out) == 8);
}

template <bool fixed> __global__ void shared_bins(int *out) {
    __shared__ int bins[4];
    if (threadIdx.x < 4)
        bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[threadIdx.x % 4], 1); // note[]
    if (fixed)
        __syncthreads();
    if (threadIdx.x >= 60)
        out[threadIdx.x - 60] = bins[threadIdx.x - 60]; // error[shared-race]
}
PAIR(atomic_then_plain_read) {
    int *out = fresh(4);
    (fixed ? shared_bins<true> : shared_bins<false>)<<<1, 64>>>(out);
    EXPECT(at(out) == 16);
}

template <bool fixed> __global__ void tally(int *count) {
    if (fixed)
        atomicAdd(count, 1);
    else
        *count += 1; // error[global-race] says "atomicAdd"
}
PAIR(increment_by_one_thread_of_each_block) {
    int *count = zeros(1);
    (fixed ? tally<true> : tally<false>)<<<3, 1>>>(count);
    EXPECT(at(count) == 3);
}

__global__ void volatile_tally(volatile int *count) {
    *count = *count + 1; // error[global-race]
}
PAIR(volatile_is_not_atomic) {
    int *count = zeros(1);
    volatile_tally<<<1, fixed ? 1 : 64>>>(count);
    EXPECT(at(count) == 1);
}

template <bool fixed> __global__ void last_wins(int *out) {
    *out = fixed ? 7 : global_index(); // error[global-race] says "different values"
}
PAIR(stores_of_one_value) {
    int *out = fresh(1);
    (fixed ? last_wins<true> : last_wins<false>)<<<2000, 64>>>(out);
    EXPECT(at(out) == 7);
}

__global__ void everyone_sets(int *out, int value) {
    __shared__ int limit, row[16];
    limit = value;
    row[threadIdx.x] = threadIdx.x;
    out[threadIdx.y * 16 + threadIdx.x] =
        *(volatile int *)&limit + ((volatile int *)row)[threadIdx.x];
}
SCENARIO(each_reads_what_all_stored) {
    int *out = fresh(256);
    everyone_sets<<<1, dim3(16, 16)>>>(out, 5);
    EXPECT(at(out, 255) == 20);
}

__global__ void smooth(const int *in, int *out, int from) {
    int i = global_index();
    if (i >= from && threadIdx.x == 0)
        out[i] = in[i - blockDim.x] + 1; // error[global-race] says "two launches"
}
PAIR(late_neighbour) {
    int *in = zeros(1 << 20), *out = fixed ? zeros(1 << 20) : in;
    smooth<<<1 << 14, 64>>>(in, out, 1 << 19);
    EXPECT(at(out, 1 << 19) == 1);
}

__global__ void two_phases(int *middle, int *out, int from) {
    int i = global_index();
    middle[i] = i; // note[]
    __syncthreads();
    int next = i >= from && blockIdx.x + 1 < gridDim.x ? blockDim.x : 0;
    out[i] = middle[i + next] + 1; // error[global-race]
}
PAIR(late_unwritten_neighbour) {
    int *out = fresh(1 << 20);
    two_phases<<<1 << 14, 64>>>(fresh(1 << 20), out, fixed ? 1 << 20 : 1 << 19);
    EXPECT(at(out, 5) == 6);
}

__global__ void two_mistakes(int *out, int first_bad) {
    int i = global_index();
    if (blockIdx.x == first_bad)
        out[i - threadIdx.x] = i; // error[global-race]
    else
        out[blockIdx.x > first_bad ? -i : i] = i;
}
PAIR(two_late_mistakes) {
    int *out = fresh(1 << 20);
    two_mistakes<<<1 << 14, 64>>>(out, fixed ? 1 << 14 : 3000);
    EXPECT(at(out, 5) == 5);
}

__global__ void pixels(unsigned char *rgb, int stride) {
    for (int channel = 0; channel < 3; channel++)
        rgb[global_index() * stride + channel] += channel + 1; // error[global-race]
}
PAIR(neighbouring_bytes) {
    unsigned char *rgb = zeros<unsigned char>(3 << 16);
    pixels<<<1 << 10, 64>>>(rgb, fixed ? 3 : 2);
    EXPECT(at(rgb, 5) == 3);
}

template <bool fixed> __global__ void rotate(int *values) {
    int next = values[(threadIdx.x + 1) % blockDim.x]; // note[]
    if (fixed)
        __syncthreads();
    values[threadIdx.x] = next; // error[global-race] says "__syncthreads"
}
PAIR(barrier_orders_global_memory) {
    int *values = counting(96);
    (fixed ? rotate<true> : rotate<false>)<<<1, 96>>>(values);
    EXPECT(at(values, 95) == 0);
}

__global__ void transpose(int *matrix, bool once) {
    int x = global_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (once && x <= y)
        return;
    int a = matrix[y * 64 + x], b = matrix[x * 64 + y];
    matrix[y * 64 + x] = b, matrix[x * 64 + y] = a; // error[global-race]
}
PAIR(transpose_in_place) {
    int *matrix = counting(64 * 64);
    transpose<<<dim3(8, 8), dim3(8, 8)>>>(matrix, fixed);
    EXPECT(at(matrix, 1) == 64);
}

__global__ void clear_and_count(int *count, bool clears) {
    if (clears && global_index() == 0)
        *count = 0; // note[]
    __syncthreads();
    atomicAdd(count, 1); // error[global-race]
}
PAIR(cleared_in_the_same_launch) {
    int *count = zeros(1);
    clear_and_count<<<4, 64>>>(count, !fixed);
    EXPECT(at(count) == 256);
}

__global__ void count_then_read(int *counts, bool reads) {
    atomicAdd(&counts[threadIdx.x], 1); // note[]
    if (reads && blockIdx.x == gridDim.x - 1)
        counts[64 + threadIdx.x] = counts[threadIdx.x]; // error[global-race]
}
PAIR(total_read_in_the_same_launch) {
    int *counts = zeros(128);
    count_then_read<<<20000, 64>>>(counts, !fixed);
    EXPECT(at(counts, 63) == 20000);
}

// nvcc makes every thread load `first`, and then selects.
__global__ void owner_only(int *out, int owner, int reader) {
    __shared__ int first;
    if (threadIdx.x == owner)
        first = out[0]; // note[]
    out[100 + threadIdx.x] = 1;
    out[1 + threadIdx.x] = threadIdx.x == reader ? first : 7; // error[shared-race] says "thread 50"
}
PAIR(load_moved_out_of_its_condition) {
    int *out = zeros(200);
    owner_only<<<1, 64>>>(out, 40, fixed ? 40 : 50);
    EXPECT(at(out, 41) == 0 && at(out, 51) == 7);
}

// nvcc loads four floats where three are used.
__global__ void three_of_four(float4 *points, float *out) {
    __shared__ __align__(16) float scales[3];
    int t = threadIdx.x;
    if (t < 3)
        scales[t] = t;
    __syncthreads();
    out[t] =
        points[t ^ 1].x * scales[0] + points[t ^ 1].y * scales[1] + points[t ^ 1].z * scales[2];
    points[t].w = 1;
}
SCENARIO(widened_loads) {
    float *out = fresh<float>(64);
    three_of_four<<<1, 64>>>((float4 *)counting<float>(256), out);
    EXPECT(at(out, 1) == 5);
}

template <bool fixed> __global__ void through_shuffle(int *out) {
    __shared__ int tile[32];
    tile[threadIdx.x] = threadIdx.x; // note[]
    int first = __shfl_sync(~0u, threadIdx.x + 1, 0);
    if (fixed)
        __syncwarp();
    out[threadIdx.x] = tile[threadIdx.x ^ first]; // error[shared-race]
}
PAIR(shuffle_is_no_memory_barrier) {
    int *out = fresh(32);
    (fixed ? through_shuffle<true> : through_shuffle<false>)<<<1, 32>>>(out);
    EXPECT(at(out) == 1);
}

template <bool fixed> __global__ void narrow_count(int *count) {
    if (fixed)
        atomicAdd(count, 1);
    else
        atomicAdd_block(count, 1); // error[global-race] says "only within its block"
    atomicAdd_block(&count[1 + blockIdx.x], 1);
}
PAIR(atomic_for_one_block_only) {
    int *count = zeros(4);
    (fixed ? narrow_count<true> : narrow_count<false>)<<<3, 64>>>(count);
    EXPECT(at(count) == 192 && at(count, 3) == 64);
}

__global__ void volatile_winner(volatile int *best, int writers) {
    if (global_index() < writers)
        *best = global_index(); // error[global-race] says "volatile"
}
PAIR(volatile_stores_of_different_values) {
    int *best = fresh(1);
    volatile_winner<<<2, 64>>>(best, fixed ? 1 : 128);
    EXPECT(at(best) == 0);
}

template <bool fixed> __global__ void some_set(int *out, int value) {
    __shared__ int limit;
    if (threadIdx.x < 2)
        limit = value; // note[]
    if (fixed)
        __syncthreads();
    out[threadIdx.x] = *(volatile int *)&limit; // error[shared-race]
}
PAIR(reader_is_not_among_the_writers) {
    int *out = fresh(32);
    (fixed ? some_set<true> : some_set<false>)<<<1, 32>>>(out, 5);
    EXPECT(at(out, 31) == 5);
}

// A swap of the whole word that changes only its half.
static __device__ void add_short(unsigned short *half) {
    unsigned *word = (unsigned *)((size_t)half & ~(size_t)3), shift = (size_t)half % 4 * 8;
    for (unsigned old = *word, seen;; old = seen) {
        seen = atomicCAS(word, old, old + (1 << shift)); // error[global-race]
        if (seen == old)
            return;
    }
}
__global__ void beside_atomic(unsigned short *halves, int plain) {
    if (threadIdx.x == 63)
        halves[plain] = 5; // error[global-race]
    else
        add_short(&halves[threadIdx.x % 2 * 2]);
}
PAIR(atomic_on_half_a_word) {
    unsigned short *halves = zeros<unsigned short>(3);
    beside_atomic<<<1, 64>>>(halves, fixed ? 1 : 0);
    EXPECT(at(halves) == 32 && at(halves, 1) == 5 && at(halves, 2) == 31);
}

// Unlike __syncthreads(), barrier.sync may be reached at different places. Here the array is
// written after only the second of them.
template <bool fixed> __global__ void specialised(int *out) {
    __shared__ int tile[32];
    int lane = threadIdx.x % 32;
    if (threadIdx.x < 32) {
        tile[lane] = 1;
        asm volatile("barrier.sync 0; // the readers" ::: "memory");
        out[lane] = tile[31 - lane]; // error[shared-race]
    } else {
        asm volatile("barrier.sync 0; // the writers" ::: "memory");
        if (!fixed)
            tile[lane] = 2; // error[shared-race]
    }
}
PAIR(warps_meet_at_different_barriers) {
    int *out = fresh(32);
    (fixed ? specialised<true> : specialised<false>)<<<1, 64>>>(out);
    EXPECT(at(out) == 1);
}
