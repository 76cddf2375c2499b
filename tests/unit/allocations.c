// The allocation table against a model that keeps an owner for every byte.
#include "check/allocations.h"

#include "expect.h"
#include "random.h"

enum { FIRST = 4096, BYTES = 600, STEPS = 20000 };

static struct {
    int owner; // 0 for none
    enum lifetime lifetime;
} model[BYTES];

static void model_forget(int owner) {
    for (int i = 0; i < BYTES && owner; i++)
        if (model[i].owner == owner)
            model[i].owner = 0;
}

static void add(int owner) {
    int start = below(BYTES - 40), end = start + 1 + below(40);
    for (int i = start; i < end; i++)
        model_forget(model[i].owner);
    for (int i = start; i < end; i++) {
        model[i].owner = owner;
        model[i].lifetime = ALLOCATION_LIVE;
    }
    allocation_add((struct allocation){FIRST + start, FIRST + end, .device = owner});
}

static void end_or_forget(void) {
    int byte = below(BYTES), owner = model[byte].owner;
    struct allocation *allocation = allocation_find(FIRST + byte);
    if (!owner)
        return;
    EXPECT(allocation != NULL);
    if (model[byte].lifetime != ALLOCATION_LIVE || below(3) == 0) {
        allocation_forget(allocation);
        model_forget(owner);
        return;
    }
    enum lifetime how = below(2) ? ALLOCATION_FREED : ALLOCATION_RESET;
    allocation_end(allocation, how, NULL);
    for (int i = 0; i < BYTES; i++)
        if (model[i].owner == owner)
            model[i].lifetime = how;
}

static int owner_of(const struct allocation *allocation) {
    return allocation ? allocation->device : 0;
}

static void compare_at(int byte) {
    const struct allocation *found = allocation_find(FIRST + byte);
    EXPECT(owner_of(found) == model[byte].owner);
    EXPECT(!found || found->lifetime == model[byte].lifetime);
    bool is_live = model[byte].lifetime == ALLOCATION_LIVE;
    EXPECT(owner_of(allocation_live_at(FIRST + byte)) == (is_live ? model[byte].owner : 0));
    int next = byte;
    while (next < BYTES - 1 && !model[next].owner)
        next++;
    EXPECT(owner_of(allocation_from(FIRST + byte)) == model[next].owner);
}

static void only_the_latest_ended_are_kept(void) {
    uintptr_t base = 1 << 20;
    for (uintptr_t i = 0; i <= ENDED_ALLOCATIONS_KEPT; i++)
        allocation_end(allocation_add((struct allocation){base + i, .end = base + i + 1}),
                       ALLOCATION_FREED, NULL);
    EXPECT(allocation_find(base) == NULL);
    EXPECT(allocation_find(base + 1) != NULL);
}

int main(void) {
    srandom(1);
    for (int step = 1; step <= STEPS; step++) {
        if (below(2))
            add(step);
        else
            end_or_forget();
        for (int i = 0; i < 20; i++)
            compare_at(below(BYTES));
    }
    only_the_latest_ended_are_kept();
    return 0;
}
