// The executor's side of tool.h: passes each event to the tools that want it, and answers what
// they ask of its handles.
#include "base/alloc.h"
#include "vgpu/machine.h"

#include <assert.h>

unsigned register_tool(struct tool *tool) {
    static unsigned count;
    if (!tool->slot)
        tool->slot = ++count;
    assert(count <= MAX_TOOLS);
    return tool->slot;
}

static uint32_t bit_of(const struct tool *tool) {
    return 1U << (tool->slot - 1);
}

void attach_tools(struct run *run, const struct attached_tool *tools, unsigned count) {
    run->tools = tools;
    run->tool_count = count;
    struct access_listener *listener = run->listeners;
    for (unsigned i = 0; i < count; i++) {
        struct tool *tool = tools[i].tool;
        register_tool(tool);
        unsigned memories = tool->access ? tool->memories : 0;
        if (memories)
            *listener++ = (struct access_listener){tool->access, tool->shaped_access,
                                                   tools[i].launch, tool->slot - 1, bit_of(tool)};
        run->watch_global |= memories & WATCH_GLOBAL ? bit_of(tool) : 0;
        run->watch_shared |= memories & WATCH_SHARED ? bit_of(tool) : 0;
        run->watch_local |= memories & WATCH_LOCAL ? bit_of(tool) : 0;
        run->hear_blocks |=
            (uint32_t)(tool->block_bytes || tool->block_started || tool->block_ended) << i;
        run->hear_barriers |= (uint32_t)(tool->barrier != NULL) << i;
        run->watch_atomics |= tool->before_atomic ? bit_of(tool) : 0;
        run->hear_warp_operations |= (uint32_t)(tool->warp_operation != NULL) << i;
        run->hear_flow |= (uint32_t)(tool->executed || tool->branch) << i;
        run->watches_floats |= tool->not_finite != NULL;
    }
}

static struct tool_state state_of(const struct block *block, const struct attached_tool *at) {
    return (struct tool_state){at->launch, block->tool_states[at->tool->slot - 1]};
}

static const struct attached_tool *tools_end(const struct run *run) {
    return run->tools + run->tool_count;
}

// Takes the first tool out of a set.
static const struct attached_tool *next_of(const struct run *run, uint32_t *set) {
    const struct attached_tool *tool = *set ? run->tools + lowest(*set) : NULL;
    *set &= *set - 1;
    return tool;
}

void emit_launch_started(struct run *run) {
    for (const struct attached_tool *at = run->tools; at < tools_end(run); at++)
        if (at->tool->launch_started)
            at->tool->launch_started(at->launch, run);
}

void emit_launch_ended(struct run *run) {
    for (const struct attached_tool *at = run->tools; at < tools_end(run); at++)
        if (at->tool->launch_ended)
            at->tool->launch_ended(at->launch, run);
}

void emit_progress(const struct run *run) {
    for (const struct attached_tool *at = run->tools; at < tools_end(run); at++)
        if (at->tool->progress)
            at->tool->progress(at->launch, run);
}

void emit_block_started(struct block *block) {
    uint32_t set = block->run->hear_blocks;
    for (const struct attached_tool *at; (at = next_of(block->run, &set));) {
        void **state = &block->tool_states[at->tool->slot - 1];
        if (!*state && at->tool->block_bytes)
            *state = must_allocate_aligned(1, at->tool->block_bytes);
        if (at->tool->block_started)
            at->tool->block_started(state_of(block, at), block);
    }
}

void emit_block_ended(struct block *block) {
    uint32_t set = block->run->hear_blocks;
    for (const struct attached_tool *at; (at = next_of(block->run, &set));)
        if (at->tool->block_ended)
            at->tool->block_ended(state_of(block, at), block);
}

void emit_before_atomic(struct warp *warp, struct access *access, uint32_t watchers) {
    const struct block *block = warp->block;
    complete_access(warp, access);
    for (const struct attached_tool *at = block->run->tools; watchers;
         watchers &= ~bit_of(at++->tool))
        if (watchers & bit_of(at->tool))
            at->tool->before_atomic(state_of(block, at), access);
}

void emit_async_group(struct warp *warp, const struct instruction *instruction, uint32_t lanes) {
    const struct block *block = warp->block;
    for (const struct attached_tool *at = block->run->tools; at < tools_end(block->run); at++)
        if (at->tool->async_group)
            at->tool->async_group(state_of(block, at), warp, instruction, lanes);
}

void emit_executed(struct warp *warp, uint32_t lanes, uint32_t first, uint32_t end) {
    const struct block *block = warp->block;
    uint32_t set = block->run->hear_flow;
    for (const struct attached_tool *at; (at = next_of(block->run, &set));)
        if (at->tool->executed)
            at->tool->executed(state_of(block, at), warp, lanes, first, end);
}

void emit_branch(struct warp *warp, const struct instruction *branch, uint32_t taken) {
    const struct block *block = warp->block;
    uint32_t set = block->run->hear_flow;
    for (const struct attached_tool *at; (at = next_of(block->run, &set));)
        if (at->tool->branch)
            at->tool->branch(state_of(block, at), warp, branch, warp->active, taken);
}

void emit_barrier(struct block *block, struct shared_uses next) {
    uint32_t set = block->run->hear_barriers;
    for (const struct attached_tool *at; (at = next_of(block->run, &set));)
        at->tool->barrier(state_of(block, at), block, next);
}

void emit_counted_barrier(struct warp *warp, uint32_t lanes, unsigned number, bool leaving) {
    const struct block *block = warp->block;
    for (const struct attached_tool *at = block->run->tools; at < tools_end(block->run); at++)
        if (at->tool->counted_barrier)
            at->tool->counted_barrier(state_of(block, at), warp, lanes, number, leaving);
}

void emit_mbarrier(struct warp *warp, const struct mbarrier_event *event) {
    const struct block *block = warp->block;
    for (const struct attached_tool *at = block->run->tools; at < tools_end(block->run); at++)
        if (at->tool->mbarrier)
            at->tool->mbarrier(state_of(block, at), warp, event);
}

void emit_warp_operation(struct warp *warp, const struct instruction *operation, uint32_t lanes) {
    const struct block *block = warp->block;
    uint32_t set = block->run->hear_warp_operations;
    for (const struct attached_tool *at; (at = next_of(block->run, &set));)
        at->tool->warp_operation(state_of(block, at), warp, operation, lanes);
}

void emit_fence(struct warp *warp, const struct instruction *fence, uint32_t lanes) {
    const struct block *block = warp->block;
    for (const struct attached_tool *at = block->run->tools; at < tools_end(block->run); at++)
        if (at->tool->fence)
            at->tool->fence(state_of(block, at), warp, fence, lanes);
}

bool emit_not_finite(struct warp *warp, const struct instruction *instruction, uint32_t place,
                     uint32_t lanes) {
    const struct block *block = warp->block;
    bool wants_more = false;
    for (const struct attached_tool *at = block->run->tools; at < tools_end(block->run); at++)
        if (at->tool->not_finite)
            wants_more |=
                at->tool->not_finite(state_of(block, at), warp, instruction, place, lanes);
    return wants_more;
}

void emit_sum_sampled(struct warp *warp, const struct instruction *add, uint32_t lanes) {
    const struct block *block = warp->block;
    for (const struct attached_tool *at = block->run->tools; at < tools_end(block->run); at++)
        if (at->tool->sum_sampled)
            at->tool->sum_sampled(state_of(block, at), warp, add, lanes);
}

bool emit_unknown_used(struct warp *warp, struct actor user, enum value_use use,
                       const struct origin *origin) {
    const struct block *block = warp->block;
    bool halts = false;
    for (const struct attached_tool *at = block->run->tools; at < tools_end(block->run); at++)
        if (at->tool->unknown_used)
            halts |= at->tool->unknown_used(state_of(block, at), warp, user, use, origin);
    return halts;
}

void emit_builtin(struct warp *warp, const struct builtin_call *call) {
    const struct block *block = warp->block;
    for (const struct attached_tool *at = block->run->tools; at < tools_end(block->run); at++)
        if (at->tool->builtin)
            at->tool->builtin(state_of(block, at), call);
}

bool emit_fault(struct block *block, const struct fault *fault) {
    bool stops = false;
    for (const struct attached_tool *at = block->run->tools; at < tools_end(block->run); at++)
        if (at->tool->fault)
            stops |= at->tool->fault(state_of(block, at), block, fault);
    return stops;
}

// A bit that is right already is only read, since other threads keep reading it too.
static void set_bit(_Atomic uint32_t *tools, const struct tool *tool, bool is_set) {
    if (is_set == ((*tools & bit_of(tool)) != 0))
        return;
    if (is_set)
        atomic_fetch_or(tools, bit_of(tool));
    else
        atomic_fetch_and(tools, ~bit_of(tool));
}

void ignore_reads(struct region *region, const struct tool *tool, bool ignore) {
    set_bit(&region->ignored_by, tool, ignore);
}

void ignore_while_known(struct region *region, const struct tool *tool, bool ignore) {
    set_bit(&region->muted_by, tool, ignore);
}

void ignore_load(struct run *run, uint32_t pc, const struct tool *tool) {
    run->code->instructions[pc].ignored_by |= bit_of(tool);
}

void unwatch_region(struct region *region, const struct tool *tool) {
    region->unwatched_by |= bit_of(tool);
}

const struct run_info *run_info(const struct run *run) {
    return &run->info;
}

void **kernel_state(struct run *run, struct tool *tool) {
    return &run->code->tool_states[register_tool(tool) - 1];
}

unsigned workers_used(const struct run *run) {
    return run->is_parallel ? worker_count() : 1;
}

uint64_t blocks_started(const struct run *run) {
    return run->next_block < run->info.block_count ? run->next_block : run->info.block_count;
}

uint64_t blocks_ended(const struct run *run) {
    return run->blocks_done;
}

uint64_t instructions_executed(const struct run *run) {
    return run->executed;
}

struct region *const *regions_used(const struct run *run, size_t *count) {
    *count = run->region_count;
    return run->regions_used;
}

uint64_t block_number(const struct block *block) {
    return block->number;
}

unsigned block_worker(const struct block *block) {
    return block->worker->number;
}

struct region *block_shared(struct block *block) {
    return block->shared;
}

struct block *warp_block(const struct warp *warp) {
    return warp->block;
}

uint32_t warp_index(const struct warp *warp) {
    return warp->index;
}

uint32_t live_lanes(const struct warp *warp) {
    return warp->live;
}

uint64_t lane_value(const struct warp *warp, uint32_t place, unsigned lane) {
    return read_lane(warp, place, lane);
}
