/** @file
 *  Adds up an array of 32-bit words in groups of four.
 */
#ifndef ULONG4_CAST_H
#define ULONG4_CAST_H

#ifdef __cplusplus
extern "C" {
#endif

/** Sets sums[g] to the sum of words[4 * g] to words[4 * g + 3]. Both arrays are on the host. */
void sum_groups(const unsigned int *words, int groups, int *sums);

#ifdef __cplusplus
}
#endif
#endif
