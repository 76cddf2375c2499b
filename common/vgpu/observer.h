/** @file
 *  Running a launch, and the events by which the executor tells an observer what happens in it.
 *
 *  Blocks may run on several threads at once. The events of one block come from one thread.
 */
#ifndef CUCLINIC_VGPU_OBSERVER_H
#define CUCLINIC_VGPU_OBSERVER_H

#include "vgpu/code.h"
#include "vgpu/region.h"
#include "vgpu/support.h"

struct block;
struct run;
struct warp;

/** A thread at an instruction. Blocks and threads are numbered with x running fastest. */
struct actor {
    uint64_t block;
    uint32_t thread, pc;
};

/** Why a value is unknown. */
enum unknown_cause {
    UNKNOWN_NONE,
    UNKNOWN_IN_MEMORY,
    UNKNOWN_IN_RACE, /**< the load raced, but the thread may not have wanted it */
    UNKNOWN_ABSENT_LANE,
    UNKNOWN_IN_DRY_RUN,
};

/** Where an unknown value entered the block. */
struct origin {
    uint64_t address; /**< that was read; for a shuffle, the absent lane */
    uint32_t pc;
    uint16_t thread;
    uint8_t cause; /**< enum unknown_cause */
    bool was_computed_with;
};

/** The ways of using a value, as opposed to carrying it. */
enum value_use { USED_TO_BRANCH, USED_AS_ADDRESS, USED_IN_ATOMIC, USED_IN_STORE, USED_IN_PRINTF };

/** One access by some lanes of a warp to one region. It is in bounds and aligned. */
struct access {
    _Alignas(64) uint32_t offsets[WARP_SIZE]; /**< from `base`; see offset_of() */
    uint64_t base;
    uint32_t follows, repeats; /**< lanes whose element comes after, or is, the previous lane's */
    const struct instruction *instruction;
    struct region *region;
    enum access_kind kind;
    uint32_t lanes, bytes;
    const unsigned char *data; /**< what a store is about to write: `bytes` for each of 32 lanes */
    uint32_t changed_lanes;    /**< those whose atomic changed the memory */

    /** The executor sets these for a store, and the observer for a load or an atomic. */
    uint32_t unknown_lanes;
    uint32_t unknown_bytes[WARP_SIZE]; /**< a bit for each byte */
    struct origin origins[WARP_SIZE];
};

/** Where in its region @p lane accesses. */
INLINE uint64_t offset_of(const struct access *access, unsigned lane) {
    return access->base + access->offsets[lane];
}

/** What stops a thread from going on. */
enum fault_kind {
    FAULT_BAD_ADDRESS, /**< outside `region`, which has no size if the address is near none */
    FAULT_MISALIGNED,
    FAULT_BAD_CALL, /**< through a pointer that is no function's */
    FAULT_BAD_FREE,
    FAULT_OTHER_BARRIER,   /**< `other` waits at a different barrier */
    FAULT_BARRIER_SKIPPED, /**< `other` went on to the code after the barrier, and then ended */
    FAULT_BARRIER_COUNT,   /**< a barrier waits for more threads than will come */
    FAULT_NOT_IN_MASK,
    FAULT_LANE_ELSEWHERE, /**< `other` is in `mask`, and waits for something else */
    FAULT_LANE_SKIPPED,   /**< `other` is in `mask`, went on to later code, and then ended */
    FAULT_ENDLESS_LOOP,   /**< nothing changes any more; `region` is what it keeps reading */
    FAULT_ASSERT,
    FAULT_TRAP,
    FAULT_UNSUPPORTED,
    FAULT_STACK_OVERFLOW,
    FAULT_OUTPUT_OVERFLOW,
};

/** A thread that cannot go on. */
struct fault {
    enum fault_kind kind;
    struct actor who, other;
    const struct instruction *instruction;
    uint64_t address;
    uint32_t bytes, mask;
    struct region region; /**< a copy */
    char text[200];       /**< the condition of an assert */
};

/** The most that a thread's stack holds, and that one launch prints. */
enum { MAX_STACK_BYTES = 512 << 10, MAX_OUTPUT_BYTES = 32 << 20 };

/** Receives the events of a launch. A dry run uses only outside_access(). */
struct observer {
    void (*block_started)(struct block *block);
    /** Also for a block that is given up. */
    void (*block_ended)(struct block *block);
    /** Comes before a store is made, and after a load or an atomic. */
    void (*access)(struct warp *warp, struct access *access);
    /** The whole block has met at @p barrier. */
    void (*barrier)(struct block *block, const struct instruction *barrier);
    /** @p lanes reach a barrier for part of the block or, with @p leaving, go on from it. */
    void (*partial_barrier)(struct warp *warp, uint32_t lanes, bool leaving);
    void (*warp_synced)(struct warp *warp, uint32_t lanes);
    void (*fence)(struct warp *warp, uint32_t lanes, enum ptx_scope scope);
    /** Returns true to halt the thread, or false to have it take the value as known. */
    bool (*unknown_used)(struct warp *warp, struct actor user, enum value_use use,
                         const struct origin *origin);
    /** The block is given up, unless this returns false for a fault of a SKIPPED kind. */
    bool (*fault)(struct block *block, const struct fault *fault);
    /** Comes now and then, on the thread that started the launch. */
    void (*progress)(const struct run *run);
    void (*outside_access)(struct run *run, uint64_t address, uint32_t bytes,
                           enum access_kind kind);
    /** A dry run may be missing accesses, for want of a value. */
    void (*left_out)(struct run *run);
};

/** A launch. The caller fills in the first group of fields. */
struct run {
    struct kernel_code *code;
    uint32_t grid[3], block[3];
    size_t dynamic_shared_bytes;
    const unsigned char *arguments;
    const struct observer *observer;
    void *notes; /**< the observer's */
    bool is_dry; /**< only the stacks are touched, and whatever else is loaded is unknown */
    /** Gives a dry run the bytes of global memory that it may know. May be NULL. */
    bool (*read_input)(uint64_t address, uint32_t bytes, void *into);

    uint64_t number, block_count;
    uint32_t block_threads;
    bool is_parallel; /**< more than one thread may be running blocks */
    struct region argument_region;
    char *output; /**< what it printed; the caller frees it */
    size_t output_bytes, output_capacity;
    _Atomic uint64_t first_unwanted, budget; /**< blocks from this one on are given up */
    _Alignas(64) _Atomic uint64_t next_block, blocks_done, executed;
};

/** How many threads may run blocks, the calling one included. */
unsigned worker_count(void);

/** Runs @p run, giving up after about @p budget warp instructions. Returns how many it took. */
uint64_t vgpu_run(struct run *run, uint64_t budget);

/** Gives up every block after @p block. */
void stop_after_block(struct run *run, uint64_t block);

/** Gives up @p block too, at the end of its round. */
void stop_block(struct run *run, uint64_t block);

/** Gives up the launch if it lasts for about @p instructions more. */
void stop_within(struct run *run, uint64_t instructions);

/** Gives up @p block at once, from within one of its events. */
_Noreturn void abandon(struct block *block);

/** The instruction to blame for what @p lane does at @p instruction: the innermost on its stack of
 *  calls that has a line of the user's. */
uint32_t blamed_pc(const struct warp *warp, unsigned lane, const struct instruction *instruction);

/** The thread of @p lane, at the instruction to blame for @p instruction. */
struct actor actor_at(const struct warp *warp, unsigned lane,
                      const struct instruction *instruction);

#endif
