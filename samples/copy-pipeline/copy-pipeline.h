/** @file
 *  Readings sent through the GPU and back.
 */
#ifndef COPY_PIPELINE_H
#define COPY_PIPELINE_H

#ifdef __cplusplus
extern "C" {
#endif

/** A raw reading x stands for (CURVE_SQUARE * x + CURVE_SLOPE) * x. */
#define CURVE_SQUARE 0.004f
/** See #CURVE_SQUARE. */
#define CURVE_SLOPE 1.25f

/** Applies the curve to each @p raw reading. Both arrays are in pinned host memory, and
 *  @p calibrated is complete on return. */
void calibrate(const float *raw, float *calibrated, int count);

#ifdef __cplusplus
}
#endif
#endif
