/** @file
 *  What the stand-ins for NVIDIA's libraries share.
 *
 *  A *stand-in* answers the program's call in place of the library. The libraries have many forms
 *  of each function, so a stand-in gets the arguments as a list, and a table says which names it
 *  serves. That also spares cuclinic's own build the libraries' headers.
 */
#ifndef CUCLINIC_RUNTIME_LIBRARIES_REQUEST_H
#define CUCLINIC_RUNTIME_LIBRARIES_REQUEST_H

#include "check/call.h"
#include "device/work.h"

/** A call that a stand-in is answering. The lock is held. */
struct request {
    struct call call;
    void *function;     /**< the library's own */
    const void *detail; /**< from the stand-in's row */
    struct library_arguments arguments;
};

/** A row of a table of stand-ins. The last row is empty. */
struct stand_in {
    const char *names;                      /**< a shell pattern, less any "_64" at the end */
    int (*answer)(struct request *request); /**< returns the library's status */
    const void *detail;
};

/** Whether the function @p name is a form that takes its sizes in 64 bits. */
bool takes_long_sizes(const char *name);

/** A size or an increment, from the @p word that the function @p name was given. */
int64_t size_argument(const char *name, uint64_t word);

/** Calls the library's own @p function. */
int library_forward(void *function, const struct library_arguments *arguments);

/** Lets the library answer @p request unchecked. The virtual GPU refuses, saying that it does not
 *  have the function followed by @p how, such as " with complex numbers". */
int library_pass_on(const struct request *request, const char *how);

/** Starts the finding that the library turns @p call down with the status named @p status, for
 *  @p reason. */
struct finding *library_refusal(const struct call *call, enum code code, const char *status,
                                const char *reason);

/** One value of @p bytes at @p address on the host, which the call reads or writes. */
struct operand host_value(const char *name, uintptr_t address, size_t bytes, bool is_written);

/** Checks @p place, and copies @p bytes there or from there as the program itself would. Returns
 *  false if a finding stands in the way and is allowed. */
bool host_value_copy(const struct call *call, const struct operand *place, void *bytes);

/** Where the library's stand-in finds the byte at @p address: in the virtual GPU or on the host. */
void *library_storage(uintptr_t address);

#endif
