// The runtime's calls on streams, events and the device as a whole: those that create order.
#include "runtime/steps.h"

#include "check/lifetimes.h"
#include "check/refused_launches.h"
#include "check/slots.h"
#include "check/statistics.h"
#include "check/streams.h"
#include "check/timers.h"
#include "check/waits.h"
#include "runtime/graphs/capture.h"

// The work may be over already, as it always is on the virtual GPU. The first answer is "not ready"
// all the same: a program that asks and goes on whatever the answer has not waited.
static bool is_still_busy(struct handle *handle, const struct clock *clock) {
    bool is_busy = !handle->was_polled && !order_is_over(clock);
    handle->was_polled = true;
    timers_polled();
    return is_busy;
}

static cudaError_t wait_for_device(void) {
    struct clock clock = {0};
    order_everything(&clock);
    statistics_waited();
    return host_finished_wait(&clock, device->synchronize());
}

EXPORT cudaError_t cudaDeviceSynchronize(void) {
    struct call call = call_begin(__func__);
    cudaError_t error = check_no_capture(&call);
    return call_end(&call, error ? error : wait_for_device());
}

#if CUDART_VERSION < 13000
EXPORT cudaError_t cudaThreadSynchronize(void) {
    return cudaDeviceSynchronize();
}

EXPORT cudaError_t cudaThreadExit(void) {
    return cudaDeviceReset();
}
#endif

EXPORT cudaError_t cudaDeviceReset(void) {
    struct call call = call_begin(__func__);
    host_assumes_all_is_over();
    capture_abandon(NULL);
    handles_reset(&call);
    lifetimes_reset(&call);
    return call_end(&call, device->reset());
}

static cudaError_t read_error(const char *name, bool clear) {
    struct call call = call_begin(name);
    cudaError_t error = device->last_error(clear);
    if (error != cudaSuccess)
        refusals_noticed(&call);
    if (error == cudaErrorInvalidDevice)
        statistics_device_error_read();
    return call_end(&call, error);
}

EXPORT cudaError_t cudaGetLastError(void) {
    return read_error(__func__, true);
}

EXPORT cudaError_t cudaPeekAtLastError(void) {
    return read_error(__func__, false);
}

static cudaError_t create_stream(const char *name, cudaStream_t *slot, unsigned flags,
                                 int priority) {
    struct call call = call_begin(name);
    cudaStream_t stream = NULL;
    cudaError_t error = check_slot(&call, slot, sizeof(void *));
    if (error)
        return call_end(&call, error);
    cudaError_t result = call_expect_valid(&call, device->create_stream(&stream, flags, priority));
    if (result == cudaSuccess)
        stream_created(&call, stream, flags);
    call_end(&call, result);
    *slot = stream;
    return result;
}

EXPORT cudaError_t cudaStreamCreate(cudaStream_t *slot) {
    return create_stream(__func__, slot, cudaStreamDefault, 0);
}

EXPORT cudaError_t cudaStreamCreateWithFlags(cudaStream_t *slot, unsigned flags) {
    return create_stream(__func__, slot, flags, 0);
}

EXPORT cudaError_t cudaStreamCreateWithPriority(cudaStream_t *slot, unsigned flags, int priority) {
    return create_stream(__func__, slot, flags, priority);
}

EXPORT cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    struct call call = call_begin(__func__);
    struct handle *handle = check_not_default(&call, stream) ? NULL : stream_find(&call, stream);
    if (!handle)
        return call_end(&call, cudaErrorInvalidResourceHandle);
    capture_abandon(handle);
    handle_destroyed(&call, handle);
    return call_end(&call, device->destroy_stream(stream));
}

cudaError_t do_stream_wait(const char *name, cudaStream_t stream, bool only_asks) {
    struct call call = call_begin(name);
    struct handle *handle = stream_find(&call, stream);
    if (!handle)
        return call_end(&call, cudaErrorInvalidResourceHandle);
    cudaError_t error = check_stream_not_captured(&call, handle);
    if (!error)
        error = check_capture_permits(&call);
    if (error)
        return call_end(&call, error);
    struct clock clock = {0};
    order_drained(handle->timeline, &clock);
    statistics_waited();
    cudaError_t result = !only_asks                      ? device->synchronize_stream(stream)
                         : is_still_busy(handle, &clock) ? cudaErrorNotReady
                                                         : device->query_stream(stream);
    return call_end(&call, host_finished_wait(&clock, result));
}

static cudaError_t create_event(const char *name, cudaEvent_t *slot, unsigned flags) {
    struct call call = call_begin(name);
    cudaEvent_t event = NULL;
    cudaError_t error = check_slot(&call, slot, sizeof(void *));
    if (error)
        return call_end(&call, error);
    cudaError_t result = call_expect_valid(&call, device->create_event(&event, flags));
    if (result == cudaSuccess)
        event_created(&call, event, flags);
    call_end(&call, result);
    *slot = event;
    return result;
}

EXPORT cudaError_t cudaEventCreate(cudaEvent_t *slot) {
    return create_event(__func__, slot, cudaEventDefault);
}

EXPORT cudaError_t cudaEventCreateWithFlags(cudaEvent_t *slot, unsigned flags) {
    return create_event(__func__, slot, flags);
}

EXPORT cudaError_t cudaEventDestroy(cudaEvent_t event) {
    struct call call = call_begin(__func__);
    struct handle *handle = event_find(&call, event);
    if (!handle)
        return call_end(&call, cudaErrorInvalidResourceHandle);
    handle_destroyed(&call, handle);
    return call_end(&call, device->destroy_event(event));
}

cudaError_t do_record(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    struct call call = call_begin("cudaEventRecord");
    struct handle *handle = event_find(&call, event);
    struct handle *queue = handle ? stream_find(&call, stream) : NULL;
    if (!queue)
        return call_end(&call, cudaErrorInvalidResourceHandle);
    if (capture_of(queue))
        return call_end(&call, capture_record(&call, handle, queue, flags));
    cudaError_t error = check_stream_not_captured(&call, queue);
    if (error)
        return call_end(&call, error);
    event_recorded(handle, queue);
    return call_end(&call, device->record_event(event, stream, flags));
}

cudaError_t do_wait_for_event(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    struct call call = call_begin("cudaStreamWaitEvent");
    const struct handle *handle = event_find(&call, event);
    struct handle *queue = handle ? stream_find(&call, stream) : NULL;
    if (!queue)
        return call_end(&call, cudaErrorInvalidResourceHandle);
    if (capture_of(queue) || handle->captured)
        return call_end(&call, capture_wait(&call, queue, handle, flags));
    if (!handle->is_recorded)
        empty_wait_seen(&call);
    order_wait(queue->timeline, &handle->clock);
    return call_end(&call, call_expect_valid(&call, device->wait_for_event(stream, event, flags)));
}

// Finds an event that the host is to wait for, or ask about.
static cudaError_t find_awaited(const struct call *call, cudaEvent_t event,
                                struct handle **handle) {
    *handle = event_find(call, event);
    if (!*handle)
        return cudaErrorInvalidResourceHandle;
    cudaError_t error = check_event_not_captured(call, *handle);
    return error ? error : check_capture_permits(call);
}

EXPORT cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    struct call call = call_begin(__func__);
    struct handle *handle;
    cudaError_t error = find_awaited(&call, event, &handle);
    if (error)
        return call_end(&call, error);
    if (!handle->is_recorded)
        empty_wait_seen(&call);
    struct clock clock = order_copy(&handle->clock);
    statistics_waited();
    return call_end(&call, host_finished_wait(&clock, device->synchronize_event(event)));
}

EXPORT cudaError_t cudaEventQuery(cudaEvent_t event) {
    struct call call = call_begin(__func__);
    struct handle *handle;
    cudaError_t error = find_awaited(&call, event, &handle);
    if (error)
        return call_end(&call, error);
    struct clock clock = order_copy(&handle->clock);
    cudaError_t result =
        is_still_busy(handle, &clock) ? cudaErrorNotReady : device->query_event(event);
    return call_end(&call, host_finished_wait(&clock, result));
}

static struct handle *timed_event(const struct call *call, cudaEvent_t event, const char *which) {
    struct handle *handle = event_find(call, event);
    if (!handle || check_event_not_captured(call, handle) ||
        check_can_be_timed(call, handle, which))
        return NULL;
    return handle;
}

EXPORT cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t stop) {
    struct call call = call_begin(__func__);
    cudaError_t error = check_slot(&call, milliseconds, sizeof *milliseconds);
    if (error)
        return call_end(&call, error);
    struct handle *earlier = timed_event(&call, start, "first");
    struct handle *later = earlier ? timed_event(&call, stop, "second") : NULL;
    if (!later)
        return call_end(&call, cudaErrorInvalidResourceHandle);
    // Asking until it works is a way of waiting, so the verdict on an early call is put off.
    bool is_over = order_is_over(&earlier->clock) && order_is_over(&later->clock);
    cudaError_t result = !is_over && !later->timed_early
                             ? cudaErrorNotReady
                             : device->elapsed_time(milliseconds, start, stop);
    if (result == cudaSuccess) {
        host_waited_for(&earlier->clock);
        host_waited_for(&later->clock);
        timers_event_time_read();
    }
    later->timed_early = result == cudaErrorNotReady && !is_over ? call.site : NULL;
    return call_end(&call, result);
}
