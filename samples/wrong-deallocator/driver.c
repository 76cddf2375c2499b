/* Mixes random stereo sound on the CPU, and compares. */
#include "lesson.h"
#include "wrong-deallocator.h"

static void trial(int samples) {
    float *stereo = lesson_random_floats(2 * samples, -1, 1);
    float *mono = lesson_output(samples, sizeof *mono);
    mix_to_mono(lesson_copy(stereo), samples, mono);

    float *want = lesson_zeros(samples, sizeof *want);
    for (int i = 0; i < samples; i++)
        want[i] = (stereo[2 * i] + stereo[2 * i + 1]) / 2;
    lesson_expect_floats("mono", mono, want, samples, 1e-6f);
}

const struct lesson_plan lesson_plan = {
    .trial = trial,
    .size_means = "samples",
    .size = 48000,
    .max_size = 1 << 26,
    .lab_sizes = {441, 2048, 11025},
};
