/** @file
 *  The filters in front of the history keep a log of what they let pass, in case the history is
 *  needed after all. This is how a log holds an access's addresses.
 */
#ifndef CUCLINIC_KERNEL_RACES_LOGGING_H
#define CUCLINIC_KERNEL_RACES_LOGGING_H

#include "kernel/races/arena.h"
#include "vgpu/tool.h"

/** Addresses that have no shape. */
struct listed_addresses {
    uint32_t follows, bytes;
    uint32_t offsets[]; /**< of those lanes only */
};

/** The addresses of an access. */
struct logged_addresses {
    union {
        const struct shape *shape; /**< it may have more lanes */
        const struct listed_addresses *list;
    };
    uint64_t start; /**< from which the offsets count */
    uint32_t lanes;
    bool is_listed;
};

/** Copies addresses into @p arena. */
const struct listed_addresses *list_addresses(const struct addresses *at, struct arena *arena);

/** Addresses as a log holds them. They take room in @p arena if they have no shape. */
INLINE struct logged_addresses log_addresses(const struct addresses *at, struct arena *arena) {
    if (at->shape)
        return (struct logged_addresses){{at->shape}, at->base, at->lanes, false};
    return (struct logged_addresses){
        {.list = list_addresses(at, arena)}, at->base, at->lanes, true};
}

/** Sets the addresses of @p access from @p logged. */
void recall_addresses(struct access *access, struct logged_addresses logged);

#endif
