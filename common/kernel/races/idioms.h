/** @file
 *  Idioms: races that programmers write on purpose. The memory model alone says what a race is;
 *  this says which races are not errors.
 */
#ifndef CUCLINIC_KERNEL_RACES_IDIOMS_H
#define CUCLINIC_KERNEL_RACES_IDIOMS_H

#include "kernel/races/roles.h"
#include "vgpu/tool.h"

/** One of the two accesses of a race. */
struct race_side {
    struct actor who;
    enum access_kind kind;
    struct role *role;
};

/** Two accesses to one byte that nothing orders, with the facts that the idioms ask about. */
struct race {
    const struct run_info *info;
    struct race_side first, second; /**< as they ran */
    bool is_shared;

    bool stores_agree;     /**< both store, and the same value */
    bool store_is_silent;  /**< the store has left the memory as it was */
    bool reader_stored_it; /**< many threads stored one value, and the reader was among them */
    bool is_polled;        /**< some thread waits on this byte */
    /** The atomic or poll by which the second thread, or one before it, saw the first's write. */
    const struct role *observer;
    bool is_across_exchange; /**< they are of one warp, with a shuffle or a vote between them */
    bool is_under_lock;      /**< a lock would order them, if it had its fences */
    bool is_after_release;   /**< a flag would, if its reader fenced */
};

/** What an idiom makes of a race. */
enum judgement {
    JUDGED_WRONG,    /**< it does not fit */
    JUDGED_SUSPECT,  /**< it fits, but so does a mistake: a warning */
    JUDGED_HARMLESS, /**< the result is the same in every order */
};

/** A named pattern. */
struct idiom {
    const char *name;
    enum judgement (*judge)(const struct race *race);
    const char *condition; /**< when it is right; the warning and the manual both say this */
    const char *help;
};

/** How many there are. */
enum { IDIOM_COUNT = 12 };

/** The idioms. Of those that fit a race equally, the first names it. */
extern const struct idiom idioms[IDIOM_COUNT];

/** Judges @p race, and unless it is wrong sets @p idiom to the one that it fits. */
enum judgement judge_by_idioms(const struct race *race, const struct idiom **idiom);

#endif
