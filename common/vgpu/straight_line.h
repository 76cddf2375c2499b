/** @file
 *  Running one instruction that computes or uses memory: those that neither branch nor wait.
 */
#ifndef CUCLINIC_VGPU_STRAIGHT_LINE_H
#define CUCLINIC_VGPU_STRAIGHT_LINE_H

#include "vgpu/access.h"

/** Runs an instruction that only computes, leaving all but @p lanes of its results alone. */
void compute_masked(struct warp *warp, const struct instruction *instruction, uint32_t lanes);

/** Runs a PATH_DIRECT in some @p lanes. */
void compute_in_part(struct warp *warp, const struct instruction *instruction, uint32_t lanes);

/** Runs any instruction that has a path, whatever the state of @p warp. */
void run_generally(struct warp *warp, const struct instruction *instruction, uint32_t lanes);

/** watch_floats(), but not inline. */
void watch_results(struct warp *warp, const struct instruction *instruction, uint32_t lanes);

/** Calls alu_operation::direct for the register at @p result, and returns what that does. */
INLINE bool compute_directly(unsigned char *file, const struct instruction *instruction,
                             uint32_t result) {
    const uint32_t *at = instruction->operands;
    return instruction->alu.direct(&instruction->alu, (union lanes *)(file + result),
                                   (union lanes *)(file + at[0]), (union lanes *)(file + at[1]),
                                   (union lanes *)(file + at[2]), NULL);
}

/** Whether tools must still see the floats of @p instruction, given what the ALU has found. */
INLINE bool is_to_watch(const struct warp *warp, const struct instruction *instruction,
                        bool is_finite) {
    return instruction->watched &&
           instruction->watched & warp->watching & ~(is_finite ? WATCHED_NOT_FINITE : 0);
}

#endif
