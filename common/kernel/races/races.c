// Passes each of the executor's events to the part of the race check that needs it.
#include "kernel/races/races.h"

#include "base/spin_lock.h"
#include "kernel/races/claims.h"
#include "kernel/races/fast_filter.h"
#include "kernel/races/handover.h"
#include "kernel/races/history.h"
#include "kernel/races/silent_stores.h"

#include <stdlib.h>
#include <string.h>

static struct usage usages[MAX_WORKERS];

static void on_launch_started(void *state, struct run *run) {
    struct race_launch *launch = state;
    void **roles = kernel_state(run, &race_tool);
    if (!*roles)
        *roles = find_roles(run_info(run)->code);
    launch->roles = *roles;
    launch->usages = usages;
    launch->layout = stamp_layout_for(run_info(run));
    handover_start(launch);
}

static void on_launch_ended(void *state, struct run *run) {
    struct race_launch *launch = state;
    struct footprint unreleased = unreleased_writes(launch, &usages[0].pages);
    list_footprint(usages, workers_used(run), launch->inspection->footprint);
    handover_end(launch, &unreleased);
    free(unreleased.spans);
    forget_flags(&launch->flags);
}

static struct shadow *shadow_of(struct region *region) {
    void **state = region_state(region, &race_tool);
    if (!*state)
        __atomic_store_n(state, new_shadow(region), __ATOMIC_RELEASE);
    return *state;
}

static void on_block_started(struct tool_state state, struct block *handle) {
    struct race_block *block = state.block;
    struct race_launch *launch = block->launch = state.launch;
    const struct run_info *info = &launch->inspection->info;
    block->block = handle;
    block->first_thread = block_number(handle) * info->block_threads;
    block->usage = &usages[block_worker(handle)];
    block->speculative_count = 0;
    block->first_agreement = UINT32_MAX;
    memset(block->agreeing_lanes, 0, sizeof block->agreeing_lanes);
    for (uint32_t i = 0; i * WARP_SIZE < info->block_threads; i++)
        block->recent[i].count = 0;
    order_start(&block->order, info, block_number(handle), launch->layout.latest_time,
                launch->roles->orders_through_memory);
    for (uint32_t i = 0; i < info->code->shared_count; i++) {
        struct shadow *shadow = shadow_of(&block_shared(handle)[i]);
        reset_fast_filter(block, shadow);
        shadow->may_be_written = true;
        shadow->is_all_atomic = false;
    }
}

static void on_block_ended(struct tool_state state, struct block *handle) {
    struct race_block *block = state.block;
    (void)handle;
    forget_pages(&block->pages);
    order_end(&block->order);
    if (block->flags.count)
        forget_flags(&block->flags);
}

// In shared memory nothing before a barrier can race with anything after it. And an array that
// nothing can write before the next barrier may be read unwatched, and one that only atomics can
// reach may be updated so.
static void on_barrier(struct tool_state state, struct block *handle, struct shared_uses next) {
    struct race_block *block = state.block;
    forget_pages(&block->pages);
    order_barrier(&block->order);
    if (block->first_agreement != UINT32_MAX)
        memset(block->agreeing_lanes, 0, sizeof block->agreeing_lanes);
    struct region *arrays = block_shared(handle);
    for (uint32_t i = 0; i < block->launch->inspection->info.code->shared_count; i++) {
        struct shadow *shadow = shadow_of(&arrays[i]);
        reset_fast_filter(block, shadow);
        shadow->may_be_written = !arrays[i].roots || next.written & arrays[i].roots;
        ignore_reads(&arrays[i], &race_tool, !shadow->may_be_written);
        shadow->is_all_atomic =
            arrays[i].roots && !(next.mixed & arrays[i].roots) && !block->order.threads;
        ignore_while_known(&arrays[i], &race_tool, shadow->is_all_atomic);
    }
}

static void on_counted_barrier(struct tool_state state, struct warp *warp, uint32_t lanes,
                               unsigned number, bool leaving) {
    struct race_block *block = state.block;
    order_counted_barrier(&block->order, warp_index(warp), lanes, number, leaving);
}

static void on_mbarrier(struct tool_state state, struct warp *warp,
                        const struct mbarrier_event *event) {
    order_mbarrier(&((struct race_block *)state.block)->order, warp_index(warp), event);
}

// Of the warp operations only __syncwarp() orders memory, and a fragment's load or store, which the
// warp makes as one.
static void on_warp_operation(struct tool_state state, struct warp *warp,
                              const struct instruction *operation, uint32_t lanes) {
    struct race_block *block = state.block;
    if (operation->ptx->opcode == PTX_BAR || is_matrix_access(operation->ptx))
        order_sync_warp(&block->order, warp_index(warp), lanes, lanes == live_lanes(warp));
    else
        order_exchange(&block->order, warp_index(warp));
}

static void on_fence(struct tool_state state, struct warp *warp, const struct instruction *fence,
                     uint32_t lanes) {
    struct race_block *block = state.block;
    if (fence->ptx->semantics != PTX_RELEASE)
        order_acquire(&block->order, warp_index(warp), lanes, scope_of(fence->ptx));
    if (fence->ptx->semantics != PTX_ACQUIRE)
        order_release(&block->order, warp_index(warp), lanes, scope_of(fence->ptx));
}

// A bit can stand for as many bytes as the smallest access that may reach the region has.
static unsigned bitmap_shift(const struct kernel_code *code, const struct region *region) {
    unsigned shift = 0;
    while (shift < ACCESS_SIZES - 1 && !may_reach(code->roots_by_size[shift], region) &&
           !(region->start >> shift & 1))
        shift++;
    return shift;
}

// The launch's first access to a global region.
static struct shadow *touch(struct race_launch *launch, struct region *region) {
    struct inspection *inspection = launch->inspection;
    const struct kernel_code *code = inspection->info.code;
    spin_lock(&inspection->lock);
    struct shadow *shadow = shadow_of(region);
    if (shadow->run_number != inspection->info.number) {
        shadow->may_be_written = may_write(code, region);
        shadow->may_be_read = may_reach(code->read_roots, region);
        shadow->is_all_atomic = shadow->may_be_written && !may_reach(code->mixed_roots, region) &&
                                !launch->roles->orders_through_memory;
        shadow->is_exclusive =
            shadow->may_be_written && !may_reach(code->strong_roots, region) &&
            !launch->roles->orders_through_memory &&
            inspection->info.block_count * inspection->info.block_threads >= WARP_SIZE;
        shadow->bitmap.shift = bitmap_shift(code, region);
        shadow->bitmap.planes = shadow->is_exclusive && shadow->may_be_read ? CLAIM_PLANES : 1;
        launch->exclusive_bytes += shadow->is_exclusive ? region->bytes : 0;
        shadow->needs_whole_footprint =
            !inspection->info.launch->is_ordered_with_all || host_can_see(region);
        shadow->has_volatile_reads = false;
        memset(shadow->is_in_footprint, 0, sizeof shadow->is_in_footprint);
        atomic_store_explicit(&shadow->run_number, inspection->info.number, memory_order_release);
    }
    spin_unlock(&inspection->lock);
    return shadow;
}

// Whether an idiom may ask which lanes of a store are silent.
INLINE bool may_be_asked(const struct shadow *shadow, const struct role *store) {
    return shadow->region->kind == REGION_SHARED ? store->picks_a_value : shadow->may_be_read;
}

// Every scope is the same in shared memory.
INLINE enum access_kind kind_in(const struct region *region, enum access_kind kind) {
    if (region->kind != REGION_SHARED || !is_among(kind, BLOCK_ATOMICS))
        return kind;
    return kind == ACCESS_BLOCK_ATOMIC ? ACCESS_ATOMIC : ACCESS_ATOMIC_READ;
}

// Returns the access's kind, which is an atomic's for a plain store that gives up a lock.
static enum access_kind follow_flags(struct race_block *block, const struct access *access,
                                     enum access_kind kind) {
    bool gives_up_lock = access->operation == OPERATION_STORE && unlocks(&block->order, access);
    bool is_data = is_among(kind, PLAIN_READS | PLAIN_WRITES) && !gives_up_lock;
    if (is_data)
        use_data(&block->order, access);
    if (is_data && block->launch->flags.of_earlier_launches)
        handover_access(block, access);
    if (access->instruction->is_strong || gives_up_lock)
        use_flags((struct flags *[]){&block->flags, &block->launch->flags}, &block->order, access,
                  &block->launch->roles->of[access->pc]);
    return gives_up_lock && is_among(kind, PLAIN_WRITES) ? ACCESS_ATOMIC : kind;
}

INLINE void check(struct race_block *block, const struct stamped_access *stamped,
                  bool is_speculative) {
    bool is_shared = stamped->access->region->kind == REGION_SHARED;
    if (is_shared ? passes_fast_filter(block, stamped, is_speculative)
                  : stamped->shadow->is_exclusive && claim_bytes(block, stamped, is_speculative))
        return;
    if (is_speculative)
        check_speculative_load(block, stamped);
    else
        check_history(block, stamped);
}

// An atomic on one or two bytes is a compare-and-swap of their word, which keeps the other bytes as
// they are. So it uses only those that it means to change.
static void check_subword_swap(struct race_block *block, const struct stamped_access *whole) {
    const struct access *swap = whole->access;
    const uint32_t *operands = swap->instruction->operands;
    struct access single = *swap;
    struct stamped_access stamped = *whole;
    stamped.access = &single;
    single.follows = single.repeats = 0;
    FOR_EACH_LANE(lane, swap->lanes) {
        uint32_t change =
            lane_value(swap->warp, operands[1], lane) ^ lane_value(swap->warp, operands[2], lane);
        uint64_t kept = 0;
        for (unsigned byte = 0; byte < 4; byte++)
            kept |= (uint64_t)((change >> 8 * byte & 0xff) == 0) << byte;
        single.lanes = 1U << lane;
        stamped.skipped = kept * UINT64_C(0x1111111111111111);
        if (change)
            check(block, &stamped, false);
    }
}

// There can be no race in the region, so only the footprint wants to know, and perhaps only once.
// Returns true, as the access needs nothing more.
__attribute__((noinline)) static bool use_freely(struct race_block *block, struct shadow *shadow,
                                                 const struct brief_access *access) {
    note_free_use(block->usage, shadow, access);
    bool has_enough = !shadow->needs_whole_footprint && !block->order.threads;
    if (has_enough && shadow->is_all_atomic)
        ignore_while_known(access->region, &race_tool, true);
    else if (has_enough &&
             !may_reach(block->launch->inspection->info.code->strong_roots, access->region))
        ignore_reads(access->region, &race_tool, true);
    return true;
}

// The swap that follows such a load checks it, and is judged in its place.
static bool starts_a_swap(const struct race_launch *launch, const struct access *load,
                          const struct role *role) {
    return role->into & INTO_EXPECTED || launch->roles->of[load->pc].mode == PTX_MODE_CAS;
}

VECTORISED static void on_access(struct tool_state state, struct access *access) {
    struct race_block *block = state.block;
    struct race_launch *launch = state.launch;
    const struct instruction *instruction = access->instruction;
    const struct role *role = &launch->roles->of[instruction->pc];
    bool is_shared = access->region->kind == REGION_SHARED;
    struct shadow *shadow = *region_state(access->region, &race_tool);
    if (!is_shared && (!shadow || shadow->run_number != launch->inspection->info.number))
        shadow = touch(launch, access->region);

    struct brief_access brief = brief_of(access);
    struct stamped_access stamped = {.access = access,
                                     .shadow = shadow,
                                     .kind = kind_in(access->region, role->kind),
                                     .stamp = stamp_for(block, &brief),
                                     .skipped = instruction->unused_bytes};
    if (instruction->is_strong && (is_among(role->kind, PLAIN_READS) || !shadow->may_be_written) &&
        !shadow->has_volatile_reads)
        shadow->has_volatile_reads = true;
    if (block->order.threads)
        stamped.kind = follow_flags(block, access, stamped.kind);
    if (!shadow->may_be_written || shadow->is_all_atomic) {
        if (!is_shared)
            use_freely(block, shadow, &brief);
    } else if (instruction->may_be_subword && role->mode == PTX_MODE_CAS) {
        check_subword_swap(block, &stamped);
    } else if (!instruction->may_be_subword || !starts_a_swap(launch, access, role)) {
        if (is_among(stamped.kind, PLAIN_WRITES) && may_be_asked(shadow, role))
            stamped.silent_lanes = silent_lanes(&brief);
        check(block, &stamped, role->is_speculative);
    }
}

INLINE bool offer_to_filters(struct race_block *block, const struct brief_access *access,
                             struct judged_as as) {
    return access->region->kind == REGION_SHARED
               ? passes_as_before(block, access, as)
               : as.shadow->is_exclusive && claim_shape(block, access, as);
}

__attribute__((noinline)) static bool offer_silent_store(struct race_block *block,
                                                         const struct brief_access *access,
                                                         struct judged_as as) {
    as.silent_lanes = silent_lanes(access);
    return offer_to_filters(block, access, as);
}

// Takes the commonest accesses straight to the filters.
static bool on_shaped_access(struct tool_state state, const struct brief_access *access) {
    struct race_block *block = state.block;
    const struct race_launch *launch = state.launch;
    const struct role *role = &launch->roles->of[access->instruction->pc];
    struct judged_as as = {region_pointer(access->region, &race_tool), role->kind, 0};
    bool is_shared = access->region->kind == REGION_SHARED;
    if (!role->is_ordinary || block->order.threads ||
        (!is_shared && (!as.shadow || as.shadow->run_number != launch->inspection->info.number)))
        return false;
    if (!as.shadow->may_be_written)
        return is_shared || use_freely(block, as.shadow, access);
    if (access->data && may_be_asked(as.shadow, role))
        return offer_silent_store(block, access, as);
    return offer_to_filters(block, access, as);
}

static bool on_unknown_used(struct tool_state state, struct warp *warp, struct actor user,
                            enum value_use use, const struct origin *origin) {
    struct race_launch *launch = state.launch;
    (void)warp, (void)user, (void)use;
    if (origin->cause != UNKNOWN_IN_RACE)
        return false;
    struct problem race = race_behind(state.block, origin);
    if (is_allowed(launch->inspection, &race))
        return false;
    offer_problem(launch->inspection, &race);
    return true;
}

struct tool race_tool = {.block_bytes = sizeof(struct race_block),
                         .memories = WATCH_GLOBAL | WATCH_SHARED,
                         .launch_started = on_launch_started,
                         .launch_ended = on_launch_ended,
                         .block_started = on_block_started,
                         .block_ended = on_block_ended,
                         .access = on_access,
                         .shaped_access = on_shaped_access,
                         .barrier = on_barrier,
                         .counted_barrier = on_counted_barrier,
                         .mbarrier = on_mbarrier,
                         .warp_operation = on_warp_operation,
                         .fence = on_fence,
                         .unknown_used = on_unknown_used};
