// The calls that add a node, or change what one does. Each kind of parameter is turned into an
// action once, and a target says where that goes.
#include "runtime/graphs/calls.h"

#include "base/alloc.h"
#include "check/slots.h"
#include "check/streams.h"
#include "runtime/graphs/graph.h"
#include "runtime/steps.h"

struct target {
    enum { NEW_NODE, OLD_NODE, EXECUTABLES_NODE } kind;
    cudaGraphNode_t *slot;
    cudaGraph_t graph;
    const cudaGraphNode_t *dependencies;
    const cudaGraphEdgeData *edge_data;
    size_t count;
    cudaGraphNode_t node;
    cudaGraphExec_t executable;
};

static cudaError_t check_type(const struct call *call, cudaGraphNode_t node,
                              enum cudaGraphNodeType type) {
    cudaError_t error = check_object(call, node, OBJECT_NODE);
    if (error || node->action.type == type)
        return error;
    return emulated_failure(call, cudaErrorInvalidValue, "its node is of another type", NULL);
}

static cudaError_t find_in_executable(const struct call *call, cudaGraphExec_t executable,
                                      cudaGraphNode_t *node) {
    cudaError_t error = check_object(call, executable, OBJECT_EXECUTABLE);
    return error ? error : find_clone(call, executable->graph, *node, node);
}

static cudaError_t add(const struct call *call, const struct target *target,
                       const struct action *action) {
    cudaError_t error = check_slot(call, target->slot, sizeof(cudaGraphNode_t));
    if (!error)
        error = check_object(call, target->graph, OBJECT_GRAPH);
    if (!error)
        error = check_nodes_of(call, target->graph, target->dependencies, target->count);
    require_plain_edges(call, target->edge_data, target->count);
    if (!error)
        *target->slot =
            graph_add(target->graph, action_copy(action), target->dependencies, target->count);
    return error;
}

static cudaError_t replace(const struct call *call, const struct target *target,
                           const struct action *action) {
    cudaGraphNode_t node = target->node;
    cudaError_t error = check_type(call, node, action->type);
    if (!error && target->kind == EXECUTABLES_NODE)
        error = find_in_executable(call, target->executable, &node);
    if (error)
        return error;
    struct action old = node->action;
    node->action = action_copy(action);
    action_free(&old);
    return cudaSuccess;
}

// Puts a copy of `action` where `target` says, unless there is already an error, and ends the call.
static cudaError_t put_and_end(const struct call *call, const struct target *target,
                               struct action action, cudaError_t error) {
    action.work.name = call->name;
    action.work.site = call->site;
    if (!error)
        error = (target->kind == NEW_NODE ? add : replace)(call, target, &action);
    work_free(&action.work);
    return call_end(call, error);
}

static cudaError_t expect(const struct call *call, bool is_valid) {
    return is_valid ? cudaSuccess : call_expect_valid(call, cudaErrorInvalidValue);
}

static cudaError_t put_kernel(struct target target, const struct cudaKernelNodeParams *given) {
    struct call call = call_begin(emulated_name());
    struct kernel *kernel = given ? device->find_kernel(given->func) : NULL;
    if (!kernel)
        return call_end(&call, emulated_failure(&call, cudaErrorInvalidDeviceFunction,
                                                "its func is not a kernel", NULL));
    if (given->extra)
        emulated_refusal(&call, "kernel arguments that are packed in `extra`");
    if (!given->kernelParams && vgpu_kernel_info(kernel->code)->parameter_count)
        return call_end(&call, expect(&call, false));
    cudaLaunchConfig_t config = {given->gridDim, given->blockDim,
                                 .dynamicSmemBytes = given->sharedMemBytes};
    unsigned char packed[packed_argument_bytes(kernel) + 1];
    struct work work = {WORK_LAUNCH, .launch = launch_request_of(given->func, kernel, &config,
                                                                 given->kernelParams, packed)};
    return put_and_end(&call, &target, action_of_work(work_copy(&work)), cudaSuccess);
}

static struct action transfer_action(struct transfer transfer) {
    return action_of_work((struct work){WORK_TRANSFER, .transfer = transfer});
}

static cudaError_t put_box(struct target target, const struct cudaMemcpy3DParms *box) {
    struct call call = call_begin(emulated_name());
    struct transfer copy = {0};
    cudaError_t error = transfer_of_box(&call, box, &copy);
    return put_and_end(&call, &target, transfer_action(copy), error);
}

// If there is a `symbol`, the address on its side is an offset from it.
static cudaError_t put_copy(struct target target, struct transfer copy, const void *symbol,
                            bool is_destination) {
    struct call call = call_begin(emulated_name());
    cudaError_t error = expect(&call, copy.width);
    if (!error && symbol)
        error = resolve_symbol(&call, &copy, symbol, is_destination);
    return put_and_end(&call, &target, transfer_action(copy), error);
}

static cudaError_t put_fill(struct target target, const struct cudaMemsetParams *given) {
    struct call call = call_begin(emulated_name());
    unsigned size = given ? given->elementSize : 0;
    if (size != 1 && size != 2 && size != 4)
        return call_end(&call, emulated_failure(&call, cudaErrorInvalidValue,
                                                "its elementSize is not 1, 2 or 4", NULL));
    size_t width = given->width * size;
    struct transfer fill = {
        .to = {(uintptr_t)given->dst, given->height > 1 ? given->pitch : width, 0},
        .width = width,
        .height = given->height,
        .depth = 1,
        .is_fill = true,
        .value = (int)given->value,
        .value_bytes = size};
    return put_and_end(&call, &target, transfer_action(fill),
                       expect(&call, fill.width && fill.height));
}

static cudaError_t put_host(struct target target, const struct cudaHostNodeParams *given) {
    struct call call = call_begin(emulated_name());
    if (!given || !given->fn)
        return call_end(&call, expect(&call, false));
    struct work work = {WORK_HOST_FUNCTION, .host_function = {given->fn, .data = given->userData}};
    return put_and_end(&call, &target, action_of_work(work), cudaSuccess);
}

static cudaError_t put_child(struct target target, cudaGraph_t child) {
    struct call call = call_begin(emulated_name());
    return put_and_end(&call, &target, (struct action){cudaGraphNodeTypeGraph, .child = child},
                       check_object(&call, child, OBJECT_GRAPH));
}

static cudaError_t put_event(struct target target, enum cudaGraphNodeType type, cudaEvent_t event) {
    struct call call = call_begin(emulated_name());
    return put_and_end(&call, &target, (struct action){type, .event = event},
                       event_find(&call, event) ? cudaSuccess : cudaErrorInvalidResourceHandle);
}

static cudaError_t put_empty(struct target target) {
    struct call call = call_begin(emulated_name());
    return put_and_end(&call, &target, (struct action){.type = cudaGraphNodeTypeEmpty},
                       cudaSuccess);
}

// The members of the union begin as the older structures do.
static cudaError_t put_any(struct target target, const struct cudaGraphNodeParams *given) {
    switch (given->type) {
    case cudaGraphNodeTypeKernel:
        return put_kernel(target, (const void *)&given->kernel);
    case cudaGraphNodeTypeMemcpy:
        return put_box(target, &given->memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
        return put_fill(target, (const void *)&given->memset);
    case cudaGraphNodeTypeHost:
        return put_host(target, (const void *)&given->host);
    case cudaGraphNodeTypeGraph:
        return put_child(target, given->graph.graph);
    case cudaGraphNodeTypeEventRecord:
        return put_event(target, given->type, given->eventRecord.event);
    case cudaGraphNodeTypeWaitEvent:
        return put_event(target, given->type, given->eventWait.event);
    case cudaGraphNodeTypeEmpty:
        return put_empty(target);
    default: {
        struct call call = call_begin(emulated_name());
        emulated_refusal(&call, "conditional, memory or semaphore nodes");
    }
    }
}

static struct target new_node(cudaGraphNode_t *slot, cudaGraph_t graph,
                              const cudaGraphNode_t *after, size_t count) {
    return (struct target){NEW_NODE, slot, graph, after, .count = count};
}

static struct target old_node(cudaGraphNode_t node) {
    return (struct target){OLD_NODE, .node = node};
}

static struct target node_in(cudaGraphExec_t executable, cudaGraphNode_t node) {
    return (struct target){EXECUTABLES_NODE, .node = node, .executable = executable};
}

static cudaError_t add_kernel(cudaGraphNode_t *slot, cudaGraph_t graph,
                              const cudaGraphNode_t *after, size_t count,
                              const struct cudaKernelNodeParams *given) {
    return put_kernel(new_node(slot, graph, after, count), given);
}

static cudaError_t set_kernel(cudaGraphNode_t node, const struct cudaKernelNodeParams *given) {
    return put_kernel(old_node(node), given);
}

static cudaError_t update_kernel(cudaGraphExec_t executable, cudaGraphNode_t node,
                                 const struct cudaKernelNodeParams *given) {
    return put_kernel(node_in(executable, node), given);
}

static cudaError_t add_box(cudaGraphNode_t *slot, cudaGraph_t graph, const cudaGraphNode_t *after,
                           size_t count, const struct cudaMemcpy3DParms *box) {
    return put_box(new_node(slot, graph, after, count), box);
}

static cudaError_t set_box(cudaGraphNode_t node, const struct cudaMemcpy3DParms *box) {
    return put_box(old_node(node), box);
}

static cudaError_t update_box(cudaGraphExec_t executable, cudaGraphNode_t node,
                              const struct cudaMemcpy3DParms *box) {
    return put_box(node_in(executable, node), box);
}

static cudaError_t add_copy(cudaGraphNode_t *slot, cudaGraph_t graph, const cudaGraphNode_t *after,
                            size_t count, void *to, const void *from, size_t bytes,
                            enum cudaMemcpyKind kind) {
    return put_copy(new_node(slot, graph, after, count), copy_1d(to, from, bytes, kind), NULL,
                    false);
}

static cudaError_t set_copy(cudaGraphNode_t node, void *to, const void *from, size_t bytes,
                            enum cudaMemcpyKind kind) {
    return put_copy(old_node(node), copy_1d(to, from, bytes, kind), NULL, false);
}

static cudaError_t update_copy(cudaGraphExec_t executable, cudaGraphNode_t node, void *to,
                               const void *from, size_t bytes, enum cudaMemcpyKind kind) {
    return put_copy(node_in(executable, node), copy_1d(to, from, bytes, kind), NULL, false);
}

static cudaError_t add_copy_to_symbol(cudaGraphNode_t *slot, cudaGraph_t graph,
                                      const cudaGraphNode_t *after, size_t count,
                                      const void *symbol, const void *from, size_t bytes,
                                      size_t offset, enum cudaMemcpyKind kind) {
    return put_copy(new_node(slot, graph, after, count), copy_1d((void *)offset, from, bytes, kind),
                    symbol, true);
}

static cudaError_t add_copy_from_symbol(cudaGraphNode_t *slot, cudaGraph_t graph,
                                        const cudaGraphNode_t *after, size_t count, void *to,
                                        const void *symbol, size_t bytes, size_t offset,
                                        enum cudaMemcpyKind kind) {
    return put_copy(new_node(slot, graph, after, count), copy_1d(to, (void *)offset, bytes, kind),
                    symbol, false);
}

static cudaError_t add_fill(cudaGraphNode_t *slot, cudaGraph_t graph, const cudaGraphNode_t *after,
                            size_t count, const struct cudaMemsetParams *given) {
    return put_fill(new_node(slot, graph, after, count), given);
}

static cudaError_t set_fill(cudaGraphNode_t node, const struct cudaMemsetParams *given) {
    return put_fill(old_node(node), given);
}

static cudaError_t update_fill(cudaGraphExec_t executable, cudaGraphNode_t node,
                               const struct cudaMemsetParams *given) {
    return put_fill(node_in(executable, node), given);
}

static cudaError_t add_host(cudaGraphNode_t *slot, cudaGraph_t graph, const cudaGraphNode_t *after,
                            size_t count, const struct cudaHostNodeParams *given) {
    return put_host(new_node(slot, graph, after, count), given);
}

static cudaError_t set_host(cudaGraphNode_t node, const struct cudaHostNodeParams *given) {
    return put_host(old_node(node), given);
}

static cudaError_t update_host(cudaGraphExec_t executable, cudaGraphNode_t node,
                               const struct cudaHostNodeParams *given) {
    return put_host(node_in(executable, node), given);
}

static cudaError_t add_child(cudaGraphNode_t *slot, cudaGraph_t graph, const cudaGraphNode_t *after,
                             size_t count, cudaGraph_t child) {
    return put_child(new_node(slot, graph, after, count), child);
}

static cudaError_t update_child(cudaGraphExec_t executable, cudaGraphNode_t node,
                                cudaGraph_t child) {
    return put_child(node_in(executable, node), child);
}

static cudaError_t add_record(cudaGraphNode_t *slot, cudaGraph_t graph,
                              const cudaGraphNode_t *after, size_t count, cudaEvent_t event) {
    return put_event(new_node(slot, graph, after, count), cudaGraphNodeTypeEventRecord, event);
}

static cudaError_t add_wait(cudaGraphNode_t *slot, cudaGraph_t graph, const cudaGraphNode_t *after,
                            size_t count, cudaEvent_t event) {
    return put_event(new_node(slot, graph, after, count), cudaGraphNodeTypeWaitEvent, event);
}

static cudaError_t add_empty(cudaGraphNode_t *slot, cudaGraph_t graph, const cudaGraphNode_t *after,
                             size_t count) {
    return put_empty(new_node(slot, graph, after, count));
}

static cudaError_t set_any(cudaGraphNode_t node, const struct cudaGraphNodeParams *given) {
    return put_any(old_node(node), given);
}

static cudaError_t update_any(cudaGraphExec_t executable, cudaGraphNode_t node,
                              const struct cudaGraphNodeParams *given) {
    return put_any(node_in(executable, node), given);
}

static cudaError_t add_any(cudaGraphNode_t *slot, cudaGraph_t graph, const cudaGraphNode_t *after,
                           const cudaGraphEdgeData *data, size_t count,
                           const struct cudaGraphNodeParams *given) {
    return put_any((struct target){NEW_NODE, slot, graph, after, data, .count = count}, given);
}

#if CUDART_VERSION < 13000
static cudaError_t old_add_any(cudaGraphNode_t *slot, cudaGraph_t graph,
                               const cudaGraphNode_t *after, size_t count,
                               const struct cudaGraphNodeParams *given) {
    return add_any(slot, graph, after, NULL, count, given);
}
#endif

static cudaError_t enable(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned is_enabled) {
    struct call call = call_begin(emulated_name());
    cudaError_t error = find_in_executable(&call, executable, &node);
    if (!error)
        node->is_disabled = !is_enabled;
    return call_end(&call, error);
}

static cudaError_t get_child(cudaGraphNode_t node, cudaGraph_t *slot) {
    struct call call = call_begin(emulated_name());
    cudaError_t error = check_type(&call, node, cudaGraphNodeTypeGraph);
    if (!error)
        error = check_slot(&call, slot, sizeof(cudaGraph_t));
    if (!error)
        *slot = node->action.child;
    return call_end(&call, error);
}

static cudaError_t get_kernel(cudaGraphNode_t node, struct cudaKernelNodeParams *slot) {
    struct call call = call_begin(emulated_name());
    cudaError_t error = check_type(&call, node, cudaGraphNodeTypeKernel);
    if (!error)
        error = check_slot(&call, slot, sizeof *slot);
    if (error)
        return call_end(&call, error);
    const struct launch_request *launch = &node->action.work.launch;
    if (node->action.work.kind != WORK_LAUNCH || !launch->kernel)
        emulated_refusal(&call, "the kernels of libraries");
    const struct vgpu_kernel_info *info = vgpu_kernel_info(launch->kernel->code);
    void **addresses = node->argument_addresses =
        must_resize(node->argument_addresses, info->parameter_count + 1, sizeof(void *));
    for (int i = 0; i < info->parameter_count; i++)
        addresses[i] = launch->arguments + info->parameters[i].offset;
    *slot = (struct cudaKernelNodeParams){(void *)launch->function,
                                          launch->config.gridDim,
                                          launch->config.blockDim,
                                          launch->config.dynamicSmemBytes,
                                          addresses,
                                          NULL};
    return call_end(&call, cudaSuccess);
}

const struct emulated_call node_calls[] = {
    {"cudaGraphAddKernelNode", add_kernel},
    {"cudaGraphKernelNodeSetParams", set_kernel},
    {"cudaGraphExecKernelNodeSetParams", update_kernel},
    {"cudaGraphAddMemcpyNode", add_box},
    {"cudaGraphMemcpyNodeSetParams", set_box},
    {"cudaGraphExecMemcpyNodeSetParams", update_box},
    {"cudaGraphAddMemcpyNode1D", add_copy},
    {"cudaGraphMemcpyNodeSetParams1D", set_copy},
    {"cudaGraphExecMemcpyNodeSetParams1D", update_copy},
    {"cudaGraphAddMemcpyNodeToSymbol", add_copy_to_symbol},
    {"cudaGraphAddMemcpyNodeFromSymbol", add_copy_from_symbol},
    {"cudaGraphAddMemsetNode", add_fill},
    {"cudaGraphMemsetNodeSetParams", set_fill},
    {"cudaGraphExecMemsetNodeSetParams", update_fill},
    {"cudaGraphAddHostNode", add_host},
    {"cudaGraphHostNodeSetParams", set_host},
    {"cudaGraphExecHostNodeSetParams", update_host},
    {"cudaGraphAddChildGraphNode", add_child},
    {"cudaGraphExecChildGraphNodeSetParams", update_child},
    {"cudaGraphAddEventRecordNode", add_record},
    {"cudaGraphAddEventWaitNode", add_wait},
    {"cudaGraphAddEmptyNode", add_empty},
    {"cudaGraphNodeSetParams", set_any},
    {"cudaGraphExecNodeSetParams", update_any},
#if CUDART_VERSION < 13000
    {"cudaGraphAddNode", old_add_any},
    {"cudaGraphAddNode_v2", add_any},
#else
    {"cudaGraphAddNode", add_any},
#endif
    {"cudaGraphNodeSetEnabled", enable},
    {"cudaGraphChildGraphNodeGetGraph", get_child},
    {"cudaGraphKernelNodeGetParams", get_kernel},
    {0},
};
