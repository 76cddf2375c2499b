// The virtual GPU as a device. It does each piece of work at once, which is one of the orders that
// CUDA allows; whether another order would differ is for the checks to say.
#include "device/virtual.h"

#include "base/alloc.h"
#include "base/time_account.h"
#include "device/virtual_host_function.h"
#include "device/virtual_kernels.h"
#include "device/virtual_launch.h"
#include "device/virtual_limits.h"
#include "device/virtual_memory.h"
#include "device/virtual_properties.h"
#include "device/virtual_queries.h"

#include <stdlib.h>

enum { STREAM_HANDLE_STEP = 16 };

struct CUevent_st {
    double time;
};

void virtual_begin(const struct virtual_tools *tools) {
    virtual_gpu.tools = tools;
}

bool function_only_asks(const char *name) {
    return virtual_query(name);
}

static void end_call(const char *name, const struct site *site, cudaError_t result) {
    (void)name, (void)site, (void)result;
}

static void *find_function(const char *name, void *real) {
    (void)real;
    return virtual_query(name);
}

static int current(void) {
    return 0;
}

static int attribute(enum cudaDeviceAttr which) {
    int value = 0;
    virtual_attribute(&value, which, 0);
    return value;
}

static uintptr_t variable_address(struct cuda_variable *variable) {
    uintptr_t address = vgpu_variable_address(virtual_program(variable->module), variable->symbol);
    if (variable->is_managed)
        *(uintptr_t *)variable->start = address;
    if (address)
        virtual_add_variable(variable, address);
    return address;
}

// With unified addressing, the device's pointer is the host's.
static cudaError_t device_pointer(void **address, unsigned flags) {
    (void)address;
    return flags ? cudaErrorInvalidValue : cudaSuccess;
}

static cudaError_t advise(const void *address, size_t bytes, enum cudaMemoryAdvise advice,
                          hint_place place) {
    (void)advice, (void)place;
    return virtual_hint(address, bytes);
}

static cudaError_t check_destination(hint_place place) {
#if CUDART_VERSION >= 13000
    if (place.type == cudaMemLocationTypeInvalid || place.type > cudaMemLocationTypeHostNumaCurrent)
        return cudaErrorInvalidValue;
    return place.type == cudaMemLocationTypeDevice && place.id ? cudaErrorInvalidDevice
                                                               : cudaSuccess;
#else
    return place && place != cudaCpuDeviceId ? cudaErrorInvalidDevice : cudaSuccess;
#endif
}

static cudaError_t prefetch(const struct prefetch *job, cudaStream_t stream) {
    (void)stream;
    cudaError_t error = check_destination(job->place);
    return error ? virtual_result(error) : virtual_hint(job->address, job->bytes);
}

// A handle is a serial number, never used twice, with the stream's flags in its low bits.
static cudaError_t create_stream(cudaStream_t *stream, unsigned flags, int priority) {
    (void)priority;
    if (flags > cudaStreamNonBlocking)
        return virtual_result(cudaErrorInvalidValue);
    virtual_gpu.last_stream_handle += STREAM_HANDLE_STEP;
    *stream = (cudaStream_t)(virtual_gpu.last_stream_handle | flags);
    return cudaSuccess;
}

static cudaError_t destroy_stream(cudaStream_t stream) {
    (void)stream;
    return cudaSuccess;
}

static cudaError_t synchronize(void) {
    virtual_gpu.tools->flush_output();
    return cudaSuccess;
}

static cudaError_t synchronize_stream(cudaStream_t stream) {
    (void)stream;
    return synchronize();
}

static cudaError_t wait_for_event(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    (void)stream, (void)event;
    return virtual_result(flags ? cudaErrorInvalidValue : cudaSuccess);
}

static cudaError_t launch_host_function(cudaStream_t stream, cudaHostFn_t function, void *data,
                                        const struct site *site) {
    (void)stream;
    virtual_gpu.tools->flush_output();
    host_function_start(function, data, site);
    return cudaSuccess;
}

static cudaError_t create_event(cudaEvent_t *event, unsigned flags) {
    if (flags & ~(cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess) ||
        (flags & cudaEventInterprocess && !(flags & cudaEventDisableTiming)))
        return virtual_result(cudaErrorInvalidValue);
    *event = must_allocate(1, sizeof **event);
    return cudaSuccess;
}

static cudaError_t destroy_event(cudaEvent_t event) {
    free(event);
    return cudaSuccess;
}

void virtual_pass_time(double seconds) {
    virtual_gpu.time_skipped += seconds;
}

static cudaError_t record_event(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    (void)stream, (void)flags;
    event->time = monotonic_seconds() + virtual_gpu.time_skipped;
    return cudaSuccess;
}

static cudaError_t synchronize_event(cudaEvent_t event) {
    (void)event;
    return synchronize();
}

static cudaError_t elapsed_time(float *milliseconds, cudaEvent_t start, cudaEvent_t stop) {
    double elapsed = (stop->time - start->time) * 1e3;
    *milliseconds = elapsed == 0 && start != stop ? 1e-6F : (float)elapsed; // a coarse clock
    return cudaSuccess;
}

static cudaError_t reset(void) {
    synchronize();
    virtual_release_all();
    vgpu_reset_limits();
    for (struct cuda_module *module = modules_first(); module; module = module->next)
        if (module->program)
            vgpu_reset_variables(module->program);
    return cudaSuccess;
}

const struct device virtual_device = {
    .traces_launches = true,
    .is_simulated = true,
    .needs_emulation = true,
    .has_fixed_variables = true,
    .begin_call = host_function_finish,
    .end_call = end_call,
    .find_function = find_function,
    .find_kernel = virtual_find_kernel,
    .current = current,
    .owns = virtual_owns,
    .attribute = attribute,
    .function_attributes = virtual_function_attributes,
    .resident_blocks = virtual_resident_blocks,
    .variable_address = variable_address,
    .allocate = virtual_allocate,
    .release = virtual_release,
    .host_freed = virtual_host_freed,
    .device_pointer = device_pointer,
    .advise = advise,
    .transfer = virtual_transfer,
    .launch = virtual_launch,
    .launch_host_function = launch_host_function,
    .prefetch = prefetch,
    .create_stream = create_stream,
    .destroy_stream = destroy_stream,
    .synchronize_stream = synchronize_stream,
    .query_stream = synchronize_stream,
    .wait_for_event = wait_for_event,
    .create_event = create_event,
    .destroy_event = destroy_event,
    .record_event = record_event,
    .synchronize_event = synchronize_event,
    .query_event = synchronize_event,
    .elapsed_time = elapsed_time,
    .set_device = virtual_set_device,
    .set_limit = virtual_set_limit,
    .synchronize = synchronize,
    .reset = reset,
    .last_error = virtual_last_error,
    .fail = virtual_result,
};
