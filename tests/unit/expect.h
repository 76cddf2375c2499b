/** @file
 *  The one assertion that the C tests share. Unlike assert(), it also runs in release builds.
 */
#ifndef CUCLINIC_TESTS_EXPECT_H
#define CUCLINIC_TESTS_EXPECT_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/** Fails the test, naming the line, unless @p condition holds. */
#define EXPECT(condition) expect_at((condition), #condition, __FILE__, __LINE__)

/** What EXPECT expands to. */
static inline void expect_at(bool holds, const char *text, const char *file, int line) {
    if (holds)
        return;
    fprintf(stderr, "%s:%d: expected %s\n", file, line, text);
    exit(EXIT_FAILURE);
}

#endif
