/** @file
 *  A colour image turned grey.
 */
#ifndef GREY_SCALE_H
#define GREY_SCALE_H

#ifdef __cplusplus
extern "C" {
#endif

/** Sets each pixel of @p grey from the red, green and blue of @p rgb, whose rows are @p row_bytes
 *  apart. Both are on the device. */
void grey_scale(const unsigned char *rgb, int row_bytes, unsigned char *grey, int width,
                int height);

#ifdef __cplusplus
}
#endif
#endif
