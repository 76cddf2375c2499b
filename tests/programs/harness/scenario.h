/** @file
 *  Many small test programs in one: nvcc takes seconds, a run takes milliseconds.
 *
 *  `PROGRAM NAME` runs a scenario, and `PROGRAM NAME fixed` runs its correct twin. What each run
 *  must give is written in the source, as comments that judge.sh reads.
 */
#ifndef CUCLINIC_TESTS_SCENARIO_H
#define CUCLINIC_TESTS_SCENARIO_H

#include <cuda_runtime.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../unit/expect.h"

/** A program that is run once. With no marks it is correct, and must get no finding. */
#define SCENARIO(name)                                                                             \
    static void scenario_##name(bool);                                                             \
    static scenario entry_##name(#name, scenario_##name);                                          \
    static void scenario_##name(bool fixed __attribute__((unused)))

/** A mistake and its correct twin, told apart by the variable `fixed`. */
#define PAIR(name) SCENARIO(name)

/** Fails the run unless a runtime call succeeds. */
#define OK(call) EXPECT((call) == cudaSuccess)

/** Adds itself to the list of scenarios before main() starts. */
struct scenario {
    const char *name;
    void (*run)(bool fixed);
    scenario *next;
    static inline scenario *first;
    scenario(const char *name, void (*run)(bool)) : name(name), run(run), next(first) {
        first = this;
    }
};

/** Ends a run that went well. Call it yourself to leave out the reset that main() does. */
static void finish(void) {
    puts("ok");
    exit(EXIT_SUCCESS);
}

int main(int argc, char **argv) {
    for (scenario *s = scenario::first; s; s = s->next) {
        if (argc < 2) {
            puts(s->name);
        } else if (strcmp(argv[1], s->name) == 0) {
            s->run(argc > 2);
            cudaDeviceReset(); // frees everything, which keeps the scenarios short
            finish();
        }
    }
    return argc < 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
