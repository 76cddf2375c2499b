/** @file
 *  The softmax of each row of a matrix.
 */
#ifndef SOFTMAX_H
#define SOFTMAX_H

#ifdef __cplusplus
extern "C" {
#endif

/** Sets each of the @p shares to exp(score) over the sum of exp(score) in its row. Both arrays are
 *  on the device, row after row. */
void softmax(const float *scores, float *shares, int rows, int columns);

#ifdef __cplusplus
}
#endif
#endif
