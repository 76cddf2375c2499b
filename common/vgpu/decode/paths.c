// Chooses the quickest way to run each instruction.
#include "base/alloc.h"
#include "vgpu/decode/decoder.h"

#include <stdlib.h>

static alu_shortcut *shortcut_for(alu_function *run) {
    if (run == move_32 || run == move_64 || run == move_predicate)
        return alu_plain_shortcut(PTX_MOV, run == move_32   ? PTX_B32
                                           : run == move_64 ? PTX_B64
                                                            : PTX_PRED);
    if (run == add_addresses || run == add_shared_addresses)
        return alu_plain_shortcut(PTX_ADD, run == add_addresses ? PTX_U64 : PTX_U32);
    return NULL;
}

// For each value, how many of the low bits of its lanes can be set. A pixel's byte has 8.
static uint8_t *find_widths(const struct kernel_code *code) {
    uint8_t *bits = must_allocate(code->value_count, sizeof *bits);
    for (uint32_t i = 0; i < code->value_count; i++)
        bits[i] =
            code->values[i].kind == VALUE_CONSTANT ? highest(code->values[i].number | 1) + 1 : 64;
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        const struct instruction *load = &code->instructions[pc];
        bool is_unsigned_load = load->step == STEP_LOAD && !ptx_type_is_signed(load->ptx->types[0]);
        for (int i = 0; is_unsigned_load && i < load->result_count; i++)
            if (code->values[load->result_values[i]].writers == 1)
                bits[load->result_values[i]] = 8 * load->bytes / load->result_count;
    }
    return bits;
}

// The ALU does not know the executor's own moves, nor where an operand comes from.
static void try_for_direct_call(struct instruction *instruction, const uint8_t *bits) {
    uint8_t widest = 0;
    for (int i = 0; i < instruction->operand_count; i++) {
        uint8_t own = bits[instruction->operand_values[i]];
        widest = own > widest ? own : widest;
    }
    instruction->alu.direct = shortcut_for(instruction->alu.run);
    alu_assume_width(&instruction->alu, widest);
}

static enum path path_of(const struct instruction *instruction) {
    if (instruction->step == STEP_COMPUTE && instruction->alu.direct)
        return instruction->writes_freely ? PATH_FREE : PATH_DIRECT;
    if (instruction->address_width)
        return PATH_SHAPED;
    return instruction->step == STEP_COMPUTE || is_access(instruction) ? PATH_GENERAL : PATH_NONE;
}

void choose_paths(struct kernel_code *code) {
    uint8_t *bits = find_widths(code);
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        struct instruction *instruction = &code->instructions[pc];
        if (instruction->step == STEP_COMPUTE && !instruction->alu.direct)
            try_for_direct_call(instruction, bits);
        instruction->path = path_of(instruction);
        if (!instruction->starts_basic_block && !instruction->guard_value &&
            !instruction[-1].guard_value)
            instruction->following_path = instruction->path;
    }
    free(bits);
}
