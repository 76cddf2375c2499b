// Runs a launch: shares its blocks among the workers or, where one block can see what another
// does, runs them in order on one worker so that every run is the same.
#include "base/alloc.h"
#include "vgpu/access.h"
#include "vgpu/pool.h"

#include <errno.h>
#include <fenv.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <xmmintrin.h>

enum {
    WORTH_A_WORKER = 2500, // instructions; a shorter launch is not worth waking threads for
    WORTH_ALL_WORKERS = 20000,
    REPORT_EVERY = 1 << 16,  // instructions
    MOST_IN_ONE_TAKE = 4096, // blocks
    MOST_RESIDENT_BLOCKS = 2048,
    MOST_RESIDENT_THREADS = 1 << 18, // about what the largest GPUs run at once
};

static struct worker *workers[MAX_WORKERS];
static uint64_t device_time = 1;

static void lower(_Atomic uint64_t *limit, uint64_t value) {
    uint64_t old = atomic_load(limit);
    while (value < old && !atomic_compare_exchange_weak(limit, &old, value))
        continue;
}

void keep_blocks_in_order(struct run *run) {
    run->keeps_order = true;
}

void stop_from_block(struct run *run, uint64_t first) {
    lower(&run->first_unwanted, first);
}

void stop_within(struct run *run, uint64_t instructions) {
    lower(&run->budget, run->executed + run->fetch_cost + instructions);
}

_Noreturn void abandon(struct block *block) {
    stop_from_block(block->run, block->number + 1);
    longjmp(block->worker->escape, 1);
}

// Each reading moves the clock on by more, so a loop that only waits for a time soon ends.
uint64_t read_clock(struct warp *warp) {
    struct worker *worker = warp->block->worker;
    warp->clock_reads += warp->clock_reads < 1 << 18;
    worker->clock += 8 * warp->clock_reads;
    return device_time + worker->clock + worker->executed;
}

static void let_pauses_pass(struct run *run) {
    while (run->pauses_wanted)
        sched_yield();
    pthread_rwlock_rdlock(&run->working);
}

void run_alone(struct block *block, void (*job)(void *context), void *context) {
    struct run *run = block->run;
    run->pauses_wanted++;
    pthread_rwlock_unlock(&run->working);
    pthread_rwlock_wrlock(&run->working);
    job(context);
    pthread_rwlock_unlock(&run->working);
    run->pauses_wanted--;
    let_pauses_pass(run);
}

static void work(unsigned number, void *context);

static void call_for_help(struct run *run) {
    uint64_t left = run->plan.wave_end - run->next_block;
    unsigned helpers = left < worker_count() ? left : worker_count() - 1;
    run->is_parallel |= helpers > 0;
    if (helpers > 0)
        start_helpers(helpers, work, run);
}

// Every warp runs a few instructions at the least.
void consider_help(struct worker *worker) {
    enum { THREADS_TO_AN_INSTRUCTION = 4 };
    struct run *run = worker->run;
    uint64_t least = run->info.block_count * run->info.block_threads / THREADS_TO_AN_INSTRUCTION;
    uint64_t known = worker->executed > least ? worker->executed : least;
    if (!run->keeps_order && !run->code->needs_serial_blocks &&
        (known >= WORTH_ALL_WORKERS || known >= (uint64_t)WORTH_A_WORKER * worker_count()))
        call_for_help(run);
}

void end_round(struct block *block) {
    struct worker *worker = block->worker;
    struct run *run = block->run;
    if (run->pauses_wanted) {
        pthread_rwlock_unlock(&run->working);
        let_pauses_pass(run);
    }
    uint64_t unreported = worker->executed - worker->reported;
    if (unreported >= REPORT_EVERY) {
        run->executed += unreported;
        worker->reported = worker->executed;
        if (worker->number == 0)
            emit_progress(run);
    }
    if (block->number >= run->first_unwanted ||
        (run->budget != UINT64_MAX &&
         run->executed + run->fetch_cost + (worker->executed - worker->reported) > run->budget))
        abandon(block);
}

// Takes fewer blocks at a time as the end nears, so that the workers finish together.
static void run_independent_blocks(struct worker *worker) {
    struct run *run = worker->run;
    for (;;) {
        uint64_t first = run->next_block, end = run->plan.wave_end, count = 1;
        if (run->is_parallel && first < end)
            count += (end - first) / (4 * (uint64_t)worker_count());
        count = count < MOST_IN_ONE_TAKE ? count : MOST_IN_ONE_TAKE;
        first = atomic_fetch_add(&run->next_block, count);
        count = first < end && count > end - first ? end - first : count;
        for (uint64_t turn = first; turn < first + count; turn++) {
            if (turn >= end || planned_block(&run->plan, turn) >= run->first_unwanted)
                return;
            struct block *block = worker->blocks =
                start_block(worker, planned_block(&run->plan, turn));
            while (!run_block(block, false))
                if (block->is_stuck)
                    report_endless_loop(block);
            worker->blocks = NULL;
            recycle_block(block);
        }
        run->blocks_done += count;
    }
}

static bool has_room(const struct run *run, uint64_t resident) {
    return run->next_block < run->plan.count &&
           planned_block(&run->plan, run->next_block) < run->first_unwanted &&
           (run->info.launch->is_cooperative ||
            (resident < MOST_RESIDENT_BLOCKS &&
             resident * run->info.block_threads < MOST_RESIDENT_THREADS));
}

// A block that waits stays resident while later ones start, as on a GPU with room for them.
static void run_serial_blocks(struct worker *worker) {
    struct run *run = worker->run;
    uint64_t resident = 0;
    do {
        uint64_t changes = worker->changes;
        bool all_are_stuck = true;
        struct block **link = &worker->blocks;
        while (*link || has_room(run, resident)) {
            if (!*link) {
                *link = start_block(worker, planned_block(&run->plan, run->next_block++));
                resident++;
            }
            struct block *block = *link;
            if (run_block(block, resident > 1)) {
                *link = block->next;
                recycle_block(block);
                resident--;
                if (++run->blocks_done == run->plan.wave_end)
                    plan_next_wave(run, worker->executed);
            } else {
                all_are_stuck &= block->is_stuck;
                link = &block->next;
            }
        }
        if (worker->blocks && all_are_stuck && changes == worker->changes)
            report_endless_loop(worker->blocks);
    } while (worker->blocks);
}

static void run_blocks(struct worker *worker) {
    if (setjmp(worker->escape) != 0)
        return;
    if (worker->run->code->needs_serial_blocks)
        run_serial_blocks(worker);
    else
        run_independent_blocks(worker);
}

static void run_share(struct worker *worker) {
    let_pauses_pass(worker->run);
    run_blocks(worker);
    flush_sums(worker);
    pthread_rwlock_unlock(&worker->run->working);
}

// The program may have chosen another way of rounding. Few do, and fesetenv() is slow.
static void run_with_default_floats(struct worker *worker) {
    unsigned state = _mm_getcsr();
    if ((state & ~_MM_EXCEPT_MASK) == _MM_MASK_MASK) {
        run_share(worker);
        _mm_setcsr(state);
        return;
    }
    fenv_t program_environment;
    fegetenv(&program_environment);
    fesetenv(FE_DFL_ENV);
    run_share(worker);
    fesetenv(&program_environment);
}

static void work(unsigned number, void *context) {
    if (!workers[number])
        workers[number] = must_allocate_aligned(1, sizeof(struct worker));
    struct worker *worker = workers[number];
    worker->run = context;
    worker->number = number;
    worker->executed = worker->reported = worker->clock = 0;
    memset(worker->excused, 0, sizeof worker->excused);
    memset(worker->regions, 0, sizeof worker->regions);
    start_guesses(&worker->shapes, worker->run->code->access_count);

    run_with_default_floats(worker);

    while (worker->blocks) {
        struct block *abandoned = worker->blocks;
        worker->blocks = abandoned->next;
        recycle_block(abandoned);
    }
    worker->run->executed += worker->executed - worker->reported;
}

// What a root holds in this launch, if it is one that points into global memory.
static uint64_t root_address(const struct run *run, const struct value *value) {
    uint64_t address = value->kind == VALUE_VARIABLE ? value->variable->address : 0;
    if (value->kind == VALUE_ARGUMENT && ptx_type_bytes(value->type) == 8)
        memcpy(&address, run->info.launch->arguments + value->number, sizeof address);
    return address;
}

// Finds the region of each root. A pointer to just past the end still belongs to its array.
static void bind_roots(struct run *run, struct region *regions[MAX_ROOTS]) {
    struct kernel_code *code = run->code;
    uint64_t pointers = 0;
    for (uint32_t i = 0; i < code->root_count; i++) {
        const struct value *value = &code->values[code->roots[i].value];
        uint64_t address = root_address(run, value), bit = UINT64_C(1) << i;
        struct region *region = address ? region_near(address) : NULL;
        bool is_inside = region && address - region->start <= region->bytes &&
                         region->kind != REGION_HOST_OWNED; // these may touch one another
        regions[i] = is_inside ? region : NULL;
        if (is_inside || value->kind != VALUE_ARGUMENT)
            pointers |= bit;
        else if (address == 0)
            pointers |= code->pointer_roots & bit; // an optional pointer needs no new trace
        if (is_inside)
            region->roots |= bit;
    }
    if (!code->is_traced || pointers != code->pointer_roots)
        trace_addresses(code, pointers);
}

static void prepare_run(struct run *run, const struct launch *launch) {
    static uint64_t run_count;
    struct kernel_code *code = code_of(launch->kernel);
    const uint32_t *grid = launch->grid, *block = launch->block;
    *run = (struct run){.info = {.launch = launch,
                                 .code = code,
                                 .number = ++run_count,
                                 .block_count = (uint64_t)grid[0] * grid[1] * grid[2],
                                 .block_threads = block[0] * block[1] * block[2]},
                        .code = code,
                        .grid = {grid[0], grid[1], grid[2]},
                        .block = {block[0], block[1], block[2]},
                        .argument_region = {.start = ARGUMENT_WINDOW,
                                            .bytes = code->info.argument_bytes,
                                            .storage = (unsigned char *)launch->arguments,
                                            .kind = REGION_ARGUMENTS,
                                            .ignored_by = UINT32_MAX},
                        .working = PTHREAD_RWLOCK_INITIALIZER,
                        .first_unwanted = UINT64_MAX,
                        .budget = launch->budget ? launch->budget : UINT64_MAX};
    start_plan(run);
}

static void run_wave(struct run *run) {
    if (run->is_parallel)
        call_for_help(run);
    work(0, run);
    finish_helpers();
    device_time += workers[0]->clock;
    if (!run->code->needs_serial_blocks && run->next_block > run->plan.wave_end)
        run->next_block = run->plan.wave_end;
}

// Serial blocks cannot stop between waves, so they go through them all in the first call.
static void run_grid(struct run *run) {
    int program_errno = errno;
    do
        run_wave(run);
    while (run->first_unwanted == UINT64_MAX && plan_next_wave(run, run->executed));
    device_time += run->executed;
    free(run->plan.sample);
    errno = program_errno;
}

static void leave_regions(struct run *run) {
    for (size_t i = 0; i < run->region_count; i++) {
        struct region *region = run->regions_used[i];
        atomic_store_explicit(&region->ignored_by, 0, memory_order_relaxed);
        atomic_store_explicit(&region->muted_by, 0, memory_order_relaxed);
        if (may_write(run->code, region))
            region_changed(region);
    }
    free(run->regions_used);
}

struct run_result vgpu_run(const struct launch *launch, const struct attached_tool *tools,
                           unsigned count) {
    struct run run;
    prepare_run(&run, launch);
    attach_tools(&run, tools, count);
    heap_tidy(false);
    place_variables(run.code->program);
    struct region *regions[MAX_ROOTS] = {0};
    bind_roots(&run, regions);

    emit_launch_started(&run);
    run_grid(&run);
    emit_launch_ended(&run);

    leave_regions(&run);
    for (unsigned i = 0; i < workers_used(&run); i++)
        if (workers[i])
            tidy_shapes(&workers[i]->shapes);
    for (uint32_t i = 0; i < run.code->root_count; i++)
        if (regions[i])
            regions[i]->roots = 0;
    return (struct run_result){run.executed + run.fetch_cost,
                               run.blocks_done == run.info.block_count, run.output,
                               run.output_bytes};
}
