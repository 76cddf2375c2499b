// Gets a warp ready to run: its registers, and the values in them that no instruction writes.
#include "base/alloc.h"
#include "vgpu/access.h"

#include <stdlib.h>
#include <string.h>

INLINE void fill(union lanes *to, unsigned width, uint64_t number) {
    if (width == 0)
        to->mask = number ? ALL_LANES : 0;
    else if (width == 4)
        for (int lane = 0; lane < WARP_SIZE; lane++)
            to->u32[lane] = number;
    else
        for (int lane = 0; lane < WARP_SIZE; lane++)
            to->u64[lane] = number;
}

// A special register that is the same in every warp of a launch.
static uint64_t fixed_special(const struct run *run, enum ptx_special special, unsigned lane) {
    uint32_t below = low_bits(lane), own = 1U << lane;
    switch (special) {
    case PTX_NTID_X ... PTX_NTID_Z:
        return run->block[special - PTX_NTID_X];
    case PTX_NCTAID_X ... PTX_NCTAID_Z:
        return run->grid[special - PTX_NCTAID_X];
    case PTX_LANEID:
        return lane;
    case PTX_NWARPID:
        return MAX_WARPS;
    case PTX_NSMID:
        return 1;
    case PTX_GRIDID:
        return run->info.number;
    case PTX_LANEMASK_EQ:
        return own;
    case PTX_LANEMASK_LE:
        return below | own;
    case PTX_LANEMASK_LT:
        return below;
    case PTX_LANEMASK_GE:
        return ~below;
    case PTX_LANEMASK_GT:
        return ~(below | own);
    case PTX_ENVREG_1:
        return run->info.launch->grid_barrier >> 32;
    case PTX_ENVREG_2:
        return (uint32_t)run->info.launch->grid_barrier;
    case PTX_DYNAMIC_SMEM_SIZE:
        return run->info.launch->dynamic_shared_bytes;
    case PTX_TOTAL_SMEM_SIZE:
        return run->info.launch->dynamic_shared_bytes + run->code->info.shared_bytes;
    default:
        return 0;
    }
}

static uint64_t fixed_number(const struct run *run, const struct value *value) {
    uint64_t number = 0;
    switch (value->kind) {
    case VALUE_ARGUMENT:
        memcpy(&number, run->info.launch->arguments + value->number, ptx_type_bytes(value->type));
        return extend(number, ptx_type_bytes(value->type), ptx_type_is_signed(value->type));
    case VALUE_VARIABLE:
        return value->variable->address ? value->variable->address
                                        : UNBOUND_WINDOW + (UINT64_C(1) << 31);
    case VALUE_SPECIAL:
        return fixed_special(run, value->number, 0);
    default:
        return value->number;
    }
}

static bool differs_among_lanes(const struct value *value) {
    return value->kind == VALUE_SPECIAL &&
           (value->number == PTX_LANEID ||
            (value->number >= PTX_LANEMASK_EQ && value->number <= PTX_LANEMASK_GT));
}

static void make_room(struct warp *warp, uint32_t file_bytes) {
    for (uint32_t i = 0; i < warp->file_capacity / SLOT_BYTES; i++)
        free(warp->unknowns[i]);
    free(warp->unknowns);
    free(warp->unknown_lanes);
    free(warp->file);
    warp->file = must_allocate_aligned(file_bytes, 1);
    warp->unknown_lanes = must_allocate(file_bytes / SLOT_BYTES, sizeof *warp->unknown_lanes);
    warp->unknowns = must_allocate(file_bytes / SLOT_BYTES, sizeof(struct unknown *));
    warp->file_capacity = file_bytes;
}

static void forget_calls(struct calls *calls) {
    calls->have_parted = false;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        calls->depth[lane] = calls->top[lane] = calls->gpu_stack[lane] = calls->saved_count[lane] =
            0;
}

static void prepare_for_run(struct warp *warp, const struct run *run) {
    const struct kernel_code *code = warp->code = run->code;
    if (warp->file_capacity < code->file_bytes)
        make_room(warp, code->file_bytes);
    for (uint32_t i = 0; i < code->fixed_count; i++) {
        const struct value *value = &code->values[code->fixed[i]];
        if (differs_among_lanes(value))
            for (unsigned lane = 0; lane < WARP_SIZE; lane++)
                write_lane(warp, value->at, lane, fixed_special(run, value->number, lane));
        else
            fill(lanes_at(warp, value->at), value->width, fixed_number(run, value));
    }
    forget_calls(&warp->calls);
    warp->run_number = run->info.number;
    warp->block_number = UINT64_MAX;
}

static void index_threads(struct worker *worker) {
    const struct run *run = worker->run;
    if (memcmp(worker->indexed_block, run->block, sizeof run->block) == 0)
        return;
    memcpy(worker->indexed_block, run->block, sizeof run->block);
    for (uint32_t thread = 0; thread < run->info.block_threads; thread++) {
        union lanes *index = worker->thread_index[thread / WARP_SIZE];
        index[0].u32[thread % WARP_SIZE] = thread % run->block[0];
        index[1].u32[thread % WARP_SIZE] = thread / run->block[0] % run->block[1];
        index[2].u32[thread % WARP_SIZE] = thread / run->block[0] / run->block[1];
    }
}

INLINE void set_indexes(struct warp *warp, const struct block *block) {
    const struct specials *own = &warp->code->of_warp, *common = &warp->code->of_block;
    for (const struct special *at = own->list; at < own->list + own->count; at++) {
        union lanes *to = lanes_at(warp, at->at);
        const union lanes *indexes = block->worker->thread_index[warp->index];
        if (at->name == PTX_WARPID)
            fill(to, at->width, warp->index);
        else if (at->width == 4)
            copy_lanes(to, &indexes[at->name], 4);
        else
            for (unsigned lane = 0; lane < WARP_SIZE; lane++)
                set_lane(to, at->width, lane, indexes[at->name].u32[lane]);
    }
    if (warp->block_number == block->number)
        return;
    warp->block_number = block->number;
    for (const struct special *at = common->list; at < common->list + common->count; at++)
        fill(lanes_at(warp, at->at), at->width, block->index[at->name - PTX_CTAID_X]);
}

VECTORISED struct warp *start_warp(struct block *block, uint32_t index) {
    struct worker *worker = block->worker;
    const struct run *run = block->run;
    const struct kernel_code *code = run->code;
    struct warp *warp =
        worker->spare_warps ? worker->spare_warps : must_allocate_aligned(1, sizeof *warp);
    worker->spare_warps = warp->next_spare;
    if (warp->run_number != run->info.number) {
        prepare_for_run(warp, run);
        index_threads(worker);
    }
    warp->block = block;
    warp->guesses = worker->shapes.guesses;
    warp->index = index;
    set_indexes(warp, block);

    warp->watching = run->watches_floats ? WATCHED_NOT_FINITE : 0;
    warp->live = low_bits(run->info.block_threads - index * WARP_SIZE);
    warp->groups[0] = (struct group){.lanes = warp->live};
    warp->group_count = 1;
    warp->polled = warp->changed = false;
    warp->last_store.lanes = warp->furthest_left.lanes = 0;
    warp->clock_reads = warp->polled_address = warp->waiting_lanes = 0;
    memset(warp->arrived, 0, sizeof warp->arrived);
    warp->stored_word_count = 0;
    block->warps[index] = warp;
    if (code->functions[0].frame_bytes || code->function_count > 1) {
        forget_calls(&warp->calls);
        push_frame(warp, code->instructions, ALL_LANES, code->functions);
    }
    return warp;
}

void recycle_warp(struct warp *warp) {
    if (warp->unknown_count)
        memset(warp->unknown_lanes, 0, warp->code->file_bytes / SLOT_BYTES * sizeof(uint32_t));
    warp->unknown_count = 0;
    if (warp->stack_unknown) {
        free(warp->stack_unknown);
        free(warp->stack_origins);
        warp->stack_unknown = NULL;
        warp->stack_origins = NULL;
    }
    warp->block->warps[warp->index] = NULL;
    warp->next_spare = warp->block->worker->spare_warps;
    warp->block->worker->spare_warps = warp;
}
