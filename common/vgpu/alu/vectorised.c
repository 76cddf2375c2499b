/* Chooses a whole-warp shortcut for an instruction. A shortcut knows only the plain form, so
 * narrow operands, .ftz, .sat and directed rounding are dealt with around it. */
#include "vgpu/alu/shortcuts.h"
#include "vgpu/octets.h"

#include <stddef.h>

enum {
    SINGLE_EXPONENT = 0x7f800000,
    SINGLE_FRACTION = 0x007fffff,
    SINGLE_SMALLEST_NORMAL = 0x00800000
};

/* A comparison, as another with its operands swapped or its result inverted. */
struct rewriting {
    enum ptx_comparison comparison;
    bool swapped, inverted;
};

static const struct rewriting integer_rewritings[PTX_NAN + 1] = {
    [PTX_EQ] = {PTX_EQ, false, false}, [PTX_NE] = {PTX_EQ, false, true},
    [PTX_GT] = {PTX_GT, false, false}, [PTX_LE] = {PTX_GT, false, true},
    [PTX_LT] = {PTX_GT, true, false},  [PTX_GE] = {PTX_GT, true, true}};

static const struct rewriting float_rewritings[PTX_NAN + 1] = {
    [PTX_EQ] = {PTX_EQ, false, false},   [PTX_NEU] = {PTX_EQ, false, true},
    [PTX_GT] = {PTX_GT, false, false},   [PTX_LEU] = {PTX_GT, false, true},
    [PTX_LT] = {PTX_GT, true, false},    [PTX_GEU] = {PTX_GT, true, true},
    [PTX_GE] = {PTX_GE, false, false},   [PTX_LTU] = {PTX_GE, false, true},
    [PTX_LE] = {PTX_GE, true, false},    [PTX_GTU] = {PTX_GE, true, true},
    [PTX_NUM] = {PTX_NUM, false, false}, [PTX_NAN] = {PTX_NUM, false, true}};

static bool is_narrow(enum ptx_type type) {
    return is_among(type, TYPES_8 | TYPES_16);
}

static enum ptx_type widened(enum ptx_type type) {
    return !is_narrow(type) ? type : ptx_type_is_signed(type) ? PTX_S32 : PTX_U32;
}

/* The type as which an operand is read, which for cvt may be narrower than its register. */
static enum ptx_type read_type(const struct alu_operation *operation, int operand) {
    const struct ptx_instruction *instruction = operation->instruction;
    return instruction->opcode == PTX_CVT ? instruction->types[1]
                                          : operation->operand_types[operand];
}

AVX2 static void flush(union lanes *to, const union lanes *from) {
    for (int i = 0; i < WARP_SIZE; i++)
        to->u32[i] = from->u32[i] & (from->u32[i] & SINGLE_EXPONENT ? ~0 : ~SINGLE_FRACTION);
}

AVX2 static void widen(union lanes *restrict to, const union lanes *from, enum ptx_type type) {
    uint32_t mask = low_bits(8 * ptx_type_bytes(type));
    uint32_t sign = ptx_type_is_signed(type) ? mask / 2 + 1 : 0;
    for (int i = 0; i < WARP_SIZE; i++)
        to->u32[i] = ((from->u32[i] & mask) ^ sign) - sign;
}

AVX2 static void clamp_to_unit(union lanes *lanes) {
    for (int i = 0; i < WARP_SIZE; i++)
        lanes->f32[i] = lanes->f32[i] > 1 ? 1 : lanes->f32[i] > 0 ? lanes->f32[i] : 0;
}

AVX2 static bool holds_smallest_normal(const union lanes *lanes) {
    uint32_t found = 0;
    for (int i = 0; i < WARP_SIZE; i++)
        found |= (lanes->u32[i] & INT32_MAX) == SINGLE_SMALLEST_NORMAL;
    return found;
}

INLINE bool call_shortcut(alu_shortcut *shortcut, const struct alu_operation *operation,
                          union lanes *result, const union lanes *const operands[]) {
    int last = operation->operand_count - 1;
    return shortcut(operation, result, operands[0], operands[last > 0], operands[last > 1 ? 2 : 0],
                    operands[last]);
}

static void run_plain(const struct alu_operation *operation, union lanes *const results[],
                      const union lanes *const operands[]) {
    call_shortcut(operation->vectorised, operation, results[0], operands);
}

/* expf() rounds down once, so this is warm, and fesetround() would also reload the x87 unit. */
AVX2 INLINE bool run_rounded(const struct alu_operation *operation, union lanes *result,
                             const union lanes *const operands[]) {
    static const unsigned modes[] = {
        [PTX_RZ] = _MM_ROUND_TOWARD_ZERO, [PTX_RM] = _MM_ROUND_DOWN, [PTX_RP] = _MM_ROUND_UP};
    if (!is_directed(operation->instruction->rounding))
        return call_shortcut(operation->vectorised, operation, result, operands);
    unsigned usual = _mm_getcsr();
    _mm_setcsr(usual | modes[operation->instruction->rounding]);
    bool is_finite = call_shortcut(operation->vectorised, operation, result, operands);
    _mm_setcsr(usual);
    return is_finite;
}

AVX2 static void run_adjusted(const struct alu_operation *operation, union lanes *const results[],
                              const union lanes *const operands[]) {
    const struct ptx_instruction *instruction = operation->instruction;
    bool flushes = instruction->flags & PTX_MOD_FTZ;
    union lanes copies[ALU_MAX_OPERANDS];
    const union lanes *adjusted[ALU_MAX_OPERANDS] = {0};
    for (int i = 0; i < operation->operand_count; i++) {
        enum ptx_type type = read_type(operation, i);
        adjusted[i] = &copies[i];
        if (is_narrow(type))
            widen(&copies[i], operands[i], type);
        else if (flushes && type == PTX_F32)
            flush(&copies[i], operands[i]);
        else
            adjusted[i] = operands[i];
    }

    run_rounded(operation, results[0], adjusted);
    if (instruction->flags & PTX_MOD_SAT)
        clamp_to_unit(results[0]);
    if (flushes && operation->result_types[0] == PTX_F32) {
        flush(results[0], results[0]);
        /* It may have been rounded up from a subnormal, which only the definition can tell. */
        if (holds_smallest_normal(results[0]))
            alu_run_lanes(operation, results, adjusted);
    }
}

/* Whether a lane holds a subnormal float, or the smallest normal one. */
AVX2 INLINE bool holds_tiny(const union lanes *lanes) {
    __m256i least = _mm256_set1_epi32(-1), limit = _mm256_set1_epi32(2 * SINGLE_SMALLEST_NORMAL);
    for (int i = 0; i < OCTETS; i++) {
        __m256i doubled = _mm256_slli_epi32(((const __m256i *)lanes)[i], 1);
        least = _mm256_min_epu32(least, _mm256_sub_epi32(doubled, _mm256_set1_epi32(1)));
    }
    return ~_mm256_movemask_epi8(_mm256_cmpeq_epi32(_mm256_min_epu32(least, limit), limit));
}

/* run_adjusted() for floats. --use_fast_math puts .ftz on every such instruction, and there is
 * rarely anything to flush. */
WARP_FUNCTION(adjust_floats) {
    unsigned flags = operation->instruction->flags;
    int count = operation->operand_count;
    const union lanes *operands[ALU_MAX_OPERANDS] = {x, y, z};
    union lanes plain;
    bool is_finite = run_rounded(operation, &plain, operands);
    if (flags & PTX_MOD_FTZ && (holds_tiny(&plain) || holds_tiny(x) ||
                                (count > 1 && holds_tiny(y)) || (count > 2 && holds_tiny(z)))) {
        run_adjusted(operation, &result, operands);
        return false;
    }
    if (flags & PTX_MOD_SAT)
        clamp_to_unit(&plain);
    copy_lanes(result, &plain, sizeof(float));
    return is_finite;
}

static void run_direct(const struct alu_operation *operation, union lanes *const results[],
                       const union lanes *const operands[]) {
    call_shortcut(operation->direct, operation, results[0], operands);
}

static bool is_all_floats(const struct alu_operation *operation) {
    for (int i = 0; i < operation->operand_count; i++)
        if (read_type(operation, i) != PTX_F32)
            return false;
    return operation->result_types[0] == PTX_F32 && operation->operand_count <= 3;
}

/* Whether a shortcut for the plain form of this operation can stand in for it. */
static bool is_adjustable(const struct alu_operation *operation) {
    const struct ptx_instruction *instruction = operation->instruction;
    enum ptx_type type = instruction->types[0], source = instruction->types[1];
    unsigned allowed = PTX_MOD_APPROX | PTX_MOD_FULL | PTX_MOD_WRAP;
    if (type == PTX_F32)
        allowed |= PTX_MOD_FTZ | PTX_MOD_SAT;
    else if (source == PTX_F32 && !ptx_type_is_float(type))
        allowed |= PTX_MOD_FTZ;
    if ((instruction->flags & ~allowed) || operation->result_count != 1 ||
        instruction->rounding == PTX_RNA)
        return false;
    for (int i = 0; i < operation->operand_count; i++)
        if (!operation->operands[i] || operation->operands[i]->negated)
            return false;

    if (instruction->opcode == PTX_SETP)
        return operation->operand_count == 2;
    if (instruction->opcode != PTX_CVT)
        return !is_narrow(type) || instruction->mode != PTX_MODE_HI;
    return operation->operand_count == 1 && operation->result_types[0] == type &&
           (ptx_type_bytes(operation->operand_types[0]) == 8) == (ptx_type_bytes(source) == 8) &&
           !(is_narrow(type) && ptx_type_is_float(source));
}

static const struct shortcut *find_shortcut(const struct ptx_instruction *instruction,
                                            enum ptx_comparison comparison) {
    static const struct shortcut *const tables[] = {alu_common_shortcuts, alu_arithmetic_shortcuts,
                                                    alu_half_shortcuts, alu_predicate_shortcuts};
    enum ptx_type type = instruction->types[0];
    /* The whole product of two narrow integers is the low half of that of two wide ones. */
    enum ptx_mode mode =
        is_narrow(type) && instruction->mode == PTX_MODE_WIDE ? PTX_MODE_LO : instruction->mode;
    enum ptx_rounding rounding =
        instruction->rounding >= PTX_RNI ? instruction->rounding : PTX_NO_ROUNDING;

    for (size_t i = 0; i < sizeof tables / sizeof tables[0]; i++)
        for (const struct shortcut *row = tables[i]; row->run; row++)
            if (row->opcode == instruction->opcode && is_among(widened(type), row->types) &&
                row->mode == mode && row->comparison == comparison && row->rounding == rounding &&
                (!row->source_types || is_among(widened(instruction->types[1]), row->source_types)))
                return row;
    return NULL;
}

/* The caller vouches for narrow operands. */
static void skip_adjustments(struct alu_operation *operation) {
    const struct ptx_instruction *instruction = operation->instruction;
    if (instruction->flags & (PTX_MOD_FTZ | PTX_MOD_SAT) || is_directed(instruction->rounding))
        return;
    operation->run = run_plain;
    operation->direct = operation->operand_count <= 3 ? operation->vectorised : NULL;
}

void alu_vectorise(struct alu_operation *operation) {
    if (!has_avx2() || !is_adjustable(operation))
        return;
    const struct ptx_instruction *instruction = operation->instruction;
    const struct rewriting *rewritings =
        ptx_type_is_float(instruction->types[0]) ? float_rewritings : integer_rewritings;
    struct rewriting rewriting = rewritings[instruction->comparison];
    const struct shortcut *shortcut = find_shortcut(instruction, rewriting.comparison);
    if (!shortcut)
        return;

    operation->swapped = rewriting.swapped;
    operation->inverted = rewriting.inverted ? ~0u : 0;
    operation->vectorised = shortcut->run;
    operation->run = run_adjusted;
    if (!is_narrow(read_type(operation, 0)) || shortcut->ignores_high_bits)
        skip_adjustments(operation);
    if (operation->run == run_adjusted && is_all_floats(operation)) {
        operation->direct = adjust_floats;
        operation->run = run_direct;
    }
}

alu_shortcut *alu_plain_shortcut(enum ptx_opcode opcode, enum ptx_type type) {
    const struct ptx_instruction instruction = {.opcode = opcode, .types = {type}};
    return has_avx2() ? find_shortcut(&instruction, instruction.comparison)->run : NULL;
}

void alu_assume_width(struct alu_operation *operation, unsigned bits) {
    if (operation->run != run_adjusted)
        return;
    enum ptx_type type = read_type(operation, 0);
    if (bits + ptx_type_is_signed(type) <= 8 * ptx_type_bytes(type))
        skip_adjustments(operation);
}
