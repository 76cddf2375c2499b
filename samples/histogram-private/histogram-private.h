/** @file
 *  A histogram of visits.
 */
#ifndef HISTOGRAM_PRIVATE_H
#define HISTOGRAM_PRIVATE_H

#ifdef __cplusplus
extern "C" {
#endif

/** The number of counters. */
enum { HOURS = 24 };

/** Sets visits[h] to the number of @p times for which time / 3600 % HOURS is h. Both arrays are on
 *  the device. */
void count_by_hour(const int *times, int count, int *visits);

#ifdef __cplusplus
}
#endif
#endif
