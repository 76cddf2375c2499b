/** @file
 *  Happens-before among the threads of a launch, as the PTX memory model defines it.
 *
 *  Each block counts time, which ticks at every barrier, warp operation and fence, and an access
 *  carries the time at which it was made. Within a block, comparing times settles most cases: a
 *  write at time 4 happens before everything that follows a __syncthreads() at time 5.
 *
 *  Threads also order one another through memory:
 *
 *      A: data = 1;  __threadfence();  atomicExch(&flag, 1);        // release
 *      B: while (!atomicAdd(&flag, 0)) {}  __threadfence();  data;  // acquire
 *
 *  For that, each thread has vector clocks. A's fence takes a copy of what happens before it, its
 *  write hands the copy to the flag, B's read sees it there, and B's fence makes it B's own. This
 *  file has the threads' side, and flags.h the flags'.
 */
#ifndef CUCLINIC_KERNEL_RACES_ORDER_H
#define CUCLINIC_KERNEL_RACES_ORDER_H

#include "kernel/races/vector_clock.h"
#include "vgpu/tool.h"

/** Whom an atomic or a fence is for. */
enum scope { SCOPE_BLOCK, SCOPE_GRID, SCOPE_COUNT };

/** The clocks of a thread. */
enum {
    CLOCK_KNOWN, /**< happens before the thread */
    CLOCK_SEEN,  /**< seen in flags, and waiting for a fence: one for each scope */
    CLOCK_FENCED = CLOCK_SEEN + SCOPE_COUNT,       /**< what a write to a flag releases: likewise */
    CLOCK_UNACQUIRED = CLOCK_FENCED + SCOPE_COUNT, /**< would be known if readers of flags fenced */
    CLOCK_LOCKED,                                  /**< would be known if locks had their fences */
    THREAD_CLOCKS
};

/** How many locks a thread is seen to hold at once, and how many barriers a block has. */
enum { MOST_LOCKS = 3, BLOCK_BARRIERS = 16 };

/** A lock that a thread has taken. */
struct held_lock {
    uint64_t address;
    uint32_t free_value;   /**< what it held before; writing that again unlocks it */
    uint8_t unfenced;      /**< a bit for each scope that no fence has covered since */
    uint8_t used_unfenced; /**< the bits that were still set when the thread used data */
};

/** What one thread has learnt through memory. */
struct thread_order {
    struct vector_clock *clocks[THREAD_CLOCKS];
    uint32_t fence_times[SCOPE_COUNT];  /**< its own times, which the fenced clocks still lack */
    struct held_lock locks[MOST_LOCKS]; /**< the latest first */
};

/** When a warp's lanes last synchronised. */
struct warp_order {
    uint32_t all;            /**< the last __syncwarp() of all its lanes */
    uint32_t last_exchange;  /**< the last shuffle or vote, which orders no memory */
    uint32_t unfenced_lanes; /**< those that have taken a lock and not yet fenced */
    bool has_pairs;
    uint32_t (*pairs)[WARP_SIZE]; /**< for __syncwarp() of some lanes: what each knows of each */
};

/** What the threads that have reached a counted barrier bring to it. */
struct barrier_order {
    struct vector_clock *clocks[THREAD_CLOCKS];
    bool has_opened;
};

/** The same for an mbarrier. A wait gets only what came in the phases that have ended. */
struct mbarrier_order {
    uint64_t address;
    struct vector_clock *arrived[THREAD_CLOCKS], *ended[THREAD_CLOCKS];
};

/** The order within one block. */
struct block_order {
    uint64_t block;
    uint32_t warp_count;
    uint32_t time, barrier_time, latest_time;
    struct warp_order warps[MAX_WARPS];

    struct thread_order *threads; /**< NULL unless the kernel orders through memory */
    bool has_news;                /**< some thread's clocks have changed since the last barrier */
    struct barrier_order barriers[BLOCK_BARRIERS];
    struct mbarrier_order *mbarriers;
    size_t mbarrier_count;
};

/** Starts the time of @p block, which can count up to @p latest_time. */
void order_start(struct block_order *order, const struct run_info *info, uint64_t block,
                 uint32_t latest_time, bool orders_through_memory);

/** Frees the clocks of a block that has ended. */
void order_end(struct block_order *order);

/** See tool::barrier. */
void order_barrier(struct block_order *order);

/** See tool::counted_barrier. */
void order_counted_barrier(struct block_order *order, uint32_t warp, uint32_t lanes,
                           unsigned number, bool leaving);

/** See tool::mbarrier. */
void order_mbarrier(struct block_order *order, uint32_t warp, const struct mbarrier_event *event);

/** @p lanes of @p warp run __syncwarp(), and are all that it has left if @p are_all. */
void order_sync_warp(struct block_order *order, uint32_t warp, uint32_t lanes, bool are_all);

/** Some lanes of @p warp run a shuffle or a vote. */
void order_exchange(struct block_order *order, uint32_t warp);

/** The half of a fence that makes what @p lanes have seen in flags their own. */
void order_acquire(struct block_order *order, uint32_t warp, uint32_t lanes, enum scope scope);

/** The half that readies what happens before it for the next write to a flag. */
void order_release(struct block_order *order, uint32_t warp, uint32_t lanes, enum scope scope);

/** All that @p thread releases in @p scope. The clock stays the thread's. */
struct vector_clock *order_fenced(struct block_order *order, uint32_t thread, enum scope scope);

/** Joins what @p thread has done so far, and what barriers have put before that, into the clock at
 *  @p into. */
void order_add_past(struct block_order *order, uint32_t thread, struct vector_clock **into);

/** Whether @p clock holds what @p who did at @p time. */
bool clock_holds(const struct vector_clock *clock, struct actor who, uint32_t time);

/** Whether barriers alone put what thread @p other did at @p time before thread @p own. */
INLINE bool barriers_order(const struct block_order *order, uint32_t other, uint32_t time,
                           uint32_t own) {
    if (other == own || time < order->barrier_time || time == order->latest_time)
        return true;
    const struct warp_order *warp = &order->warps[own / WARP_SIZE];
    return other / WARP_SIZE == own / WARP_SIZE &&
           (time < warp->all ||
            (warp->has_pairs && time < warp->pairs[own % WARP_SIZE][other % WARP_SIZE]));
}

/** Whether clock @p which of @p thread holds what @p who did at @p time. */
INLINE bool has_learnt(const struct block_order *order, uint32_t thread, int which,
                       struct actor who, uint32_t time) {
    return order->threads && clock_holds(order->threads[thread].clocks[which], who, time);
}

#endif
