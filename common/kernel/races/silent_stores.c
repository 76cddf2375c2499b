#include "kernel/races/silent_stores.h"

#include "kernel/written.h"
#include "vgpu/words.h"

// There are shapes only where there is AVX2. Their idle lanes are in bounds too, and need no
// branch.
AVX2 static uint32_t equal_in_shape(const struct brief_access *store, unsigned bytes) {
    union lanes old;
    __m256i is_equal[OCTETS];
    fetch_shape(&old, store->at.shape, store->region->storage + store->at.base);
    for (int i = 0; i < OCTETS; i++)
        is_equal[i] = _mm256_cmpeq_epi32(((const __m256i *)&old)[i],
                                         row_at(store->data + 8 * i * bytes, bytes));
    return lanes_where(is_equal) & store->at.lanes;
}

INLINE uint32_t equal_lanes(const struct brief_access *store, unsigned bytes) {
    const unsigned char *memory = store->region->storage + store->at.base;
    const uint32_t *offsets = store->at.offsets;
    uint32_t equal = 0;
    if (store->at.shape && bytes <= 4)
        return equal_in_shape(store, bytes);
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
