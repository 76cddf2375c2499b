/** @file
 *  The program's streams and events, and the checks on their handles.
 */
#ifndef CUCLINIC_CHECK_STREAMS_H
#define CUCLINIC_CHECK_STREAMS_H

#include "check/call.h"
#include "check/flight.h"

/** A stream or an event. */
struct handle {
    const void *value;
    bool is_event;
    int device;
    const struct site *made;
    const struct site *destroyed; /**< NULL while it lives */
    bool was_reset;
    bool was_polled; /**< a query has been answered since its latest work */

    int timeline, number; /**< of a stream; an event has the timeline of its latest record */
    const struct site *graph_launch; /**< of a branch: the one that it now serves */
    struct capture_point *captured;  /**< see runtime/graphs/capture.h; it is given to free() */

    bool is_recorded; /**< of an event, like the rest */
    bool is_untimed;
    struct clock clock;             /**< what it stands for */
    const struct site *timed_early; /**< its time was asked for before anything waited for it */
    TAILQ_ENTRY(handle) among_its_kind;
};

/** Enters a stream that the program has created. */
void stream_created(const struct call *call, cudaStream_t stream, unsigned flags);

/** Enters a stream of the layer's own, for the nodes of graphs. It is never destroyed. */
struct handle *branch_created(const struct call *call, cudaStream_t stream);

/** Makes @p event stand for the work that is in @p stream now. */
void event_recorded(struct handle *event, const struct handle *stream);

/** Enters an event that the program has created. */
void event_created(const struct call *call, cudaEvent_t event, unsigned flags);

/** The record of @p stream. One that is destroyed or was never created is reported; if that is
 *  allowed, the result is NULL and the call must fail with cudaErrorInvalidResourceHandle. */
struct handle *stream_find(const struct call *call, cudaStream_t stream);

/** The record of @p event, likewise. */
struct handle *event_find(const struct call *call, cudaEvent_t event);

/** Reports a default @p stream, which cannot be destroyed. */
cudaError_t check_not_default(const struct call *call, cudaStream_t stream);

/** Marks a stream or an event as destroyed by @p call. */
void handle_destroyed(const struct call *call, struct handle *handle);

/** Marks every stream and event on the current device as destroyed by a reset. */
void handles_reset(const struct call *call);

/** Whether the program has used no stream but the legacy default one. */
bool streams_are_unused(void);

/** Says that the program has a call that could create a non-blocking stream, or may have. */
void streams_expect_non_blocking(void);

/** Whether that has been said. */
bool streams_may_be_non_blocking(void);

/** How many streams the program has created. */
int streams_made(void);

/** Puts the work of @p call in @p stream, which stream_find() has found. */
struct queued_work stream_enqueue(const struct call *call, cudaStream_t stream);

/** Remembers a wait for an event that has not been recorded. It is legal, and waits for nothing. */
void empty_wait_seen(const struct call *call);

/** Notes the latest such wait, which may be why a race happens. */
void note_empty_wait(struct finding *finding);

/** Reports an @p event that has no time. @p which is "first" or "second". */
cudaError_t check_can_be_timed(const struct call *call, const struct handle *event,
                               const char *which);

/** Reports @p event if its time was asked for too early, and the program never asked again. */
void event_check_timing(const struct handle *event);

/** Does so for every event. */
void events_check_at_exit(void);

#endif
