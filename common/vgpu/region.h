/** @file
 *  Regions: the arrays that a kernel can address, and where each kind lies.
 *
 *  Regions lie far apart, so an index that runs off one array does not reach the next, and the
 *  address still says which array was meant.
 */
#ifndef CUCLINIC_VGPU_REGION_H
#define CUCLINIC_VGPU_REGION_H

#include "vgpu/memory.h"

/** Generic addresses of what is not global memory. No host pointer has these upper halves. */
#define SHARED_WINDOW UINT64_C(0x0005000000000000)
#define LOCAL_WINDOW UINT64_C(0x0006000000000000)    /**< a thread's own stack */
#define ARGUMENT_WINDOW UINT64_C(0x0007000000000000) /**< the launch's arguments */
#define FUNCTION_WINDOW UINT64_C(0x0008000000000000) /**< function pointers */
#define UNBOUND_WINDOW UINT64_C(0x0009000000000000)  /**< variables that no module defines */

/** Each shared array starts in the middle of a slot of its own in the 32-bit shared space. */
enum { SHARED_SLOT_BITS = 22, SHARED_SLOTS = 1 << (32 - SHARED_SLOT_BITS) };

/** Where shared array @p index starts. Slot 0 is left empty, for null pointers. */
static inline uint32_t shared_start(uint32_t index) {
    return (2 * index + 3) << (SHARED_SLOT_BITS - 1);
}

/** A thread's stack starts this far into its window, so that a negative index stays inside. */
#define LOCAL_START (LOCAL_WINDOW + (UINT64_C(1) << 31))

/** Whether @p address lies in the 4 GiB from @p window on. */
static inline bool in_window(uint64_t address, uint64_t window) {
    return (address ^ window) >> 32 == 0;
}

/** What a region is. */
enum region_kind {
    REGION_DEVICE,
    REGION_HEAP,         /**< from malloc() in a kernel */
    REGION_HOST_VISIBLE, /**< pinned or managed */
    REGION_HOST_OWNED,   /**< from vgpu_map_host() */
    REGION_SHARED,
    REGION_LOCAL, /**< only in faults: a thread's own memory has no regions */
    REGION_ARGUMENTS,
};

/** The most tools that one process may use. */
enum { MAX_TOOLS = 24 };

/** One array. */
struct region {
    uint64_t start, bytes;
    unsigned char *storage;
    enum region_kind kind;
    _Atomic uint32_t unwatched_by; /**< a bit for each tool that need never hear of it */
    _Atomic uint32_t ignored_by;   /**< a bit for each tool that need not hear of reads for now */
    _Atomic uint32_t muted_by;     /**< the same for all accesses; see ignore_while_known() */
    bool is_freed;                 /**< a freed heap block is remembered for a while */
    uint64_t roots;      /**< which of the running kernel's roots point into it; see code.h */
    uint64_t run_number; /**< of the last launch that used it */
    uint64_t version;    /**< no two regions or contents have the same; see region_changed() */

    struct mirror *mirror; /**< NULL unless a real GPU holds its contents; see mirror.h */
    bool is_unfollowed;    /**< a mirror so large that tools should keep nothing for each byte */

    const char *name;              /**< the mangled name of a variable, else NULL */
    uint64_t near_start, near_end; /**< it and the unused addresses around it */
    void *tool_states[MAX_TOOLS];  /**< see region_state() */
};

/** Whether the host can reach @p region while a kernel runs. */
static inline bool host_can_see(const struct region *region) {
    return region->kind == REGION_HOST_VISIBLE || region->kind == REGION_HOST_OWNED;
}

/** The global region that @p address is in or near, or NULL. */
struct region *region_near(uint64_t address);

/** A global region whose near addresses overlap those from @p start up to @p end, or NULL. */
struct region *region_within(uint64_t start, uint64_t end);

/** Enters a copy of @p contents in the table of global regions. */
struct region *add_region(struct region contents);

/** Says that the contents of @p region may have changed, other than by the host's own stores. */
void region_changed(struct region *region);

/** Takes @p region out of the table, and frees it. */
void remove_region(struct region *region);

/** Frees what the tools keep on @p region. */
void free_tool_states(struct region *region);

/** A block of the device's heap, or 0 when the heap is used up. */
uint64_t heap_allocate(uint64_t bytes);

/** The bytes of the heap that are taken. */
size_t heap_in_use(void);

/** Frees a live block of the heap. */
void heap_release(struct region *region);

/** Forgets the oldest freed blocks, or with @p everything all blocks. Not while a kernel runs. */
void heap_tidy(bool everything);

#endif
