/** @file
 *  The instructions that only compute: each result lane depends on the same lane of the
 *  operands and on nothing else. They know nothing of warps, masks or memory.
 */
#ifndef CUCLINIC_VGPU_ALU_H
#define CUCLINIC_VGPU_ALU_H

#include "ptx/instruction.h"

/** Threads in a warp. */
enum { WARP_SIZE = 32 };

/** One register across a warp. A value of 32 bits or fewer lies in the low bits of a 32-bit lane,
 *  whose other bits may hold anything; a 64-bit value lies in a 64-bit lane. A predicate is one
 *  bit a lane, in `mask`. */
union lanes {
    _Alignas(64) uint32_t u32[WARP_SIZE];
    int32_t s32[WARP_SIZE];
    float f32[WARP_SIZE];
    uint64_t u64[WARP_SIZE];
    int64_t s64[WARP_SIZE];
    double f64[WARP_SIZE];
    uint32_t mask;
};

/** The most results and operands that one instruction has. */
enum { ALU_MAX_RESULTS = 2, ALU_MAX_OPERANDS = 5 };

struct alu_operation;
struct lane;

/** Computes all 32 lanes, whatever they hold: it never traps. Operands come in the order in which
 *  PTX writes them, and a result may share its lanes with an operand of the same width. The calling
 *  thread must have C's default floating-point environment. */
typedef void alu_function(const struct alu_operation *operation, union lanes *const results[],
                          const union lanes *const operands[]);

/** The same for an instruction with one result, in a form that is quicker to call. It returns
 *  true only if it has made floats, and has seen that they are all finite. */
typedef bool alu_shortcut(const struct alu_operation *operation, union lanes *result,
                          const union lanes *x, const union lanes *y, const union lanes *z,
                          const union lanes *w);

/** A decoded instruction. */
struct alu_operation {
    alu_shortcut *direct; /**< does what run() does, and needs no `w`; or NULL */
    alu_function *run;
    const struct ptx_instruction *instruction;

    /** What run() takes. A d|p pair counts as two results. Each is a PTX_REGISTER, PTX_IMMEDIATE,
     *  PTX_SPECIAL or PTX_SINK, or NULL for the thread's carry flag, which the caller keeps as one
     *  more predicate register. run() itself applies the ! of a predicate. */
    int result_count, operand_count;
    const struct ptx_operand *results[ALU_MAX_RESULTS], *operands[ALU_MAX_OPERANDS];

    /** The type as which each is written or read, and so the width of its lanes. Only cvt may
     *  name a register that is wider than its type, and then this is the register's type. */
    enum ptx_type result_types[ALU_MAX_RESULTS], operand_types[ALU_MAX_OPERANDS];

    /* For run() alone. */
    uint64_t (*compute_lane)(struct lane *lane);
    alu_shortcut *vectorised;
    bool swapped;      /**< a comparison is made with its operands exchanged */
    uint32_t inverted; /**< and these bits of its result are flipped */
};

/** Decodes @p instruction, of a function whose registers have @p register_types. False if it is
 *  not one that only computes, or is not supported. */
bool alu_decode(const struct ptx_instruction *instruction, const enum ptx_type *register_types,
                struct alu_operation *operation);

/** The shortcut for a mov or an add of integers of a @p type, or NULL if the processor lacks it. */
alu_shortcut *alu_plain_shortcut(enum ptx_opcode opcode, enum ptx_type type);

/** Says that no operand of @p operation has a bit set above the low @p bits of its lanes. Narrow
 *  ones may then need no extending. */
void alu_assume_width(struct alu_operation *operation, unsigned bits);

#endif
