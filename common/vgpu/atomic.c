// atom and red. The lanes of a warp take their turns in order, under one lock.
#include "base/spin_lock.h"
#include "vgpu/access.h"
#include "vgpu/alu/float.h"

#include <string.h>

enum { LOCK_COUNT = 64 };

static struct { _Alignas(64) atomic_bool is_held; } locks[LOCK_COUNT];

INLINE uint32_t flushed(uint32_t bits) {
    return bits & 0x7f800000 ? bits : bits & 0x80000000;
}

INLINE uint32_t add_f32(uint32_t a, uint32_t b) {
    union {
        uint32_t bits;
        float value;
    } x = {a}, y = {b};
    x.value += y.value;
    return x.value == x.value ? x.bits : 0x7fffffff;
}

static uint64_t add_floats(enum ptx_type type, uint64_t a, uint64_t b) {
    if (type == PTX_F32)
        return add_f32(a, b);
    if (type == PTX_F64)
        return alu_float_bits(alu_float_value(a, type) + alu_float_value(b, type), type, PTX_RN);
    uint16_t (*add)(uint16_t, uint16_t) =
        type == PTX_F16 || type == PTX_F16X2 ? alu_add_f16 : alu_add_bf16;
    return add(a, b) | (uint32_t)add(a >> 16, b >> 16) << 16;
}

uint64_t combine(const struct ptx_instruction *ptx, uint64_t old, uint64_t b, uint64_t c) {
    enum ptx_type type = ptx->types[0];
    unsigned bytes = ptx_type_bytes(type);
    bool is_signed = ptx_type_is_signed(type);
    old = extend(old, bytes, is_signed);
    b = extend(b, bytes, is_signed);
    bool is_less = is_signed ? (int64_t)old < (int64_t)b : old < b;
    switch (ptx->mode) {
    case PTX_MODE_ADD:
        return ptx_type_is_float(type) ? add_floats(type, old, b) : old + b;
    case PTX_MODE_AND:
        return old & b;
    case PTX_MODE_OR:
        return old | b;
    case PTX_MODE_XOR:
        return old ^ b;
    case PTX_MODE_MIN:
        return is_less ? old : b;
    case PTX_MODE_MAX:
        return is_less ? b : old;
    case PTX_MODE_INC:
        return is_less ? old + 1 : 0;
    case PTX_MODE_DEC:
        return old == 0 || old > b ? b : old - 1;
    case PTX_MODE_CAS:
        return old == b ? c : old;
    default:
        return b;
    }
}

// A float sum in global memory flushes subnormals; in shared memory it does not.
INLINE uint32_t add_word(uint32_t old, uint32_t addend, bool is_float, bool flushes) {
    if (!is_float)
        return old + addend;
    uint32_t sum = add_f32(old, addend), exponent = sum >> 23 & 0xff;
    // A subnormal operand is too small to change a sum that is this far from zero.
    return flushes && exponent < 32 ? flushed(add_f32(flushed(old), flushed(addend))) : sum;
}

// The commonest atomics.
INLINE void add_words(struct warp *warp, struct access *access, unsigned char *storage,
                      bool is_float, bool flushes) {
    const uint32_t *addends = lanes_at(warp, access->instruction->operands[1])->u32;
    uint32_t *results = lanes_at(warp, access->instruction->results[0])->u32, changed = 0;
    bool has_result = access->instruction->is_result_used;
    if (!is_float && !has_result && access->lanes == ALL_LANES) { // as in a histogram
#pragma GCC unroll 8
        for (int lane = 0; lane < WARP_SIZE; lane++)
            *(uint32_t *)(storage + access->offsets[lane]) += addends[lane];
        access->changed_lanes = ~lanes_holding(addends, 0);
        return;
    }
    FOR_EACH_LANE(lane, access->lanes) {
        uint32_t *word = (uint32_t *)(storage + access->offsets[lane]), old = *word;
        uint32_t new = *word = add_word(old, addends[lane], is_float, flushes);
        changed |= new != old ? lane_bits[lane] : 0;
        if (has_result)
            results[lane] = old;
    }
    access->changed_lanes = changed;
}

static atomic_bool *lock_of(const struct region *region) {
    return &locks[(region->start >> 22) % LOCK_COUNT].is_held;
}

INLINE void add_sums(unsigned char *storage, const struct sums *sums, bool are_floats) {
#pragma GCC unroll 4
    for (uint32_t i = 0, count = sums->count; i < count; i++) {
        uint32_t *word = (uint32_t *)(storage + sums->offsets[i]);
        *word = add_word(*word, sums->addends[i], are_floats, true);
    }
}

void flush_sums(struct worker *worker) {
    struct sums *sums = &worker->sums;
    if (!sums->region)
        return;
    unsigned char *storage = sums->region->storage;
    spin_lock(lock_of(sums->region));
    if (sums->are_floats)
        add_sums(storage, sums, true);
    else
        add_sums(storage, sums, false);
    spin_unlock(lock_of(sums->region));
    sums->region = NULL;
    sums->count = 0;
}

static void put_off_sums(struct warp *warp, struct access *access, bool are_floats) {
    struct sums *sums = &warp->block->worker->sums;
    if (sums->region != access->region || sums->are_floats != are_floats ||
        sums->count + WARP_SIZE > MOST_SUMS)
        flush_sums(warp->block->worker);
    sums->region = access->region;
    sums->are_floats = are_floats;
    const uint32_t *addends = lanes_at(warp, access->instruction->operands[1])->u32;
    if (access->lanes == ALL_LANES) {
        copy_lanes(sums->offsets + sums->count, access->offsets, 4);
        copy_lanes(sums->addends + sums->count, addends, 4);
        sums->count += WARP_SIZE;
    } else {
        FOR_EACH_LANE(lane, access->lanes) {
            sums->offsets[sums->count] = access->offsets[lane];
            sums->addends[sums->count++] = addends[lane];
        }
    }
    access->changed_lanes = access->lanes;
}

static void combine_each(struct warp *warp, struct access *access, unsigned char *storage) {
    const struct instruction *instruction = access->instruction;
    access->changed_lanes = 0;
    FOR_EACH_LANE(lane, access->lanes) {
        uint64_t old = 0;
        memcpy(&old, storage + access->offsets[lane], access->bytes);
        uint64_t new =
            combine(instruction->ptx, old, read_lane(warp, instruction->operands[1], lane),
                    read_lane(warp, instruction->operands[2], lane));
        memcpy(storage + access->offsets[lane], &new, access->bytes);
        access->changed_lanes |= (uint32_t)(extend(new, access->bytes, false) != old) << lane;
        if (instruction->result_count)
            write_lane(warp, instruction->results[0], lane, old);
    }
}

VECTORISED void perform_atomic(struct warp *warp, struct access *access, unsigned char *storage) {
    const struct ptx_instruction *ptx = access->instruction->ptx;
    bool is_global = access->region && access->region->kind != REGION_SHARED;
    bool is_contended = is_global && warp->block->run->is_parallel;
    bool is_float = ptx->types[0] == PTX_F32;
    bool adds_words = ptx->mode == PTX_MODE_ADD &&
                      (is_float || ptx->types[0] == PTX_U32 || ptx->types[0] == PTX_S32);
    if (is_contended && adds_words && access->base == 0 && !access->instruction->is_result_used) {
        put_off_sums(warp, access, is_float);
        return;
    }
    if (is_contended) {
        flush_sums(warp->block->worker);
        spin_lock(lock_of(access->region));
    }
    if (!adds_words)
        combine_each(warp, access, storage);
    else if (is_float)
        add_words(warp, access, storage, true, is_global);
    else
        add_words(warp, access, storage, false, false);
    if (is_contended)
        spin_unlock(lock_of(access->region));
    if (access->instruction->result_count)
        set_known(warp, access->instruction->results[0], access->lanes);
}
