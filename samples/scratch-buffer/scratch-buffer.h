/** @file
 *  The medians of many short series.
 */
#ifndef SCRATCH_BUFFER_H
#define SCRATCH_BUFFER_H

#ifdef __cplusplus
extern "C" {
#endif

/** A series has from 1 to LONGEST_SERIES values. */
enum { LONGEST_SERIES = 32 };

/** Series s runs from values[starts[s]] to just before values[starts[s + 1]]. Sets medians[s] to
 *  the value at index length / 2 of that series once sorted. All three arrays are on the host.
 */
void find_medians(const int *values, const int *starts, int series, int *medians);

#ifdef __cplusplus
}
#endif
#endif
