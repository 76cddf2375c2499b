/** @file
 *  Work: anything that a program puts in a stream. A piece of work is a value. It holds all that
 *  its call was given, so it can be kept and submitted again, to any stream; see runtime/submit.h.
 */
#ifndef CUCLINIC_DEVICE_WORK_H
#define CUCLINIC_DEVICE_WORK_H

#include "device/library_call.h"
#include "device/modules.h"
#include "report/place.h"

#include <cuda_runtime_api.h>

/** One side of a transfer. */
struct transfer_side {
    uintptr_t address;
    size_t pitch, slice_pitch; /**< bytes from one row, and one slice, to the next */
};

/** A copy or a memset of `depth` slices of `height` rows of `width` bytes. */
struct transfer {
    struct transfer_side to, from;
    size_t width, height, depth;
    enum cudaMemcpyKind kind;
    bool is_fill;
    int value;           /**< of a fill */
    bool is_async;       /**< the program called an Async function */
    bool is_in_graph;    /**< a node, which the host never waits for */
    uint8_t value_bytes; /**< a memset node's value may have 2 or 4; any other has 1 */
};

/** A launch as the program asked for it. */
struct launch_request {
    const void *function;
    struct kernel *kernel;     /**< NULL if the program has no PTX for it */
    cudaLaunchConfig_t config; /**< with no stream */
    unsigned char *arguments;  /**< packed as vgpu_kernel_info() says */
    /** Without PTX the arguments' sizes are not known. These are then the caller's own, and the
     *  work cannot be kept. */
    void **borrowed_arguments;
};

/** A call of `function` or of `old_style`, whichever is not NULL. */
struct host_function {
    cudaHostFn_t function;
    cudaStreamCallback_t old_style;
    void *data;
};

#if CUDART_VERSION >= 13000
/** Where a prefetch or advice would have memory be. */
typedef struct cudaMemLocation hint_place;
#else
typedef int hint_place;
#endif

/** A request to move managed memory. */
struct prefetch {
    const void *address;
    size_t bytes;
    hint_place place;
    unsigned flags;
};

/** Which member of a struct work is in use. */
enum work_kind { WORK_TRANSFER, WORK_LAUNCH, WORK_HOST_FUNCTION, WORK_PREFETCH, WORK_LIBRARY_CALL };

/** A piece of work. */
struct work {
    enum work_kind kind;
    const char *name;        /**< of the call that made it, for findings */
    const struct site *site; /**< where that call was */
    union {
        struct transfer transfer;
        struct launch_request launch;
        struct host_function host_function;
        struct prefetch prefetch;
        struct library_call library;
    };
};

/** How many bytes the arguments of @p kernel take when packed; 0 if it is NULL. */
size_t packed_argument_bytes(const struct kernel *kernel);

/** A launch of @p function, whose @p kernel may be NULL. It borrows the attributes of @p config,
 *  and @p packed, which it fills with the @p arguments. To keep it, use work_copy(). */
struct launch_request launch_request_of(const void *function, struct kernel *kernel,
                                        const cudaLaunchConfig_t *config, void **arguments,
                                        unsigned char *packed);

/** Whether @p request has the attribute of a cooperative launch. */
bool launch_is_cooperative(const struct launch_request *request);

/** A copy of @p work, with its own copies of all that it holds. */
struct work work_copy(const struct work *work);

/** Frees what work_copy() made for @p work. */
void work_free(struct work *work);

/** A blocking copy of @p height rows. */
struct transfer copy_2d(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                        size_t width, size_t height, enum cudaMemcpyKind kind);

/** A blocking copy of one row. */
struct transfer copy_1d(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind);

/** Where row @p row of @p side starts. Rows are numbered on from one slice to the next. */
uintptr_t transfer_row(const struct transfer *transfer, const struct transfer_side *side,
                       size_t row);

/** The bytes from the first that @p side uses to one past its last; SIZE_MAX on overflow. */
size_t transfer_extent(const struct transfer *transfer, const struct transfer_side *side);

#endif
