// Tags the words of shared memory, and logs the accesses that may yet matter.
#include "kernel/races/fast_filter.h"

#include "base/alloc.h"
#include "kernel/races/history.h"
#include "kernel/races/logging.h"

#include <string.h>

// A tag has one more than its thread's number, or MANY, and above that a bit for each kind of
// access up to ACCESS_ATOMIC.
enum { THREAD_BITS = 11, MANY = (1 << THREAD_BITS) - 1, TAG_BYTES = 4, MOST_REPEATED = 256 };

struct logged_access {
    struct logged_addresses addresses;
    const struct instruction *instruction;
    uint64_t stamp;
    uint32_t first_thread, silent_lanes;
    enum access_kind kind;
    struct logged_access *next;
};

// Every block makes much the same accesses between the same two barriers, and tagging them again
// would show the same. So a *state* is a number that stands for a sequence of accesses in which
// there is no conflict, and a *step* says to which state one more access leads. Tags are set only
// when an access has no known step.
struct tagging_step {
    uint64_t from, to; // the same if it changes no tag
    const struct shape *shape;
    uint64_t access; // its lanes, start, warp and kind
};

enum { STEP_BITS = 13, STEP_SLOTS = 1 << STEP_BITS };

struct tagging_steps {
    uint64_t state_count, count;
    // States are numbered as they come and mostly have one step, so those are read in order.
    struct tagging_step first_steps[STEP_SLOTS], other_steps[STEP_SLOTS];
};

// What tagging has come to so far. Each field is zero or not.
struct tagging {
    uint16_t changed, conflicts;
};

INLINE uint16_t retag(uint16_t old, uint16_t thread, uint16_t kind, uint16_t sharable,
                      struct tagging *outcome) {
    uint16_t is_own = -((old == 0) | ((old & MANY) == thread));
    uint16_t new = old | kind | (thread & is_own) | (MANY & ~is_own);
    outcome->conflicts |= ~is_own & old & ~(MANY | sharable);
    outcome->changed |= old ^ new;
    return new;
}

// As they soon have in a histogram.
INLINE bool all_have(const uint16_t *tags, const struct access *access, uint16_t tag) {
    const unsigned char *first = (const unsigned char *)(tags + access->base / TAG_BYTES);
    uint16_t differences = 0;
#pragma GCC unroll 32
    for (int lane = 0; lane < WARP_SIZE; lane++)
        differences |= *(const uint16_t *)(first + access->offsets[lane] / 2) ^ tag;
    return !differences;
}

VECTORISED static struct tagging tag_access(uint16_t *tags, const struct access *access,
                                            enum access_kind access_kind) {
    uint16_t first_thread = access->first_thread + 1, kind = 1U << THREAD_BITS << access_kind;
    uint16_t sharable = is_among(access_kind, PLAIN_READS) ? PLAIN_READS << THREAD_BITS
                        : access_kind == ACCESS_ATOMIC     ? kind
                                                           : 0;
    struct tagging outcome = {0};
    if (access->follows == ALL_LANES - 1 && access->bytes == TAG_BYTES) {
        uint16_t *row = tags + offset_of(access, 0) / TAG_BYTES;
        for (int lane = 0; lane < WARP_SIZE; lane++)
            row[lane] = retag(row[lane], first_thread + lane, kind, sharable, &outcome);
        return outcome;
    }
    uint32_t settled = sharable ? MANY | kind : UINT32_MAX;
    if (sharable && access->lanes == ALL_LANES && access->bytes == TAG_BYTES &&
        all_have(tags, access, settled))
        return outcome;
    uint32_t inner_repeats = access->repeats & access->repeats >> 1;
    for (unsigned word = 0; word < access->bytes / TAG_BYTES; word++) {
        FOR_EACH_LANE(lane, access->lanes & ~inner_repeats) {
            uint16_t *tag = &tags[offset_of(access, lane) / TAG_BYTES + word];
            if (*tag != settled)
                *tag = retag(*tag, first_thread + lane, kind, sharable, &outcome);
        }
    }
    return outcome;
}

// A speculative load leaves no tag.
static bool meets_only_reads(const uint16_t *tags, const struct access *access) {
    const uint16_t *first = tags + access->offsets[lowest(access->lanes)] / TAG_BYTES;
    for (unsigned word = 0; word < access->bytes / TAG_BYTES; word++)
        if (first[word] >> THREAD_BITS & ~PLAIN_READS)
            return false;
    return true;
}

INLINE void log_access(struct race_block *block, const struct brief_access *access,
                       struct judged_as as) {
    struct fast_filter *filter = &as.shadow->filter;
    struct logged_access *entry = arena_take_dirty(&block->pages.arena, sizeof *entry);
    *entry = (struct logged_access){log_addresses(&access->at, &block->pages.arena),
                                    access->instruction,
                                    stamp_for(block, access),
                                    access->first_thread,
                                    as.silent_lanes,
                                    as.kind,
                                    NULL};
    *(filter->last ? &filter->last->next : &filter->first) = entry;
    filter->last = entry;
    filter->has_silent_stores |= as.silent_lanes != 0;
}

static void recall(struct access *access, const struct logged_access *entry) {
    recall_addresses(access, entry->addresses);
    access->instruction = entry->instruction;
    access->first_thread = entry->first_thread;
}

static void empty_log(struct race_block *block, struct shadow *shadow, struct region *region) {
    struct access access;
    access.region = region;
    for (const struct logged_access *entry = shadow->filter.first; entry; entry = entry->next) {
        recall(&access, entry);
        add_to_history(block, &(struct stamped_access){&access, shadow, entry->kind, entry->stamp,
                                                       entry->instruction->unused_bytes,
                                                       entry->silent_lanes});
    }
}

// Brings the tags up to date, and returns them.
static uint16_t *current_tags(struct fast_filter *filter) {
    struct access access;
    for (; filter->first_untagged; filter->first_untagged = filter->first_untagged->next) {
        recall(&access, filter->first_untagged);
        tag_access(filter->tags, &access, filter->first_untagged->kind);
    }
    filter->has_tags = true;
    return filter->tags;
}

INLINE bool serves(const struct tagging_step *slot, const struct tagging_step *step) {
    return !slot->from ||
           (slot->from == step->from && slot->shape == step->shape && slot->access == step->access);
}

// The slot that has the step, or else a free one.
INLINE struct tagging_step *slot_for(struct tagging_steps *known, const struct tagging_step *step) {
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    if (serves(&known->first_steps[step->from % STEP_SLOTS], step))
        return &known->first_steps[step->from % STEP_SLOTS];
    size_t index =
        (step->from + (step->access + (uintptr_t)step->shape) * odd) * odd >> (64 - STEP_BITS);
    while (!serves(&known->other_steps[index], step))
        index = (index + 1) % STEP_SLOTS;
    return &known->other_steps[index];
}

static void learn_step(struct tagging_steps *known, const struct tagging_step *step) {
    if (slot_for(known, step)->from)
        return;
    if (++known->count > STEP_SLOTS / 2) {
        memset(known->first_steps, 0, sizeof known->first_steps);
        memset(known->other_steps, 0, sizeof known->other_steps);
        known->count = 1;
    }
    *slot_for(known, step) = *step;
}

// Where the step for `access` leads is left open. It comes from state 0 if there can be none.
INLINE struct tagging_step step_for(const struct brief_access *access, struct judged_as as) {
    const struct addresses *at = &access->at;
    return (struct tagging_step){at->shape ? as.shadow->filter.state : 0, .shape = at->shape,
                                 .access = (uint64_t)at->lanes << 32 | at->base << 8 |
                                           access->first_thread / WARP_SIZE << 3 | as.kind};
}

// An access that changes no tag still matters if it comes at a later time than the first like it,
// if it may draw the last ticket, or if it may change what an earlier store did not.
INLINE bool matters_again(const struct race_block *block, const struct brief_access *access,
                          struct judged_as as) {
    return block->order.time != block->order.barrier_time ||
           (as.kind == ACCESS_ATOMIC && access->instruction->is_result_used) ||
           (as.shadow->filter.has_silent_stores && is_among(as.kind, PLAIN_WRITES));
}

INLINE bool take_known_step(struct race_block *block, const struct brief_access *access,
                            struct judged_as as) {
    struct fast_filter *filter = &as.shadow->filter;
    struct tagging_step step = step_for(access, as);
    const struct tagging_step *known = step.from ? slot_for(block->usage->steps, &step) : NULL;
    if (!known || !known->from)
        return false;
    if (known->to == known->from)
        return !matters_again(block, access, as);
    filter->state = known->to;
    log_access(block, access, as);
    if (!filter->first_untagged)
        filter->first_untagged = filter->last;
    return true;
}

AVX2 bool passes_as_before(struct race_block *block, const struct brief_access *access,
                           struct judged_as as) {
    return take_known_step(block, access, as);
}

INLINE bool tag_and_log(struct race_block *block, const struct stamped_access *stamped) {
    struct fast_filter *filter = &stamped->shadow->filter;
    struct brief_access access = brief_of(stamped->access);
    struct judged_as as = {stamped->shadow, stamped->kind, stamped->silent_lanes};
    if (take_known_step(block, &access, as))
        return true;
    struct tagging_step step = step_for(&access, as);
    struct tagging outcome = tag_access(current_tags(filter), stamped->access, as.kind);
    if (outcome.conflicts)
        return false;
    if (outcome.changed)
        filter->state = step.from ? ++block->usage->steps->state_count : 0;
    step.to = filter->state;
    if (step.from)
        learn_step(block->usage->steps, &step);
    if (!outcome.changed && !matters_again(block, &access, as))
        return true;
    if (!outcome.changed && ++filter->repeated_count > MOST_REPEATED)
        return false;
    log_access(block, &access, as);
    return true;
}

VECTORISED bool passes_fast_filter(struct race_block *block, const struct stamped_access *stamped,
                                   bool is_speculative) {
    struct fast_filter *filter = &stamped->shadow->filter;
    if (filter->has_failed)
        return false;
    if (stamped->access->bytes >= TAG_BYTES && stamped->kind <= ACCESS_ATOMIC &&
        stamped->skipped == stamped->access->instruction->unused_bytes &&
        (is_speculative ? meets_only_reads(current_tags(filter), stamped->access)
                        : tag_and_log(block, stamped)))
        return true;
    filter->has_failed = true;
    filter->state = 0;
    empty_log(block, stamped->shadow, stamped->access->region);
    return false;
}

void reset_fast_filter(const struct race_block *block, struct shadow *shadow) {
    struct fast_filter *filter = &shadow->filter;
    if (filter->has_tags)
        memset(filter->tags, 0, (shadow->region->bytes / TAG_BYTES + 8) * sizeof *filter->tags);
    if (!block->usage->steps)
        block->usage->steps = must_allocate(1, sizeof *block->usage->steps);
    // Shapes last for one launch, so each launch has a first state of its own.
    *filter = (struct fast_filter){.tags = filter->tags,
                                   .state = ~block->launch->inspection->info.number};
}
