// Facts about a whole kernel: where control can go, and how its threads affect one another.
#include "base/alloc.h"
#include "vgpu/decode/decoder.h"

#include <stdlib.h>
#include <string.h>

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

bool falls_through(const struct instruction *instruction) {
    enum step step = instruction->step;
    bool leaves = step == STEP_BRANCH || step == STEP_SWITCH || step == STEP_RETURN ||
                  step == STEP_EXIT || step == STEP_TRAP;
    return !leaves || instruction->guard_value;
}

void mark_reachable(const struct kernel_code *code, uint32_t from, bool stop_at_barriers,
                    bool *seen) {
    uint32_t *pending = must_have(malloc((code->instruction_count + 1) * sizeof *pending));
    uint32_t count = 0;
    pending[count++] = from;
    for (bool is_first = true; count > 0; is_first = false) {
        uint32_t pc = pending[--count];
        const struct instruction *instruction = &code->instructions[pc];
        if (!is_first && stop_at_barriers && waits_for_whole_block(code, instruction))
            continue;
        if (instruction->step == STEP_BRANCH)
            visit(instruction->target, seen, pending, &count);
        for (uint32_t i = 0; i < instruction->target_count; i++)
            visit(instruction->targets[i], seen, pending, &count);
        if (falls_through(instruction))
            visit(pc + 1, seen, pending, &count);
    }
    free(pending);
}

bool lies_beyond(const struct kernel_code *code, uint32_t sync_point, uint32_t pc) {
    bool *after_sync = must_allocate(code->instruction_count, sizeof *after_sync);
    bool *after = must_allocate(code->instruction_count, sizeof *after);
    mark_reachable(code, sync_point, false, after_sync);
    mark_reachable(code, pc, false, after);
    bool has_work = code->instructions[pc].step != STEP_EXIT;
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        enum step step = code->instructions[i].step;
        has_work |= after[i] && (step == STEP_STORE || step == STEP_ATOMIC || step == STEP_CALL ||
                                 step == STEP_BARRIER);
    }
    bool is_beyond = has_work && after_sync[pc] && !after[sync_point];
    free(after);
    free(after_sync);
    return is_beyond;
}

bool is_same_source(const struct ptx_location *a, const struct ptx_location *b) {
    for (; a && b; a = a->inlined_at, b = b->inlined_at)
        if (a->line != b->line || a->column != b->column)
            return false;
    return a == b;
}

// Marks the addresses that were rounded down to their word, by `& ~3` or by taking off `& 2`.
static bool *find_rounded_addresses(const struct kernel_code *code) {
    bool *is_rounded = must_allocate(code->value_count, sizeof *is_rounded);
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        const struct instruction *instruction = &code->instructions[pc];
        const uint32_t *operands = instruction->operand_values;
        const struct value *mask = &code->values[operands[1]];
        enum ptx_opcode opcode = instruction->ptx->opcode;
        bool rounds = opcode == PTX_AND && mask->kind == VALUE_CONSTANT && mask->width == 8 &&
                      (mask->number >= -(uint64_t)4 || mask->number == 2 || mask->number == 3);
        bool passes_on = opcode == PTX_SUB || opcode == PTX_MOV || opcode == PTX_CVTA;
        is_rounded[instruction->result_values[0]] |=
            rounds || (passes_on && (is_rounded[operands[0]] || is_rounded[operands[1]]));
    }
    return is_rounded;
}

// The rounding is out of sight if the address is a constant, or has gone through a call. So any
// swap or load of libcu++'s atomics may be such a one, and so may a swap that was not inlined.
static bool may_be_subword(const struct instruction *access, const bool *is_rounded) {
    const struct ptx_location *location = access->ptx->location;
    bool is_of_cuda_atomic = location && location->file && strstr(location->file, "/__atomic/");
    bool swaps = access->step == STEP_ATOMIC && access->ptx->mode == PTX_MODE_CAS;
    bool may_be_rounded = is_rounded[access->operand_values[0]] ||
                          (is_of_cuda_atomic && access->is_strong) ||
                          (swaps && access->function != 0);
    return access->bytes == 4 && (swaps || access->step == STEP_LOAD) && may_be_rounded;
}

// nvcc widens a load of three floats to four. The bytes of a result that nobody uses are not read.
static void find_unused_bytes(const struct kernel_code *code, struct instruction *load) {
    unsigned element = load->bytes / load->result_count;
    uint64_t unused = 0;
    for (int i = 0; i < load->result_count && load->is_result_used; i++)
        if (code->values[load->result_values[i]].users == 0)
            unused |= low_bits(element) << i * element;
    for (unsigned byte = 0; byte < 64; byte += load->bytes)
        load->unused_bytes |= unused << byte;
}

// The width of the register that a load or a store moves, or 0 if it moves several.
static unsigned sole_width(const struct kernel_code *code, const struct instruction *access) {
    uint32_t moved =
        access->step == STEP_LOAD ? access->result_values[0] : access->operand_values[1];
    return access->result_count + access->operand_count == 2 ? code->values[moved].width : 0;
}

static void classify_move(const struct kernel_code *code, struct instruction *access) {
    unsigned width = sole_width(code, access);
    bool extends_sign =
        access->step == STEP_LOAD && access->bytes < 4 && ptx_type_is_signed(access->ptx->types[0]);
    access->moves_register = width && width == access->bytes;
    access->is_simple =
        has_avx2() && !access->is_strong && width == 4 && access->bytes <= 4 && !extends_sign;
    access->is_call_slot =
        access->moves_register && is_of_a_call(code, access) && access->offset % access->bytes == 0;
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
            bool stores_data = instruction->step == STEP_STORE && !instruction->is_strong;
            for (int i = -1; steers && !stores_data && i < instruction->operand_count; i++) {
                struct value *value = &code->values[i < 0 ? instruction->guard_value
                                                          : instruction->operand_values[i]];
                changed |= !value->steers;
                value->steers = true;
            }
        }
    }
}

bool is_fence(const struct instruction *instruction) {
    return instruction->step == STEP_FENCE ||
           (is_access(instruction) && instruction->ptx->semantics >= PTX_ACQUIRE);
}

bool is_counted_barrier(const struct kernel_code *code, const struct instruction *instruction) {
    const struct value *count = &code->values[instruction->operand_values[1]];
    return instruction->step == STEP_BARRIER && (count->kind != VALUE_CONSTANT || count->number);
}

static bool is_plain_barrier(const struct kernel_code *code,
                             const struct instruction *instruction) {
    const struct value *number = &code->values[instruction->operand_values[0]];
    return waits_for_whole_block(code, instruction) && number->kind == VALUE_CONSTANT &&
           number->number == 0 && !instruction->result_count &&
           !(instruction->ptx->flags & PTX_MOD_ARRIVE);
}

static void note_interaction(struct kernel_code *code, const struct instruction *instruction) {
    const struct ptx_instruction *ptx = instruction->ptx;
    bool learns = instruction->is_result_used && instruction->is_strong;
    bool may_lock = learns && (ptx->mode == PTX_MODE_CAS || ptx->mode == PTX_MODE_EXCH);
    code->has_sync_points |=
        instruction->step == STEP_BARRIER || instruction->step == STEP_COLLECTIVE;
    code->has_fences |= is_fence(instruction);
    code->has_float_atomics |= instruction->step == STEP_ATOMIC && ptx_type_is_float(ptx->types[0]);
    code->has_async_copies |= ptx->opcode == PTX_CP;
    code->needs_serial_blocks |=
        is_fence(instruction) || may_lock || instruction->step == STEP_MBARRIER ||
        is_counted_barrier(code, instruction) || (learns && instruction->space != PTX_SHARED) ||
        (instruction->builtin && instruction->builtin != BUILTIN_ASSERT);
    code->prints |= instruction->builtin == BUILTIN_PRINTF;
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

// How deep it may recurse depends on a limit that the program can change.
static bool is_repeatable(const struct kernel_code *code) {
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        const struct instruction *instruction = &code->instructions[pc];
        if (instruction->step == STEP_CLOCK || instruction->step == STEP_TEXTURE ||
            (instruction->builtin && instruction->builtin != BUILTIN_ASSERT))
            return false;
    }
    for (uint32_t i = 1; i < code->value_count; i++)
        if (code->values[i].kind == VALUE_SPECIAL && code->values[i].number == PTX_GRIDID)
            return false;
    return !code->may_recurse;
}

void classify(struct kernel_code *code) {
    bool *is_rounded = find_rounded_addresses(code);
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        struct instruction *instruction = &code->instructions[pc];
        for (int i = 0; i < instruction->result_count; i++)
            instruction->is_result_used |= code->values[instruction->result_values[i]].users > 0;
        instruction->is_strong =
            instruction->step == STEP_ATOMIC ||
            (is_access(instruction) && instruction->ptx->semantics != PTX_WEAK);
        instruction->may_be_subword |= may_be_subword(instruction, is_rounded);
        if (instruction->step == STEP_LOAD)
            find_unused_bytes(code, instruction);
        if (instruction->step == STEP_LOAD || instruction->step == STEP_STORE)
            classify_move(code, instruction);
        if (is_access(instruction) && instruction->space != PTX_LOCAL &&
            !instruction->is_call_slot && has_avx2()) {
            instruction->address_width = code->values[instruction->operand_values[0]].width;
            instruction->shape_guess = code->access_count++;
        }
        instruction->is_plain_barrier = is_plain_barrier(code, instruction);
        note_interaction(code, instruction);
    }
    free(is_rounded);
    mark_steering(code);

    uint8_t *state = must_allocate(code->function_count, sizeof *state);
    code->may_recurse = calls_itself(code, 0, state);
    free(state);
    code->is_repeatable = is_repeatable(code);
}
