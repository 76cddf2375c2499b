/** @file
 *  How a running warp reaches memory: what access.c, shaped_access.c, addresses.c, packing.c,
 *  atomic.c and local_memory.c offer to the rest of the executor.
 */
#ifndef CUCLINIC_VGPU_ACCESS_H
#define CUCLINIC_VGPU_ACCESS_H

#include "vgpu/machine.h"

/** Runs a load, a store or an atomic. */
void access_memory(struct warp *warp, const struct instruction *instruction, uint32_t lanes);

/** The same, or quicker if the access has a known shape; it also does watch_floats(). Needs AVX2,
 *  and a warp with no unknown values. */
void access_by_shape(struct warp *warp, const struct instruction *instruction, uint32_t lanes);

/** A shape that lies within a region. */
struct placed_shape {
    const struct shape *shape;
    struct region *region;
    uint64_t start;
};

/** Performs an access by some @p lanes of a shape. Needs AVX2. */
void access_in_shape(struct warp *warp, const struct instruction *instruction, uint32_t lanes,
                     const struct placed_shape *placed);

/** Puts what a simple @p load fetches in its register; see instruction::is_simple. Needs AVX2. */
void gather_lanes(struct warp *warp, struct access *load);

/** Raises @p fault for the access by @p lane. If that is survived, its results become zeros. */
void refuse_access(struct warp *warp, const struct instruction *instruction, unsigned lane,
                   struct fault fault);

/** The global region that @p address is in or near, which now counts as used by @p run; or NULL. */
struct region *look_up_global(struct run *run, uint64_t address);

/** find_region(), inline. */
INLINE struct region *region_of(const struct block *block, uint64_t address) {
    if (in_window(address, SHARED_WINDOW)) {
        uint32_t index = ((uint32_t)address >> SHARED_SLOT_BITS) - 1;
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a block always has its run
        return index < block->run->code->shared_count ? &block->shared[index] : NULL;
    }
    if (in_window(address, ARGUMENT_WINDOW))
        return &block->run->argument_region;
    struct region **cached = &block->worker->regions[(address >> 22) % REGION_CACHE_SIZE];
    if (!*cached || address - (*cached)->start >= (*cached)->bytes)
        *cached = look_up_global(block->run, address);
    return *cached;
}

/** Whether @p instruction may use @p region, which can be NULL. */
INLINE bool may_address(const struct instruction *instruction, const struct region *region) {
    if (!region || region->is_freed)
        return false;
    if (region->kind >= REGION_SHARED && instruction->space == PTX_GLOBAL)
        return false;
    if (region->kind == REGION_ARGUMENTS)
        return instruction->step == STEP_LOAD;
    return !instruction->roots || instruction->roots & region->roots;
}

/** The generic address that @p instruction makes of the value in its address register. */
INLINE uint64_t generic_address(const struct instruction *instruction, uint64_t held) {
    uint64_t address = held + instruction->offset;
    return instruction->space == PTX_SHARED ? SHARED_WINDOW + (uint32_t)address : address;
}

/** The generic address that @p lane accesses. */
INLINE uint64_t address_of(const struct warp *warp, const struct instruction *instruction,
                           unsigned lane) {
    return generic_address(instruction, read_lane(warp, instruction->operands[0], lane));
}

/** Whether @p instruction, given @p address, accesses the stack. */
INLINE bool is_on_stack(const struct warp *warp, const struct instruction *instruction,
                        uint64_t address) {
    return in_window(address, LOCAL_WINDOW) && instruction->space != PTX_GLOBAL &&
           width_at(warp, instruction->operands[0]) == 8;
}

/** The largest of access::offsets. */
enum { MOST_OFFSET = 1 << 29 };

/** The access::base for an access near @p offset of its region. */
INLINE uint64_t base_for(uint64_t offset) {
    return offset < MOST_OFFSET / 2 ? 0 : (offset - MOST_OFFSET / 2) & -(uint64_t)64;
}

/** Starts to fill in @p access. */
INLINE void begin_access(struct access *access, const struct instruction *instruction,
                         uint32_t lanes) {
    access->instruction = instruction;
    access->operation = (enum operation)(instruction->step - STEP_LOAD);
    access->bytes = instruction->bytes;
    access->lanes = lanes;
    access->unknown_lanes = 0;
}

/** Fills in where the lanes of @p access lie, given its shape. */
INLINE void describe_by_shape(struct access *restrict access, struct placed_shape placed) {
    const struct shape *shape = access->shape = placed.shape;
    uint32_t lanes = access->lanes;
    access->shape_start = placed.start;
    access->region = placed.region;
    access->base = base_for(placed.start);
    for (uint32_t lane = 0, start = placed.start - access->base; lane < WARP_SIZE; lane++)
        access->offsets[lane] = start + shape->offsets[lane];
    access->follows = shape->follows & lanes & lanes << 1;
    access->repeats = shape->repeats & lanes & lanes << 1;
    access->is_partial = false;
}

/** Remembers that @p lanes have done some work, in case they go round a sync point. */
INLINE void note_store(struct warp *warp, const struct instruction *store, uint32_t lanes) {
    if (!warp->code->has_sync_points)
        return;
    if (warp->last_store.lanes && warp->last_store.who.pc == store->pc)
        warp->last_store.lanes |= lanes;
    else
        warp->last_store = trace_of(warp, store, lanes);
}

/** Fills in where the lanes of @p access lie. False if it cannot vouch for them all. Needs AVX2. */
bool classify_addresses(const struct warp *warp, struct access *access, uint64_t first_address);

/** Runs a tex; see texture_fetch.c. */
void fetch_from_texture(struct warp *warp, const struct instruction *instruction, uint32_t lanes);

/** Makes the atomics that @p worker has put off. */
void flush_sums(struct worker *worker);

/** Reads one byte for a function of the device's library. */
unsigned char read_byte(struct warp *warp, const struct instruction *call, unsigned lane,
                        uint64_t address);

/** Puts what a @p load fetched, `bytes` for each of 32 lanes, in some @p lanes of its results. */
void unpack_results(struct warp *warp, const struct instruction *load, uint32_t lanes,
                    const unsigned char *data);

/** The reverse for a @p store. */
void pack_operands(const struct warp *warp, const struct instruction *store, unsigned char *data);

/** unpack_results(), and then what is unknown of them. */
void deliver(struct warp *warp, const struct access *access, const unsigned char *data);

/** Sets the data of a store, and what is unknown of it. It may use @p buffer. */
void collect(const struct warp *warp, struct access *access, unsigned char *buffer);

/** Sets what is unknown of an atomic's operands. */
void collect_atomic_unknowns(struct warp *warp, struct access *access);

/** Marks what @p access found unknown as so in the results of its load or atomic. */
void deliver_unknowns(struct warp *warp, const struct access *access);

/** Where a @p load is to put what it fetches: in its register if it can, and else in @p buffer. */
INLINE unsigned char *destination_of(struct warp *warp, const struct instruction *load,
                                     unsigned char *buffer) {
    return load->moves_register ? warp->file + load->results[0] : buffer;
}

/** Sets the data of a @p store, which is its register itself if it can be. See collect(). */
INLINE void find_stored_data(const struct warp *warp, struct access *store, unsigned char *buffer) {
    const struct instruction *instruction = store->instruction;
    if (instruction->moves_register && !warp->unknown_count)
        store->data = warp->file + instruction->operands[1];
    else
        collect(warp, store, buffer);
}

/** What an atomic or a reduction makes of @p old, given its operands @p b and @p c. */
uint64_t combine(const struct ptx_instruction *ptx, uint64_t old, uint64_t b, uint64_t c);

/** Performs an atomic on the memory at @p storage plus each lane's offset. */
void perform_atomic(struct warp *warp, struct access *access, unsigned char *storage);

/** Performs @p access for those of its lanes that address their own stacks, and returns them. */
uint32_t access_stack(struct warp *warp, struct access *access);

/** Runs a load or a store that is marked as instruction::is_call_slot, or returns false. */
bool access_call_slot(struct warp *warp, const struct instruction *instruction, uint32_t lanes);

/** Where in warp::stack the byte at @p offset of the stack of @p lane is. */
size_t stack_position(unsigned lane, uint32_t offset);

/** Makes a frame for @p function on the stacks of @p lanes, which are equally full. Returns its
 *  offset. */
uint32_t push_frame(struct warp *warp, const struct instruction *cause, uint32_t lanes,
                    const struct function *function);

/** Copies @p bytes, and what is unknown of them, within the stack of each of @p lanes. */
void copy_in_stack(struct warp *warp, uint32_t lanes, uint32_t to, uint32_t from, uint32_t bytes);

/** Up to 8 bytes from the stack of @p lane, or 0 if they are not in it. If any is unknown, the lane
 *  is halted for that @p use. */
uint64_t use_from_stack(struct warp *warp, const struct instruction *call, unsigned lane,
                        uint64_t address, unsigned bytes, enum value_use use);

/** What a thread has stored in 4 bytes of its stack. */
enum stored_word { WORD_NOT_STORED, WORD_STORED, WORD_OF_DOUBLE, WORD_SECOND_HALF };

/** What @p lane has stored at @p address since forget_stored_words(), in a kernel that prints. */
enum stored_word stored_word(const struct warp *warp, unsigned lane, uint64_t address);

/** Starts that record afresh. */
void forget_stored_words(struct warp *warp, unsigned lane);

/** Writes up to 8 known bytes at @p offset of the stack of @p lane. */
void put_in_stack(struct warp *warp, unsigned lane, uint32_t offset, unsigned bytes,
                  uint64_t value);

#endif
