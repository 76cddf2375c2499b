/* Facts about PTX's types, and the value of a literal as each of them. */
#include "ptx/instruction.h"

unsigned ptx_type_bytes(enum ptx_type type) {
    static const unsigned char bytes[PTX_TYPE_COUNT] = {
        [PTX_B8] = 1,     [PTX_B16] = 2,   [PTX_B32] = 4,  [PTX_B64] = 8, [PTX_B128] = 16,
        [PTX_U8] = 1,     [PTX_U16] = 2,   [PTX_U32] = 4,  [PTX_U64] = 8, [PTX_U16X2] = 4,
        [PTX_S8] = 1,     [PTX_S16] = 2,   [PTX_S32] = 4,  [PTX_S64] = 8, [PTX_S16X2] = 4,
        [PTX_F16] = 2,    [PTX_F16X2] = 4, [PTX_BF16] = 2, [PTX_F32] = 4, [PTX_F64] = 8,
        [PTX_BF16X2] = 4, [PTX_TF32] = 4};
    return bytes[type];
}

bool ptx_type_is_signed(enum ptx_type type) {
    return type >= PTX_S8 && type <= PTX_S16X2;
}

bool ptx_type_is_float(enum ptx_type type) {
    return type >= PTX_F16 && type <= PTX_F64;
}

uint64_t ptx_immediate(const struct ptx_operand *operand, enum ptx_type type) {
    union {
        uint64_t bits;
        float f32;
        double f64;
    } written = {.bits = (uint64_t)operand->value}, used = {.bits = 0};
    bool is_integer = operand->literal != PTX_F32 && operand->literal != PTX_F64;

    if (type == PTX_PRED)
        return operand->value != 0;
    if (operand->literal == PTX_F64 && ptx_type_bytes(type) == 4)
        used.f32 = (float)written.f64;
    else if (operand->literal == PTX_F32 && type == PTX_F64)
        used.f64 = written.f32;
    else if (is_integer && type == PTX_F32)
        used.f32 = (float)operand->value;
    else if (is_integer && type == PTX_F64)
        used.f64 = (double)operand->value;
    else
        return written.bits;
    return used.bits;
}
