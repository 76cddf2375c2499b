/** @file
 *  Whole-warp code for the common instructions, written for AVX2 and FMA. vectorised.c uses it
 *  only on a processor that has them.
 */
#ifndef CUCLINIC_VGPU_ALU_SHORTCUTS_H
#define CUCLINIC_VGPU_ALU_SHORTCUTS_H

#include "vgpu/alu/lane.h"

/** Starts the definition of an alu_shortcut that uses them. */
#define WARP_FUNCTION(name)                                                                        \
    AVX2 static bool name(const struct alu_operation *operation __attribute__((unused)),           \
                          union lanes *result, const union lanes *x,                               \
                          const union lanes *y __attribute__((unused)),                            \
                          const union lanes *z __attribute__((unused)),                            \
                          const union lanes *w __attribute__((unused)))

/** A function for an instruction with these modifiers. It knows nothing of .ftz, .sat, directed
 *  rounding or integers under 32 bits. */
struct shortcut {
    enum ptx_opcode opcode;
    unsigned types;
    alu_shortcut *run;
    enum ptx_mode mode;
    enum ptx_comparison comparison;
    unsigned source_types;      /**< of cvt */
    enum ptx_rounding rounding; /**< of cvt, if it is to an integer */
    bool ignores_high_bits;     /**< so 16-bit operands need not be extended */
};

/** The tables of shortcuts. Each ends with a row of zeros. */
extern const struct shortcut alu_arithmetic_shortcuts[], alu_common_shortcuts[],
    alu_half_shortcuts[], alu_predicate_shortcuts[];

#endif
