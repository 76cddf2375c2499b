/** @file
 *  A vertical box filter over an image that is fed to the device in strips.
 */
#ifndef RING_PITCHED_H
#define RING_PITCHED_H

#ifdef __cplusplus
extern "C" {
#endif

/** The number of rows in one sum. */
enum { SPAN = 5 };

/** Sets each element of @p sums to the sum of that pixel of @p image and the SPAN - 1 above it.
 *  Rows above the image count as zero. Both arrays are on the host, with no padding.
 */
void sum_upwards(const unsigned short *image, int width, int height, int *sums);

#ifdef __cplusplus
}
#endif
#endif
