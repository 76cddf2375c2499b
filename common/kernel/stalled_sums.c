// A float has 24 bits, so 16777216 + 1 is 16777216: the addend is *absorbed*. That is harmless for
// the last terms of a series. A sum has stalled when it stays at one value while the addends that
// it absorbs come to a thousandth of it.
#include "kernel/stalled_sums.h"

#include "base/alloc.h"
#include "base/spin_lock.h"
#include "kernel/words.h"
#include "vgpu/alu/float.h"

#include <math.h>
#include <stdlib.h>

enum { LOST_SHARE = 1024, SUMS_OF_A_THREAD = 4, SUMS_OF_A_REGION = 251 };

// A sum that has absorbed `lost` since it last changed.
struct stall {
    double sum, lost;
    uint64_t where; // an instruction, or an offset
};

struct sums_block {
    struct stall (*of_thread)[SUMS_OF_A_THREAD]; // NULL until one absorbs
};

// The tool's state on a region.
struct region_sums {
    uint64_t run_number, block; // for which they hold; the block only matters in shared memory
    struct stall stalls[SUMS_OF_A_REGION];
};

INLINE double value_of(uint64_t bits, enum ptx_type type) {
    float single;
    memcpy(&single, &bits, sizeof single);
    return type == PTX_F32 ? single : alu_float_value(bits, type);
}

INLINE bool absorbs(double sum, double addend, enum ptx_type type) {
    if (type == PTX_F32)
        return (float)(sum + addend) == sum && addend != 0 && isfinite(sum);
    return alu_float_value(alu_float_bits(sum + addend, type, PTX_RN), type) == sum &&
           addend != 0 && isfinite(sum);
}

// Returns whether the sum has now stalled.
static bool lose(struct stall *stall, double sum, double lost, uint64_t where) {
    *stall = (struct stall){sum, (stall->sum == sum ? stall->lost : 0) + lost, where};
    return fabs(stall->lost) * LOST_SHARE >= fabs(sum);
}

static bool passes_sum_on(const struct instruction *instruction) {
    enum ptx_opcode opcode = instruction->ptx->opcode;
    return instruction->watched & WATCHED_SUM ||
           (instruction->step == STEP_COMPUTE && (opcode == PTX_MOV || opcode == PTX_SELP));
}

// Whether the result of `add` comes round to be its operand number `operand` in a later turn.
static bool is_running_sum(const struct kernel_code *code, const struct instruction *add,
                           int operand) {
    bool *holds_sum = must_allocate(code->value_count, sizeof *holds_sum);
    holds_sum[add->result_values[0]] = true;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
            const struct instruction *next = &code->instructions[pc];
            for (int i = 0; passes_sum_on(next) && i < next->operand_count; i++)
                if (holds_sum[next->operand_values[i]] && !holds_sum[next->result_values[0]])
                    changed = holds_sum[next->result_values[0]] = true;
        }
    }
    bool result = holds_sum[add->operand_values[operand]];
    free(holds_sum);
    return result;
}

// Sets the sum and the addend of `seen`. Returns which operand is the sum, or -1 if it has changed.
static int read_addition(const struct warp *warp, const struct instruction *add, unsigned lane,
                         struct evidence *seen) {
    double operands[3] = {0};
    for (int i = 0; i < add->operand_count && i < 3; i++)
        operands[i] = value_of(lane_value(warp, add->operands[i], lane), add->float_type);
    seen->sum = value_of(lane_value(warp, add->results[0], lane), add->float_type);
    int operand = add->operand_count == 3 ? 2 : operands[0] != seen->sum;
    seen->addend = operand == 2 ? operands[0] * operands[1] : operands[1 - operand];
    if (add->ptx->opcode == PTX_SUB || add->ptx->opcode == PTX_FNMA)
        seen->addend = -seen->addend;
    return operands[operand] == seen->sum && absorbs(seen->sum, seen->addend, add->float_type)
               ? operand
               : -1;
}

// The additions of an unrolled loop share a stall, since their sums are equal.
static struct stall *stall_of(struct stall stalls[SUMS_OF_A_THREAD], double sum, uint32_t pc) {
    for (int i = 0; i < SUMS_OF_A_THREAD; i++)
        if (stalls[i].sum == sum)
            return &stalls[i];
    for (int i = 0; i < SUMS_OF_A_THREAD; i++)
        if (stalls[i].sum == 0)
            return &stalls[i];
    return &stalls[pc % SUMS_OF_A_THREAD];
}

// Each sample stands for the turns of its loop since the last.
static void on_sum_sampled(struct tool_state state, struct warp *warp,
                           const struct instruction *add, uint32_t lanes) {
    struct suspicion *suspicion = state.launch;
    struct sums_block *block = state.block;
    const struct run_info *run = &suspicion->inspection->info;
    uint32_t pc = add - run->code->instructions;
    FOR_EACH_LANE(lane, lanes) {
        struct evidence seen = {.who = actor_at(warp, lane, add), .instruction = add};
        int operand = read_addition(warp, add, lane, &seen);
        if (operand >= 0 && !block->of_thread)
            block->of_thread = must_allocate(run->block_threads, sizeof *block->of_thread);
        if (!block->of_thread)
            continue;
        struct stall *stalls = block->of_thread[seen.who.thread];
        for (int i = 0; operand < 0 && seen.addend != 0 && i < SUMS_OF_A_THREAD; i++)
            if (stalls[i].where == pc)
                stalls[i] = (struct stall){0};
        struct stall *stall = stall_of(stalls, seen.sum, pc);
        if (operand < 0 || !lose(stall, seen.sum, seen.addend * TURNS_IN_A_ROUND, pc))
            continue;
        stall->lost = 0;
        if (is_running_sum(run->code, add, operand))
            suspect(suspicion, seen);
    }
}

INLINE struct evidence read_atomic(const struct access *access, unsigned lane) {
    const struct instruction *add = access->instruction;
    uint64_t bits = 0;
    const unsigned char *sum = access->region->storage + offset_of(access, lane);
    if (access->bytes == sizeof(float))
        memcpy(&bits, sum, sizeof(float)); // with no call
    else
        memcpy(&bits, sum, access->bytes);
    return (struct evidence){
        .sum = value_of(bits, add->ptx->types[0]),
        .addend = value_of(lane_value(access->warp, add->operands[1], lane), add->ptx->types[0]),
        .instruction = add};
}

// Returns whether the sum that a lane of `access` adds to has stalled, and if so sets `seen`.
static bool lose_in_memory(const struct run_info *run, const struct access *access,
                           struct evidence *seen) {
    void **state = region_state(access->region, &stalled_sum_tool);
    struct region_sums *sums = *state ? *state : (*state = must_allocate(1, sizeof *sums));
    uint64_t block =
        access->region->kind == REGION_SHARED ? block_number(warp_block(access->warp)) : 0;
    if (sums->run_number != run->number || sums->block != block)
        *sums = (struct region_sums){.run_number = run->number, .block = block};
    FOR_EACH_LANE(lane, access->lanes) {
        uint64_t offset = offset_of(access, lane);
        struct stall *stall = &sums->stalls[offset % SUMS_OF_A_REGION];
        *seen = read_atomic(access, lane);
        seen->who = actor_at(access->warp, lane, access->instruction);
        if (stall->where != offset)
            stall->lost = 0;
        if (absorbs(seen->sum, seen->addend, access->instruction->ptx->types[0]) &&
            lose(stall, seen->sum, seen->addend, offset))
            return true;
    }
    return false;
}

// One lane is enough to tell whether the others are worth a look.
static void before_atomic(struct tool_state state, struct access *access) {
    struct suspicion *suspicion = state.launch;
    const struct ptx_instruction *ptx = access->instruction->ptx;
    enum ptx_type type = ptx->types[0];
    ignore_while_known(access->region, &stalled_sum_tool,
                       !suspicion->inspection->info.code->has_float_atomics);
    if ((type != PTX_F32 && type != PTX_F64 && type != PTX_F16 && type != PTX_BF16) ||
        suspicion->is_found)
        return;
    struct evidence seen = read_atomic(access, lowest(access->lanes));
    if (!absorbs(seen.sum, seen.addend, type))
        return;
    spin_lock(&suspicion->inspection->lock);
    bool has_stalled = lose_in_memory(&suspicion->inspection->info, access, &seen);
    spin_unlock(&suspicion->inspection->lock);
    if (has_stalled)
        suspect(suspicion, seen);
}

static void on_block_ended(struct tool_state state, struct block *handle) {
    struct sums_block *block = state.block;
    (void)handle;
    if (block->of_thread)
        free(block->of_thread);
    block->of_thread = NULL;
}

static void on_launch_ended(void *state, struct run *run) {
    const struct suspicion *suspicion = state;
    const struct evidence *seen = &suspicion->evidence;
    (void)run;
    if (!is_to_warn(suspicion, &stalled_sum_tool))
        return;
    struct finding *finding =
        finding_new(CODE_STALLED_SUM, place_of(suspicion->inspection, seen->who),
                    "a sum in %s has stopped growing", kernel_words(suspicion->inspection).text);
    finding_detail(finding, "%.9g + %.9g is rounded back to %.9g, again and again", seen->sum,
                   seen->addend, seen->sum);
    finding_help(finding, "keep the sum in a wider type, or add in two steps: partial sums first, "
                          "and then their total");
    report_warning(finding);
}

struct tool stalled_sum_tool = {.block_bytes = sizeof(struct sums_block),
                                .launch_ended = on_launch_ended,
                                .block_ended = on_block_ended,
                                .before_atomic = before_atomic,
                                .sum_sampled = on_sum_sampled};
