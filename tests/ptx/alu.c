/* Every whole-warp shortcut gives the same bits as the instruction's one-lane definition. The
 * conformance suite reaches only whichever of the two this processor runs. */
#include "text.h"
#include "vgpu/alu/lane.h"

#include <math.h>

enum { ROUNDS = 400, SKIPPED = 77 };

static const char *const integers[] = {".b16", ".u16", ".s16", ".b32", ".u32",
                                       ".s32", ".u64", ".s64", NULL};
static const char *const floats[] = {".f16", ".f16x2", ".f32", ".f64", NULL};
static const char *const numbers[] = {".u8",  ".s8",  ".u16", ".s16", ".u32", ".s32",
                                      ".u64", ".s64", ".f16", ".f32", ".f64", NULL};
static const char *const plain[] = {"", NULL};
static const char *const adjustments[] = {"", ".rz", ".rm", ".rp.ftz", ".ftz", ".sat", NULL};
static const char *const to_integral[] = {".rni", ".rzi", ".rmi", ".rmi.ftz", ".rpi", NULL};

static int shortcuts_seen;

static uint64_t next_random(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005 + 1442695040888963407;
    return state ^ state >> 29;
}

static void fill(union lanes *lanes, enum ptx_type type) {
    static const double edges[] = {0,        -0.0,     1,      -1,     2.5,         1 - 0x1p-24,
                                   0x1p-126, 0x1p-140, 0x1p31, 0x1p32, -0x1p31,     0x1p127,
                                   INFINITY, NAN,      31,     64,     1 - 0x1p-23, 0x1.000002p-126,
                                   0x1p63,   -0x1p63,  -2.5};
    for (int i = 0; i < WARP_SIZE; i++) {
        double edge = edges[next_random() % (sizeof edges / sizeof edges[0])];
        uint64_t bits = (uint64_t)((int64_t)next_random() >> next_random() % 64);
        bool is_edge = next_random() % 2;
        if (is_edge && !ptx_type_is_float(type) && edge >= -0x1p63 && edge < 0x1p63)
            bits = (uint64_t)(int64_t)edge;
        if (ptx_type_bytes(type) == 8)
            lanes->u64[i] = is_edge && type == PTX_F64 ? bits_of(edge) : bits;
        else if (is_edge && type == PTX_F32)
            lanes->f32[i] = (float)edge;
        else
            lanes->u32[i] = ptx_type_is_float(type) && next_random() % 2 ? next_random() : bits;
    }
}

static uint64_t lane_of(const union lanes *lanes, int i, enum ptx_type type) {
    if (type == PTX_PRED)
        return lanes->mask >> i & 1;
    if (type == PTX_F64 && isnan(lanes->f64[i]))
        return ~0ull;
    unsigned width = 8 * ptx_type_bytes(type);
    return width == 64 ? lanes->u64[i] : lanes->u32[i] & low_bits(width);
}

static void compare(const struct alu_operation *operation) {
    union lanes in[4], fast, slow;
    for (int i = 0; i < operation->operand_count; i++)
        fill(&in[i], operation->operand_types[i]);
    const union lanes *const operands[] = {&in[0], &in[1], &in[2], &in[3]};
    alu_run_lanes(operation, (union lanes *[]){&slow}, operands);

    /* Where it may, the result overwrites an operand. */
    enum ptx_type type = operation->result_types[0];
    bool in_place = ptx_type_bytes(type) == ptx_type_bytes(operation->operand_types[0]);
    union lanes *result = in_place ? &in[0] : &fast;
    operation->run(operation, &result, operands);
    for (int i = 0; i < WARP_SIZE; i++) {
        if (lane_of(result, i, type) != lane_of(&slow, i, type)) {
            fprintf(stderr, "%s gave %#lx, not %#lx\n", operation->instruction->spelling,
                    lane_of(result, i, type), lane_of(&slow, i, type));
            exit(EXIT_FAILURE);
        }
    }
}

static void try_instruction(const struct ptx_instruction *instruction) {
    struct alu_operation operation;
    if (!alu_decode(instruction, NULL, &operation) || operation.run == alu_run_lanes)
        return;
    shortcuts_seen++;
    for (int round = 0; round < ROUNDS; round++)
        compare(&operation);
}

/* Immediates fit any type, and the ALU is handed their lanes like any others. */
static void try_spelling(const char *spelling) {
    char text[200];
    snprintf(text, sizeof text, KERNEL("%s _, 0, 0, 0, 0;"), spelling);
    struct ptx_module *module = must_read(text);
    struct ptx_instruction instruction = module->functions->instructions[0];
    for (; instruction.operand_count > 1; instruction.operand_count--)
        try_instruction(&instruction);
    if (instruction.opcode == PTX_FMA) { /* these two have no spelling */
        instruction.operand_count = 4;
        for (instruction.opcode = PTX_FMS; instruction.opcode <= PTX_FNMA; instruction.opcode++)
            try_instruction(&instruction);
    }
    ptx_free(module);
}

static void try_all(const char *opcodes, const char *const *modifiers, const char *const *types,
                    const char *const *source_types) {
    char opcode[32], spelling[80];
    for (int used; sscanf(opcodes, "%31s%n", opcode, &used) == 1; opcodes += used)
        for (const char *const *modifier = modifiers; *modifier; modifier++)
            for (const char *const *type = types; *type; type++)
                for (const char *const *source = source_types; *source; source++) {
                    snprintf(spelling, sizeof spelling, "%s%s%s%s", opcode, *modifier, *type,
                             *source);
                    try_spelling(spelling);
                }
}

static void what_does_not_fit_is_refused(void) {
    struct ptx_module *module = must_read(
        KERNEL(".reg .b32 r; .reg .b64 d; .reg .pred p; .local .b32 v;"
               "add.s32 r, r; add.s32 r, r, d; add.s32 r, r, p; add.s32 1, r, r; add.s32 r, r, [d];"
               "add.relu.s32 r, r, r; add.f32.f16 r, r, r; mov.u64 d, v; mov.b64 d, {r, r};"
               "cvt.f32 r, r; cvt.u32.pred r, p; ld.u32 r, [d];"));
    const struct ptx_function *kernel = module->functions;
    struct alu_operation operation;
    for (uint32_t i = 0; i < kernel->instruction_count; i++)
        EXPECT(!alu_decode(&kernel->instructions[i], kernel->register_types, &operation));
    ptx_free(module);
}

int main(void) {
    what_does_not_fit_is_refused();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return SKIPPED;
    try_all("mov add sub mul.lo mul.hi mul.wide mad.lo mad.wide div rem neg abs min max and or xor "
            "not shl shr shf.l.wrap shf.r.wrap popc clz prmt bfi selp setp.eq setp.ne setp.lt "
            "setp.le setp.gt setp.ge",
            plain, integers, plain);
    try_all("add sub mul fma div rcp sqrt", adjustments, floats, plain);
    try_all(
        "mov neg abs min max copysign div.approx rsqrt.approx ex2.approx lg2.approx sin.approx "
        "cos.approx selp setp.eq setp.lt "
        "setp.le setp.gt setp.ge setp.neu setp.ltu setp.leu setp.gtu setp.geu setp.num setp.nan",
        (const char *const[]){"", ".ftz", NULL}, floats, plain);
    try_all("mov not and or xor", plain, (const char *const[]){".pred", NULL}, plain);
    try_all("cvt", adjustments, numbers, numbers);
    try_all("cvt", to_integral, numbers, floats);
    printf("%d spellings have a shortcut\n", shortcuts_seen);
    EXPECT(shortcuts_seen > 500);
    return 0;
}
