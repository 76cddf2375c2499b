// Two tools watch one launch: the guide's example, and one that counts every event. The argument is
// the fat binary of watched.cu.
#include "../unit/expect.h"
#include "example_tool.h"

#include <stdio.h>

enum { BLOCKS = 3, WARPS = 2 * BLOCKS };

// Too short a launch for a second thread, so these need no lock.
struct events {
    int launches, blocks, barriers, warp_operations, fences, branches, split_branches;
    int local_accesses, shared_accesses, global_accesses, first_global_accesses;
    uint64_t executed;
};

static struct tool event_counter;

static void on_launch_ended(void *launch, struct run *run) {
    ((struct events *)launch)->launches += run_info(run)->block_count == BLOCKS;
}

static void on_block_started(struct tool_state state, struct block *block) {
    *(uint64_t *)state.block = block_number(block);
}

static void on_block_ended(struct tool_state state, struct block *block) {
    ((struct events *)state.launch)->blocks += *(uint64_t *)state.block == block_number(block);
}

static void count_access(struct tool_state state, struct access *access) {
    struct events *events = state.launch;
    if (!access->region) {
        events->local_accesses++;
    } else if (access->region->kind == REGION_SHARED) {
        events->shared_accesses++;
    } else {
        void **own = region_state(access->region, &event_counter);
        events->global_accesses++;
        events->first_global_accesses += !*own;
        *own = *own ? *own : malloc(1);
    }
}

static void on_executed(struct tool_state state, struct warp *warp, uint32_t lanes, uint32_t first,
                        uint32_t end) {
    EXPECT(lanes && !(lanes & ~live_lanes(warp)));
    ((struct events *)state.launch)->executed += end - first;
}

static void on_branch(struct tool_state state, struct warp *warp, const struct instruction *branch,
                      uint32_t lanes, uint32_t taken) {
    struct events *events = state.launch;
    events->branches += branch->guard != 0;
    events->split_branches += warp_index(warp) == 1 && lanes == ALL_LANES && taken == ~0xffU;
}

static void on_barrier(struct tool_state state, struct block *block, struct shared_uses next) {
    ((struct events *)state.launch)->barriers += block && !next.written;
}

static void on_warp_operation(struct tool_state state, struct warp *warp,
                              const struct instruction *operation, uint32_t lanes) {
    ((struct events *)state.launch)->warp_operations +=
        operation->ptx->opcode == PTX_SHFL && lanes == live_lanes(warp);
}

static void on_fence(struct tool_state state, struct warp *warp, const struct instruction *fence,
                     uint32_t lanes) {
    ((struct events *)state.launch)->fences +=
        fence->ptx->scope == PTX_SCOPE_GPU && lanes == live_lanes(warp);
}

static struct tool event_counter = {.block_bytes = sizeof(uint64_t),
                                    .memories = WATCH_GLOBAL | WATCH_SHARED | WATCH_LOCAL,
                                    .launch_ended = on_launch_ended,
                                    .block_started = on_block_started,
                                    .block_ended = on_block_ended,
                                    .access = count_access,
                                    .executed = on_executed,
                                    .branch = on_branch,
                                    .barrier = on_barrier,
                                    .warp_operation = on_warp_operation,
                                    .fence = on_fence};

static struct vgpu_kernel *load_kernel(const char *path) {
    static _Alignas(8) char image[1 << 16];
    FILE *file = fopen(path, "rb");
    EXPECT(file && fread(image, 1, sizeof image, file) > 0 && fclose(file) == 0);
    struct {
        int magic, version;
        const void *image, *prelinked;
    } wrapper = {0x466243b1, 1, image, NULL};
    const char *problem = NULL;
    struct vgpu_program *program = vgpu_load(&wrapper, &problem);
    EXPECT(program);
    return vgpu_find_kernel(program, "watched");
}

int main(int argc, char **argv) {
    EXPECT(argc == 2);
    uint64_t arguments[] = {vgpu_allocate(sizeof(int) * 40 * BLOCKS, VGPU_DEVICE_ONLY), 2};
    struct launch launch = {.kernel = load_kernel(argv[1]),
                            .grid = {BLOCKS, 1, 1},
                            .block = {64, 1, 1},
                            .arguments = (const unsigned char *)arguments};
    struct lane_counts counts = {0};
    struct events events = {0};
    struct attached_tool tools[] = {{&lane_counter, &counts}, {&event_counter, &events}};
    uint64_t executed = vgpu_run(&launch, tools, 2).executed;

    EXPECT(*(int *)vgpu_storage(arguments[0]) == 62);
    EXPECT(counts.requests == WARPS && counts.lanes == (uint64_t)40 * BLOCKS);
    EXPECT(events.launches == 1 && events.blocks == BLOCKS && events.barriers == BLOCKS);
    EXPECT(events.local_accesses == 2 * WARPS && events.shared_accesses == 2 * WARPS);
    EXPECT(events.global_accesses == WARPS && events.first_global_accesses == 1);
    EXPECT(events.warp_operations == WARPS && events.fences == WARPS);
    EXPECT(events.branches == WARPS && events.split_branches == BLOCKS);
    EXPECT(events.executed == executed && vgpu_run(&launch, NULL, 0).executed == executed);
    return 0;
}
