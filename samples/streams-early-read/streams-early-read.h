/** @file
 *  A few time steps of a population of neurons.
 */
#ifndef STREAMS_EARLY_READ_H
#define STREAMS_EARLY_READ_H

#ifdef __cplusplus
extern "C" {
#endif

/** Each neuron has VARIABLES state variables, and the simulation takes STEPS steps. */
enum { VARIABLES = 4, STEPS = 3 };

/** The share of a variable's value that lasts through one step. */
#define RETAINED 0.75f

/** Step s turns each variable v into RETAINED * v + inputs[s]. @p before and @p after each hold
 *  @p neurons * VARIABLES floats. All three arrays are on the host.
 */
void simulate(const float *before, int neurons, const float *inputs, float *after);

#ifdef __cplusplus
}
#endif
#endif
