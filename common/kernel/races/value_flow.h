/** @file
 *  Where each value of a kernel comes from and where it goes, worked out from the code alone.
 *  Values are followed through registers and through the arguments and results of calls, so the
 *  answers are the same whether or not a function was inlined. They are not followed through other
 *  memory.
 */
#ifndef CUCLINIC_KERNEL_RACES_VALUE_FLOW_H
#define CUCLINIC_KERNEL_RACES_VALUE_FLOW_H

#include "vgpu/code.h"

/** What a value, or something computed from it, goes into. */
enum {
    INTO_COMPARISON = 1 << 0,
    INTO_EQUALITY = 1 << 1,  /**< a comparison by == or != */
    INTO_LOOP_EXIT = 1 << 2, /**< the decision to leave a loop */
    INTO_SHARED = 1 << 3,    /**< a store to shared memory */
    INTO_MEMORY = 1 << 4,    /**< any other store */
    INTO_ATOMIC = 1 << 5,
    INTO_EXPECTED = 1 << 6, /**< the value that a compare-and-swap expects to find */
    INTO_WARP_OPERATION = 1 << 7,
};

/** Bits 0 to 2 stand for x, y and z of threadIdx, and the next three for those of blockIdx. */
enum { THREAD_AXES = 7, BLOCK_AXES = 7 << 3 };

/** What is known of one value. */
struct value_flow {
    unsigned into;     /**< INTO_COMPARISON and so on */
    unsigned axes;     /**< two threads have the same value unless they differ along one of these */
    bool has_index;    /**< it is computed from the thread's own index, not only looked up by it */
    bool is_exchanged; /**< a shuffle or a vote has gone into it */
    bool is_clamped;   /**< a minimum or a maximum has gone into it */
    uint64_t arrays;   /**< the roots of the loads that it is computed from */
};

/** The flow of every value of a kernel. */
struct value_flows {
    struct value_flow *nodes; /**< the values, and then each 4 bytes of each function's frame */
    uint32_t *first_of_frame;
};

/** Follows the values of @p code. Free the result with free_value_flows(). */
struct value_flows follow_values(const struct kernel_code *code);

/** Frees what @p flows holds. */
void free_value_flows(struct value_flows *flows);

/** What the results of @p instruction go into. It may be a call. */
unsigned results_go_into(const struct value_flows *flows, const struct instruction *instruction);

/** The flow of all that @p store stores. */
struct value_flow flow_of_stored(const struct value_flows *flows, const struct instruction *store);

#endif
