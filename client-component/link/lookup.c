#include "client-component/link/lookup.h"

#include "client-component/link/thread.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

// A name is looked up again while its host cannot be reached, since a container that restarts gets a new
// address.
#define AGAIN_SECONDS 1.0
#define SLOW_SECONDS 1.0 // After this long with no answer, the owner is told.

// The thread's until it is done.
static struct {
    struct address address;
    struct route route;
    struct error error;
    bool found;
    atomic_bool busy;
} job;

static struct {
    struct address address;
    struct route route;
    struct error failure; // Of the last look-up.
    struct thread *thread;
    bool routed, waiting;
    double began;
} lookup;

bool lookup_start(const char *address, struct error *error) {
    lookup.began = -INFINITY;
    if (!address_parse(&lookup.address, address, error))
        return false;
    return lookup.address.kind == ADDRESS_TCP ||
           (lookup.routed = socket_resolve(&lookup.route, &lookup.address, error));
}

void lookup_stop(void) {
    if (lookup.thread)
        (job.busy ? thread_abandon : thread_join)(lookup.thread);
    memset(&lookup, 0, sizeof lookup);
}

static void run_job(void *context) {
    (void)context;
    job.found = socket_resolve(&job.route, &job.address, &job.error);
    job.busy = false;
}

static void begin(double now) {
    lookup.began = now;
    lookup.waiting = true;
    job.busy = true;
    job.address = lookup.address;
    lookup.thread = thread_start(run_job, NULL);
    if (!lookup.thread)
        run_job(NULL);
}

static void finish(void) {
    if (lookup.thread)
        thread_join(lookup.thread);
    lookup.thread = NULL;
    lookup.waiting = false;
    lookup.routed |= job.found;
    if (job.found)
        lookup.route = job.route;
    else
        lookup.failure = job.error;
}

enum socket_status lookup_route(double now, const struct route **route, struct error *error) {
    if (lookup.waiting && !job.busy)
        finish();
    else if (lookup.address.kind == ADDRESS_TCP && !job.busy && now - lookup.began > AGAIN_SECONDS)
        begin(now);
    *route = &lookup.route;
    if (lookup.routed)
        return SOCKET_OK;
    if (!lookup.failure.text[0] && now - lookup.began < SLOW_SECONDS)
        return SOCKET_AGAIN;
    error_set(error, "%s", lookup.failure.text[0] ? lookup.failure.text : "the name server has not answered");
    return SOCKET_FAILED;
}
