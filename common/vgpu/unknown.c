// Unknown values: what was read from memory that nobody wrote, or from a lane that is not there.
// Their bits are followed through the registers, and only a use of one is reported.
#include "base/alloc.h"
#include "vgpu/straight_line.h"

#include <string.h>

static void set_unknown_lanes(struct warp *warp, uint32_t at, uint32_t lanes) {
    uint32_t *old = &warp->unknown_lanes[at / SLOT_BYTES];
    warp->unknown_count += (lanes != 0) - (*old != 0);
    *old = lanes;
}

void set_known(struct warp *warp, uint32_t at, uint32_t lanes) {
    if (unknown_lanes_at(warp, at) & lanes)
        set_unknown_lanes(warp, at, unknown_lanes_at(warp, at) & ~lanes);
}

static uint64_t all_bits(unsigned width) {
    return width ? low_bits(8 * width) : 1;
}

static struct unknown *make_unknown(struct warp *warp, uint32_t at) {
    struct unknown **unknown = &warp->unknowns[at / SLOT_BYTES];
    if (!*unknown)
        *unknown = must_allocate_aligned(1, sizeof **unknown);
    return *unknown;
}

void set_unknown(struct warp *warp, uint32_t at, unsigned lane, uint64_t bits,
                 struct origin origin) {
    if (width_at(warp, at) == 0)
        bits = bits != 0;
    bits &= all_bits(width_at(warp, at));
    if (!bits) {
        set_known(warp, at, 1U << lane);
        return;
    }
    struct unknown *unknown = make_unknown(warp, at);
    if (!warp->block->run->has_unknowns)
        warp->block->run->has_unknowns = true;
    unknown->bits[lane] = bits;
    unknown->origins[lane] = origin;
    set_unknown_lanes(warp, at, unknown_lanes_at(warp, at) | 1U << lane);
}

void use_unknown(struct warp *warp, const struct instruction *instruction, unsigned lane,
                 enum value_use use, const struct origin *origin) {
    if (emit_unknown_used(warp, actor_at(warp, lane, instruction), use, origin))
        end_lanes(warp, 1U << lane & warp->live);
}

uint32_t use_register(struct warp *warp, const struct instruction *instruction, uint32_t at,
                      uint32_t lanes, enum value_use use) {
    uint32_t unknown = unknown_lanes_at(warp, at) & lanes;
    FOR_EACH_LANE(lane, unknown)
    use_unknown(warp, instruction, lane, use, &unknown_at(warp, at)->origins[lane]);
    set_known(warp, at, unknown);
    return lanes & warp->live;
}

// The unknown bits of an operand, without those above its type.
static uint64_t operand_bits(const struct warp *warp, const struct instruction *instruction,
                             int operand, unsigned lane) {
    uint32_t at = instruction->operands[operand];
    if (!(unknown_lanes_at(warp, at) >> lane & 1))
        return 0;
    enum ptx_type type = instruction->ptx->opcode == PTX_CVT
                             ? instruction->ptx->types[1]
                             : instruction->alu.operand_types[operand];
    unsigned bytes = ptx_type_bytes(type);
    return unknown_at(warp, at)->bits[lane] & (bytes ? low_bits(8 * bytes) : UINT64_MAX);
}

static void spread_widely(const struct warp *warp, const struct instruction *instruction,
                          uint32_t lanes, struct unknown results[]) {
    for (int operand = instruction->operand_count; operand-- > 0;) {
        uint32_t at = instruction->operands[operand];
        FOR_EACH_LANE(lane, unknown_lanes_at(warp, at) & lanes) {
            uint64_t bits = operand_bits(warp, instruction, operand, lane);
            for (int i = 0; bits && i < instruction->result_count; i++) {
                results[i].bits[lane] |=
                    instruction->spread == SPREAD_UPWARD ? bits | -bits : UINT64_MAX;
                results[i].origins[lane] = unknown_at(warp, at)->origins[lane];
            }
        }
    }
}

// Computes with the unknown bits of the operands in `flipped` turned over.
static void compute_flipped(const struct warp *warp, const struct instruction *instruction,
                            uint32_t flipped, union lanes results[ALU_MAX_RESULTS]) {
    union lanes copies[MAX_OPERANDS];
    const union lanes *operands[MAX_OPERANDS];
    for (int i = 0; i < MAX_OPERANDS; i++) {
        uint32_t at = instruction->operands[i], width = width_at(warp, at);
        operands[i] = lanes_at(warp, at);
        if (!(flipped >> i & 1))
            continue;
        memcpy(&copies[i], operands[i], width ? width * WARP_SIZE : sizeof(uint32_t));
        FOR_EACH_LANE(lane, unknown_lanes_at(warp, at))
        set_lane(&copies[i], width, lane,
                 get_lane(operands[i], width, lane) ^ unknown_at(warp, at)->bits[lane]);
        operands[i] = &copies[i];
    }
    instruction->alu.run(&instruction->alu, (union lanes *[]){results, results + 1}, operands);
}

// A result bit is unknown if turning over unknown bits of the operands can change it. This is exact
// for masks, shifts and selections, without a rule for each of them.
static void spread_by_trial(const struct warp *warp, const struct instruction *instruction,
                            uint32_t lanes, uint32_t unknown_operands, struct unknown results[]) {
    union lanes plain[ALU_MAX_RESULTS], trial[ALU_MAX_RESULTS];
    compute_flipped(warp, instruction, 0, plain);
    for (uint32_t flipped = 1; flipped <= unknown_operands; flipped++) {
        if (flipped & ~unknown_operands)
            continue;
        compute_flipped(warp, instruction, flipped, trial);
        uint32_t at = instruction->operands[highest(flipped)];
        for (int i = 0; i < instruction->result_count; i++) {
            unsigned width = width_at(warp, instruction->results[i]);
            FOR_EACH_LANE(lane, unknown_lanes_at(warp, at) & lanes) {
                uint64_t bits = get_lane(&plain[i], width, lane) ^ get_lane(&trial[i], width, lane);
                if (bits && !results[i].bits[lane])
                    results[i].origins[lane] = unknown_at(warp, at)->origins[lane];
                results[i].bits[lane] |= bits;
            }
        }
    }
}

// Trials prove nothing when what is unknown is a shift's distance or a field's position.
static bool can_try(const struct instruction *instruction, uint32_t unknown_operands) {
    enum ptx_opcode opcode = instruction->ptx->opcode;
    unsigned data_operands = opcode == PTX_SHL || opcode == PTX_SHR || opcode == PTX_BFE    ? 1
                             : opcode == PTX_SHF || opcode == PTX_BFI || opcode == PTX_PRMT ? 2
                                                                                            : 5;
    return instruction->spread >= SPREAD_BITS && unknown_operands >> data_operands == 0;
}

void compute_with_unknowns(struct warp *warp, const struct instruction *instruction,
                           uint32_t lanes) {
    uint32_t unknown_operands = 0, affected = 0;
    for (int i = 0; i < instruction->operand_count; i++) {
        uint32_t unknown = unknown_lanes_at(warp, instruction->operands[i]) & lanes;
        unknown_operands |= (unknown != 0) << i;
        affected |= unknown;
    }
    bool is_tried = can_try(instruction, unknown_operands);
    struct unknown results[ALU_MAX_RESULTS];
    if (affected) {
        memset(results, 0, sizeof results);
        if (is_tried)
            spread_by_trial(warp, instruction, affected, unknown_operands, results);
        else
            spread_widely(warp, instruction, affected, results);
    }
    compute_masked(warp, instruction, lanes);
    for (int i = 0; i < instruction->result_count; i++) {
        // What idle lanes hold in a temporary is dead, and forgetting it ends this slow path
        // sooner.
        set_known(warp, instruction->results[i], instruction->writes_freely ? ALL_LANES : lanes);
        FOR_EACH_LANE(lane, affected) {
            struct origin origin = results[i].origins[lane];
            origin.was_computed_with |= !is_tried || instruction->spread != SPREAD_CARRIED;
            set_unknown(warp, instruction->results[i], lane, results[i].bits[lane], origin);
        }
    }
}
