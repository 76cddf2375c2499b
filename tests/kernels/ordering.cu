// Threads that wait for one another through memory: fences, flags, locks and deadlocks.
#include "arrays.h"

template <bool fixed> __global__ void last_block(int *partial, unsigned *tickets, int *total) {
    __shared__ bool is_last;
    partial[global_index()] = 1; // note[]
    if (fixed)
        __threadfence();
    else
        __threadfence_block();
    __syncthreads();
    if (threadIdx.x == 0)
        is_last = atomicInc(tickets, gridDim.x) == gridDim.x - 1;
    __syncthreads();
    if (is_last && threadIdx.x == 5)
        *tickets = 0; // for the next launch
    for (int block = 0; is_last && block < gridDim.x; block++)
        atomicAdd(total, partial[block * 64 + 63 - threadIdx.x]); // error[global-race]
}
PAIR(fence_before_ticket) {
    int *total = zeros(1);
    (fixed ? last_block<true> : last_block<false>)<<<50, 64>>>(fresh(3200), zeros<unsigned>(1),
                                                               total);
    EXPECT(at(total) == 3200);
}

template <bool fixed> __global__ void hand_over(int *data, volatile int *flag, int *out) {
    if (blockIdx.x == 1) {
        if (fixed)
            *data = 42;
        __threadfence();
        *flag = 1;
        if (!fixed)
            *data = 42; // error[global-race]
    } else {
        while (!*flag) {
        }
        *out = *data; // error[global-race]
    }
}
PAIR(waits_for_a_later_block) {
    int *out = fresh(1);
    (fixed ? hand_over<true> : hand_over<false>)<<<2, 1>>>(zeros(1), zeros(1), out);
    EXPECT(at(out) == 42);
}

template <bool fixed> __global__ void locked(int *lock, int *count) {
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence();
    if (fixed)
        *(volatile int *)count += 1;
    __threadfence();
    atomicExch(lock, 0);
    if (!fixed)
        *count += 1; // error[global-race]
}
PAIR(lock_among_the_lanes_of_a_warp) {
    int *count = zeros(1);
    (fixed ? locked<true> : locked<false>)<<<8, 96>>>(zeros(1), count);
    EXPECT(at(count) == 768);
}

__global__ void textbook_lock(int *lock, int *sums) {
    if (threadIdx.x == 0)
        while (atomicCAS(lock, 0, 1) != 0) {
        }
    __syncthreads();
    sums[(threadIdx.x + blockIdx.x) % 64] += 1;
    __syncthreads();
    if (threadIdx.x == 0)
        atomicExch(lock, 0);
}
SCENARIO(lock_for_a_whole_block) {
    int *sums = zeros(64);
    textbook_lock<<<20, 64>>>(zeros(1), sums);
    EXPECT(at(sums, 7) == 20);
}

__global__ void shared_lock(int *out) {
    __shared__ int lock, count;
    lock = count = 0;
    __syncthreads();
    for (bool done = false; !done;) {
        if (atomicExch(&lock, 1) == 0) {
            __threadfence_block();
            count++;
            __threadfence_block();
            lock = 0;
            done = true;
        }
    }
    __syncthreads();
    *out = count;
}
SCENARIO(lock_released_by_a_plain_store) {
    int *out = fresh(1);
    shared_lock<<<1, 80>>>(out);
    EXPECT(at(out) == 80);
}

__global__ void ring(int *values, int *arrived, int steps, int missing) {
    for (int step = 1; step <= 2 * steps; step++) {
        int *from = values + step % 2 * gridDim.x * 32,
            *to = values + (step + 1) % 2 * gridDim.x * 32;
        to[global_index()] = from[(global_index() + 32) % (gridDim.x * 32)] + 1;
        __syncthreads();
        if (threadIdx.x == 0) {
            __threadfence();
            atomicAdd(arrived, 1);
            while (atomicAdd(arrived, 0) < step * gridDim.x + missing) { // error[deadlock]
            }
        }
        __syncthreads();
    }
}
PAIR(barrier_across_blocks) {
    int *values = zeros(2 * 12 * 32);
    ring<<<12, 32>>>(values, zeros(1), 20, !fixed);
    EXPECT(at(values, 12 * 32) == 40);
}

__global__ void chain(volatile int *sums) {
    int before = 0;
    while (blockIdx.x > 0 && (before = sums[blockIdx.x - 1]) == 0) {
    }
    sums[blockIdx.x] = before + 2;
}
SCENARIO(look_back) {
    int *sums = zeros(5000);
    chain<<<5000, 1>>>(sums);
    EXPECT(at(sums, 4999) == 10000);
}

__global__ void search(volatile int *found, int wanted) {
    for (int i = global_index(); !*found && i < 1 << 20; i += gridDim.x * blockDim.x)
        if (i == wanted)
            *found = i;
}
SCENARIO(flag_that_stops_a_search) {
    int *found = zeros(1);
    search<<<4, 64>>>(found, 1000);
    EXPECT(at(found) == 1000);
}

__global__ void never_unlocks(int *lock, int *count, int forgets) {
    int tries = 0;
    while (atomicCAS(lock, 0, 1) != 0) // error[deadlock] says "keeps reading"
        tries++;
    count[1 + global_index()] = tries;
    atomicAdd(count, 1);
    if (global_index() != forgets)
        atomicExch(lock, 0);
}
PAIR(lock_that_is_not_released) {
    int *count = zeros(121);
    never_unlocks<<<3, 40>>>(zeros(1), count, fixed ? -1 : 45);
    EXPECT(at(count) == 120);
}

template <bool fixed> __global__ void set_after_barrier(int *out) {
    __shared__ volatile int ready;
    ready = 0;
    __syncthreads();
    if (fixed && threadIdx.x == 63)
        ready = 1;
    while (threadIdx.x == 0 && !ready) { // error[deadlock]
    }
    __syncthreads();
    ready = 1;
    *out = 1;
}
PAIR(writer_is_stuck_at_a_barrier) {
    int *out = fresh(1);
    (fixed ? set_after_barrier<true> : set_after_barrier<false>)<<<1, 64>>>(out);
    EXPECT(at(out) == 1);
}

template <bool fixed> __global__ void named_barrier(int *out) {
    __shared__ int message[32];
    if (threadIdx.x >= 64)
        return;
    if (threadIdx.x >= 32) {
        if (fixed)
            message[threadIdx.x - 32] = threadIdx.x;
        asm volatile("bar.arrive 1, 64;" ::: "memory");
        if (!fixed)
            message[threadIdx.x - 32] = threadIdx.x; // error[shared-race]
    } else {
        asm volatile("bar.sync 1, 64;" ::: "memory");
        out[threadIdx.x] = message[threadIdx.x]; // error[shared-race]
    }
}
PAIR(producer_and_consumer) {
    int *out = fresh(32);
    (fixed ? named_barrier<true> : named_barrier<false>)<<<1, 96>>>(out);
    EXPECT(at(out, 1) == 33);
}

__global__ void wait_for(volatile int *flag) {
    while (!*flag) { // exits 87 says "waits for the host"
    }
}
SCENARIO(spins_on_the_host) {
    int *flag;
    OK(cudaHostAlloc(&flag, sizeof *flag, cudaHostAllocMapped));
    *flag = 0;
    wait_for<<<1, 1>>>(flag);
}

SCENARIO(spins_on_another_stream) { // exits 87 says "waits for another launch"
    cudaStream_t stream;
    OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    int *flag = zeros(1);
    OK(cudaDeviceSynchronize());
    wait_for<<<1, 1, 0, stream>>>(flag);
}
