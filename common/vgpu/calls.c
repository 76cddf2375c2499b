// Calls and returns. Each function has registers of its own, so a call saves them only when the
// thread is already inside that function. Lanes whose stacks are equally full go together.
#include "base/alloc.h"
#include "vgpu/access.h"

#include <stdlib.h>

uint32_t blamed_pc(const struct warp *warp, unsigned lane, const struct instruction *instruction) {
    const struct calls *calls = &warp->calls;
    if (!instruction->place.file && instruction->function != 0)
        for (uint32_t depth = calls->depth[lane]; depth-- > 0;)
            if (warp->code->instructions[calls->levels[depth].pc[lane]].place.file)
                return calls->levels[depth].pc[lane];
    return instruction->pc;
}

struct actor actor_at(const struct warp *warp, unsigned lane,
                      const struct instruction *instruction) {
    return (struct actor){warp->block->number, warp->index * WARP_SIZE + lane,
                          blamed_pc(warp, lane, instruction)};
}

uint32_t frame_offset(const struct warp *warp, uint32_t function, unsigned lane) {
    const struct kernel_code *code = warp->code;
    uint32_t at = code->values[code->functions[function].frame].at;
    return lanes_at(warp, at)->u64[lane] - LOCAL_START;
}

static bool is_kept_across_calls(const struct value *value) {
    return value->kind == VALUE_REGISTER && !value->is_temporary && value->at;
}

// A register that holds unknown bits comes back as known: at worst a mistake goes unseen.
static void save_registers(struct warp *warp, unsigned lane, const struct function *function) {
    struct calls *calls = &warp->calls;
    uint32_t most = calls->saved_count[lane] + function->end_value - function->first_value;
    if (most > calls->saved_capacity[lane]) {
        calls->saved_capacity[lane] = 2 * most;
        calls->saved[lane] = must_resize(calls->saved[lane], 2 * (size_t)most, sizeof(uint64_t));
    }
    for (uint32_t i = function->first_value; i < function->end_value; i++) {
        const struct value *value = &warp->code->values[i];
        if (is_kept_across_calls(value))
            calls->saved[lane][calls->saved_count[lane]++] = read_lane(warp, value->at, lane);
    }
}

static void restore_registers(struct warp *warp, unsigned lane, const struct function *function,
                              const uint64_t *saved) {
    for (uint32_t i = function->first_value; i < function->end_value; i++) {
        const struct value *value = &warp->code->values[i];
        if (is_kept_across_calls(value)) {
            write_lane(warp, value->at, lane, *saved++);
            set_known(warp, value->at, 1U << lane);
        }
    }
}

static bool is_inside(const struct calls *calls, unsigned lane, uint32_t function) {
    for (uint32_t depth = calls->depth[lane]; depth-- > 0;)
        if (calls->levels[depth].callee[lane] == function)
            return true;
    return false;
}

// The arguments or the results of a call, on their way from one frame to another.
struct passing {
    const struct instruction *call;
    const struct call_slot *to, *from;
    uint32_t to_frame, from_frame, count;
};

// Hand-written PTX may pass values in registers, of which this many are followed.
enum { MOST_IN_REGISTERS = 32 };

static uint32_t bytes_passed(const struct passing *passing, uint32_t i) {
    uint32_t to = passing->to[i].bytes, from = passing->from[i].bytes;
    return to < from ? to : from;
}

// Returns whether that is all of them.
static bool pass_in_stack(struct warp *warp, uint32_t lanes, const struct passing *passing) {
    bool is_all = true;
    for (uint32_t i = 0; i < passing->count; i++) {
        struct call_slot to = passing->to[i], from = passing->from[i];
        if (to.value || from.value)
            is_all = false;
        else
            copy_in_stack(warp, lanes, passing->to_frame + to.offset,
                          passing->from_frame + from.offset, bytes_passed(passing, i));
    }
    return is_all;
}

static void read_registers(const struct warp *warp, unsigned lane, const struct passing *passing,
                           uint64_t *values) {
    for (uint32_t i = 0; i < passing->count && i < MOST_IN_REGISTERS; i++)
        if (passing->from[i].value)
            values[i] = read_lane(warp, warp->code->values[passing->from[i].value].at, lane);
}

static void pass_in_registers(struct warp *warp, unsigned lane, const struct passing *passing,
                              const uint64_t *values) {
    for (uint32_t i = 0; i < passing->count; i++) {
        struct call_slot to = passing->to[i], from = passing->from[i];
        if (!to.value && !from.value)
            continue;
        if (i >= MOST_IN_REGISTERS)
            raise_fault(warp, passing->call, lane, (struct fault){.kind = FAULT_UNSUPPORTED});
        uint64_t value = from.value
                             ? values[i]
                             : use_from_stack(warp, passing->call, lane,
                                              LOCAL_START + passing->from_frame + from.offset,
                                              bytes_passed(passing, i), USED_TO_BRANCH);
        if (to.value)
            write_lane(warp, warp->code->values[to.value].at, lane, value);
        else
            put_in_stack(warp, lane, passing->to_frame + to.offset, bytes_passed(passing, i),
                         value);
    }
}

static uint32_t callee_of(struct warp *warp, const struct instruction *call, unsigned lane) {
    const struct kernel_code *code = warp->code;
    uint32_t callee = call->target;
    uint64_t address = 0;
    if (callee == INDIRECT_CALL) {
        address = read_lane(warp, call->operands[0], lane);
        for (callee = 1; callee < code->function_count; callee++)
            if (code->functions[callee].source->address == address)
                break;
    }
    if (callee == code->function_count ||
        code->functions[callee].signature.count != call->call.count ||
        code->functions[callee].signature.result_count != call->call.result_count)
        raise_fault(warp, call, lane, (struct fault){.kind = FAULT_BAD_CALL, .address = address});
    return callee;
}

// The driver makes room for what the compiler could work out. Recursion has only the limit.
INLINE void take_gpu_stack(struct warp *warp, const struct instruction *call, uint32_t lanes,
                           uint32_t bytes) {
    uint32_t before = warp->calls.gpu_stack[lowest(lanes)];
    fill_lanes(warp->calls.gpu_stack, lanes, before + bytes);
    if (!warp->code->may_recurse)
        return;
    size_t room = vgpu_limits()->stack_bytes + warp->code->info.stack_bytes;
    FOR_EACH_LANE(lane, before <= room && before + bytes > room ? lanes : 0)
    offer_fault(warp, call, lane,
                (struct fault){
                    .kind = FAULT_STACK_LIMIT, .bytes = before + bytes, .mask = warp->depth + 1});
}

// Returns where the caller's frame starts.
INLINE uint32_t record_call(struct warp *warp, const struct instruction *call, uint32_t lanes,
                            uint32_t callee) {
    struct calls *calls = &warp->calls;
    if (warp->depth == calls->level_capacity) {
        calls->level_capacity = 2 * warp->depth + 4;
        calls->levels = must_resize(calls->levels, calls->level_capacity, sizeof *calls->levels);
    }
    struct call_level *level = &calls->levels[warp->depth];
    uint32_t top = calls->top[lowest(lanes)];
    fill_lanes(level->pc, lanes, call->pc);
    fill_lanes(level->callee, lanes, callee);
    fill_lanes(level->top, lanes, top);
    fill_lanes(level->saved_count, lanes, calls->saved_count[lowest(lanes)]);
    return top - warp->code->functions[call->function].frame_bytes;
}

INLINE void enter(struct warp *warp, const struct instruction *call, uint32_t lanes,
                  uint32_t callee) {
    const struct kernel_code *code = warp->code;
    const struct function *function = &code->functions[callee];
    uint32_t results = call->call.result_count;
    struct passing arguments = {call, function->signature.slots + results,
                                call->call.slots + results, .count = call->call.count - results};
    take_gpu_stack(warp, call, lanes, function->gpu_frame_bytes);
    arguments.from_frame = record_call(warp, call, lanes, callee);
    arguments.to_frame = push_frame(warp, call, lanes, function);
    bool is_passed = pass_in_stack(warp, lanes, &arguments);
    FOR_EACH_LANE(lane, !is_passed || code->may_recurse ? lanes : 0) {
        uint64_t values[MOST_IN_REGISTERS];
        read_registers(warp, lane, &arguments, values);
        if (is_inside(&warp->calls, lane, callee))
            save_registers(warp, lane, function);
        pass_in_registers(warp, lane, &arguments, values);
    }
    uint64_t *frames = lanes_at(warp, code->values[function->frame].at)->u64;
    for (int lane = 0; lane < WARP_SIZE; lane++)
        frames[lane] ^=
            (frames[lane] ^ (LOCAL_START + arguments.to_frame)) & lane_is_on_64(lanes, lane);
    fill_lanes(warp->calls.depth, lanes, warp->depth + 1);
    park(warp, (struct group){function->first, warp->live & lanes, .depth = warp->depth + 1});
}

static uint32_t with_same_callee(const struct warp *warp, const struct instruction *call,
                                 uint32_t lanes) {
    uint64_t first = read_lane(warp, call->operands[0], lowest(lanes));
    FOR_EACH_LANE(lane, lanes)
    lanes &= ~((uint32_t)(read_lane(warp, call->operands[0], lane) != first) << lane);
    return lanes;
}

VECTORISED void call_function(struct warp *warp, const struct instruction *call, uint32_t lanes) {
    struct calls *calls = &warp->calls;
    if (call->target == INDIRECT_CALL)
        lanes = use_register(warp, call, call->operands[0], lanes, USED_AS_ADDRESS);
    for (uint32_t together; lanes; lanes &= ~together) {
        together = lanes;
        if (calls->have_parted)
            together = like_first(calls->top, lanes) & like_first(calls->gpu_stack, lanes) &
                       like_first(calls->saved_count, lanes);
        if (call->target == INDIRECT_CALL)
            together = with_same_callee(warp, call, together);
        uint32_t callee = callee_of(warp, call, lowest(together));
        calls->have_parted |= together != ALL_LANES;
        if (together == ALL_LANES) // which needs no masks
            enter(warp, call, ALL_LANES, callee);
        else
            enter(warp, call, together, callee);
    }
}

INLINE void leave(struct warp *warp, uint32_t lanes, const struct call_level *level) {
    const struct kernel_code *code = warp->code;
    struct calls *calls = &warp->calls;
    unsigned first = lowest(lanes);
    const struct instruction *call = &code->instructions[level->pc[first]];
    const struct function *function = &code->functions[level->callee[first]];
    struct passing results = {call,
                              call->call.slots,
                              function->signature.slots,
                              level->top[first] - code->functions[call->function].frame_bytes,
                              calls->top[first] - function->frame_bytes,
                              call->call.result_count};
    fill_lanes(calls->depth, lanes, warp->depth - 1);
    bool is_passed = pass_in_stack(warp, lanes, &results);
    FOR_EACH_LANE(lane, !is_passed || code->may_recurse ? lanes : 0) {
        uint64_t values[MOST_IN_REGISTERS];
        read_registers(warp, lane, &results, values);
        if (calls->saved_count[lane] > level->saved_count[lane])
            restore_registers(warp, lane, function, calls->saved[lane] + level->saved_count[lane]);
        calls->saved_count[lane] = level->saved_count[lane];
        pass_in_registers(warp, lane, &results, values);
    }
    fill_lanes(calls->top, lanes, level->top[first]);
    fill_lanes(calls->gpu_stack, lanes, calls->gpu_stack[first] - function->gpu_frame_bytes);
    park(warp, (struct group){level->pc[first] + 1, warp->live & lanes, .depth = warp->depth - 1});
}

VECTORISED void return_from_function(struct warp *warp, uint32_t lanes) {
    const struct call_level *level = &warp->calls.levels[warp->depth - 1];
    for (uint32_t together; lanes; lanes &= ~together) {
        together = lanes;
        if (warp->calls.have_parted)
            together = like_first(level->pc, lanes) & like_first(level->callee, lanes) &
                       like_first(level->top, lanes) & like_first(warp->calls.gpu_stack, lanes);
        warp->calls.have_parted |= together != ALL_LANES;
        if (together == ALL_LANES)
            leave(warp, ALL_LANES, level);
        else
            leave(warp, together, level);
    }
}
