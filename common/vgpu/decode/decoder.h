/** @file
 *  What the stages of decoding share. code_of() runs them in the order in which they stand here.
 */
#ifndef CUCLINIC_VGPU_DECODE_DECODER_H
#define CUCLINIC_VGPU_DECODE_DECODER_H

#include "vgpu/code.h"
#include "vgpu/lane_sets.h"

/** The state of decoding one function. */
struct decoder {
    struct kernel_code *code;
    void *known_values; /**< a search tree, so that equal constants share a value */
    uint32_t function;
    struct module *module;
    const struct ptx_function *ptx;
    uint32_t *frame_offsets; /**< of its variables; for a kernel's parameter, among the arguments */
    uint32_t carry;          /**< the value that holds the carry flag */
    const struct ptx_instruction *current;
    struct place place;
    bool failed; /**< the current instruction is not supported */
};

/** The width of the lanes that hold a @p type. */
uint8_t width_of(enum ptx_type type);

/** Adds a register to the current function. */
uint32_t new_register(struct decoder *decoder, uint8_t width);

/** The value that is described by @p value, which is not a register. */
uint32_t fixed_value(struct decoder *decoder, struct value value);

/** The value that holds @p number in every lane. */
uint32_t constant(struct decoder *decoder, uint64_t number, uint8_t width);

/** The value of @p operand when it is read as a @p type. A register may be wider than that. */
uint32_t read_operand(struct decoder *decoder, const struct ptx_operand *operand,
                      enum ptx_type type);

/** The value that receives the result @p operand. A register may be wider than @p type. */
uint32_t write_operand(struct decoder *decoder, const struct ptx_operand *operand,
                       enum ptx_type type);

/** The value to which @p offset must be added to give the address that @p operand names. */
uint32_t address_operand(struct decoder *decoder, const struct ptx_operand *operand,
                         int64_t *offset);

/** The offset that @p operand names among the launch's arguments, or -1 if it names none. */
int64_t argument_offset(const struct decoder *decoder, const struct ptx_operand *operand);

/** The index of @p source among the kernel's functions. A new one is queued for decoding. */
uint32_t function_index(struct kernel_code *code, const struct vgpu_kernel *source);

/** Where a call's or a function's @p results and @p arguments are. */
struct signature decode_signature(struct decoder *decoder, const struct ptx_operand *results,
                                  uint32_t result_count, const struct ptx_operand *arguments,
                                  uint32_t argument_count);

/** Appends what the current PTX instruction does. */
void decode_instruction(struct decoder *decoder);

/** Appends @p instruction, with the guard and the line of the current PTX instruction. */
void emit(struct decoder *decoder, struct instruction instruction);

/** Marks the current instruction as not supported unless @p condition holds, and returns that. */
bool require(struct decoder *decoder, bool condition);

/** Like read_operand(), but the value must be exactly as wide as @p type. */
uint32_t input(struct decoder *decoder, const struct ptx_operand *operand, enum ptx_type type);

/** Likewise for write_operand(). */
uint32_t output(struct decoder *decoder, const struct ptx_operand *operand, enum ptx_type type);

/** Appends a move of a whole value. */
void emit_move(struct decoder *decoder, uint32_t to, uint32_t from);

/** Appends the addition of an @p offset to an @p address of the same width. */
void emit_sum(struct decoder *decoder, uint32_t to, uint32_t address, uint32_t offset);

/** An access of the current instruction's type and space, at @p address. */
struct instruction access_at(struct decoder *decoder, enum step step,
                             const struct ptx_operand *address);

/** Appends the current instruction, which is a cp.async. */
void decode_copy(struct decoder *decoder);

/** The same for an mbarrier. */
void decode_mbarrier(struct decoder *decoder);

/** The same for an instruction of the tensor cores. */
void decode_matrix(struct decoder *decoder);

/** Drops copies of values that never change, and counts each value's writers and users. */
void simplify(struct kernel_code *code);

/** Finds the roots that trace_addresses() follows. */
void find_roots(struct kernel_code *code);

/** Works out what is known of each access, and how the kernel's threads interact. */
void classify(struct kernel_code *code);

/** Sets instruction::watched. */
void choose_watched_floats(struct kernel_code *code);

/** Gives each value its place in the register file. */
void place_values(struct kernel_code *code);

/** Sets instruction::path. */
void choose_paths(struct kernel_code *code);

/** Moves of whole values. They have the form of the ALU's instructions. */
alu_function move_32, move_64, move_predicate;

/** Adds two 64-bit operands, or two of 32 bits. */
alu_function add_addresses, add_shared_addresses;

/** Whether two predicates hold. alu_operation::inverted has a bit for each that is negated. */
alu_function both_guards;

/** Joins two or four operands into one, or takes the bits from the second operand upward. */
alu_function pack_parts, unpack_part;

/** Whether one unsigned 32-bit operand is greater than another. */
alu_function is_greater;

/** Clears those bytes of a word that lie past a size. The third operand is the word's offset. */
alu_function keep_bytes_below;

/** isspacep. */
alu_function is_in_space;

#endif
