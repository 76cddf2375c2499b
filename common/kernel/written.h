/** @file
 *  A bit for each byte of global and shared memory that says whether anybody has written it. In
 *  memory that the host can see, a clear bit only says that nobody has looked yet; see poison.h.
 */
#ifndef CUCLINIC_KERNEL_WRITTEN_H
#define CUCLINIC_KERNEL_WRITTEN_H

#include "base/ranges.h"
#include "vgpu/tool.h"
#include <stdatomic.h>

/** How many of a launch's integer arguments are kept. */
enum { KEPT_SIZES = 8 };

/** The last launch that stored to a region while some of it was unwritten. */
struct writer {
    const struct site *site; /**< NULL if there was none */
    const struct kernel_code *code;
    const struct instruction *store; /**< one of its stores there */
    uint64_t threads[3];             /**< along each side of the grid */
    uint64_t block_count;
    uint32_t sizes[KEPT_SIZES]; /**< its integer arguments, then zeros */
};

/** The bits of one region. */
struct written {
    bool was_written; /**< in any part, by a copy or a kernel */
    struct writer writer;
    _Atomic unsigned element_sizes; /**< of what kernels have stored, or-ed together */
    _Atomic uint64_t run_number;    /**< of the last launch that stored to it */
    _Atomic uint64_t below;         /**< every byte before this offset is written */
    _Atomic uint64_t bits[];        /**< a word for each granule */
};

/** It has no callbacks: it only holds the bits' place on each region. */
extern struct tool written_keeper;

/** Makes the bits of @p region, unless another thread has. A variable starts written. */
struct written *start_written(struct region *region);

/** The bits of @p region. */
INLINE struct written *written_of(struct region *region) {
    struct written *written = *region_state(region, &written_keeper);
    return written ? written : start_written(region);
}

/** Marks the bytes of a store as written, or as not written where it carries unknown ones. */
void mark_stored(struct written *written, const struct access *access);

/** Marks the bytes of a @p store of known values as written. */
void mark_known(struct written *written, const struct brief_access *store);

/** Whether the bits for all these addresses are set. */
bool are_written(const struct written *written, const struct addresses *at);

/** The lanes of @p access that use a byte which nobody wrote. */
uint32_t unwritten_lanes(struct written *written, const struct access *access);

/** Those bytes of one such @p lane, a bit for each. */
uint32_t unwritten_bytes(const struct written *written, const struct access *access, unsigned lane);

/** Those of @p lanes whose bytes are all written. */
uint32_t written_lanes(const struct brief_access *access, uint32_t lanes);

/** The first unwritten bytes among the offsets @p within. The range is empty if there are none. */
struct range next_unwritten(struct region *region, struct range within);

/** Whether these addresses of one global region are all written, or are in none. */
bool range_is_written(uint64_t start, uint64_t end);

/** Marks these @p offsets of @p region as written, or as not. Not while a kernel runs. */
void set_written(struct region *region, struct range offsets, bool is_written);

/** Marks all of @p region as not written. */
void clear_written(struct region *region);

/** Moves written::below as far up as it goes. No other thread may be unmarking @p region. */
void advance_written(struct region *region);

#endif
