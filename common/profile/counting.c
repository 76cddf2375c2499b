#include "profile/counting.h"

#include "base/alloc.h"
#include "profile/tallies.h"

// How many addresses a block remembers its atomics for.
enum { ATOMIC_SLOTS = 4096, NO_SPLIT = -1 };

struct counted_launch {
    struct counted_kernel *kernel;
    uint32_t block_threads;
    uint64_t run_number;
};

struct counted_warp {
    uint32_t lanes;     // that exist
    int32_t split_line; // of the branch that now holds some back, or NO_SPLIT
    uint64_t together;  // instructions that all of them ran
    bool has_parted;    // else `apart` is zeros
    uint64_t apart[WARP_SIZE];
};

struct latest_atomic {
    uint64_t address;
    uint32_t turn, thread;
};

struct counted_block {
    struct tally *tally;
    const struct counted_kernel *kernel;
    const struct instruction *instructions;
    uint64_t number;
    uint32_t turn; // counts the blocks that have used this state, so nothing need be cleared

    // A request that reaches several arrays comes in parts, one after another.
    const struct instruction *partial;
    const struct warp *partial_warp;
    enum request_kind partial_kind;
    struct request request;
    struct cost cost;

    struct counted_warp warps[MAX_WARPS];
    struct latest_atomic atomics[ATOMIC_SLOTS];
};

static struct line_tally *line_at(const struct counted_block *block, uint32_t pc) {
    return &block->tally->lines[block->kernel->plans[pc].line];
}

static uint32_t blamed(const struct counted_block *block, const struct warp *warp, uint32_t lanes,
                       uint32_t pc) {
    return block->kernel->plans[pc].is_library
               ? actor_at(warp, lowest(lanes), &block->instructions[pc]).pc
               : pc;
}

static struct candidate *candidate_for(struct counted_block *block, const struct access *access,
                                       int kind) {
    struct candidate **candidate = &line_at(block, access->pc)->candidates[kind];
    if (!*candidate)
        *candidate = must_allocate(1, sizeof **candidate);
    **candidate = (struct candidate){.block = block->number,
                                     .warp = warp_index(access->warp),
                                     .region = *access->region,
                                     .instruction = access->instruction};
    block->tally->has_candidates = true;
    return *candidate;
}

// Where the array starts as a GPU sees it, which decides sectors and banks.
static uint64_t start_of(const struct counted_block *block, const struct region *region) {
    if (region->kind != REGION_SHARED)
        return region->start;
    return block->kernel->layout[((uint32_t)region->start >> SHARED_SLOT_BITS) - 1];
}

// A negative count takes requests back.
INLINE void add_requests(struct line_tally *line, enum request_kind kind, int64_t count,
                         struct cost cost) {
    uint64_t *three = &line->counts.of[3 * (size_t)kind];
    three[0] += count;
    three[1] += count * cost.actual;
    three[2] += count * cost.fewest;
}

// Works the cost out afresh, and keeps the request if it is the line's worst so far.
VECTORISED static struct cost count_new_request(struct counted_block *block,
                                                const struct access *access, enum request_kind kind,
                                                uint32_t bytes, int64_t count) {
    struct line_tally *line = line_at(block, access->pc);
    struct request *request = &block->request;
    bool goes_on = block->partial == access->instruction && block->partial_warp == access->warp &&
                   block->partial_kind == kind && !(request->lanes & access->lanes);
    if (goes_on)
        add_requests(line, kind, -count, block->cost);
    request->lanes = (goes_on ? request->lanes : 0) | access->lanes;
    request->bytes = bytes;
    uint64_t start = start_of(block, access->region);
    uint64_t base = start + access->base, lanes = access->lanes;
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        uint64_t address = (base + access->offsets[lane]) & -(uint64_t)bytes;
        request->addresses[lane] ^=
            (request->addresses[lane] ^ address) & lane_is_on_64(lanes, lane);
    }
    struct cost cost = block->cost = request_cost(request, kind);
    block->partial = access->is_partial ? access->instruction : NULL;
    block->partial_warp = access->warp;
    block->partial_kind = kind;

    add_requests(line, kind, count, cost);
    if (cost.actual - cost.fewest >= line->waste_to_beat[kind]) {
        line->waste_to_beat[kind] = cost.actual - cost.fewest + 1;
        struct candidate *candidate = candidate_for(block, access, kind);
        candidate->request = *request;
        candidate->cost = cost;
        candidate->array_start = start;
    }
    return cost;
}

INLINE void count_request(struct counted_block *block, const struct access *access,
                          enum request_kind kind) {
    const struct instruction_plan *plan = &block->kernel->plans[access->instruction->pc];
    if (plan->merge.is_absorbed)
        return;
    uint32_t bytes = plan->merge.bytes ? plan->merge.bytes : access->bytes;
    int64_t count = 1 + plan->merge.echoes;
    if (access->is_partial || block->partial || plan->is_library) {
        count_new_request(block, access, kind, bytes, count);
        return;
    }

    // A shift by whole sectors, or in shared memory by whole words, does not change the cost.
    uint32_t grain = kind < SHARED_LOAD ? SECTOR_BYTES : bytes > BANK_BYTES ? bytes : BANK_BYTES;
    uint32_t lanes = access->lanes, first = access->offsets[lowest(lanes)];
    uint32_t shift =
        first - ((start_of(block, access->region) + access->base + first) & (grain - 1));
    struct known_pattern *known = &block->tally->patterns[plan->pattern];
    uint32_t differences = (known->lanes ^ lanes) | (known->kind ^ kind);
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        uint32_t offset = (access->offsets[lane] - shift) & lane_is_on_32(lanes, lane);
        differences |= offset ^ known->offsets[lane];
        known->offsets[lane] = offset;
    }
    if (differences) {
        known->lanes = lanes;
        known->kind = kind;
        known->cost = count_new_request(block, access, kind, bytes, count);
    } else {
        add_requests(&block->tally->lines[plan->line], kind, count, known->cost);
    }
}

// A GPU moves a bulk copy in whole lines, although it comes here in small pieces.
static void count_bulk_copy(struct counted_block *block, const struct access *access,
                            enum request_kind kind) {
    enum { LINE_BYTES = 128 };
    uint32_t cost = kind < SHARED_LOAD ? LINE_BYTES / SECTOR_BYTES : 1;
    FOR_EACH_LANE(lane, access->lanes)
    add_requests(line_at(block, access->pc), kind, offset_of(access, lane) % LINE_BYTES == 0,
                 (struct cost){.actual = cost, .fewest = cost});
}

// An atomic collides if the one before it at its address came from another thread of the block.
static void count_atomics(struct counted_block *block, const struct access *access) {
    struct line_tally *line = line_at(block, access->pc);
    uint64_t collisions = 0, line_number = line - block->tally->lines;
    FOR_EACH_LANE(lane, access->lanes) {
        uint64_t offset = offset_of(access, lane), word = offset / 4;
        struct latest_atomic now = {access->region->start + offset, block->turn,
                                    access->first_thread + lane};
        struct latest_atomic *latest =
            &block->atomics[(word + word / ATOMIC_SLOTS + 1237 * line_number) % ATOMIC_SLOTS];
        collisions += latest->address == now.address && latest->turn == now.turn &&
                      latest->thread != now.thread;
        *latest = now;
    }
    bool is_shared = access->region->kind == REGION_SHARED;
    line->counts.of[ATOMIC_REQUESTS] += !is_shared;
    line->counts.of[is_shared ? SHARED_ATOMICS : GLOBAL_ATOMICS] +=
        __builtin_popcount(access->lanes);
    line->counts.of[is_shared ? COLLIDING_SHARED_ATOMICS : COLLIDING_ATOMICS] += collisions;
    if (collisions && !is_shared && !line->has_collided) {
        line->has_collided = true;
        candidate_for(block, access, REQUEST_KINDS);
    }
}

VECTORISED static void on_access(struct tool_state state, struct access *access) {
    struct counted_block *block = state.block;
    if (!is_access(access->instruction) || access->instruction->space == PTX_CONST)
        return;
    bool is_shared = access->region && access->region->kind == REGION_SHARED;
    if (!is_shared)
        line_at(block, access->pc)->counts.of[access->region ? GLOBAL_BYTES : LOCAL_BYTES] +=
            (uint64_t)__builtin_popcount(access->lanes) * access->bytes;
    if (!access->region)
        return;
    enum request_kind kind =
        (is_shared ? SHARED_LOAD : GLOBAL_LOAD) + (access->operation == OPERATION_STORE);
    if (access->operation == OPERATION_ATOMIC)
        count_atomics(block, access);
    else if (access->instruction->ptx->flags & PTX_MOD_BULK)
        count_bulk_copy(block, access, kind);
    else
        count_request(block, access, kind);
}

// Counts the load as any other, and remembers what it cost.
static void count_new_shape(struct tool_state state, const struct brief_access *load,
                            struct known_pattern *known, unsigned start) {
    uint64_t run_number = ((const struct counted_launch *)state.launch)->run_number;
    if (known->shape != load->at.shape || known->shape_lanes != load->at.lanes ||
        known->run_number != run_number)
        known->known_starts = 0;
    bool is_alone = !((struct counted_block *)state.block)->partial;
    struct access access;
    expand_access(&access, load);
    on_access(state, &access);
    known->shape = load->at.shape;
    known->shape_lanes = load->at.lanes;
    known->run_number = run_number;
    known->known_starts |= (uint32_t)is_alone << start;
    known->shape_costs[start].actual = known->cost.actual;
    known->shape_costs[start].fewest = known->cost.fewest;
}

// Takes the loads from global memory.
VECTORISED static bool on_shaped_access(struct tool_state state, const struct brief_access *load) {
    struct counted_block *block = state.block;
    const struct instruction_plan *plan = &block->kernel->plans[load->instruction->pc];
    struct known_pattern *known = &block->tally->patterns[plan->pattern];
    unsigned start = (load->region->start + load->at.base) % SECTOR_BYTES;
    if (load->data || load->region->kind >= REGION_SHARED || load->instruction->space == PTX_CONST)
        return false;
    if (known->shape != load->at.shape || known->shape_lanes != load->at.lanes ||
        !(known->known_starts >> start & 1) ||
        known->run_number != ((const struct counted_launch *)state.launch)->run_number ||
        (load->instruction->function && !load->instruction->place.file)) {
        count_new_shape(state, load, known, start);
        return true;
    }
    struct line_tally *line = &block->tally->lines[plan->line];
    line->counts.of[GLOBAL_BYTES] += (uint64_t)__builtin_popcount(load->at.lanes) * load->at.bytes;
    if (!plan->merge.is_absorbed)
        add_requests(
            line, GLOBAL_LOAD, 1 + plan->merge.echoes,
            (struct cost){known->shape_costs[start].actual, known->shape_costs[start].fewest});
    return true;
}

VECTORISED static void on_executed(struct tool_state state, struct warp *handle, uint32_t lanes,
                                   uint32_t first, uint32_t end) {
    if (!lanes)
        return;
    struct counted_block *block = state.block;
    struct counted_warp *warp = &block->warps[warp_index(handle)];
    const struct instruction_plan *plans = block->kernel->plans;
    uint64_t threads = __builtin_popcount(lanes), length = end - first;
    block->partial = NULL;
    if (plans[first].is_library) {
        uint64_t *counts = line_at(block, blamed(block, handle, lanes, first))->counts.of;
        counts[WARP_INSTRUCTIONS] += length;
        counts[WORK] += threads * length;
        counts[FLOPS] += threads * (plans[end].flops_before - plans[first].flops_before);
    } else {
        struct flow_step *steps = block->tally->steps;
        steps[first].warps++, steps[first].threads += threads;
        steps[end].warps--, steps[end].threads -= threads;
    }

    if (lanes == warp->lanes) {
        warp->together += length;
        warp->split_line = NO_SPLIT;
        return;
    }
    warp->has_parted = true;
    for (int lane = 0; lane < WARP_SIZE; lane++)
        warp->apart[lane] += length & lane_is_on_64(lanes, lane);
    if (warp->split_line != NO_SPLIT)
        block->tally->lines[warp->split_line].counts.of[LANES_HELD_BACK] +=
            length * __builtin_popcount(warp->lanes & ~lanes);
}

static bool are_several(uint32_t lanes) {
    return lanes & (lanes - 1);
}

static void on_branch(struct tool_state state, struct warp *handle,
                      const struct instruction *branch, uint32_t lanes, uint32_t taken) {
    if (!lanes)
        return;
    struct counted_block *block = state.block;
    struct line_tally *line = line_at(block, blamed(block, handle, lanes, branch->pc));
    line->counts.of[BRANCHES]++;
    line->counts.of[DIVERGENT_BRANCHES] += taken && taken != lanes;
    if (are_several(taken) && are_several(lanes & ~taken)) {
        line->counts.of[WIDE_SPLITS]++;
        block->warps[warp_index(handle)].split_line = (int32_t)(line - block->tally->lines);
    }
}

static void start_block(struct tool_state state, struct block *handle) {
    const struct counted_launch *launch = state.launch;
    struct counted_block *block = state.block;
    block->tally = tally_of(launch->kernel, block_worker(handle));
    block->kernel = launch->kernel;
    block->instructions = launch->kernel->code->instructions;
    block->number = block_number(handle);
    block->turn++;
    block->partial = NULL;
    for (uint32_t first = 0; first < launch->block_threads; first += WARP_SIZE) {
        struct counted_warp *warp = &block->warps[first / WARP_SIZE];
        warp->lanes = low_bits(launch->block_threads - first);
        warp->split_line = NO_SPLIT;
    }
}

// Returns the instructions of the warp's longest thread, and clears them.
static uint64_t take_depth(struct counted_warp *warp) {
    uint64_t together = warp->together, apart = 0;
    for (int lane = 0; warp->has_parted && lane < WARP_SIZE; lane++) {
        apart = warp->apart[lane] > apart ? warp->apart[lane] : apart;
        warp->apart[lane] = 0;
    }
    warp->together = warp->has_parted = 0;
    return together + apart;
}

static void end_block(struct tool_state state, struct block *handle) {
    (void)handle;
    const struct counted_launch *launch = state.launch;
    struct counted_block *block = state.block;
    for (uint32_t first = 0; first < launch->block_threads; first += WARP_SIZE) {
        uint64_t depth = take_depth(&block->warps[first / WARP_SIZE]);
        if (depth > block->tally->depth)
            block->tally->depth = depth;
    }
}

static struct counted_kernel *start_kernel(struct run *run) {
    struct counted_kernel *kernel = counted_kernel_new(run_info(run));
    for (uint32_t pc = 0; pc < kernel->code->instruction_count; pc++)
        if (kernel->plans[pc].merge.is_absorbed)
            ignore_load(run, pc, counting_tool().tool);
    return kernel;
}

static void start_launch(void *state, struct run *run) {
    struct counted_launch *launch = state;
    void **kernel = kernel_state(run, counting_tool().tool);
    if (!*kernel)
        *kernel = start_kernel(run);
    *launch = (struct counted_launch){*kernel, run_info(run)->block_threads, run_info(run)->number};
}

static void end_launch(void *state, struct run *run) {
    close_launch(((struct counted_launch *)state)->kernel, run_info(run));
}

struct attached_tool counting_tool(void) {
    static struct counted_launch launch;
    static struct tool tool = {.block_bytes = sizeof(struct counted_block),
                               .memories = WATCH_GLOBAL | WATCH_SHARED | WATCH_LOCAL,
                               .launch_started = start_launch,
                               .launch_ended = end_launch,
                               .block_started = start_block,
                               .block_ended = end_block,
                               .access = on_access,
                               .shaped_access = on_shaped_access,
                               .executed = on_executed,
                               .branch = on_branch};
    return (struct attached_tool){&tool, &launch};
}
