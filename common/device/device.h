/** @file
 *  The one table of operations through which the layer reaches a real GPU or the virtual one.
 *  The layer has checked their arguments, and holds its lock when it calls them. A device only
 *  does what it is told: it calls no check.
 */
#ifndef CUCLINIC_DEVICE_DEVICE_H
#define CUCLINIC_DEVICE_DEVICE_H

#include "base/footprint.h"
#include "device/memory_kind.h"
#include "device/work.h"
#include "vgpu/launch.h"

/** Limits that every CUDA device has. */
enum {
    MAX_BLOCK_THREADS = 1024,
    MAX_BLOCK_DEPTH = 64,
    MAX_BLOCK_REGISTERS = 1 << 16,
    MAX_THREAD_REGISTERS = 255,
    MAX_GRID_WIDTH = 0x7fffffff,
    MAX_GRID_HEIGHT = 65535,
    MAX_TEXTURE_WIDTH = 1 << 17,
    MAX_TEXTURE_HEIGHT = 1 << 16,
    MAX_LINEAR_TEXELS = 1 << 28,
    DEFAULT_SHARED_BYTES = 48 << 10,
};

/** An allocation that the program asks for. */
struct memory_request {
    enum memory_kind kind;
    size_t width, rows; /**< one row, unless it is pitched */
    bool is_pitched;
    unsigned flags;
    bool is_pooled; /**< stream-ordered: in `stream`, from `pool` or the default one */
    cudaStream_t stream;
    cudaMemPool_t pool;
    void *address;     /**< the result; for MEMORY_REGISTERED, the memory to pin */
    size_t pitch;      /**< the result, if it is pitched */
    bool is_read_only; /**< a result: the device pinned it so, and its protection must stay */
};

/** How large the allocation is that @p request got. */
static inline size_t request_bytes(const struct memory_request *request) {
    return request->is_pitched ? request->pitch * request->rows : request->width;
}

/** The ways to give memory back. */
enum release_kind { RELEASE_DEVICE, RELEASE_POOLED, RELEASE_PINNED, RELEASE_REGISTRATION };

/** What a launch did. */
struct launch_trace {
    struct footprint footprint; /**< the global memory that it used */
    uint64_t warp_instructions;
};

/** What a device can do. Members without a comment are the runtime's calls of like name. */
struct device {
    bool traces_launches;     /**< launch() fills in its trace; else launches are replayed */
    bool is_simulated;        /**< the time that its work takes says nothing of a GPU's */
    bool reuses_addresses;    /**< a freed allocation's may soon be anyone's */
    bool runs_libraries;      /**< cuBLAS and cuRAND themselves can work on it */
    bool needs_emulation;     /**< the layer makes its graphs, arrays and textures */
    bool has_fixed_variables; /**< their addresses cost nothing to ask for, and outlast a reset */
    bool maps_advised_pages;  /**< its driver may open them for the host while a kernel runs */

    void (*begin_call)(void); /**< the program is making a CUDA call */
    void (*end_call)(const char *name, const struct site *site, cudaError_t result);
    /** What to run for a function that the layer does not wrap, of which @p real is the library's
     *  own. NULL if the device does not have it. */
    void *(*find_function)(const char *name, void *real);
    struct kernel *(*find_kernel)(const void *function); /**< NULL if it has no PTX */
    int (*current)(void);                                /**< which GPU this thread uses */
    bool (*owns)(uintptr_t address); /**< whether CUDA knows memory that the layer does not */
    int (*attribute)(enum cudaDeviceAttr which);
    cudaError_t (*function_attributes)(struct cudaFuncAttributes *attributes, const void *function);
    /** The most blocks of this size that a cooperative launch may have; negative on failure. */
    int (*resident_blocks)(const void *function, int threads, size_t dynamic_shared_bytes);
    uintptr_t (*variable_address)(struct cuda_variable *variable); /**< 0 on failure */

    cudaError_t (*allocate)(struct memory_request *request);
    cudaError_t (*release)(enum release_kind how, void *address, cudaStream_t stream);
    /** Something out of sight may have written the allocation at @p address or, if that is 0, any.
     *  NULL if nothing can. */
    void (*assume_written)(uintptr_t address);
    /** The host is freeing the registered block at @p start. NULL if the device need not know. */
    void (*host_freed)(uintptr_t start);
    /** Changes @p address from the host's pointer to the device's. */
    cudaError_t (*device_pointer)(void **address, unsigned flags);
    cudaError_t (*advise)(const void *address, size_t bytes, enum cudaMemoryAdvise advice,
                          hint_place place);

    /** If @p host_waits, it returns only when the transfer is over. */
    cudaError_t (*transfer)(const struct transfer *transfer, cudaStream_t stream, bool host_waits);
    /** Queues a copy to or from a CUDA array. NULL if arrays are emulated. */
    cudaError_t (*copy_array)(const struct cudaMemcpy3DParms *box, cudaStream_t stream);
    /** @p launch is the same as @p request, in the executor's terms. @p trace is for a device that
     *  traces. */
    cudaError_t (*launch)(const struct launch_request *request, const struct launch *launch,
                          cudaStream_t stream, struct launch_trace *trace);
    cudaError_t (*launch_host_function)(cudaStream_t stream, cudaHostFn_t function, void *data,
                                        const struct site *site);
    cudaError_t (*prefetch)(const struct prefetch *prefetch, cudaStream_t stream);

    cudaError_t (*create_stream)(cudaStream_t *stream, unsigned flags, int priority);
    cudaError_t (*destroy_stream)(cudaStream_t stream);
    cudaError_t (*synchronize_stream)(cudaStream_t stream);
    cudaError_t (*query_stream)(cudaStream_t stream);
    cudaError_t (*wait_for_event)(cudaStream_t stream, cudaEvent_t event, unsigned flags);

    cudaError_t (*create_event)(cudaEvent_t *event, unsigned flags);
    cudaError_t (*destroy_event)(cudaEvent_t event);
    cudaError_t (*record_event)(cudaEvent_t event, cudaStream_t stream, unsigned flags);
    cudaError_t (*synchronize_event)(cudaEvent_t event);
    cudaError_t (*query_event)(cudaEvent_t event);
    cudaError_t (*elapsed_time)(float *milliseconds, cudaEvent_t start, cudaEvent_t stop);

    cudaError_t (*set_device)(int number);
    cudaError_t (*set_limit)(enum cudaLimit limit, size_t value);
    cudaError_t (*synchronize)(void);
    cudaError_t (*reset)(void);
    cudaError_t (*last_error)(bool clear);
    /** Returns @p error, and keeps it for last_error(): the layer has turned a call down itself. */
    cudaError_t (*fail)(cudaError_t error);
};

#endif
