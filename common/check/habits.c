#include "check/habits.h"

#include "check/activity.h"
#include "check/describe.h"
#include "check/host/outside.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum {
    TINY_BYTES = 1024,
    MANY_TINY = 1000,
    MANY_ROUNDS = 100,
    MOST_OF_A_KIND = 20, // each costs a run of addr2line, and more would not be read
};

// What one line of the program has done.
struct habit {
    const struct site *key, *site;
    const char *call_name, *wrong_direction;
    size_t rounds; // allocations that followed a free of its previous ones
    bool has_freed, is_pageable_async;
    size_t tiny_live, tiny_most;
    size_t tiny_copies, tiny_copies_most; // in a row, with no launch between
    uint64_t launches_before;
    const struct habit *copied_into;
    size_t leak_count, leak_bytes;
    const struct site *unread_writer;
    size_t short_bytes, short_of; // a download, and the size of its two arrays
    const struct site *unwritten_source;
    STAILQ_ENTRY(habit) in_order;
};

static void *by_key;
static STAILQ_HEAD(, habit) habits = STAILQ_HEAD_INITIALIZER(habits);
static bool has_unseen_uses;

static int compare(const void *left, const void *right) {
    const struct habit *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

static struct habit *habit_at(const struct site *site) {
    struct habit wanted = {site_key(site), .site = site};
    struct habit **found = tfind(&wanted, &by_key, compare);
    if (found)
        return *found;
    struct habit *habit = memcpy(malloc(sizeof wanted), &wanted, sizeof wanted);
    tsearch(habit, &by_key, compare);
    STAILQ_INSERT_TAIL(&habits, habit, in_order);
    return habit;
}

static struct habit *habit_of(const struct call *call) {
    struct habit *habit = habit_at(call->site);
    habit->call_name = call->name;
    return habit;
}

static bool is_tiny(const struct allocation *allocation) {
    return allocation->end - allocation->start <= TINY_BYTES;
}

void habit_allocated(const struct allocation *allocation) {
    struct habit *habit = habit_at(allocation->made);
    habit->rounds += !allocation->is_pooled && (habit->has_freed || !habit->rounds);
    habit->has_freed = false;
    habit->tiny_live += is_tiny(allocation);
    if (habit->tiny_live > habit->tiny_most)
        habit->tiny_most = habit->tiny_live;
}

static void note_if_unread(struct habit *habit, const struct allocation *allocation) {
    if (allocation->kernel_wrote && !allocation->was_read && !host_can_use(allocation))
        habit->unread_writer = allocation->kernel_wrote;
    if (allocation->short_copy)
        habit_at(allocation->short_copy)->short_of = allocation->end - allocation->start;
}

void habit_freed(const struct allocation *allocation) {
    struct habit *habit = habit_at(allocation->made);
    habit->has_freed = true;
    habit->tiny_live -= is_tiny(allocation);
    note_if_unread(habit, allocation);
}

void habit_copied(const struct call *call, size_t bytes, const struct allocation *allocation) {
    if (bytes > TINY_BYTES)
        return;
    struct habit *habit = habit_of(call);
    uint64_t launches = activity_count(ACTIVITY_LAUNCHES);
    habit->tiny_copies = launches == habit->launches_before ? habit->tiny_copies + 1 : 1;
    habit->launches_before = launches;
    if (habit->tiny_copies > habit->tiny_copies_most)
        habit->tiny_copies_most = habit->tiny_copies;
    if (allocation && allocation->made)
        habit->copied_into = habit_at(allocation->made);
}

void habit_downloaded(const struct call *call, struct allocation *source, size_t bytes,
                      size_t room) {
    size_t size = source->end - source->start;
    bool is_count = bytes > sizeof(double) && (size == 4 * bytes || size == 8 * bytes);
    source->short_copy = NULL;
    if (is_count && room == size && !source->was_downloaded && source->kernel_wrote) {
        source->short_copy = call->site;
        habit_of(call)->short_bytes = bytes;
    }
    source->was_downloaded = true;
    if (!source->was_written)
        habit_of(call)->unwritten_source = source->made;
}

void habit_pageable_async(const struct call *call) {
    habit_of(call)->is_pageable_async = true;
}

void habit_mislabelled(const struct call *call, const char *direction) {
    habit_of(call)->wrong_direction = direction;
}

void habits_note_unseen_uses(void) {
    has_unseen_uses = true;
}

static struct finding *leak(const struct habit *habit) {
    if (!habit->leak_count)
        return NULL;
    struct finding *finding =
        finding_new(CODE_LEAK, site_place(habit->site), "memory allocated here is never freed");
    finding_detail(finding, "%zu bytes in %zu allocation%s", habit->leak_bytes, habit->leak_count,
                   habit->leak_count == 1 ? "" : "s");
    finding_help(finding, "pair cudaMalloc with cudaFree, and cudaMallocHost with cudaFreeHost");
    return finding_called_from(finding, habit->site);
}

static struct finding *alloc_in_loop(const struct habit *habit) {
    if (habit->rounds < MANY_ROUNDS || !site_is_direct(habit->site))
        return NULL;
    struct finding *finding =
        finding_new(CODE_ALLOC_IN_LOOP, site_place(habit->site),
                    "this line allocates again after each free, %zu times", habit->rounds);
    finding_help(finding, "allocating and freeing are slow and stall the device: keep one buffer "
                          "across the loop, and grow it only when it is too small");
    return finding_called_from(finding, habit->site);
}

static struct finding *tiny_allocations(const struct habit *habit) {
    if (habit->tiny_most < MANY_TINY)
        return NULL;
    struct finding *finding =
        finding_new(CODE_TINY_ALLOCATIONS, site_place(habit->site),
                    "this line makes %zu allocations of at most 1 KiB each", habit->tiny_most);
    finding_help(finding, "each costs far more than its bytes: make one large array, and keep "
                          "offsets into it");
    return finding_called_from(finding, habit->site);
}

static struct finding *tiny_copies(const struct habit *habit) {
    bool has_other_cause = habit->copied_into && habit->copied_into->tiny_most >= MANY_TINY;
    if (habit->tiny_copies_most < MANY_TINY || has_other_cause)
        return NULL;
    struct finding *finding =
        finding_new(CODE_TINY_COPIES, site_place(habit->site),
                    "this line makes %zu copies of at most 1 KiB each", habit->tiny_copies_most);
    finding_help(finding, "each costs microseconds whatever its size: gather the data in one "
                          "array, and copy it once");
    return finding_called_from(finding, habit->site);
}

static struct finding *pageable_async(const struct habit *habit) {
    if (!habit->is_pageable_async || !site_is_direct(habit->site))
        return NULL;
    struct finding *finding =
        finding_new(CODE_PAGEABLE_ASYNC, site_place(habit->site),
                    "%s is given pageable memory, so the host has to wait", habit->call_name);
    finding_help(finding, "for a copy that overlaps other work, allocate the host side with "
                          "cudaMallocHost");
    return finding;
}

static struct finding *mislabelled(const struct habit *habit) {
    if (!habit->wrong_direction)
        return NULL;
    struct finding *finding = finding_new(CODE_COPY_DIRECTION, site_place(habit->site),
                                          "%s says %s, but its host side is device memory",
                                          habit->call_name, habit->wrong_direction);
    finding_help(finding, "today's runtime goes by the pointers, but does not promise to: mend the "
                          "direction, or the pointer if you meant the host's array");
    return finding;
}

static struct finding *unread_result(const struct habit *habit) {
    if (!habit->unread_writer || has_unseen_uses || outside_has_run() ||
        !site_is_direct(habit->unread_writer))
        return NULL;
    struct finding *finding = finding_new(CODE_UNREAD_RESULT, site_place(habit->site),
                                          "a kernel writes this allocation, and nothing reads it");
    finding_note(finding, site_place(habit->unread_writer), "written by this launch");
    finding_help(finding, "results stay on the device until cudaMemcpy brings them back");
    return finding;
}

static struct finding *short_download(const struct habit *habit) {
    if (!habit->short_of || !site_is_direct(habit->site))
        return NULL;
    struct finding *finding =
        finding_new(CODE_UNREAD_RESULT, site_place(habit->site),
                    "this copy brings back only the start of a kernel's result");
    finding_detail(finding, "%zu bytes, between two arrays of %zu", habit->short_bytes,
                   habit->short_of);
    finding_help(finding,
                 "this looks like an element count, not bytes: copy count * sizeof(element)");
    return finding;
}

static struct finding *unwritten_download(const struct habit *habit) {
    if (!habit->unwritten_source || has_unseen_uses || outside_has_run())
        return NULL;
    struct finding *finding =
        finding_new(CODE_UNWRITTEN_VALUE, site_place(habit->site),
                    "this copy brings back an allocation that nothing has written");
    finding_note(finding, site_place(habit->unwritten_source), "allocated here");
    finding_help(
        finding,
        "check that this is the array that the kernel fills, and that it is launched first");
    return finding;
}

// One line can be several habits: a template, or a function that is called from several places.
static void report_kind(struct finding *(*find)(const struct habit *)) {
    struct place shown[MOST_OF_A_KIND];
    int count = 0;
    for (const struct habit *habit = STAILQ_FIRST(&habits); habit && count < MOST_OF_A_KIND;
         habit = STAILQ_NEXT(habit, in_order)) {
        struct finding *finding = find(habit);
        if (!finding)
            continue;
        bool is_new = finding->place.file;
        for (int i = 0; i < count && is_new; i++)
            is_new = shown[i].line != finding->place.line ||
                     strcmp(shown[i].file, finding->place.file) != 0;
        if (is_new) {
            shown[count++] = finding->place;
            report_warning(finding);
        } else {
            finding_free(finding);
        }
    }
}

void habits_report(void) {
    for (struct allocation *next = allocation_from(0); next; next = allocation_from(next->end)) {
        if (next->lifetime != ALLOCATION_LIVE || !next->made || next->kind == MEMORY_REGISTERED)
            continue;
        struct habit *habit = habit_at(next->made);
        habit->leak_count++;
        habit->leak_bytes += next->end - next->start;
        note_if_unread(habit, next);
    }
    report_kind(mislabelled);
    report_kind(unwritten_download);
    report_kind(unread_result);
    report_kind(short_download);
    report_kind(alloc_in_loop);
    report_kind(tiny_allocations);
    report_kind(tiny_copies);
    report_kind(pageable_async);
    report_kind(leak);
}
