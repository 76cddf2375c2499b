/* Moves random particles on the CPU, and compares. */
#include "element-count.h"
#include "lesson.h"

static void trial(int count) {
    const float seconds = 0.25f;
    float *positions = lesson_random_floats(count, -100, 100);
    float *speeds = lesson_random_floats(count, 1, 20);
    float *moved = lesson_copy(positions);
    move_particles(moved, lesson_copy(speeds), count, seconds);

    for (int i = 0; i < count; i++)
        positions[i] += speeds[i] * seconds;
    lesson_expect_floats("positions", moved, positions, count, 1e-5f);
}

/* No size fills its last block, so a kernel with no bounds guard is caught at each. */
const struct lesson_plan lesson_plan = {
    .trial = trial,
    .size_means = "particles",
    .size = 100000,
    .max_size = 1 << 26,
    .lab_sizes = {200, 1056, 10007},
};
