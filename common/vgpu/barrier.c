// Barriers among the threads of a block. A thread that has ended is not waited for.
#include "base/alloc.h"
#include "vgpu/machine.h"

// Only __syncthreads() promises that all threads run the same instruction.
static bool must_be_same(const struct instruction *instruction, uint32_t number, uint32_t count) {
    return number == 0 && count == 0 && instruction->ptx->flags & PTX_MOD_ALIGNED;
}

static void vote(struct warp *warp, const struct instruction *instruction, uint32_t lanes,
                 struct barrier *barrier) {
    const struct ptx_instruction *ptx = instruction->ptx;
    uint32_t votes = lanes_at(warp, instruction->operands[2])->mask;
    if (ptx->operands[ptx->operand_count - 1].negated)
        votes = ~votes;
    barrier->votes += __builtin_popcount(votes & lanes);
}

// Unrolling copies a loop's barrier. Warps may wait at different copies, but a GPU can hang when
// the lanes of one warp do.
static void check_copies(struct warp *warp, const struct instruction *instruction, uint32_t lanes) {
    for (const struct group *group = warp->groups; group < warp->groups + warp->group_count;
         group++) {
        if (group->state != GROUP_AT_BARRIER || group->barrier != 0)
            continue;
        const struct instruction *copy = &warp->code->instructions[group->pc];
        if (copy != instruction && is_same_source(copy->ptx->location, instruction->ptx->location))
            offer_block_fault(warp->block,
                              (struct fault){.kind = FAULT_BARRIER_COPY,
                                             .who = actor_at(warp, lowest(group->lanes), copy),
                                             .other = actor_at(warp, lowest(lanes), instruction)});
    }
}

VECTORISED void arrive_at_barrier(struct warp *warp, const struct instruction *instruction,
                                  uint32_t lanes) {
    struct block *block = warp->block;
    if (instruction->result_count)
        lanes = use_register(warp, instruction, instruction->operands[2], lanes, USED_TO_BRANCH);
    if (!lanes)
        return;
    uint32_t number = lanes_at(warp, instruction->operands[0])->u32[lowest(lanes)] % BARRIER_COUNT;
    uint32_t count = lanes_at(warp, instruction->operands[1])->u32[lowest(lanes)];
    struct barrier *barrier = &block->barriers[number];
    if (!(block->busy_barriers >> number & 1)) {
        block->busy_barriers |= 1U << number;
        *barrier = (struct barrier){.count = count,
                                    .instruction = instruction,
                                    .first = trace_of(warp, instruction, lanes)};
    } else if (barrier->instruction != instruction && must_be_same(instruction, number, count) &&
               must_be_same(barrier->instruction, number, barrier->count) &&
               !is_same_source(instruction->ptx->location, barrier->instruction->ptx->location)) {
        offer_block_fault(block,
                          (struct fault){.kind = FAULT_OTHER_BARRIER,
                                         .who = barrier->first.who,
                                         .other = actor_at(warp, lowest(lanes), instruction)});
    } else if (warp->arrived[number] && must_be_same(instruction, number, count)) {
        check_copies(warp, instruction, lanes);
    }
    barrier->threads += __builtin_popcount(lanes);
    barrier->next_uses.written |= instruction->next_uses.written;
    barrier->next_uses.mixed |= instruction->next_uses.mixed;
    warp->arrived[number] |= lanes;
    warp->last_store.lanes &= ~lanes;
    if (instruction->result_count)
        vote(warp, instruction, lanes, barrier);
    if (count)
        emit_counted_barrier(warp, lanes, number, false);

    bool waits = !(instruction->ptx->flags & PTX_MOD_ARRIVE);
    park(warp, (struct group){.pc = instruction->pc + !waits,
                              .lanes = lanes,
                              .depth = warp->depth,
                              .state = waits ? GROUP_AT_BARRIER : GROUP_YIELDED,
                              .barrier = waits ? number : 0});
}

static void give_result(struct warp *warp, const struct group *group,
                        const struct barrier *barrier) {
    const struct instruction *instruction = &warp->code->instructions[group->pc];
    enum ptx_mode mode = instruction->ptx->mode;
    uint32_t result = mode == PTX_MODE_POPC  ? barrier->votes
                      : mode == PTX_MODE_AND ? barrier->votes == barrier->threads
                                             : barrier->votes > 0;
    set_known(warp, instruction->results[0], group->lanes);
    FOR_EACH_LANE(lane, group->lanes)
    write_lane(warp, instruction->results[0], lane, result);
}

static void open_barrier(struct block *block, uint32_t number) {
    const struct barrier *barrier = &block->barriers[number];
    if (barrier->count == 0) {
        if (block->furthest_left.lanes)
            check_skip(block, FAULT_BARRIER_SKIPPED, &barrier->first, &block->furthest_left, 0);
        block->furthest_left.lanes = 0;
        emit_barrier(block, barrier->next_uses);
    }
    bool is_plain = barrier->instruction->is_plain_barrier;
    for (uint32_t i = 0, pc = barrier->instruction->pc; i < block->warp_count; i++) {
        struct warp *warp = block->warps[i];
        if (!warp || !warp->arrived[number])
            continue;
        warp->arrived[number] = 0;
        if (is_plain && warp->group_count == 1 && warp->groups[0].pc == pc) {
            warp->groups[0].pc++;
            warp->groups[0].state = GROUP_READY;
            continue;
        }
        for (struct group *group = warp->groups; group < warp->groups + warp->group_count;
             group++) {
            if (group->state != GROUP_AT_BARRIER || group->barrier != number)
                continue;
            if (block->run->code->instructions[group->pc].result_count)
                give_result(warp, group, barrier);
            if (barrier->count)
                emit_counted_barrier(warp, group->lanes, number, true);
            *group = (struct group){group->pc + 1, group->lanes, group->depth, GROUP_READY, 0};
        }
    }
    block->busy_barriers &= ~(1U << number);
}

// A count is of whole warps, each of which stands for 32 threads however many it has left.
static bool has_enough(struct block *block, uint32_t number) {
    struct barrier *barrier = &block->barriers[number];
    if (barrier->count == 0)
        return barrier->threads >= block->live_threads;
    for (uint32_t i = 0; i < block->warp_count; i++) {
        const struct warp *warp = block->warps[i];
        if (warp && warp->arrived[number] && (warp->live & ~warp->arrived[number]) == 0)
            barrier->warps |= 1U << i;
    }
    uint32_t arrived = __builtin_popcount(barrier->warps) * WARP_SIZE;
    return arrived >= barrier->count || (barrier->count == block->run->info.block_threads &&
                                         barrier->threads >= block->live_threads);
}

void recheck_barriers(struct block *block) {
    FOR_EACH_LANE(number, block->busy_barriers)
    if (has_enough(block, number))
        open_barrier(block, number);
}

// Ending early is allowed. Doing the work that comes after a sync point, without it, is not.
void check_skip(struct block *block, enum fault_kind kind, const struct trace *waiting,
                const struct trace *left, uint32_t mask) {
    const struct kernel_code *code = block->run->code;
    uint64_t pair = (uint64_t)waiting->outer_pc << 32 | left->outer_pc;
    uint64_t *excused =
        &block->worker->excused[(31 * waiting->outer_pc + left->outer_pc) % EXCUSED_COUNT];
    if (left->outer_pc <= waiting->outer_pc || *excused == pair)
        return;
    struct fault fault = {.kind = kind,
                          .who = waiting->who,
                          .other = left->who,
                          .instruction = &code->instructions[waiting->outer_pc],
                          .reached = &code->instructions[left->outer_pc],
                          .mask = mask};
    if (lies_beyond(code, waiting->outer_pc, left->outer_pc))
        offer_block_fault(block, fault);
    *excused = pair;
}

static struct actor actor_in(const struct warp *warp, const struct group *group, uint32_t lanes) {
    return actor_at(warp, lowest(group->lanes & lanes), &warp->code->instructions[group->pc]);
}

// Fills in `fault` if `group` waits for a lane that waits for something else.
static void blame_mask(const struct warp *warp, const struct group *group, struct fault *fault) {
    const struct instruction *instruction = &warp->code->instructions[group->pc];
    const uint32_t *masks = lanes_at(warp, instruction->operands[0])->u32;
    uint32_t mask = masks[lowest(group->lanes)], missing = mask & warp->live;
    FOR_EACH_LANE(lane, group->lanes)
    if (masks[lane] == mask)
        missing &= ~(1U << lane);
    for (const struct group *other = warp->groups; other < warp->groups + warp->group_count;
         other++)
        if (other->lanes & missing)
            *fault = (struct fault){.kind = FAULT_LANE_ELSEWHERE,
                                    .who = actor_in(warp, group, ALL_LANES),
                                    .other = actor_in(warp, other, missing),
                                    .instruction = instruction,
                                    .mask = mask};
}

_Noreturn void report_standstill(struct block *block) {
    struct fault fault = {.kind = FAULT_BARRIER_COUNT};
    const struct group *first = NULL;
    for (uint32_t i = 0; i < block->warp_count && fault.kind != FAULT_LANE_ELSEWHERE; i++) {
        const struct warp *warp = block->warps[i];
        for (uint32_t j = 0; warp && j < warp->group_count; j++) {
            const struct group *group = &warp->groups[j];
            if (fault.kind == FAULT_LANE_ELSEWHERE)
                break;
            if (group->state == GROUP_AT_COLLECTIVE) {
                blame_mask(warp, group, &fault);
            } else if (!first) {
                first = group;
                fault.who = actor_in(warp, group, ALL_LANES);
                fault.mask = block->barriers[group->barrier].count;
            } else if (group->barrier != first->barrier && !fault.mask) {
                fault.kind = FAULT_OTHER_BARRIER;
                fault.other = actor_in(warp, group, ALL_LANES);
            }
        }
    }
    emit_fault(block, &fault);
    abandon(block);
}
