/* Convolves a random 4:3 image on the CPU, and compares. */
#include "global-pointer.h"
#include "lesson.h"

/* One pass, in the direction (dx, dy). */
static float *convolve(const float *in, int width, int height, const float *weights, int dx,
                       int dy) {
    float *out = lesson_zeros(width * height, sizeof *out);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            for (int k = -RADIUS; k <= RADIUS; k++) {
                int u = x + k * dx, v = y + k * dy;
                if (u >= 0 && u < width && v >= 0 && v < height)
                    out[y * width + x] += weights[RADIUS - k] * in[v * width + u];
            }
        }
    }
    return out;
}

static void trial(int width) {
    int height = (3 * width + 3) / 4;
    float *image = lesson_random_floats(width * height, 0, 255);
    float *weights = lesson_random_floats(TAPS, 0, 2.0f / TAPS);
    float *filtered = lesson_output(width * height, sizeof *filtered);
    filter_start(width, height, lesson_copy(weights));
    filter_apply(lesson_copy(image), filtered);
    filter_stop();

    float *rows = convolve(image, width, height, weights, 1, 0);
    float *want = convolve(rows, width, height, weights, 0, 1);
    lesson_expect_floats("filtered", filtered, want, width * height, 1e-4f);
}

const struct lesson_plan lesson_plan = {
    .trial = trial,
    .size_means = "image width",
    .size = 768,
    .max_size = 8192,
    .lab_sizes = {45, 128, 203},
};
