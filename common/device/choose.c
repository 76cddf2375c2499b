// Chooses between the real GPU and the virtual one. A GPU that is there may still be of no use to
// this program, so it is tried before the program's first call.
#include "device/choose.h"

#include "base/alloc.h"
#include "base/interpose.h"
#include "base/status.h"
#include "device/real.h"
#include "device/refusals.h"
#include "device/virtual.h"
#include "ptx/fatbin.h"
#include "report/verdict.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const struct device *device = &virtual_device;

// One kernel of each fat binary that the virtual GPU could run instead. That leaves out NVIDIA's
// libraries, which have thousands, each for some GPUs only.
static const void **samples;
static size_t sample_count;

void device_note_kernel(const void *fat_binary, const void *function) {
    static const void *previous;
    if (fat_binary == previous)
        return;
    previous = fat_binary;
    struct ptx_text *texts;
    const char *problem;
    if (fatbin_texts(fat_binary, &texts, &problem) > 0) {
        samples = must_resize(samples, sample_count + 1, sizeof *samples);
        samples[sample_count++] = function;
    }
    free(texts);
}

static cudaError_t load_kernels(void) {
    cudaError_t result = cudaSuccess;
    struct cudaFuncAttributes attributes;
    for (size_t i = 0; i < sample_count && result == cudaSuccess; i++)
        result = ORIGINAL(cudaFuncGetAttributes)(&attributes, samples[i]);
    return result;
}

// Loading also places each module's variables. The driver would do that at the first launch, and
// might then give them the address of an array that has been freed, which hides a stale pointer.
static cudaError_t try_gpu(bool needs_every_kernel) {
    cudaError_t result = ORIGINAL(cudaFree)(NULL); // makes the context, which a busy GPU refuses
    if (result == cudaSuccess) {
        result = load_kernels();
        ORIGINAL(cudaGetLastError)();
        return needs_every_kernel ? result : cudaSuccess;
    }
    int count = 0;
    ORIGINAL(cudaGetDeviceCount)(&count);
    ORIGINAL(cudaGetLastError)();
    return count > 1 ? cudaSuccess : result; // the program may be about to choose another
}

// With no driver at all the runtime calls it too old.
static bool means_no_gpu(cudaError_t result) {
    int driver = 0;
    ORIGINAL(cudaDriverGetVersion)(&driver);
    return result == cudaErrorNoDevice || result == cudaErrorStubLibrary || driver == 0;
}

static void explain(cudaError_t result, bool is_required) {
    const char *error = cudaGetErrorString(result);
    // A context fails for want of memory when other programs have filled the GPU.
    const char *remedy =
        refusal_remedy(result == cudaErrorMemoryAllocation ? cudaErrorDevicesUnavailable : result);
    if (is_required)
        dprintf(STDERR_FILENO, "cuclinic: no usable GPU (%s); CUCLINIC_DEVICE=cpu needs none\n",
                error);
    if (means_no_gpu(result))
        return;
    if (!is_required)
        dprintf(STDERR_FILENO,
                "cuclinic: the GPU cannot run this program (%s), so the virtual GPU does\n", error);
    if (remedy)
        dprintf(STDERR_FILENO, "cuclinic: to use the GPU, %s\n", remedy);
}

static bool use_gpu(bool is_required) {
    static struct cudaDeviceProp properties;
    cudaError_t result = cudaGetDeviceProperties(&properties, 0);
    if (result == cudaSuccess)
        result = try_gpu(!is_required);
    if (result != cudaSuccess) {
        explain(result, is_required);
        if (is_required)
            _exit(STATUS_NO_VERDICT);
        return false;
    }
    device = &real_device;
    verdict_set_device(properties.name);
    atexit(refusal_check_previous); // the layer's own end comes after the runtime has shut down
    return true;
}

static bool (*calls_need_gpu)(void); // NULL unless the virtual GPU is preferred

void device_prefer_virtual(bool (*needs_gpu)(void)) {
    calls_need_gpu = needs_gpu;
}

static bool takes_virtual_by_preference(void) {
    if (!calls_need_gpu || calls_need_gpu())
        return false;
    for (size_t i = 0; i < sample_count; i++) {
        struct vgpu_program *program = module_program(module_of_kernel(samples[i]));
        if (!program || !vgpu_knows_every_instruction(program))
            return false;
    }
    return true;
}

void device_choose(void) {
    static bool is_chosen;
    if (is_chosen)
        return;
    is_chosen = true;
    const char *wish = getenv("CUCLINIC_DEVICE");
    if (!wish || !*wish)
        wish = "auto";
    if (strcmp(wish, "auto") != 0 && strcmp(wish, "gpu") != 0 && strcmp(wish, "cpu") != 0) {
        dprintf(STDERR_FILENO, "cuclinic: CUCLINIC_DEVICE must be auto, gpu or cpu, not '%s'\n",
                wish);
        _exit(STATUS_BAD_USAGE);
    }
    if (strcmp(wish, "auto") == 0 && takes_virtual_by_preference())
        wish = "cpu";
    if (strcmp(wish, "cpu") == 0 || !use_gpu(strcmp(wish, "gpu") == 0))
        verdict_set_device("the virtual GPU");
}
