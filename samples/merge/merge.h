/** @file
 *  The merge of two sorted lists.
 */
#ifndef MERGE_H
#define MERGE_H

#ifdef __cplusplus
extern "C" {
#endif

/** Fills @p merged with the elements of the sorted lists @p a and @p b, in order. One list may be
 *  empty. All three are on the device. */
void merge(const int *a, int a_count, const int *b, int b_count, int *merged);

#ifdef __cplusplus
}
#endif
#endif
