/** @file
 *  What the benchmark's programs share: a clock, and the plain C loop for each workload.
 */
#ifndef CUCLINIC_TESTS_BENCHMARK_WORKLOADS_H
#define CUCLINIC_TESTS_BENCHMARK_WORKLOADS_H

#include <string.h>
#include <time.h>

#define TILE 16
#define RADIUS 8

/** Seconds. */
static inline double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + t.tv_nsec * 1e-9;
}

/** Whether the variable `which` names this workload. */
#define IS(name) (!strcmp(which, name))

/** Computes workload @p which on @p n elements, or on matrices with @p side rows. */
static inline void on_host(const char *which, float *x, float *y, float *out, int n, int side) {
    if (IS("saxpy"))
        for (int i = 0; i < n; i++)
            out[i] = 2 * x[i] + y[i];
    if (IS("matmul"))
        for (int r = 0; r < side; r++)
            for (int k = 0; k < side; k++)
                for (int c = 0; c < side; c++)
                    out[r * side + c] += x[r * side + k] * y[k * side + c];
    if (IS("convolve"))
        for (int i = 0; i < n; i++)
            for (int k = -RADIUS; k <= RADIUS; k++)
                if (i + k >= 0 && i + k < n)
                    out[i] += x[i + k] * y[k + RADIUS];
    if (IS("histogram"))
        for (int i = 0; i < n; i++)
            out[(int)x[i]] += 1;
    if (IS("reduce"))
        for (int i = 0; i < n; i++)
            out[i / 256] += x[i];
    if (IS("launches"))
        for (int i = 0; i < n / 256; i++)
            ((volatile float *)out)[0] += 1;
}

#endif
