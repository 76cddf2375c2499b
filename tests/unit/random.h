/** @file
 *  Seeded random numbers for the property tests.
 */
#ifndef CUCLINIC_TESTS_RANDOM_H
#define CUCLINIC_TESTS_RANDOM_H

#include <stdlib.h>

/** A number from 0 to @p count - 1, of the sequence that srandom() chose. */
static inline int below(int count) {
    return (int)(random() % count);
}

#endif
