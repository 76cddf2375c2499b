#include "device/refusals.h"

#include "base/interpose.h"
#include "report/finding.h"

static _Thread_local const char *previous_name;
static _Thread_local const struct site *previous_site;
static _Thread_local bool has_just_launched; // and seen that it worked, so there is no need to ask

const char *refusal_remedy(cudaError_t result) {
    switch (result) {
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidKernelImage:
    case cudaErrorInvalidPtx:
    case cudaErrorUnsupportedPtxVersion:
    case cudaErrorJitCompilerNotFound:
    case cudaErrorJitCompilationDisabled:
        return "build the program on this machine with -arch=native, and a toolkit that knows "
               "this GPU";
    case cudaErrorInsufficientDriver:
    case cudaErrorCallRequiresNewerDriver:
    case cudaErrorCompatNotSupportedOnDevice:
        return "install a newer NVIDIA driver, or an older CUDA toolkit";
    case cudaErrorDevicesUnavailable:
    case cudaErrorMpsMaxClientsReached:
    case cudaErrorMpsMaxConnectionsReached:
        return "wait until the GPU is free; nvidia-smi shows what is using it";
    case cudaErrorLaunchTimeout:
        return "this GPU limits a kernel's time, so give each launch less to do";
    case cudaErrorNoDevice:
    case cudaErrorStubLibrary:
    case cudaErrorDeviceNotLicensed:
    case cudaErrorSoftwareValidityNotEstablished:
    case cudaErrorStartupFailure:
    case cudaErrorECCUncorrectable:
    case cudaErrorNvlinkUncorrectable:
    case cudaErrorSystemNotReady:
    case cudaErrorSystemDriverMismatch:
    case cudaErrorMpsConnectionFailed:
    case cudaErrorMpsRpcFailure:
    case cudaErrorMpsServerNotReady:
    case cudaErrorMpsClientTerminated:
    case cudaErrorUnknown:
        return "check the GPU and its driver with nvidia-smi";
    default:
        return NULL;
    }
}

static _Noreturn void give_up(const char *name, const struct site *site, cudaError_t result,
                              const char *remedy) {
    report_no_verdict(site_place(site),
                      "the GPU refused %s (%s); %s, or use the virtual GPU with --device cpu", name,
                      cudaGetErrorString(result), remedy);
}

void refusal_check(const char *name, const struct site *site, cudaError_t result) {
    if (refusal_remedy(result))
        give_up(name, site, result, refusal_remedy(result));
    previous_name = name;
    previous_site = site;
}

void refusal_check_launch(const struct site *site, cudaError_t result) {
    has_just_launched = result == cudaSuccess;
    // A destructor that runs after the runtime has shut down can launch nothing, and need not.
    if (result == cudaSuccess || result == cudaErrorCudartUnloading)
        return;
    const char *remedy = refusal_remedy(result);
    give_up("a launch", site, result,
            remedy ? remedy : "the kernel never ran, so look that error up in CUDA's reference");
}

void refusal_check_previous(void) {
    if (previous_name && !has_just_launched)
        refusal_check(previous_name, previous_site, ORIGINAL(cudaPeekAtLastError)());
    has_just_launched = false;
}
