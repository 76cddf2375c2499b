/** @file
 *  Tools: code that is told what happens while the virtual GPU runs a launch.
 *
 *  A tool is a table of callbacks, of which it sets only those that it wants. Events come a warp at
 *  a time. Blocks may run on several threads at once, but the events of one block come from one
 *  thread, so a tool's state on a block needs no lock. docs/contributing.md has a whole tool.
 */
#ifndef CUCLINIC_VGPU_TOOL_H
#define CUCLINIC_VGPU_TOOL_H

#include "vgpu/code.h"
#include "vgpu/lane_sets.h"
#include "vgpu/launch.h"
#include "vgpu/region.h"
#include "vgpu/shape.h"

/** Opaque handles: a launch that is running, one of its blocks, and one of a block's warps. */
struct run;
struct block;
struct warp;

/** The most warps in a block, and the most threads of the host that run blocks. */
enum { MAX_WARPS = 32, MAX_WORKERS = 64 };

/** The most that a thread's stack holds, and that one launch prints. */
enum { MAX_STACK_BYTES = 512 << 10, MAX_OUTPUT_BYTES = 32 << 20 };

/** The most arguments after the format that a GPU's printf reads. */
enum { MAX_PRINTF_ARGUMENTS = 32 };

/** Turns of a loop that a warp may take before the others get theirs. */
enum { TURNS_IN_A_ROUND = 2048 };

/** What stays the same throughout a run. */
struct run_info {
    const struct launch *launch;
    const struct kernel_code *code;
    uint64_t number; /**< runs are counted from 1 */
    uint64_t block_count;
    uint32_t block_threads;
    bool is_sampled; /**< but for this: it is set once some blocks are left out; see launch::budget
                      */
};

/** A thread at an instruction. Blocks and threads are numbered with x running fastest. */
struct actor {
    uint64_t block;
    uint32_t thread, pc;
};

/** Why a value is unknown. */
enum unknown_cause {
    UNKNOWN_NONE,
    UNKNOWN_IN_MEMORY,
    UNKNOWN_TAINTED, /**< it was computed from such a value, and has been through global memory */
    UNKNOWN_IN_COPY, /**< cp.async may not have brought it yet */
    UNKNOWN_IN_RACE, /**< the load raced, but the thread may not have wanted it */
    UNKNOWN_ABSENT_LANE,
};

/** Where an unknown value entered the block. */
struct origin {
    uint64_t address; /**< that was read; for a shuffle, the absent lane; or a taint */
    uint32_t pc;
    uint16_t thread;
    uint8_t cause; /**< enum unknown_cause */
    bool was_computed_with;
};

/** Whether a value with @p origin may be stored in global memory, for a tool to follow there. */
INLINE bool may_flow_through_memory(const struct origin *origin) {
    return origin->cause == UNKNOWN_IN_MEMORY || origin->cause == UNKNOWN_TAINTED;
}

/** The ways of using a value, as opposed to carrying it. */
enum value_use { USED_TO_BRANCH, USED_AS_ADDRESS, USED_IN_ATOMIC, USED_IN_STORE, USED_IN_PRINTF };

/** What an access does, in the order of enum step. */
enum operation { OPERATION_LOAD, OPERATION_STORE, OPERATION_ATOMIC };

/** One access by some lanes of a warp to one region. It is in bounds and aligned. */
struct access {
    _Alignas(64) uint32_t offsets[WARP_SIZE]; /**< from `base`; see offset_of() */
    uint64_t base;
    uint32_t follows, repeats; /**< lanes whose element comes after, or is, the previous lane's */
    uint64_t shape_start;      /**< where in the region the lowest byte of `shape` is */
    const struct shape *shape; /**< NULL if it has no known one; it may have more lanes */
    const struct instruction *instruction; /**< it may be a tex, or a call of printf */
    struct region *region;                 /**< NULL for a thread's own stack */
    struct warp *warp;
    uint32_t first_thread; /**< the number of lane 0 within its block */
    uint32_t pc;           /**< of the instruction to blame; see actor_at() */
    enum operation operation;
    uint32_t lanes, bytes;
    bool is_partial;           /**< more lanes of this instruction follow, for other regions */
    bool is_contended;         /**< other threads of the host may be using the region */
    const unsigned char *data; /**< what a store is about to write: `bytes` for each of 32 lanes */
    uint32_t changed_lanes;    /**< those whose atomic changed the memory */

    /** The executor sets these for a store, and a tool may for a load or an atomic. The executor
     *  then follows the unknown bits through the registers; see tool::unknown_used. */
    uint32_t unknown_lanes;
    uint32_t unknown_bytes[WARP_SIZE]; /**< a bit for each byte */
    struct origin origins[WARP_SIZE];
};

/** Where in its region, or in its stack, @p lane accesses. */
INLINE uint64_t offset_of(const struct access *access, unsigned lane) {
    return access->base + access->offsets[lane];
}

/** Where the lanes of an access lie, without a copy of their offsets. */
struct addresses {
    const uint32_t *offsets;
    uint64_t base;
    const struct shape *shape; /**< NULL unless `offsets` are its own; it may have more lanes */
    uint32_t lanes, bytes, follows, repeats;
};

/** The addresses of @p access. */
INLINE struct addresses addresses_of(const struct access *access) {
    const struct shape *shape = access->shape;
    return (struct addresses){shape ? shape->offsets : access->offsets,
                              shape ? access->shape_start : access->base,
                              shape,
                              access->lanes,
                              access->bytes,
                              access->follows,
                              access->repeats};
}

/** An access in brief. The members are as in struct access. */
struct brief_access {
    struct addresses at;
    const struct instruction *instruction;
    struct region *region;
    struct warp *warp;
    const unsigned char *data; /**< NULL for a load */
    uint32_t first_thread, pc;
    bool is_contended;
};

/** @p access in brief. */
INLINE struct brief_access brief_of(const struct access *access) {
    return (struct brief_access){addresses_of(access),
                                 access->instruction,
                                 access->region,
                                 access->warp,
                                 access->operation == OPERATION_STORE ? access->data : NULL,
                                 access->first_thread,
                                 access->pc,
                                 access->is_contended};
}

/** Sets @p access to what tool::access would have been given for the shaped one in @p brief. */
void expand_access(struct access *access, const struct brief_access *brief);

/** What stops a thread from going on. */
enum fault_kind {
    FAULT_BAD_ADDRESS, /**< outside `region`, which has no size if the address is near none */
    FAULT_MISALIGNED,
    FAULT_BAD_CALL, /**< through a pointer that is no function's */
    FAULT_BAD_FREE,
    FAULT_NO_TEXTURE,      /**< `address` is not the handle of one */
    FAULT_TEXTURE_KIND,    /**< it is fetched from by index and needs coordinates, or the reverse */
    FAULT_OTHER_BARRIER,   /**< `other` waits at a different barrier */
    FAULT_BARRIER_COPY,    /**< `other`, of the same warp, waits at a compiler's copy of it */
    FAULT_BARRIER_SKIPPED, /**< `other` went on to the code after the barrier, and then ended */
    FAULT_BARRIER_COUNT,   /**< a barrier waits for more threads than will come */
    FAULT_NOT_IN_MASK,
    FAULT_LANE_ELSEWHERE,  /**< `other` is in `mask`, and waits for something else */
    FAULT_LANE_SKIPPED,    /**< `other` is in `mask`, went on to later code, and then ended */
    FAULT_PARTIAL_WARP,    /**< only the lanes of `mask` are left to use the tensor cores */
    FAULT_TILES_DIFFER,    /**< `other` gives wmma another address or stride */
    FAULT_TILE_MISALIGNED, /**< `address` is no multiple of `mask` bytes */
    FAULT_TILE_STRIDE,     /**< nor is `stride` elements of `bytes` */
    FAULT_INVALID_MBARRIER,
    FAULT_EXTRA_ARRIVAL, /**< the mbarrier waits for only `mask` more */
    FAULT_ENDLESS_LOOP, /**< nothing changes any more; `region` is what it keeps reading, and `mask`
                           is not 0 if that is an mbarrier */
    FAULT_ASSERT,
    FAULT_TRAP,
    FAULT_UNSUPPORTED,
    FAULT_STACK_OVERFLOW,
    FAULT_OUTPUT_OVERFLOW,
    FAULT_STACK_LIMIT,     /**< its calls, `mask` deep, would take `bytes` of a GPU's stack */
    FAULT_PRINTF_UNKNOWN,  /**< a GPU does not know the conversion in `text` */
    FAULT_PRINTF_TOO_MANY, /**< that conversion comes after the last that a GPU reads */
    FAULT_PRINTF_MISSING,  /**< it has no argument */
    FAULT_PRINTF_TYPE,     /**< it has one of another size */
    FAULT_PRINTF_SHIFTED,  /**< it gets the second half of the argument before */
};

/** A thread that cannot go on. */
struct fault {
    enum fault_kind kind;
    struct actor who, other;
    const struct instruction *instruction;
    const struct instruction *reached; /**< by `other`, for a SKIPPED kind; in the kernel itself */
    bool is_survivable;                /**< the block can go on; see tool::fault */
    uint64_t address;
    uint32_t bytes, mask, stride;
    struct region region; /**< a copy */
    char text[200];       /**< the condition of an assert, or a conversion */
};

/** A thread's call of printf, malloc or free. */
struct builtin_call {
    enum builtin builtin;
    struct actor who;
    uint64_t bytes; /**< of the block; for printf, of its arguments and their strings */
    bool has_failed;
};

/** What happens at an mbarrier. */
struct mbarrier_event {
    enum {
        MBARRIER_ARRIVED,     /**< the lanes, or the copies that they have started, count for it */
        MBARRIER_PHASE_ENDED, /**< all that it waited for has arrived */
        MBARRIER_PASSED,      /**< the lanes' wait succeeds */
    } kind;
    const struct instruction *instruction;
    uint64_t address;
    uint32_t lanes;
};

/** A tool's own storage, as its callbacks get it. */
struct tool_state {
    void *launch; /**< whatever the tool was attached with */
    /** tool::block_bytes of it. It is zeros at first, and passes unchanged from a block that has
     *  ended to a later one, in any launch, so that a tool can keep its buffers. */
    void *block;
};

/** The memories whose accesses a tool can ask for. */
enum {
    WATCH_GLOBAL = 1, /**< constant memory too */
    WATCH_SHARED = 2,
    WATCH_LOCAL = 4,
};

/** A tool. Any callback may be NULL. */
struct tool {
    size_t block_bytes;
    unsigned memories; /**< for `access`: WATCH_GLOBAL and so on */
    unsigned slot;     /**< the executor's; leave it 0 */

    void (*launch_started)(void *launch, struct run *run);
    /** Also for a launch that is given up. */
    void (*launch_ended)(void *launch, struct run *run);
    /** Comes now and then, on the thread that started the launch. */
    void (*progress)(void *launch, const struct run *run);
    void (*block_started)(struct tool_state state, struct block *block);
    /** Also for a block that is given up. */
    void (*block_ended)(struct tool_state state, struct block *block);

    /** Comes before a store is made, and after a load or an atomic. */
    void (*access)(struct tool_state state, struct access *access);
    /** May come first for a plain load or store of known values that has a shape, on a processor
     *  with AVX2. If it returns true, `access` does not follow, which is several times quicker. */
    bool (*shaped_access)(struct tool_state state, const struct brief_access *access);
    /** Comes before an atomic in global or shared memory. access::unknown_lanes are those with an
     *  unknown operand, and are to be changed to those that find an unknown value. */
    void (*before_atomic)(struct tool_state state, struct access *access);
    /** @p lanes reach a commit_group, wait_group or wait_all of cp.async. The copies themselves are
     *  made at once, as a load and a store. */
    void (*async_group)(struct tool_state state, struct warp *warp,
                        const struct instruction *instruction, uint32_t lanes);
    /** @p lanes have gone through the instructions from @p first up to @p end, one after another.
     *  Those that an instruction's guard turns off count too, as they do on a GPU. */
    void (*executed)(struct tool_state state, struct warp *warp, uint32_t lanes, uint32_t first,
                     uint32_t end);
    /** @p lanes reach a conditional branch or exit, and @p taken of them take it. */
    void (*branch)(struct tool_state state, struct warp *warp, const struct instruction *branch,
                   uint32_t lanes, uint32_t taken);

    /** The whole block has arrived at a barrier, and may do @p next before the one after. */
    void (*barrier)(struct tool_state state, struct block *block, struct shared_uses next);
    /** @p lanes reach barrier @p number, which is for part of the block, or with @p leaving go on
     *  from it. */
    void (*counted_barrier)(struct tool_state state, struct warp *warp, uint32_t lanes,
                            unsigned number, bool leaving);
    /** mbarrier.init is a store, and each other use starts with a load; the updates are no access.
     */
    void (*mbarrier)(struct tool_state state, struct warp *warp,
                     const struct mbarrier_event *event);
    /** @p lanes have all arrived at a shuffle, a vote, a match, a reduction or __syncwarp(), or at
     *  the start or the end of a fragment's load or store. */
    void (*warp_operation)(struct tool_state state, struct warp *warp,
                           const struct instruction *operation, uint32_t lanes);
    void (*fence)(struct tool_state state, struct warp *warp, const struct instruction *fence,
                  uint32_t lanes);

    /** The blocks of a kernel that makes such calls all run on one thread. */
    void (*builtin)(struct tool_state state, const struct builtin_call *call);

    /** @p lanes hold an infinity or a NaN at @p place, which @p instruction has just computed,
     *  loaded or stored. Within a line, a result that only goes into more arithmetic is left out.
     *  Returns whether the tool wants to hear more of this warp. */
    bool (*not_finite)(struct tool_state state, struct warp *warp,
                       const struct instruction *instruction, uint32_t place, uint32_t lanes);
    /** @p lanes have just added floats. Comes only in a long loop, for one turn of each round. */
    void (*sum_sampled)(struct tool_state state, struct warp *warp, const struct instruction *add,
                        uint32_t lanes);

    /** Returns true to halt the thread, or false to have it take the value as known. */
    bool (*unknown_used)(struct tool_state state, struct warp *warp, struct actor user,
                         enum value_use use, const struct origin *origin);
    /** The block is then given up, unless the fault is survivable and no tool returns true. Then a
     *  bad store is dropped, a bad load gives zeros, and different barriers count as one. */
    bool (*fault)(struct tool_state state, struct block *block, const struct fault *fault);
};

/** A tool, with its storage on one launch. */
struct attached_tool {
    struct tool *tool;
    void *launch;
};

/** What came of a launch. */
struct run_result {
    uint64_t executed; /**< warp instructions; with a budget, all that was charged to it */
    bool is_whole;     /**< every block ran to its end */
    char *output;      /**< what it printed; the caller frees it */
    size_t output_bytes;
};

/** Runs @p launch, and tells each of the @p count @p tools, in their order, what happens. One
 *  thread at a time may call it. */
struct run_result vgpu_run(const struct launch *launch, const struct attached_tool *tools,
                           unsigned count);

/** @name Asking
 *  @{ */

/** Gives @p tool its slot. See region_state(). */
unsigned register_tool(struct tool *tool);

/** Where @p tool may keep a pointer on @p region. It is NULL at first, and is given to free() when
 *  the region ends: a shared array's with the launch, and any other's with its allocation. */
INLINE void **region_state(struct region *region, struct tool *tool) {
    return &region->tool_states[(tool->slot ? tool->slot : register_tool(tool)) - 1];
}

/** The pointer there, from within an event of @p tool. */
INLINE void *region_pointer(const struct region *region, const struct tool *tool) {
    return region->tool_states[tool->slot - 1];
}

/** Where @p tool may keep a pointer on the kernel of @p run, from one launch to the next. */
void **kernel_state(struct run *run, struct tool *tool);

/** Whether any store or atomic of @p code can reach @p region in the launch that is running. */
INLINE bool may_write(const struct kernel_code *code, const struct region *region) {
    return code->writes_anywhere || code->written_roots & region->roots;
}

/** Whether @p roots, which are kernel_code::read_roots or the like, can lead to @p region. */
INLINE bool may_reach(uint64_t roots, const struct region *region) {
    return roots == UINT64_MAX || roots & region->roots;
}

/** How many threads of the host may run blocks, the calling one included. */
unsigned worker_count(void);

/** What stays the same throughout @p run. */
const struct run_info *run_info(const struct run *run);

/** How many of them have been given blocks of @p run, at the most. */
unsigned workers_used(const struct run *run);

/** How many blocks of @p run have started. */
uint64_t blocks_started(const struct run *run);

/** About how many have ended. */
uint64_t blocks_ended(const struct run *run);

/** How many instructions its warps have executed, once it has ended. */
uint64_t instructions_executed(const struct run *run);

/** The global regions that @p run has used, or come near. Sets @p count. Not while blocks run. */
struct region *const *regions_used(const struct run *run, size_t *count);

/** The number of @p block in its grid. */
uint64_t block_number(const struct block *block);

/** Which thread of the host runs @p block: a number under worker_count(). */
unsigned block_worker(const struct block *block);

/** The shared arrays of @p block, one for each of kernel_code::shared. */
struct region *block_shared(struct block *block);

/** The shared or global region that the generic @p address is in or near, or NULL. */
struct region *find_region(const struct block *block, uint64_t address);

/** The block that @p warp is in. */
struct block *warp_block(const struct warp *warp);

/** The number of @p warp in its block. */
uint32_t warp_index(const struct warp *warp);

/** The lanes of @p warp that exist and have not ended. */
uint32_t live_lanes(const struct warp *warp);

/** What @p lane holds at a @p place of instruction::operands or instruction::results. */
uint64_t lane_value(const struct warp *warp, uint32_t place, unsigned lane);

/** The thread of @p lane, at the instruction to blame for @p instruction: the innermost on its
 *  stack of calls that has a line of the user's. */
struct actor actor_at(const struct warp *warp, unsigned lane,
                      const struct instruction *instruction);

/** @}
 *  @name Telling
 *  @{ */

/** Says whether @p tool can do without hearing of reads of @p region, until the block ends or, for
 *  a global region, the launch. Reads that no tool wants are several times faster. */
void ignore_reads(struct region *region, const struct tool *tool, bool ignore);

/** Says whether @p tool can do without hearing of any access to @p region for as long, provided
 *  that no thread of the launch has come by an unknown value. It may hear of them all the same. */
void ignore_while_known(struct region *region, const struct tool *tool, bool ignore);

/** Has one thread run the blocks, in order. Call it when the launch starts. */
void keep_blocks_in_order(struct run *run);

/** Says that @p tool can do without hearing of the shared load at @p pc of the kernel of @p run,
 *  in any launch. It may hear of it all the same. */
void ignore_load(struct run *run, uint32_t pc, const struct tool *tool);

/** Says that @p tool need never hear of the global @p region again. */
void unwatch_region(struct region *region, const struct tool *tool);

/** From within an event of @p block, calls @p job while every other thread of the host that runs
 *  blocks is between two rounds, or in this same function. */
void run_alone(struct block *block, void (*job)(void *context), void *context);

/** Gives up every block from number @p first on; one that is running, at the end of its round. */
void stop_from_block(struct run *run, uint64_t first);

/** Gives up the launch if it lasts for about @p instructions more. */
void stop_within(struct run *run, uint64_t instructions);

/** Gives up @p block at once, from within one of its events. */
_Noreturn void abandon(struct block *block);

/** @} */

#endif
