/** @file
 *  A *shape* is how the addresses of a warp's lanes lie in relation to one another.
 *
 *  In `out[3 * i] = 0`, on floats, the lanes are 12 bytes apart, whichever warp runs it. A kernel
 *  has few shapes and uses each very many times, so what follows from one is worked out once. An
 *  access is then known by its shape and its lowest address.
 */
#ifndef CUCLINIC_VGPU_SHAPE_H
#define CUCLINIC_VGPU_SHAPE_H

#include "vgpu/alu/alu.h"

/** What a shape uses, as bits. Something is in two windows only if lanes share it that are not
 *  neighbours. */
struct windows {
    uint32_t count;
    bool is_dense; /**< they lie end to end from 0 on, whatever `start` says, and some may be empty
                    */
    /** A bit for each of the 64 bytes, or elements, from `start` on. */
    struct window {
        uint64_t bits;
        uint32_t start;
    } list[WARP_SIZE];
};

/** How the lanes of a shape lie, which decides the quickest way to move their bytes. */
enum shape_form {
    SHAPE_SCATTERED,
    SHAPE_ROWS,  /**< each eight lanes use consecutive elements */
    SHAPE_ALIKE, /**< each eight use one element */
    SHAPE_NEAR,  /**< each four use elements among 16 bytes; see shape::near_starts */
};

/** A shape. It stays as it is, at the same address, until the launch ends. */
struct shape {
    _Alignas(32) uint32_t offsets[WARP_SIZE]; /**< from the lowest address; 0 for an idle lane */
    uint32_t lanes, follows, repeats;         /**< as in struct access */
    uint32_t bytes;                           /**< of each lane */
    uint32_t span;                            /**< from the lowest byte to the end of the highest */
    enum shape_form form;
    bool is_ascending; /**< each lane is after the one before */
    uint32_t
        near_starts[WARP_SIZE / 4]; /**< where those 16 bytes start; they lie within the span */
    /** For each byte of each lane's word, which of the 16 it is, or -1 for a zero. */
    _Alignas(32) int8_t near_bytes[WARP_SIZE][4];
    struct windows by_element, by_byte;
};

/** Sets @p windows to shape::by_element for only some @p lanes of a @p shape that is ascending. */
void select_windows(struct windows *windows, const struct shape *shape, uint32_t lanes);

#endif
