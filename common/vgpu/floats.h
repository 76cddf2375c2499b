/** @file
 *  Looking at an instruction's floats for tool::not_finite and tool::sum_sampled. The common case,
 *  in which all are finite, is part of the interpreter's loop.
 */
#ifndef CUCLINIC_VGPU_FLOATS_H
#define CUCLINIC_VGPU_FLOATS_H

#include "vgpu/machine.h"

/** Tells the tools of @p instruction, which has just run, if there is anything to tell. */
void look_at_floats(struct warp *warp, const struct instruction *instruction, uint32_t lanes);

/** Whether all 32 floats of 4 or 8 @p bytes are finite. It may also say no if some are very large.
 */
INLINE bool seem_finite(const union lanes *values, unsigned bytes) {
    typedef float floats __attribute__((vector_size(32), may_alias));
    typedef double doubles __attribute__((vector_size(32), may_alias));
    typedef uint64_t words __attribute__((vector_size(16), may_alias));
    const floats *f = (const floats *)values;
    const doubles *d = (const doubles *)values;
    floats odd; // 0 unless not finite
    if (bytes == 4)
        odd = ((f[0] + f[1]) + (f[2] + f[3])) * 0.0F + 0.0F;
    else
        odd = (floats)((((d[0] + d[1]) + (d[2] + d[3])) + ((d[4] + d[5]) + (d[6] + d[7]))) * 0.0 +
                       0.0);
    words either = ((words *)&odd)[0] | ((words *)&odd)[1];
    return !(either[0] | either[1]);
}

/** look_at_floats(), but quick for one value of type f32 or f64 that is finite in every lane. */
INLINE void watch_floats(struct warp *warp, const struct instruction *instruction, uint32_t lanes) {
    if (!instruction->sole_float || warp->watching != WATCHED_NOT_FINITE ||
        !seem_finite(lanes_at(warp, instruction->sole_float),
                     instruction->float_type == PTX_F32 ? 4 : 8))
        look_at_floats(warp, instruction, lanes);
}

#endif
