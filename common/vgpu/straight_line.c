#include "vgpu/straight_line.h"

#include "vgpu/floats.h"

VECTORISED void watch_results(struct warp *warp, const struct instruction *instruction,
                              uint32_t lanes) {
    watch_floats(warp, instruction, lanes);
}

// Eight pointers are made, as that takes two vector instructions. The ALU has at most seven.
INLINE void compute_into(const struct warp *warp, const struct instruction *instruction,
                         bool uses_scratch) {
    union lanes *registers[8], **results = registers + MAX_OPERANDS;
    for (int i = 0; i < 8; i++)
        registers[i] = lanes_at(warp, instruction->places[i]);
    for (int i = 0; uses_scratch && i < ALU_MAX_RESULTS; i++)
        results[i] = lanes_at(warp, SCRATCH_PLACE) + i;
    instruction->alu.run(&instruction->alu, results, (const union lanes **)registers);
}

VECTORISED void compute_masked(struct warp *warp, const struct instruction *instruction,
                               uint32_t lanes) {
    compute_into(warp, instruction, true);
    for (int i = 0; i < instruction->result_count; i++) {
        uint32_t at = instruction->results[i];
        merge_lanes(lanes_at(warp, at), lanes_at(warp, SCRATCH_PLACE) + i, width_at(warp, at),
                    lanes);
    }
}

AVX2 void compute_in_part(struct warp *warp, const struct instruction *instruction,
                          uint32_t lanes) {
    uint32_t at = instruction->results[0];
    bool is_finite = compute_directly(warp->file, instruction, SCRATCH_PLACE);
    merge_lanes(lanes_at(warp, at), lanes_at(warp, SCRATCH_PLACE), width_at(warp, at), lanes);
    if (is_to_watch(warp, instruction, is_finite))
        watch_results(warp, instruction, lanes);
}

VECTORISED void run_generally(struct warp *warp, const struct instruction *instruction,
                              uint32_t lanes) {
    if (is_access(instruction)) {
        warp->shapes[instruction->shape_slot] = NULL;
        if (instruction->is_call_slot && access_call_slot(warp, instruction, lanes))
            return;
        access_memory(warp, instruction, lanes);
    } else if (warp->unknown_count) {
        compute_with_unknowns(warp, instruction, lanes);
    } else if (lanes == warp->live || instruction->writes_freely) {
        compute_into(warp, instruction, false);
    } else {
        compute_masked(warp, instruction, lanes);
    }
    if (instruction->watched & warp->watching)
        watch_results(warp, instruction, lanes);
}
