// Device code, launches, and the device as a whole.
#include "stand_in.h"

#include "base/alloc.h"
#include "device/virtual.h"
#include "device/virtual_launch.h"
#include "device/virtual_properties.h"
#include "device/virtual_state.h"
#include "vgpu/machine.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PROCESSORS = 40 }; // as on the smallest GPU in common use

static bool on_fault(struct tool_state state, struct block *block, const struct fault *fault) {
    if (fault->kind == FAULT_BARRIER_SKIPPED || fault->kind == FAULT_LANE_SKIPPED ||
        fault->kind == FAULT_BARRIER_COPY || fault->kind >= FAULT_PRINTF_UNKNOWN)
        return false;
    if (getenv("STAND_IN_SLOW_FAULTS"))
        sleep(3);
    if (!getenv("STAND_IN_PAGEABLE"))
        break_gpu(fault->kind == FAULT_ASSERT ? cudaErrorAssert
                  : fault->kind == FAULT_TRAP ? cudaErrorLaunchFailure
                                              : cudaErrorIllegalAddress);
    return true;
}

// The host may yet change what a kernel polls, so its loop must not be taken for an endless one.
static void on_access(struct tool_state state, struct access *access) {
    if (access->instruction->is_strong && access->operation == OPERATION_LOAD)
        access->warp->changed |= access->region->kind == REGION_HOST_OWNED && *(bool *)state.launch;
}

static void run_kernel(void *data) {
    static struct tool tool = {.memories = WATCH_GLOBAL, .access = on_access, .fault = on_fault};
    struct launch *launch = data;
    bool is_one_block = launch->grid[0] * launch->grid[1] * launch->grid[2] == 1;
    struct run_result result = vgpu_run(launch, &(struct attached_tool){&tool, &is_one_block}, 1);
    print_later(result.output, result.output_bytes);
    free(result.output);
    free((void *)launch->arguments);
    free(launch);
}

static uint64_t queue_kernel(const struct launch *launch, struct footprint *footprint) {
    struct launch *copy = must_copy(launch, sizeof *launch);
    copy->arguments =
        must_copy(launch->arguments, vgpu_kernel_info(launch->kernel)->argument_bytes);
    take_managed_memory(true);
    uint64_t turn = enqueue(run_kernel, copy);
    if (launch->is_cooperative) // the memory of its barrier is about to be freed
        wait_for(turn);
    return 0;
}

static void ignore(const struct transfer *transfer) {}

// What the layer starts, such as addr2line, is to have neither library.
__attribute__((constructor)) static void begin(void) {
    static const struct virtual_tools tools = {.run = queue_kernel, .before_transfer = ignore};
    virtual_begin(&tools);
    memory_begin();
    unsetenv("LD_PRELOAD");
}

void **__cudaRegisterFatBinary(void *fat_binary) {
    void **handle = must_allocate(1, sizeof *handle);
    module_register(handle, fat_binary);
    return handle;
}

void __cudaRegisterFatBinaryEnd(void **handle) {}

void __cudaUnregisterFatBinary(void **handle) {}

// These leave out the last parameters of the runtime's own.
void __cudaRegisterFunction(void **handle, const char *function, char *name, const char *symbol) {
    kernel_register(handle, function, symbol);
}

void __cudaRegisterVar(void **handle, char *placeholder, char *name, const char *symbol,
                       int is_extern, size_t bytes) {
    variable_register(
        handle, (struct cuda_variable){(uintptr_t)placeholder, .symbol = symbol, .bytes = bytes});
}

void __cudaRegisterManagedVar(void **handle, void **placeholder, char *name, const char *symbol,
                              int is_extern, size_t bytes) {
    variable_register(handle, (struct cuda_variable){(uintptr_t)placeholder, .symbol = symbol,
                                                     .bytes = bytes, .is_managed = true});
}

// The GPU's thread must not be using the table of regions meanwhile.
static void place_variables_of(struct cuda_module *module) {
    if (module->is_placed || !module->variables)
        return;
    wait_for(last_turn());
    module->is_placed = true;
    for (struct cuda_variable *variable = module->variables; variable; variable = variable->next)
        place_variable(variable);
}

char __cudaInitModule(void **handle) {
    place_variables_of(module_find(handle));
    return 1;
}

cudaError_t cudaGetSymbolAddress(void **address, const void *symbol) {
    const struct cuda_variable *variable = variable_with_placeholder_at((uintptr_t)symbol);
    if (variable)
        place_variables_of(variable->module);
    *address = variable ? (void *)variable->address : NULL;
    return virtual_result(*address ? cudaSuccess : cudaErrorInvalidSymbol);
}

// A test may set this, to see what the layer passes on.
void (*stand_in_on_launch)(void **arguments, size_t shared_bytes, cudaStream_t stream);

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *function,
                                void **arguments) {
    if (stand_in_on_launch)
        stand_in_on_launch(arguments, config->dynamicSmemBytes, config->stream);
    cudaError_t result = answer("cudaLaunchKernel");
    struct kernel *kernel = kernel_find(function);
    if (result != cudaSuccess || !kernel)
        return result;
    place_variables_of(kernel->module);
    unsigned char packed[packed_argument_bytes(kernel) + 1];
    struct launch_request request = launch_request_of(function, kernel, config, arguments, packed);
    dim3 grid = config->gridDim, block = config->blockDim;
    struct launch launch = {.kernel = kernel->code,
                            .symbol = kernel->symbol,
                            .grid = {grid.x, grid.y, grid.z},
                            .block = {block.x, block.y, block.z},
                            .dynamic_shared_bytes = config->dynamicSmemBytes,
                            .arguments = packed,
                            .is_cooperative = launch_is_cooperative(&request)};
    if (launch.is_cooperative) // it gets memory from the table that the GPU's thread uses
        wait_for(last_turn());
    return virtual_launch(&request, &launch, config->stream, &(struct launch_trace){0});
}

cudaError_t cudaLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream) {
    cudaLaunchConfig_t config = {grid, block, shared_bytes, .stream = stream};
    return cudaLaunchKernelExC(&config, function, arguments);
}

cudaError_t cudaDeviceReset(void) {
    wait_for(last_turn());
    release_all();
    vgpu_reset_limits();
    for (struct cuda_module *module = modules_first(); module; module = module->next)
        if (module->program)
            vgpu_reset_variables(module->program);
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int number) {
    return virtual_device.set_device(number);
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value) {
    wait_for(last_turn());
    cudaError_t result = answer(__func__);
    return result ? result : virtual_device.set_limit(limit, value);
}

cudaError_t cudaPeekAtLastError(void) {
    return virtual_last_error(false);
}

cudaError_t cudaGetLastError(void) {
    return virtual_last_error(true);
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
    cudaError_t result = virtual_properties(properties, device);
    if (result != cudaSuccess)
        return result;
    strcpy(properties->name, "a stand-in");
    properties->multiProcessorCount = PROCESSORS;
    return answer("cudaGetDeviceProperties");
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr which, int device) {
    cudaError_t result = virtual_attribute(value, which, device);
    if (which == cudaDevAttrMultiProcessorCount)
        *value = PROCESSORS;
    if (which == cudaDevAttrPageableMemoryAccess)
        *value = getenv("STAND_IN_PAGEABLE") != NULL;
    if (which == cudaDevAttrConcurrentManagedAccess)
        *value = getenv("STAND_IN_EXCLUSIVE") == NULL;
    return result;
}
