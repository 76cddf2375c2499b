/** @file
 *  A box blur.
 */
#ifndef BOX_BLUR_H
#define BOX_BLUR_H

#ifdef __cplusplus
extern "C" {
#endif

/** Sets each pixel of @p blurred to the mean, rounded down, of the pixels of @p image within
 *  @p radius rows and columns of it. Both are on the device. */
void box_blur(const unsigned char *image, unsigned char *blurred, int width, int height,
              int radius);

#ifdef __cplusplus
}
#endif
#endif
