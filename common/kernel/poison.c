#include "kernel/poison.h"

#include "kernel/granules.h"
#include "vgpu/mirror.h"

// Filling takes the host's memory, and a program may never touch most of a huge buffer.
enum { MOST_POISONED_BYTES = 256 << 20 };

// Each byte has its top bit set, so it is never text, a flag or part of a small number.
static uint32_t poison_of(uint32_t word) {
    return (word + 1) * 0x9e3779b1U | 0x80808080U;
}

VECTORISED void poison_memory(void *memory, size_t bytes) {
    uint32_t *words = memory;
    for (size_t word = 0; bytes <= MOST_POISONED_BYTES && word < bytes / POISON_BYTES; word++)
        words[word] = poison_of(word);
}

INLINE bool holds_poison(const struct region *region, uint64_t word) {
    uint32_t value;
    memcpy(&value, region->storage + word * POISON_BYTES, sizeof value);
    return value == poison_of(word);
}

// Among millions of random words, one may equal its poison by chance. Two neighbours will not.
static bool is_unwritten(const struct region *region, uint64_t word) {
    uint64_t count = region->bytes / POISON_BYTES;
    return word < count && holds_poison(region, word) &&
           (word == 0 || word == count - 1 || holds_poison(region, word - 1) ||
            holds_poison(region, word + 1));
}

INLINE bool any_holds_poison(const struct region *region, uint64_t first, unsigned count) {
    uint32_t found = 0;
    for (unsigned i = 0; i < count; i++)
        found |= holds_poison(region, first + i);
    return found;
}

VECTORISED uint64_t poisoned_bytes(const struct region *region, uint64_t granule) {
    enum { WORDS = GRANULE_BYTES / POISON_BYTES };
    if (region->mirror && !mirror_has(region, granule * GRANULE_BYTES))
        return UINT64_MAX;
    if ((granule + 1) * GRANULE_BYTES <= region->bytes &&
        !any_holds_poison(region, granule * WORDS, WORDS))
        return 0;
    uint64_t bytes = 0;
    for (unsigned i = 0; i < WORDS; i++)
        if (is_unwritten(region, granule * WORDS + i))
            bytes |= low_bits(POISON_BYTES) << i * POISON_BYTES;
    return bytes;
}
