/** @file
 *  What each line of the program does with memory, counted as it runs, for warnings.c to judge.
 */
#ifndef CUCLINIC_CHECK_HABITS_H
#define CUCLINIC_CHECK_HABITS_H

#include "check/allocations.h"
#include "check/layer.h"

/** What one line of the program has done. */
struct habit {
    const struct site *key, *site;
    const char *call_name;

    size_t rounds; /**< allocations that followed a free of its earlier ones */
    bool has_freed;
    size_t tiny_live, tiny_most;
    size_t leak_count, leak_bytes;
    const struct site *unread_writer; /**< a launch whose result nothing read */

    size_t tiny_copies, tiny_copies_most; /**< in a row, with no launch between */
    uint64_t launches_before;
    const struct habit *copied_into;
    bool is_pageable_async;
    const char *wrong_direction;
    size_t short_bytes, short_of; /**< a download, and the size of its two arrays */
    const struct site
        *unwritten_source;         /**< where an array that it downloaded unwritten was made */
    const struct site *short_grid; /**< a launch that left that array's end unwritten */

    uint64_t dry_run_cost; /**< of its launches so far; see order/budget.c */

    STAILQ_ENTRY(habit) in_order;
};

/** The record for the line of @p site, made if there is none. */
struct habit *habit_at(const struct site *site);

/** Counts a new allocation. */
void habit_allocated(const struct allocation *allocation);

/** Counts the end of an allocation. */
void habit_freed(const struct allocation *allocation);

/** Counts a copy of @p bytes between the host and @p allocation, which may be NULL. */
void habit_copied(const struct call *call, size_t bytes, const struct allocation *allocation);

/** Counts a download of @p bytes from @p source into a host array that has @p room for more. */
void habit_downloaded(const struct call *call, struct allocation *source, size_t bytes,
                      size_t room);

/** Counts an asynchronous copy to or from pageable memory. */
void habit_pageable_async(const struct call *call);

/** Counts a copy that works although @p direction calls device memory the host's. */
void habit_mislabelled(const struct call *call, const char *direction);

/** Says that a kernel may use allocations without the layer knowing which. */
void habits_note_unseen_uses(void);

/** Whether a kernel or a library may have used allocations unseen. */
bool habits_miss_some_uses(void);

/** Counts what is still allocated. */
void habits_count_leaks(void);

/** The first line that did anything; the others follow by `in_order`. */
const struct habit *habits_first(void);

#endif
