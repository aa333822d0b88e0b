// The requests that a native waits for.
#include "client-component/link/link_internal.h"
#include "client-component/link/wire.h"
#include "client-component/mirror/outbox.h"
#include "client-component/settings.h"
#include "common/system.h"

// No player is there yet while the first scripts load, and a query that failed then would cost them dearly.
#define FIRST_SCRIPTS_TIMEOUT 5.0

static bool query_failed;

static bool ask(enum method method, const void *params, void *result) {
    if (!link_can_ask())
        return false;
    struct call call = {.method = method, .result = result};
    double timeout =
        link_has_ticked() ? settings()->timeout : max_of(settings()->timeout, FIRST_SCRIPTS_TIMEOUT);
    double deadline = system_now() + timeout;
    bool posted = false;
    while (link_is_up()) {
        link_seal();
        if (!posted && outbox_waiting() == 0) {
            if (!outbox_is_open() || !link_post(method, params))
                return false;
            posted = true;
            call.id = link_last_request();
        }
        // The timeout is for silence, not for the time that a long run of writes takes to go out.
        bool backlog = !posted || wire_unsent() > UNSENT_BYTES_LIMIT / 4;
        if (link_write() && backlog) {
            deadline = system_now() + timeout;
            if (wire_unsent() == 0 && !posted)
                continue;
        }
        if (!link_is_up())
            break;
        wire_wait(deadline);
        double now = system_now();
        if (!link_read(posted ? &call : NULL, now) || call.answered)
            return call.succeeded;
        if (now >= deadline) {
            if (!posted)
                link_post(METHOD_PING, NULL);
            link_set_late(timeout);
        }
    }
    return false;
}

bool link_call(enum method method, const void *params, void *result) {
    query_failed = !ask(method, params, result);
    return !query_failed;
}

void link_make_room(void) {
    if (link_is_up() && outbox_is_crowded())
        ask(METHOD_PING, NULL, NULL);
}

void link_set_query_failed(bool failed) {
    query_failed = failed;
}

bool link_query_failed(void) {
    return query_failed;
}
