/* Follows Collatz sequences from random starts on the CPU, and compares. */
#include "lesson.h"
#include "managed-early-read.h"

static void trial(int count) {
    int *starts = lesson_zeros(count, sizeof *starts);
    for (int i = 0; i < count; i++)
        starts[i] = 1 + lesson_random(100000);
    int *steps = lesson_output(count, sizeof *steps);
    count_steps(lesson_copy(starts), count, steps);

    int *want = lesson_zeros(count, sizeof *want);
    for (int i = 0; i < count; i++)
        for (unsigned n = starts[i]; n != 1; n = n % 2 ? 3 * n + 1 : n / 2)
            want[i]++;
    lesson_expect_ints("steps", steps, want, count);
}

const struct lesson_plan lesson_plan = {
    .trial = trial,
    .size_means = "starting numbers",
    .size = 10000,
    .max_size = 1 << 24,
    .lab_sizes = {100, 512, 1501},
};
