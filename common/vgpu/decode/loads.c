// What becomes of the values that a kernel loads, and where those that it stores come from. The
// race check needs this to tell a mistake from the compiler's doing, or from a harmless idiom.
#include "vgpu/decode/decoder.h"

#include <stdlib.h>

// How many instructions after a load are searched for a selection, and for a loop.
enum { NEARBY = 64, NOT_FAR = 2048 };

// The values that soon come of a load. `is_used` speaks only of its own straight line.
struct descendants {
    uint32_t values[32], count;
    bool is_used, may_be_discarded;
};

static bool reads_any(const struct instruction *instruction, int first_operand,
                      const struct descendants *of) {
    for (uint32_t i = 0; i < of->count; i++) {
        if (instruction->guard_value == of->values[i])
            return true;
        for (int j = first_operand; j < instruction->operand_count; j++)
            if (instruction->operand_values[j] == of->values[i])
                return true;
    }
    return false;
}

static struct descendants follow_load(const struct kernel_code *code,
                                      const struct instruction *load) {
    const struct instruction *end = code->instructions + code->instruction_count;
    struct descendants found = {0};
    bool is_own_line = true;
    for (const struct instruction *next = load;
         next < end && (is_own_line || next - load < NEARBY) && !found.is_used; next++) {
        is_own_line &= next == load || !next->starts_line;
        const struct ptx_instruction *ptx = next->ptx;
        if (next != load && !reads_any(next, 0, &found))
            continue;
        bool may_discard =
            next->step == STEP_COMPUTE &&
            (ptx->opcode == PTX_SELP ? !reads_any(next, 2, &found)
                                     : ptx->types[0] == PTX_PRED || ptx->mode == PTX_MODE_AND ||
                                           ptx->mode == PTX_MODE_OR);
        found.is_used |= is_own_line && next != load && next->step != STEP_COMPUTE;
        found.may_be_discarded |= may_discard;
        for (int i = 0; !may_discard && (next == load || next->step == STEP_COMPUTE) &&
                        i < next->result_count && found.count < 32;
             i++)
            found.values[found.count++] = next->result_values[i];
    }
    return found;
}

// Whether the load only feeds a selection, or a later loop out of which it may have been moved.
static bool may_be_speculative(const struct kernel_code *code, const struct instruction *load) {
    struct descendants found = follow_load(code, load);
    if (found.is_used || found.may_be_discarded)
        return !found.is_used;
    uint32_t own = load - code->instructions, last_use = 0;
    for (uint32_t pc = own + 1; pc < code->functions[load->function].end && pc < own + NOT_FAR;
         pc++) {
        const struct instruction *next = &code->instructions[pc];
        last_use = reads_any(next, 0, &found) ? pc : last_use;
        if (next->step == STEP_BRANCH && next->target > own && next->target <= last_use)
            return true;
    }
    return false;
}

// nvcc turns `i == 0 ? total : 0` into a load by every thread and a selection, since a variable can
// always be read. It also widens loads. What a thread did not ask for is not its mistake.
static void classify_load(const struct kernel_code *code, struct instruction *load) {
    enum value_kind base = code->values[load->operand_values[0]].kind;
    load->may_be_unwanted = load->kind == ACCESS_READ && load->space != PTX_CONST &&
                            (base == VALUE_SHARED || base == VALUE_VARIABLE) &&
                            may_be_speculative(code, load);
    unsigned element = load->bytes / load->result_count;
    uint64_t unused = 0;
    for (int i = 0; i < load->result_count && load->is_result_used; i++)
        if (code->values[load->result_values[i]].users == 0)
            unused |= low_bits(element) << i * element;
    for (unsigned byte = 0; byte < 64; byte += load->bytes)
        load->unused_bytes |= unused << byte;
}

// Marks the values that do more than decide comparisons.
static void mark_escaping(const struct kernel_code *code, bool *escapes) {
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t pc = code->instruction_count; pc-- > 0;) {
            const struct instruction *instruction = &code->instructions[pc];
            bool passes_on =
                instruction->step != STEP_COMPUTE ||
                (instruction->ptx->opcode != PTX_SETP && escapes[instruction->result_values[0]]);
            for (int i = 0; passes_on && i < instruction->operand_count; i++) {
                changed |= !escapes[instruction->operand_values[i]];
                escapes[instruction->operand_values[i]] = true;
            }
        }
    }
}

// Marks the values that are made of constants and arguments alone.
static void mark_uniform(const struct kernel_code *code, bool *is_uniform) {
    for (uint32_t i = 1; i < code->value_count; i++)
        is_uniform[i] =
            code->values[i].kind == VALUE_CONSTANT || code->values[i].kind == VALUE_ARGUMENT;
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        const struct instruction *instruction = &code->instructions[pc];
        uint32_t result = instruction->result_values[0];
        if (instruction->step != STEP_COMPUTE || code->values[result].writers != 1)
            continue;
        is_uniform[result] = true;
        for (int i = 0; i < instruction->operand_count; i++)
            is_uniform[result] &= is_uniform[instruction->operand_values[i]];
    }
}

void classify_values(struct kernel_code *code) {
    bool *escapes = new_zeros(code->value_count, sizeof *escapes);
    bool *is_uniform = new_zeros(code->value_count, sizeof *is_uniform), has_atomics = false;
    mark_escaping(code, escapes);
    mark_uniform(code, is_uniform);
    for (uint32_t pc = 0; pc < code->instruction_count; pc++)
        has_atomics |= code->instructions[pc].step == STEP_ATOMIC;
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        struct instruction *access = &code->instructions[pc];
        if (access->step == STEP_LOAD)
            classify_load(code, access);
        if (!has_atomics && is_access(access) && access->result_count + access->operand_count == 2)
            access->is_marking = access->step == STEP_LOAD ? !escapes[access->result_values[0]]
                                                           : is_uniform[access->operand_values[1]];
    }
    free(is_uniform);
    free(escapes);
}
