// Works out each instruction's role.
#include "kernel/races/roles.h"

#include "base/alloc.h"
#include "kernel/races/speculative_loads.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_WRAPPER = 12, FOLLOWERS_ARE_KNOWN = 0x80 };

// The atomic or the fence that `instruction` is, or reaches through functions of the toolkit.
static const struct instruction *wrapped(const struct kernel_code *code,
                                         const struct instruction *instruction, int depth) {
    if (instruction->is_strong || instruction->step == STEP_FENCE)
        return instruction;
    if (instruction->step != STEP_CALL || instruction->builtin ||
        instruction->target == INDIRECT_CALL || depth == DEEPEST_WRAPPER)
        return NULL;
    const struct function *callee = &code->functions[instruction->target];
    const struct instruction *found = NULL;
    for (uint32_t pc = callee->first; pc < callee->end; pc++) {
        const struct instruction *inner = &code->instructions[pc];
        if (inner->place.file || (inner->step == STEP_CALL && inner->target == inner->function))
            return NULL;
        const struct instruction *next = wrapped(code, inner, depth + 1);
        if (next && next->step == STEP_ATOMIC)
            return next;
        found = next && (!found || next->is_strong) ? next : found;
    }
    return found;
}

static const struct instruction *atomic_behind(const struct kernel_code *code,
                                               const struct instruction *instruction) {
    const struct instruction *found = wrapped(code, instruction, 0);
    return found && found->is_strong ? found : NULL;
}

static bool is_in_library(const struct ptx_location *location) {
    for (; location && location->file && !is_user_file(location->file);
         location = location->inlined_at)
        if (strstr(location->file, "/cub/") || strstr(location->file, "/cooperative_groups"))
            return true;
    return false;
}

static enum author author_of(const struct kernel_code *code,
                             const struct instruction *instruction) {
    bool has_lines =
        code->instructions[code->functions[0].end - 1].ptx->location || instruction->ptx->location;
    if (!instruction->place.file)
        return has_lines ? BY_LIBRARY_KERNEL : BY_USER;
    if (instruction->step == STEP_CALL && !instruction->builtin &&
        instruction->target != INDIRECT_CALL)
        instruction = &code->instructions[code->functions[instruction->target].first];
    return is_in_library(instruction->ptx->location) ? BY_LIBRARY_CALL : BY_USER;
}

static bool *find_loops(const struct kernel_code *code) {
    bool *in_loop = must_allocate(code->instruction_count, sizeof *in_loop);
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        const struct instruction *back = &code->instructions[pc];
        if (back->step == STEP_BRANCH && back->target <= pc)
            memset(in_loop + back->target, true, pc + 1 - back->target);
    }
    return in_loop;
}

// The compiler may copy a loop's first turn to before the loop.
static bool is_repeated(const struct kernel_code *code, const bool *in_loop, uint32_t pc) {
    const struct instruction *own = &code->instructions[pc];
    if (in_loop[pc] || own->function != 0)
        return true;
    for (const struct instruction *copy = own; own->ptx->location && copy->function == 0 &&
                                               copy < code->instructions + code->functions[0].end;
         copy++)
        if (in_loop[copy - code->instructions] && copy->step == own->step &&
            is_same_source(copy->ptx->location, own->ptx->location))
            return true;
    return false;
}

static bool follows_fence(const struct kernel_code *code, const struct instruction *store) {
    for (const struct instruction *at = store; at-- > code->instructions;) {
        const struct instruction *found = wrapped(code, at, 0);
        if (found && found->step == STEP_FENCE)
            return true;
        if (at->step == STEP_STORE || at->step == STEP_ATOMIC || at->function != store->function)
            return false;
    }
    return false;
}

static bool picks_a_value(const struct kernel_code *code, const struct instruction *store) {
    for (const struct instruction *at = store; at-- > code->instructions;) {
        enum ptx_opcode opcode = at->ptx->opcode;
        if (at->result_values[0] == store->operand_values[1])
            return opcode == PTX_MIN || opcode == PTX_MAX || opcode == PTX_SELP ||
                   opcode == PTX_MOV || at->space == PTX_PARAM; // the last two are -G's forms
        if (at->step == STEP_STORE)
            break;
    }
    return false;
}

static bool counts(const struct kernel_code *code, const struct instruction *instruction) {
    const struct instruction *atomic = atomic_behind(code, instruction);
    return atomic && (atomic->ptx->mode == PTX_MODE_ADD || atomic->ptx->mode == PTX_MODE_INC);
}

// Whether every lane that runs the instruction before `at` goes on to it, and it starts no `else`.
static bool runs_with_previous(const struct kernel_code *code, const struct instruction *at) {
    const struct instruction *previous = at - 1;
    if (!at->starts_basic_block || previous->step == STEP_CALL)
        return true;
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        const struct instruction *branch = &code->instructions[pc];
        if (branch->step == STEP_BRANCH && code->instructions + branch->target == at &&
            branch != previous)
            return false;
    }
    return previous->step == STEP_BRANCH && !previous->guard_value &&
           code->instructions + previous->target == at;
}

static bool is_counted(const struct kernel_code *code, const struct instruction *store) {
    enum { NEARBY = 32 };
    const struct instruction *first = store, *end = code->instructions + code->instruction_count;
    while (first > code->instructions && store - first < NEARBY && runs_with_previous(code, first))
        first--;
    for (const struct instruction *at = first;
         at < end && at - store < NEARBY && (at == first || runs_with_previous(code, at)); at++)
        if (counts(code, at))
            return true;
    return false;
}

static enum access_kind kind_of(const struct role *role) {
    const struct instruction *access = role->instruction;
    bool is_narrow = access->ptx->scope == PTX_SCOPE_CTA;
    if (!is_access(access))
        return ACCESS_READ; // printf reading a string
    if (access->is_strong && !role->is_volatile && access->step == STEP_LOAD)
        return is_narrow ? ACCESS_BLOCK_ATOMIC_READ : ACCESS_ATOMIC_READ;
    if (access->is_strong && !role->is_volatile)
        return is_narrow ? ACCESS_BLOCK_ATOMIC : ACCESS_ATOMIC;
    if (access->step == STEP_STORE)
        return role->is_volatile ? ACCESS_VOLATILE_WRITE : ACCESS_WRITE;
    if (role->is_poll)
        return ACCESS_ATOMIC_READ;
    return role->into & (INTO_COMPARISON | INTO_ATOMIC) ? ACCESS_TESTED_READ : ACCESS_READ;
}

static void describe_store(const struct kernel_code *code, const struct value_flows *flows,
                           struct role *role) {
    const struct instruction *store = role->instruction;
    role->stored = flow_of_stored(flows, store);
    role->follows_fence = follows_fence(code, store);
    role->picks_a_value = !role->stored.has_index && picks_a_value(code, store) &&
                          (role->stored.arrays & store->roots || !store->roots);
    role->is_counted = store->place.file && is_counted(code, store);
}

static void describe(const struct kernel_code *code, const struct value_flows *flows,
                     const bool *in_loop, struct role *role) {
    const struct instruction *instruction = role->instruction;
    const struct instruction *atomic = atomic_behind(code, instruction);
    role->author = author_of(code, instruction);
    role->into = results_go_into(flows, instruction);
    role->mode = atomic ? atomic->ptx->mode : PTX_NO_MODE;
    role->is_volatile = atomic && atomic->ptx->semantics == PTX_VOLATILE;
    role->is_poll = atomic && role->into & INTO_LOOP_EXIT &&
                    is_repeated(code, in_loop, instruction - code->instructions);
    role->is_speculative = may_be_speculative(code, instruction);
    role->is_clamped = instruction->step == STEP_LOAD &&
                       flows->nodes[instruction->operand_values[0]].is_clamped &&
                       is_used_conditionally(code, instruction);
    role->kind = kind_of(role);
    role->is_ordinary = is_access(instruction) && !instruction->is_strong &&
                        !role->is_speculative && !instruction->may_be_subword &&
                        !instruction->unused_bytes;
    if (instruction->step == STEP_STORE)
        describe_store(code, flows, role);
}

static bool may_order(const struct kernel_code *code, const struct role *role) {
    bool may_lock =
        (role->mode == PTX_MODE_CAS || role->mode == PTX_MODE_EXCH) && role->into & INTO_COMPARISON;
    return may_lock || role->instruction->step == STEP_MBARRIER || is_fence(role->instruction) ||
           is_counted_barrier(code, role->instruction);
}

struct roles *find_roles(const struct kernel_code *code) {
    struct roles *roles =
        must_allocate(1, sizeof *roles + code->instruction_count * sizeof *roles->of);
    struct value_flows flows = follow_values(code);
    bool *in_loop = find_loops(code);
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        const struct instruction *instruction = roles->of[pc].instruction = &code->instructions[pc];
        if (instruction->step == STEP_CALL ||
            (is_access(instruction) && instruction->space != PTX_PARAM))
            describe(code, &flows, in_loop, &roles->of[pc]);
        roles->orders_through_memory |= may_order(code, &roles->of[pc]);
    }
    free(in_loop);
    free_value_flows(&flows);
    return roles;
}

static bool may_meet(const struct instruction *load, const struct instruction *other) {
    if (other->step == STEP_CALL)
        return !other->builtin;
    bool are_apart =
        load->space != other->space && load->space != PTX_GENERIC && other->space != PTX_GENERIC;
    return is_access(other) && other->space != PTX_PARAM && !are_apart &&
           (!load->roots || !other->roots || load->roots & other->roots);
}

// Whether a thread can go from `load` to a `step` on the same array. A call may be any.
static bool leads_to(const struct kernel_code *code, const struct instruction *load,
                     enum step step) {
    bool *reached = must_allocate(code->instruction_count + 1, sizeof *reached);
    mark_reachable(code, load - code->instructions, step == STEP_STORE, reached);
    bool leads = false;
    for (uint32_t pc = 0; pc < code->instruction_count && !leads; pc++) {
        const struct instruction *other = &code->instructions[pc];
        leads = reached[pc] &&
                (other->step == STEP_RETURN ||
                 (may_meet(load, other) && (other->step == step || other->step == STEP_CALL)));
    }
    free(reached);
    return leads;
}

unsigned followers_of(const struct kernel_code *code, struct role *load) {
    if (!load->followers)
        load->followers =
            FOLLOWERS_ARE_KNOWN |
            (leads_to(code, load->instruction, STEP_STORE) ? THEN_STORES : 0) |
            (leads_to(code, load->instruction, STEP_ATOMIC) ? THEN_UPDATES_ATOMICALLY : 0);
    return load->followers;
}
