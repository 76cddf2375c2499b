// Keeps the register file small and the instructions few. PTX names a new register for nearly
// every result, and copies each argument and special register before it uses them.
#include "base/alloc.h"
#include "vgpu/decode/decoder.h"

#include <stdlib.h>
#include <string.h>

// Calls write these behind the back of any instruction, so they are never dropped or reused.
static void pin(struct kernel_code *code, uint32_t value) {
    code->values[value].writers += 2;
    code->values[value].users++;
    code->values[value].steers = true;
}

static void pin_slots(struct kernel_code *code, const struct signature *signature) {
    for (uint32_t i = 0; i < signature->count; i++)
        pin(code, signature->slots[i].value);
}

static void count_uses(struct kernel_code *code) {
    for (uint32_t i = 0; i < code->value_count; i++)
        code->values[i].writers = code->values[i].users = 0;
    for (uint32_t i = 0; i < code->function_count; i++) {
        pin(code, code->functions[i].frame);
        pin_slots(code, &code->functions[i].signature);
    }
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        const struct instruction *instruction = &code->instructions[pc];
        for (int i = 0; i < instruction->result_count; i++)
            code->values[instruction->result_values[i]].writers++;
        for (int i = 0; i < instruction->operand_count; i++)
            code->values[instruction->operand_values[i]].users++;
        code->values[instruction->guard_value].users++;
        pin_slots(code, &instruction->call);
    }
}

// Whether `instruction` gives a register its only value, and that value is not a register.
static bool is_needless_copy(const struct kernel_code *code, const struct instruction *instruction,
                             const uint32_t *same_as) {
    alu_function *run = instruction->alu.run;
    return (run == move_32 || run == move_64 || run == move_predicate) &&
           code->values[instruction->result_values[0]].writers == 1 &&
           code->values[same_as[instruction->operand_values[0]]].kind != VALUE_REGISTER;
}

// Removes the instructions that are marked, and keeps every reference to the others right.
static void remove_instructions(struct kernel_code *code, const bool *removed) {
    uint32_t *positions = must_allocate(code->instruction_count + 1, sizeof *positions);
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        positions[pc + 1] = positions[pc] + !removed[pc];
        code->instructions[positions[pc]] = code->instructions[pc];
    }
    code->instruction_count = positions[code->instruction_count];
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        struct instruction *instruction = &code->instructions[pc];
        instruction->pc = pc;
        if (instruction->step == STEP_BRANCH)
            instruction->target = positions[instruction->target];
        for (uint32_t i = 0; i < instruction->target_count; i++)
            instruction->targets[i] = positions[instruction->targets[i]];
    }
    for (uint32_t i = 0; i < code->function_count; i++) {
        code->functions[i].first = positions[code->functions[i].first];
        code->functions[i].end = positions[code->functions[i].end];
    }
    free(positions);
}

static void drop_copies(struct kernel_code *code) {
    uint32_t *same_as = must_allocate(code->value_count, sizeof *same_as);
    bool *removed = must_allocate(code->instruction_count, sizeof *removed);
    for (uint32_t i = 0; i < code->value_count; i++)
        same_as[i] = i;
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        const struct instruction *instruction = &code->instructions[pc];
        removed[pc] = is_needless_copy(code, instruction, same_as);
        if (removed[pc])
            same_as[instruction->result_values[0]] = same_as[instruction->operand_values[0]];
    }
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        struct instruction *instruction = &code->instructions[pc];
        instruction->guard_value = same_as[instruction->guard_value];
        for (int i = 0; i < instruction->operand_count; i++)
            instruction->operand_values[i] = same_as[instruction->operand_values[i]];
    }
    remove_instructions(code, removed);
    free(removed);
    free(same_as);
}

// Lanes can stop, and others overtake them, only where a basic block starts.
static void mark_basic_blocks(struct kernel_code *code) {
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        struct instruction *instruction = &code->instructions[pc];
        if (instruction->step == STEP_BRANCH) {
            struct instruction *target = &code->instructions[instruction->target];
            if (target->step == STEP_EXIT && !target->guard_value)
                instruction->step = STEP_EXIT; // so that the lanes do not wait to leave together
            else
                target->starts_basic_block = true;
        }
        for (uint32_t i = 0; i < instruction->target_count; i++)
            code->instructions[instruction->targets[i]].starts_basic_block = true;
        if (instruction->step == STEP_BARRIER || instruction->step == STEP_COLLECTIVE)
            instruction->starts_basic_block = true;
        if (pc == 0 || instruction[-1].step >= STEP_BRANCH)
            instruction->starts_basic_block = true;
    }
}

// What an access finds out about its address register holds until the register is written or the
// basic block ends, if no guard changes the lanes.
static void assign_shape_slots(struct kernel_code *code) {
    uint32_t described[SHAPE_SLOT_COUNT] = {0}, next = 0;
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        struct instruction *instruction = &code->instructions[pc];
        if (instruction->starts_basic_block)
            memset(described, 0, sizeof described);
        instruction->shape_slot = SHAPE_SLOT_COUNT;
        if (is_access(instruction) && !instruction->guard_value) {
            uint32_t slot = 0;
            while (slot < SHAPE_SLOT_COUNT && described[slot] != instruction->operand_values[0])
                slot++;
            instruction->reuses_shape = slot < SHAPE_SLOT_COUNT;
            instruction->shape_slot = instruction->reuses_shape ? slot : next++ % SHAPE_SLOT_COUNT;
            described[instruction->shape_slot] = instruction->operand_values[0];
        }
        for (int i = 0; i < instruction->result_count; i++)
            for (int slot = 0; slot < SHAPE_SLOT_COUNT; slot++)
                if (described[slot] == instruction->result_values[i])
                    described[slot] = 0;
    }
}

void simplify(struct kernel_code *code) {
    count_uses(code);
    drop_copies(code);
    count_uses(code);
    mark_basic_blocks(code);
    assign_shape_slots(code);
}

// A temporary is written once, and read only later in the same basic block.
static void find_temporaries(struct kernel_code *code) {
    uint32_t *written_in = must_allocate(code->value_count, sizeof *written_in), basic_block = 0;
    for (uint32_t i = 1; i < code->value_count; i++)
        code->values[i].is_temporary = code->values[i].writers == 1;
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        const struct instruction *instruction = &code->instructions[pc];
        basic_block += instruction->starts_basic_block;
        for (int i = -1; i < instruction->operand_count; i++) {
            uint32_t value = i < 0 ? instruction->guard_value : instruction->operand_values[i];
            code->values[value].is_temporary &= written_in[value] == basic_block;
        }
        for (int i = 0; i < instruction->result_count; i++) {
            uint32_t value = instruction->result_values[i];
            written_in[value] = basic_block;
            code->values[value].is_temporary &=
                !instruction->guard_value && instruction->step < STEP_BRANCH;
        }
    }
    free(written_in);
}

// Places that temporaries have finished with, for each width.
struct spare_places {
    uint32_t *places[3], counts[3];
    uint32_t *users_left;
};

static uint32_t new_place(struct kernel_code *code, uint8_t width) {
    uint32_t at = code->file_bytes;
    code->file_bytes += width ? width * WARP_SIZE : SLOT_BYTES;
    return at;
}

static uint32_t place_of(struct kernel_code *code, struct spare_places *spare, uint32_t index) {
    struct value *value = &code->values[index];
    uint32_t *count = &spare->counts[value->width / 4];
    if (index && !value->at)
        value->at = value->is_temporary && *count ? spare->places[value->width / 4][--*count]
                                                  : new_place(code, value->width);
    return value->at;
}

static void release_if_dead(const struct kernel_code *code, struct spare_places *spare,
                            uint32_t index) {
    const struct value *value = &code->values[index];
    if (value->is_temporary && spare->users_left[index] == 0)
        spare->places[value->width / 4][spare->counts[value->width / 4]++] = value->at;
}

static uint32_t sole_float(const struct instruction *instruction) {
    if (instruction->float_type != PTX_F32 && instruction->float_type != PTX_F64)
        return 0;
    if (instruction->step == STEP_STORE || instruction->step == STEP_ATOMIC)
        return instruction->operand_count == 2 ? instruction->operands[1] : 0;
    return instruction->result_count == 1 ? instruction->results[0] : 0;
}

static void place_instruction(struct kernel_code *code, struct spare_places *spare,
                              struct instruction *instruction) {
    instruction->guard = place_of(code, spare, instruction->guard_value);
    for (int i = 0; i < instruction->operand_count; i++)
        instruction->operands[i] = place_of(code, spare, instruction->operand_values[i]);
    instruction->writes_freely = true;
    for (int i = 0; i < instruction->result_count; i++) {
        uint32_t value = instruction->result_values[i];
        instruction->results[i] = place_of(code, spare, value);
        instruction->writes_freely &= code->values[value].is_temporary;
    }
    instruction->sole_float = sole_float(instruction);
    for (int i = -1; i < instruction->operand_count; i++) {
        uint32_t value = i < 0 ? instruction->guard_value : instruction->operand_values[i];
        spare->users_left[value]--;
        release_if_dead(code, spare, value);
    }
    for (int i = 0; i < instruction->result_count; i++)
        release_if_dead(code, spare, instruction->result_values[i]);
}

// The list for a special register that is not the same throughout a launch, else NULL.
static struct specials *list_for(struct kernel_code *code, const struct value *value) {
    uint64_t special = value->number;
    if (value->kind != VALUE_SPECIAL)
        return NULL;
    if (special <= PTX_TID_Z || special == PTX_WARPID)
        return &code->of_warp;
    return special >= PTX_CTAID_X && special <= PTX_CTAID_Z ? &code->of_block : NULL;
}

static void list_places(struct kernel_code *code) {
    code->widths = must_allocate(code->file_bytes / SLOT_BYTES, 1);
    code->fixed = must_allocate(code->value_count, sizeof *code->fixed);
    for (uint32_t i = 1; i < code->value_count; i++) {
        const struct value *value = &code->values[i];
        if (!value->at)
            continue;
        code->widths[value->at / SLOT_BYTES] = value->width;
        struct specials *specials = list_for(code, value);
        if (specials)
            specials->list[specials->count++] =
                (struct special){value->at, value->width, value->number};
        else if (value->kind != VALUE_REGISTER)
            code->fixed[code->fixed_count++] = i;
    }
}

void place_values(struct kernel_code *code) {
    find_temporaries(code);
    struct spare_places spare = {.users_left = must_allocate(code->value_count, sizeof(uint32_t))};
    for (int i = 0; i < 3; i++)
        spare.places[i] = must_allocate(code->value_count, sizeof(uint32_t));
    for (uint32_t i = 0; i < code->value_count; i++)
        spare.users_left[i] = code->values[i].users;

    code->file_bytes = SCRATCH_PLACE + ALU_MAX_RESULTS * sizeof(union lanes);
    for (uint32_t pc = 0; pc < code->instruction_count; pc++)
        place_instruction(code, &spare, &code->instructions[pc]);
    for (uint32_t i = 1; i < code->value_count; i++)
        if (code->values[i].users)
            place_of(code, &spare, i);
    list_places(code);

    for (int i = 0; i < 3; i++)
        free(spare.places[i]);
    free(spare.users_left);
}
