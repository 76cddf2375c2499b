/* Steps random neurons on the CPU, and compares. The order of the steps shows in the result. */
#include "lesson.h"
#include "streams-early-read.h"

static void trial(int neurons) {
    int count = neurons * VARIABLES;
    float *state = lesson_random_floats(count, -70, -50);
    float *inputs = lesson_random_floats(STEPS, 1, 10);
    float *after = lesson_output(count, sizeof *after);
    simulate(lesson_copy(state), neurons, lesson_copy(inputs), after);

    for (int step = 0; step < STEPS; step++)
        for (int i = 0; i < count; i++)
            state[i] = RETAINED * state[i] + inputs[step];
    lesson_expect_floats("after", after, state, count, 1e-5f);
}

const struct lesson_plan lesson_plan = {
    .trial = trial,
    .size_means = "neurons",
    .size = 10,
    .max_size = 1 << 24,
    .lab_sizes = {10, 256, 1001},
};
