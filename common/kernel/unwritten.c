// Keeps the bits of written.h up to date, tells each load which of its bytes nobody wrote, and
// follows such values into memory again.
#include "kernel/unwritten.h"

#include "base/alloc.h"
#include "base/spin_lock.h"
#include "kernel/async_copies.h"
#include "kernel/taint.h"
#include "kernel/written.h"

#include <stdlib.h>

enum { REMEMBERED_READS = 16 };

struct unwritten_block {
    // Threads pass values to one another through shared memory, so an unknown one keeps its origin
    // there: one for each 4 bytes of all the arrays. NULL until one is stored.
    struct origin *origins;
    struct async_copies pending[MAX_WARPS];

    // A block that has branched on an unwritten value taints all that it stores from then on.
    struct problem branch;
    bool has_stored_since;

    struct known_read {
        uint32_t pc;
        uint16_t taint; // 0 if this is not in use
    } reads[REMEMBERED_READS];
};

static struct inspection *inspection_of(struct tool_state state) {
    return ((struct unwritten_launch *)state.launch)->inspection;
}

static uint32_t shared_count(struct tool_state state) {
    return inspection_of(state)->info.code->shared_count;
}

// Where the origin of a shared byte is kept, or NULL if the block has stored none and `make` is
// false.
static struct origin *shared_origin(struct tool_state state, const struct access *access,
                                    uint64_t offset, bool make) {
    struct unwritten_block *block = state.block;
    if (!block->origins && !make)
        return NULL;
    const struct region *first = block_shared(warp_block(access->warp));
    const struct region *last = first + shared_count(state) - 1;
    if (!block->origins)
        block->origins = must_allocate((last->storage + last->bytes - first->storage) / 4 + 1,
                                       sizeof *block->origins);
    return &block->origins[(access->region->storage - first->storage + offset) / 4];
}

static struct problem problem_of_use(struct tool_state state, struct warp *warp, struct actor user,
                                     enum value_use use, const struct origin *origin) {
    struct problem problem = {
        .kind = PROBLEM_UNKNOWN,
        .block = user.block,
        .fault = {.who = {user.block, origin->thread, origin->pc},
                  .other = user,
                  .instruction = &inspection_of(state)->info.code->instructions[origin->pc],
                  .address = origin->address},
        .use = use,
        .origin = *origin};
    bool has_address = origin->cause == UNKNOWN_IN_MEMORY || origin->cause == UNKNOWN_IN_COPY;
    struct region *region = has_address ? find_region(warp_block(warp), origin->address) : NULL;
    if (region) {
        problem.fault.region = *region;
        problem.fault.bytes = ptx_type_bytes(problem.fault.instruction->ptx->types[0]);
        problem.written_below = written_of(region)->below;
    }
    return problem;
}

// Whether a read is no concern of the user's. Shared memory that only toolkit code reads is CUB's
// scratch space, where it works on whole tiles and drops what lies past the end of its input.
static bool is_excused(struct tool_state state, const struct problem *problem) {
    const struct kernel_code *code = inspection_of(state)->info.code;
    if (problem->origin.cause == UNKNOWN_TAINTED)
        return false;
    return (problem->fault.region.kind == REGION_SHARED &&
            !code->instructions[problem->origin.pc].place.file) ||
           is_allowed(inspection_of(state), problem);
}

// What a kernel prints or asserts shows its branches to the host.
static bool has_builtin_calls(const struct kernel_code *code) {
    for (uint32_t pc = 0; pc < code->instruction_count; pc++)
        if (code->instructions[pc].builtin)
            return true;
    return false;
}

static bool on_unknown_used(struct tool_state state, struct warp *warp, struct actor user,
                            enum value_use use, const struct origin *origin) {
    struct unwritten_block *block = state.block;
    const struct kernel_code *code = inspection_of(state)->info.code;
    if (origin->cause == UNKNOWN_IN_RACE)
        return false;
    bool branches_on_input = use == USED_TO_BRANCH && may_flow_through_memory(origin) &&
                             !in_window(origin->address, SHARED_WINDOW);
    if (branches_on_input && block->branch.kind != PROBLEM_NONE)
        return false;
    struct problem problem = problem_of_use(state, warp, user, use, origin);
    if (is_excused(state, &problem))
        return false;
    if (branches_on_input && !has_builtin_calls(code)) {
        block->branch = problem;
        return false;
    }
    offer_problem(inspection_of(state), &problem);
    return true;
}

// The taint of a result that goes to `region`. It is 0 if there is nothing left to follow: the read
// is excused, or it is a problem at once because the host can see the result.
static uint16_t taint_result(struct tool_state state, const struct region *region,
                             const struct problem *problem) {
    uint16_t taint = 0;
    if (is_excused(state, problem))
        return 0;
    if (!host_can_see(region))
        taint = problem->origin.cause == UNKNOWN_TAINTED
                    ? problem->origin.address
                    : taint_of_read(inspection_of(state), problem);
    if (!taint)
        offer_problem(inspection_of(state), problem);
    return taint;
}

// The same for what `lane` stores, without a search if the block has met its read before.
static uint16_t taint_lane(struct tool_state state, const struct access *access, unsigned lane) {
    const struct origin *origin = &access->origins[lane];
    struct known_read *read =
        &((struct unwritten_block *)state.block)->reads[origin->pc % REMEMBERED_READS];
    if (!host_can_see(access->region) && origin->cause == UNKNOWN_TAINTED)
        return origin->address;
    if (!host_can_see(access->region) && read->taint && read->pc == origin->pc)
        return read->taint;
    struct problem problem = problem_of_use(
        state, access->warp, actor_at(access->warp, lane, access->instruction),
        access->operation == OPERATION_ATOMIC ? USED_IN_ATOMIC : USED_IN_STORE, origin);
    *read = (struct known_read){origin->pc, taint_result(state, access->region, &problem)};
    return read->taint;
}

static void taint_unknown_bytes(struct tool_state state, struct access *store) {
    struct unwritten_block *block = state.block;
    uint16_t of_branch = 0;
    if (block->branch.kind != PROBLEM_NONE) {
        block->has_stored_since = true;
        of_branch = taint_result(state, store->region, &block->branch);
    }
    FOR_EACH_LANE(lane, of_branch ? store->lanes : store->unknown_lanes) {
        uint16_t taint = of_branch;
        if (of_branch) {
            store->unknown_lanes |= 1U << lane;
            store->unknown_bytes[lane] = low_bits(store->bytes);
        } else if (store->origins[lane].was_computed_with) {
            taint = taint_lane(state, store, lane);
            store->unknown_lanes &= ~((uint32_t)!taint << lane);
        }
        FOR_EACH_LANE(byte, store->unknown_bytes[lane])
        set_taint(store->region, offset_of(store, lane) + byte, taint);
    }
}

static struct writer writer_of(const struct run_info *run, const struct instruction *store) {
    struct writer writer = {run->launch->site, run->code, store, .block_count = run->block_count};
    for (int side = 0; side < 3; side++)
        writer.threads[side] = (uint64_t)run->launch->grid[side] * run->launch->block[side];
    for (int i = 0, kept = 0; i < run->code->info.parameter_count && kept < KEPT_SIZES; i++) {
        const struct vgpu_parameter *parameter = &run->code->info.parameters[i];
        uint64_t value = 0;
        if (parameter->bytes == 4 || parameter->bytes == 8)
            memcpy(&value, run->launch->arguments + parameter->offset, parameter->bytes);
        if (value && value <= UINT32_MAX)
            writer.sizes[kept++] = value;
    }
    return writer;
}

INLINE unsigned element_bytes(const struct instruction *store) {
    unsigned count = store->step == STEP_STORE ? store->operand_count - 1 : 1;
    return count == 1 ? store->bytes : store->bytes / count;
}

// Keeps what will explain a download of the region's unwritten parts. A store that carries
// unwritten bytes may be moving a struct of any members, with its padding.
static void note_writer(struct unwritten_launch *launch, const struct access *store,
                        struct written *written) {
    struct inspection *inspection = launch->inspection;
    unsigned sizes =
        element_bytes(store->instruction) | (store->unknown_lanes ? sizeof(double) : 0);
    if (~written->element_sizes & sizes)
        written->element_sizes |= sizes;
    if (written->run_number == inspection->info.number)
        return;
    spin_lock(&inspection->lock);
    if (written->run_number != inspection->info.number) {
        launch->stored = with_room(launch->stored, launch->stored_count, sizeof(struct region *));
        launch->stored[launch->stored_count++] = store->region;
        written->was_written = true;
        written->writer = writer_of(&inspection->info, store->instruction);
        written->run_number = inspection->info.number;
    }
    spin_unlock(&inspection->lock);
}

static void store_in_shared(struct tool_state state, struct access *store) {
    mark_stored(written_of(store->region), store);
    if (store->unknown_lanes)
        ignore_reads(store->region, &unwritten_tool, false);
    FOR_EACH_LANE(lane, store->unknown_lanes) {
        FOR_EACH_LANE(byte, store->unknown_bytes[lane])
        *shared_origin(state, store, offset_of(store, lane) + byte, true) = store->origins[lane];
    }
}

INLINE void on_store(struct tool_state state, struct access *store, struct written *written) {
    struct unwritten_block *block = state.block;
    bool is_shared = store->region->kind == REGION_SHARED;
    bool may_taint = store->unknown_lanes || (block->branch.kind != PROBLEM_NONE && !is_shared);
    block->has_stored_since |= store->region->is_unfollowed;
    if ((written->below >= store->region->bytes && !may_taint) || store->region->is_unfollowed)
        return;
    if (is_shared) {
        store_in_shared(state, store);
        return;
    }
    if (may_taint)
        taint_unknown_bytes(state, store);
    note_writer(state.launch, store, written);
    mark_stored(written, store);
}

// Until its wait, the destination is as good as unwritten. Even passing it on is then a mistake.
static void on_async_store(struct tool_state state, struct access *store) {
    struct unwritten_block *block = state.block;
    if (start_copy(&block->pending[warp_index(store->warp)], store)) {
        store->unknown_lanes = store->lanes;
        FOR_EACH_LANE(lane, store->lanes) {
            store->unknown_bytes[lane] = low_bits(store->bytes);
            store->origins[lane] = (struct origin){.cause = UNKNOWN_IN_COPY};
        }
    }
    store_in_shared(state, store);
}

static void on_async_group(struct tool_state state, struct warp *warp,
                           const struct instruction *instruction, uint32_t lanes) {
    struct unwritten_block *block = state.block;
    commit_or_wait(&block->pending[warp_index(warp)], instruction, lanes,
                   &(struct copy_listener){store_in_shared, state, warp});
}

static void on_mbarrier(struct tool_state state, struct warp *warp,
                        const struct mbarrier_event *event) {
    struct unwritten_block *block = state.block;
    for (uint32_t i = 0; i * WARP_SIZE < inspection_of(state)->info.block_threads; i++)
        if (event->kind != MBARRIER_ARRIVED || i == warp_index(warp))
            follow_mbarrier(&block->pending[i], event,
                            &(struct copy_listener){store_in_shared, state, warp});
}

// Where the unwritten `bytes` that `lane` reads come from.
static struct origin origin_of(struct tool_state state, const struct access *access, unsigned lane,
                               uint32_t bytes) {
    uint64_t offset = offset_of(access, lane);
    struct origin origin = {.address = access->region->start + offset + lowest(bytes),
                            .pc = access->pc,
                            .thread = access->first_thread + lane,
                            .cause = UNKNOWN_IN_MEMORY};
    if (access->region->kind == REGION_SHARED) {
        const struct origin *stored = shared_origin(state, access, offset + lowest(bytes), false);
        if (stored && stored->cause == UNKNOWN_IN_COPY)
            return (struct origin){origin.address, origin.pc, origin.thread, UNKNOWN_IN_COPY, true};
        return stored && stored->cause ? *stored : origin;
    }
    FOR_EACH_LANE(byte, may_be_tainted(access->region) ? bytes : 0) {
        uint16_t taint = taint_at(access->region, offset + byte);
        if (taint)
            return (struct origin){taint, origin.pc, origin.thread, UNKNOWN_TAINTED, true};
    }
    return origin;
}

// An atomic on one or two bytes has to use their whole word, whose other bytes are not its concern.
static void on_load(struct tool_state state, struct access *access, struct written *written) {
    const struct instruction *instruction = access->instruction;
    bool spares_neighbours = instruction->may_be_subword && instruction->ptx->opcode != PTX_CP;
    FOR_EACH_LANE(lane, unwritten_lanes(written, access)) {
        uint32_t bytes = unwritten_bytes(written, access, lane);
        if (!bytes || (spares_neighbours && bytes != low_bits(access->bytes)))
            continue;
        access->unknown_lanes |= 1U << lane;
        access->unknown_bytes[lane] = bytes;
        access->origins[lane] = origin_of(state, access, lane, bytes);
    }
}

static bool is_read_only(struct tool_state state, const struct region *region) {
    return region->kind != REGION_SHARED && !may_write(inspection_of(state)->info.code, region);
}

// Only an unknown value, or a copy that has not arrived, can make part of an array unwritten again.
static void mute_if_written(struct tool_state state, struct region *region,
                            const struct written *written) {
    if (written->below >= region->bytes && !region->is_unfollowed &&
        !(region->kind == REGION_SHARED && inspection_of(state)->info.code->has_async_copies))
        ignore_while_known(region, &unwritten_tool, true);
}

static void on_access(struct tool_state state, struct access *access) {
    struct written *written = written_of(access->region);
    mute_if_written(state, access->region, written);
    if (access->operation == OPERATION_LOAD && written->below < access->region->bytes)
        on_load(state, access, written);
    else if (access->operation == OPERATION_LOAD && is_read_only(state, access->region))
        ignore_reads(access->region, &unwritten_tool, true);
    else if (access->operation == OPERATION_STORE && access->instruction->ptx->opcode == PTX_CP &&
             access->region->kind == REGION_SHARED)
        on_async_store(state, access);
    else if (access->operation == OPERATION_STORE)
        on_store(state, access, written);
}

// Does all that is needed for a load of written bytes, and for a store like the launch's earlier
// ones.
static bool on_shaped_access(struct tool_state state, const struct brief_access *access) {
    const struct unwritten_block *block = state.block;
    struct written *written = written_of(access->region);
    if (written->below >= access->region->bytes)
        return false; // on_access() stops listening
    if (!access->data)
        return are_written(written, &access->at);
    bool is_usual = access->region->kind == REGION_SHARED
                        ? access->instruction->ptx->opcode != PTX_CP
                        : block->branch.kind == PROBLEM_NONE &&
                              written->run_number == inspection_of(state)->info.number &&
                              written->element_sizes & element_bytes(access->instruction);
    if (is_usual)
        mark_known(written, access);
    return is_usual;
}

// An atomic is a load and a store. Only an exchange stores what does not depend on the load.
static void before_atomic(struct tool_state state, struct access *access) {
    const struct unwritten_block *block = state.block;
    struct written *written = written_of(access->region);
    if (!access->unknown_lanes && block->branch.kind == PROBLEM_NONE &&
        (written->below >= access->region->bytes || !unwritten_lanes(written, access)))
        return;
    struct access store = *access;
    access->unknown_lanes = 0;
    on_load(state, access, written);
    bool computes = access->instruction->ptx->mode != PTX_MODE_EXCH;
    FOR_EACH_LANE(lane, computes ? store.unknown_lanes | access->unknown_lanes : 0) {
        if (access->unknown_lanes >> lane & 1)
            store.origins[lane] = access->origins[lane];
        store.origins[lane].was_computed_with = true;
        store.unknown_bytes[lane] = low_bits(store.bytes);
        store.unknown_lanes |= 1U << lane;
    }
    on_store(state, &store, written);
}

// An array that is all written may be read unwatched.
static void on_barrier(struct tool_state state, struct block *handle, struct shared_uses next) {
    struct region *arrays = block_shared(handle);
    (void)next;
    for (uint32_t i = 0; i < shared_count(state); i++) {
        advance_written(&arrays[i]);
        ignore_reads(&arrays[i], &unwritten_tool, written_of(&arrays[i])->below >= arrays[i].bytes);
        mute_if_written(state, &arrays[i], written_of(&arrays[i]));
    }
}

static void on_block_started(struct tool_state state, struct block *handle) {
    struct unwritten_block *block = state.block;
    if (block->origins)
        free(block->origins);
    block->origins = NULL;
    block->branch.kind = PROBLEM_NONE;
    block->has_stored_since = false;
    memset(block->reads, 0, sizeof block->reads);
    for (uint32_t i = 0; i * WARP_SIZE < inspection_of(state)->info.block_threads; i++)
        block->pending[i].count = 0;
    for (uint32_t i = 0; i < shared_count(state); i++) {
        struct region *array = &block_shared(handle)[i];
        clear_written(array);
        if (inspection_of(state)->info.code->shared[i].is_reserved)
            set_written(array, (struct range){.start = 0, .end = array->bytes}, true);
    }
}

// If the branch chose to store nothing, no taint will ever show it.
static void on_block_ended(struct tool_state state, struct block *handle) {
    struct unwritten_launch *launch = state.launch;
    const struct unwritten_block *block = state.block;
    (void)handle;
    if (block->branch.kind == PROBLEM_NONE)
        return;
    spin_lock(&launch->inspection->lock);
    if (launch->branch.kind == PROBLEM_NONE || block->branch.block < launch->branch.block)
        launch->branch = block->branch;
    spin_unlock(&launch->inspection->lock);
    if (!block->has_stored_since)
        offer_problem(launch->inspection, &block->branch);
}

// A fault that follows a branch on an unwritten value is most likely its effect.
static void on_launch_ended(void *state, struct run *run) {
    struct unwritten_launch *launch = state;
    struct problem *problem = &launch->inspection->problem;
    (void)run;
    if (problem->kind == PROBLEM_FAULT && launch->branch.kind != PROBLEM_NONE &&
        launch->branch.block <= problem->block)
        *problem = launch->branch;
    for (size_t i = 0; i < launch->stored_count; i++)
        advance_written(launch->stored[i]);
    free(launch->stored);
}

struct tool unwritten_tool = {.block_bytes = sizeof(struct unwritten_block),
                              .memories = WATCH_GLOBAL | WATCH_SHARED,
                              .launch_ended = on_launch_ended,
                              .block_started = on_block_started,
                              .block_ended = on_block_ended,
                              .access = on_access,
                              .shaped_access = on_shaped_access,
                              .before_atomic = before_atomic,
                              .async_group = on_async_group,
                              .mbarrier = on_mbarrier,
                              .barrier = on_barrier,
                              .unknown_used = on_unknown_used};
