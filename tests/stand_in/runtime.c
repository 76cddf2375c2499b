// A stand-in for the CUDA runtime that runs no kernel and moves no byte. With it the layer takes
// its path for a real GPU, on a machine that has none. It proves nothing about a GPU itself.
#include <cuda_runtime_api.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

// What cudaDeviceSynchronize() answers: a scenario sets this variable to have a kernel fault.
static cudaError_t outcome(void) {
    return getenv("STAND_IN_FAULT") ? cudaErrorIllegalAddress : cudaSuccess;
}

static cudaError_t map(void **address, size_t bytes) {
    *address = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
    *properties = (struct cudaDeviceProp){.name = "a stand-in"};
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device) {
    *device = 0;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr which, int device) {
    *value = which == cudaDevAttrPageableMemoryAccess ? 0 : INT_MAX;
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes,
                                     const void *pointer) {
    attributes->type = cudaMemoryTypeUnregistered;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **address, size_t bytes) {
    return map(address, bytes);
}

cudaError_t cudaMallocManaged(void **address, size_t bytes, unsigned flags) {
    return map(address, bytes);
}

// A real pool hands a freed block to another stream only now and then. This one always does.
cudaError_t cudaMallocAsync(void **address, size_t bytes, cudaStream_t stream) {
    static _Alignas(256) char block[1 << 16];
    *address = block;
    return cudaSuccess;
}

// There is room for one variable.
cudaError_t cudaGetSymbolAddress(void **address, const void *symbol) {
    static _Alignas(256) char variable[256];
    *address = variable;
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
    static uintptr_t handle = 0x1000;
    *stream = (cudaStream_t)++handle;
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void) {
    return outcome();
}

cudaError_t cudaDeviceReset(void) {
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return cudaSuccess;
}

cudaError_t cudaFreeAsync(void *address, cudaStream_t stream) {
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *address, int value, size_t bytes, cudaStream_t stream) {
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream) {
    return cudaSuccess;
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemAdvise(const void *address, size_t bytes, enum cudaMemoryAdvise advice,
                          struct cudaMemLocation place) {
#else
cudaError_t cudaMemAdvise(const void *address, size_t bytes, enum cudaMemoryAdvise advice,
                          int place) {
#endif
    return cudaSuccess;
}
