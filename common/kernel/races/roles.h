/** @file
 *  The part that each instruction plays in a kernel's use of memory. It is worked out once, from
 *  the instruction and from what becomes of its own values, never from the rest of the kernel.
 */
#ifndef CUCLINIC_KERNEL_RACES_ROLES_H
#define CUCLINIC_KERNEL_RACES_ROLES_H

#include "kernel/races/value_flow.h"

#include <stdatomic.h>

/** What an access is to the memory model. `volatile` does not make an access atomic, except that a
 *  thread may wait on a volatile flag. Each kind has a history of its own, so that an access which
 *  an idiom excuses never hides one that it does not. */
enum access_kind {
    ACCESS_READ,
    ACCESS_TESTED_READ, /**< its value is compared, or goes into an atomic */
    ACCESS_WRITE,
    ACCESS_VOLATILE_WRITE,
    ACCESS_ATOMIC,       /**< an atomic that writes */
    ACCESS_ATOMIC_READ,  /**< a load of a cuda::atomic, or a volatile one that a loop waits on */
    ACCESS_BLOCK_ATOMIC, /**< the same two, in global memory, but atomic only within their block */
    ACCESS_BLOCK_ATOMIC_READ,
    ACCESS_KINDS
};

/** Sets of those, a bit for each. */
enum {
    PLAIN_READS = 1 << ACCESS_READ | 1 << ACCESS_TESTED_READ,
    PLAIN_WRITES = 1 << ACCESS_WRITE | 1 << ACCESS_VOLATILE_WRITE,
    ATOMIC_READS = 1 << ACCESS_ATOMIC_READ | 1 << ACCESS_BLOCK_ATOMIC_READ,
    ATOMIC_WRITES = 1 << ACCESS_ATOMIC | 1 << ACCESS_BLOCK_ATOMIC,
    ATOMICS = ATOMIC_READS | ATOMIC_WRITES,
    BLOCK_ATOMICS = 1 << ACCESS_BLOCK_ATOMIC | 1 << ACCESS_BLOCK_ATOMIC_READ,
    WRITES = PLAIN_WRITES | ATOMIC_WRITES,
};

/** Whether @p kind is in the set @p kinds. */
static inline bool is_among(enum access_kind kind, unsigned kinds) {
    return kinds >> kind & 1;
}

/** Whose code an instruction is. */
enum author {
    BY_USER,
    BY_LIBRARY_CALL,   /**< CUB's or cooperative groups', called from the user's kernel */
    BY_LIBRARY_KERNEL, /**< no line of the user's leads to it in device code */
};

/** The role of an access. A call to a toolkit function that is not inlined, as `atomicAdd` is not
 *  under -G, has the role of the atomic inside, since that is blamed on the call. */
struct role {
    const struct instruction *instruction;
    enum access_kind kind; /**< in global memory */
    enum ptx_mode mode;    /**< of an atomic */
    enum author author;
    unsigned into;            /**< what its result goes into; see value_flow.h */
    struct value_flow stored; /**< of a store */
    bool is_volatile, is_speculative;
    bool is_ordinary;   /**< a plain load or store that means to use all its bytes */
    bool is_clamped;    /**< a load at a clamped index, whose value may be thrown away */
    bool is_poll;       /**< a loop repeats it until its result is right */
    bool follows_fence; /**< a store that comes straight after one */
    bool picks_a_value; /**< a store of a minimum, a maximum or a selection */
    bool is_counted;    /**< a store with an atomic count beside it, under the same condition */
    _Atomic uint8_t followers; /**< see followers_of() */
};

/** The roles of a kernel. */
struct roles {
    bool orders_through_memory; /**< it has fences, locks or counted barriers */
    struct role of[];           /**< by instruction */
};

/** Works out the roles of @p code. Free them with free(). */
struct roles *find_roles(const struct kernel_code *code);

/** What a thread may do after a load, to the array that it has read. */
enum { THEN_STORES = 1, THEN_UPDATES_ATOMICALLY = 2 };

/** That, for the @p load of @p code. It is worked out when it is first asked for. */
unsigned followers_of(const struct kernel_code *code, struct role *load);

#endif
