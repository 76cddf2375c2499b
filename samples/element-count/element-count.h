/** @file
 *  One time step for particles that move along a line.
 */
#ifndef ELEMENT_COUNT_H
#define ELEMENT_COUNT_H

#ifdef __cplusplus
extern "C" {
#endif

/** Adds speeds[i] * @p seconds to each positions[i]. Both arrays are on the host. */
void move_particles(float *positions, const float *speeds, int count, float seconds);

#ifdef __cplusplus
}
#endif
#endif
