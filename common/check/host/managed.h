/** @file
 *  When managed memory may be protected on a real GPU.
 *
 *  The driver sometimes maps a managed page for the host while it serves a kernel. If the page is
 *  protected just then, the kernel faults. That can happen after advice, during a prefetch to the
 *  host, and once a page has gone back and forth a dozen times, so protection ends before these.
 */
#ifndef CUCLINIC_CHECK_MANAGED_H
#define CUCLINIC_CHECK_MANAGED_H

#include <stdbool.h>

/** Asks to protect some managed pages. False if that is no longer safe. */
bool managed_ask_to_guard(void);

/** Notes that protected managed pages, if there are any, may now go back to the host. */
void managed_note_return(void);

/** Notes that the host has waited for some work, and that all pages have been opened. */
void managed_note_wait(void);

/** Opens all managed pages for the rest of the run. */
void managed_stop_guarding(void);

#endif
