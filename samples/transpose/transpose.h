/** @file
 *  The transpose of a matrix.
 */
#ifndef TRANSPOSE_H
#define TRANSPOSE_H

#ifdef __cplusplus
extern "C" {
#endif

/** Sets @p out, of @p columns by @p rows, to the transpose of @p in, of @p rows by @p columns. Both
 *  are on the device, row after row. */
void transpose(const float *in, float *out, int rows, int columns);

#ifdef __cplusplus
}
#endif
#endif
