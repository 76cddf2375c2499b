/** @file
 *  The product of two matrices.
 */
#ifndef MATMUL_PLAIN_H
#define MATMUL_PLAIN_H

#ifdef __cplusplus
extern "C" {
#endif

/** Sets @p c, of @p rows by @p columns, to the product of @p a, of @p rows by @p inner, and @p b,
 *  of @p inner by @p columns. All are on the device, row after row. */
void multiply(const float *a, const float *b, float *c, int rows, int inner, int columns);

#ifdef __cplusplus
}
#endif
#endif
