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
    uintptr_t address, end;
};

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *data) {
    struct frame_search *search = data;
    uintptr_t top = _Unwind_GetCFA(frame);
    if (top <= search->address)
        return _URC_NO_REASON;
    search->end = top;
    return _URC_END_OF_STACK;
}

uintptr_t stack_frame_end(uintptr_t address) {
    struct frame_search search = {address, 0};
    _Unwind_Backtrace(visit_frame, &search);
    return search.end;
}
