/* The video instructions, for one lane: on a whole register, on its two halves or on its four
 * bytes. Selectors such as a.b0, and .sat on a whole register, are not supported; CUDA's SIMD
 * intrinsics use neither. */
#include "vgpu/alu/lane.h"

/* The last two types are those of a and b. vset has no type for its result. */
static int64_t field(const struct lane *lane, int operand, unsigned position, unsigned width) {
    const enum ptx_type *types = lane->instruction->types;
    bool is_signed = ptx_type_is_signed(types[operand + (types[2] != PTX_NO_TYPE)]);
    return (int64_t)extend((operand ? lane->b : lane->a) >> position, width, is_signed);
}

static int64_t operate(const struct lane *lane, unsigned position, unsigned width) {
    int64_t a = field(lane, 0, position, width), b = field(lane, 1, position, width);
    // clang-format off
    switch (lane->instruction->opcode) {
    case PTX_VADD: case PTX_VADD2: case PTX_VADD4:
        return a + b;
    case PTX_VSUB: case PTX_VSUB2: case PTX_VSUB4:
        return a - b;
    case PTX_VABSDIFF: case PTX_VABSDIFF2: case PTX_VABSDIFF4:
        return a < b ? b - a : a - b;
    case PTX_VMIN: case PTX_VMIN2: case PTX_VMIN4:
        return a < b ? a : b;
    case PTX_VMAX: case PTX_VMAX2: case PTX_VMAX4:
        return a > b ? a : b;
    case PTX_VAVRG2: case PTX_VAVRG4: /* halves round away from zero */
        return (a + b + (a + b >= 0)) >> 1;
    default:
        return alu_integers_compare(lane->instruction->comparison, a, b);
    }
    // clang-format on
}

/* The results of the fields are packed again or, with .add, are all added to c. */
static uint64_t each_field(const struct lane *lane, unsigned width) {
    uint64_t packed = 0, total = lane->c;
    for (unsigned position = 0; position < 32; position += width) {
        uint64_t result = operate(lane, position, width);
        if (has(lane, PTX_MOD_SAT))
            result = saturate((int64_t)result, width, lane->is_signed);
        packed |= (result & low_bits(width)) << position;
        total += result;
    }
    return lane->instruction->mode == PTX_MODE_ADD ? total : packed;
}

static uint64_t on_bytes(struct lane *lane) {
    return each_field(lane, 8);
}

static uint64_t on_halves(struct lane *lane) {
    return each_field(lane, 16);
}

static uint64_t on_whole(struct lane *lane) {
    return each_field(lane, 32);
}

const struct definition alu_video[] = {
    {PTX_VADD, TYPES_32, "012", on_whole, 0},
    {PTX_VSUB, TYPES_32, "012", on_whole, 0},
    {PTX_VABSDIFF, TYPES_32, "012", on_whole, 0},
    {PTX_VMIN, TYPES_32, "012", on_whole, 0},
    {PTX_VMAX, TYPES_32, "012", on_whole, 0},
    {PTX_VSET, TYPES_32, "u01", on_whole, 0},
    {PTX_VADD2, TYPES_32, "012u", on_halves, PTX_MOD_SAT},
    {PTX_VSUB2, TYPES_32, "012u", on_halves, PTX_MOD_SAT},
    {PTX_VABSDIFF2, TYPES_32, "012u", on_halves, PTX_MOD_SAT},
    {PTX_VMIN2, TYPES_32, "012u", on_halves, PTX_MOD_SAT},
    {PTX_VMAX2, TYPES_32, "012u", on_halves, PTX_MOD_SAT},
    {PTX_VAVRG2, TYPES_32, "012u", on_halves, PTX_MOD_SAT},
    {PTX_VSET2, TYPES_32, "u01u", on_halves, 0},
    {PTX_VADD4, TYPES_32, "012u", on_bytes, PTX_MOD_SAT},
    {PTX_VSUB4, TYPES_32, "012u", on_bytes, PTX_MOD_SAT},
    {PTX_VABSDIFF4, TYPES_32, "012u", on_bytes, PTX_MOD_SAT},
    {PTX_VMIN4, TYPES_32, "012u", on_bytes, PTX_MOD_SAT},
    {PTX_VMAX4, TYPES_32, "012u", on_bytes, PTX_MOD_SAT},
    {PTX_VAVRG4, TYPES_32, "012u", on_bytes, PTX_MOD_SAT},
    {PTX_VSET4, TYPES_32, "u01u", on_bytes, 0},
    {0},
};
