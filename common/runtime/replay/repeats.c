#include "runtime/replay/repeats.h"

#include "base/alloc.h"
#include "check/allocations.h"
#include "device/real_memory.h"
#include "runtime/repeated_launches.h"
#include "runtime/replay/unseen.h"

#include <stdlib.h>

enum { MOST_COMPARED = 256 };

static struct launch last; // with its own copy of the arguments; no kernel if there is none
static uint64_t changes_then;

static bool reads_what_it_writes(const struct footprint *footprint) {
    const struct span *spans = footprint->spans, *end = spans + footprint->count;
    for (const struct span *read = spans; read < end; read++)
        for (const struct span *write = spans; write < end && read->use == USE_READ; write++)
            if (write->use != USE_READ && write->start < read->end && read->start < write->end)
                return true;
    return false;
}

// The host may change its own memory between two launches, unseen.
static bool is_all_on_device(const struct footprint *footprint) {
    for (size_t i = 0; i < footprint->count; i++) {
        const struct allocation *allocation = allocation_live_at(footprint->spans[i].start);
        if (!allocation || host_can_use(allocation))
            return false;
    }
    return true;
}

void repeats_start(const struct launch *launch, const struct footprint *footprint) {
    repeats_end();
    if (footprint->count > MOST_COMPARED || !is_all_on_device(footprint) ||
        (reads_what_it_writes(footprint) && may_go_another_way(code_of(launch->kernel), true)))
        return;
    last = *launch;
    last.arguments = must_copy(launch->arguments, vgpu_kernel_info(launch->kernel)->argument_bytes);
    changes_then = real_memory_changes();
}

void repeats_end(void) {
    if (!last.kernel)
        return;
    free((void *)last.arguments);
    last = (struct launch){0};
}

bool repeats_last_replay(const struct launch *launch) {
    return is_same_call(launch, &last) && real_memory_changes() == changes_then;
}
