/* Labs keep a copy of their driver, so this one must go on building as it is. */
#include "lesson.h"
#include "scale.h"

static void trial(int n) {
    float *in = lesson_random_floats(n, -100, 100);
    float *out = lesson_output(n, sizeof *out);
    scale(lesson_copy(in), out, n);

    float *want = lesson_zeros(n, sizeof *want);
    for (int i = 0; i < n; i++)
        want[i] = 2 * in[i] + 1;
    lesson_expect_floats("out", out, want, n, 1e-5f);
}

const struct lesson_plan lesson_plan = {
    .trial = trial,
    .size_means = "length",
    .size = 1000,
    .max_size = 1000000,
    .lab_sizes = {1024, 1000, 4096},
};
