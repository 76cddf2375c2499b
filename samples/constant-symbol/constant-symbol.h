/** @file
 *  Corrects a sensor's readings with a calibration polynomial.
 */
#ifndef CONSTANT_SYMBOL_H
#define CONSTANT_SYMBOL_H

#ifdef __cplusplus
extern "C" {
#endif

/** The polynomial is a cubic. */
enum { TERMS = 4 };

/** Sets corrected[i] to the sum over k of coefficients[k] times readings[i] to the power k. All
 *  three arrays are on the host.
 */
void calibrate(const float *coefficients, const float *readings, int count, float *corrected);

#ifdef __cplusplus
}
#endif
#endif
