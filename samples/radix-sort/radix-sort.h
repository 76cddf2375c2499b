/** @file
 *  A stable sort by key.
 */
#ifndef RADIX_SORT_H
#define RADIX_SORT_H

#ifdef __cplusplus
extern "C" {
#endif

/** A key has this many bits. */
enum { KEY_BITS = 16 };

/** Fills @p order with the indexes of the @p keys, from the lowest key up. Equal keys stay in
 *  order. Both arrays are on the device. */
void sort_order(const int *keys, int *order, int count);

#ifdef __cplusplus
}
#endif
#endif
