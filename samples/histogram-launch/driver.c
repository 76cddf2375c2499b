/* Counts the grey levels of a random 4:3 image on the CPU, and compares. */
#include "histogram-launch.h"
#include "lesson.h"

static void trial(int width) {
    int height = (3 * width + 3) / 4;
    unsigned char *image = lesson_random_bytes(width * height);
    int *bins = lesson_output(BINS, sizeof *bins);
    histogram(lesson_copy(image), width, height, bins);

    int *want = lesson_zeros(BINS, sizeof *want);
    for (int i = 0; i < width * height; i++)
        want[image[i]]++;
    lesson_expect_ints("bins", bins, want, BINS);
}

/* Each size needs over 1024 blocks: with fewer, a swapped launch starts and happens to work. */
const struct lesson_plan lesson_plan = {
    .trial = trial,
    .size_means = "image width",
    .size = 640,
    .max_size = 8192,
    .lab_sizes = {599, 608, 641},
};
