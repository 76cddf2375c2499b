/** @file
 *  One head of causal attention.
 */
#ifndef ATTENTION_H
#define ATTENTION_H

#ifdef __cplusplus
extern "C" {
#endif

/** The number of floats in each token's query, key, value and output. */
enum { WIDTH = 32 };

/** Sets row i of @p out to a blend of rows 0 to i of @p values. The weights are the softmax of
 *  query i's dot products with those @p keys, over sqrt(WIDTH). All the arrays are on the
 *  device. */
void attention(const float *queries, const float *keys, const float *values, float *out,
               int tokens);

#ifdef __cplusplus
}
#endif
#endif
