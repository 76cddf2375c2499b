/** @file
 *  The global memory that one launch uses.
 */
#ifndef CUCLINIC_BASE_FOOTPRINT_H
#define CUCLINIC_BASE_FOOTPRINT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** How memory is used. */
enum use { USE_READ, USE_WRITE, USE_ATOMIC, USE_COUNT };

/** Two uses of one byte conflict unless both read or both are atomic. */
bool uses_conflict(enum use one, enum use other);

/** Bytes that were all used in the same way. */
struct span {
    uint64_t start, end;
    enum use use;
};

/** A launch with fewer spans than this has them all. Beyond it, one is added for each allocation
 *  and use that has none. */
enum { MOST_SPANS = 1 << 14 };

/** Spans in any order, which may overlap. Every byte of a span really was used, so a conflict
 *  with it is evidence; a scattered footprint may be left incomplete to bound its size. Volatile
 *  accesses count as atomic in device memory, and are left out in memory that the host can see,
 *  where they are how a running kernel and the host talk. */
struct footprint {
    struct span *spans; /**< the owner frees it */
    size_t count, capacity;
    /** The last so many were used only after acquiring a flag through which an earlier launch had
     *  released them, so they need no other order with that launch. */
    size_t acquired_count;
};

/** Adds a span, joining it to the last one if it carries on from it. */
void footprint_add(struct footprint *footprint, struct span span);

#endif
