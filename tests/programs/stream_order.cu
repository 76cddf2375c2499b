// Streams against each other: the default stream's rules, events and stream-ordered allocation.
#include "work.h"

PAIR(two_kernels_write) {
    int *d = device_ints();
    cudaStream_t a = new_stream(), b = fixed ? a : new_stream();
    add<<<BLOCKS, THREADS, 0, a>>>(d, 1); // note[]
    add<<<BLOCKS, THREADS, 0, b>>>(d, 2); // error[stream-race]
    EXPECT(final_value(d) == 3);
}

PAIR(kernel_reads_unfinished_upload) {
    int *in = device_ints(), *out = device_ints(), *h = pinned_ints();
    cudaStream_t a = new_stream(), b = new_stream();
    cudaMemcpyAsync(in, h, BYTES, UP, a); // note[]
    if (fixed)
        cudaStreamSynchronize(a);
    assign<<<BLOCKS, THREADS, 0, b>>>(out, in); // error[stream-race]
    EXPECT(final_value(out) == 0);
}

PAIR(download_of_unfinished_result) {
    int *d = device_ints(), *h = pinned_ints();
    cudaStream_t a = new_stream(), b = fixed ? a : new_stream();
    fill<<<BLOCKS, THREADS, 0, a>>>(d, 1); // note[]
    cudaMemcpyAsync(h, d, BYTES, DOWN, b); // error[stream-race]
    EXPECT(final_value(h) == 1);
}

PAIR(upload_over_input_in_use) {
    int *in = device_ints(), *out = device_ints(), *h = pinned_ints();
    cudaStream_t a = new_stream(), b = fixed ? a : new_stream();
    assign<<<BLOCKS, THREADS, 0, a>>>(out, in);
    cudaMemcpyAsync(in, h, BYTES, UP, b); // error[stream-race]
    EXPECT(final_value(out) == 0);
}

PAIR(two_downloads_into_one_buffer) {
    int *d = device_ints(), *h = pinned_ints();
    cudaMemcpyAsync(h, d, BYTES / 2, DOWN, new_stream());
    cudaMemcpyAsync(h + HALF - !fixed, d, BYTES / 2, DOWN, new_stream()); // error[stream-race]
}

SCENARIO(many_readers) {
    int *in = device_ints(), *h = pinned_ints(), *out[] = {device_ints(), device_ints()};
    assign<<<BLOCKS, THREADS, 0, new_stream()>>>(out[0], in);
    assign<<<BLOCKS, THREADS, 0, new_stream()>>>(out[1], in);
    OK(cudaMemcpyAsync(h, in, BYTES, DOWN, new_stream()));
    EXPECT(final_value(out[0]) == 0 && final_value(out[1]) == 0);
}

PAIR(one_of_two_readers_awaited) {
    int *d = device_ints(), *h = pinned_ints(), *other = pinned_ints();
    cudaStream_t a = new_stream(), b = new_stream();
    cudaMemcpyAsync(h, d, BYTES, DOWN, a); // note[]
    cudaMemcpyAsync(other, d, BYTES, DOWN, b);
    if (fixed)
        cudaStreamSynchronize(a);
    cudaMemsetAsync(d, 1, BYTES, b); // error[stream-race]
}

PAIR(halves_overlap_by_one) {
    int *d = device_ints();
    fill<<<BLOCKS, THREADS, 0, new_stream()>>>(d, 1, HALF + !fixed);
    fill<<<BLOCKS, THREADS, 0, new_stream()>>>(d + HALF, 2, HALF); // error[stream-race]
    EXPECT(final_value(d + HALF) == 2);
}

__global__ void fill_every_other(int *v, int first) {
    v[2 * threadIdx.x + first] += 1;
}

PAIR(kernels_interleave) {
    int *d = device_ints();
    fill_every_other<<<1, THREADS, 0, new_stream()>>>(d, 0);
    fill_every_other<<<1, THREADS, 0, new_stream()>>>(d, fixed ? 1 : 2); // error[stream-race]
    EXPECT(final_value(d + 2) == 1);
}

__global__ void count(int *total) {
    atomicAdd(total, 1);
}

PAIR(atomics_from_two_streams) {
    int *d = device_ints();
    count<<<1, 32, 0, new_stream()>>>(d);
    count<<<1, 32, 0, new_stream()>>>(d);
    if (!fixed)
        cudaMemsetAsync(d, 0, sizeof(int), new_stream()); // error[stream-race]
    EXPECT(final_value(d) == 64);
}

PAIR(wait_comes_after_the_launch) {
    int *d = device_ints();
    cudaStream_t a = new_stream(), b = new_stream();
    cudaEvent_t done = new_event(cudaEventDisableTiming);
    add<<<BLOCKS, THREADS, 0, a>>>(d, 1);
    cudaEventRecord(done, a);
    if (fixed)
        cudaStreamWaitEvent(b, done);
    add<<<BLOCKS, THREADS, 0, b>>>(d, 2); // error[stream-race]
    cudaStreamWaitEvent(b, done);
    EXPECT(final_value(d) == 3);
}

PAIR(wait_comes_before_the_record) {
    int *d = device_ints();
    cudaStream_t a = new_stream(), b = new_stream();
    cudaEvent_t done = new_event();
    add<<<BLOCKS, THREADS, 0, a>>>(d, 1);
    cudaStreamWaitEvent(b, done);
    cudaEventRecord(done, a);
    if (fixed)
        cudaStreamWaitEvent(b, done);
    add<<<BLOCKS, THREADS, 0, b>>>(d, 2); // error[stream-race]
    EXPECT(final_value(d) == 3);
}

PAIR(event_recorded_again_elsewhere) {
    int *d = device_ints();
    cudaStream_t a = new_stream(), b = new_stream(), c = new_stream();
    cudaEvent_t done = new_event();
    add<<<BLOCKS, THREADS, 0, a>>>(d, 1);
    cudaEventRecord(done, a);
    if (fixed)
        cudaStreamWaitEvent(b, done);
    cudaEventRecord(done, c);
    cudaStreamWaitEvent(b, done);
    add<<<BLOCKS, THREADS, 0, b>>>(d, 2); // error[stream-race]
    EXPECT(final_value(d) == 3);
}

PAIR(order_passes_through_an_idle_stream) {
    int *d = device_ints();
    cudaStream_t a = new_stream(), b = new_stream(), c = new_stream();
    cudaEvent_t first = new_event(), second = new_event();
    add<<<BLOCKS, THREADS, 0, a>>>(d, 1);
    cudaEventRecord(first, a);
    cudaStreamWaitEvent(fixed ? b : a, first);
    cudaEventRecord(second, b);
    cudaStreamWaitEvent(c, second);
    add<<<BLOCKS, THREADS, 0, c>>>(d, 2); // error[stream-race]
    EXPECT(final_value(d) == 3);
}

PAIR(default_stream_then_non_blocking) {
    int *d = device_ints();
    cudaStream_t stream = new_stream(fixed ? cudaStreamDefault : cudaStreamNonBlocking);
    cudaMemset(d, 0, BYTES);
    add<<<BLOCKS, THREADS, 0, stream>>>(d, 1); // error[stream-race]
    EXPECT(final_value(d) == 1);
}

PAIR(non_blocking_then_blocking_copy) {
    int *d = device_ints(), value;
    cudaStream_t stream = new_stream(fixed ? cudaStreamDefault : cudaStreamNonBlocking);
    fill<<<BLOCKS, THREADS, 0, stream>>>(d, 1);
    cudaMemcpy(&value, d, sizeof value, DOWN); // error[stream-race]
    EXPECT(value == 1);
}

PAIR(default_stream_is_a_barrier) {
    int *d = device_ints();
    cudaStream_t a = new_stream(), b = new_stream();
    add<<<BLOCKS, THREADS, 0, a>>>(d, 1);
    idle<<<1, 1, 0, fixed ? cudaStreamLegacy : a>>>();
    add<<<BLOCKS, THREADS, 0, b>>>(d, 2); // error[stream-race]
    EXPECT(final_value(d) == 3);
}

SCENARIO(event_in_default_stream_covers_blocking_streams) {
    int *m = managed_ints();
    cudaEvent_t stop = new_event();
    fill<<<BLOCKS, THREADS, 0, new_stream()>>>(m, 1);
    OK(cudaEventRecord(stop, 0));
    OK(cudaEventSynchronize(stop));
    EXPECT(m[0] == 1);
}

SCENARIO(stream_created_after_default_stream_work) {
    int *d = device_ints();
    add<<<BLOCKS, THREADS>>>(d, 1);
    add<<<BLOCKS, THREADS, 0, new_stream()>>>(d, 2);
    EXPECT(final_value(d) == 3);
}

PAIR(per_thread_handle_is_no_barrier) {
    int *d = device_ints();
    add<<<BLOCKS, THREADS, 0, fixed ? 0 : new_stream()>>>(d, 1);
    add<<<BLOCKS, THREADS, 0, cudaStreamPerThread>>>(d, 2); // error[stream-race]
    EXPECT(final_value(d) == 3);
}

PAIR(double_buffering) {
    int *in[] = {device_ints(), device_ints()}, *out = device_ints(), *h = pinned_ints();
    cudaStream_t copies = new_stream(), kernels = new_stream();
    cudaEvent_t filled = new_event(), used[] = {new_event(), new_event()};
    for (int frame = 0; frame < 6; frame++) {
        if (fixed)
            cudaStreamWaitEvent(copies, used[frame % 2]);
        cudaMemcpyAsync(in[frame % 2], h, BYTES, UP, copies); // error[stream-race]
        cudaEventRecord(filled, copies);
        cudaStreamWaitEvent(kernels, filled);
        assign<<<BLOCKS, THREADS, 0, kernels>>>(out, in[frame % 2]);
        cudaEventRecord(used[frame % 2], kernels);
    }
    EXPECT(final_value(out) == 0);
}

PAIR(one_of_many_streams_not_joined) {
    const int streams = 100;
    int *d = device_ints(), *h = pinned_ints();
    cudaStream_t join = new_stream(cudaStreamNonBlocking);
    cudaEvent_t done = new_event();
    for (int i = 0; i < streams; i++) {
        cudaStream_t stream = new_stream(cudaStreamNonBlocking);
        fill<<<1, 1, 0, stream>>>(d + i, i, 1);
        cudaEventRecord(done, stream);
        if (fixed || i != 70)
            cudaStreamWaitEvent(join, done);
    }
    cudaMemcpyAsync(h, d, BYTES, DOWN, join); // error[stream-race]
    EXPECT(final_value(h + 70) == 70);
}

PAIR(used_before_its_allocation_is_reached) {
    int *d;
    cudaStream_t a = new_stream(), b = fixed ? a : new_stream();
    cudaMallocAsync(&d, BYTES, a);   // note[]
    cudaMemsetAsync(d, 0, BYTES, b); // error[stream-race]
    OK(cudaFreeAsync(d, b));
}

PAIR(freed_in_another_stream_while_in_use) {
    int *d, *h = pinned_ints();
    cudaStream_t a = new_stream(), b = fixed ? a : new_stream();
    cudaMallocAsync(&d, BYTES, a);
    cudaStreamSynchronize(a);
    cudaMemcpyAsync(d, h, BYTES, UP, a); // note[]
    cudaFreeAsync(d, b);                 // error[stream-race]
}

SCENARIO(pool_hands_one_block_to_two_streams) {
    int *h[] = {pinned_ints(), pinned_ints()};
    cudaStream_t streams[] = {new_stream(), new_stream()};
    for (int turn = 0; turn < 20; turn++) {
        int *d;
        OK(cudaMallocAsync(&d, BYTES, streams[turn % 2]));
        fill<<<BLOCKS, THREADS, 0, streams[turn % 2]>>>(d, turn);
        OK(cudaMemcpyAsync(h[turn % 2], d, BYTES, DOWN, streams[turn % 2]));
        OK(cudaFreeAsync(d, streams[turn % 2]));
    }
    EXPECT(final_value(h[0]) == 18 && final_value(h[1]) == 19);
}
