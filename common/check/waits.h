/** @file
 *  What the host has waited for, and the pages that it must keep off until it has.
 */
#ifndef CUCLINIC_CHECK_WAITS_H
#define CUCLINIC_CHECK_WAITS_H

#include "check/flight.h"

#include <cuda_runtime_api.h>

/** Protects the pages of @p span, which unfinished work uses, if the host could touch them. */
void host_keep_off(const struct allocation *allocation, struct span span);

/** The host has waited for @p clock. */
void host_waited_for(const struct clock *clock);

/** The same if the wait's @p result, which is returned, is success. Frees @p clock. The clock must
 *  be taken before the wait, as other threads may queue more meanwhile. */
cudaError_t host_finished_wait(struct clock *clock, cudaError_t result);

/** The host may have waited for anything, so nothing can be said to be in flight. */
void host_assumes_all_is_over(void);

/** Protects exactly the pages that are in flight now. */
void host_protect_afresh(void);

#endif
