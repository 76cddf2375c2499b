// Finds the memory that a launch is certain to use, by running it with all memory unknown.
#include "check/kernel/kernel.h"
#include "check/kernel/watch.h"

// Signals between a kernel and the host are left out, and a dry run cannot tell those from others.
static void on_outside_access(struct run *run, uint64_t address, uint32_t bytes,
                              enum access_kind kind) {
    static const enum use uses[] = {USE_READ, USE_WRITE, USE_ATOMIC};
    if (kind <= ACCESS_ATOMIC && address + bytes > address)
        footprint_add(run->notes, (struct span){address, address + bytes, uses[kind]});
}

uint64_t kernel_dry_run(const struct launch *launch, uint64_t budget, struct footprint *footprint) {
    static const struct observer listener = {.outside_access = on_outside_access};
    struct run run;
    describe_run(&run, launch);
    run.observer = &listener;
    run.notes = footprint;
    run.is_dry = true;
    run.read_input = launch->read_input;
    return vgpu_run(&run, budget);
}
