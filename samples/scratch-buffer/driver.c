/* Sorts random series on the CPU, and compares their medians. */
#include "lesson.h"
#include "scratch-buffer.h"

#include <stdlib.h>

static int compare_values(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

static void trial(int series) {
    int *starts = lesson_zeros(series + 1, sizeof *starts);
    for (int s = 0; s < series; s++)
        starts[s + 1] = starts[s] + 1 + lesson_random(LONGEST_SERIES);
    int *values = lesson_random_ints(starts[series], 1000);
    int *medians = lesson_output(series, sizeof *medians);
    lesson_start_clock();
    find_medians(lesson_copy(values), lesson_copy(starts), series, medians);
    lesson_stop_clock();

    int *want = lesson_zeros(series, sizeof *want);
    for (int s = 0; s < series; s++) {
        int length = starts[s + 1] - starts[s];
        qsort(values + starts[s], length, sizeof *values, compare_values);
        want[s] = values[starts[s] + length / 2];
    }
    lesson_expect_ints("medians", medians, want, series);
}

const struct lesson_plan lesson_plan = {
    .trial = trial,
    .size_means = "series",
    .size = 2000,
    .max_size = 1000000,
    .lab_sizes = {150, 256, 333},
};
