#include "check/order/budget.h"

#include "check/kernel/kernel.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

// In warp instructions and not in seconds, so that every run gives the same verdict. Each line has
// a share of its own, so that a long loop does not hide a mistake after it.
enum { PER_LAUNCH = 2000000, PER_LINE = 5000000, IN_ALL = 60000000, COST_OF_STARTING = 1000 };

struct line {
    const struct site *key;
    uint64_t used;
};

static void *lines;
static uint64_t used_in_all;

static int compare(const void *left, const void *right) {
    const struct line *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

static struct line *line_at(const struct site *site) {
    struct line wanted = {site_key(site), 0};
    struct line **found = tfind(&wanted, &lines, compare);
    if (!found)
        found = tsearch(memcpy(malloc(sizeof wanted), &wanted, sizeof wanted), &lines, compare);
    return *found;
}

struct footprint budget_dry_run(const struct launch *launch) {
    struct footprint certain = {0};
    struct line *line = line_at(launch->site);
    if (line->used < PER_LINE && used_in_all < IN_ALL) {
        uint64_t used = COST_OF_STARTING + kernel_dry_run(launch, PER_LAUNCH, &certain);
        line->used += used;
        used_in_all += used;
    }
    return certain;
}
