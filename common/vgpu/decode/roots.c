// Traces each address back to the arguments, variables and local arrays that it can come from.
// That tells which array an address must stay within, and which arrays are only ever read.
#include "base/alloc.h"
#include "vgpu/decode/decoder.h"

#include <stdlib.h>
#include <string.h>

// What is known of a value. With nothing set, no instruction has been seen to write it yet.
struct lineage {
    uint64_t roots;
    bool may_be_other;  // a number, or a pointer that does not come from `roots`
    bool is_difference; // a pointer was subtracted, so adding it may lead to another array
    uint64_t inputs;    // the roots that went into it in any way, as when a pointer is rounded
    bool is_loaded;     // 64 bits from memory or a call went into it, so it may be any pointer
};

static const struct lineage other = {.may_be_other = true};

static void add_root(struct kernel_code *code, struct root root) {
    if (code->root_count < MAX_ROOTS)
        code->roots[code->root_count++] = root;
}

// nvcc puts a function's local arrays in one variable, and finds each with an add.u64 of its
// offset. Indexing is done with add.s64.
static bool finds_local_array(const struct kernel_code *code, const struct instruction *instruction,
                              const int64_t *frame_offsets) {
    return instruction->ptx->opcode == PTX_ADD && instruction->ptx->types[0] == PTX_U64 &&
           instruction->step == STEP_COMPUTE &&
           frame_offsets[instruction->operand_values[0]] >= 0 &&
           code->values[instruction->operand_values[1]].kind == VALUE_CONSTANT &&
           code->values[instruction->result_values[0]].writers == 1;
}

// Finds the values that are a known distance from the start of the function's frame.
static void find_frame_offsets(const struct kernel_code *code, const struct function *function,
                               int64_t *offsets) {
    uint64_t frame_address = code->values[function->frame].number;
    for (uint32_t i = 0; i < code->value_count; i++) {
        uint64_t distance = code->values[i].number - frame_address;
        bool is_inside = code->values[i].kind == VALUE_CONSTANT && frame_address &&
                         distance < function->frame_bytes;
        offsets[i] = is_inside ? (int64_t)distance : i == function->frame ? 0 : -1;
    }
    for (uint32_t pc = function->first; pc < function->end; pc++) {
        const struct instruction *instruction = &code->instructions[pc];
        const uint32_t *operands = instruction->operand_values;
        alu_function *run = instruction->alu.run;
        if ((run == move_64 || run == add_addresses) && offsets[operands[0]] >= 0 &&
            code->values[instruction->result_values[0]].writers == 1)
            offsets[instruction->result_values[0]] =
                offsets[operands[0]] + (int64_t)code->values[operands[1]].number;
    }
}

static uint64_t local_variable_bytes(const struct function *function) {
    const struct ptx_function *ptx = function->source->ptx;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < ptx->variable_count; i++) {
        const struct ptx_variable *variable =
            &function->source->module->ptx->variables[ptx->first_variable + i];
        if (variable->space == PTX_LOCAL && bytes)
            return 0; // not laid out by nvcc
        if (variable->space == PTX_LOCAL)
            bytes = variable->bytes;
    }
    return bytes;
}

// An array ends where the next one starts.
static void add_local_arrays(struct kernel_code *code, const struct function *function) {
    uint64_t all_bytes = local_variable_bytes(function);
    if (all_bytes == 0 || code->root_count == MAX_ROOTS)
        return;
    int64_t *offsets = must_allocate(code->value_count, sizeof *offsets);
    find_frame_offsets(code, function, offsets);
    const struct instruction *first = code->instructions + function->first;
    const struct instruction *end = code->instructions + function->end;
    for (const struct instruction *array = first; array < end; array++) {
        if (!finds_local_array(code, array, offsets))
            continue;
        uint64_t start = code->values[array->operand_values[1]].number, stop = all_bytes;
        for (const struct instruction *next = first; next < end; next++) {
            uint64_t next_start = code->values[next->operand_values[1]].number;
            if (next_start > start && next_start < stop && finds_local_array(code, next, offsets))
                stop = next_start;
        }
        if (start < stop)
            add_root(code, (struct root){array->result_values[0],
                                         offsets[array->operand_values[0]] + start, stop - start});
    }
    free(offsets);
}

void find_roots(struct kernel_code *code) {
    for (uint32_t i = 1; i < code->value_count; i++) {
        const struct value *value = &code->values[i];
        if (value->users && (value->kind == VALUE_VARIABLE || value->kind == VALUE_SHARED ||
                             (value->kind == VALUE_ARGUMENT && value->width == 8)))
            add_root(code, (struct root){.value = i});
    }
    for (uint32_t i = 0; i < code->function_count; i++)
        add_local_arrays(code, &code->functions[i]);
}

static struct lineage either(struct lineage a, struct lineage b) {
    return (struct lineage){a.roots | b.roots, a.may_be_other || b.may_be_other,
                            a.is_difference || b.is_difference, a.inputs | b.inputs,
                            a.is_loaded || b.is_loaded};
}

static struct lineage sum(struct lineage a, struct lineage b) {
    struct lineage result = either(a, b);
    result.may_be_other = (a.may_be_other && b.may_be_other) || result.is_difference;
    return result;
}

static struct lineage negated(struct lineage a) {
    return (struct lineage){.may_be_other = true, .is_difference = a.roots || a.is_difference};
}

static struct lineage lineage_of_result(const struct kernel_code *code,
                                        const struct instruction *instruction,
                                        const struct lineage *known) {
    if (instruction->step != STEP_COMPUTE)
        return other;
    const uint32_t *operands = instruction->operand_values;
    struct lineage a = known[operands[0]], b = known[operands[1]];
    alu_function *run = instruction->alu.run;
    if (run == move_32 || run == move_64)
        return a;
    if (run == add_addresses || run == add_shared_addresses)
        return sum(a, b);
    if (ptx_type_is_float(instruction->ptx->types[0]))
        return other;
    bool with_constant = code->values[operands[1]].kind == VALUE_CONSTANT;
    switch (instruction->ptx->opcode) {
    case PTX_ADD:
        return sum(a, b);
    case PTX_SUB:
        return sum(a, negated(b));
    case PTX_NEG:
    case PTX_NOT:
        return negated(a);
    case PTX_MAD:
        return sum(known[operands[2]], other);
    case PTX_CVT: // how -G widens the address of a shared array
        return code->values[operands[0]].kind == VALUE_SHARED ? a : other;
    case PTX_SELP:
        return either(a, b);
    case PTX_OR: // how a small offset is added to an aligned address
        return with_constant && code->values[operands[1]].number < 4096 ? a : other;
    default:
        return other;
    }
}

// What goes into `result`, whatever the instruction does with it. Only 64 bits can be a pointer.
static struct lineage inputs_of(const struct kernel_code *code,
                                const struct instruction *instruction, uint32_t result,
                                const struct lineage *known) {
    if (code->values[result].width != 8)
        return (struct lineage){0};
    if (is_access(instruction))
        return (struct lineage){.is_loaded = !ptx_type_is_float(instruction->ptx->types[0])};
    struct lineage all = {0};
    for (int i = 0; i < instruction->operand_count; i++)
        all = either(all, known[instruction->operand_values[i]]);
    return (struct lineage){.inputs = all.inputs, .is_loaded = all.is_loaded};
}

static bool is_same_lineage(struct lineage a, struct lineage b) {
    return a.roots == b.roots && a.may_be_other == b.may_be_other &&
           a.is_difference == b.is_difference && a.inputs == b.inputs && a.is_loaded == b.is_loaded;
}

static void spread_lineage(const struct kernel_code *code, struct lineage *known,
                           const bool *is_root) {
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
            const struct instruction *instruction = &code->instructions[pc];
            for (int i = 0; i < instruction->result_count; i++) {
                uint32_t value = instruction->result_values[i];
                if (is_root[value])
                    continue;
                struct lineage old = known[value];
                known[value] = either(old, lineage_of_result(code, instruction, known));
                known[value] = either(known[value], inputs_of(code, instruction, value, known));
                changed |= !is_same_lineage(old, known[value]);
            }
        }
    }
}

static bool writes(const struct instruction *instruction) {
    return instruction->step == STEP_STORE || instruction->step == STEP_ATOMIC;
}

// Such atomics cannot race with one another.
static bool is_whole_atomic(const struct instruction *access) {
    return access->step == STEP_ATOMIC && access->ptx->scope != PTX_SCOPE_CTA &&
           !access->may_be_subword;
}

static struct shared_uses uses_after(const struct kernel_code *code,
                                     const struct instruction *barrier, bool *seen) {
    const struct function *kernel = &code->functions[0];
    struct shared_uses uses = {0};
    if (barrier->function != 0)
        return (struct shared_uses){UINT64_MAX, UINT64_MAX};
    memset(seen, 0, kernel->end);
    mark_reachable(code, barrier->pc, true, seen);
    for (uint32_t pc = 0; pc < kernel->end; pc++) {
        const struct instruction *next = &code->instructions[pc];
        bool may_be_shared =
            is_access(next) && (next->space == PTX_SHARED || next->space == PTX_GENERIC);
        if (!seen[pc] || (!may_be_shared && next->step != STEP_CALL))
            continue;
        uint64_t reached = may_be_shared && next->roots ? next->roots : UINT64_MAX;
        if (next->step == STEP_CALL ? !next->builtin : writes(next))
            uses.written |= reached;
        if (!is_whole_atomic(next))
            uses.mixed |= reached;
    }
    return uses;
}

static void note_accesses(struct kernel_code *code, const struct lineage *known) {
    code->written_roots = code->read_roots = code->strong_roots = code->mixed_roots = 0;
    code->writes_anywhere = false;
    memset(code->roots_by_size, 0, sizeof code->roots_by_size);
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        struct instruction *instruction = &code->instructions[pc];
        if (instruction->step == STEP_TEXTURE)
            code->read_roots = UINT64_MAX;
        if (instruction->step == STEP_TEXTURE || instruction->builtin)
            code->mixed_roots = code->roots_by_size[0] = UINT64_MAX; // printf reads strings
        if (!is_access(instruction))
            continue;
        struct lineage address = known[instruction->operand_values[0]];
        instruction->roots = address.may_be_other ? 0 : address.roots;
        bool may_be_anywhere = !instruction->roots && (instruction->space == PTX_GLOBAL ||
                                                       instruction->space == PTX_GENERIC);
        uint64_t reached = may_be_anywhere ? UINT64_MAX : instruction->roots;
        code->roots_by_size[lowest(instruction->bytes | 1 << (ACCESS_SIZES - 1))] |= reached;
        if (!is_whole_atomic(instruction))
            code->mixed_roots |= reached;
        if (instruction->is_strong)
            code->strong_roots |= reached;
        if (writes(instruction)) {
            code->written_roots |= instruction->roots;
            code->writes_anywhere |= may_be_anywhere;
        } else {
            code->read_roots |= reached;
        }
    }
    bool *seen = must_allocate(code->instruction_count, sizeof *seen);
    for (uint32_t pc = 0; pc < code->instruction_count; pc++)
        if (code->instructions[pc].step == STEP_BARRIER)
            code->instructions[pc].next_uses = uses_after(code, &code->instructions[pc], seen);
    free(seen);
}

static void mark_slots_as_other(const struct signature *signature, struct lineage *known) {
    for (uint32_t i = 0; i < signature->count; i++)
        known[signature->slots[i].value].may_be_other = true;
}

// The lineage of every value. The caller frees it.
static struct lineage *trace_values(const struct kernel_code *code, uint64_t pointer_roots) {
    struct lineage *known = must_allocate(code->value_count, sizeof *known);
    bool *is_root = must_allocate(code->value_count, sizeof *is_root);
    for (uint32_t i = 0; i < code->value_count; i++)
        known[i].may_be_other =
            code->values[i].kind != VALUE_REGISTER || code->values[i].writers == 0;
    for (uint32_t i = 0; i < code->function_count; i++) {
        known[code->functions[i].frame] = other;
        mark_slots_as_other(&code->functions[i].signature, known);
    }
    for (uint32_t pc = 0; pc < code->instruction_count; pc++)
        mark_slots_as_other(&code->instructions[pc].call, known);
    for (uint32_t i = 0; i < code->root_count; i++) {
        if (pointer_roots >> i & 1) {
            known[code->roots[i].value] =
                (struct lineage){.roots = UINT64_C(1) << i, .inputs = UINT64_C(1) << i};
            is_root[code->roots[i].value] = true;
        }
    }
    spread_lineage(code, known, is_root);
    free(is_root);
    return known;
}

void trace_addresses(struct kernel_code *code, uint64_t pointer_roots) {
    struct lineage *known = trace_values(code, pointer_roots);
    note_accesses(code, known);
    code->is_traced = true;
    code->pointer_roots = pointer_roots;
    free(known);
}

static uint64_t word_bit(size_t word) {
    return UINT64_C(1) << (word < 63 ? word : 63);
}

bool argument_is_in(uint64_t set, size_t word) {
    return set & word_bit(word);
}

static uint64_t argument_words(const struct kernel_code *code, uint64_t roots) {
    uint64_t words = 0;
    for (; roots; roots &= roots - 1) {
        const struct value *value = &code->values[code->roots[lowest(roots)].value];
        words |= value->kind == VALUE_ARGUMENT ? word_bit(value->number / 8) : 0;
    }
    return words;
}

// Calls, and the address of the arguments themselves, take pointers where they are not followed.
static bool loses_track(const struct kernel_code *code) {
    for (uint32_t pc = 0; pc < code->instruction_count; pc++)
        if (code->instructions[pc].step == STEP_CALL ||
            code->instructions[pc].step == STEP_REFUSE ||
            code->instructions[pc].step == STEP_TEXTURE)
            return true;
    for (uint32_t i = 1; i < code->value_count; i++)
        if (code->values[i].users && code->values[i].kind == VALUE_CONSTANT &&
            in_window(code->values[i].number, ARGUMENT_WINDOW))
            return true;
    return code->root_count == MAX_ROOTS;
}

struct argument_use vgpu_argument_use(struct vgpu_kernel *kernel) {
    const struct kernel_code *code = code_of(kernel);
    if (loses_track(code))
        return (struct argument_use){UINT64_MAX, UINT64_MAX, true};
    struct lineage *known = trace_values(code, UINT64_MAX);
    uint64_t read = 0, written = 0;
    bool follows_loaded_pointers = false;
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        const struct instruction *access = &code->instructions[pc];
        if (!is_access(access))
            continue;
        struct lineage address = known[access->operand_values[0]];
        if (access->space == PTX_GLOBAL || access->space == PTX_GENERIC) {
            read |= access->step != STEP_STORE ? address.inputs : 0;
            written |= writes(access) ? address.inputs : 0;
            follows_loaded_pointers |= address.is_loaded;
        }
        for (int i = 1; i < access->operand_count; i++) { // anything may use a stored pointer
            read |= known[access->operand_values[i]].inputs;
            written |= known[access->operand_values[i]].inputs;
        }
    }
    free(known);
    return (struct argument_use){argument_words(code, read), argument_words(code, written),
                                 follows_loaded_pointers};
}
