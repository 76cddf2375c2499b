/** @file
 *  Compaction: keeping some elements, in order.
 */
#ifndef COMPACT_H
#define COMPACT_H

#ifdef __cplusplus
extern "C" {
#endif

/** Copies the @p readings above @p limit to the start of @p kept, in order, and returns their
 *  number. Both arrays are on the device. */
int keep_above(const int *readings, int count, int limit, int *kept);

#ifdef __cplusplus
}
#endif
#endif
