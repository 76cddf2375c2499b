/** @file
 *  The sum of an array.
 */
#ifndef WARP_LOCKSTEP_H
#define WARP_LOCKSTEP_H

#ifdef __cplusplus
extern "C" {
#endif

/** Sets @p total to the sum of @p values. Both are on the host. */
void add_up(const int *values, int count, int *total);

#ifdef __cplusplus
}
#endif
#endif
