// A page is coarser than the bytes in flight. When the host touches an innocent neighbour, the page
// is opened for that one instruction, with the processor's trap flag set to close it again.
#include "check/host/accesses.h"

#include "check/describe.h"
#include "check/host/guard.h"
#include "check/layer.h"
#include "check/lifetimes.h"
#include "check/order/callbacks.h"
#include "check/order/races.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>

enum {
    TRAP_FLAG = 0x100,
    PAGE_FAULT = 14,
    FAULT_WAS_WRITE = 2,
    // A step costs microseconds. A page that has had its share is left open, which can only hide
    // a mistake; the share shrinks in a program that keeps working beside bytes in flight.
    STEPS_PER_PAGE = 2 * PAGE_BYTES,
    STEPS_PER_PAGE_LATER = 8,
    STEPS_IN_ALL = 100000,
    WIDEST_ACCESS = 64,
};

// The pages that the instruction being stepped has been let into.
static _Thread_local struct {
    int count;
    uintptr_t addresses[8];
} stepping;

static _Noreturn void report_untouchable(const struct site *site, const char *verb,
                                         uintptr_t address, const struct allocation *allocation) {
    struct place place = site_place(site);
    struct finding *finding;
    if (allocation->lifetime != ALLOCATION_LIVE) {
        finding = ended_finding(place, "the host", allocation);
    } else {
        finding = finding_new(CODE_HOST_DEREF, place, "the host %s device memory", verb);
        note_history(finding, allocation);
        finding_help(finding, "only kernels can follow a device pointer; keep the data in a host "
                              "array, and move it with cudaMemcpy");
    }
    finding_detail(finding, "%s offset %zu of %s", verb, address - allocation->start,
                   describe_allocation(allocation).text);
    report_error(finding);
}

static const char *verb_of(const ucontext_t *context) {
    const greg_t *registers = context->uc_mcontext.gregs;
    if (registers[REG_TRAPNO] != PAGE_FAULT)
        return "touches"; // some sandboxes do not say which
    return registers[REG_ERR] & FAULT_WAS_WRITE ? "writes" : "reads";
}

static const struct site *site_of(const ucontext_t *context) {
    return site_of_signal(context->uc_mcontext.gregs[REG_RIP]);
}

static bool is_in_library(const ucontext_t *context, const char *name) {
    Dl_info code;
    return dladdr((void *)context->uc_mcontext.gregs[REG_RIP], &code) &&
           strncmp(basename(code.dli_fname), name, strlen(name)) == 0;
}

// strlen and its like read whole aligned blocks, which may begin before the string does.
static bool may_be_reading_ahead(const struct allocation *allocation, uintptr_t address,
                                 const ucontext_t *context) {
    uintptr_t last = address + WIDEST_ACCESS - 1;
    return address % 16 == 0 && last < allocation->end && is_in_library(context, "libc.") &&
           !host_conflict(allocation, (struct span){last, last + 1, USE_READ});
}

static void judge(uintptr_t address, enum use use, const ucontext_t *context) {
    const struct allocation *allocation = allocation_live_at(address);
    struct span span = {address, address + 1, use};
    if (!allocation || !host_conflict(allocation, span) || is_in_library(context, "libcuda.") ||
        (use == USE_READ && may_be_reading_ahead(allocation, address, context)))
        return;
    report_missing_sync(site_of(context), use == USE_WRITE ? "writes" : verb_of(context),
                        allocation, span);
}

static bool may_step_on(uintptr_t page) {
    static struct {
        uintptr_t page;
        int steps;
    } recent[16];
    static int total;
    size_t slot = page % (sizeof recent / sizeof *recent);
    if (recent[slot].page != page)
        recent[slot].steps = 0;
    recent[slot].page = page;
    if (recent[slot].steps++ < (total < STEPS_IN_ALL ? STEPS_PER_PAGE : STEPS_PER_PAGE_LATER)) {
        total += total < STEPS_IN_ALL;
        return true;
    }
    recent[slot].steps = 0;
    return false;
}

static bool is_stepping_on(uintptr_t page) {
    for (int i = 0; i < stepping.count; i++)
        if (stepping.addresses[i] / PAGE_BYTES == page)
            return true;
    return false;
}

// Where the system does not say, a write is what faults on a page that is open for reading.
static bool was_write(uintptr_t address, const ucontext_t *context) {
    if (context->uc_mcontext.gregs[REG_TRAPNO] == PAGE_FAULT)
        return context->uc_mcontext.gregs[REG_ERR] & FAULT_WAS_WRITE;
    return guard_protection(address) != PROT_NONE || is_stepping_on(address / PAGE_BYTES);
}

static void guarded_access(uintptr_t address, ucontext_t *context) {
    uintptr_t page = address / PAGE_BYTES;
    if (layer_is_in_call() || callback_is_running()) {
        guard_open_page(address, PROT_READ | PROT_WRITE);
        return;
    }
    callbacks_catch_up();
    bool is_write = was_write(address, context);
    judge(address, is_write ? USE_WRITE : USE_READ, context);
    bool has_room = stepping.count < (int)(sizeof stepping.addresses / sizeof address);
    if (guard_protection(address) & PROT_WRITE || !has_room || !may_step_on(page)) {
        guard_open_page(address, PROT_READ | PROT_WRITE);
        return;
    }
    guard_open_page(address, is_write ? PROT_READ | PROT_WRITE : PROT_READ);
    stepping.addresses[stepping.count++] = address;
    context->uc_mcontext.gregs[REG_EFL] |= TRAP_FLAG;
}

// Another thread may have ended the protection between the fault and now.
static bool is_ours_to_open(uintptr_t address) {
    const struct allocation *live = allocation_live_at(address);
    return !(guard_protection(address) & PROT_WRITE) ||
           (live && host_can_use(live) && guard_was_used_at(address));
}

bool access_faulted(uintptr_t address, ucontext_t *context) {
    layer_lock();
    const struct allocation *allocation = allocation_find(address);
    bool is_ours = is_ours_to_open(address);
    if (is_ours)
        guarded_access(address, context);
    else if (allocation && (!host_can_use(allocation) || allocation->lifetime != ALLOCATION_LIVE))
        report_untouchable(site_of(context), verb_of(context), address, allocation);
    else if (failure_explains(address, true))
        report_error(failed_call_finding(site_place(site_of(context)), "the host"));
    layer_unlock();
    return is_ours;
}

bool access_stepped(ucontext_t *context) {
    if (!stepping.count)
        return false;
    layer_lock();
    while (stepping.count)
        guard_close_page(stepping.addresses[--stepping.count]);
    layer_unlock();
    context->uc_mcontext.gregs[REG_EFL] &= ~TRAP_FLAG;
    return true;
}

void access_by_system_call(struct span span) {
    const struct allocation *allocation = allocation_live_at(span.start);
    const char *verb = span.use == USE_READ ? "reads" : "writes";
    if (!allocation || callback_is_running())
        return;
    if (!host_can_use(allocation))
        report_untouchable(site_here(), verb, span.start, allocation);
    callbacks_catch_up();
    if (host_conflict(allocation, span))
        report_missing_sync(site_here(), verb, allocation, span);
}
