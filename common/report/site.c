// Remembering call stacks. This runs on every CUDA call, so it only follows frame pointers.
#include "base/alloc.h"
#include "report/place.h"
#include "report/stack.h"

#include <execinfo.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

// The linker marks where the layer's own code begins and ends.
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char __etext[] __attribute__((visibility("hidden")));

enum { RECENT_SITES = 64 };

static void *known_sites;

static int compare_sites(const void *left, const void *right) {
    const struct site *a = left, *b = right;
    if (a->depth != b->depth)
        return a->depth - b->depth;
    return memcmp(a->frames, b->frames, a->depth * sizeof a->frames[0]);
}

static const struct site *keep(const struct site *site) {
    struct site **found = tfind(site, &known_sites, compare_sites);
    if (found)
        return *found;
    struct site *kept = must_copy(site, sizeof *site);
    must_have(tsearch(kept, &known_sites, compare_sites));
    // Two frames, since the first may be a C++ overload in cuda_runtime.h that many lines share.
    kept->key = site->depth <= 2
                    ? kept
                    : keep(&(struct site){2, .frames = {site->frames[0], site->frames[1]}});
    return kept;
}

// A loop makes its calls from the same few sites, which need no search.
static const struct site *keep_recent(const struct site *site) {
    static const struct site *recent[RECENT_SITES];
    const struct site **slot = &recent[site->depth ? site->frames[0] % RECENT_SITES : 0];
    if (!*slot || compare_sites(*slot, site) != 0)
        *slot = keep(site);
    return *slot;
}

static void add_frame(struct site *site, uintptr_t address) {
    bool is_ours = address >= (uintptr_t)__ehdr_start && address < (uintptr_t)__etext;
    if (!is_ours && site->depth < SITE_MAX_FRAMES)
        site->frames[site->depth++] = address;
}

struct frame {
    const struct frame *caller;
    uintptr_t return_address;
};

const struct site *site_here(void) {
    struct site site;
    site.depth = 0;
    const struct frame *frame = __builtin_frame_address(0);
    if (!stack_holds((uintptr_t)frame))
        return site_unwound(); // a coroutine's stack, whose end we do not know
    while (site.depth < SITE_MAX_FRAMES) {
        add_frame(&site, frame->return_address);
        // Code built without frame pointers leaves anything here.
        if (frame->caller <= frame || !stack_holds((uintptr_t)(frame->caller + 1)))
            break;
        frame = frame->caller;
    }
    return keep_recent(&site);
}

const struct site *site_of_signal(uintptr_t pc) {
    void *frames[SITE_MAX_FRAMES];
    int count = backtrace(frames, SITE_MAX_FRAMES), next = 0;
    struct site site = {0};
    if (pc) {
        while (next < count && (uintptr_t)frames[next++] != pc)
            continue;
        add_frame(&site, pc + 1); // a frame's address is one past its instruction
    }
    for (; next < count; next++)
        add_frame(&site, (uintptr_t)frames[next]);
    return keep(&site);
}

const struct site *site_unwound(void) {
    return site_of_signal(0);
}

const struct site *site_of_return(uintptr_t address) {
    return keep(&(struct site){1, .frames = {address}});
}

const struct site *site_key(const struct site *site) {
    return site->key;
}
