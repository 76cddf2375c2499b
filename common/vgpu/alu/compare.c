/* Comparison and selection, for one lane. */
#include "vgpu/alu/float.h"
#include "vgpu/alu/lane.h"

enum order { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

/* The orders in which each comparison holds. */
static const unsigned holds_when[] = {
    [PTX_EQ] = EQUAL,
    [PTX_NE] = LESS | GREATER,
    [PTX_LT] = LESS,
    [PTX_LE] = LESS | EQUAL,
    [PTX_GT] = GREATER,
    [PTX_GE] = GREATER | EQUAL,
    [PTX_EQU] = UNORDERED | EQUAL,
    [PTX_NEU] = UNORDERED | LESS | GREATER,
    [PTX_LTU] = UNORDERED | LESS,
    [PTX_LEU] = UNORDERED | LESS | EQUAL,
    [PTX_GTU] = UNORDERED | GREATER,
    [PTX_GEU] = UNORDERED | GREATER | EQUAL,
    [PTX_NUM] = LESS | EQUAL | GREATER,
    [PTX_NAN] = UNORDERED,
};

bool alu_integers_compare(enum ptx_comparison comparison, __int128 a, __int128 b) {
    return holds_when[comparison] & (a < b ? LESS : a > b ? GREATER : EQUAL);
}

static bool compare(const struct lane *lane, enum ptx_type type) {
    enum ptx_comparison comparison = lane->instruction->comparison;
    if (!ptx_type_is_float(type)) {
        bool is_signed = ptx_type_is_signed(type);
        return alu_integers_compare(comparison, number_of(lane->a, is_signed),
                                    number_of(lane->b, is_signed));
    }
    double a = alu_real_operand(lane, lane->a, type), b = alu_real_operand(lane, lane->b, type);
    return holds_when[comparison] & (a < b ? LESS : a > b ? GREATER : a == b ? EQUAL : UNORDERED);
}

/* Applies .and, .or or .xor with the predicate c. Without one, c is false. */
static bool combine(const struct lane *lane, bool truth) {
    enum ptx_mode mode = lane->instruction->mode;
    return mode == PTX_MODE_AND  ? truth && lane->c
           : mode == PTX_MODE_OR ? truth || lane->c
                                 : truth != lane->c;
}

static uint64_t set_predicate(struct lane *lane) {
    bool truth = compare(lane, lane->type);
    lane->flag = combine(lane, !truth);
    return combine(lane, truth);
}

static uint64_t set(struct lane *lane) {
    if (!combine(lane, compare(lane, lane->source_type)))
        return 0;
    return ptx_type_is_float(lane->type) ? alu_float_bits(1, lane->type, PTX_RN) : ~0ull;
}

static uint64_t select_by_predicate(struct lane *lane) {
    return lane->c ? lane->a : lane->b;
}

static uint64_t select_by_sign(struct lane *lane) {
    bool take_a = lane->source_type == PTX_F32 ? alu_real_operand(lane, lane->c, PTX_F32) >= 0
                                               : (int64_t)lane->c >= 0;
    return take_a ? lane->a : lane->b;
}

enum { NUMBERS = TYPES_INTEGER | TYPES_FLOAT };

const struct definition alu_compare[] = {
    {PTX_SETP, NUMBERS, "p00", set_predicate, PTX_MOD_FTZ},
    {PTX_SETP, NUMBERS, "p00p", set_predicate, PTX_MOD_FTZ},
    {PTX_SET, NUMBERS, "011", set, PTX_MOD_FTZ},
    {PTX_SET, NUMBERS, "011p", set, PTX_MOD_FTZ},
    {PTX_SELP, NUMBERS, "000p", select_by_predicate, 0},
    {PTX_SLCT, NUMBERS, "0001", select_by_sign, PTX_MOD_FTZ},
    {0},
};
