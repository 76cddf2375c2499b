/* Searches a random spectrum on the CPU, and compares. About half of the queries are in it. */
#include "lesson.h"
#include "pointer-or-value.h"

#include <stdlib.h>

static int compare_hashes(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Even numbers in rising order, all too large to be an address by chance. */
static uint64_t *make_spectrum(int size) {
    uint64_t *spectrum = lesson_zeros(size, sizeof *spectrum);
    uint64_t hash = 0x2B7E151628AED2A6;
    for (int i = 0; i < size; i++) {
        hash += (uint64_t)(1 + lesson_random(1 << 30)) << 8;
        spectrum[i] = hash;
    }
    return spectrum;
}

static void trial(int size) {
    int count = size / 2 + 1;
    uint64_t *spectrum = make_spectrum(size);
    uint64_t *queries = lesson_zeros(count, sizeof *queries);
    for (int q = 0; q < count; q++) {
        queries[q] = spectrum[lesson_random(size)];
        queries[q] += lesson_random(2);
    }
    int *places = lesson_output(count, sizeof *places);
    look_up(lesson_copy(spectrum), size, lesson_copy(queries), count, places);

    int *want = lesson_zeros(count, sizeof *want);
    for (int q = 0; q < count; q++) {
        uint64_t *found = bsearch(&queries[q], spectrum, size, sizeof *spectrum, compare_hashes);
        want[q] = found ? (int)(found - spectrum) : -1;
    }
    lesson_expect_ints("places", places, want, count);
}

const struct lesson_plan lesson_plan = {
    .trial = trial,
    .size_means = "hashes",
    .size = 50000,
    .max_size = 1 << 24,
    .lab_sizes = {101, 510, 3000},
};
