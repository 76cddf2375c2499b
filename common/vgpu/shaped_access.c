// The first look at every access, with AVX2. An instruction mostly uses the same array in the same
// shape as it did last, and then one comparison of its addresses shows that all are in bounds. If
// it is a load that no tool wants, there is no more to do than to move its bytes.
#include "vgpu/floats.h"
#include "vgpu/guess.h"
#include "vgpu/transfer.h"
#include "vgpu/words.h"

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

// The next four are not inlined, so that each saves only the registers that it needs. Each performs
// an access in the shape and the region of `guess`, from offset `start` on.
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
