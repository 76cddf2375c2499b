/** @file
 *  PTX's floating-point formats, to and from double, which holds every value of each exactly.
 */
#ifndef CUCLINIC_VGPU_ALU_FLOAT_H
#define CUCLINIC_VGPU_ALU_FLOAT_H

#include "ptx/instruction.h"

/** A tf32 is an f32 with this many low bits clear. */
enum { TF32_UNUSED_BITS = 13 };

/** The value of @p bits as a @p type: PTX_F16, PTX_BF16, PTX_F32 or PTX_F64. */
double alu_float_value(uint64_t bits, enum ptx_type type);

/** @p value rounded to a @p type, which may also be PTX_TF32. Only PTX_F64 keeps a NaN's payload;
 *  the others have one NaN, all ones but the sign. */
uint64_t alu_float_bits(double value, enum ptx_type type, enum ptx_rounding rounding);

/** Like alu_float_bits(), but zero if @p value is below the normal range even after it is rounded
 *  to the full precision of @p type. */
uint64_t alu_flushed_bits(double value, enum ptx_type type, enum ptx_rounding rounding);

/** The NaN of a @p type that has the sign of @p nan and as much of its payload as fits. */
uint64_t alu_nan_bits(double nan, enum ptx_type type);

/** @p bits, or a zero of the same sign if they are a subnormal @p type. */
uint64_t alu_flush(uint64_t bits, enum ptx_type type);

/** The sum of two f16 values, rounded to nearest. */
uint16_t alu_add_f16(uint16_t a, uint16_t b);

/** The sum of two bf16 values, rounded to nearest. */
uint16_t alu_add_bf16(uint16_t a, uint16_t b);

#endif
