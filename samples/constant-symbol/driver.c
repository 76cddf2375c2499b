/* Evaluates a random polynomial at random readings on the CPU, and compares. */
#include "constant-symbol.h"
#include "lesson.h"

static void trial(int count) {
    float *coefficients = lesson_random_floats(TERMS, 0.5f, 2);
    float *readings = lesson_random_floats(count, 0, 5);
    float *corrected = lesson_output(count, sizeof *corrected);
    calibrate(lesson_copy(coefficients), lesson_copy(readings), count, corrected);

    float *want = lesson_zeros(count, sizeof *want);
    for (int i = 0; i < count; i++)
        for (int k = TERMS - 1; k >= 0; k--)
            want[i] = want[i] * readings[i] + coefficients[k];
    lesson_expect_floats("corrected", corrected, want, count, 1e-5f);
}

const struct lesson_plan lesson_plan = {
    .trial = trial,
    .size_means = "readings",
    .size = 100000,
    .max_size = 1 << 26,
    .lab_sizes = {100, 1024, 9001},
};
