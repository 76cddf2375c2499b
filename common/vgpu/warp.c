// The interpreter: chooses a group of a warp's lanes, and runs it an instruction at a time.
#include "base/alloc.h"
#include "vgpu/straight_line.h"

void park(struct warp *warp, struct group group) {
    if (!group.lanes)
        return;
    warp->has_yielded |= group.state == GROUP_YIELDED;
    for (uint32_t i = 0; i < warp->group_count; i++) {
        struct group *other = &warp->groups[i];
        if (other->pc == group.pc && other->depth == group.depth && other->state == group.state &&
            other->barrier == group.barrier) {
            other->lanes |= group.lanes;
            return;
        }
    }
    warp->groups[warp->group_count++] = group;
}

static void park_at(struct warp *warp, uint32_t pc, uint32_t lanes, enum group_state state) {
    park(warp, (struct group){.pc = pc, .lanes = lanes, .depth = warp->depth, .state = state});
}

// Remembers the furthest that any thread got before it ended, in case it went round a sync point.
static void note_leaving(struct warp *warp, const struct instruction *exit, uint32_t lanes) {
    struct trace left = warp->last_store;
    left.lanes &= lanes;
    if (exit->guard && (!left.lanes || left.outer_pc < exit->pc))
        left = trace_of(warp, exit, lanes);
    else if (left.lanes)
        left.who.thread = warp->index * WARP_SIZE + lowest(left.lanes);
    else
        return;
    if (!warp->furthest_left.lanes || left.outer_pc > warp->furthest_left.outer_pc)
        warp->furthest_left = left;
    if (!warp->block->furthest_left.lanes || left.outer_pc > warp->block->furthest_left.outer_pc)
        warp->block->furthest_left = left;
}

static void set_result(struct warp *warp, const struct instruction *instruction, uint32_t lanes,
                       uint64_t value) {
    FOR_EACH_LANE(lane, lanes)
    write_lane(warp, instruction->results[0], lane, value);
    set_known(warp, instruction->results[0], lanes);
}

// The instructions, other than computing and accesses, after which a group simply goes on.
static void run_simple_step(struct warp *warp, const struct instruction *instruction,
                            uint32_t lanes) {
    if (instruction->step == STEP_FENCE) {
        emit_fence(warp, instruction, lanes);
    } else if (instruction->step == STEP_ASYNC_GROUP) {
        emit_async_group(warp, instruction, lanes);
    } else if (instruction->step == STEP_MATRIX_INPUTS) {
        stage_inputs(warp, instruction);
    } else if (instruction->step == STEP_MATRIX_RESULTS) {
        take_matrix_results(warp, instruction);
    } else if (instruction->step == STEP_MATRIX_PIECES) {
        find_pieces(warp, instruction, lanes);
    } else if (instruction->step == STEP_MBARRIER) {
        use_mbarrier(warp, instruction, lanes);
    } else if (instruction->step == STEP_TEXTURE) {
        fetch_from_texture(warp, instruction, lanes);
    } else if (instruction->step == STEP_SLEEP) {
        warp->block->worker->clock += read_lane(warp, instruction->operands[0], lowest(lanes));
        warp->polled = true;
    } else if (instruction->step == STEP_ACTIVE_MASK) {
        set_result(warp, instruction, lanes, warp->active);
    } else {
        bool is_high =
            instruction->target == PTX_CLOCK_HI || instruction->target == PTX_GLOBALTIMER_HI;
        set_result(warp, instruction, lanes, read_clock(warp) >> (is_high ? 32 : 0));
        warp->block->changed = true;
    }
}

// Whether lanes that start another turn of a loop should first let others run.
static bool must_yield(struct warp *warp, int *turns) {
    bool waits = warp->polled && !warp->changed;
    warp->block->changed |= warp->changed;
    warp->block->polled |= warp->polled;
    warp->polled = warp->changed = false;
    if (--*turns == 0)
        warp->watching |= WATCHED_SUM;
    return *turns < 0 || waits;
}

static void take_switch(struct warp *warp, const struct instruction *instruction, uint32_t lanes) {
    lanes = use_register(warp, instruction, instruction->operands[0], lanes, USED_TO_BRANCH);
    FOR_EACH_LANE(lane, lanes) {
        uint32_t index = read_lane(warp, instruction->operands[0], lane);
        if (index >= instruction->target_count)
            raise_fault(warp, instruction, lane, (struct fault){.kind = FAULT_TRAP});
        uint32_t target = instruction->targets[index];
        park_at(warp, target, 1U << lane, target <= instruction->pc ? GROUP_YIELDED : GROUP_READY);
    }
}

// Runs an instruction that takes `lanes` elsewhere or makes them wait. Returns those that leave.
static uint32_t run_control_step(struct warp *warp, const struct instruction *instruction,
                                 uint32_t lanes) {
    switch (instruction->step) {
    case STEP_SWITCH:
        take_switch(warp, instruction, lanes);
        return lanes;
    case STEP_CALL:
        if (instruction->builtin) {
            call_builtin(warp, instruction, lanes);
            return 0;
        }
        call_function(warp, instruction, lanes);
        return lanes;
    case STEP_RETURN:
        return_from_function(warp, lanes);
        return lanes;
    case STEP_BARRIER:
        arrive_at_barrier(warp, instruction, lanes);
        return lanes;
    case STEP_COLLECTIVE:
        lanes = arrive_at_collective(warp, instruction, lanes);
        park_at(warp, instruction->pc, lanes, GROUP_AT_COLLECTIVE);
        return lanes;
    default:
        raise_fault(warp, instruction, lowest(lanes),
                    (struct fault){.kind = instruction->step == STEP_TRAP ? FAULT_TRAP
                                                                          : FAULT_UNSUPPORTED});
    }
}

INLINE uint32_t guarded_lanes(struct warp *warp, const struct instruction *instruction) {
    if (warp->unknown_count)
        use_register(warp, instruction, instruction->guard, warp->active, USED_TO_BRANCH);
    uint32_t guard = lanes_at(warp, instruction->guard)->mask;
    return warp->active & (instruction->guard_negated ? ~guard : guard);
}

// Tells the tools of the instructions from `*untold` to `last`, which ends a basic block.
static void emit_flow(struct warp *warp, const struct instruction **untold,
                      const struct instruction *last, uint32_t taken) {
    emit_executed(warp, warp->active, (*untold)->pc, last->pc + 1);
    if (last->guard && (last->step == STEP_BRANCH || last->step == STEP_EXIT))
        emit_branch(warp, last, taken);
    *untold = last + 1;
}

// The innermost loop: runs `instruction` and those that follow on, and returns the next.
INLINE const struct instruction *
run_straight_line(struct warp *warp, const struct instruction *instruction, uint32_t lanes) {
    unsigned char *file = warp->file;
    uint8_t last_direct = lanes == warp->live ? PATH_DIRECT : PATH_FREE;
    for (uint8_t path = warp->unknown_count ? PATH_GENERAL : instruction->path; path;
         path = (++instruction)->following_path) {
        if (__builtin_expect(path <= last_direct, 1)) {
            if (is_to_watch(warp, instruction,
                            compute_directly(file, instruction, instruction->results[0])))
                watch_results(warp, instruction, lanes);
            continue;
        }
        if (path == PATH_SHAPED)
            access_by_shape(warp, instruction, lanes);
        else if (path == PATH_DIRECT)
            compute_in_part(warp, instruction, lanes);
        else
            run_generally(warp, instruction, lanes);
        if (warp->unknown_count || lanes & ~warp->active)
            return instruction + 1;
    }
    return instruction;
}

// The `taken` lanes go to `target` and the others to `next`. Those that are behind go on, as far as
// the others, and where they start is returned.
INLINE const struct instruction *diverge(struct warp *warp, uint32_t taken,
                                         const struct instruction *target,
                                         const struct instruction *next,
                                         const struct instruction **stop) {
    bool is_backward = target < next;
    const struct instruction *ahead = is_backward ? next : target;
    uint32_t behind = is_backward ? taken : warp->active & ~taken;
    park_at(warp, ahead->pc, warp->active & ~behind, GROUP_READY);
    warp->active = behind;
    *stop = ahead < *stop ? ahead : *stop;
    return is_backward ? target : next;
}

// Runs the active lanes from `at` until they part, wait, or catch up with those at `stop`.
// `is_watched` is a constant where this is inlined, so it costs nothing when it is false.
INLINE void run_group(struct warp *warp, const struct instruction *at,
                      const struct instruction *stop, int *turns, bool is_watched) {
    const struct instruction *first = warp->code->instructions, *untold = at;
    uint64_t executed = 0;
    while (at < stop && warp->active) {
        const struct instruction *instruction = at++;
        uint32_t lanes = instruction->guard ? guarded_lanes(warp, instruction) : warp->active;
        executed++;
        if (is_watched && (instruction->step >= STEP_BRANCH || at == stop))
            emit_flow(warp, &untold, instruction, lanes);
        if (!lanes)
            continue;
        if (instruction->path) {
            at = run_straight_line(warp, instruction, lanes);
            executed += at[-1].pc - instruction->pc;
            if (is_watched && at == stop && at != instruction + 1)
                emit_flow(warp, &untold, at - 1, lanes);
        } else if (instruction->step == STEP_BRANCH) {
            const struct instruction *target = first + instruction->target;
            if (target < at && must_yield(warp, turns)) {
                park_at(warp, instruction->target, lanes, GROUP_YIELDED);
                warp->active &= ~lanes;
                break;
            }
            at = untold = lanes == warp->active ? target : diverge(warp, lanes, target, at, &stop);
        } else if (instruction->step == STEP_EXIT) {
            if (warp->code->has_sync_points)
                note_leaving(warp, instruction, lanes);
            end_lanes(warp, lanes);
        } else if (instruction->step < STEP_BRANCH) {
            run_simple_step(warp, instruction, lanes);
        } else if (join_barrier(warp, instruction)) {
            break;
        } else {
            uint32_t leaving = run_control_step(warp, instruction, lanes);
            warp->active &= ~leaving;
            if (leaving)
                break;
        }
    }
    if (warp->active)
        park_at(warp, at->pc, warp->active, GROUP_READY);
    warp->block->worker->executed += executed;
}

// Lanes inside a call go before those that wait for it to return.
static bool goes_before(const struct group *a, const struct group *b) {
    return a->depth != b->depth ? a->depth > b->depth : a->pc < b->pc;
}

// Makes the next group active and returns its instruction, or false if none is ready.
INLINE bool choose_group(struct warp *warp, uint32_t *pc, uint32_t *stop) {
    if (warp->group_count == 1 && warp->groups[0].state == GROUP_READY) {
        *pc = warp->groups[0].pc;
        *stop = warp->code->instruction_count;
        warp->depth = warp->groups[0].depth;
        warp->active = warp->groups[0].lanes;
        warp->group_count = 0;
        return true;
    }
    const struct group *best = NULL;
    for (uint32_t i = 0; i < warp->group_count; i++)
        if (warp->groups[i].state == GROUP_READY && (!best || goes_before(&warp->groups[i], best)))
            best = &warp->groups[i];
    if (!best)
        return false;
    *pc = best->pc;
    *stop = warp->code->instruction_count;
    warp->depth = best->depth;
    warp->active = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < warp->group_count; i++) {
        struct group group = warp->groups[i];
        bool is_level = group.state == GROUP_READY && group.depth == warp->depth;
        if (is_level && group.pc == *pc) {
            warp->active |= group.lanes;
            continue;
        }
        warp->groups[kept++] = group;
        if (is_level && group.pc < *stop)
            *stop = group.pc;
    }
    warp->group_count = kept;
    return true;
}

VECTORISED void run_warp(struct warp *warp) {
    struct block *block = warp->block;
    const struct instruction *first = warp->code->instructions;
    for (uint32_t i = 0; warp->has_yielded && i < warp->group_count; i++)
        if (warp->groups[i].state == GROUP_YIELDED)
            warp->groups[i].state = GROUP_READY;
    warp->has_yielded = false;

    int turns = TURNS_IN_A_ROUND;
    warp->watching &= ~WATCHED_SUM;
    for (uint32_t pc, stop; choose_group(warp, &pc, &stop);) {
        if (block->run->hear_flow)
            run_group(warp, first + pc, first + stop, &turns, true);
        else
            run_group(warp, first + pc, first + stop, &turns, false);
        if (warp->group_count == 1 && warp->groups[0].state == GROUP_AT_BARRIER)
            break;
        if (warp->group_count && warp->code->has_sync_points)
            recheck_collectives(warp);
    }
    block->changed |= warp->changed;
    const struct barrier *usual = &block->barriers[0];
    if (block->busy_barriers > 1 ||
        (block->busy_barriers && (usual->count || usual->threads >= block->live_threads)))
        recheck_barriers(block);
}
