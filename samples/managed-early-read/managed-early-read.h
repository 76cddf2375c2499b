/** @file
 *  How long the Collatz sequence takes to reach 1.
 */
#ifndef MANAGED_EARLY_READ_H
#define MANAGED_EARLY_READ_H

#ifdef __cplusplus
extern "C" {
#endif

/** Sets steps[i] to the number of steps from starts[i] to 1, where a step halves an even number
 *  and turns an odd n into 3n + 1. Starts are from 1 to 100000, so 32 bits hold every term. Both
 *  arrays are on the host.
 */
void count_steps(const int *starts, int count, int *steps);

#ifdef __cplusplus
}
#endif
#endif
