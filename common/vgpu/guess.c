#include "vgpu/guess.h"

// Where a shape lies in a region, or UINT64_MAX if it is not all within it.
static uint64_t offset_in(const struct region *region, const struct instruction *instruction,
                          const struct shape *shape, struct addressing of) {
    uint64_t start = generic_address(instruction, start_of(shape, of)) - region->start;
    return start < region->bytes && shape->span <= region->bytes - start ? start : UINT64_MAX;
}

AVX2 static bool is_usable(const struct shape *shape, const struct region *region,
                           const struct instruction *instruction, struct addressing of) {
    return shape && shape->bytes == of.bytes && fits_shape(of, shape) &&
           offset_in(region, instruction, shape, of) != UINT64_MAX;
}

// Lanes that are idle have mostly worked out an address too, and their shape serves for any choice
// among them.
AVX2 static const struct shape *find_shape(struct shape_cache *cache, const struct region *region,
                                           const struct instruction *instruction,
                                           struct addressing of) {
    struct addressing all = {of.addresses, of.width, of.bytes, ALL_LANES};
    const struct shape *shape = likely_shape(cache, all);
    if (is_usable(shape, region, instruction, of))
        return shape;
    shape = of.lanes == ALL_LANES ? NULL : likely_shape(cache, of);
    return is_usable(shape, region, instruction, of) ? shape : NULL;
}

// Whether there is no more to an access to `region` than its bytes, and what tools want of it.
static bool is_plain_memory(const struct run *run, const struct region *region) {
    return !run->plan.budget && !region->mirror &&
           (region->kind >= REGION_SHARED || !may_reach(run->code->strong_roots, region));
}

// A block of the heap may be freed at any time, so that is not remembered for the next access. Nor
// is what would need more than a subtraction and a mask to test.
static void remember_region(struct shape_guess *guess, const struct block *block,
                            const struct instruction *instruction, struct region *region) {
    const struct run *run = block->run;
    bool is_narrow = instruction->address_width == 4;
    bool lasts = region->kind != REGION_HEAP && region->start % instruction->bytes == 0 &&
                 is_narrow == (instruction->space == PTX_SHARED);
    guess->block = lasts ? block : NULL;
    guess->region = region;
    guess->start = region->start - instruction->offset;
    guess->room = region->bytes - guess->shape->span;
    guess->is_plain = !instruction->is_strong && is_plain_memory(run, region);
    guess->watchers = region->kind == REGION_SHARED ? run->watch_shared & ~instruction->ignored_by
                                                    : run->watch_global;
}

AVX2 uint64_t guess_again(struct warp *warp, const struct instruction *instruction, uint32_t lanes,
                          struct shape_guess *guess) {
    struct addressing of = {lanes_at(warp, instruction->operands[0]), instruction->address_width,
                            instruction->bytes, lanes};
    uint64_t address = address_of(warp, instruction, lowest(lanes));
    struct region *region =
        in_window(address, LOCAL_WINDOW) ? NULL : region_of(warp->block, address);
    guess->block = NULL;
    if (!may_address(instruction, region) || address & (of.bytes - 1))
        return UINT64_MAX;
    if (!is_usable(guess->shape, region, instruction, of))
        guess->shape = find_shape(&warp->block->worker->shapes, region, instruction, of);
    if (!guess->shape)
        return UINT64_MAX;
    remember_region(guess, warp->block, instruction, region);
    return offset_in(region, instruction, guess->shape, of);
}
