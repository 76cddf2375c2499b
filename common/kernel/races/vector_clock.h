/** @file
 *  Vector clocks over the threads of a grid.
 *
 *  A *vector clock* holds a time for each thread. It stands for a set of accesses: those that each
 *  thread made before its time. With {A: 3, B: 7}, A's access at time 2 is in the set and B's at
 *  time 7 is not. To *join* two clocks is to take the later time for each thread.
 *
 *  A grid has millions of threads, and most clocks differ from some other in one of them. So a
 *  clock is a Patricia tree whose leaves are rows of 32 times. Trees are never changed, and share
 *  their nodes, so a join costs only as much as its two clocks differ (Okasaki and Gill, "Fast
 *  Mergeable Integer Maps", 1998). NULL is the empty clock. One thread at a time may use clocks.
 */
#ifndef CUCLINIC_KERNEL_RACES_VECTOR_CLOCK_H
#define CUCLINIC_KERNEL_RACES_VECTOR_CLOCK_H

#include <stdint.h>

struct vector_clock;

/** Joins @p other into the clock at @p into. */
void vector_clock_join(struct vector_clock **into, struct vector_clock *other);

/** Joins one row of 32 @p times, which is numbered @p row, into the clock at @p into. */
void vector_clock_add(struct vector_clock **into, uint64_t row, const uint32_t times[32]);

/** Makes the clock at @p into the same as @p other, which may be NULL to free it. */
void vector_clock_set(struct vector_clock **into, struct vector_clock *other);

/** One time of @p clock; 0 if it has none. */
uint32_t vector_clock_time(const struct vector_clock *clock, uint64_t row, unsigned column);

#endif
