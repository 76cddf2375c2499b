/** @file
 *  A filter for images.
 */
#ifndef CONV_HALO_H
#define CONV_HALO_H

#ifdef __cplusplus
extern "C" {
#endif

/** The filter reaches RADIUS pixels each way, and so has SIDE rows of SIDE weights. */
enum { RADIUS = 2, SIDE = 2 * RADIUS + 1 };

/** Sets each pixel of @p filtered to the weighted sum of the pixels of @p image around it. A place
 *  outside the image has the value of the nearest pixel. Only @p filter is on the host. */
void filter_image(const float *image, float *filtered, int width, int height, const float *filter);

#ifdef __cplusplus
}
#endif
#endif
