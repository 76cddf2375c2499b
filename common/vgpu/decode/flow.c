// Facts about a whole kernel: where control can go, and how its threads affect one another.
#include "vgpu/decode/decoder.h"

#include <stdlib.h>

static bool waits_for_whole_block(const struct kernel_code *code,
                                  const struct instruction *instruction) {
    const struct value *count = &code->values[instruction->operand_values[1]];
    return instruction->step == STEP_BARRIER && !instruction->guard_value &&
           count->kind == VALUE_CONSTANT && count->number == 0;
}

static void visit(uint32_t pc, bool *seen, uint32_t *pending, uint32_t *count) {
    if (!seen[pc])
        pending[(*count)++] = pc;
    seen[pc] = true;
}

void mark_reachable(const struct kernel_code *code, uint32_t from, bool stop_at_barriers,
                    bool *seen) {
    uint32_t *pending = or_give_up(malloc((code->instruction_count + 1) * sizeof *pending));
    uint32_t count = 0;
    pending[count++] = from;
    for (bool is_first = true; count > 0; is_first = false) {
        uint32_t pc = pending[--count];
        const struct instruction *instruction = &code->instructions[pc];
        if (!is_first && stop_at_barriers && waits_for_whole_block(code, instruction))
            continue;
        enum step step = instruction->step;
        if (step == STEP_BRANCH)
            visit(instruction->target, seen, pending, &count);
        for (uint32_t i = 0; i < instruction->target_count; i++)
            visit(instruction->targets[i], seen, pending, &count);
        bool leaves = step == STEP_BRANCH || step == STEP_SWITCH || step == STEP_RETURN ||
                      step == STEP_EXIT || step == STEP_TRAP;
        if (!leaves || instruction->guard_value)
            visit(pc + 1, seen, pending, &count);
    }
    free(pending);
}

bool lies_beyond(const struct kernel_code *code, uint32_t meeting, uint32_t pc) {
    bool *after_meeting = new_zeros(code->instruction_count, sizeof *after_meeting);
    bool *after = new_zeros(code->instruction_count, sizeof *after);
    mark_reachable(code, meeting, false, after_meeting);
    mark_reachable(code, pc, false, after);
    bool has_work = code->instructions[pc].step != STEP_EXIT;
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        enum step step = code->instructions[i].step;
        has_work |= after[i] && (step == STEP_STORE || step == STEP_ATOMIC || step == STEP_CALL ||
                                 step == STEP_BARRIER);
    }
    bool is_beyond = has_work && after_meeting[pc] && !after[meeting];
    free(after);
    free(after_meeting);
    return is_beyond;
}

static bool is_volatile_load(const struct instruction *instruction) {
    return instruction->step == STEP_LOAD && instruction->ptx->semantics == PTX_VOLATILE;
}

// Marks the values that are computed from what volatile loads read.
static void mark_from_volatile(const struct kernel_code *code, bool *marked) {
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        const struct instruction *instruction = &code->instructions[pc];
        bool derives = is_volatile_load(instruction);
        for (int i = 0; i < instruction->operand_count && !is_access(instruction); i++)
            derives |= marked[instruction->operand_values[i]];
        for (int i = 0; i < instruction->result_count; i++)
            marked[instruction->result_values[i]] |= derives;
    }
}

// Whether a volatile load decides when some loop ends.
static bool polls(const struct kernel_code *code, const bool *from_volatile) {
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        const struct instruction *back = &code->instructions[pc];
        if (back->step != STEP_BRANCH || back->target > pc)
            continue;
        for (uint32_t inner = back->target; inner <= pc; inner++) {
            const struct instruction *test = &code->instructions[inner];
            if (from_volatile[test->guard_value] &&
                (test->step == STEP_EXIT || test->target > pc || test->target <= back->target))
                return true;
        }
    }
    return false;
}

// Volatile accesses are how threads signal, and then they are no race. But old code also uses
// them for plain data, in the hope that a warp runs in lockstep. In a kernel that neither fences
// nor polls, a store is taken for data if it is computed from a volatile load or if it puts
// anything but a constant in shared memory.
static void classify_access(const struct kernel_code *code, struct instruction *access,
                            const bool *from_volatile, bool signals) {
    enum ptx_semantics semantics = access->ptx->semantics;
    if (access->step == STEP_ATOMIC) {
        access->kind = access->shared_kind = ACCESS_ATOMIC;
    } else if (access->step == STEP_LOAD) {
        access->kind = access->shared_kind = semantics == PTX_WEAK ? ACCESS_READ : ACCESS_FLAG_READ;
    } else {
        uint32_t stored = access->operand_values[1];
        bool may_be_data = semantics == PTX_VOLATILE && !signals;
        bool is_data = semantics == PTX_WEAK || (may_be_data && from_volatile[stored]);
        bool is_constant = code->values[stored].kind == VALUE_CONSTANT;
        access->kind = is_data ? ACCESS_WRITE : ACCESS_FLAG_WRITE;
        access->shared_kind = may_be_data && !is_constant ? ACCESS_WRITE : access->kind;
    }
}

// A thread that waits may count its tries. The count is no sign of progress unless it steers.
static void mark_steering(struct kernel_code *code) {
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t pc = code->instruction_count; pc-- > 0;) {
            const struct instruction *instruction = &code->instructions[pc];
            bool steers = instruction->step != STEP_COMPUTE && instruction->step != STEP_SLEEP;
            for (int i = 0; i < instruction->result_count; i++)
                steers |= code->values[instruction->result_values[i]].steers;
            bool stores_data = instruction->step == STEP_STORE && instruction->kind == ACCESS_WRITE;
            for (int i = -1; steers && !stores_data && i < instruction->operand_count; i++) {
                struct value *value = &code->values[i < 0 ? instruction->guard_value
                                                          : instruction->operand_values[i]];
                changed |= !value->steers;
                value->steers = true;
            }
        }
    }
}

static bool is_fence(const struct instruction *instruction) {
    return instruction->step == STEP_FENCE ||
           (is_access(instruction) && instruction->ptx->semantics >= PTX_ACQUIRE);
}

static void note_interaction(struct kernel_code *code, const struct instruction *instruction) {
    const struct ptx_instruction *ptx = instruction->ptx;
    bool learns = instruction->is_result_used &&
                  (instruction->step == STEP_ATOMIC ||
                   (instruction->step == STEP_LOAD && ptx->semantics != PTX_WEAK));
    bool may_lock = learns && (ptx->mode == PTX_MODE_CAS || ptx->mode == PTX_MODE_EXCH);
    bool is_counted = instruction->step == STEP_BARRIER &&
                      (code->values[instruction->operand_values[1]].kind != VALUE_CONSTANT ||
                       code->values[instruction->operand_values[1]].number != 0);
    code->has_meetings |= instruction->step == STEP_BARRIER || instruction->step == STEP_COLLECTIVE;
    code->orders_threads |= is_fence(instruction) || may_lock || is_counted;
    code->blocks_talk |= code->orders_threads || (learns && instruction->space != PTX_SHARED) ||
                         (instruction->builtin && instruction->builtin != BUILTIN_ASSERT);
    code->info.has_system_scope |= ptx->scope == PTX_SCOPE_SYS;
}

// A depth-first walk of the calls, in which `state` is 1 on the path and 2 when it is done.
static bool calls_itself(const struct kernel_code *code, uint32_t function, uint8_t *state) {
    state[function] = 1;
    for (uint32_t pc = code->functions[function].first; pc < code->functions[function].end; pc++) {
        const struct instruction *call = &code->instructions[pc];
        if (call->step != STEP_CALL || call->builtin)
            continue;
        if (call->target == INDIRECT_CALL || state[call->target] == 1 ||
            (state[call->target] == 0 && calls_itself(code, call->target, state)))
            return true;
    }
    state[function] = 2;
    return false;
}

void classify(struct kernel_code *code) {
    bool *from_volatile = new_zeros(code->value_count, sizeof *from_volatile);
    for (int pass = 0; pass < 2; pass++) // the second follows values around loops
        mark_from_volatile(code, from_volatile);
    bool signals = polls(code, from_volatile);
    for (uint32_t pc = 0; pc < code->instruction_count; pc++)
        signals |= is_fence(&code->instructions[pc]);

    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        struct instruction *instruction = &code->instructions[pc];
        for (int i = 0; i < instruction->result_count; i++)
            instruction->is_result_used |= code->values[instruction->result_values[i]].users > 0;
        if (is_access(instruction))
            classify_access(code, instruction, from_volatile, signals);
        note_interaction(code, instruction);
    }
    mark_steering(code);
    free(from_volatile);

    uint8_t *state = new_zeros(code->function_count, sizeof *state);
    code->may_recurse = calls_itself(code, 0, state);
    free(state);
}
