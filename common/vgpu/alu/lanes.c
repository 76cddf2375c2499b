/* Runs an instruction's definition on each lane in turn. */
#include "vgpu/alu/lane.h"

#include <fenv.h>

/* A value for each lane, whatever its type. */
typedef uint64_t column[WARP_SIZE];

static void set_rounding(enum ptx_rounding rounding) {
    fesetround(rounding == PTX_RZ   ? FE_TOWARDZERO
               : rounding == PTX_RM ? FE_DOWNWARD
               : rounding == PTX_RP ? FE_UPWARD
                                    : FE_TONEAREST);
}

static enum ptx_type unpacked(enum ptx_type type) {
    static const enum ptx_type halves[PTX_TYPE_COUNT] = {[PTX_U16X2] = PTX_U16,
                                                         [PTX_S16X2] = PTX_S16,
                                                         [PTX_F16X2] = PTX_F16,
                                                         [PTX_BF16X2] = PTX_BF16};
    return halves[type] ? halves[type] : type;
}

static void load(column values, const union lanes *lanes, enum ptx_type type, bool negated) {
    unsigned width = 8 * ptx_type_bytes(type);
    bool is_signed = ptx_type_is_signed(type);
    for (int i = 0; i < WARP_SIZE; i++)
        values[i] = width == 0    ? (lanes->mask >> i & 1) ^ negated
                    : width == 64 ? lanes->u64[i]
                                  : extend(lanes->u32[i], width, is_signed);
}

static void store(union lanes *lanes, const column values, enum ptx_type type) {
    unsigned bytes = ptx_type_bytes(type);
    if (type == PTX_PRED)
        lanes->mask = 0;
    for (int i = 0; i < WARP_SIZE; i++) {
        if (type == PTX_PRED)
            lanes->mask |= (uint32_t)(values[i] & 1) << i;
        else if (bytes == 8)
            lanes->u64[i] = values[i];
        else
            lanes->u32[i] = values[i];
    }
}

/* Only setp gives the two halves a result each. */
static uint64_t compute_halves(const struct alu_operation *operation, struct lane *lane) {
    uint64_t results[2];
    for (int i = 0; i < 2; i++) {
        struct lane half = *lane;
        half.a = extend(lane->a >> 16 * i, 16, lane->is_signed);
        half.b = extend(lane->b >> 16 * i, 16, lane->is_signed);
        if (operation->operand_types[2] != PTX_PRED)
            half.c = extend(lane->c >> 16 * i, 16, lane->is_signed);
        results[i] = operation->compute_lane(&half) & 0xffff;
    }
    lane->flag = results[1];
    return results[0] | results[1] << 16;
}

void alu_run_lanes(const struct alu_operation *operation, union lanes *const results[],
                   const union lanes *const operands[]) {
    const struct ptx_instruction *instruction = operation->instruction;
    enum { CARRY = ALU_MAX_OPERANDS - 1 };
    column in[ALU_MAX_OPERANDS] = {0}, out[ALU_MAX_RESULTS];
    for (int i = 0; i < operation->operand_count; i++) {
        const struct ptx_operand *operand = operation->operands[i];
        load(in[operand ? i : CARRY], operands[i], operation->operand_types[i],
             operand && operand->negated);
    }

    struct lane lane = {.instruction = instruction,
                        .type = unpacked(instruction->types[0]),
                        .source_type = unpacked(instruction->types[1]),
                        .is_signed = ptx_type_is_signed(instruction->types[0])};
    lane.width = lane.type == PTX_PRED ? 1 : 8 * ptx_type_bytes(lane.type);
    bool is_packed = unpacked(operation->operand_types[0]) != operation->operand_types[0] &&
                     instruction->opcode != PTX_CVT;

    if (is_directed(instruction->rounding))
        set_rounding(instruction->rounding);
    for (int i = 0; i < WARP_SIZE; i++) {
        lane.a = in[0][i];
        lane.b = in[1][i];
        lane.c = in[2][i];
        lane.d = in[3][i];
        lane.flag = in[CARRY][i];
        out[0][i] = is_packed ? compute_halves(operation, &lane) : operation->compute_lane(&lane);
        out[1][i] = lane.flag;
    }
    if (is_directed(instruction->rounding))
        set_rounding(PTX_RN);

    store(results[0], out[0], operation->result_types[0]);
    if (operation->result_count > 1)
        store(results[1], out[1], operation->result_types[1]);
}
