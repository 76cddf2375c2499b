// The calls that nvcc generates: registering device code when the program starts, and <<<>>>.
#include "runtime/steps.h"

#include "base/lock.h"
#include "check/launches.h"
#include "check/refused_launches.h"
#include "check/symbols.h"
#include "runtime/attach.h"
#include "runtime/submit.h"

#include <stdalign.h>
#include <stddef.h>

enum { MOST_NESTED_LAUNCHES = 16 };

// Registration is also passed on to the real runtime, as the device is not chosen yet.

EXPORT void **__cudaRegisterFatBinary(void *fat_binary) {
    attach_library_at(fat_binary);
    void **handle = ORIGINAL(__cudaRegisterFatBinary)(fat_binary);
    layer_lock();
    module_register(handle, fat_binary);
    layer_unlock();
    return handle;
}

EXPORT void __cudaRegisterFunction(void **handle, const char *function, char *device_function,
                                   const char *symbol, int limit, uint3 *thread, uint3 *block,
                                   dim3 *block_size, dim3 *grid_size, int *warp_size) {
    ORIGINAL(__cudaRegisterFunction)
    (handle, function, device_function, symbol, limit, thread, block, block_size, grid_size,
     warp_size);
    layer_lock();
    kernel_register(handle, function, symbol);
    device_note_kernel(module_find(handle)->fat_binary, function);
    layer_unlock();
}

EXPORT void __cudaRegisterVar(void **handle, char *placeholder, char *address, const char *symbol,
                              int is_extern, size_t bytes, int is_constant, int is_global) {
    ORIGINAL(__cudaRegisterVar)
    (handle, placeholder, address, symbol, is_extern, bytes, is_constant, is_global);
    layer_lock();
    variable_register(handle, (struct cuda_variable){(uintptr_t)placeholder, .symbol = symbol,
                                                     .bytes = bytes, .is_constant = is_constant});
    layer_unlock();
}

EXPORT void __cudaRegisterManagedVar(void **handle, void **placeholder, char *address,
                                     const char *symbol, int is_extern, size_t bytes,
                                     int is_constant, int is_global) {
    ORIGINAL(__cudaRegisterManagedVar)
    (handle, placeholder, address, symbol, is_extern, bytes, is_constant, is_global);
    layer_lock();
    variable_register(handle, (struct cuda_variable){(uintptr_t)placeholder, .symbol = symbol,
                                                     .bytes = bytes, .is_managed = true});
    layer_unlock();
}

// Called before the host first uses a __managed__ variable.
EXPORT char __cudaInitModule(void **handle) {
    struct call call = call_begin(__func__);
    module_place_variables(module_find(handle));
    call_end(&call, cudaSuccess);
    return 1;
}

// The handle only ever comes back to __cudaLaunchKernel(), so the function itself will do.
EXPORT cudaError_t __cudaGetKernel(cudaKernel_t *handle, const void *function) {
    *handle = (cudaKernel_t)function;
    return cudaSuccess;
}

// A stack, since the arguments of one launch may be computed by a function that makes another.
static _Thread_local struct {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
    const struct site *site;
} configurations[MOST_NESTED_LAUNCHES];
static _Thread_local unsigned configuration_count;
static _Thread_local const struct site *launch_site;

static const struct site *site_of_caller(void) {
    layer_enter();
    const struct site *site = site_here();
    layer_leave();
    return site;
}

// The launch itself is made from a stub at the kernel's line; this call is at the user's <<<>>>.
EXPORT unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                            cudaStream_t stream) {
    unsigned top = configuration_count++ % MOST_NESTED_LAUNCHES;
    configurations[top].grid = grid;
    configurations[top].block = block;
    configurations[top].shared_bytes = shared_bytes;
    configurations[top].stream = stream;
    configurations[top].site = site_of_caller();
    return cudaSuccess;
}

EXPORT cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                              cudaStream_t *stream) {
    if (!configuration_count) {
        struct call call = call_begin("a launch");
        return call_end(&call, report_launch_without_configuration(&call));
    }
    unsigned top = --configuration_count % MOST_NESTED_LAUNCHES;
    *grid = configurations[top].grid;
    *block = configurations[top].block;
    *shared_bytes = configurations[top].shared_bytes;
    *stream = configurations[top].stream;
    launch_site = configurations[top].site;
    return cudaSuccess;
}

cudaError_t do_launch(const void *function, const cudaLaunchConfig_t *config, void **arguments,
                      cudaStream_t stream) {
    struct call call = call_begin_at("a launch", launch_site);
    bool returns_result = !launch_site; // as cudaLaunchKernel() does, and <<<>>> does not
    launch_site = NULL;
    struct kernel *kernel = device->find_kernel(function);
    alignas(max_align_t) unsigned char packed[packed_argument_bytes(kernel) + 1];
    struct work work; // an initialiser would clear the whole union, most of which is not a launch's
    work.kind = WORK_LAUNCH;
    work.name = call.name;
    work.site = call.site;
    work.launch = launch_request_of(function, kernel, config, arguments, packed);
    cudaError_t result = submit(&work, stream);
    if (result != cudaSuccess && returns_result)
        refusals_noticed(&call);
    return call_end(&call, result);
}
