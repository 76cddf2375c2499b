/** @file
 *  A kernel, decoded once into the form in which it runs, with every function that it can call.
 *
 *  Every operand is a *value*, which has a place in each warp's register file. Immediates,
 *  arguments and special registers are values too, filled in before the warp starts, so that an
 *  instruction never asks what kind of operand it has.
 */
#ifndef CUCLINIC_VGPU_CODE_H
#define CUCLINIC_VGPU_CODE_H

#include "report/place.h"
#include "vgpu/alu/alu.h"
#include "vgpu/fragments.h"
#include "vgpu/linked.h"
#include "vgpu/region.h"

/** Places in the register file are multiples of this many bytes. Place 0 and value 0 mean none. */
enum { SLOT_BYTES = 64 };

/** The file starts with room for results that are yet to be merged into their registers. */
enum { SCRATCH_PLACE = SLOT_BYTES };

/** The most results and operands of one instruction, and the most roots that are followed. */
enum { MAX_RESULTS = 4, MAX_OPERANDS = 5, MAX_ROOTS = 64 };

/** An access is of 1, 2, 4, 8, 16 or 32 bytes in each lane. */
enum { ACCESS_SIZES = 6 };

/** How many address registers a warp remembers the shape of. */
enum { SHAPE_SLOT_COUNT = 4 };

/** Where a value comes from. */
enum value_kind {
    VALUE_REGISTER,
    VALUE_CONSTANT, /**< `number` */
    VALUE_ARGUMENT, /**< a `type` at offset `number` of the launch's arguments */
    VALUE_VARIABLE, /**< the address of the global `variable` */
    VALUE_SHARED,   /**< `number`, an address in the shared `variable` */
    VALUE_SPECIAL,  /**< the enum ptx_special `number` */
};

/** Something that an instruction reads or writes. */
struct value {
    enum value_kind kind;
    uint8_t width; /**< bytes in each lane: 4, 8, or 0 for a predicate */
    enum ptx_type type;
    uint64_t number;
    const struct variable *variable;
    uint32_t function;       /**< of a register */
    uint32_t writers, users; /**< how many instructions write it and read it */
    bool is_temporary;       /**< dead at the end of the basic block that writes it */
    bool steers;             /**< it can affect where a thread goes or what it signals */
    uint32_t at;             /**< its place in the register file */
};

/** What an instruction does. Those from STEP_BRANCH on end a basic block. */
enum step {
    STEP_COMPUTE,
    STEP_LOAD,
    STEP_STORE,
    STEP_ATOMIC,
    STEP_FENCE,
    STEP_CLOCK,
    STEP_SLEEP,
    STEP_ACTIVE_MASK,
    STEP_ASYNC_GROUP,    /**< a commit or a wait of cp.async */
    STEP_MBARRIER,       /**< its operands are the address, what a load found there, and a number */
    STEP_MATRIX_PIECES,  /**< finds the offset of each lane's piece of a tile; see tensor_core.c */
    STEP_MATRIX_INPUTS,  /**< stages some inputs of a tensor core, from byte `target` on */
    STEP_MATRIX_RESULTS, /**< takes some results likewise; the first also computes them all */
    STEP_TEXTURE,        /**< a fetch; its operands are the texture and the coordinates */
    STEP_BRANCH,
    STEP_SWITCH,
    STEP_CALL,
    STEP_RETURN,
    STEP_EXIT,
    STEP_BARRIER,
    STEP_COLLECTIVE, /**< a shuffle, vote, match, reduction, __syncwarp() or a warp's meeting */
    STEP_TRAP,
    STEP_REFUSE,
};

/** How a warp with no unknown values runs an instruction that neither branches nor waits. */
enum path {
    PATH_NONE,
    PATH_FREE,   /**< by alu_operation::direct, in all lanes; see instruction::writes_freely */
    PATH_DIRECT, /**< likewise, if no lane is idle */
    PATH_SHAPED, /**< by access_by_shape() */
    PATH_GENERAL,
};

/** How the unknown bits of an operand reach the result. */
enum spread {
    SPREAD_ALL,     /**< they spoil the whole result */
    SPREAD_UPWARD,  /**< as in an integer sum, they spoil the bits above them */
    SPREAD_BITS,    /**< they spoil the bits that depend on them */
    SPREAD_CARRIED, /**< likewise, but they are only moved, not computed with */
};

/** The events for which an instruction's floats are looked at; see struct tool. */
enum { WATCHED_NOT_FINITE = 1, WATCHED_SUM = 2 };

/** Functions that the device's own library provides. */
enum builtin { BUILTIN_NONE, BUILTIN_PRINTF, BUILTIN_MALLOC, BUILTIN_FREE, BUILTIN_ASSERT };

/** An argument or a result of a call: some bytes of a frame or, if `value` is set, a value. */
struct call_slot {
    uint32_t value, offset, bytes;
};

/** The results of a call or a function, followed by its arguments. */
struct signature {
    uint32_t result_count, count;
    struct call_slot *slots;
};

/** What may be done to the shared arrays from one barrier to the next, as sets of roots. */
struct shared_uses {
    uint64_t written;
    uint64_t mixed; /**< as kernel_code::mixed_roots */
};

/** One instruction. An access has its address as the first operand. */
struct instruction {
    uint8_t step; /**< enum step */
    uint8_t result_count, operand_count;
    bool writes_freely; /**< its results are temporaries, so idle lanes may be overwritten */
    uint8_t path;       /**< enum path */
    uint8_t
        following_path; /**< the same if it runs in the lanes of the instruction before; else 0 */
    bool guard_negated;
    /** It is a plain load or store of up to 4 bytes, to or from one 32-bit register. A load puts
     *  zeros above them. */
    bool is_simple;
    bool moves_register; /**< what each lane of an access moves is exactly its lane of one register
                          */
    bool is_plain_barrier; /**< __syncthreads() */
    bool is_call_slot;     /**< it moves one whole register to or from an argument or a result */
    uint8_t address_width; /**< of its address register, if it may have a shape; else 0 */
    uint8_t bytes;         /**< that each lane accesses */
    uint8_t space;         /**< enum ptx_space */
    uint8_t shape_slot;    /**< of its address register, in warp::shapes; the last is for no use */
    bool reuses_shape;     /**< an earlier access has filled that in */
    uint32_t shape_guess;  /**< its place in shape_cache::guesses */
    uint32_t pc;           /**< its number */
    uint32_t ignored_by;   /**< a bit for each tool; see ignore_load() */
    uint8_t watched;       /**< WATCHED_NOT_FINITE and so on */
    uint8_t float_type;    /**< enum ptx_type, of what is watched */
    uint32_t guard;
    uint32_t sole_float; /**< the place of what is watched, if that is one f32 or f64; else 0 */
    union {
        struct {
            uint32_t operands[MAX_OPERANDS], results[MAX_RESULTS];
        };
        uint32_t places[MAX_OPERANDS + MAX_RESULTS]; /**< those, in the register file */
    };
    int64_t offset;               /**< added to an address */
    uint64_t roots;               /**< of an address */
    struct shared_uses next_uses; /**< of a barrier */
    uint32_t target;              /**< of a branch; the function of a call */
    struct alu_operation alu;

    uint8_t spread;  /**< enum spread */
    uint8_t builtin; /**< enum builtin */
    bool is_result_used;
    bool is_strong; /**< PTX's word for an access that is volatile, relaxed or more */
    /** It may use a whole word for the sake of one or two of its bytes, as small atomics must. */
    bool may_be_subword;
    uint64_t unused_bytes; /**< that the compiler added to widen a load, repeated to fill 64 bits */
    bool starts_basic_block; /**< lanes may arrive here other than from the instruction before */
    uint32_t function;
    uint32_t guard_value, result_values[MAX_RESULTS], operand_values[MAX_OPERANDS];
    struct signature call;
    uint32_t target_count, *targets; /**< of a switch */
    const struct matrix_plan *matrix;
    const struct ptx_instruction *ptx;
    struct place place; /**< the user's line; unknown if it is all toolkit code */
};

/** Marks a call through a pointer. */
enum { INDIRECT_CALL = INT32_MAX };

/** A function of the kernel. The kernel itself is function 0. */
struct function {
    const struct vgpu_kernel *source;
    uint32_t first, end;             /**< its instructions */
    uint32_t first_value, end_value; /**< its registers are among these */
    uint32_t frame;                  /**< the value that holds the address of its frame */
    uint32_t frame_bytes, frame_alignment;
    uint32_t gpu_frame_bytes; /**< of the stack that a call takes on a GPU */
    struct signature signature;
};

/** A shared array. Its slot in the shared space is one more than its index. */
struct shared_array {
    const struct variable *variable; /**< NULL for dynamic shared memory */
    const char *name;
    bool is_reserved; /**< it is the GPU's own, for cooperative groups, and starts written */
};

/** Something that addresses are derived from: an argument, a variable or a local array. An address
 *  must stay within the array of one of its roots. */
struct root {
    uint32_t value;
    uint32_t frame_offset, frame_bytes; /**< of a local array; else zeros */
};

/** Some special registers that a kernel reads. */
struct specials {
    uint32_t count;
    struct special {
        uint32_t at;         /**< its place */
        uint8_t width, name; /**< enum ptx_special */
    } list[12];
};

/** A decoded kernel. */
struct kernel_code {
    struct vgpu_kernel_info info;
    struct vgpu_program *program;
    uint32_t instruction_count, value_count, function_count, shared_count, root_count;
    uint32_t access_count; /**< of the instructions that may have a shape */
    struct instruction *instructions;
    struct value *values;
    struct function *functions;
    struct shared_array *shared;
    struct matrix_plan *matrix_plans; /**< a list */

    uint32_t file_bytes;
    uint8_t *widths;              /**< of the value at each place, by place / SLOT_BYTES */
    uint32_t fixed_count, *fixed; /**< values that are the same throughout a launch */
    struct specials of_warp,
        of_block; /**< special registers that differ among warps, or only among blocks */

    bool needs_serial_blocks; /**< one block may see what another does, so they run in order */
    bool has_sync_points;     /**< barriers or warp operations */
    bool has_fences, has_async_copies, has_float_atomics;
    bool may_recurse, prints;
    bool is_repeatable; /**< what it does depends on its arguments and on memory alone, and shows
                           only there */

    struct root roots[MAX_ROOTS];
    bool is_traced;
    uint64_t pointer_roots; /**< those that were pointers when the addresses were traced */
    uint64_t written_roots; /**< of all stores and atomics */
    uint64_t read_roots;    /**< of all loads; all ones if one from global memory has none */
    uint64_t strong_roots;  /**< likewise, of all atomic and volatile accesses */
    uint64_t
        mixed_roots; /**< likewise, of all but the atomics that need no order among themselves */
    uint64_t roots_by_size[ACCESS_SIZES]; /**< likewise, of the accesses of 1, 2, 4... bytes */
    bool writes_anywhere;                 /**< some store to global memory has no known root */

    void *tool_states[MAX_TOOLS]; /**< see kernel_state() */
};

/** The decoded form of @p kernel. */
struct kernel_code *code_of(struct vgpu_kernel *kernel);

/** Works out the roots of every address, given which roots really are pointers. */
void trace_addresses(struct kernel_code *code, uint64_t pointer_roots);

/** Whether instruction @p pc of the kernel comes only after the barrier or warp operation at
 *  @p sync_point, and is either work or a test for whether to do some. */
bool lies_beyond(const struct kernel_code *code, uint32_t sync_point, uint32_t pc);

/** Whether a thread may go on from @p instruction to the next one. */
bool falls_through(const struct instruction *instruction);

/** Marks in @p seen what a thread can reach after @p from without leaving the function or, if
 *  @p stop_at_barriers, passing a barrier of the whole block. */
void mark_reachable(const struct kernel_code *code, uint32_t from, bool stop_at_barriers,
                    bool *seen);

/** Whether two instructions come from one place in the source, which the compiler has copied. */
bool is_same_source(const struct ptx_location *a, const struct ptx_location *b);

/** Whether @p instruction is a fence, or an access that acquires or releases. */
bool is_fence(const struct instruction *instruction);

/** Whether @p instruction is a barrier for a stated number of threads. */
bool is_counted_barrier(const struct kernel_code *code, const struct instruction *instruction);

/** What mbarrier.init stores, and mbarrier.pending_count. */
alu_function new_mbarrier, pending_count;

/** Whether @p instruction reads or writes memory. */
static inline bool is_access(const struct instruction *instruction) {
    return instruction->step >= STEP_LOAD && instruction->step <= STEP_ATOMIC;
}

/** Whether @p access reads or writes an argument or a result of a call. */
static inline bool is_of_a_call(const struct kernel_code *code, const struct instruction *access) {
    const struct function *function = &code->functions[access->function];
    return access->space == PTX_PARAM && access->operand_values[0] == function->frame &&
           access->offset >= 0 && access->offset + access->bytes <= function->frame_bytes;
}

#endif
