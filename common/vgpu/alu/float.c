/* Converts between double and the narrower formats. Rounding is done on integers, so one routine
 * serves every format and mode. */
#include "vgpu/alu/float.h"

#include "vgpu/alu/lane.h"

#include <math.h>

enum { DOUBLE_FRACTION_BITS = 52, DOUBLE_BIAS = 1023 };

struct format {
    int exponent_bits, fraction_bits;
};

static struct format format_of(enum ptx_type type) {
    switch (type) {
    case PTX_F16:
        return (struct format){5, 10};
    case PTX_BF16:
        return (struct format){8, 7};
    case PTX_TF32:
        return (struct format){8, 10};
    case PTX_F64:
        return (struct format){11, DOUBLE_FRACTION_BITS};
    default:
        return (struct format){8, 23};
    }
}

static double half_value(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double magnitude = exponent == 31  ? double_of(bits_of(INFINITY) | (uint64_t)fraction << 42)
                       : exponent == 0 ? fraction * 0x1p-24
                                       : (1024 + fraction) * 0x1p-25 * (1u << exponent);
    return bits >> 15 ? -magnitude : magnitude;
}

double alu_float_value(uint64_t bits, enum ptx_type type) {
    if (type == PTX_F64)
        return double_of(bits);
    if (type == PTX_F16)
        return half_value(bits);
    union {
        uint32_t bits;
        float value;
    } single = {type == PTX_BF16 ? bits << 16 : bits};
    return single.value;
}

static bool is_toward_zero(enum ptx_rounding rounding, bool is_negative) {
    return rounding == PTX_RZ || rounding == (is_negative ? PTX_RP : PTX_RM);
}

/* Drops the low `count` bits of a magnitude. */
static uint64_t round_off(uint64_t magnitude, int count, enum ptx_rounding rounding,
                          bool is_negative) {
    uint64_t kept = magnitude >> count, rest = magnitude & low_bits(count);
    uint64_t half = 1ull << (count - 1);
    if (is_toward_zero(rounding, is_negative))
        return kept;
    if (rounding == PTX_RM || rounding == PTX_RP)
        return kept + (rest != 0);
    return kept + (rest > half || (rest == half && (rounding == PTX_RNA || (kept & 1))));
}

static uint64_t narrow(double value, struct format format, enum ptx_rounding rounding) {
    int magnitude_bits = format.exponent_bits + format.fraction_bits;
    if (isnan(value))
        return low_bits(magnitude_bits);
    bool is_negative = signbit(value);
    uint64_t sign = (uint64_t)is_negative << magnitude_bits;
    uint64_t infinity = low_bits(format.exponent_bits) << format.fraction_bits;
    if (isinf(value) || value == 0)
        return sign | (value == 0 ? 0 : infinity);

    uint64_t bits = bits_of(fabs(value)), one = 1ull << DOUBLE_FRACTION_BITS;
    int bias = (int)low_bits(format.exponent_bits - 1);
    int exponent = (int)(bits >> DOUBLE_FRACTION_BITS) - DOUBLE_BIAS + bias;
    int dropped = DOUBLE_FRACTION_BITS - format.fraction_bits;
    if (exponent < 1) {
        dropped = dropped + 1 - exponent < 63 ? dropped + 1 - exponent : 63;
        exponent = 1;
    }
    /* The leading one, and any carry out of the fraction, add to the exponent. */
    uint64_t magnitude = ((uint64_t)(exponent - 1) << format.fraction_bits) +
                         round_off(one | (bits & (one - 1)), dropped, rounding, is_negative);
    if (magnitude >= infinity)
        magnitude = infinity - is_toward_zero(rounding, is_negative);
    return sign | magnitude;
}

uint64_t alu_nan_bits(double nan, enum ptx_type type) {
    struct format format = format_of(type);
    uint64_t payload = (bits_of(nan) & low_bits(DOUBLE_FRACTION_BITS)) >>
                       (DOUBLE_FRACTION_BITS - format.fraction_bits);
    uint64_t sign = bits_of(nan) >> 63 << (format.exponent_bits + format.fraction_bits);
    uint64_t exponent_and_quiet_bit = low_bits(format.exponent_bits + 1)
                                      << (format.fraction_bits - 1);
    return sign | exponent_and_quiet_bit | payload;
}

uint64_t alu_float_bits(double value, enum ptx_type type, enum ptx_rounding rounding) {
    if (type == PTX_F64)
        return isnan(value) ? alu_nan_bits(value, type) : bits_of(value);
    uint64_t bits = narrow(value, format_of(type), rounding);
    return type == PTX_TF32 ? bits << TF32_UNUSED_BITS : bits;
}

uint64_t alu_flushed_bits(double value, enum ptx_type type, enum ptx_rounding rounding) {
    /* Doubled, a value just below the normal range is rounded with all its digits. */
    double smallest_normal = alu_float_value(1ull << format_of(type).fraction_bits, type);
    if (fabs(value) < smallest_normal &&
        fabs(alu_float_value(alu_float_bits(2 * value, type, rounding), type)) <
            2 * smallest_normal)
        value = copysign(0, value);
    return alu_float_bits(value, type, rounding);
}

uint64_t alu_flush(uint64_t bits, enum ptx_type type) {
    struct format format = format_of(type);
    bool is_tiny = (bits >> format.fraction_bits & low_bits(format.exponent_bits)) == 0;
    return is_tiny ? bits & ~low_bits(format.fraction_bits) : bits;
}

static uint16_t add(uint16_t a, uint16_t b, enum ptx_type type) {
    return alu_float_bits(alu_float_value(a, type) + alu_float_value(b, type), type, PTX_RN);
}

uint16_t alu_add_f16(uint16_t a, uint16_t b) {
    return add(a, b, PTX_F16);
}

uint16_t alu_add_bf16(uint16_t a, uint16_t b) {
    return add(a, b, PTX_BF16);
}
