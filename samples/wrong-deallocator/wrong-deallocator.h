/** @file
 *  Mixes stereo sound down to mono.
 */
#ifndef WRONG_DEALLOCATOR_H
#define WRONG_DEALLOCATOR_H

#ifdef __cplusplus
extern "C" {
#endif

/** Sets mono[i] to the mean of stereo[2 * i] and stereo[2 * i + 1]. Both are on the host. */
void mix_to_mono(const float *stereo, int samples, float *mono);

#ifdef __cplusplus
}
#endif
#endif
