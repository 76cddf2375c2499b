/* Adds up random numbers on the CPU, and compares. */
#include "lesson.h"
#include "warp-lockstep.h"

static void trial(int count) {
    int *values = lesson_random_ints(count, 100);
    int *total = lesson_output(1, sizeof *total);
    add_up(lesson_copy(values), count, total);

    int want = 0;
    for (int i = 0; i < count; i++)
        want += values[i];
    lesson_expect_ints("total", total, &want, 1);
}

const struct lesson_plan lesson_plan = {
    .trial = trial,
    .size_means = "values",
    .size = 500000,
    .max_size = 1 << 24,
    .lab_sizes = {1000, 4096, 20011},
};
