/** @file
 *  The state of running blocks and warps, and what the parts of the executor ask of one another.
 *
 *  A warp runs a *group* of lanes at a time: those that are at the same instruction. The group that
 *  is furthest behind goes first, so that lanes which parted meet again.
 */
#ifndef CUCLINIC_VGPU_MACHINE_H
#define CUCLINIC_VGPU_MACHINE_H

#include "vgpu/shape_cache.h"
#include "vgpu/tool.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>

enum { BARRIER_COUNT = 16, REGION_CACHE_SIZE = 64, EXCUSED_COUNT = 32, MOST_SUMS = 2048 };

/** Which blocks of a launch are to run; see plan.c. */
struct plan {
    uint64_t budget;   /**< launch::budget */
    uint64_t in_order; /**< all blocks before this one run, and then those in `sample` */
    uint64_t count;    /**< of both together */
    uint64_t *sample;
    uint64_t wave_end; /**< how many may start before the plan is next looked at */
};

/** A tool that wants accesses, in the form that is quickest to call. */
struct access_listener {
    void (*access)(struct tool_state state, struct access *access);
    bool (*shaped_access)(struct tool_state state, const struct brief_access *access);
    void *launch;
    uint32_t slot, bit;
};

/** A launch that is running. */
struct run {
    struct run_info info;
    struct kernel_code *code;
    uint32_t grid[3], block[3];
    struct plan plan;

    const struct attached_tool *tools;
    unsigned tool_count;
    struct access_listener listeners[MAX_TOOLS];
    uint32_t watch_global, watch_shared, watch_local; /**< a bit for each tool's slot */
    uint32_t watch_atomics;                           /**< likewise, for tool::before_atomic */
    /** For the commonest other events, a bit for each of `tools` that wants them. */
    uint32_t hear_flow, hear_blocks, hear_barriers, hear_warp_operations;
    bool watches_floats; /**< some tool wants tool::not_finite */

    atomic_bool has_unknowns; /**< some register has held unknown bits */
    bool keeps_order;         /**< see keep_blocks_in_order() */
    bool is_parallel;         /**< more than one thread may be running blocks */
    struct region argument_region;
    struct region **regions_used; /**< the global ones that find_region() has been asked for */
    size_t region_count;
    atomic_bool regions_lock;
    pthread_rwlock_t working; /**< each worker holds it for reading; see run_alone() */
    atomic_uint pauses_wanted;
    char *output;
    size_t output_bytes, output_capacity;
    _Atomic uint64_t first_unwanted, budget; /**< blocks from this one on are given up */
    _Atomic uint64_t fetch_cost;             /**< in instructions; see mirror.c */
    _Alignas(64) _Atomic uint64_t next_block, blocks_done, executed;
};

/** What a group of lanes is doing. */
enum group_state {
    GROUP_READY,
    GROUP_YIELDED, /**< it has had its turn in this round */
    GROUP_AT_BARRIER,
    GROUP_AT_COLLECTIVE,
};

/** Lanes at one instruction. */
struct group {
    uint32_t pc, lanes;
    uint32_t depth; /**< of calls */
    uint16_t state; /**< enum group_state */
    uint16_t barrier;
};

/** The unknown bits of one register. */
struct unknown {
    uint64_t bits[WARP_SIZE];
    struct origin origins[WARP_SIZE];
};

/** Each lane's call at one depth, which has not returned. */
struct call_level {
    uint32_t pc[WARP_SIZE], callee[WARP_SIZE];
    uint32_t top[WARP_SIZE], saved_count[WARP_SIZE]; /**< as they were before the call */
};

/** Each lane's calls. A function's registers are saved only when it is entered a second time. */
struct calls {
    _Alignas(64) uint32_t depth[WARP_SIZE];
    uint32_t top[WARP_SIZE];       /**< the bytes of its stack that are in use */
    uint32_t gpu_stack[WARP_SIZE]; /**< those that its calls would use on a GPU */
    uint32_t saved_count[WARP_SIZE], saved_capacity[WARP_SIZE];
    uint64_t *saved[WARP_SIZE];
    struct call_level *levels;
    uint32_t level_capacity;
    bool have_parted; /**< else every call and return was by all lanes, and their records are equal
                       */
};

/** Some lanes, and an instruction that they ran. */
struct trace {
    uint32_t lanes;
    struct actor who;
    uint32_t outer_pc; /**< within the kernel itself: the call, if it was in a function */
};

/** Up to 32 threads. */
struct warp {
    unsigned char *file; /**< its registers */
    const struct kernel_code *code;
    struct block *block;
    uint32_t index;
    uint32_t live;   /**< lanes that exist and have not ended */
    uint32_t active; /**< the group that is running */
    uint32_t depth;
    uint32_t unknown_count; /**< registers that hold unknown bits */
    bool polled, changed;   /**< since the last loop turn: it looked for a signal; it wrote */
    bool has_yielded;       /**< some group may be GROUP_YIELDED */
    uint8_t watching;       /**< the bits of instruction::watched that count for now */
    uint32_t group_count;
    struct group groups[WARP_SIZE];

    struct shape_guess *guesses; /**< its worker's */
    /** What some address registers were last seen to hold; see instruction::shape_slot. */
    const struct shape *shapes[SHAPE_SLOT_COUNT + 1];

    uint32_t *unknown_lanes;   /**< by place / SLOT_BYTES */
    struct unknown **unknowns; /**< likewise; made when needed */

    unsigned char *stack; /**< `stack_bytes` for each lane; see stack_position() */
    uint32_t stack_bytes;
    unsigned char *stack_unknown;       /**< unknown bits, laid out alike; NULL if there are none */
    struct origin *stack_origins;       /**< one for each 4 bytes */
    uint8_t (*stored_words)[WARP_SIZE]; /**< for each 4 bytes of a stack; see stored_word() */
    uint32_t stored_word_count;
    struct calls calls;

    struct trace last_store, furthest_left;
    uint32_t arrived[BARRIER_COUNT];
    struct actor poller; /**< what it last polled, and where */
    uint64_t polled_address, polled_round;
    uint32_t waiting_lanes; /**< those whose last wait for an mbarrier failed */
    uint64_t clock_reads;

    uint64_t run_number;   /**< of the launch that its fixed values are for */
    uint64_t block_number; /**< likewise for its blockIdx */
    uint32_t file_capacity;
    struct warp *next_spare;
};

/** One of a block's barriers. */
struct barrier {
    uint32_t threads, warps; /**< that have arrived: single threads, and whole warps */
    uint32_t count;          /**< of threads that it waits for; 0 for all */
    uint32_t votes;
    const struct instruction *instruction;
    struct trace first;
    struct shared_uses next_uses; /**< after any of the instructions that threads wait at */
};

/** A block of threads. */
struct block {
    struct run *run;
    struct worker *worker;
    void *tool_states[MAX_TOOLS]; /**< kept when the structure is used for another block */
    uint64_t number;
    uint32_t index[3];
    uint32_t warp_count, live_threads;
    uint32_t unstarted; /**< a bit for each warp */
    struct warp *warps[MAX_WARPS];
    struct region *shared; /**< one for each of the code's shared arrays */
    unsigned char *shared_storage;
    size_t shared_bytes;

    uint32_t busy_barriers;
    struct barrier barriers[BARRIER_COUNT];
    struct trace furthest_left; /**< since the last barrier */

    bool changed, polled; /**< in this round */
    bool is_stuck;
    bool meets_grid; /**< it has just looked at the counter of grid.sync() */
    uint64_t round, idle_rounds, idle_state, changes_seen;
    uint64_t failed_waits; /**< for mbarriers, since one last changed */

    uint64_t run_number;
    uint32_t shared_capacity;
    struct block *next;
};

/** Atomic additions whose results nobody wants. They are made in batches, so that the workers do
 *  not pass a histogram's few cache lines back and forth for every warp. */
struct sums {
    struct region *region; /**< NULL if there are none */
    bool are_floats;
    uint32_t count;
    uint32_t offsets[MOST_SUMS], addends[MOST_SUMS];
};

/** The registers that go into a tensor core, or come out of it, one after another. */
struct staging {
    struct origin origins[MOST_STAGED_BYTES / 4];
    unsigned char unknown[MOST_STAGED_BYTES];                /**< bits, laid out as `bytes` is */
    bool has_unknowns;                                       /**< else those two mean nothing */
    _Alignas(64) unsigned char bytes[MOST_STAGED_BYTES + 4]; /**< a word is read at any element */
};

/** A thread of the host that runs blocks. */
struct worker {
    _Alignas(64) struct run *run;
    unsigned number;
    uint64_t executed, reported;
    uint64_t clock;   /**< time that passed other than by executing */
    uint64_t changes; /**< rounds in which something changed */
    struct region *regions[REGION_CACHE_SIZE];
    uint64_t
        excused[EXCUSED_COUNT]; /**< skips that were no fault: what was skipped, and for what */
    struct block *blocks, *spare_blocks;
    struct warp *spare_warps;
    union lanes thread_index[MAX_WARPS][3];
    uint32_t indexed_block[3]; /**< the shape that `thread_index` is for */
    jmp_buf escape;
    struct shape_cache shapes;
    struct sums sums;
    struct staging matrix_inputs, matrix_results;
};

/** The register at a place in the file. */
INLINE union lanes *lanes_at(const struct warp *warp, uint32_t at) {
    return (union lanes *)(warp->file + at);
}

/** The bytes in each lane of the register at a place. */
INLINE unsigned width_at(const struct warp *warp, uint32_t at) {
    return warp->code->widths[at / SLOT_BYTES];
}

/** One lane of a register of any width. */
INLINE uint64_t get_lane(const union lanes *from, unsigned width, unsigned lane) {
    return width == 4 ? from->u32[lane] : width == 8 ? from->u64[lane] : from->mask >> lane & 1;
}

/** Sets one lane of a register of any width. */
INLINE void set_lane(union lanes *to, unsigned width, unsigned lane, uint64_t value) {
    if (width == 4)
        to->u32[lane] = value;
    else if (width == 8)
        to->u64[lane] = value;
    else
        to->mask = (to->mask & ~(1U << lane)) | (uint32_t)(value & 1) << lane;
}

/** One lane of the register at a place. */
INLINE uint64_t read_lane(const struct warp *warp, uint32_t at, unsigned lane) {
    return get_lane(lanes_at(warp, at), width_at(warp, at), lane);
}

/** Sets one lane of the register at a place. */
INLINE void write_lane(struct warp *warp, uint32_t at, unsigned lane, uint64_t value) {
    set_lane(lanes_at(warp, at), width_at(warp, at), lane, value);
}

/** Copies @p lanes of a register of any width, and leaves the others alone. */
INLINE void merge_lanes(union lanes *restrict to, const union lanes *restrict from, unsigned width,
                        uint32_t lanes) {
    if (width == 0) {
        to->mask = (to->mask & ~lanes) | (from->mask & lanes);
    } else if (width == 4) {
        for (int lane = 0; lane < WARP_SIZE; lane++)
            to->u32[lane] ^= (to->u32[lane] ^ from->u32[lane]) & lane_is_on_32(lanes, lane);
    } else {
        for (int lane = 0; lane < WARP_SIZE; lane++)
            to->u64[lane] ^= (to->u64[lane] ^ from->u64[lane]) & lane_is_on_64(lanes, lane);
    }
}

/** The low @p bytes of @p value, extended with its sign if @p is_signed. */
INLINE uint64_t extend(uint64_t value, unsigned bytes, bool is_signed) {
    unsigned spare = (64 - 8 * bytes) % 64;
    return is_signed ? (uint64_t)((int64_t)(value << spare) >> spare) : value << spare >> spare;
}

/** @name events.c: each emit function passes on the event of that name in struct tool
 *  @{ */

/** Has @p run tell these tools what happens. */
void attach_tools(struct run *run, const struct attached_tool *tools, unsigned count);

void emit_launch_started(struct run *run);
void emit_launch_ended(struct run *run);
void emit_progress(const struct run *run);
void emit_block_started(struct block *block);
void emit_block_ended(struct block *block);
void emit_before_atomic(struct warp *warp, struct access *access, uint32_t watchers);
void emit_async_group(struct warp *warp, const struct instruction *instruction, uint32_t lanes);
void emit_executed(struct warp *warp, uint32_t lanes, uint32_t first, uint32_t end);
void emit_branch(struct warp *warp, const struct instruction *branch, uint32_t taken);
void emit_barrier(struct block *block, struct shared_uses next);
void emit_counted_barrier(struct warp *warp, uint32_t lanes, unsigned number, bool leaving);
void emit_mbarrier(struct warp *warp, const struct mbarrier_event *event);
void emit_warp_operation(struct warp *warp, const struct instruction *operation, uint32_t lanes);
void emit_fence(struct warp *warp, const struct instruction *fence, uint32_t lanes);
bool emit_not_finite(struct warp *warp, const struct instruction *instruction, uint32_t place,
                     uint32_t lanes);
void emit_sum_sampled(struct warp *warp, const struct instruction *add, uint32_t lanes);
bool emit_unknown_used(struct warp *warp, struct actor user, enum value_use use,
                       const struct origin *origin);
void emit_builtin(struct warp *warp, const struct builtin_call *call);
bool emit_fault(struct block *block, const struct fault *fault);

/** The tools that need not hear of @p region for now; see ignore_while_known(). */
INLINE uint32_t muted_tools(const struct run *run, const struct region *region) {
    return run->has_unknowns ? 0 : region->muted_by;
}

/** The tools that want to hear of writes to @p region, which is shared or global. */
INLINE uint32_t write_watchers(const struct run *run, const struct region *region) {
    return (region->kind == REGION_SHARED ? run->watch_shared : run->watch_global) &
           ~(region->unwatched_by | muted_tools(run, region));
}

/** The tools that want to hear of reads of @p region. */
INLINE uint32_t read_watchers(const struct run *run, const struct region *region) {
    return write_watchers(run, region) & ~region->ignored_by;
}

/** The instruction to blame for what @p lane does at @p instruction; see actor_at(). */
uint32_t blamed_pc(const struct warp *warp, unsigned lane, const struct instruction *instruction);

/** The instruction to blame for an access by @p lanes. */
INLINE uint32_t pc_to_blame(const struct warp *warp, const struct instruction *access,
                            uint32_t lanes) {
    return access->function ? blamed_pc(warp, lowest(lanes), access) : access->pc;
}

/** Whether other threads of the host may be using @p region, which can be NULL. */
INLINE bool is_contended(const struct run *run, const struct region *region) {
    return run->is_parallel && region && region->kind != REGION_SHARED;
}

/** Fills in what only the tools need of @p access. */
INLINE void complete_access(struct warp *warp, struct access *access) {
    access->warp = warp;
    access->first_thread = warp->index * WARP_SIZE;
    access->pc = pc_to_blame(warp, access->instruction, access->lanes);
    access->is_contended = is_contended(warp->block->run, access->region);
}

/** The storage of the tool of @p listener on @p block. */
INLINE struct tool_state listener_state(const struct access_listener *listener,
                                        const struct block *block) {
    return (struct tool_state){listener->launch, block->tool_states[listener->slot]};
}

/** Tells the @p watchers of @p access. */
INLINE void emit_access(struct warp *warp, struct access *access, uint32_t watchers) {
    const struct block *block = warp->block;
    complete_access(warp, access);
    for (const struct access_listener *at = block->run->listeners; watchers; watchers &= ~at++->bit)
        if (watchers & at->bit)
            at->access(listener_state(at, block), access);
}

/** @}
 *  @name grid.c
 *  @{ */

/** Wakes the other workers if the launch of @p worker has turned out to be worth it. */
void consider_help(struct worker *worker);

/** Does the bookkeeping between rounds, and gives up @p block if it is no longer wanted. */
void end_round(struct block *block);

/** The device's time, in cycles of one nanosecond, as @p warp sees it. */
uint64_t read_clock(struct warp *warp);

/** @}
 *  @name block.c
 *  @{ */

/** Prepares block @p number. */
struct block *start_block(struct worker *worker, uint64_t number);

/** Runs @p block until it ends, and returns true, or until it seems to wait for another block. */
bool run_block(struct block *block, bool others_are_waiting);

/** Keeps @p block and its warps for later use. */
void recycle_block(struct block *block);

/** Reports that @p block is stuck in a loop. */
_Noreturn void report_endless_loop(struct block *block);

/** Tells the tools of @p fault, by @p lane at @p instruction, and gives up the block. */
_Noreturn void raise_fault(struct warp *warp, const struct instruction *instruction, unsigned lane,
                           struct fault fault);

/** Tells the tools of @p fault. Returns only if they all let @p block go on. */
void offer_block_fault(struct block *block, struct fault fault);

/** The same for a fault by @p lane at @p instruction. */
void offer_fault(struct warp *warp, const struct instruction *instruction, unsigned lane,
                 struct fault fault);

/** @}
 *  @name start.c
 *  @{ */

/** Prepares warp @p index of @p block. */
struct warp *start_warp(struct block *block, uint32_t index);

/** Keeps @p warp for later use. */
void recycle_warp(struct warp *warp);

/** @}
 *  @name warp.c
 *  @{ */

/** Runs @p warp until each of its lanes has ended, waits, or has had its turn. */
void run_warp(struct warp *warp);

/** Sets @p group aside until it is its turn. */
void park(struct warp *warp, struct group group);

/** Ends @p lanes, which are running. */
INLINE void end_lanes(struct warp *warp, uint32_t lanes) {
    warp->live &= ~lanes;
    warp->active &= ~lanes;
    warp->block->live_threads -= __builtin_popcount(lanes);
    warp->block->changed = true;
}

/** @}
 *  @name calls.c and builtins.c
 *  @{ */

/** Has @p lanes enter the function that @p call names, and parks them there. */
void call_function(struct warp *warp, const struct instruction *call, uint32_t lanes);

/** Has @p lanes return, and parks each after its call. */
void return_from_function(struct warp *warp, uint32_t lanes);

/** Runs printf, malloc, free or a failed assert. */
void call_builtin(struct warp *warp, const struct instruction *call, uint32_t lanes);

/** The offset in its stack of the frame that @p lane has for function @p function. */
uint32_t frame_offset(const struct warp *warp, uint32_t function, unsigned lane);

/** Notes that @p lanes run @p instruction. */
INLINE struct trace trace_of(const struct warp *warp, const struct instruction *instruction,
                             uint32_t lanes) {
    unsigned lane = lowest(lanes);
    struct trace trace = {lanes,
                          {warp->block->number, warp->index * WARP_SIZE + lane, instruction->pc},
                          instruction->pc};
    if (instruction->function) {
        trace.who.pc = blamed_pc(warp, lane, instruction);
        trace.outer_pc = warp->calls.levels[0].pc[lane];
    }
    return trace;
}

/** @}
 *  @name barrier.c and collective.c
 *  @{ */

/** Has @p lanes arrive at a barrier, and parks them. */
void arrive_at_barrier(struct warp *warp, const struct instruction *instruction, uint32_t lanes);

/** The same, quickly, if the whole warp joins others that wait at this very __syncthreads(). Else
 *  returns false. */
INLINE bool join_barrier(struct warp *warp, const struct instruction *instruction) {
    struct barrier *barrier = &warp->block->barriers[0];
    if (!instruction->is_plain_barrier || warp->group_count || warp->arrived[0] ||
        !(warp->block->busy_barriers & 1) || barrier->instruction != instruction)
        return false;
    barrier->threads += __builtin_popcount(warp->active);
    warp->arrived[0] = warp->active;
    warp->last_store.lanes &= ~warp->active;
    warp->groups[warp->group_count++] =
        (struct group){instruction->pc, warp->active, warp->depth, GROUP_AT_BARRIER, 0};
    warp->active = 0;
    return true;
}

/** Opens the barriers that waited only for threads that have since ended. */
void recheck_barriers(struct block *block);

/** Has @p lanes arrive at a warp operation. Returns those that must wait there for others. */
uint32_t arrive_at_collective(struct warp *warp, const struct instruction *instruction,
                              uint32_t lanes);

/** Performs the warp operations for which all lanes have now arrived or ended. */
void recheck_collectives(struct warp *warp);

/** Raises a fault of @p kind if the lanes of @p left went past the place where @p waiting waits. */
void check_skip(struct block *block, enum fault_kind kind, const struct trace *waiting,
                const struct trace *left, uint32_t mask);

/** Reports why no thread of @p block can run. */
_Noreturn void report_standstill(struct block *block);

/** @}
 *  @name plan.c and mirror.c
 *  @{ */

/** Plans to run every block of @p run. */
void start_plan(struct run *run);

/** Begins the next wave of blocks, given that those which have started have @p executed so many
 *  instructions. False if no block is left. */
bool plan_next_wave(struct run *run, uint64_t executed);

/** The number of the block that comes at @p turn of @p plan. */
INLINE uint64_t planned_block(const struct plan *plan, uint64_t turn) {
    return turn < plan->in_order ? turn : plan->sample[turn - plan->in_order];
}

/** Charges the budget for the part of @p access that goes lane by lane. */
void charge_access(struct warp *warp, const struct access *access);

/** Makes sure that the mirror which @p access uses has those bytes. */
void fetch_accessed(struct warp *warp, const struct access *access);

/** The same for the byte at @p offset of the mirror @p region. */
void fetch_byte(struct warp *warp, struct region *region, uint64_t offset);

/** @}
 *  @name mbarrier.c and tensor_core.c
 *  @{ */

/** Runs a STEP_MBARRIER. */
void use_mbarrier(struct warp *warp, const struct instruction *instruction, uint32_t lanes);

/** Raises a fault unless all 32 lanes are left to run @p instruction. */
void require_whole_warp(struct warp *warp, const struct instruction *instruction);

/** Runs a STEP_MATRIX_PIECES, and checks the tile's address and stride. */
void find_pieces(struct warp *warp, const struct instruction *instruction, uint32_t lanes);

/** Runs a STEP_MATRIX_INPUTS. */
void stage_inputs(struct warp *warp, const struct instruction *instruction);

/** Runs a STEP_MATRIX_RESULTS. */
void take_matrix_results(struct warp *warp, const struct instruction *instruction);

/** @}
 *  @name unknown.c
 *  @{ */

/** The lanes of the register at a place that hold unknown bits. */
INLINE uint32_t unknown_lanes_at(const struct warp *warp, uint32_t at) {
    return warp->unknown_count ? warp->unknown_lanes[at / SLOT_BYTES] : 0;
}

/** The unknown bits of a register for which unknown_lanes_at() is not 0. */
INLINE const struct unknown *unknown_at(const struct warp *warp, uint32_t at) {
    return warp->unknowns[at / SLOT_BYTES];
}

/** Marks @p lanes of the register at a place as known. */
void set_known(struct warp *warp, uint32_t at, uint32_t lanes);

/** Marks @p bits of one lane as its unknown ones. */
void set_unknown(struct warp *warp, uint32_t at, unsigned lane, uint64_t bits,
                 struct origin origin);

/** Runs an instruction that only computes, while some register holds unknown bits. */
void compute_with_unknowns(struct warp *warp, const struct instruction *instruction,
                           uint32_t lanes);

/** Tells the tools that @p lane uses an unknown value, which may halt it. */
void use_unknown(struct warp *warp, const struct instruction *instruction, unsigned lane,
                 enum value_use use, const struct origin *origin);

/** Has @p lanes use the register at a place, and returns those that are not halted for it. */
uint32_t use_register(struct warp *warp, const struct instruction *instruction, uint32_t at,
                      uint32_t lanes, enum value_use use);

/** @} */

#endif
