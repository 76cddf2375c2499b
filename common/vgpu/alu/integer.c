/* Integer arithmetic, for one lane. */
#include "vgpu/alu/lane.h"

static __int128 number(const struct lane *lane, uint64_t bits) {
    return number_of(bits, lane->is_signed);
}

/* x + y + carry, which also sets the lane's carry. */
static uint64_t sum(struct lane *lane, uint64_t x, uint64_t y, bool carry) {
    uint64_t mask = low_bits(lane->width);
    unsigned __int128 total = (unsigned __int128)(x & mask) + (y & mask) + carry;
    lane->flag = total >> lane->width;
    return (uint64_t)total;
}

static uint64_t saturated_sum(uint64_t x, uint64_t y) {
    return saturate((__int128)(int32_t)x + (int32_t)y, 32, true);
}

static uint64_t add(struct lane *lane) {
    return has(lane, PTX_MOD_SAT) ? saturated_sum(lane->a, lane->b)
                                  : sum(lane, lane->a, lane->b, lane->flag);
}

/* As in the hardware, the carry of a subtraction is set when it does not borrow. */
static uint64_t subtract(struct lane *lane) {
    if (has(lane, PTX_MOD_SAT))
        return saturate(number(lane, lane->a) - number(lane, lane->b), 32, true);
    return sum(lane, lane->a, ~lane->b, lane->instruction->opcode == PTX_SUB || lane->flag);
}

static uint64_t multiply(struct lane *lane) {
    unsigned __int128 product = (unsigned __int128)number(lane, lane->a) * number(lane, lane->b);
    return (uint64_t)(lane->instruction->mode == PTX_MODE_HI ? product >> lane->width : product);
}

static uint64_t multiply_24(struct lane *lane) {
    uint64_t product = extend(lane->a, 24, lane->is_signed) * extend(lane->b, 24, lane->is_signed);
    return lane->instruction->mode == PTX_MODE_HI ? product >> 16 : product;
}

static uint64_t multiply_add(struct lane *lane) {
    uint64_t product = lane->instruction->opcode == PTX_MAD24 ? multiply_24(lane) : multiply(lane);
    if (lane->instruction->mode == PTX_MODE_WIDE)
        return product + lane->c;
    return has(lane, PTX_MOD_SAT) ? saturated_sum(product, lane->c)
                                  : sum(lane, product, lane->c, lane->flag);
}

/* PTX leaves division by zero to the machine, which gives all ones. */
static uint64_t divide(struct lane *lane) {
    return lane->b ? (uint64_t)(number(lane, lane->a) / number(lane, lane->b)) : ~0ull;
}

static uint64_t remainder_of(struct lane *lane) {
    return lane->b ? (uint64_t)(number(lane, lane->a) % number(lane, lane->b)) : ~0ull;
}

static uint64_t negate(struct lane *lane) {
    return -lane->a;
}

static uint64_t absolute(struct lane *lane) {
    return number(lane, lane->a) < 0 ? -lane->a : lane->a;
}

static uint64_t min_or_max(struct lane *lane) {
    bool a_is_less = number(lane, lane->a) < number(lane, lane->b);
    uint64_t chosen = a_is_less == (lane->instruction->opcode == PTX_MIN) ? lane->a : lane->b;
    return has(lane, PTX_MOD_RELU) && number(lane, chosen) < 0 ? 0 : chosen;
}

static uint64_t add_absolute_difference(struct lane *lane) {
    bool a_is_less = number(lane, lane->a) < number(lane, lane->b);
    return lane->c + (a_is_less ? lane->b - lane->a : lane->a - lane->b);
}

/* dp4a takes four bytes of each operand; dp2a two halves of a and two bytes of b. */
static uint64_t dot_product(struct lane *lane) {
    unsigned count = lane->instruction->opcode == PTX_DP4A ? 4 : 2, width = 32 / count;
    uint64_t bytes = lane->instruction->mode == PTX_MODE_HI ? lane->b >> 16 : lane->b;
    uint64_t total = lane->c;
    for (unsigned i = 0; i < count; i++)
        total += extend(lane->a >> i * width, width, lane->is_signed) *
                 extend(bytes >> i * 8, 8, ptx_type_is_signed(lane->source_type));
    return total;
}

const struct definition alu_integer[] = {
    {PTX_ADD, TYPES_INTEGER | TYPES_16X2, "000", add, PTX_MOD_SAT | PTX_MOD_CC},
    {PTX_ADDC, TYPES_INTEGER, "000", add, PTX_MOD_CC},
    {PTX_SUB, TYPES_INTEGER, "000", subtract, PTX_MOD_SAT | PTX_MOD_CC},
    {PTX_SUBC, TYPES_INTEGER, "000", subtract, PTX_MOD_CC},
    {PTX_MUL, TYPES_INTEGER, "w00", multiply, 0},
    {PTX_MUL24, TYPES_32, "000", multiply_24, 0},
    {PTX_MAD, TYPES_INTEGER, "w00w", multiply_add, PTX_MOD_SAT | PTX_MOD_CC},
    {PTX_MADC, TYPES_INTEGER, "0000", multiply_add, PTX_MOD_CC},
    {PTX_MAD24, TYPES_32, "0000", multiply_add, PTX_MOD_SAT},
    {PTX_DIV, TYPES_INTEGER, "000", divide, 0},
    {PTX_REM, TYPES_INTEGER, "000", remainder_of, 0},
    {PTX_NEG, TYPES_INTEGER, "00", negate, 0},
    {PTX_ABS, TYPES_INTEGER, "00", absolute, 0},
    {PTX_MIN, TYPES_INTEGER | TYPES_16X2, "000", min_or_max, PTX_MOD_RELU},
    {PTX_MAX, TYPES_INTEGER | TYPES_16X2, "000", min_or_max, PTX_MOD_RELU},
    {PTX_SAD, TYPES_INTEGER, "0000", add_absolute_difference, 0},
    {PTX_DP4A, TYPES_32, "u01u", dot_product, 0},
    {PTX_DP2A, TYPES_32, "u01u", dot_product, 0},
    {0},
};
