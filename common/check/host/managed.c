#include "check/host/managed.h"

#include "check/device/device.h"
#include "check/order/races.h"

// Counted for the whole program, since allocations share pages and reuse them.
enum { MOST_RETURNS = 6 };

static bool is_guarding, has_stopped;
static int returns;

bool managed_ask_to_guard(void) {
    is_guarding = !has_stopped;
    return is_guarding;
}

void managed_note_return(void) {
    if (is_guarding && !device->is_virtual && ++returns == MOST_RETURNS)
        managed_stop_guarding();
}

void managed_note_wait(void) {
    managed_note_return();
    is_guarding = false;
}

void managed_stop_guarding(void) {
    if (device->is_virtual || has_stopped)
        return;
    has_stopped = true;
    is_guarding = false;
    host_protect_afresh();
}
