// Loads and stores. The lanes of an access are sorted by the region that they address, and each
// region's share is checked against its bounds, shown to the tools and moved as a whole.
#include "base/alloc.h"
#include "base/spin_lock.h"
#include "vgpu/transfer.h"

#include <string.h>

struct region *look_up_global(struct run *run, uint64_t address) {
    struct region *region = region_near(address);
    spin_lock(&run->regions_lock);
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a block always has its run
    if (region && region->run_number != run->info.number) {
        region->run_number = run->info.number;
        run->regions_used =
            with_room(run->regions_used, run->region_count, sizeof(struct region *));
        run->regions_used[run->region_count++] = region;
    }
    spin_unlock(&run->regions_lock);
    return region;
}

struct region *find_region(const struct block *block, uint64_t address) {
    return region_of(block, address);
}

static bool is_inside(const struct region *region, uint64_t address, uint32_t bytes) {
    return bytes <= region->bytes && address - region->start <= region->bytes - bytes;
}

// The array that an instruction's addresses come from, when they have reached another one.
static const struct region *intended_region(const struct warp *warp, uint64_t roots) {
    const struct kernel_code *code = warp->code;
    for (; roots; roots &= roots - 1) {
        const struct value *value = &code->values[code->roots[lowest(roots)].value];
        uint64_t address = value->kind == VALUE_REGISTER ? 0 : read_lane(warp, value->at, 0);
        const struct region *region = find_region(
            warp->block, value->kind == VALUE_SHARED ? SHARED_WINDOW + (uint32_t)address : address);
        if (region)
            return region;
    }
    return NULL;
}

void refuse_access(struct warp *warp, const struct instruction *instruction, unsigned lane,
                   struct fault fault) {
    if (fault.kind == FAULT_MISALIGNED) // a GPU never lets this pass
        raise_fault(warp, instruction, lane, fault);
    offer_fault(warp, instruction, lane, fault);
    for (int i = 0; is_access(instruction) && i < instruction->result_count; i++) {
        write_lane(warp, instruction->results[i], lane, 0);
        set_known(warp, instruction->results[i], 1U << lane);
    }
}

static void refuse(struct warp *warp, const struct instruction *instruction, unsigned lane,
                   uint64_t address, uint32_t bytes) {
    const struct region *region = find_region(warp->block, address);
    struct fault fault = {.kind = FAULT_BAD_ADDRESS, .address = address, .bytes = bytes};
    if (may_address(instruction, region) && is_inside(region, address, bytes))
        fault.kind = FAULT_MISALIGNED;
    else if (is_access(instruction) && instruction->roots && !may_address(instruction, region))
        region = intended_region(warp, instruction->roots);
    if (region)
        fault.region = *region;
    refuse_access(warp, instruction, lane, fault);
}

static bool fits(const struct access *access, uint64_t address, uint32_t wanted_bytes) {
    return is_inside(access->region, address, wanted_bytes) && (address & (access->bytes - 1)) == 0;
}

// Keeps the lanes that are in the region, and near the first. If the first is not in it, that lane
// alone is kept and refused, and the result is false.
static bool narrow(struct warp *warp, struct access *access) {
    const struct instruction *instruction = access->instruction;
    uint32_t lanes = access->lanes;
    uint32_t wanted = instruction->may_be_subword
                          ? 1
                          : 1 + highest(~instruction->unused_bytes & low_bits(access->bytes));
    uint64_t first = address_of(warp, instruction, lowest(lanes));
    if (!may_address(instruction, access->region) || !fits(access, first, wanted)) {
        access->lanes = 1U << lowest(lanes);
        refuse(warp, instruction, lowest(lanes), first, access->bytes);
        return false;
    }
    access->follows = access->repeats = 0;
    FOR_EACH_LANE(lane, lanes) {
        uint64_t address = address_of(warp, instruction, lane);
        uint64_t offset = address - access->region->start - access->base;
        if (!fits(access, address, wanted) || offset > MOST_OFFSET) {
            access->lanes &= ~(1U << lane);
            continue;
        }
        access->offsets[lane] = offset;
        if (lane > 0 && access->lanes >> (lane - 1) & 1) {
            access->follows |= (uint32_t)(offset == access->offsets[lane - 1] + access->bytes)
                               << lane;
            access->repeats |= (uint32_t)(offset == access->offsets[lane - 1]) << lane;
        }
    }
    return true;
}

static void note_poll(struct warp *warp, const struct access *access) {
    unsigned lane = lowest(access->lanes);
    warp->polled = true;
    warp->poller = actor_at(warp, lane, access->instruction);
    warp->polled_address = access->region->start + offset_of(access, lane);
    warp->polled_round = warp->block->round;
    warp->block->meets_grid |= access->region->start == warp->block->run->info.launch->grid_barrier;
}

// Returns where the bytes are, or NULL if they are in the load's register and need no unpacking.
INLINE unsigned char *fetch(struct warp *warp, struct access *access, unsigned char *buffer) {
    enum { FEW_LANES = 8 };
    const struct instruction *load = access->instruction;
    if (!load->is_simple || __builtin_popcount(access->lanes) <= FEW_LANES || warp->unknown_count) {
        unsigned char *data = destination_of(warp, load, buffer);
        transfer_lanes(addresses_of(access), access->region->storage, data, false);
        return data == buffer || warp->unknown_count ? data : NULL;
    }
    gather_lanes(warp, access);
    return NULL;
}

INLINE void load(struct warp *warp, struct access *access) {
    const struct instruction *instruction = access->instruction;
    _Alignas(64) unsigned char buffer[WARP_SIZE * 32];
    const unsigned char *data = fetch(warp, access, buffer);
    uint32_t watchers = read_watchers(warp->block->run, access->region);
    if (watchers)
        emit_access(warp, access, watchers);
    if (data)
        deliver(warp, access, data);
    else if (access->unknown_lanes)
        deliver_unknowns(warp, access);
    if (instruction->is_strong)
        note_poll(warp, access);
}

// Global memory is where results go, so storing there what came of an unknown value is a use,
// unless a tool follows the value further.
static void use_stored_unknowns(struct warp *warp, struct access *access) {
    FOR_EACH_LANE(lane, access->unknown_lanes) {
        const struct origin *origin = &access->origins[lane];
        if (origin->was_computed_with && !may_flow_through_memory(origin)) {
            use_unknown(warp, access->instruction, lane, USED_IN_STORE, origin);
            access->unknown_lanes &= ~(1U << lane);
        }
    }
}

static bool changes_memory(const struct access *access) {
    FOR_EACH_LANE(lane, access->lanes) {
        if (memcmp(access->region->storage + offset_of(access, lane),
                   access->data + lane * access->bytes, access->bytes) != 0)
            return true;
    }
    return false;
}

INLINE void store(struct warp *warp, struct access *access) {
    const struct instruction *instruction = access->instruction;
    _Alignas(64) unsigned char buffer[WARP_SIZE * 32];
    find_stored_data(warp, access, buffer);
    note_store(warp, instruction, access->lanes);
    if (access->unknown_lanes && access->region->kind != REGION_SHARED)
        use_stored_unknowns(warp, access);
    warp->changed |= !instruction->is_strong || changes_memory(access);
    emit_access(warp, access, write_watchers(warp->block->run, access->region));
    transfer_lanes(addresses_of(access), access->region->storage, (unsigned char *)access->data,
                   true);
    access->data = NULL;
}

INLINE void update(struct warp *warp, struct access *access) {
    const struct instruction *instruction = access->instruction;
    note_store(warp, instruction, access->lanes);
    if (warp->unknown_count)
        collect_atomic_unknowns(warp, access);
    const struct run *run = warp->block->run;
    uint32_t watchers = write_watchers(run, access->region),
             earlier = run->watch_atomics & ~muted_tools(run, access->region);
    if (earlier)
        emit_before_atomic(warp, access, earlier);
    perform_atomic(warp, access, access->region->storage + access->base);
    if (watchers)
        emit_access(warp, access, watchers);
    if (access->unknown_lanes && instruction->is_result_used)
        deliver_unknowns(warp, access);
    warp->changed |= access->changed_lanes != 0;
    if (instruction->is_result_used)
        note_poll(warp, access);
}

// Keeps the lanes that are in the first one's region. See narrow() for the result.
INLINE bool describe_by_lanes(struct warp *warp, struct access *access, uint64_t address) {
    access->shape = NULL;
    access->region = find_region(warp->block, address);
    access->base = base_for(access->region ? address - access->region->start : 0);
    bool is_classified = may_address(access->instruction, access->region) && has_avx2() &&
                         classify_addresses(warp, access, address);
    return is_classified || narrow(warp, access);
}

INLINE void perform(struct warp *warp, struct access *access) {
    struct worker *worker = warp->block->worker;
    if (worker->run->plan.budget)
        charge_access(warp, access);
    if (access->region->mirror)
        fetch_accessed(warp, access);
    if (access->region == worker->sums.region && access->operation != OPERATION_ATOMIC)
        flush_sums(worker);
    if (access->operation == OPERATION_LOAD)
        load(warp, access);
    else if (access->operation == OPERATION_STORE)
        store(warp, access);
    else
        update(warp, access);
}

VECTORISED void access_memory(struct warp *warp, const struct instruction *instruction,
                              uint32_t lanes) {
    if (warp->unknown_count)
        lanes = use_register(warp, instruction, instruction->operands[0], lanes, USED_AS_ADDRESS);
    while (lanes) {
        uint64_t address = address_of(warp, instruction, lowest(lanes));
        struct access access;
        begin_access(&access, instruction, lanes);
        if (is_on_stack(warp, instruction, address)) {
            lanes &= ~access_stack(warp, &access);
            continue;
        }
        bool is_valid = describe_by_lanes(warp, &access, address);
        lanes &= ~access.lanes;
        access.is_partial = lanes;
        if (is_valid)
            perform(warp, &access);
    }
}

AVX2 void access_in_shape(struct warp *warp, const struct instruction *instruction, uint32_t lanes,
                          const struct placed_shape *placed) {
    struct access access;
    begin_access(&access, instruction, lanes);
    describe_by_shape(&access, *placed);
    perform(warp, &access);
}

VECTORISED void expand_access(struct access *access, const struct brief_access *brief) {
    begin_access(access, brief->instruction, brief->at.lanes);
    describe_by_shape(access,
                      (struct placed_shape){brief->at.shape, brief->region, brief->at.base});
    complete_access(brief->warp, access);
    access->data = brief->data;
}

unsigned char read_byte(struct warp *warp, const struct instruction *call, unsigned lane,
                        uint64_t address) {
    if (in_window(address, LOCAL_WINDOW))
        return use_from_stack(warp, call, lane, address, 1, USED_IN_PRINTF);
    struct region *region = find_region(warp->block, address);
    if (!region || region->is_freed || !is_inside(region, address, 1)) {
        refuse(warp, call, lane, address, 1);
        return 0;
    }
    if (region->mirror)
        fetch_byte(warp, region, address - region->start);
    bool is_literal = region->name && region->name[0] == '$';
    uint32_t watchers = is_literal ? 0 : read_watchers(warp->block->run, region);
    if (watchers) {
        struct access access = {.instruction = call,
                                .region = region,
                                .operation = OPERATION_LOAD,
                                .base = address - region->start,
                                .lanes = 1U << lane,
                                .bytes = 1};
        emit_access(warp, &access, watchers);
        if (access.unknown_lanes)
            use_unknown(warp, call, lane, USED_IN_PRINTF, &access.origins[lane]);
    }
    return region->storage[address - region->start];
}
