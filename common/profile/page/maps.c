#include "profile/page/maps.h"

#include "base/alloc.h"
#include "kernel/granules.h"
#include "kernel/written.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WIDTH_TRIES = 8 };

static struct map maps[MOST_MAPS];
static int map_count;
static uint64_t left_out;
static const struct run_info *running;
static uint64_t blocks_before, blocks_so_far;

struct map *map_numbered(int index) {
    return index < map_count ? &maps[index] : NULL;
}

uint64_t arrays_left_out(void) {
    return left_out;
}

uint32_t stamp_of(uint64_t block) {
    return blocks_before + block < UINT32_MAX ? blocks_before + block + 1 : UINT32_MAX;
}

struct map *map_of(uint64_t start, const struct vgpu_kernel *kernel) {
    for (struct map *map = maps; map < maps + map_count; map++)
        if (map->array.start == start &&
            (map->kernel ? map->kernel == kernel : !map->knows_written))
            return map;
    return NULL;
}

struct map blank_map(const struct launch_array *array) {
    const struct type *type = &array->array.type;
    const struct allocation *allocation = array->is_shared ? NULL : allocation_find(array->start);
    struct map map = {*array, .made = allocation ? allocation->made : NULL,
                      .count = (array->bytes + type->bytes - 1) / type->bytes};
    map.unit_bytes = type->bytes * ((map.count + MOST_UNITS - 1) / MOST_UNITS);
    map.unit_count = (array->bytes + map.unit_bytes - 1) / map.unit_bytes;
    if (type->rank > 1)
        map.width = type->extents[type->rank - 1];
    else if (allocation && allocation->pitch % type->bytes == 0)
        map.width = allocation->pitch / type->bytes;
    return map;
}

static struct region *region_of(const struct map *map) {
    struct region *region =
        map->kernel || map->knows_written ? NULL : region_near(map->array.start);
    return region && region->start == map->array.start && !region->is_freed ? region : NULL;
}

// A program that allocates in a loop gets one map for all its turns. Failing room, the first array
// that has been freed makes way.
static struct map *room_for(const struct map *new) {
    struct map *gone = NULL;
    for (struct map *map = maps; map < maps + map_count; map++) {
        if (map->kernel || region_of(map))
            continue;
        if (map->made == new->made &&
            !strcmp(map->array.array.name.text, new->array.array.name.text))
            return map;
        gone = gone ? gone : map;
    }
    left_out += map_count == MOST_MAPS && gone;
    return map_count < MOST_MAPS ? &maps[map_count++] : gone;
}

static void count_left_out(const struct launch_array *array) {
    void **mark = array->is_shared ? NULL : region_state(region_near(array->start), &maps_tool);
    if (mark && !*mark) {
        *mark = must_allocate(1, 1);
        left_out++;
    }
}

// A result is best known by what its writer calls it.
static void take_writers_name(struct map *map, const struct launch_array *array) {
    if (running->code->written_roots & array->roots && array->array.origin == array->start &&
        array->array.type.bytes == map->array.array.type.bytes) {
        map->array = *array;
        map->symbol = running->launch->symbol;
    }
}

static void start_map(const struct launch_array *array) {
    struct map *map = map_of(array->start, running->launch->kernel);
    if (map && map->array.bytes == array->bytes && !array->is_shared) {
        take_writers_name(map, array);
        return;
    }
    struct map new = blank_map(array);
    if (map && map->array.bytes == array->bytes) { // each launch has shared memory afresh
        new.width = map->width;
        new.width_tries = map->width_tries;
    }
    map = map ? map : room_for(&new);
    if (!map) {
        count_left_out(array);
        return;
    }
    free((void *)map->stamps);
    free((void *)map->flags);
    *map = new;
    map->kernel = array->is_shared ? running->launch->kernel : NULL;
    map->symbol = running->launch->symbol;
    map->stamps = must_allocate(map->unit_count, sizeof *map->stamps);
    map->flags = must_allocate(map->unit_count, sizeof *map->flags);
    const struct region *region = region_of(map);
    map->is_always_written = region && (host_can_see(region) || region->name);
}

// One element makes no picture, and nor does a table of constants.
static bool is_worth_a_map(const struct launch_array *array) {
    const struct region *region = array->is_shared ? NULL : region_near(array->start);
    return array->bytes > array->array.type.bytes &&
           (!region || !region->name || may_write(running->code, region));
}

static void start_launch(void *state, struct run *run) {
    (void)state;
    running = run_info(run);
    blocks_before = blocks_so_far;
    blocks_so_far += running->block_count;
    const struct launch_arrays *arrays = arrays_of_launch(run);
    for (int i = 0; i < arrays->count; i++)
        if (is_worth_a_map(&arrays->items[i]))
            start_map(&arrays->items[i]);
    for (struct map *map = maps; map < maps + map_count; map++) {
        const struct region *region = region_of(map);
        bool is_own = map->kernel == running->launch->kernel;
        if (is_own || (region && may_write(running->code, region))) {
            map->writer = running->launch->symbol;
            map->writer_stamp = stamp_of(0);
            map->was_all_written =
                region && (map->was_all_written || map->is_always_written ||
                           range_is_written(region->start, region->start + region->bytes));
        }
        if ((is_own || (region && region->roots)) && !map->width &&
            map->width_tries++ < MOST_WIDTH_TRIES)
            map->first_accesses = must_allocate(1, sizeof *map->first_accesses);
    }
}

static void end_launch(void *state, struct run *run) {
    (void)state;
    (void)run;
    for (struct map *map = maps; map < maps + map_count; map++) {
        if (map->first_accesses)
            map->width =
                width_shown(map->first_accesses, running, map->array.array.type.bytes, map->count);
        free(map->first_accesses);
        map->first_accesses = NULL;
    }
}

static void start_block(struct tool_state state, struct block *block) {
    (void)state;
    for (uint32_t i = 0; i < running->code->shared_count; i++)
        ignore_reads(&block_shared(block)[i], &maps_tool, block_number(block) != 0);
}

// The lowest block wins, so that the map does not depend on which ran first.
static void stamp_unit(struct map *map, uint64_t unit, uint32_t stamp, bool is_contended) {
    uint32_t old = atomic_load_explicit(&map->stamps[unit], memory_order_relaxed);
    while (old <= blocks_before || old > stamp) {
        if (old && old <= blocks_before)
            atomic_store_explicit(&map->flags[unit], UNIT_HAD_KERNEL_WRITE, memory_order_relaxed);
        if (!is_contended)
            atomic_store_explicit(&map->stamps[unit], stamp, memory_order_relaxed);
        if (!is_contended || atomic_compare_exchange_weak(&map->stamps[unit], &old, stamp))
            return;
    }
}

// The first block and its two neighbours show how an array is indexed.
static bool shows_width(uint64_t block) {
    return block <= 1 || block == running->launch->grid[0];
}

static void on_access(struct tool_state state, struct access *access) {
    (void)state;
    uint64_t block = block_number(warp_block(access->warp));
    bool is_load = access->operation == OPERATION_LOAD;
    if (block > 0 && (access->region->kind == REGION_SHARED || (is_load && !shows_width(block))))
        return;
    struct map *map = map_of(access->region->start, running->launch->kernel);
    if (map && map->first_accesses)
        note_first_access(map->first_accesses, running, block, access);
    if (!map || is_load)
        return;
    uint32_t stamp = stamp_of(block);
    uint64_t done_from = 0, done_bytes = 0; // neighbouring lanes mostly share a unit
    FOR_EACH_LANE(lane, distinct_starts(access)) {
        struct stretch stretch = stretch_at(access, lane);
        if (stretch.start - done_from < done_bytes && stretch.end - done_from <= done_bytes)
            continue;
        for (uint64_t unit = stretch.start / map->unit_bytes;
             unit * map->unit_bytes < stretch.end && unit < map->unit_count; unit++) {
            stamp_unit(map, unit, stamp, access->is_contended);
            done_from = unit * map->unit_bytes;
            done_bytes = map->unit_bytes;
        }
    }
}

// Of most blocks only the stores are shown.
static bool on_shaped_access(struct tool_state state, const struct brief_access *access) {
    (void)state;
    return !access->data && !shows_width(block_number(warp_block(access->warp)));
}

struct tool maps_tool = {.memories = WATCH_GLOBAL | WATCH_SHARED,
                         .launch_started = start_launch,
                         .launch_ended = end_launch,
                         .block_started = start_block,
                         .access = on_access,
                         .shaped_access = on_shaped_access};

bool refresh_written(struct map *map) {
    if (map->kernel || map->knows_written || !region_of(map))
        return map->kernel || map->knows_written;
    if (map->is_always_written) // to look would touch pages that may be guarded
        return true;
    uint64_t start = map->array.start;
    bool is_all_written = range_is_written(start, start + map->array.bytes);
    for (uint64_t unit = 0; unit < map->unit_count; unit++, start += map->unit_bytes)
        if (!map->stamps[unit] && (is_all_written || range_is_written(start, start + 1)))
            atomic_store_explicit(&map->flags[unit], UNIT_IS_WRITTEN, memory_order_relaxed);
    return true;
}

void maps_freeing(uint64_t address) {
    struct map *map = map_of(address, NULL);
    if (map)
        map->knows_written = refresh_written(map);
}
