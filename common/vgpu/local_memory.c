// Each thread's own memory: its local arrays and the arguments of its calls.
//
// As on a GPU, the stacks of a warp are interleaved: a *row* holds the same 4 bytes of all 32. When
// the lanes use one variable, as they mostly do, its row is moved as a whole.
#include "base/alloc.h"
#include "vgpu/transfer.h"

#include <stdlib.h>
#include <string.h>

enum { CELL_BYTES = 4 };

// What a new frame holds, so that a program which forgets to fill an array goes wrong every time.
static const uint32_t fresh_cell = 0xfefefefe;

size_t stack_position(unsigned lane, uint32_t offset) {
    return ((size_t)offset / CELL_BYTES * WARP_SIZE + lane) * CELL_BYTES + offset % CELL_BYTES;
}

INLINE union lanes *row_at(unsigned char *stack, uint32_t offset) {
    return (union lanes *)(stack + (size_t)offset / CELL_BYTES * CELL_BYTES * WARP_SIZE);
}

INLINE void copy_row(union lanes *restrict to, const union lanes *restrict from, uint32_t lanes) {
    if (lanes == ALL_LANES)
        copy_lanes(to, from, CELL_BYTES);
    else
        merge_lanes(to, from, CELL_BYTES, lanes);
}

static size_t origin_bytes(size_t stack_bytes) {
    return stack_bytes / 4 * sizeof(struct origin);
}

static void *enlarged(void *old, size_t old_bytes, size_t bytes) {
    void *new = must_allocate_aligned(WARP_SIZE, bytes);
    if (old)
        memcpy(new, old, WARP_SIZE * old_bytes);
    free(old);
    return new;
}

static void grow_stack(struct warp *warp, uint32_t needed) {
    size_t old = warp->stack_bytes, bytes = round_up(needed + old / 2, 128) + 64;
    warp->stack = enlarged(warp->stack, old, bytes);
    if (warp->stack_unknown) {
        warp->stack_unknown = enlarged(warp->stack_unknown, old, bytes);
        warp->stack_origins = enlarged(warp->stack_origins, origin_bytes(old), origin_bytes(bytes));
    }
    warp->stack_bytes = bytes;
}

INLINE void fill_cells(unsigned char *stack, uint32_t lanes, uint32_t start, uint32_t end,
                       uint32_t value) {
    for (uint32_t offset = start; offset < end; offset += CELL_BYTES)
        if (lanes == ALL_LANES)
            fill_lanes(row_at(stack, offset)->u32, ALL_LANES, value);
        else
            fill_lanes(row_at(stack, offset)->u32, lanes, value);
}

VECTORISED uint32_t push_frame(struct warp *warp, const struct instruction *cause, uint32_t lanes,
                               const struct function *function) {
    enum { CALL_BYTES = 16 }; // of our own record of it
    struct calls *calls = &warp->calls;
    unsigned lane = lowest(lanes);
    uint64_t start =
        (calls->top[lane] + function->frame_alignment - 1) & -function->frame_alignment;
    uint64_t top = start + function->frame_bytes;
    if (top + calls->depth[lane] * CALL_BYTES + calls->saved_count[lane] * sizeof(uint64_t) >
        MAX_STACK_BYTES)
        raise_fault(warp, cause, lane, (struct fault){.kind = FAULT_STACK_OVERFLOW});
    if (top >= warp->stack_bytes)
        grow_stack(warp, top);
    fill_cells(warp->stack, lanes, start, top, fresh_cell);
    if (warp->stack_unknown)
        fill_cells(warp->stack_unknown, lanes, start, top, 0);
    fill_lanes(calls->top, lanes, top);
    return start;
}

static void copy_unknowns(struct warp *warp, unsigned lane, uint32_t to, uint32_t from,
                          uint32_t bytes) {
    for (uint32_t i = 0; i < bytes; i++) {
        size_t target = stack_position(lane, to + i), source = stack_position(lane, from + i);
        warp->stack_unknown[target] = warp->stack_unknown[source];
        if (warp->stack_unknown[source])
            warp->stack_origins[target / 4] = warp->stack_origins[source / 4];
    }
}

static void copy_bytes(struct warp *warp, unsigned lane, uint32_t to, uint32_t from,
                       uint32_t bytes) {
    for (uint32_t i = 0; i < bytes; i++)
        warp->stack[stack_position(lane, to + i)] = warp->stack[stack_position(lane, from + i)];
}

VECTORISED void copy_in_stack(struct warp *warp, uint32_t lanes, uint32_t to, uint32_t from,
                              uint32_t bytes) {
    bool is_in_cells = (to | from | bytes) % CELL_BYTES == 0;
    for (uint32_t done = 0; is_in_cells && done < bytes; done += CELL_BYTES)
        copy_row(row_at(warp->stack, to + done), row_at(warp->stack, from + done), lanes);
    FOR_EACH_LANE(lane, is_in_cells ? 0 : lanes)
    copy_bytes(warp, lane, to, from, bytes);
    FOR_EACH_LANE(lane, warp->stack_unknown ? lanes : 0)
    copy_unknowns(warp, lane, to, from, bytes);
}

void put_in_stack(struct warp *warp, unsigned lane, uint32_t offset, unsigned bytes,
                  uint64_t value) {
    for (unsigned i = 0; i < bytes; i++) {
        warp->stack[stack_position(lane, offset + i)] = value >> 8 * i;
        if (warp->stack_unknown)
            warp->stack_unknown[stack_position(lane, offset + i)] = 0;
    }
}

uint64_t use_from_stack(struct warp *warp, const struct instruction *call, unsigned lane,
                        uint64_t address, unsigned bytes, enum value_use use) {
    uint64_t offset = address - LOCAL_START, value = 0;
    if (offset > warp->calls.top[lane] || offset + bytes > warp->calls.top[lane])
        return 0;
    for (unsigned i = 0; i < bytes; i++) {
        size_t at = stack_position(lane, offset + i);
        value |= (uint64_t)warp->stack[at] << 8 * i;
        if (warp->stack_unknown && warp->stack_unknown[at] && warp->live >> lane & 1)
            use_unknown(warp, call, lane, use, &warp->stack_origins[at / 4]);
    }
    return value;
}

// The one local array that an instruction's addresses come from, or NULL.
static const struct root *local_array_of(const struct warp *warp,
                                         const struct instruction *instruction) {
    uint64_t roots = instruction->roots;
    if (!roots || roots & (roots - 1))
        return NULL;
    const struct root *root = &warp->code->roots[lowest(roots)];
    return root->frame_bytes ? root : NULL;
}

// Refuses the lanes that are misaligned, or outside their array or else their stack. A function's
// frame is the last thing on the stack while it runs.
INLINE void check_bounds(struct warp *warp, struct access *access) {
    const struct instruction *instruction = access->instruction;
    const struct root *array = local_array_of(warp, instruction);
    const uint32_t *tops = warp->calls.top;
    uint32_t frame_bytes = warp->code->functions[instruction->function].frame_bytes;
    uint32_t is_array = array ? UINT32_MAX : 0, array_bytes = array ? array->frame_bytes : 0;
    uint32_t below_top = array ? frame_bytes - array->frame_offset : 0, size = access->bytes;
    uint32_t odd_bits = instruction->space == PTX_PARAM ? 0 : size - 1, outside = 0, misaligned = 0;
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        uint32_t within = access->offsets[lane] - ((tops[lane] - below_top) & is_array);
        uint32_t bytes = array_bytes | (tops[lane] & ~is_array);
        outside |= lane_bits[lane] & -(uint32_t)((within >= bytes) | (within + size > bytes));
        misaligned |= lane_bits[lane] & -(uint32_t)((access->offsets[lane] & odd_bits) != 0);
    }
    FOR_EACH_LANE(lane, access->lanes & (outside | misaligned)) {
        struct region region = {.start = LOCAL_START + ((tops[lane] - below_top) & is_array),
                                .bytes = array ? array_bytes : tops[lane],
                                .kind = REGION_LOCAL};
        refuse_access(
            warp, instruction, lane,
            (struct fault){.kind = outside >> lane & 1 ? FAULT_BAD_ADDRESS : FAULT_MISALIGNED,
                           .address = address_of(warp, instruction, lane),
                           .bytes = size,
                           .region = region});
    }
    access->lanes &= ~(outside | misaligned);
}

static void load_unknowns(const struct warp *warp, struct access *access) {
    FOR_EACH_LANE(lane, access->lanes) {
        access->unknown_bytes[lane] = 0;
        for (unsigned i = 0; i < access->bytes; i++) {
            size_t at = stack_position(lane, access->offsets[lane] + i);
            if (!warp->stack_unknown[at])
                continue;
            access->unknown_lanes |= 1U << lane;
            access->unknown_bytes[lane] |= 1U << i;
            access->origins[lane] = warp->stack_origins[at / 4];
        }
    }
}

static void store_unknowns(struct warp *warp, const struct access *access) {
    if (!warp->stack_unknown) {
        warp->stack_unknown = must_allocate(WARP_SIZE, warp->stack_bytes);
        warp->stack_origins = must_allocate(WARP_SIZE, origin_bytes(warp->stack_bytes));
    }
    FOR_EACH_LANE(lane, access->lanes) {
        uint32_t flags = access->unknown_lanes >> lane & 1 ? access->unknown_bytes[lane] : 0;
        for (unsigned i = 0; i < access->bytes; i++) {
            size_t at = stack_position(lane, access->offsets[lane] + i);
            warp->stack_unknown[at] = flags >> i & 1;
            if (flags >> i & 1)
                warp->stack_origins[at / 4] = access->origins[lane];
        }
    }
}

enum stored_word stored_word(const struct warp *warp, unsigned lane, uint64_t address) {
    uint64_t word = (address - LOCAL_START) / 4;
    return word < warp->stored_word_count ? warp->stored_words[word][lane] : WORD_NOT_STORED;
}

void forget_stored_words(struct warp *warp, unsigned lane) {
    for (uint32_t word = 0; word < warp->stored_word_count; word++)
        warp->stored_words[word][lane] = WORD_NOT_STORED;
}

static void note_stored_words(struct warp *warp, const struct access *access) {
    enum ptx_type type = access->instruction->ptx->types[0];
    uint8_t halves[2] = {type == PTX_F64 ? WORD_OF_DOUBLE : WORD_STORED,
                         ptx_type_bytes(type) == 8 ? WORD_SECOND_HALF : WORD_STORED};
    FOR_EACH_LANE(lane, access->lanes) {
        uint32_t offset = access->offsets[lane];
        uint32_t first = offset / 4, end = (offset + access->bytes + 3) / 4,
                 old = warp->stored_word_count;
        if (end > old) {
            warp->stored_word_count = 2 * end;
            warp->stored_words =
                must_resize(warp->stored_words, warp->stored_word_count, WARP_SIZE);
            memset(warp->stored_words + old, 0,
                   (size_t)(warp->stored_word_count - old) * WARP_SIZE);
        }
        for (uint32_t word = first; word < end; word++)
            warp->stored_words[word][lane] = halves[(word - first) % 2];
    }
}

INLINE void transfer_pieces(struct warp *warp, const struct access *access, unsigned char *packed,
                            unsigned piece, bool is_store) {
    unsigned char *stack = warp->stack;
    for (unsigned done = 0, bytes = access->bytes; done < bytes; done += piece)
        FOR_EACH_LANE(lane, access->lanes)
    transfer(packed + lane * bytes + done,
             stack + stack_position(lane, access->offsets[lane] + done), piece, is_store);
}

// The halves of 8 bytes lie in two rows.
INLINE void transfer_halves(uint32_t *restrict low, uint32_t *restrict high,
                            uint64_t *restrict values, uint32_t lanes, bool is_store) {
    for (int lane = 0; lane < WARP_SIZE && is_store; lane++) {
        low[lane] ^= (low[lane] ^ (uint32_t)values[lane]) & lane_is_on_32(lanes, lane);
        high[lane] ^= (high[lane] ^ (uint32_t)(values[lane] >> 32)) & lane_is_on_32(lanes, lane);
    }
    for (int lane = 0; lane < WARP_SIZE && !is_store; lane++)
        values[lane] ^=
            (values[lane] ^ ((uint64_t)high[lane] << 32 | low[lane])) & lane_is_on_64(lanes, lane);
}

// Moves 4 or 8 aligned bytes at the same offset of each stack. A whole warp needs no masks.
INLINE void transfer_row(struct warp *warp, uint32_t lanes, uint32_t offset, union lanes *values,
                         unsigned bytes, bool is_store) {
    union lanes *row = row_at(warp->stack, offset),
                *next = row_at(warp->stack, offset + CELL_BYTES);
    if (bytes == CELL_BYTES)
        copy_row(is_store ? row : values, is_store ? values : row, lanes);
    else if (lanes == ALL_LANES)
        transfer_halves(row->u32, next->u32, values->u64, ALL_LANES, is_store);
    else
        transfer_halves(row->u32, next->u32, values->u64, lanes, is_store);
}

// Moves each lane's bytes between `packed` and its stack. Only arguments can be misaligned, and
// then every lane is.
INLINE void transfer_cells(struct warp *warp, const struct access *access, unsigned char *packed,
                           bool is_store) {
    uint32_t lanes = access->lanes, offset = access->offsets[lowest(lanes)], bytes = access->bytes;
    if (bytes < CELL_BYTES || offset % CELL_BYTES)
        transfer_pieces(warp, access, packed, 1, is_store);
    else if (bytes > 2 * CELL_BYTES || lanes & ~lanes_holding(access->offsets, offset))
        transfer_pieces(warp, access, packed, CELL_BYTES, is_store);
    else
        transfer_row(warp, lanes, offset, (union lanes *)packed, bytes, is_store);
}

INLINE void load(struct warp *warp, struct access *access) {
    _Alignas(64) unsigned char buffer[WARP_SIZE * 32];
    unsigned char *data = destination_of(warp, access->instruction, buffer);
    transfer_cells(warp, access, data, false);
    if (warp->stack_unknown)
        load_unknowns(warp, access);
    if (data == buffer || access->unknown_lanes || warp->unknown_count)
        deliver(warp, access, data);
}

INLINE void store(struct warp *warp, struct access *access, uint32_t watchers) {
    _Alignas(64) unsigned char buffer[WARP_SIZE * 32];
    find_stored_data(warp, access, buffer);
    if (watchers)
        emit_access(warp, access, watchers);
    transfer_cells(warp, access, (unsigned char *)access->data, true);
    if (warp->stack_unknown || access->unknown_lanes)
        store_unknowns(warp, access);
    if (warp->code->prints && access->instruction->space != PTX_PARAM)
        note_stored_words(warp, access);
    access->data = NULL;
}

static void update(struct warp *warp, const struct access *access) {
    union lanes buffer = {0};
    struct access packed = *access;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        packed.offsets[lane] = lane * access->bytes;
    transfer_cells(warp, access, (unsigned char *)&buffer, false);
    perform_atomic(warp, &packed, (unsigned char *)&buffer);
    transfer_cells(warp, access, (unsigned char *)&buffer, true);
}

VECTORISED uint32_t access_stack(struct warp *warp, struct access *access) {
    const struct instruction *instruction = access->instruction;
    const uint64_t *addresses = lanes_at(warp, instruction->operands[0])->u64;
    uint32_t on_stack = 0;
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        uint64_t address = addresses[lane] + instruction->offset;
        access->offsets[lane] = address - LOCAL_START;
        on_stack |= lane_bits[lane] & -(uint32_t)((uint32_t)(address >> 32) == LOCAL_WINDOW >> 32);
    }
    on_stack = access->lanes &= on_stack;
    access->region = NULL;
    access->shape = NULL;
    access->base = access->follows = access->repeats = 0;
    check_bounds(warp, access);
    if (!access->lanes)
        return on_stack;
    uint32_t watchers = instruction->space == PTX_PARAM ? 0 : warp->block->run->watch_local;
    if (instruction->step == STEP_STORE)
        store(warp, access, watchers);
    else if (instruction->step == STEP_LOAD)
        load(warp, access);
    else
        update(warp, access);
    if (watchers && instruction->step != STEP_STORE)
        emit_access(warp, access, watchers);
    return on_stack;
}

VECTORISED bool access_call_slot(struct warp *warp, const struct instruction *instruction,
                                 uint32_t lanes) {
    uint32_t top = warp->calls.top[lowest(lanes)];
    if (warp->unknown_count || warp->stack_unknown ||
        (warp->calls.have_parted && like_first(warp->calls.top, lanes) != lanes))
        return false;
    uint32_t offset =
        top - warp->code->functions[instruction->function].frame_bytes + instruction->offset;
    bool is_store = instruction->step == STEP_STORE;
    transfer_row(warp, lanes, offset,
                 lanes_at(warp, is_store ? instruction->operands[1] : instruction->results[0]),
                 instruction->bytes, is_store);
    return true;
}
