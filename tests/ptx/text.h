/** @file
 *  Reads PTX that a test has written out.
 */
#ifndef CUCLINIC_TESTS_PTX_TEXT_H
#define CUCLINIC_TESTS_PTX_TEXT_H

#include "ptx/module.h"
#include "unit/expect.h"

#include <string.h>

/** What every module starts with. It is all on line 1. */
#define HEADER ".version 9.0 .target sm_75 .address_size 64 "

/** A module with one kernel. */
#define KERNEL(body) HEADER ".entry k() {" body "}"

/** The module that @p text holds. The test fails if it holds none. */
static inline struct ptx_module *must_read(const char *text) {
    struct ptx_problem problem;
    struct ptx_module *module = ptx_read(text, strlen(text), &problem);
    if (!module) {
        fprintf(stderr, "%s, in\n%s\n", problem.text, text);
        exit(EXIT_FAILURE);
    }
    return module;
}

/** Whether @p text is there and equals @p expected. */
static inline bool is(const char *text, const char *expected) {
    return text && strcmp(text, expected) == 0;
}

#endif
