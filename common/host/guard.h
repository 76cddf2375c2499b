/** @file
 *  Page watching: how the layer sees the host touch memory that unfinished work is using.
 *
 *  A *page* is 4096 bytes of addresses, the least to which mprotect() can forbid access. To
 *  *protect* a page is to do that, so that the host's next access to it *faults*: the processor
 *  stops the instruction, and the layer's handler for SIGSEGV gets the address. For example:
 *
 *      cudaMemcpyAsync(h, d, 100, cudaMemcpyDeviceToHost);  // h's page is protected
 *      x = h[200];                  // faults, but is not among the 100 bytes: it is let through
 *      y = h[0];                    // faults, and is: missing-sync
 *      cudaStreamSynchronize(0);    // had this come first, it would have cleared the protection
 *
 *  Pages that work writes are closed altogether. Those that it only reads may still be read.
 *  Protection is *lifted* for a moment when the runtime, a kernel or a system call needs the pages.
 */
#ifndef CUCLINIC_HOST_GUARD_H
#define CUCLINIC_HOST_GUARD_H

#include "base/footprint.h"
#include "base/ranges.h"

/** The size of a page on x86-64. */
enum { PAGE_BYTES = 4096 };

/** Protects the pages of @p range against host accesses that would conflict with @p use. */
void guard_protect(struct range range, enum use use);

/** Keeps guard_protect() away from the pages of @p range, which lies within one allocation. */
void guard_exempt(struct range range);

/** Undoes guard_exempt() within the @p allocation that is ending. */
void guard_end_exemption(struct range allocation);

/** Removes all protection. Returns whether there was any. */
bool guard_clear(void);

/** What the host may do at @p address, as PROT_ flags. */
int guard_protection(uintptr_t address);

/** Whether @p address has ever been protected. */
bool guard_was_used_at(uintptr_t address);

/** Opens the pages of @p range for the runtime or a system call to use. Until every
 *  lift has been undone, no page is closed. */
void guard_lift(struct range range);

/** The same for all pages, while a kernel runs on the virtual GPU. */
void guard_lift_for_kernel(void);

/** Whether all of @p range is protected against writing. */
bool guard_forbids_writing(struct range range);

/** A number that stays the same for as long as nothing but a kernel can write to a protected page.
 */
uint64_t guard_openings(void);

/** Undoes guard_lift() or guard_lift_for_kernel(). */
void guard_restore(void);

/** Sets the page of @p address to @p protection, until it is next protected. */
void guard_open_page(uintptr_t address, int protection);

/** Undoes guard_open_page(). */
void guard_close_page(uintptr_t address);

#endif
