/* Marks random pixels of an empty channel on the CPU, and compares. */
#include "lesson.h"
#include "malloc-address.h"

#include <stdlib.h>
#include <string.h>

static void trial(int pixels) {
    int count = pixels / 8 + 1;
    int *points = lesson_random_ints(count, pixels);
    unsigned char *channel = lesson_output(pixels, 1);
    unsigned char *returned = mark_points(lesson_copy(points), count, pixels);
    if (returned)
        memcpy(channel, returned, pixels);
    free(returned);

    unsigned char *want = lesson_zeros(pixels, 1);
    for (int i = 0; i < count; i++)
        want[points[i]] = MARK;
    lesson_expect_bytes("channel", channel, want, pixels);
}

const struct lesson_plan lesson_plan = {
    .trial = trial,
    .size_means = "pixels",
    .size = 640 * 480,
    .max_size = 1 << 26,
    .lab_sizes = {1000, 4096, 30011},
};
