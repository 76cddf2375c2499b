#include "kernel/races/silent_stores.h"

#include "kernel/written.h"

INLINE uint32_t element_at(const unsigned char *memory, unsigned bytes) {
    uint32_t element = 0;
    memcpy(&element, memory, bytes);
    return element;
}

INLINE uint32_t equal_lanes(const struct brief_access *store, unsigned bytes) {
    const unsigned char *memory = store->region->storage + store->at.base;
    const uint32_t *offsets = store->at.offsets;
    uint32_t equal = 0;
    if (store->at.follows == ALL_LANES - 1 && bytes == 4) {
        const uint32_t *row = (const uint32_t *)(memory + offsets[0]),
                       *data = (const uint32_t *)store->data;
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            equal |= lane_bits[lane] & -(uint32_t)(row[lane] == data[lane]);
        return equal;
    }
    // The idle lanes of a shape are in bounds too, and so need no branch.
    if (store->at.shape && (bytes == 4 || bytes == 1)) {
        uint32_t differences[WARP_SIZE];
#pragma GCC unroll 32
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            differences[lane] = element_at(memory + offsets[lane], bytes) ^
                                element_at(store->data + lane * bytes, bytes);
        return lanes_holding(differences, 0) & store->at.lanes;
    }
    FOR_EACH_LANE(lane, store->at.lanes)
    equal |= (uint32_t)!memcmp(memory + offsets[lane], store->data + lane * bytes, bytes) << lane;
    return equal;
}

VECTORISED uint32_t silent_lanes(const struct brief_access *store) {
    unsigned bytes = store->at.bytes;
    uint32_t equal = bytes == 4   ? equal_lanes(store, 4)
                     : bytes == 1 ? equal_lanes(store, 1)
                     : bytes == 8 ? equal_lanes(store, 8)
                                  : equal_lanes(store, bytes);
    return equal ? written_lanes(store, equal) : 0;
}
