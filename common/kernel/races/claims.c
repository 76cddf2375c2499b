// Sets and tests the bits of claims.
#include "kernel/races/claims.h"

#include "kernel/races/history.h"

// The logs may take so many times the room of the arrays that they are about, and a little more.
enum { LOG_SHARE = 2, LOG_ALLOWANCE = 4 << 20, COUNT_EVERY = 64 << 10 };

// Claims that are being set.
struct claiming {
    struct usage *usage;
    struct shadow *shadow;
    struct bitmap bitmap;
    enum claim_plane own, rivals; // in the second, any of their bits stands against them
    bool is_contended, may_share;
    uint64_t same, other; // whether some bits were set already in those two planes
};

// Returns the word as it was.
INLINE uint64_t set_bits(_Atomic uint64_t *word, uint64_t bits, bool is_contended) {
    uint64_t old = atomic_load_explicit(word, memory_order_relaxed);
    if (!is_contended)
        atomic_store_explicit(word, old | bits, memory_order_relaxed);
    while (is_contended && bits & ~old && !atomic_compare_exchange_weak(word, &old, old | bits))
        continue;
    return old;
}

// Each thread of the host sets its own bits before it looks at the others, so that of two rivals at
// least one sees the other.
static inline void claim_word(void *context, uint64_t word, uint64_t bits) {
    struct claiming *claiming = context;
    _Atomic uint64_t *planes = &claiming->bitmap.words[word * claiming->bitmap.planes];
    if (__builtin_expect(!is_dirty(claiming->bitmap.is_dirty, word), 0))
        add_dirty_chunk(claiming->usage, claiming->shadow, word);
    uint64_t same = set_bits(&planes[claiming->own], bits, claiming->is_contended) & bits;
    if (same && claiming->may_share)
        set_bits(&planes[READ_BY_SEVERAL], same, claiming->is_contended);
    claiming->same |= same;
    if (claiming->bitmap.planes > 1)
        claiming->other |= planes[claiming->rivals] & bits;
}

// The history needs reads of one element in the order of time, and logs keep that for one warp
// only. So several threads may read an element only if nothing orders any of them.
INLINE bool may_share(const struct race_block *block, struct judged_as as) {
    return as.kind != ACCESS_WRITE && !block->launch->inspection->info.code->has_sync_points;
}

INLINE struct claiming start_claiming(struct race_block *block, const struct brief_access *access,
                                      struct judged_as as) {
    bool writes = as.kind == ACCESS_WRITE;
    return (struct claiming){block->usage,
                             as.shadow,
                             as.shadow->bitmap,
                             writes ? CLAIMED_TO_WRITE : CLAIMED_TO_READ,
                             writes ? CLAIMED_TO_READ : CLAIMED_TO_WRITE,
                             .is_contended = access->is_contended};
}

// Claims the elements of `lanes`, which are not known to be their own. False if that fails.
INLINE bool claim_new(struct race_block *block, const struct brief_access *access,
                      struct judged_as as, uint32_t lanes) {
    struct claiming claiming = start_claiming(block, access, as);
    if (claiming.bitmap.planes == 1) { // apart, so that it is compiled without the other planes
        visit_bits(&access->at, lanes, claiming.bitmap.shift, claim_word, &claiming);
        return !claiming.same;
    }
    claiming.may_share = may_share(block, as);
    visit_bits(&access->at, lanes, claiming.bitmap.shift, claim_word, &claiming);
    uint32_t repeats = access->at.repeats & lanes;
    if (repeats) // they were left out, and now find their element read
        visit_lanes(&access->at, repeats, claiming.bitmap.shift, claim_word, &claiming);
    return !claiming.other && (!claiming.same || claiming.may_share);
}

// The same for elements that these very lanes have claimed. Sets `*is_repeat` if any was for the
// same use.
INLINE bool claim_own(struct race_block *block, const struct brief_access *access,
                      struct judged_as as, uint32_t lanes, bool *is_repeat) {
    struct claiming claiming = start_claiming(block, access, as);
    claiming.rivals = READ_BY_SEVERAL;
    visit_bits(&access->at, lanes, claiming.bitmap.shift, claim_word, &claiming);
    *is_repeat = claiming.same;
    return as.kind != ACCESS_WRITE || !claiming.other;
}

// Whether the lanes may own their elements, to judge by the first. That is only a guess.
INLINE bool may_be_own(const struct bitmap *bitmap, const struct addresses *at) {
    uint64_t position = (at->base + at->offsets[lowest(at->lanes)]) >> bitmap->shift;
    if (!is_dirty(bitmap->is_dirty, position / 64))
        return false;
    const _Atomic uint64_t *planes = &bitmap->words[position / 64 * bitmap->planes];
    uint64_t bits = planes[CLAIMED_TO_WRITE];
    if (bitmap->planes > 1)
        bits |= planes[CLAIMED_TO_READ];
    return bits >> position % 64 & 1;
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
    bool is_repeat = false;
    return (!owners || claim_own(block, access, as, owners, &is_repeat)) &&
           (owners == access->at.lanes ||
            claim_new(block, access, as, access->at.lanes & ~owners)) &&
           log_claim(block, access, &claim, is_repeat);
}

INLINE bool try_claim(struct race_block *block, const struct brief_access *access,
                      struct judged_as as) {
    const struct addresses *at = &access->at;
    const struct bitmap *bitmap = &as.shadow->bitmap;
    if ((at->repeats && !may_share(block, as)) || at->bytes >> bitmap->shift == 0 ||
        (as.kind != ACCESS_WRITE && bitmap->planes == 1))
        return false;
    if (may_be_own(bitmap, at))
        return claim_again(block, access, as);
    if (!claim_new(block, access, as, at->lanes))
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

// Claims that share a byte were made by one warp or are unordered reads, so only each log's own
// order matters.
static void enter_all_claims(void *context) {
    const struct failed_claim *failed = context;
    struct shadow *shadow = failed->stamped->shadow;
    if (!shadow->is_exclusive)
        return;
    shadow->is_exclusive = false;
    struct race_block author = {.launch = failed->block->launch, .usage = failed->block->usage};
    author.order.latest_time = author.launch->layout.latest_time;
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
