#include "client-component/link/session.h"

#include "client-component/follow/follow.h"
#include "client-component/follow/reports.h"
#include "client-component/mirror/carrying.h"
#include "client-component/mirror/entities.h"
#include "client-component/mirror/events.h"
#include "client-component/mirror/frames.h"
#include "client-component/mirror/joints.h"
#include "client-component/mirror/outbox.h"
#include "client-component/mirror/shards.h"
#include "client-component/mirror/supports.h"
#include "client-component/mirror/writes.h"
#include "client-component/mirror/zones.h"
#include "client-component/settings/settings.h"
#include "common/system.h"
#include "common/text.h"

// What every daemon allows by default, for the bodies that scripts make before it answers.
enum { ASSUMED_BODIES_LIMIT = 100000 };

// The daemon keeps events until it hears that they came. It need not hear at once.
#define EVENT_RECEIPT_SECONDS 0.1
#define COMPLAINT_SECONDS 5.0
#define IDLE_SECONDS 1.0

static struct {
    struct session_hooks hooks;
    struct welcome welcome;
    char release[64], map_path[TEXT_BYTES_LIMIT + 1];
    bool rebuilding, restating;
    ARRAY(struct command) restated; // From `restated_sealed` on, these wait for a batch.
    size_t restated_sealed;
    bool batch_due; // Even an empty one.
    struct move_budget budget;

    uint64_t events_seen, events_receipted;
    bool active; // Since the last tick.
    double active_at, receipted_at, next_complaint;
    double daemon_seconds, last_busy;
} session;

void session_start(struct session_hooks hooks) {
    session.hooks = hooks;
    record_init(welcome_schema(), &session.welcome);
    session.welcome.settings = settings()->physics;
    mirror_set_limit(ASSUMED_BODIES_LIMIT);
}

void session_stop(void) {
    outbox_stop();
    zones_stop();
    supports_stop();
    array_free(&session.restated);
    shards_stop();
    memset(&session, 0, sizeof session);
}

const struct welcome *session_welcome(void) {
    return &session.welcome;
}

double session_daemon_seconds(void) {
    return session.daemon_seconds;
}

bool session_hello(uint32_t id, byte_buffer *out) {
    uint32_t peers[SPACE_SHARDS_LIMIT];
    struct hello hello = {
        .version = PROTOCOL_VERSION,
        .role = ROLE_SHARD,
        .token = settings()->token,
        .name = settings()->name,
        .space = settings()->space,
        .identity = mirror_identity(),
        .epoch = outbox_is_open() ? session.welcome.epoch : 0,
        .events_seen = outbox_is_open() ? session.events_seen : 0,
        .peers = {peers, shards_peers(peers)},
        .paced = true,
    };
    return encode_request(out, id, METHOD_HELLO, &hello);
}

static bool check_welcome(const struct welcome *welcome, struct error *error) {
    if (welcome->version != PROTOCOL_VERSION)
        return fail(error, "it speaks protocol %u, not %d: install the same release of a3d at both ends",
                    (unsigned)welcome->version, PROTOCOL_VERSION);
    const struct physics_settings *physics = &welcome->settings;
    if (physics->rate < 1 || physics->rate > 100000 || physics->sync_error <= 0 ||
        physics->collision_speed < 0 || welcome->applied > INT64_MAX)
        return fail(error, "its greeting holds impossible numbers");
    return true;
}

static void keep_welcome(const struct welcome *welcome) {
    session.welcome = *welcome;
    mirror_set_limit(welcome->bodies_limit);
    mirror_set_vocabulary(welcome->properties, welcome->commands);
    session.welcome.release = text_escape(session.release, sizeof session.release, welcome->release);
    text_copy(session.map_path, sizeof session.map_path, welcome->map_path);
    session.welcome.map_path = session.map_path;
}

bool session_take_welcome(const struct welcome *welcome, byte_buffer *out, struct error *error) {
    if (!check_welcome(welcome, error))
        return false;
    bool other_map = welcome->map_checksum != session.welcome.map_checksum;
    keep_welcome(welcome);
    if (!welcome->resumed) {
        // With the outbox closed, destroying the entities logs nothing. The next tick makes them anew.
        outbox_abandon();
        entities_rebuild();
        carrying_rebuild();
        events_rebuild();
        supports_wake(other_map);
        if (!outbox_open(welcome->applied + 1))
            return fail(error, "the server is out of memory");
        mirror_rebuild();
        zones_rebuild();
    }
    session.hooks.connected(&session.welcome);
    follow_daemon_changed(welcome->streams);
    follow_link_changed(!welcome->resumed);
    if (welcome->resumed) {
        if (!outbox_resend(welcome->applied, out)) {
            outbox_abandon();
            return fail(error, "it cannot resume from batch %llu", (unsigned long long)welcome->applied);
        }
        entities_forget();
    } else {
        session.events_seen = session.events_receipted = 0;
        session.rebuilding = session.restating = session.batch_due = true;
        session.restated.count = session.restated_sealed = 0;
        session.last_busy = INFINITY;
    }
    frames_expect_listing(!welcome->resumed);
    return true;
}

// A daemon that complains in every frame must not fill the log.
static bool may_complain(void) {
    double now = system_now();
    if (now < session.next_complaint)
        return false;
    session.next_complaint = now + COMPLAINT_SECONDS;
    return true;
}

static void take_events(const struct frame *frame) {
    // After a cut, the daemon repeats those that it was not told had come.
    for (size_t i = 0; i < frame->events.count; i++) {
        if (frame->events_before + i >= session.events_seen) {
            session.events_seen = frame->events_before + i + 1;
            events_take(&frame->events.items[i]);
        }
    }
    if (frame->events_lost > 0)
        server_log(may_complain() ? SERVER_LOG_WARNING : SERVER_LOG_DEBUG,
                   "the daemon gave up %u events, because this server did not take them in time",
                   (unsigned)frame->events_lost);
}

bool session_take_frame(const struct frame *frame, struct error *error) {
    if (frame->applied > outbox_last_batch())
        return fail(error, "it claims to have applied a batch that was never sent");
    outbox_acknowledge(frame->applied);
    if (frame->shards.count > 0)
        shards_update(frame->shards.items, frame->shards.count);
    session.active |=
        frame->bodies.count + frame->motions.count + frame->moves.count + frame->orders.count > 0 ||
        frame->active > 0;
    frames_take_bodies(frame);
    entities_note_frame();
    session.hooks.frame(frame);
    follow_take_frame(frame, session.welcome.settings.rate);
    take_events(frame);

    if (frame->refusals.count > 0 && may_complain()) {
        char reason[256];
        server_log(SERVER_LOG_WARNING, "the daemon refused a write: %s",
                   text_escape(reason, sizeof reason, frame->refusals.items[0].reason));
    }
    session.daemon_seconds += clamp(frame->busy - session.last_busy, 0, 3600);
    session.last_busy = frame->busy;
    return true;
}

bool session_is_idle(double now) {
    return !session.active && now - session.active_at > IDLE_SECONDS;
}

bool session_is_rebuilding(void) {
    return session.rebuilding;
}

bool session_awaits_barrier(void) {
    return session.hooks.awaits_barrier();
}

void session_settle(uint64_t mark) {
    events_settle();
    session.hooks.settle(mark);
}

void session_tick(double now) {
    supports_tick(now);
    if (session.active)
        session.active_at = now;
    session.active = false;
    bool receipt_due = session.events_seen != session.events_receipted &&
                       now - session.receipted_at >= EVENT_RECEIPT_SECONDS;
    if (receipt_due)
        session.receipted_at = now;
    if (receipt_due || reports_are_due())
        session.batch_due = true;
}

static void keep_restated(void *context, const struct command *command) {
    (void)context;
    if (!array_try_push(&session.restated, *command))
        outbox_abandon();
}

// A rebuild is made a batch at a time, as the socket has room, so no tick pays for all of it.
static void fill_with_restated(struct batch *batch) {
    const struct command_sink sink = {keep_restated};
    if (session.restated_sealed == session.restated.count) {
        session.restated.count = session.restated_sealed = 0;
        while (session.restated.count < OUTBOX_BATCH_COMMANDS / 2 &&
               (session.hooks.restate(sink) || joints_restate_next(sink) || mirror_restate_next(sink)))
            continue;
    }
    size_t left = session.restated.count - session.restated_sealed;
    session.restating = left > 0;
    if (left == 0) {
        array_free(&session.restated);
        return;
    }
    batch->commands.items = &session.restated.items[session.restated_sealed];
    batch->commands.count = left < OUTBOX_BATCH_COMMANDS ? left : OUTBOX_BATCH_COMMANDS;
    session.restated_sealed += batch->commands.count;
}

bool session_seal(byte_buffer *out) {
    if ((outbox_waiting() == 0 && !session.batch_due) || !outbox_can_seal())
        return false;
    struct batch batch = {
        .events_seen = session.events_seen, .rebuilding = session.rebuilding, .budget = session.budget};
    if (session.restating)
        fill_with_restated(&batch);
    if (!outbox_is_open())
        return false;
    // A report must not get ahead of its body's creation.
    if (!session.restating && outbox_waiting() <= OUTBOX_BATCH_COMMANDS)
        reports_fill_batch(&batch);
    session.budget = batch.budget;
    outbox_seal(&batch, out);
    session.events_receipted = session.events_seen;
    session.rebuilding = batch.rebuilding;
    session.batch_due = session.restating;
    session.active = true;
    return true;
}
