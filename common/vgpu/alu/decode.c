/* Finds the definition of an instruction, and checks its operands against it. */
#include "vgpu/alu/lane.h"

#include <stddef.h>
#include <string.h>

static enum ptx_type type_of(char letter, const struct ptx_instruction *instruction) {
    static const enum ptx_type doubled[PTX_TYPE_COUNT] = {
        [PTX_U16] = PTX_U32, [PTX_S16] = PTX_S32, [PTX_U32] = PTX_U64, [PTX_S32] = PTX_S64};
    enum ptx_type first = instruction->types[0];
    switch (letter) {
    case 'p':
        return PTX_PRED;
    case 'u':
        return PTX_U32;
    case 'w':
        return instruction->mode == PTX_MODE_WIDE ? doubled[first] : first;
    default:
        return instruction->types[letter - '0'];
    }
}

static bool fits(const struct definition *definition, const struct ptx_instruction *instruction) {
    if (definition->opcode != instruction->opcode ||
        !is_among(instruction->types[0], definition->types) ||
        strlen(definition->shape) != instruction->operand_count ||
        (instruction->flags & ~definition->flags))
        return false;
    /* A type that the shape leaves out would be a variant that we do not know. */
    for (int i = 1; i < PTX_MAX_TYPES; i++)
        if (instruction->types[i] == PTX_PRED ||
            (instruction->types[i] != PTX_NO_TYPE && !strchr(definition->shape, '0' + i)))
            return false;
    return true;
}

static const struct definition *find_definition(const struct ptx_instruction *instruction) {
    static const struct definition *const tables[] = {alu_integer, alu_bits,    alu_real,
                                                      alu_compare, alu_convert, alu_video};
    for (size_t i = 0; i < sizeof tables / sizeof tables[0]; i++)
        for (const struct definition *row = tables[i]; row->compute; row++)
            if (fits(row, instruction))
                return row;
    return NULL;
}

/* The type of the lanes that hold `operand`, or PTX_NO_TYPE if it cannot serve as a `type`. */
static enum ptx_type lanes_type(const struct ptx_instruction *instruction,
                                const enum ptx_type *register_types,
                                const struct ptx_operand *operand, enum ptx_type type) {
    if (type == PTX_NO_TYPE || type == PTX_B128 || operand->is_address ||
        (operand->negated && type != PTX_PRED))
        return PTX_NO_TYPE;
    if (operand->kind != PTX_REGISTER)
        return type;
    enum ptx_type held = register_types[operand->index];
    if ((held == PTX_PRED) != (type == PTX_PRED) || held == PTX_B128)
        return PTX_NO_TYPE;
    if (instruction->opcode == PTX_CVT && ptx_type_bytes(held) > ptx_type_bytes(type))
        return held;
    return (ptx_type_bytes(held) == 8) == (ptx_type_bytes(type) == 8) ? type : PTX_NO_TYPE;
}

static bool add_result(struct alu_operation *operation, const enum ptx_type *register_types,
                       const struct ptx_operand *result, enum ptx_type type) {
    type = lanes_type(operation->instruction, register_types, result, type);
    operation->results[operation->result_count] = result;
    operation->result_types[operation->result_count++] = type;
    return type != PTX_NO_TYPE && (result->kind == PTX_REGISTER || result->kind == PTX_SINK);
}

static bool add_operand(struct alu_operation *operation, const enum ptx_type *register_types,
                        const struct ptx_operand *operand, enum ptx_type type) {
    type = lanes_type(operation->instruction, register_types, operand, type);
    operation->operands[operation->operand_count] = operand;
    operation->operand_types[operation->operand_count++] = type;
    return type != PTX_NO_TYPE && (operand->kind == PTX_REGISTER ||
                                   operand->kind == PTX_IMMEDIATE || operand->kind == PTX_SPECIAL);
}

static void add_carry(struct alu_operation *operation) {
    enum ptx_opcode opcode = operation->instruction->opcode;
    if (opcode == PTX_ADDC || opcode == PTX_SUBC || opcode == PTX_MADC)
        operation->operand_types[operation->operand_count++] = PTX_PRED;
    if (operation->instruction->flags & PTX_MOD_CC)
        operation->result_types[operation->result_count++] = PTX_PRED;
}

bool alu_decode(const struct ptx_instruction *instruction, const enum ptx_type *register_types,
                struct alu_operation *operation) {
    const struct definition *definition = find_definition(instruction);
    if (!definition || instruction->vector != 1)
        return false;
    *operation = (struct alu_operation){
        .run = alu_run_lanes, .instruction = instruction, .compute_lane = definition->compute};

    const struct ptx_operand *written = instruction->operands;
    bool is_pair = written->kind == PTX_PAIR && instruction->opcode == PTX_SETP;
    for (int i = 0; i < 1 + is_pair; i++)
        if (!add_result(operation, register_types, is_pair ? &written->elements[i] : written,
                        type_of(definition->shape[0], instruction)))
            return false;
    for (uint32_t i = 1; i < instruction->operand_count; i++)
        if (!add_operand(operation, register_types, &written[i],
                         type_of(definition->shape[i], instruction)))
            return false;
    add_carry(operation);
    alu_vectorise(operation);
    return true;
}
