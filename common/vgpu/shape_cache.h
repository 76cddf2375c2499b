/** @file
 *  The shapes that one worker has met.
 */
#ifndef CUCLINIC_VGPU_SHAPE_CACHE_H
#define CUCLINIC_VGPU_SHAPE_CACHE_H

#include "vgpu/lane_sets.h"
#include "vgpu/shape.h"

struct block;
struct region;

enum { SHAPE_SLOT_BITS = 10, SHAPE_SLOTS = 1 << SHAPE_SLOT_BITS };

/** What an instruction did last, and will mostly do again. */
struct shape_guess {
    _Alignas(64) const struct shape *shape; /**< may be NULL */

    /** NULL unless the instruction has used a region in this launch, in this structure of a block.
     *  The next five are then of that region. */
    const struct block *block;
    struct region *region;
    uint64_t start;    /**< what the address register would hold for its first byte */
    uint64_t room;     /**< the shape may start so much after that */
    uint32_t watchers; /**< the tools that may want to hear of it */
    bool is_plain;     /**< both the access and the memory are */

    uint8_t last_warp;
    uint16_t misses; /**< how often in a row it has had no known shape */
    uint32_t last_start,
        block_start; /**< in the region: the latest, and that of the latest warp 0 */
    int32_t step;    /**< how far away it is likely to be in the next turn, or the next block */
};

/** A hash table of shapes. */
struct shape_cache {
    struct shape_guess *guesses; /**< by instruction::shape_guess */
    uint32_t guess_capacity;
    struct shape_slot {
        uint64_t key;
        struct shape *shape; /**< NULL if the slot is free */
    } slots[SHAPE_SLOTS];
    uint32_t count;
    uint32_t seen_once[SHAPE_SLOTS]; /**< keys; scattered addresses never get further than this */
};

/** What some lanes access: `bytes` each, at the addresses in a register of `width`. */
struct addressing {
    const union lanes *addresses;
    uint16_t width, bytes;
    uint32_t lanes;
};

/** The shape that an access has if it has any known one, or NULL. It is found by a hash, so the
 *  caller must compare it. A shape is learnt when it comes for the second time. Needs AVX2. */
const struct shape *likely_shape(struct shape_cache *cache, struct addressing of);

/** Makes room for @p count guesses, and has them forget their regions. */
void start_guesses(struct shape_cache *cache, uint32_t count);

/** Empties @p cache if it is filling up. No launch may be running. */
void tidy_shapes(struct shape_cache *cache);

#endif
