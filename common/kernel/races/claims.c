// Sets and tests the bits of claims.
#include "kernel/races/claims.h"

#include "kernel/races/history.h"

// The logs may take so many times the room of the arrays that they are about, and a little more.
enum { LOG_SHARE = 2, LOG_ALLOWANCE = 4 << 20, COUNT_EVERY = 64 << 10 };

// Claims that are being set, and whether some of their bits were set before: for the same use, and
// for the other.
struct claiming {
    struct usage *usage;
    struct shadow *shadow;
    const atomic_bool *dirty;
    _Atomic uint64_t *own;
    const _Atomic uint64_t *others; // NULL if there is one plane
    bool is_contended;
    uint64_t same, other;
};

// Each thread of the host sets its own bits before it looks at the others, so that of two rivals at
// least one sees the other.
static inline void claim_word(void *context, uint64_t word, uint64_t bits) {
    struct claiming *claiming = context;
    uint64_t index = claiming->others ? 2 * word : word;
    if (__builtin_expect(!is_dirty(claiming->dirty, word), 0))
        add_dirty_chunk(claiming->usage, claiming->shadow, word);
    uint64_t old = atomic_load_explicit(&claiming->own[index], memory_order_relaxed);
    if (claiming->is_contended)
        while (!atomic_compare_exchange_weak(&claiming->own[index], &old, old | bits))
            continue;
    else
        atomic_store_explicit(&claiming->own[index], old | bits, memory_order_relaxed);
    claiming->same |= old & bits;
    if (claiming->others)
        claiming->other |= claiming->others[index] & bits;
}

enum { CLAIMED_FOR_SAME = 1, CLAIMED_FOR_OTHER = 2 };

// Returns for what some of those bits were claimed before.
INLINE unsigned set_claims(struct race_block *block, const struct brief_access *access,
                           struct judged_as as, uint32_t lanes) {
    const struct bitmap *bitmap = &as.shadow->bitmap;
    struct claiming claiming = {block->usage, as.shadow, bitmap->is_dirty, bitmap->words,
                                .is_contended = access->is_contended};
    if (bitmap->has_two_planes) {
        claiming.own += as.kind != ACCESS_WRITE;
        claiming.others = bitmap->words + (as.kind == ACCESS_WRITE);
        visit_bits(&access->at, lanes, bitmap->shift, claim_word, &claiming);
    } else {
        visit_bits(&access->at, lanes, bitmap->shift, claim_word, &claiming);
    }
    return (claiming.same ? CLAIMED_FOR_SAME : 0) | (claiming.other ? CLAIMED_FOR_OTHER : 0);
}

INLINE bool is_claimed(const struct bitmap *bitmap, uint64_t offset) {
    uint64_t position = offset >> bitmap->shift;
    const _Atomic uint64_t *planes = &bitmap->words[position / 64 << bitmap->has_two_planes];
    return is_dirty(bitmap->is_dirty, position / 64) &&
           (planes[0] | planes[bitmap->has_two_planes]) >> position % 64 & 1;
}

INLINE uint32_t lanes_at_offsets(const struct addresses *at, const uint32_t *offsets,
                                 uint64_t start) {
    int64_t distance = (int64_t)(start - at->base);
    uint32_t lanes = 0;
    for (int lane = 0; lane < WARP_SIZE; lane++)
        lanes |=
            lane_bits[lane] & -(uint32_t)(offsets[lane] + (uint32_t)distance == at->offsets[lane]);
    return distance == (int32_t)distance ? lanes : 0;
}

VECTORISED static uint32_t compare_lanes(const struct addresses *at,
                                         const struct logged_addresses *old) {
    if (!old->is_listed)
        return old->shape->bytes == at->bytes
                   ? lanes_at_offsets(at, old->shape->offsets, old->start)
                   : 0;
    struct access listed;
    memset(listed.offsets, 0, sizeof listed.offsets);
    recall_addresses(&listed, *old);
    return listed.bytes == at->bytes ? lanes_at_offsets(at, listed.offsets, old->start) : 0;
}

// The lanes that use the same element as they did in `old`.
INLINE uint32_t lanes_alike(const struct addresses *at, const struct logged_addresses *old) {
    uint32_t both = at->lanes & old->lanes;
    if (!old->is_listed && old->shape == at->shape)
        return old->start == at->base ? both : 0;
    return compare_lanes(at, old) & both;
}

// The lanes that made a recent claim to the same element. Sets `*latest` to the latest such claim
// of the same kind.
INLINE uint32_t owning_lanes(const struct recent_claims *recent, const struct addresses *at,
                             struct judged_as as, const struct recent_claim **latest) {
    uint32_t owners = 0;
    for (uint64_t age = 1; age <= recent->count && age <= RECENT_CLAIMS; age++) {
        const struct recent_claim *old = &recent->claims[(recent->count - age) % RECENT_CLAIMS];
        uint32_t lanes = old->shadow == as.shadow ? lanes_alike(at, &old->addresses) : 0;
        if (lanes && old->kind == as.kind && !*latest)
            *latest = old;
        owners |= lanes;
    }
    return owners;
}

// A loop that keeps using one element need only bring its entry up to date.
INLINE bool renew(const struct recent_claim *latest, const struct claim *claim) {
    struct claim *logged = latest && latest->own_entry ? &latest->own_entry->last : NULL;
    if (!logged || logged->addresses.shape != claim->addresses.shape ||
        logged->addresses.lanes != claim->addresses.lanes ||
        logged->barrier_time != claim->barrier_time)
        return false;
    logged->stamp = claim->stamp;
    logged->silent_lanes &= claim->silent_lanes;
    return true;
}

// False once the logs are so long that the history would be smaller.
static bool count_log_bytes(struct race_block *block, bool is_listed) {
    struct race_launch *launch = block->launch;
    uint64_t *uncounted = &block->usage->uncounted_bytes;
    *uncounted += sizeof(struct claim_series) + (is_listed ? WARP_SIZE * sizeof(uint32_t) : 0);
    if (*uncounted < COUNT_EVERY)
        return true;
    if (launch->log_bytes > LOG_SHARE * launch->exclusive_bytes + LOG_ALLOWANCE)
        return false;
    launch->log_bytes += *uncounted;
    *uncounted = 0;
    return true;
}

// A claim that must come after an earlier one, as `is_repeat` says, cannot join a series.
INLINE bool log_claim(struct race_block *block, const struct brief_access *access,
                      const struct claim *claim, bool is_repeat) {
    struct claim_log *log = &block->usage->claims;
    uint32_t warp = access->first_thread / WARP_SIZE;
    struct claim_series **open = &log->open[(41 * access->pc + warp) % OPEN_SERIES], *entry = NULL;
    if (is_repeat || !*open || !extend_series(*open, claim, &block->usage->pages.arena)) {
        if (!count_log_bytes(block, claim->addresses.is_listed))
            return false;
        entry = append_claim(log, claim, &block->usage->pages.arena);
        *open = is_repeat ? *open : entry;
    }
    struct recent_claims *recent = &block->recent[warp];
    recent->claims[recent->count++ % RECENT_CLAIMS] = (struct recent_claim){
        claim->addresses, claim->shadow, is_repeat ? entry : NULL, claim->kind};
    return true;
}

INLINE struct claim claim_for(struct race_block *block, const struct brief_access *access,
                              struct judged_as as) {
    return (struct claim){log_addresses(&access->at, &block->usage->pages.arena),
                          as.shadow,
                          stamp_for(block, access),
                          as.silent_lanes,
                          block->order.barrier_time,
                          as.kind};
}

// For an access whose first element has been claimed before, perhaps by its own thread.
VECTORISED static bool claim_again(struct race_block *block, const struct brief_access *access,
                                   struct judged_as as) {
    const struct recent_claim *latest = NULL;
    uint32_t owners =
        owning_lanes(&block->recent[access->first_thread / WARP_SIZE], &access->at, as, &latest);
    struct claim claim = claim_for(block, access, as);
    if (renew(latest, &claim))
        return true;
    bool is_repeat = owners && set_claims(block, access, as, owners) & CLAIMED_FOR_SAME;
    bool has_rivals =
        owners != access->at.lanes && set_claims(block, access, as, access->at.lanes & ~owners);
    return !has_rivals && log_claim(block, access, &claim, is_repeat);
}

INLINE bool try_claim(struct race_block *block, const struct brief_access *access,
                      struct judged_as as) {
    const struct addresses *at = &access->at;
    const struct bitmap *bitmap = &as.shadow->bitmap;
    if (at->repeats || at->bytes >> bitmap->shift == 0 ||
        (as.kind != ACCESS_WRITE && !bitmap->has_two_planes))
        return false;
    if (is_claimed(bitmap, at->base + at->offsets[lowest(at->lanes)]))
        return claim_again(block, access, as);
    if (set_claims(block, access, as, at->lanes))
        return false;
    struct claim claim = claim_for(block, access, as);
    return log_claim(block, access, &claim, false);
}

AVX2 bool claim_shape(struct race_block *block, const struct brief_access *access,
                      struct judged_as as) {
    return access->at.shape && try_claim(block, access, as);
}

// `author` stands for the block that made the claim, which may have ended.
static void enter_claim(struct race_block *author, struct claim claim, struct access *access) {
    const struct race_launch *launch = author->launch;
    uint64_t thread = claim.stamp & launch->layout.thread_mask;
    recall_addresses(access, claim.addresses);
    access->first_thread = thread % launch->inspection->info.block_threads;
    author->first_thread = thread - access->first_thread;
    author->order.barrier_time = claim.barrier_time;
    add_to_history(author, &(struct stamped_access){access, claim.shadow, claim.kind, claim.stamp,
                                                    .silent_lanes = claim.silent_lanes});
}

struct failed_claim {
    const struct race_block *block;
    const struct stamped_access *stamped;
};

// No two claims share a byte unless one warp made both, so only each log's own order matters.
static void enter_all_claims(void *context) {
    const struct failed_claim *failed = context;
    struct shadow *shadow = failed->stamped->shadow;
    if (!shadow->is_exclusive)
        return;
    shadow->is_exclusive = false;
    struct race_block author = {.launch = failed->block->launch, .usage = failed->block->usage};
    struct access access = *failed->stamped->access;
    for (unsigned worker = 0; worker < workers_used(author.launch->inspection->run); worker++)
        for (struct claim_series *series = author.launch->usages[worker].claims.first; series;
             series = series->next)
            while (series->last.shadow == shadow && series->count)
                enter_claim(&author, pop_claim(series), &access);
}

VECTORISED bool claim_bytes(struct race_block *block, const struct stamped_access *stamped,
                            bool is_speculative) {
    struct brief_access access = brief_of(stamped->access);
    if (is_among(stamped->kind, PLAIN_READS | 1 << ACCESS_WRITE) && !is_speculative &&
        !stamped->skipped &&
        try_claim(block, &access,
                  (struct judged_as){stamped->shadow, stamped->kind, stamped->silent_lanes}))
        return true;
    // The history compares a store with memory, so other threads' claimed stores must have landed.
    run_alone(block->block, enter_all_claims, &(struct failed_claim){block, stamped});
    return false;
}
