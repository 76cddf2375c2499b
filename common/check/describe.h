/** @file
 *  Words for memory, so that every finding speaks of it in the same way.
 */
#ifndef CUCLINIC_CHECK_DESCRIBE_H
#define CUCLINIC_CHECK_DESCRIBE_H

#include "check/allocations.h"
#include "check/launch.h"
#include "report/finding.h"

/** A short piece of text, returned by value so that it can be used inside a printf call. */
struct phrase {
    char text[256];
};

/** Such as "a 160-byte mapped allocation" or "the 64-byte variable weights". */
struct phrase describe_allocation(const struct allocation *allocation);

/** Notes where @p allocation was made and, if it has ended, where. */
void note_history(struct finding *finding, const struct allocation *allocation);

/** Starts the finding for a kernel that follows @p address, which is in no live allocation and
 *  was not derived from one: a null, unset, host, freed or wild pointer. The caller adds the
 *  thread and the launch, and reports it. */
struct finding *stray_pointer_finding(const struct launch *launch, struct place place,
                                      uintptr_t address);

#endif
