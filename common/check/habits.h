/** @file
 *  The warnings: leaks and slow or doubtful habits. They are counted by line as the program runs,
 *  and shown once each when it ends.
 */
#ifndef CUCLINIC_CHECK_HABITS_H
#define CUCLINIC_CHECK_HABITS_H

#include "check/allocations.h"
#include "check/layer.h"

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

/** Shows the warnings. */
void habits_report(void);

#endif
