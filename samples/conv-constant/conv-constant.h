/** @file
 *  A filter for sound.
 */
#ifndef CONV_CONSTANT_H
#define CONV_CONSTANT_H

#ifdef __cplusplus
extern "C" {
#endif

/** No filter has a larger radius. */
enum { MAX_RADIUS = 15 };

/** Sets filtered[i] to the sum of taps[k] * sound[i + k - radius], for k from 0 to 2 * @p radius.
 *  Samples outside the sound are 0. Only @p taps is on the host. */
void filter_sound(const short *sound, float *filtered, int count, const float *taps, int radius);

#ifdef __cplusplus
}
#endif
#endif
