/** @file
 *  Moving the bytes of an access between a region and a warp. These are inlined with constant
 *  sizes, so that each copy is one or two instructions.
 */
#ifndef CUCLINIC_VGPU_TRANSFER_H
#define CUCLINIC_VGPU_TRANSFER_H

#include "vgpu/access.h"

/** Copies @p bytes from @p own to @p memory for a store, and else the other way. */
INLINE void transfer(unsigned char *own, unsigned char *memory, unsigned bytes, bool is_store) {
    memcpy(is_store ? memory : own, is_store ? own : memory, bytes);
}

/** Moves each lane's @p bytes between @p packed and the region at @p storage, eight lanes at a time
 *  where they form a row. */
INLINE void transfer_sized(struct addresses at, unsigned char *storage, unsigned char *packed,
                           unsigned bytes, bool is_store) {
    const uint32_t *offsets = at.offsets;
    uint32_t lanes = at.lanes, follows = at.follows;
    storage += at.base;
    if (follows == ALL_LANES - 1) {
        copy_lanes(is_store ? storage + offsets[0] : packed,
                   is_store ? packed : storage + offsets[0], bytes);
        return;
    }
    if (lanes == ALL_LANES && !(follows & follows >> 4)) {
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            transfer(packed + lane * bytes, storage + offsets[lane], bytes, is_store);
        return;
    }
    for (unsigned first = 0; first < WARP_SIZE; first += 8) {
        if ((follows >> first & 0xfe) != 0xfe)
            continue;
        unsigned char *own = packed + first * bytes, *memory = storage + offsets[first];
        if (bytes < 4)
            transfer(own, memory, 8 * bytes, is_store);
        else
            copy_lanes(is_store ? memory : own, is_store ? own : memory, bytes / 4);
        lanes &= ~(0xffU << first);
    }
    FOR_EACH_LANE(lane, lanes)
    transfer(packed + lane * bytes, storage + offsets[lane], bytes, is_store);
}

/** The same for any size. */
INLINE void transfer_lanes(struct addresses at, unsigned char *storage, unsigned char *packed,
                           bool is_store) {
    if (at.bytes == 4)
        transfer_sized(at, storage, packed, 4, is_store);
    else if (at.bytes == 8)
        transfer_sized(at, storage, packed, 8, is_store);
    else if (at.bytes == 1)
        transfer_sized(at, storage, packed, 1, is_store);
    else if (at.bytes == 16)
        transfer_sized(at, storage, packed, 16, is_store);
    else if (at.bytes == 2)
        transfer_sized(at, storage, packed, 2, is_store);
    else
        transfer_sized(at, storage, packed, 32, is_store);
}

#endif
