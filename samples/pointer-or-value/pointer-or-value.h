/** @file
 *  Looks hashes up in a spectrum: the sorted hashes of a genome's known fragments.
 */
#ifndef POINTER_OR_VALUE_H
#define POINTER_OR_VALUE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Sets places[q] to the index of queries[q] in @p spectrum, or to -1 if it is not there. The
 *  spectrum is in rising order, with no repeats. All three arrays are on the host.
 */
void look_up(const uint64_t *spectrum, int size, const uint64_t *queries, int count, int *places);

#ifdef __cplusplus
}
#endif
#endif
