/* Filters a random 16-bit image on the CPU, and compares. */
#include "lesson.h"
#include "ring-pitched.h"

/* Enough to go round the ring several times, and to end with a short strip. */
enum { HEIGHT = 250 };

static void trial(int width) {
    unsigned short *image = lesson_zeros(width * HEIGHT, sizeof *image);
    for (int i = 0; i < width * HEIGHT; i++)
        image[i] = (unsigned short)lesson_random(1 << 16);
    int *sums = lesson_output(width * HEIGHT, sizeof *sums);
    sum_upwards(lesson_copy(image), width, HEIGHT, sums);

    int *want = lesson_zeros(width * HEIGHT, sizeof *want);
    for (int y = 0; y < HEIGHT; y++)
        for (int k = 0; k < SPAN && k <= y; k++)
            for (int x = 0; x < width; x++)
                want[y * width + x] += image[(y - k) * width + x];
    lesson_expect_ints("sums", sums, want, width * HEIGHT);
}

const struct lesson_plan lesson_plan = {
    .trial = trial,
    .size_means = "image width",
    .size = 3000,
    .max_size = 1 << 17,
    .lab_sizes = {50, 128, 301},
};
