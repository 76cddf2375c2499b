/* cvt, for one lane. Its source may lie in a wider register, and its result is extended to fill
 * one. */
#include "vgpu/alu/float.h"
#include "vgpu/alu/lane.h"

#include <math.h>

static unsigned source_width(const struct lane *lane) {
    return 8 * ptx_type_bytes(lane->source_type);
}

static __int128 integer_source(const struct lane *lane) {
    bool is_signed = ptx_type_is_signed(lane->source_type);
    return number_of(extend(lane->a, source_width(lane), is_signed), is_signed);
}

static double round_to_integer(double value, enum ptx_rounding rounding) {
    switch (rounding) {
    case PTX_RNI:
        return nearbyint(value);
    case PTX_RZI:
        return trunc(value);
    case PTX_RMI:
        return floor(value);
    case PTX_RPI:
        return ceil(value);
    default:
        return value;
    }
}

/* .ftz concerns only a single-precision source, and the hardware ignores it on the way to f16.
 * It flushes by an arithmetic step, which loses a NaN's payload. */
static double float_source(const struct lane *lane, uint64_t bits) {
    if (has(lane, PTX_MOD_FTZ) && lane->source_type == PTX_F32 && lane->type != PTX_F16)
        bits = alu_flushed_bits(alu_float_value(bits, PTX_F32), PTX_F32, PTX_RN);
    return round_to_integer(alu_float_value(bits, lane->source_type), lane->instruction->rounding);
}

static uint64_t to_integer(struct lane *lane) {
    if (!ptx_type_is_float(lane->source_type)) {
        __int128 number = integer_source(lane);
        return has(lane, PTX_MOD_SAT) ? saturate(number, lane->width, lane->is_signed)
                                      : extend((uint64_t)number, lane->width, lane->is_signed);
    }
    double value = float_source(lane, lane->a);
    if (isnan(value)) {
        bool involves_64_bits = lane->width == 64 || lane->source_type == PTX_F64;
        return extend((uint64_t)involves_64_bits << (lane->width - 1), lane->width,
                      lane->is_signed);
    }
    value = fabs(value) > 0x1p65 ? copysign(0x1p65, value) : value;
    return saturate((__int128)value, lane->width, lane->is_signed);
}

/* A long integer keeps a trace of the bits that a double cannot hold, so that rounding it to a
 * narrower float is still done only once. */
static double integer_as_double(__int128 number, enum ptx_type destination) {
    const int lost_bits = 0xfff;
    bool is_long = number > (__int128)1 << 53 || number < -((__int128)1 << 53);
    if (is_long && destination != PTX_F64 && (number & lost_bits))
        number = (number & ~(__int128)lost_bits) | (lost_bits + 1);
    return number < 0 ? (double)(int64_t)number : number == 0 ? 0 : (double)(uint64_t)number;
}

static uint64_t float_result(const struct lane *lane, double value) {
    uint64_t bits = has(lane, PTX_MOD_FTZ) && lane->type != PTX_F32 && !has(lane, PTX_MOD_SAT)
                        ? alu_float_bits(value, lane->type, lane->instruction->rounding)
                        : alu_real_result(lane, value);
    if (has(lane, PTX_MOD_SATFINITE) && isinf(alu_float_value(bits, lane->type)))
        return alu_float_bits(copysign(0x1p200, value), lane->type, PTX_RZ);
    return bits;
}

static uint64_t to_float(struct lane *lane) {
    if (!ptx_type_is_float(lane->source_type))
        return float_result(lane, integer_as_double(integer_source(lane), lane->type));
    double value = float_source(lane, lane->a);

    /* The conversions in which the hardware keeps what it can of a NaN. */
    if (isnan(value) && !has(lane, PTX_MOD_SAT)) {
        if (lane->source_type == PTX_F64)
            return alu_nan_bits(value, lane->type);
        if (lane->source_type == PTX_BF16 && lane->type == PTX_F32)
            return lane->a << 16;
        if (lane->instruction->rounding == PTX_RNA)
            return lane->a & ~low_bits(TF32_UNUSED_BITS);
    }
    return float_result(lane, value);
}

static uint64_t to_two_halves(struct lane *lane) {
    return float_result(lane, float_source(lane, lane->a)) << 16 |
           float_result(lane, float_source(lane, lane->b));
}

/* cvt.pack: a and b, saturated, with c above them if there is room. */
static uint64_t pack(struct lane *lane) {
    uint64_t result = lane->c, sources[] = {lane->a, lane->b};
    for (int i = 0; i < 2; i++) {
        uint64_t field = saturate((int32_t)sources[i], lane->width, lane->is_signed);
        result = result << lane->width | (field & low_bits(lane->width));
    }
    return result;
}

enum {
    FTZ_SAT = PTX_MOD_FTZ | PTX_MOD_SAT,
    RELU_SATFINITE = PTX_MOD_RELU | PTX_MOD_SATFINITE,
    SCALAR_FLOATS = TYPES_HALF | 1 << PTX_TF32 | TYPES_F32 | TYPES_F64,
};

const struct definition alu_convert[] = {
    {PTX_CVT, TYPES_8 | TYPES_INTEGER, "01", to_integer, FTZ_SAT},
    {PTX_CVT, SCALAR_FLOATS, "01", to_float, FTZ_SAT | RELU_SATFINITE},
    {PTX_CVT, TYPES_HALF_X2, "011", to_two_halves, RELU_SATFINITE},
    {PTX_CVT, TYPES_16, "u11", pack, PTX_MOD_PACK | PTX_MOD_SAT},
    {PTX_CVT, TYPES_8, "u112", pack, PTX_MOD_PACK | PTX_MOD_SAT},
    {0},
};
