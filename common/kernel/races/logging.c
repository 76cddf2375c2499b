#include "kernel/races/logging.h"

const struct listed_addresses *list_addresses(const struct addresses *at, struct arena *arena) {
    size_t count = __builtin_popcount(at->lanes);
    struct listed_addresses *list =
        arena_take_dirty(arena, sizeof *list + count * sizeof *list->offsets);
    *list = (struct listed_addresses){at->follows, at->bytes};
    uint32_t *next = list->offsets;
    if (count == WARP_SIZE)
        copy_lanes(next, at->offsets, sizeof *next);
    else
        FOR_EACH_LANE(lane, at->lanes)
    *next++ = at->offsets[lane];
    return list;
}

void recall_addresses(struct access *access, struct logged_addresses logged) {
    const struct shape *shape = logged.is_listed ? NULL : logged.shape;
    access->base = logged.start;
    access->shape = NULL;
    access->lanes = logged.lanes;
    access->follows =
        (shape ? shape->follows : logged.list->follows) & logged.lanes & logged.lanes << 1;
    access->repeats = shape ? shape->repeats & logged.lanes & logged.lanes << 1 : 0;
    access->bytes = shape ? shape->bytes : logged.list->bytes;
    access->is_contended = false;
    if (shape) {
        memcpy(access->offsets, shape->offsets, sizeof access->offsets);
        return;
    }
    const uint32_t *next = logged.list->offsets;
    FOR_EACH_LANE(lane, access->lanes)
    access->offsets[lane] = *next++;
}
