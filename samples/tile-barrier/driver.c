/* Multiplies random matrices on the CPU, and compares. */
#include "lesson.h"
#include "tile-barrier.h"

static void trial(int n) {
    float *a = lesson_random_floats(n * n, 0, 1);
    float *b = lesson_random_floats(n * n, 0, 1);
    float *product = lesson_output(n * n, sizeof *product);
    multiply(lesson_copy(a), lesson_copy(b), n, product);

    float *want = lesson_zeros(n * n, sizeof *want);
    for (int row = 0; row < n; row++)
        for (int k = 0; k < n; k++)
            for (int column = 0; column < n; column++)
                want[row * n + column] += a[row * n + k] * b[k * n + column];
    lesson_expect_floats("product", product, want, n * n, 1e-4f);
}

/* Each size takes more than one tile, so that the tiles are reused. */
const struct lesson_plan lesson_plan = {
    .trial = trial,
    .size_means = "matrix side",
    .size = 200,
    .max_size = 4096,
    .lab_sizes = {37, 64, 90},
};
