/** @file
 *  Layer normalisation.
 */
#ifndef LAYER_NORM_H
#define LAYER_NORM_H

#ifdef __cplusplus
extern "C" {
#endif

/** Added to the variance, which may be 0. */
#define EPSILON 1e-5f

/** Shifts and scales each row of @p in to a mean of 0 and a variance of 1, and then applies each
 *  column's @p gain and @p bias. All the arrays are on the device. */
void layer_norm(const float *in, const float *gain, const float *bias, float *out, int rows,
                int columns);

#ifdef __cplusplus
}
#endif
#endif
