/* Adds up random words in fours on the CPU, and compares. */
#include "lesson.h"
#include "ulong4-cast.h"

static void trial(int groups) {
    int *words = lesson_random_ints(4 * groups, 1 << 28);
    int *sums = lesson_output(groups, sizeof *sums);
    sum_groups(lesson_copy(words), groups, sums);

    int *want = lesson_zeros(groups, sizeof *want);
    for (int i = 0; i < 4 * groups; i++)
        want[i / 4] += words[i];
    lesson_expect_ints("sums", sums, want, groups);
}

const struct lesson_plan lesson_plan = {
    .trial = trial,
    .size_means = "groups",
    .size = 256,
    .max_size = 1 << 24,
    .lab_sizes = {75, 256, 2001},
};
