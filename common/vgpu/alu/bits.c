/* Moves, logic, shifts and bit fields, for one lane. */
#include "vgpu/alu/lane.h"

#define NOT_FOUND 0xffffffffu

static uint64_t move(struct lane *lane) {
    return lane->a;
}

static uint64_t bitwise_and(struct lane *lane) {
    return lane->a & lane->b;
}

static uint64_t bitwise_or(struct lane *lane) {
    return lane->a | lane->b;
}

static uint64_t bitwise_xor(struct lane *lane) {
    return lane->a ^ lane->b;
}

static uint64_t bitwise_not(struct lane *lane) {
    return ~lane->a;
}

static uint64_t logical_not(struct lane *lane) {
    return lane->a == 0;
}

/* d is the truth table of a function of a, b and c. */
static uint64_t any_logic(struct lane *lane) {
    uint64_t result = 0;
    for (int row = 0; row < 8; row++)
        if (lane->d >> row & 1)
            result |= (row & 4 ? lane->a : ~lane->a) & (row & 2 ? lane->b : ~lane->b) &
                      (row & 1 ? lane->c : ~lane->c);
    return result;
}

static uint64_t shift_left(struct lane *lane) {
    return lane->b < 64 ? lane->a << lane->b : 0;
}

static uint64_t shift_right(struct lane *lane) {
    return (uint64_t)(number_of(lane->a, lane->is_signed) >> (lane->b < 64 ? lane->b : 64));
}

/* A count of bits: .clamp limits it to 32, and .wrap takes it modulo 32. */
static unsigned bit_count(const struct lane *lane, uint64_t count) {
    return !has(lane, PTX_MOD_CLAMP) ? count % 32 : count < 32 ? count : 32;
}

static uint64_t funnel_shift(struct lane *lane) {
    uint64_t both = lane->b << 32 | (uint32_t)lane->a;
    unsigned count = bit_count(lane, lane->c);
    return lane->instruction->mode == PTX_MODE_LEFT ? both << count >> 32 : both >> count;
}

static uint64_t bit_mask(struct lane *lane) {
    return low_bits(bit_count(lane, lane->b)) << bit_count(lane, lane->a);
}

static uint64_t extend_field(struct lane *lane) {
    unsigned width = bit_count(lane, lane->b);
    return width ? extend(lane->a, width, lane->is_signed) : 0;
}

static unsigned significant_bits(uint64_t bits) {
    return bits ? 64 - __builtin_clzll(bits) : 0;
}

static uint64_t count_ones(struct lane *lane) {
    return __builtin_popcountll(lane->a);
}

static uint64_t count_leading_zeros(struct lane *lane) {
    return lane->width - significant_bits(lane->a);
}

static uint64_t find_highest(struct lane *lane) {
    unsigned count = significant_bits(number_of(lane->a, lane->is_signed) < 0 ? ~lane->a : lane->a);
    return count == 0 ? NOT_FOUND : has(lane, PTX_MOD_SHIFTAMT) ? lane->width - count : count - 1;
}

/* The c-th set bit of a, counting from bit b upward, or downward if c is negative. */
static uint64_t find_nth_set(struct lane *lane) {
    int64_t offset = (int32_t)lane->c, step = offset < 0 ? -1 : 1, left = offset * step;
    for (uint64_t position = lane->b; position < 32; position += step) {
        if ((lane->a >> position & 1) && --left <= 0)
            return position;
        if (offset == 0)
            break;
    }
    return NOT_FOUND;
}

static uint64_t reverse(struct lane *lane) {
    uint64_t result = 0;
    for (unsigned i = 0; i < lane->width; i++)
        result = result << 1 | (lane->a >> i & 1);
    return result;
}

static uint64_t extract_field(struct lane *lane) {
    unsigned position = lane->b & 0xff, length = lane->c & 0xff;
    __int128 shifted = number_of(lane->a, lane->is_signed) >> (position < 64 ? position : 64);
    return length ? extend((uint64_t)shifted, length < 64 ? length : 64, lane->is_signed) : 0;
}

static uint64_t insert_field(struct lane *lane) {
    unsigned position = lane->c & 0xff, length = lane->d & 0xff;
    if (position >= lane->width)
        return lane->b;
    uint64_t field = low_bits(length) << position;
    return (lane->b & ~field) | (lane->a << position & field);
}

/* Which of the eight source bytes becomes byte `i` of the result. 8 more asks for its sign. */
static unsigned byte_selector(enum ptx_mode mode, unsigned control, unsigned i) {
    unsigned start = control & 3;
    switch (mode) {
    case PTX_MODE_F4E:
        return start + i;
    case PTX_MODE_B4E:
        return (start - i) & 7;
    case PTX_MODE_RC8:
        return start;
    case PTX_MODE_ECL:
        return i > start ? i : start;
    case PTX_MODE_ECR:
        return i < start ? i : start;
    case PTX_MODE_RC16:
        return 2 * (start & 1) + (i & 1);
    default:
        return control >> 4 * i & 15;
    }
}

static uint64_t permute(struct lane *lane) {
    uint64_t source = lane->b << 32 | (uint32_t)lane->a, result = 0;
    for (unsigned i = 0; i < 4; i++) {
        unsigned selector = byte_selector(lane->instruction->mode, lane->c, i);
        uint64_t byte = source >> 8 * (selector & 7) & 0xff;
        result |= (selector & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
}

enum { CLAMP_OR_WRAP = PTX_MOD_CLAMP | PTX_MOD_WRAP };

const struct definition alu_bits[] = {
    {PTX_MOV, TYPES_PRED | TYPES_INTEGER | TYPES_FLOAT, "00", move, 0},
    {PTX_AND, TYPES_PRED | TYPES_INTEGER, "000", bitwise_and, 0},
    {PTX_OR, TYPES_PRED | TYPES_INTEGER, "000", bitwise_or, 0},
    {PTX_XOR, TYPES_PRED | TYPES_INTEGER, "000", bitwise_xor, 0},
    {PTX_NOT, TYPES_PRED | TYPES_INTEGER, "00", bitwise_not, 0},
    {PTX_CNOT, TYPES_INTEGER, "00", logical_not, 0},
    {PTX_LOP3, TYPES_32, "0000u", any_logic, 0},
    {PTX_SHL, TYPES_INTEGER, "00u", shift_left, 0},
    {PTX_SHR, TYPES_INTEGER, "00u", shift_right, 0},
    {PTX_SHF, TYPES_32, "000u", funnel_shift, CLAMP_OR_WRAP},
    {PTX_BMSK, TYPES_32, "0uu", bit_mask, CLAMP_OR_WRAP},
    {PTX_SZEXT, TYPES_32, "00u", extend_field, CLAMP_OR_WRAP},
    {PTX_POPC, TYPES_32 | TYPES_64, "u0", count_ones, 0},
    {PTX_CLZ, TYPES_32 | TYPES_64, "u0", count_leading_zeros, 0},
    {PTX_BFIND, TYPES_32 | TYPES_64, "u0", find_highest, PTX_MOD_SHIFTAMT},
    {PTX_FNS, TYPES_32, "00uu", find_nth_set, 0},
    {PTX_BREV, TYPES_32 | TYPES_64, "00", reverse, 0},
    {PTX_BFE, TYPES_32 | TYPES_64, "00uu", extract_field, 0},
    {PTX_BFI, TYPES_32 | TYPES_64, "000uu", insert_field, 0},
    {PTX_PRMT, TYPES_32, "0000", permute, 0},
    {0},
};
