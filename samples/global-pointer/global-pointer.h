/** @file
 *  A separable convolution, set up once and then applied to an image.
 */
#ifndef GLOBAL_POINTER_H
#define GLOBAL_POINTER_H

#ifdef __cplusplus
extern "C" {
#endif

/** The filter reaches RADIUS pixels each way. */
enum { RADIUS = 8, TAPS = 2 * RADIUS + 1 };

/** Prepares the device for images of this size and for these TAPS weights. */
void filter_start(int width, int height, const float *weights);

/** Filters the rows of @p image, then the columns. Pixels outside it count as zero. */
void filter_apply(const float *image, float *filtered);

/** Releases what filter_start() took. */
void filter_stop(void);

#ifdef __cplusplus
}
#endif
#endif
