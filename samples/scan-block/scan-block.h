/** @file
 *  Running totals: an inclusive scan.
 */
#ifndef SCAN_BLOCK_H
#define SCAN_BLOCK_H

#ifdef __cplusplus
extern "C" {
#endif

/** Sets totals[i] to the sum of values[0] to values[i]. Both arrays are on the device. The task
 *  says how large @p count can be. */
void running_totals(const int *values, int *totals, int count);

#ifdef __cplusplus
}
#endif
#endif
