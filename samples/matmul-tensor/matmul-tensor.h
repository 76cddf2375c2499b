/** @file
 *  The product of two matrices of halves.
 */
#ifndef MATMUL_TENSOR_H
#define MATMUL_TENSOR_H

#ifdef __cplusplus
#include <cuda_fp16.h>
extern "C" {
#else
#include <stdint.h>
/** C has no half, so the driver holds its bits. */
typedef uint16_t half;
#endif

/** Sets @p c, of @p rows by @p columns, to the product of @p a, of @p rows by @p inner, and @p b,
 *  of @p inner by @p columns. The sizes are multiples of 16. All are on the device, row after row.
 */
void multiply_halves(const half *a, const half *b, float *c, int rows, int inner, int columns);

#ifdef __cplusplus
}
#endif
#endif
