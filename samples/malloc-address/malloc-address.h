/** @file
 *  An image channel with some of its pixels marked.
 */
#ifndef MALLOC_ADDRESS_H
#define MALLOC_ADDRESS_H

#ifdef __cplusplus
extern "C" {
#endif

/** The value of a marked pixel. All others are zero. */
enum { MARK = 255 };

/** Returns a channel of @p pixels bytes in which the pixels listed in @p points are marked. The
 *  channel is host memory, which the caller releases with free().
 */
unsigned char *mark_points(const int *points, int count, int pixels);

#ifdef __cplusplus
}
#endif
#endif
