/** @file
 *  The place of the highest score in each row.
 */
#ifndef REDUCE_SHUFFLE_H
#define REDUCE_SHUFFLE_H

#ifdef __cplusplus
extern "C" {
#endif

/** Sets best[r] to the first column that has the highest score of row r. Both arrays are on the
 *  device. */
void best_columns(const int *scores, int rows, int columns, int *best);

#ifdef __cplusplus
}
#endif
#endif
