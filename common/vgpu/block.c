// Runs one block in rounds, in each of which every warp goes as far as it can. A block whose whole
// state comes round again while memory stands still is stuck.
#include "base/alloc.h"
#include "vgpu/access.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_LOOK = 32,      // idle rounds before the state is first compared with later ones
    LONGEST_CYCLE = 16,   // rounds for which it is then compared
    PATIENCE = 256,       // idle rounds of polling before another block is started
    LONG_PATIENCE = 4096, // rounds of polling, idle or not
};

static void lay_out_shared(struct block *block) {
    const struct run *run = block->run;
    const struct kernel_code *code = run->code;
    if (block->shared_capacity < code->shared_count) {
        block->shared =
            must_have(realloc(block->shared, code->shared_count * sizeof(struct region)));
        memset(block->shared + block->shared_capacity, 0,
               (code->shared_count - block->shared_capacity) * sizeof(struct region));
        block->shared_capacity = code->shared_count;
    }
    size_t total = 0;
    for (uint32_t i = 0; i < code->shared_count; i++) {
        const struct variable *variable = code->shared[i].variable;
        free_tool_states(&block->shared[i]);
        block->shared[i] = (struct region){
            .start = SHARED_WINDOW + shared_start(i),
            .bytes = variable ? variable->ptx->bytes : run->info.launch->dynamic_shared_bytes,
            .kind = REGION_SHARED,
            .name = code->shared[i].name};
        total += round_up(block->shared[i].bytes, 64);
    }
    if (total != block->shared_bytes) {
        free(block->shared_storage);
        block->shared_storage = must_allocate_aligned(total, 1);
        block->shared_bytes = total;
    }
    for (uint32_t i = 0, offset = 0; i < code->shared_count; i++) {
        block->shared[i].storage = block->shared_storage + offset;
        offset += round_up(block->shared[i].bytes, 64);
    }
    for (uint32_t i = 0; i < code->root_count; i++) {
        const struct value *value = &code->values[code->roots[i].value];
        struct region *region = value->kind == VALUE_SHARED
                                    ? find_region(block, SHARED_WINDOW + (uint32_t)value->number)
                                    : NULL;
        if (region)
            region->roots |= UINT64_C(1) << i;
    }
}

struct block *start_block(struct worker *worker, uint64_t number) {
    struct run *run = worker->run;
    struct block *block =
        worker->spare_blocks ? worker->spare_blocks : must_allocate_aligned(1, sizeof *block);
    worker->spare_blocks = block->next;
    block->next = NULL;
    block->run = run;
    block->worker = worker;
    if (block->run_number != run->info.number)
        lay_out_shared(block);
    block->run_number = run->info.number;
    if (block->shared_bytes)
        memset(block->shared_storage, 0, block->shared_bytes);

    block->number = number;
    block->index[0] = number % run->grid[0];
    block->index[1] = number / run->grid[0] % run->grid[1];
    block->index[2] = number / run->grid[0] / run->grid[1];
    block->live_threads = run->info.block_threads;
    block->warp_count = round_up(run->info.block_threads, WARP_SIZE) / WARP_SIZE;
    block->unstarted = low_bits(block->warp_count);
    block->busy_barriers = block->furthest_left.lanes = 0;
    block->is_stuck = false;
    block->round = block->idle_rounds = block->failed_waits = 0;
    for (uint32_t i = 0; i < run->code->shared_count; i++) {
        atomic_store_explicit(&block->shared[i].ignored_by, 0, memory_order_relaxed);
        atomic_store_explicit(&block->shared[i].muted_by, 0, memory_order_relaxed);
    }
    emit_block_started(block);
    return block;
}

void recycle_block(struct block *block) {
    emit_block_ended(block);
    for (uint32_t i = 0; i < block->warp_count; i++)
        if (block->warps[i])
            recycle_warp(block->warps[i]);
    block->next = block->worker->spare_blocks;
    block->worker->spare_blocks = block;
}

_Noreturn void raise_fault(struct warp *warp, const struct instruction *instruction, unsigned lane,
                           struct fault fault) {
    fault.who = actor_at(warp, lane, instruction);
    fault.instruction = instruction;
    emit_fault(warp->block, &fault);
    abandon(warp->block);
}

void offer_block_fault(struct block *block, struct fault fault) {
    fault.is_survivable = true;
    if (emit_fault(block, &fault))
        abandon(block);
}

void offer_fault(struct warp *warp, const struct instruction *instruction, unsigned lane,
                 struct fault fault) {
    fault.who = actor_at(warp, lane, instruction);
    fault.instruction = instruction;
    offer_block_fault(warp->block, fault);
}

static const struct group *moving_group(const struct warp *warp) {
    for (uint32_t i = 0; warp && i < warp->group_count; i++)
        if (warp->groups[i].state <= GROUP_YIELDED)
            return &warp->groups[i];
    return NULL;
}

// Blames a thread that keeps reading a signal, or failing that any thread that still moves.
_Noreturn void report_endless_loop(struct block *block) {
    struct fault fault = {.kind = FAULT_ENDLESS_LOOP};
    bool polls = false;
    for (uint32_t i = block->warp_count; i-- > 0;) {
        const struct warp *warp = block->warps[i];
        if (!warp)
            continue;
        const struct group *group = moving_group(warp);
        if (warp->polled_round + LONGEST_CYCLE > block->round && warp->polled_address) {
            polls = true;
            fault.who = warp->poller;
            fault.address = warp->polled_address;
            fault.mask = warp->waiting_lanes;
        } else if (group && !polls) {
            fault.who = actor_at(warp, lowest(group->lanes), &warp->code->instructions[group->pc]);
        }
    }
    const struct region *region = find_region(block, fault.address);
    if (region)
        fault.region = *region;
    emit_fault(block, &fault);
    abandon(block);
}

static uint64_t mix_bytes(uint64_t hash, const void *start, size_t bytes) {
    for (size_t i = 0; i + 4 <= bytes; i += 4) {
        uint32_t word;
        memcpy(&word, (const char *)start + i, sizeof word);
        hash = (hash ^ word ^ hash >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return hash;
}

static uint64_t mix_calls(uint64_t hash, const struct warp *warp, unsigned lane) {
    const struct calls *calls = &warp->calls;
    for (uint32_t offset = 0; offset < calls->top[lane]; offset += 4)
        hash = mix_bytes(hash, warp->stack + stack_position(lane, offset), 4);
    for (uint32_t depth = 0; depth < calls->depth[lane]; depth++)
        hash = mix_bytes(hash, &calls->levels[depth].pc[lane], 4);
    return mix_bytes(hash, calls->saved[lane], calls->saved_count[lane] * sizeof(uint64_t));
}

static uint64_t state_of(const struct block *block) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < block->warp_count; i++) {
        const struct warp *warp = block->warps[i];
        if (!warp)
            continue;
        for (uint32_t j = 1; j < warp->code->value_count; j++) {
            const struct value *value = &warp->code->values[j];
            if (value->steers && value->kind == VALUE_REGISTER && !value->is_temporary)
                hash = mix_bytes(hash, lanes_at(warp, value->at),
                                 value->width ? value->width * WARP_SIZE : 4);
        }
        hash = mix_bytes(hash, warp->groups, warp->group_count * sizeof *warp->groups);
        FOR_EACH_LANE(lane, warp->live)
        hash = mix_calls(hash, warp, lane);
    }
    return hash;
}

// Looks for a cycle after 32, 64, 128... idle rounds, so that a long computation pays little.
static void note_idle_round(struct block *block) {
    uint64_t idle = ++block->idle_rounds, look = UINT64_C(1) << highest(idle);
    if (look < FIRST_LOOK || idle - look > LONGEST_CYCLE || block->is_stuck)
        return;
    if (idle == look)
        block->idle_state = state_of(block);
    else
        block->is_stuck = block->idle_state == state_of(block);
}

// A warp gets its registers only when it starts, so that without barriers one set serves them all.
static void run_round(struct block *block) {
    block->changed = block->polled = block->meets_grid = false;
    block->round++;
    for (uint32_t i = 0; i < block->warp_count; i++) {
        if (block->unstarted >> i & 1)
            block->warps[i] = start_warp(block, i);
        struct warp *warp = block->warps[i];
        if (!warp)
            continue;
        run_warp(warp);
        if (!block->run->is_parallel)
            consider_help(block->worker);
        if (!warp->live)
            recycle_warp(warp);
    }
    block->unstarted = 0;
}

static bool can_move(const struct block *block) {
    for (uint32_t i = 0; i < block->warp_count; i++)
        if (moving_group(block->warps[i]))
            return true;
    return false;
}

bool run_block(struct block *block, bool others_are_waiting) {
    struct worker *worker = block->worker;
    for (uint64_t polling_rounds = 0;;) {
        run_round(block);
        worker->changes += block->changed;
        end_round(block);
        if (block->live_threads == 0)
            return true;
        if (!can_move(block))
            report_standstill(block);

        if (block->changes_seen == worker->changes) {
            note_idle_round(block);
        } else {
            block->changes_seen = worker->changes;
            block->idle_rounds = 0;
            block->is_stuck = false;
        }
        // Every block must leave a grid.sync() before any reaches the next. A straggler would
        // acquire the others' later work too, and so hide its races with that work.
        if (block->meets_grid)
            return false;
        polling_rounds += block->polled;
        if (block->is_stuck || polling_rounds >= LONG_PATIENCE ||
            (block->polled && block->idle_rounds >= (others_are_waiting ? 2 : PATIENCE)))
            return false;
    }
}
