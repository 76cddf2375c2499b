// The first look at every access, with AVX2. An instruction mostly uses the same array in the same
// shape as it did last, and then one comparison of its addresses shows that all are in bounds. If
// it is a load that no tool wants, there is no more to do than to move its bytes.
#include "vgpu/floats.h"
#include "vgpu/transfer.h"
#include "vgpu/words.h"

AVX2 INLINE __m256i quartet_mask(uint32_t lanes) {
    __m256i bits = _mm256_setr_epi64x(1, 2, 4, 8);
    return _mm256_cmpeq_epi64(_mm256_set1_epi32(lanes) & bits, bits);
}

// What the address register would hold for the lowest byte of `shape`.
INLINE uint64_t start_of(const struct shape *shape, struct addressing of) {
    unsigned lane = lowest(of.lanes);
    return of.width == 8 ? of.addresses->u64[lane] - shape->offsets[lane]
                         : of.addresses->u32[lane] - shape->offsets[lane];
}

// Whether the lanes lie as they do in `shape`, which may have more.
AVX2 INLINE bool fits_shape(struct addressing of, const struct shape *shape) {
    if (of.lanes & ~shape->lanes)
        return false;
    const __m256i *addresses = (const __m256i *)of.addresses;
    __m256i wrong = _mm256_setzero_si256();
    if (of.width == 4) {
        __m256i start = _mm256_set1_epi32(start_of(shape, of));
        for (int i = 0; i < OCTETS; i++) {
            __m256i difference =
                _mm256_add_epi32(start, ((const __m256i *)shape->offsets)[i]) ^ addresses[i];
            if (of.lanes != ALL_LANES)
                difference &= octet_mask(of.lanes >> 8 * i);
            wrong |= difference;
        }
    } else {
        __m256i start = _mm256_set1_epi64x(start_of(shape, of));
        for (int i = 0; i < 2 * OCTETS; i++) {
            __m256i offsets = _mm256_cvtepu32_epi64(((const __m128i *)shape->offsets)[i]);
            __m256i difference = _mm256_add_epi64(start, offsets) ^ addresses[i];
            if (of.lanes != ALL_LANES)
                difference &= quartet_mask(of.lanes >> 4 * i);
            wrong |= difference;
        }
    }
    return _mm256_testz_si256(wrong, wrong);
}

// The processor does not foresee an instruction's next addresses if they are pages away. In a loop
// those are the next turn's, and else the next block's, of which each warp fetches some lanes.
INLINE void prefetch_next(struct shape_guess *guess, const struct warp *warp, uint64_t start) {
    if (warp->index == guess->last_warp)
        guess->step = (int32_t)(start - guess->last_start);
    else if (warp->index == 0)
        guess->step = (int32_t)(start - guess->block_start);
    if (warp->index == 0)
        guess->block_start = start;
    guess->last_start = start;
    guess->last_warp = warp->index;
    uintptr_t next = (uintptr_t)guess->region->storage + start + guess->step;
    const uint32_t *offsets = guess->shape->offsets + warp->index % 8;
    for (int i = 0; i < OCTETS; i++)
        __builtin_prefetch((const void *)(next + offsets[8 * i]));
}

// Returns whether any of the words, taken as a float, may be an infinity or a NaN.
AVX2 INLINE bool load_words(struct warp *warp, const struct instruction *load, uint32_t lanes,
                            const struct shape_guess *guess, uint64_t start) {
    union lanes *result = lanes_at(warp, load->results[0]);
    if (lanes == ALL_LANES || load->writes_freely) {
        fetch_shape(result, guess->shape, guess->region->storage + start);
    } else {
        fetch_shape(lanes_at(warp, SCRATCH_PLACE), guess->shape, guess->region->storage + start);
        merge_words(result, lanes_at(warp, SCRATCH_PLACE), lanes);
    }
    return load->watched && (load->float_type != PTX_F32 || !are_finite((const __m256 *)result));
}

INLINE struct brief_access describe_briefly(struct warp *warp,
                                            const struct instruction *instruction, uint32_t lanes,
                                            const struct shape_guess *guess, uint64_t start) {
    const struct shape *shape = guess->shape;
    uint32_t pairs = lanes & lanes << 1;
    return (struct brief_access){{shape->offsets, start, shape, lanes, shape->bytes,
                                  shape->follows & pairs, shape->repeats & pairs},
                                 instruction,
                                 guess->region,
                                 warp,
                                 NULL,
                                 warp->index * WARP_SIZE,
                                 pc_to_blame(warp, instruction, lanes),
                                 is_contended(warp->block->run, guess->region)};
}

// Tells the `watchers` from `first` on, of which that one needs the whole access.
__attribute__((noinline)) static void tell_in_full(const struct brief_access *brief,
                                                   const struct access_listener *first,
                                                   uint32_t watchers) {
    struct warp *warp = brief->warp;
    struct access access;
    expand_access(&access, brief);
    for (const struct access_listener *at = first; watchers; watchers &= ~at++->bit)
        if (watchers & at->bit && (at == first || !at->shaped_access || access.unknown_lanes ||
                                   !at->shaped_access(listener_state(at, warp->block), brief)))
            at->access(listener_state(at, warp->block), &access);
    if (access.unknown_lanes && !brief->data)
        deliver_unknowns(warp, &access);
}

INLINE void tell(const struct brief_access *brief, const struct block *block, uint32_t watchers) {
    for (const struct access_listener *at = block->run->listeners; watchers;
         watchers &= ~at++->bit) {
        if (watchers & at->bit &&
            !(at->shaped_access && at->shaped_access(listener_state(at, block), brief))) {
            tell_in_full(brief, at, watchers);
            return;
        }
    }
}

// None of these is inlined, so that each saves only the registers that it needs.
AVX2 __attribute__((noinline)) static void
load_simply(struct warp *warp, const struct instruction *load, uint32_t lanes,
            const struct shape_guess *guess, uint64_t start, uint32_t watchers) {
    bool may_be_odd = load_words(warp, load, lanes, guess, start);
    if (watchers) {
        struct brief_access brief = describe_briefly(warp, load, lanes, guess, start);
        tell(&brief, warp->block, watchers);
    }
    if (may_be_odd && load->watched & warp->watching)
        look_at_floats(warp, load, lanes);
}

// A load of a vector, of 8 bytes, or of a narrow signed type.
AVX2 __attribute__((noinline)) static void
load_elements(struct warp *warp, const struct instruction *load, uint32_t lanes,
              const struct shape_guess *guess, uint64_t start, uint32_t watchers) {
    _Alignas(64) unsigned char buffer[WARP_SIZE * 32];
    unsigned char *data = destination_of(warp, load, buffer);
    struct brief_access brief = describe_briefly(warp, load, lanes, guess, start);
    transfer_lanes(brief.at, guess->region->storage, data, false);
    if (data == buffer)
        unpack_results(warp, load, lanes, buffer);
    tell(&brief, warp->block, watchers);
    if (load->watched & warp->watching)
        watch_floats(warp, load, lanes);
}

AVX2 __attribute__((noinline)) static void
store_elements(struct warp *warp, const struct instruction *store, uint32_t lanes,
               const struct shape_guess *guess, uint64_t start, uint32_t watchers) {
    _Alignas(64) unsigned char buffer[WARP_SIZE * 32];
    struct brief_access brief = describe_briefly(warp, store, lanes, guess, start);
    unsigned char *data = store->moves_register ? warp->file + store->operands[1] : buffer;
    if (store->is_simple && store->bytes == 1)
        *(__m256i *)buffer = low_bytes(lanes_at(warp, store->operands[1]));
    else if (data == buffer)
        pack_operands(warp, store, buffer);
    brief.data = data;
    note_store(warp, store, lanes);
    warp->changed = true;
    tell(&brief, warp->block, watchers);
    transfer_lanes(brief.at, guess->region->storage, data, true);
    if (store->watched & warp->watching)
        watch_floats(warp, store, lanes);
}

AVX2 __attribute__((noinline)) static void
access_in_full(struct warp *warp, const struct instruction *instruction, uint32_t lanes,
               const struct shape_guess *guess, uint64_t start) {
    access_in_shape(warp, instruction, lanes,
                    &(struct placed_shape){guess->shape, guess->region, start});
    if (instruction->watched & warp->watching)
        watch_floats(warp, instruction, lanes);
}

// Performs an access in the shape and the region of `guess`, from offset `start` on.
AVX2 INLINE void access_as_guessed(struct warp *warp, const struct instruction *instruction,
                                   uint32_t lanes, struct shape_guess *guess, uint64_t start,
                                   unsigned width) {
    const struct region *region = guess->region;
    warp->shapes[instruction->shape_slot] = guess->shape;
    if (width == 8)
        prefetch_next(guess, warp, start);
    if (!guess->is_plain) {
        access_in_full(warp, instruction, lanes, guess, start);
        return;
    }
    bool is_load = instruction->step == STEP_LOAD;
    uint32_t watchers =
        guess->watchers & ~region->unwatched_by & ~(is_load ? region->ignored_by : 0);
    if (watchers)
        watchers &= ~muted_tools(warp->block->run, region);
    bool is_easy = !watchers && guess->shape->form != SHAPE_SCATTERED;
    if (!is_load)
        store_elements(warp, instruction, lanes, guess, start, watchers);
    else if (!instruction->is_simple)
        load_elements(warp, instruction, lanes, guess, start, watchers);
    else if (!is_easy)
        load_simply(warp, instruction, lanes, guess, start, watchers);
    else if (load_words(warp, instruction, lanes, guess, start) &&
             instruction->watched & warp->watching)
        look_at_floats(warp, instruction, lanes);
}

// Where a shape lies in a region, or a number past its end.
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

// A block of the heap may be freed at any time, so that is not remembered for the next access.
static void remember_region(struct shape_guess *guess, const struct block *block,
                            const struct instruction *instruction, struct region *region) {
    const struct run *run = block->run;
    bool is_narrow = instruction->address_width == 4;
    guess->block = region->kind != REGION_HEAP && region->start % instruction->bytes == 0 &&
                           is_narrow == (instruction->space == PTX_SHARED)
                       ? block
                       : NULL;
    guess->region = region;
    guess->start = region->start - instruction->offset;
    guess->room = region->bytes - guess->shape->span;
    guess->is_plain = !instruction->is_strong && is_plain_memory(run, region);
    guess->watchers = region->kind == REGION_SHARED ? run->watch_shared & ~instruction->ignored_by
                                                    : run->watch_global;
}

// Makes a new guess, and returns where the access starts in its region. If it has no shape, that
// is UINT64_MAX.
AVX2 static uint64_t guess_again(struct warp *warp, const struct instruction *instruction,
                                 uint32_t lanes, struct shape_guess *guess) {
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

// An instruction whose addresses are scattered is only tried now and then.
AVX2 __attribute__((noinline)) static void access_anew(struct warp *warp,
                                                       const struct instruction *instruction,
                                                       uint32_t lanes, struct shape_guess *guess) {
    enum { PATIENCE = 16 };
    bool is_tried = guess->misses < PATIENCE || guess->misses / 2 % PATIENCE == 0;
    uint64_t start = is_tried ? guess_again(warp, instruction, lanes, guess) : UINT64_MAX;
    if (start != UINT64_MAX) {
        guess->misses = 0;
        access_as_guessed(warp, instruction, lanes, guess, start, instruction->address_width);
        return;
    }
    guess->misses++;
    warp->shapes[instruction->shape_slot] = NULL;
    access_memory(warp, instruction, lanes);
    if (instruction->watched & warp->watching)
        watch_floats(warp, instruction, lanes);
}

// `width` is a constant where this is inlined, and so are `lanes` if they are all.
AVX2 INLINE void access_like_last(struct warp *warp, const struct instruction *instruction,
                                  uint32_t lanes, struct shape_guess *guess, unsigned width) {
    struct addressing of = {lanes_at(warp, instruction->operands[0]), width, instruction->bytes,
                            lanes};
    const struct shape *shape = guess->shape;
    uint64_t start = start_of(shape, of) - guess->start;
    start = width == 4 ? (uint32_t)start : start;
    bool is_known = instruction->reuses_shape && warp->shapes[instruction->shape_slot] == shape;
    if (start <= guess->room && !(start & (of.bytes - 1)) && (is_known || fits_shape(of, shape)))
        access_as_guessed(warp, instruction, lanes, guess, start, width);
    else
        access_anew(warp, instruction, lanes, guess);
}

AVX2 __attribute__((noinline)) static void access_in_part(struct warp *warp,
                                                          const struct instruction *instruction,
                                                          uint32_t lanes,
                                                          struct shape_guess *guess) {
    access_like_last(warp, instruction, lanes, guess, instruction->address_width);
}

AVX2 void access_by_shape(struct warp *warp, const struct instruction *instruction,
                          uint32_t lanes) {
    struct shape_guess *guess = &warp->guesses[instruction->shape_guess];
    if (guess->block != warp->block)
        access_anew(warp, instruction, lanes, guess);
    else if (lanes != ALL_LANES)
        access_in_part(warp, instruction, lanes, guess);
    else if (instruction->address_width == 8)
        access_like_last(warp, instruction, ALL_LANES, guess, 8);
    else
        access_like_last(warp, instruction, ALL_LANES, guess, 4);
}
