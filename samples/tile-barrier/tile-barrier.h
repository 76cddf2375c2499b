/** @file
 *  The product of two square matrices.
 */
#ifndef TILE_BARRIER_H
#define TILE_BARRIER_H

#ifdef __cplusplus
extern "C" {
#endif

/** Sets @p product to @p a times @p b. All three are n x n, stored by rows, and on the host. */
void multiply(const float *a, const float *b, int n, float *product);

#ifdef __cplusplus
}
#endif
#endif
