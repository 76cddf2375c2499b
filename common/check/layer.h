/** @file
 *  What every intercepted call does first and last.
 *
 *  One lock guards all the layer's tables. It is held from call_begin() to call_end(), except
 *  while the real GPU is being waited for.
 */
#ifndef CUCLINIC_CHECK_LAYER_H
#define CUCLINIC_CHECK_LAYER_H

#include "report/finding.h"

#include <cuda_runtime_api.h>

/** Marks a function that the program calls in place of the CUDA runtime's or the C library's. */
#define EXPORT __attribute__((visibility("default")))

/** A name as a string, after the runtime's header has renamed it, as it does some in CUDA 12. */
#define LINKED_NAME(function) LINKED_NAME_TEXT(function)
/** The second step of LINKED_NAME. */
#define LINKED_NAME_TEXT(function) #function

/** The function that ours hides, from the next library that has it. Looked up once. */
#define ORIGINAL(function)                                                                         \
    ({                                                                                             \
        static void *_Atomic found;                                                                \
        (__typeof__(function) *)layer_original(&found, LINKED_NAME(function));                     \
    })

/** What ORIGINAL expands to. */
void *layer_original(void *_Atomic *found, const char *name);

/** A call that the program is making. */
struct call {
    const char *name;
    const struct site *site;
    int saved_errno;
};

/** Takes the lock, and chooses the device if this is the first call. */
struct call call_begin(const char *name);

/** The same, for a call that counts as made at @p site, unless that is NULL. */
struct call call_begin_at(const char *name, const struct site *site);

/** Reports a kernel's fault that @p result tells of; else releases the lock and returns it. */
cudaError_t call_end(const struct call *call, cudaError_t result);

/** Reports @p result if it says that the arguments were wrong; else returns it. */
cudaError_t call_expect_valid(const struct call *call, cudaError_t result);

/** Starts an error at the line of @p call. */
#define CALL_FINDING(call, code, ...)                                                              \
    finding_called_from(finding_new(code, site_place((call)->site), __VA_ARGS__), (call)->site)

/** Takes the lock. A thread may take it again while it holds it. */
void layer_lock(void);

/** Releases the lock. */
void layer_unlock(void);

/** Whether this thread is within a call, so that what it touches is the runtime's doing. */
bool layer_is_in_call(void);

#endif
