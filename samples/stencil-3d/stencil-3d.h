/** @file
 *  One step of the heat equation.
 */
#ifndef STENCIL_3D_H
#define STENCIL_3D_H

#ifdef __cplusplus
extern "C" {
#endif

/** Sets each inner cell of @p next to its value in @p heat, plus @p rate times the differences from
 *  its six neighbours. Cells on a face are copied. Both arrays are on the device. */
void spread_heat(const float *heat, float *next, int nx, int ny, int nz, float rate);

#ifdef __cplusplus
}
#endif
#endif
