// Between registers and the bytes of an access: vectors, narrow types, and their unknown bits.
#include "vgpu/access.h"

#include <string.h>

// `bytes` is a constant where these three are inlined.
INLINE uint64_t element_at(const unsigned char *data, unsigned bytes, bool is_signed) {
    if (bytes == 1)
        return is_signed ? (uint64_t) * (const int8_t *)data : *data;
    if (bytes == 2)
        return is_signed ? (uint64_t) * (const int16_t *)data : *(const uint16_t *)data;
    if (bytes == 4)
        return is_signed ? (uint64_t) * (const int32_t *)data : *(const uint32_t *)data;
    return *(const uint64_t *)data;
}

INLINE void unpack(union lanes *restrict to, unsigned width, const unsigned char *data,
                   unsigned stride, unsigned bytes, bool is_signed, uint32_t lanes) {
    if (lanes == ALL_LANES && width == 4) {
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            to->u32[lane] = element_at(data + lane * stride, bytes, is_signed);
        return;
    }
    FOR_EACH_LANE(lane, lanes)
    set_lane(to, width, lane, element_at(data + lane * stride, bytes, is_signed));
}

INLINE void pack(unsigned char *restrict data, unsigned stride, unsigned bytes,
                 const union lanes *from, unsigned width) {
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        if (stride == 1 && width == 4) // a form that the compiler vectorises
            data[lane] = from->u32[lane];
        else
            memcpy(data + lane * stride, (const char *)from + lane * width, bytes);
}

INLINE uint64_t bits_of_bytes(uint32_t byte_flags, unsigned bytes) {
    if (!(~byte_flags & low_bits(bytes)))
        return low_bits(8 * bytes);
    uint64_t bits = 0;
    for (unsigned i = 0; i < bytes; i++)
        bits |= byte_flags >> i & 1 ? UINT64_C(0xff) << 8 * i : 0;
    return bits;
}

// A byte with some known bits holds a bit field, and counts as known unless it was computed.
static uint32_t bytes_of_bits(uint64_t bits, unsigned bytes, bool any_bit_counts) {
    uint32_t flags = 0;
    for (unsigned i = 0; i < bytes; i++) {
        uint8_t byte = bits >> 8 * i;
        flags |= (uint32_t)(any_bit_counts ? byte != 0 : byte == 0xff) << i;
    }
    return flags;
}

void deliver_unknowns(struct warp *warp, const struct access *access) {
    const struct instruction *instruction = access->instruction;
    unsigned bytes = access->bytes / instruction->result_count;
    bool is_signed = ptx_type_is_signed(instruction->ptx->types[0]);
    for (unsigned i = 0; i < instruction->result_count; i++) {
        FOR_EACH_LANE(lane, access->unknown_lanes) {
            uint64_t bits = bits_of_bytes(access->unknown_bytes[lane] >> i * bytes, bytes);
            set_unknown(warp, instruction->results[i], lane, extend(bits, bytes, is_signed),
                        access->origins[lane]);
        }
    }
}

VECTORISED void unpack_results(struct warp *warp, const struct instruction *instruction,
                               uint32_t lanes, const unsigned char *data) {
    unsigned stride = instruction->bytes, bytes = stride / instruction->result_count;
    bool is_signed = ptx_type_is_signed(instruction->ptx->types[0]);
    for (unsigned i = 0; i < instruction->result_count; i++, data += bytes) {
        uint32_t at = instruction->results[i], width = width_at(warp, at);
        union lanes *to = lanes_at(warp, at);
        if (bytes == 4 && width == 4 && stride == 16)
            unpack(to, 4, data, 16, 4, false, lanes);
        else if (stride == 4 && bytes == 1 && width == 4 && !is_signed) // a pixel
            unpack(to, 4, data, 4, 1, false, lanes);
        else if (stride == 1)
            unpack(to, width, data, 1, 1, is_signed, lanes);
        else if (bytes == 4 && width == 4)
            unpack(to, 4, data, stride, 4, false, lanes);
        else if (bytes == 8)
            unpack(to, 8, data, stride, 8, false, lanes);
        else if (bytes == 1)
            unpack(to, width, data, stride, 1, is_signed, lanes);
        else if (bytes == 2)
            unpack(to, width, data, stride, 2, is_signed, lanes);
        else
            unpack(to, 8, data, stride, 4, is_signed, lanes);
    }
}

void deliver(struct warp *warp, const struct access *access, const unsigned char *data) {
    const struct instruction *load = access->instruction;
    unpack_results(warp, load, access->lanes, data);
    for (unsigned i = 0; i < load->result_count; i++)
        set_known(warp, load->results[i], access->lanes);
    if (access->unknown_lanes)
        deliver_unknowns(warp, access);
}

static void collect_unknowns(const struct warp *warp, struct access *access, uint32_t at,
                             unsigned first_byte, unsigned bytes) {
    FOR_EACH_LANE(lane, unknown_lanes_at(warp, at) & access->lanes) {
        struct origin origin = unknown_at(warp, at)->origins[lane];
        bool is_strict = origin.was_computed_with;
        uint32_t flags = bytes_of_bits(unknown_at(warp, at)->bits[lane], bytes, is_strict);
        bool is_first = !(access->unknown_lanes >> lane & 1);
        if (!flags)
            continue;
        if (is_first || origin.was_computed_with)
            access->origins[lane] = origin;
        access->unknown_bytes[lane] =
            (is_first ? 0 : access->unknown_bytes[lane]) | flags << first_byte;
        access->unknown_lanes |= 1U << lane;
    }
}

void collect_atomic_unknowns(struct warp *warp, struct access *access) {
    const struct instruction *instruction = access->instruction;
    for (int i = 1; i < instruction->operand_count; i++) {
        uint32_t at = instruction->operands[i];
        FOR_EACH_LANE(lane, unknown_lanes_at(warp, at) & access->lanes) {
            if (!may_flow_through_memory(&unknown_at(warp, at)->origins[lane]))
                use_register(warp, instruction, at, 1U << lane, USED_IN_ATOMIC);
        }
        collect_unknowns(warp, access, at, 0, access->bytes);
    }
}

// Four bytes in four 32-bit registers.
INLINE bool pack_pixels(const struct warp *warp, const struct instruction *store,
                        uint32_t *restrict words) {
    const uint32_t *channels[4];
    for (int i = 0; i < 4; i++) {
        if (width_at(warp, store->operands[1 + i]) != 4)
            return false;
        channels[i] = lanes_at(warp, store->operands[1 + i])->u32;
    }
    for (int lane = 0; lane < WARP_SIZE; lane++)
        words[lane] = (channels[0][lane] & 0xff) | (channels[1][lane] & 0xff) << 8 |
                      (channels[2][lane] & 0xff) << 16 | channels[3][lane] << 24;
    return true;
}

VECTORISED void pack_operands(const struct warp *warp, const struct instruction *instruction,
                              unsigned char *buffer) {
    unsigned count = instruction->operand_count - 1;
    unsigned stride = instruction->bytes, bytes = stride / count;
    if (stride == 4 && count == 4 && pack_pixels(warp, instruction, (uint32_t *)buffer))
        return;
    for (unsigned i = 0; i < count; i++) {
        uint32_t at = instruction->operands[1 + i], width = width_at(warp, at);
        unsigned char *data = buffer + i * bytes;
        if (stride == 1 && width == 4)
            pack(data, 1, 1, lanes_at(warp, at), 4);
        else if (bytes == 4)
            pack(data, stride, 4, lanes_at(warp, at), width);
        else if (bytes == 8)
            pack(data, stride, 8, lanes_at(warp, at), width);
        else if (bytes == 1)
            pack(data, stride, 1, lanes_at(warp, at), width);
        else
            pack(data, stride, 2, lanes_at(warp, at), width);
    }
}

void collect(const struct warp *warp, struct access *access, unsigned char *buffer) {
    const struct instruction *store = access->instruction;
    unsigned count = store->operand_count - 1, bytes = store->bytes / count;
    pack_operands(warp, store, buffer);
    for (unsigned i = 0; i < count && warp->unknown_count; i++)
        collect_unknowns(warp, access, store->operands[1 + i], i * bytes, bytes);
    access->data = buffer;
}
