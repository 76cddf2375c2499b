// Several host threads, and the runtime's own thread that runs host callbacks.
#include "work.h"

#include <atomic>
#include <thread>
#include <vector>

template <typename Work> static void in_threads(int count, Work work) {
    std::vector<std::thread> threads;
    for (int i = 0; i < count; i++)
        threads.emplace_back(work, i);
    for (std::thread &thread : threads)
        thread.join();
}

SCENARIO(a_pipeline_in_each_thread) {
    in_threads(6, [](int id) {
        cudaStream_t stream = new_stream(cudaStreamNonBlocking);
        int *d = device_ints(), *h = pinned_ints();
        for (int round = 1; round <= 30; round++) {
            OK(cudaMemcpyAsync(d, h, BYTES, UP, stream));
            add<<<BLOCKS, THREADS, 0, stream>>>(d, id);
            OK(cudaMemcpyAsync(h, d, BYTES, DOWN, stream));
            OK(cudaStreamSynchronize(stream));
            EXPECT(h[N - 1] == round * id);
        }
        OK(cudaFree(d));
        OK(cudaFreeHost(h));
    });
}

SCENARIO(threads_share_one_pinned_page) {
    int *d = device_ints(), *h = pinned_ints();
    in_threads(4, [=](int id) {
        cudaStream_t stream = new_stream();
        for (int round = 0; round < 200; round++) {
            h[id] = round;
            OK(cudaMemcpyAsync(d + id, h + id, sizeof(int), UP, stream));
            add<<<1, 1, 0, stream>>>(d + id, 1, 1);
            OK(cudaMemcpyAsync(h + id, d + id, sizeof(int), DOWN, stream));
            OK(cudaStreamSynchronize(stream));
            EXPECT(h[id] == round + 1);
        }
    });
}

SCENARIO(threads_share_the_legacy_stream) {
    int *d = device_ints();
    in_threads(4, [=](int) { add<<<BLOCKS, THREADS>>>(d, 1); });
    EXPECT(final_value(d) == 4);
}

PAIR(joining_a_thread_is_not_waiting_for_its_kernel) {
    int *m = managed_ints();
    in_threads(1, [=](int) {
        fill<<<BLOCKS, THREADS>>>(m, 1);
        if (fixed)
            cudaDeviceSynchronize();
    });
    EXPECT(m[0] == 1); // error[missing-sync]
}

PAIR(worker_reads_early) {
    int *m = managed_ints();
    fill<<<BLOCKS, THREADS>>>(m, 1);
    if (fixed)
        cudaDeviceSynchronize();
    in_threads(4, [=](int id) {
        EXPECT(m[id] == 1); // error[missing-sync]
    });
}

PAIR(worker_reads_device) {
    int *v = fixed ? managed_ints() : device_ints();
    in_threads(4, [=](int id) {
        EXPECT(v[id] == 0); // error[host-deref]
    });
}

PAIR(threads_race_in_their_streams) {
    int *d = device_ints();
    in_threads(2, [=](int id) {
        int *part = fixed ? d + id * HALF : d;
        add<<<BLOCKS, THREADS, 0, new_stream()>>>(part, 1, HALF); // error[stream-race]
    });
    EXPECT(final_value(d) == 1);
}

SCENARIO(last_error_belongs_to_its_thread) {
    EXPECT(cudaSetDevice(99) == cudaErrorInvalidDevice);
    in_threads(1, [](int) { OK(cudaGetLastError()); });
    EXPECT(cudaGetLastError() == cudaErrorInvalidDevice);
}

static void double_first(void *values) {
    *(int *)values *= 2;
}

SCENARIO(callback_between_two_copies) {
    int *d = device_ints(), *h = pinned_ints();
    cudaStream_t stream = new_stream();
    fill<<<BLOCKS, THREADS, 0, stream>>>(d, 3);
    OK(cudaMemcpyAsync(h, d, BYTES, DOWN, stream));
    OK(cudaLaunchHostFunc(stream, double_first, h));
    OK(cudaMemcpyAsync(d, h, BYTES, UP, stream));
    add<<<BLOCKS, THREADS, 0, stream>>>(d, 1);
    OK(cudaMemcpyAsync(h, d, BYTES, DOWN, stream));
    EXPECT(final_value(h) == 7);
}

static void expect_one(void *values) {
    EXPECT(*(int *)values == 1); // error[missing-sync]
}

PAIR(callback_in_the_wrong_stream) {
    int *h = pinned_ints();
    cudaStream_t busy = new_stream(), other = new_stream();
    fill<<<BLOCKS, THREADS, 0, busy>>>(h, 1);
    cudaLaunchHostFunc(fixed ? busy : other, expect_one, h);
    cudaStreamSynchronize(other);
    cudaDeviceSynchronize();
}

static void raise_flag(cudaStream_t, cudaError_t status, void *flag) {
    *(std::atomic<bool> *)flag = status == cudaSuccess;
}

SCENARIO(callback_tells_the_host) {
    int *h = pinned_ints();
    std::atomic<bool> done(false);
    cudaStream_t stream = new_stream();
    fill<<<BLOCKS, THREADS, 0, stream>>>(h, 1);
    OK(cudaStreamAddCallback(stream, raise_flag, &done, 0));
    while (!done)
        std::this_thread::yield();
    EXPECT(h[0] == 1);
}

static void wait_for_flag(void *flag) {
    while (!*(std::atomic<bool> *)flag)
        std::this_thread::yield();
}

// Benchmarks hold a stream back like this while they fill it.
SCENARIO(callback_waits_for_the_host) { // exits 87 (virtual)
    int *d = device_ints();
    std::atomic<bool> go(false);
    cudaStream_t stream = new_stream();
    OK(cudaLaunchHostFunc(stream, wait_for_flag, &go));
    OK(cudaMemsetAsync(d, 1, BYTES, stream));
    go = true;
    EXPECT(final_value(d) == 0x01010101);
}
