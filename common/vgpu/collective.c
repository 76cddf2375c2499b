// Shuffles, votes, matches, reductions and __syncwarp(). One takes place when every live lane of
// its mask has come to the same kind of operation with the same mask, at any instruction.
// For the tensor cores it must be the same instruction.
#include "vgpu/access.h"

// What the lanes bring to an operation.
struct exchange {
    uint32_t lanes, unknown_lanes;
    uint64_t values[WARP_SIZE];
    struct unknown unknown;
};

VECTORISED static void bring(const struct warp *warp, const struct instruction *instruction,
                             uint32_t lanes, struct exchange *restrict exchange) {
    exchange->lanes |= lanes;
    if (instruction->operand_count < 2)
        return;
    uint32_t at = instruction->operands[1], width = width_at(warp, at);
    bool is_negated = instruction->ptx->operands[1].negated;
    const union lanes *restrict own = lanes_at(warp, at);
    if (lanes == ALL_LANES && width == 4)
        for (int lane = 0; lane < WARP_SIZE; lane++)
            exchange->values[lane] = own->u32[lane];
    else
        FOR_EACH_LANE(lane, lanes)
    exchange->values[lane] = get_lane(own, width, lane) ^ is_negated;
    FOR_EACH_LANE(lane, unknown_lanes_at(warp, at) & lanes) {
        exchange->unknown_lanes |= 1U << lane;
        exchange->unknown.bits[lane] = unknown_at(warp, at)->bits[lane];
        exchange->unknown.origins[lane] = unknown_at(warp, at)->origins[lane];
    }
}

// The lane that `lane` reads, or -1 if that lies outside its segment and it keeps its own value.
INLINE int shuffle_source(enum ptx_mode mode, int lane, uint32_t choice, uint32_t bounds) {
    int step = choice % WARP_SIZE, segment = bounds >> 8 & 31;
    int first = lane & segment, last = first | (bounds & 31 & ~segment);
    int source = ((lane - step) & -(mode == PTX_MODE_UP)) |
                 ((lane + step) & -(mode == PTX_MODE_DOWN)) |
                 ((lane ^ step) & -(mode == PTX_MODE_BFLY)) |
                 ((first | (step & ~segment)) & -(mode == PTX_MODE_IDX));
    int beyond = mode == PTX_MODE_UP ? last - source : source - last;
    return beyond <= 0 ? source : -1;
}

static void mark_shuffled(struct warp *warp, const struct instruction *instruction, unsigned lane,
                          unsigned source, const struct exchange *exchange) {
    uint32_t to = instruction->results[0];
    if (exchange->unknown_lanes >> source & 1)
        set_unknown(warp, to, lane, exchange->unknown.bits[source],
                    exchange->unknown.origins[source]);
    else if (!(exchange->lanes >> source & 1))
        set_unknown(warp, to, lane, UINT32_MAX,
                    (struct origin){.address = source,
                                    .pc = blamed_pc(warp, lane, instruction),
                                    .thread = warp->index * WARP_SIZE + lane,
                                    .cause = UNKNOWN_ABSENT_LANE,
                                    .was_computed_with = true});
}

INLINE uint32_t find_sources_for(enum ptx_mode mode, const uint32_t *choices,
                                 const uint32_t *bounds, uint32_t *restrict sources) {
    uint32_t in_range = 0;
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        int source = shuffle_source(mode, lane, choices[lane], bounds[lane]);
        in_range |= lane_bits[lane] & -(uint32_t)(source >= 0);
        sources[lane] = source < 0 ? lane : source;
    }
    return in_range;
}

// Returns the lanes whose source is in their segment. The loop is vectorised for a constant mode.
VECTORISED static uint32_t find_sources(const struct warp *warp,
                                        const struct instruction *instruction,
                                        uint32_t *restrict sources) {
    const uint32_t *choices = lanes_at(warp, instruction->operands[2])->u32;
    const uint32_t *bounds = lanes_at(warp, instruction->operands[3])->u32;
    enum ptx_mode mode = instruction->ptx->mode;
    return mode == PTX_MODE_UP     ? find_sources_for(PTX_MODE_UP, choices, bounds, sources)
           : mode == PTX_MODE_DOWN ? find_sources_for(PTX_MODE_DOWN, choices, bounds, sources)
           : mode == PTX_MODE_BFLY ? find_sources_for(PTX_MODE_BFLY, choices, bounds, sources)
                                   : find_sources_for(PTX_MODE_IDX, choices, bounds, sources);
}

static void shuffle(struct warp *warp, const struct instruction *instruction, uint32_t lanes,
                    const struct exchange *exchange) {
    uint32_t sources[WARP_SIZE], in_range = find_sources(warp, instruction, sources) & lanes;
    uint32_t *results = lanes_at(warp, instruction->results[0])->u32;
    uint32_t known = exchange->lanes & ~exchange->unknown_lanes;
    uint32_t unsure = unknown_lanes_at(warp, instruction->operands[2]) & lanes;
    set_known(warp, instruction->results[0], lanes);
    if ((lanes & known) == ALL_LANES) {
#pragma GCC unroll 32
        for (int lane = 0; lane < WARP_SIZE; lane++)
            results[lane] = exchange->values[sources[lane]];
    } else {
        FOR_EACH_LANE(lane, lanes) {
            results[lane] =
                exchange->lanes >> sources[lane] & 1 ? exchange->values[sources[lane]] : 0;
            if (!(known >> sources[lane] & 1))
                mark_shuffled(warp, instruction, lane, sources[lane], exchange);
        }
    }
    FOR_EACH_LANE(lane, unsure)
    set_unknown(warp, instruction->results[0], lane, UINT32_MAX,
                unknown_at(warp, instruction->operands[2])->origins[lane]);
    if (instruction->result_count == 2) {
        union lanes *predicate = lanes_at(warp, instruction->results[1]);
        predicate->mask = (predicate->mask & ~lanes) | in_range;
        set_known(warp, instruction->results[1], lanes);
    }
}

static uint32_t lanes_with(const struct exchange *exchange, uint64_t value) {
    uint32_t lanes = 0;
    FOR_EACH_LANE(lane, exchange->lanes)
    lanes |= (uint32_t)(exchange->values[lane] == value) << lane;
    return lanes;
}

static uint32_t vote(enum ptx_mode mode, const struct exchange *exchange) {
    uint32_t ayes = lanes_with(exchange, 1);
    if (mode == PTX_MODE_BALLOT)
        return ayes;
    if (mode == PTX_MODE_ANY)
        return ayes != 0;
    return ayes == exchange->lanes || (mode == PTX_MODE_UNI && ayes == 0);
}

static uint32_t reduce(const struct ptx_instruction *ptx, const struct exchange *exchange) {
    uint64_t total = exchange->values[lowest(exchange->lanes)];
    FOR_EACH_LANE(lane, exchange->lanes & (exchange->lanes - 1))
    total = combine(ptx, total, exchange->values[lane], 0);
    return total;
}

// The operations whose result depends on every lane.
static void tally(struct warp *warp, const struct instruction *instruction, uint32_t lanes,
                  const struct exchange *exchange) {
    const struct ptx_instruction *ptx = instruction->ptx;
    bool is_each = ptx->opcode == PTX_MATCH && ptx->mode == PTX_MODE_ANY;
    uint32_t result;
    if (ptx->opcode == PTX_MATCH)
        result = lanes_with(exchange, exchange->values[lowest(lanes)]) == exchange->lanes
                     ? exchange->lanes
                     : 0;
    else
        result = ptx->opcode == PTX_VOTE ? vote(ptx->mode, exchange) : reduce(ptx, exchange);

    struct origin origin = {0};
    uint32_t bits = 0;
    if (exchange->unknown_lanes) {
        origin = exchange->unknown.origins[lowest(exchange->unknown_lanes)];
        origin.was_computed_with = true;
        bits = ptx->mode == PTX_MODE_BALLOT || is_each ? exchange->unknown_lanes : UINT32_MAX;
    }
    FOR_EACH_LANE(lane, lanes) {
        if (is_each)
            result = lanes_with(exchange, exchange->values[lane]);
        bool is_own_unknown = is_each && exchange->unknown_lanes >> lane & 1;
        for (int i = 0; i < instruction->result_count; i++) {
            write_lane(warp, instruction->results[i], lane, i == 0 ? result : result != 0);
            set_unknown(warp, instruction->results[i], lane, is_own_unknown ? UINT32_MAX : bits,
                        origin);
        }
    }
}

static void elect(struct warp *warp, const struct instruction *instruction, uint32_t lanes,
                  unsigned leader) {
    for (int i = 0; i < instruction->result_count; i++) {
        FOR_EACH_LANE(lane, lanes)
        write_lane(warp, instruction->results[i], lane, i == 0 ? leader : lane == leader);
        set_known(warp, instruction->results[i], lanes);
    }
}

static void take_results(struct warp *warp, const struct instruction *instruction, uint32_t lanes,
                         const struct exchange *exchange) {
    if (instruction->ptx->opcode == PTX_SHFL)
        shuffle(warp, instruction, lanes, exchange);
    else if (instruction->ptx->opcode == PTX_ELECT)
        elect(warp, instruction, lanes, lowest(exchange->lanes));
    else if (instruction->result_count)
        tally(warp, instruction, lanes, exchange);
}

static void announce(struct warp *warp, const struct instruction *instruction, uint32_t lanes,
                     uint32_t mask) {
    if (ptx_uses_tensor_cores(instruction->ptx)) {
        require_whole_warp(warp, instruction);
        if (!is_matrix_access(instruction->ptx))
            return;
    }
    if (mask & warp->furthest_left.lanes) {
        struct trace waiting = trace_of(warp, instruction, lanes), left = warp->furthest_left;
        left.who.thread = warp->index * WARP_SIZE + lowest(mask & left.lanes);
        check_skip(warp->block, FAULT_LANE_SKIPPED, &waiting, &left, mask);
    }
    emit_warp_operation(warp, instruction, mask & warp->live);
}

VECTORISED uint32_t arrive_at_collective(struct warp *warp, const struct instruction *instruction,
                                         uint32_t lanes) {
    const union lanes *masks = lanes_at(warp, instruction->operands[0]);
    uint32_t waiting = 0;
    lanes = use_register(warp, instruction, instruction->operands[0], lanes, USED_TO_BRANCH);
    while (lanes) {
        uint32_t mask = masks->u32[lowest(lanes)],
                 together = lanes & lanes_holding(masks->u32, mask);
        lanes &= ~together;
        if (together & ~mask) {
            offer_fault(warp, instruction, lowest(together & ~mask),
                        (struct fault){.kind = FAULT_NOT_IN_MASK, .mask = mask});
            mask = together; // the lanes that are here then take part, and no others
        }
        if (together != (mask & warp->live)) {
            waiting |= together;
            continue;
        }
        struct exchange exchange;
        exchange.lanes = exchange.unknown_lanes = 0;
        announce(warp, instruction, together, mask);
        bring(warp, instruction, together, &exchange);
        take_results(warp, instruction, together, &exchange);
    }
    return waiting;
}

// The lanes of `group` that wait at an operation like `model`, with `mask`.
static uint32_t partners_in(const struct warp *warp, const struct group *group,
                            const struct instruction *model, uint32_t mask) {
    const struct instruction *instruction = &warp->code->instructions[group->pc];
    if (group->state != GROUP_AT_COLLECTIVE || instruction->ptx->opcode != model->ptx->opcode ||
        instruction->ptx->mode != model->ptx->mode)
        return 0;
    if (ptx_uses_tensor_cores(model->ptx) && instruction != model)
        return 0;
    return group->lanes & lanes_holding(lanes_at(warp, instruction->operands[0])->u32, mask);
}

// Performs the operation with `mask`, for which `first` waits, if all its lanes are there.
static bool try_operation(struct warp *warp, const struct group *first, uint32_t mask) {
    const struct instruction *instructions = warp->code->instructions;
    const struct instruction *model = &instructions[first->pc];
    struct group parts[WARP_SIZE];
    uint32_t count = warp->group_count, present = 0;
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = warp->groups[i];
        parts[i].lanes = partners_in(warp, &warp->groups[i], model, mask);
        present |= parts[i].lanes;
    }
    if (present != (mask & warp->live))
        return false;

    struct exchange exchange;
    exchange.lanes = exchange.unknown_lanes = 0;
    announce(warp, model, first->lanes & present, mask);
    warp->group_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct group rest = warp->groups[i];
        rest.lanes &= ~present;
        park(warp, rest);
        if (parts[i].lanes)
            bring(warp, &instructions[parts[i].pc], parts[i].lanes, &exchange);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (parts[i].lanes)
            take_results(warp, &instructions[parts[i].pc], parts[i].lanes, &exchange);
        park(warp, (struct group){parts[i].pc + 1, parts[i].lanes, parts[i].depth, GROUP_READY, 0});
    }
    return true;
}

static bool try_masks_of(struct warp *warp, const struct group *group) {
    const union lanes *masks = lanes_at(warp, warp->code->instructions[group->pc].operands[0]);
    for (uint32_t lanes = group->lanes; lanes;) {
        uint32_t mask = masks->u32[lowest(lanes)];
        if (try_operation(warp, group, mask))
            return true;
        lanes &= ~lanes_holding(masks->u32, mask);
    }
    return false;
}

void recheck_collectives(struct warp *warp) {
    for (uint32_t i = 0; i < warp->group_count;) {
        const struct group *group = &warp->groups[i++];
        if (group->state == GROUP_AT_COLLECTIVE && try_masks_of(warp, group))
            i = 0; // the groups have changed
    }
}
