#include "check/order/callbacks.h"

#include "check/order/races.h"

#include <stdatomic.h>
#include <stdlib.h>

struct callback {
    cudaHostFn_t function;
    cudaStreamCallback_t old_style;
    cudaStream_t stream;
    void *data;
    struct clock before;
    struct callback *next;
};

static struct callback *_Atomic started;
static _Thread_local bool is_running;

struct callback *callback_new(int timeline, cudaHostFn_t function, cudaStreamCallback_t old_style,
                              cudaStream_t stream, void *data) {
    struct callback *callback = malloc(sizeof *callback);
    *callback = (struct callback){function, old_style, stream, .data = data};
    order_record(timeline, &callback->before);
    return callback;
}

void callback_run(void *callback) {
    struct callback *entry = callback, copy = *entry; // once listed, it may be freed at any time
    entry->next = started;
    while (!atomic_compare_exchange_weak(&started, &entry->next, entry))
        continue;
    is_running = true;
    if (copy.function)
        copy.function(copy.data);
    else
        copy.old_style(copy.stream, cudaSuccess, copy.data);
    is_running = false;
}

bool callback_is_running(void) {
    return is_running;
}

void callbacks_catch_up(void) {
    for (struct callback *entry = started ? atomic_exchange(&started, NULL) : NULL, *next; entry;
         entry = next) {
        next = entry->next;
        host_waited_for(&entry->before);
        free(entry->before.ticks);
        free(entry);
    }
}
