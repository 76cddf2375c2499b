/** @file
 *  Places in the user's source. A call is remembered as a stack of return addresses, which is
 *  cheap, and is turned into a file and line only when something is reported.
 */
#ifndef CUCLINIC_REPORT_PLACE_H
#define CUCLINIC_REPORT_PLACE_H

#include <stdbool.h>
#include <stdint.h>

/** A line of source. */
struct place {
    const char *file; /**< NULL when unknown */
    int line;
};

/** Thrust reaches the runtime through some thirty frames of its own. */
enum { SITE_MAX_FRAMES = 48 };

/** A call stack. Equal stacks share one site, which is never freed. */
struct site {
    int depth;
    uintptr_t frames[SITE_MAX_FRAMES]; /**< return addresses, innermost first */
    const struct site *key;            /**< see site_key() */
};

/** The site of the running function, by frame pointers. One thread at a time may call it. */
const struct site *site_here(void);

/** The same by unwinding, which is slow, but also passes functions without frame pointers. */
const struct site *site_unwound(void);

/** The site of the instruction at @p pc, from the handler of the signal that it raised. */
const struct site *site_of_signal(uintptr_t pc);

/** The site of the one call that returns to @p address. */
const struct site *site_of_return(uintptr_t address);

/** What stays the same for one line's calls, whoever called the function that they are in. */
const struct site *site_key(const struct site *site);

/** The innermost line of @p site that is the user's own. Slow: it runs addr2line. */
struct place site_place(const struct site *site);

/** The user's line that led to that one. Slow. */
struct place site_caller(const struct site *site);

/** Whether the user wrote the call, and not a library such as Thrust on their behalf. Slow. */
bool site_is_direct(const struct site *site);

/** Whether a function whose name contains @p text is among those that @p site is in, up to and
 *  including the one that holds site_place(). Slow. */
bool site_is_within(const struct site *site, const char *text);

/** False for toolkit and system headers and for the files that nvcc generates. */
bool is_user_file(const char *path);

/** A C++ symbol as the user wrote it, without its parameters. The caller frees it. */
char *readable_name(const char *symbol);

#endif
