/** @file
 *  An instructor's own exercise, as docs/instructors.md describes one.
 */
#ifndef SCALE_H
#define SCALE_H

#ifdef __cplusplus
extern "C" {
#endif

/** Sets out[i] to 2 * in[i] + 1. Both arrays are on the host. */
void scale(const float *in, float *out, int n);

#ifdef __cplusplus
}
#endif
#endif
