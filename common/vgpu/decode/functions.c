// Decodes a kernel, and each function that it can call, into one array of instructions.
#include "base/alloc.h"
#include "vgpu/decode/decoder.h"
#include "vgpu/region.h"

#include <search.h>
#include <stdlib.h>

uint32_t function_index(struct kernel_code *code, const struct vgpu_kernel *source) {
    for (uint32_t i = 0; i < code->function_count; i++)
        if (code->functions[i].source == source)
            return i;
    code->functions = with_room(code->functions, code->function_count, sizeof *code->functions);
    code->functions[code->function_count] = (struct function){.source = source};
    return code->function_count++;
}

// The innermost line that is the user's own.
static struct place user_place(const struct ptx_location *location) {
    for (; location; location = location->inlined_at) {
        if (location->file && is_user_file(location->file))
            return (struct place){location->file, location->line};
    }
    return (struct place){0};
}

// Places the kernel's parameters among the arguments, and all other variables in the frame.
static void lay_out_frame(struct decoder *decoder) {
    const struct ptx_function *ptx = decoder->ptx;
    struct function *function = &decoder->code->functions[decoder->function];
    struct vgpu_kernel_info *info = &decoder->code->info;
    struct vgpu_parameter *parameters = NULL;
    if (ptx->is_kernel) {
        info->parameters = parameters = must_allocate(ptx->parameter_count, sizeof *parameters);
        info->parameter_count = ptx->parameter_count;
    }
    function->frame_alignment = 16;
    for (uint32_t i = 0; i < ptx->variable_count; i++) {
        const struct ptx_variable *variable =
            &decoder->module->ptx->variables[ptx->first_variable + i];
        if (parameters && i < ptx->parameter_count) {
            decoder->frame_offsets[i] = round_up(info->argument_bytes, variable->alignment);
            parameters[i] = (struct vgpu_parameter){decoder->frame_offsets[i], variable->bytes};
            info->argument_bytes = decoder->frame_offsets[i] + variable->bytes;
        } else if (variable->space == PTX_LOCAL || variable->space == PTX_PARAM) {
            decoder->frame_offsets[i] = round_up(function->frame_bytes, variable->alignment);
            uint64_t end = decoder->frame_offsets[i] + variable->bytes;
            function->frame_bytes = end < INT32_MAX ? end : INT32_MAX;
            if (variable->alignment > function->frame_alignment)
                function->frame_alignment = variable->alignment;
            if (variable->space == PTX_LOCAL)
                info->local_bytes += variable->bytes;
        }
    }
}

static void decode_body(struct decoder *decoder) {
    struct kernel_code *code = decoder->code;
    const struct ptx_function *ptx = decoder->ptx;
    uint32_t first = code->instruction_count;
    uint32_t *positions = must_allocate(ptx->instruction_count, sizeof *positions);
    for (uint32_t i = 0; i < ptx->instruction_count; i++) {
        decoder->current = &ptx->instructions[i];
        if (i == 0 || decoder->current->location != decoder->current[-1].location)
            decoder->place = user_place(decoder->current->location);
        positions[i] = code->instruction_count;
        decode_instruction(decoder);
    }
    for (uint32_t pc = first; pc < code->instruction_count; pc++) {
        struct instruction *instruction = &code->instructions[pc];
        if (instruction->step == STEP_BRANCH && instruction->ptx->opcode == PTX_BRA)
            instruction->target = positions[instruction->target];
        for (uint32_t i = 0; i < instruction->target_count; i++)
            instruction->targets[i] = positions[instruction->targets[i]];
    }
    free(positions);
}

// From sm_90 on, a cubin gives 0 for a kernel's own copy of a function. A call then counts as the
// least that it can take.
static uint32_t gpu_frame_bytes(const struct kernel_code *code, const struct ptx_function *function,
                                size_t local_bytes) {
    enum { RETURN_ADDRESS_BYTES = 8, FIRST_WITHOUT_FRAMES = 90 };
    const struct cubin *cubin = &code->program->cubin;
    uint32_t bytes = cubin_figure(cubin, code->info.code->name, function->name, CUBIN_FRAME_BYTES);
    bool is_known = bytes || (cubin->image && cubin->target < FIRST_WITHOUT_FRAMES);
    return is_known ? bytes : local_bytes + RETURN_ADDRESS_BYTES;
}

static void decode_function(struct decoder *decoder) {
    struct kernel_code *code = decoder->code;
    struct function *function = &code->functions[decoder->function];
    const struct ptx_function *ptx = decoder->ptx = function->source->ptx;
    decoder->module = function->source->module;
    decoder->frame_offsets = must_allocate(ptx->variable_count, sizeof *decoder->frame_offsets);
    size_t locals_before = code->info.local_bytes;
    lay_out_frame(decoder);
    function->gpu_frame_bytes = gpu_frame_bytes(code, ptx, code->info.local_bytes - locals_before);

    function->first = code->instruction_count;
    function->first_value = code->value_count;
    for (uint32_t i = 0; i < ptx->register_count; i++)
        new_register(decoder, width_of(ptx->register_types[i]));
    decoder->carry = new_register(decoder, 0);
    function->frame = ptx->is_kernel ? constant(decoder, LOCAL_START, 8) : new_register(decoder, 8);
    if (!ptx->is_kernel)
        function->signature = decode_signature(decoder, ptx->results, ptx->result_count,
                                               ptx->parameters, ptx->parameter_count);
    decode_body(decoder);

    function = &code->functions[decoder->function]; // its calls may have moved the array
    function->end = code->instruction_count;
    function->end_value = code->value_count;
    free(decoder->frame_offsets);
}

static void describe_kernel(struct kernel_code *code, const struct vgpu_kernel *kernel) {
    const struct ptx_function *ptx = kernel->ptx;
    const uint32_t *most = ptx->required_threads[0] ? ptx->required_threads : ptx->max_threads;
    code->info.max_threads = most[0] * (most[1] ? most[1] : 1) * (most[2] ? most[2] : 1);
    code->info.code = ptx;
    const struct cubin *cubin = &code->program->cubin;
    code->info.registers = (int)cubin_figure(cubin, ptx->name, ptx->name, CUBIN_REGISTERS);
    code->info.stack_bytes = cubin_figure(cubin, ptx->name, ptx->name, CUBIN_STACK_BYTES);
    code->info.target = kernel->module->ptx->target;
    for (uint32_t i = 0; i < kernel->module->ptx->variable_count; i++)
        if (kernel->module->ptx->variables[i].space == PTX_CONST)
            code->info.constant_bytes += kernel->module->ptx->variables[i].bytes;
}

struct kernel_code *code_of(struct vgpu_kernel *kernel) {
    if (kernel->code)
        return kernel->code;
    struct kernel_code *code = kernel->code = must_allocate(1, sizeof *code);
    code->program = kernel->module->program;
    describe_kernel(code, kernel);

    struct decoder decoder = {.code = code};
    new_register(&decoder, 0); // value 0 means none
    for (function_index(code, kernel); decoder.function < code->function_count; decoder.function++)
        decode_function(&decoder);
    tdestroy(decoder.known_values, free);

    simplify(code);
    find_roots(code);
    classify(code);
    choose_watched_floats(code);
    place_values(code);
    choose_paths(code);
    return code;
}
