#include "report/stack.h"

#include <pthread.h>
#include <unwind.h>

bool stack_holds(uintptr_t address) {
    static _Thread_local void *lowest;
    static _Thread_local size_t bytes;
    pthread_attr_t attributes;
    if (!bytes && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &bytes);
        pthread_attr_destroy(&attributes);
    }
    return address - (uintptr_t)lowest < bytes;
}

struct frame_search {
    uintptr_t address;
    struct stack_frame frame;
};

// The unwinder gives each function's lowest address, which is where its callee's frame ends.
static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *function, void *data) {
    struct frame_search *search = data;
    uintptr_t lowest = _Unwind_GetCFA(function);
    if (lowest > search->address) {
        search->frame.end = lowest;
        return _URC_END_OF_STACK;
    }
    search->frame.return_address = _Unwind_GetIP(function);
    return _URC_NO_REASON;
}

struct stack_frame stack_frame_of(uintptr_t address) {
    struct frame_search search = {address, {0}};
    _Unwind_Backtrace(visit_frame, &search);
    return search.frame;
}
