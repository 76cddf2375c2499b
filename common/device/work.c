#include "device/work.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

size_t packed_argument_bytes(const struct kernel *kernel) {
    return kernel ? vgpu_kernel_info(kernel->code)->argument_bytes : 0;
}

struct launch_request launch_request_of(const void *function, struct kernel *kernel,
                                        const cudaLaunchConfig_t *config, void **arguments,
                                        unsigned char *packed) {
    struct launch_request request = {function, kernel, .config = *config};
    request.config.stream = NULL;
    if (!kernel) {
        request.borrowed_arguments = arguments;
        return request;
    }
    const struct vgpu_kernel_info *info = vgpu_kernel_info(kernel->code);
    request.arguments = memset(packed, 0, info->argument_bytes);
    for (int i = 0; i < info->parameter_count; i++)
        memcpy(packed + info->parameters[i].offset, arguments[i], info->parameters[i].bytes);
    return request;
}

bool launch_is_cooperative(const struct launch_request *request) {
    const cudaLaunchAttribute *attributes = request->config.attrs;
    for (unsigned i = 0; i < request->config.numAttrs; i++)
        if (attributes[i].id == cudaLaunchAttributeCooperative && attributes[i].val.cooperative)
            return true;
    return false;
}

struct work work_copy(const struct work *work) {
    struct work copy = *work;
    if (work->kind != WORK_LAUNCH)
        return copy;
    const struct launch_request *launch = &work->launch;
    size_t attribute_bytes = launch->config.numAttrs * sizeof *launch->config.attrs;
    copy.launch.config.attrs =
        attribute_bytes ? must_copy(launch->config.attrs, attribute_bytes) : NULL;
    copy.launch.borrowed_arguments = NULL;
    if (launch->kernel)
        copy.launch.arguments = must_copy(launch->arguments, packed_argument_bytes(launch->kernel));
    return copy;
}

void work_free(struct work *work) {
    if (work->kind != WORK_LAUNCH)
        return;
    free(work->launch.config.attrs);
    free(work->launch.arguments);
}

struct transfer copy_2d(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                        size_t width, size_t height, enum cudaMemcpyKind kind) {
    return (struct transfer){{(uintptr_t)to, to_pitch, 0},
                             {(uintptr_t)from, from_pitch, 0},
                             width,
                             height,
                             1,
                             .kind = kind};
}

struct transfer copy_1d(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
    return copy_2d(to, bytes, from, bytes, bytes, 1, kind);
}

uintptr_t transfer_row(const struct transfer *transfer, const struct transfer_side *side,
                       size_t row) {
    return side->address + row / transfer->height * side->slice_pitch +
           row % transfer->height * side->pitch;
}

size_t transfer_extent(const struct transfer *transfer, const struct transfer_side *side) {
    size_t rows, slices, extent;
    if (__builtin_mul_overflow(transfer->height - 1, side->pitch, &rows) ||
        __builtin_mul_overflow(transfer->depth - 1, side->slice_pitch, &slices) ||
        __builtin_add_overflow(rows, slices, &extent) ||
        __builtin_add_overflow(extent, transfer->width, &extent))
        return SIZE_MAX;
    return extent;
}
