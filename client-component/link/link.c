#include "client-component/link/link.h"

#include "client-component/follow/follow.h"
#include "client-component/link/private_daemon.h"
#include "client-component/link/wire.h"
#include "client-component/mirror/events.h"
#include "client-component/mirror/outbox.h"
#include "client-component/omp/server.h"
#include "client-component/settings/settings.h"
#include "common/system.h"
#include "common/text.h"

#include <string.h>

#define RETRY_SECONDS 0.1
#define REFUSED_RETRY_SECONDS 2.0
#define CONNECT_SECONDS 3.0
#define PING_SECONDS 1.0
#define IDLE_READ_SECONDS 0.1
#define SILENT_SECONDS 2.0    // A daemon that owes an answer and says nothing for this long counts as away,
#define HUNG_SECONDS 30.0     // and after this long as dead.
#define RECEIVE_SECONDS 0.005 // Of one tick. The rest of a flood waits.

// A second timeout this soon after the daemon came back means that it is slow rather than gone. Queries then
// fail until PROMPT_PINGS pings in a row have each taken less than PROMPT_SHARE of the timeout.
#define RELAPSE_SECONDS 5.0
#define PROMPT_SHARE 0.8
#define SLOW_COMPLAINT_SECONDS 60.0
#define SOON_PING_SECONDS 0.05 // Between pings that something waits for.

// No player is there yet while the first scripts load, and a query that failed then would cost them dearly.
#define FIRST_SCRIPTS_TIMEOUT 5.0

enum {
    REASON_SIZE = 512,
    PROMPT_PINGS = 5,
    UNSENT_BYTES_LIMIT = 1 << 18, // No batch is sealed while this much waits for the socket.
};

// A request that somebody waits for.
struct pending_call {
    uint32_t id;
    enum method method;
    void *result;
    bool answered, succeeded;
};

enum phase { PHASE_OFF, PHASE_WAITING, PHASE_CONNECTING, PHASE_GREETING, PHASE_OPEN };

static struct {
    enum phase phase;
    bool late; // An answer is overdue.
    bool up;
    bool told_up;   // As the callbacks have it.
    bool started;   // link_start() is over.
    bool ticked;    // The server runs.
    bool receiving; // No call may start: it would reuse the decoder under the message that is being taken.
    bool query_failed;
    bool reloading;     // The daemon has said that it is renewing the space.
    bool reload_untold; // Scripts hear of it once the link is up again.
    bool catching_up; // From the greeting until the daemon has all of the rebuild, and the mirror all of the
                      // space.
    int pings_to_prove; // While it is above 0, the daemon is too slow for queries.

    // The last ping. Its answer comes after the frames that hold all that the writes before it changed.
    struct {
        uint32_t id; // 0 once it is answered.
        uint64_t mark;
        double sent_at;
        bool is_barrier, overdue;
    } ping;

    uint32_t last_asked, last_answered;
    double retry_at, quiet_since, last_tick, next_idle_read, next_complaint;
    double relapse_until, next_slow_complaint;
    bool refused;                // The last connection ended in a way that is likely to repeat.
    char complaint[REASON_SIZE]; // The last reason that was logged since the link was up.
    char start_problem[REASON_SIZE];
} link;

static bool is_connected(void) {
    return link.phase == PHASE_GREETING || link.phase == PHASE_OPEN;
}

static bool is_private(void) {
    return !settings()->daemon[0];
}

static const char *address(void) {
    return is_private() ? ADDRESS_PRIVATE : settings()->daemon;
}

static void review_up(void) {
    bool up = link.phase == PHASE_OPEN && !link.late && !link.catching_up;
    if (link.told_up != up && link.started && !link.reloading)
        events_connection_changed(up);
    if (!link.reloading)
        link.told_up = up;
    if (!link.up && up && link.reload_untold) {
        link.reload_untold = false;
        events_reloaded(true);
    }
    link.up = up;
}

static void log_outage(const char *reason) {
    char escaped[REASON_SIZE];
    text_escape(escaped, sizeof escaped, reason);
    // An outage is logged once. A refusal during it is logged too, unless it repeats the last.
    if (link.complaint[0] && (!link.refused || strcmp(escaped, link.complaint) == 0))
        return;
    text_copy(link.complaint, sizeof link.complaint, escaped);
    server_log(SERVER_LOG_ERROR, "%s the daemon at %s: %s; physics waits for it",
               link.up ? "lost" : "cannot use", address(), escaped);
}

// Gives false, for `return drop(...)`.
static bool drop(const char *reason, bool refused) {
    bool was_open = link.phase == PHASE_OPEN;
    link.refused = refused;
    // Ordinary while the daemon starts; and a private one that cannot start says why by itself.
    if (refused || (!link.reloading && (was_open || (link.started && !is_private()))))
        log_outage(reason);
    wire_close();
    link.phase = PHASE_WAITING;
    link.retry_at = system_now() + (refused                           ? REFUSED_RETRY_SECONDS
                                    : link.started && !link.reloading ? RETRY_SECONDS
                                                                      : 0);
    link.late = false;
    link.ping.id = 0;
    link.pings_to_prove = 0;
    link.relapse_until = 0;
    review_up();
    if (was_open)
        follow_link_changed(false);
    return false;
}

// The link is down until the last request is answered.
static void set_late(double waited) {
    if (link.up)
        server_log(SERVER_LOG_WARNING, "the daemon has not answered for %.0f ms; queries fail until it does",
                   waited * 1000);
    link.late = true;
    review_up();
}

static void take_timeout(double timeout, double now) {
    if (now >= link.relapse_until) {
        set_late(timeout);
        return;
    }
    link.pings_to_prove = PROMPT_PINGS;
    if (now >= link.next_slow_complaint) {
        link.next_slow_complaint = now + SLOW_COMPLAINT_SECONDS;
        server_log(SERVER_LOG_WARNING,
                   "the daemon keeps taking over %.0f ms to answer, so queries that need it fail until it is "
                   "faster; "
                   "raise a3d.timeout in config.json if it is far away",
                   timeout * 1000);
    }
}

static void take_ping(void) {
    link.ping.id = 0;
    if (link.pings_to_prove > 0)
        link.pings_to_prove = link.ping.overdue ? PROMPT_PINGS : link.pings_to_prove - 1;
    if (link.ping.is_barrier) {
        session_settle(link.ping.mark);
        link.catching_up = false;
    }
}

static bool read_payload(const struct schema *schema, void *record) {
    struct error error;
    enum decode_status status = decoder_read(wire_decoder(), schema, record, &error);
    if (status == DECODE_OK)
        return true;
    return drop(status == DECODE_NOT_FINITE ? "it sent a number that is not finite" : error.text, true);
}

static bool take_refusal(void) {
    struct failure failure;
    if (!read_payload(failure_schema(), &failure))
        return false;
    struct error error;
    const char *advice = failure.code == FAILURE_VERSION  ? " (install the same release of a3d at both ends)"
                         : failure.code == FAILURE_DENIED ? " (check a3d.token and a3d.space)"
                                                          : "";
    error_set(&error, "%.300s%s", failure.reason, advice);
    // The batches that it choked on must not be sent again.
    bool choked = failure.code == FAILURE_MALFORMED || failure.code == FAILURE_INVALID;
    if (choked)
        outbox_abandon();
    return drop(error.text, choked || link.phase == PHASE_GREETING);
}

static bool take_welcome(void) {
    struct welcome welcome;
    struct error error;
    if (!read_payload(welcome_schema(), &welcome))
        return false;
    link.phase = PHASE_OPEN;
    if (!session_take_welcome(&welcome, wire_output(), &error))
        return drop(error.text, true);
    private_daemon_answered();
    server_log(SERVER_LOG_INFO, "%s a3dd %s at %s", welcome.resumed ? "resumed with" : "connected to",
               session_welcome()->release, address());
    link.complaint[0] = '\0';
    link.catching_up = true;
    return true;
}

static bool take_call_failure(const struct pending_call *call) {
    struct failure failure;
    if (!read_payload(failure_schema(), &failure))
        return false;
    char reason[REASON_SIZE];
    if (system_now() >= link.next_complaint) {
        link.next_complaint = system_now() + SILENT_SECONDS;
        server_log(SERVER_LOG_WARNING, "the daemon refused a request%s%s: %s", call ? " for " : "",
                   call ? method_info(call->method)->name : "",
                   text_escape(reason, sizeof reason, failure.reason));
    }
    return true;
}

static bool take_response(const struct message *message, struct pending_call *call) {
    link.last_answered = message->id;
    if (link.phase == PHASE_GREETING)
        return message->failed ? take_refusal() : take_welcome();
    if (link.late && message->id == link.last_asked) {
        server_log(SERVER_LOG_INFO, "the daemon answers again");
        link.late = false;
        link.relapse_until = system_now() + RELAPSE_SECONDS;
    }
    if (link.ping.id && message->id == link.ping.id)
        take_ping();
    review_up();
    if (!call || call->id != message->id)
        return !message->failed || take_call_failure(NULL);
    call->answered = true;
    if (message->failed)
        return take_call_failure(call);
    // An answer that is not finite fails only the call, since a script's odd question can cause it.
    struct error error;
    struct nothing nothing;
    enum decode_status status = decoder_read(wire_decoder(), method_info(call->method)->result(),
                                             call->result ? call->result : &nothing, &error);
    call->succeeded = status == DECODE_OK;
    return status != DECODE_BAD || drop(error.text, true);
}

static bool take_frame(void) {
    struct frame frame;
    struct error error;
    if (!read_payload(frame_schema(), &frame))
        return false;
    return session_take_frame(&frame, &error) || drop(error.text, true);
}

static bool take_reloaded(void) {
    struct reload_report report;
    if (!read_payload(reload_report_schema(), &report))
        return false;
    if (report.new_map || report.new_models) {
        link.reloading = link.reload_untold = true;
        return drop("it has taken a new map or models.json", false);
    }
    char reason[REASON_SIZE];
    // A private daemon's own line is in this log already.
    if (*report.refusal && !is_private())
        server_log(SERVER_LOG_ERROR, "the daemon keeps its old map and models: %s",
                   text_escape(reason, sizeof reason, report.refusal));
    events_reloaded(!*report.refusal);
    return true;
}

// An abandoned outbox has lost writes, which the next frame would undo. So the space must be rebuilt.
static bool check_outbox(void) {
    return link.phase != PHASE_OPEN || outbox_is_open() ||
           drop("too many writes waited for it, so the space is built again", false);
}

// Takes the whole messages that have arrived, and stops at the answer to `call`. False if the link is lost.
static bool take_messages(struct pending_call *call) {
    struct message message;
    struct error error;
    bool alive = true;
    link.receiving = true;
    while (alive && !(call && call->answered) && (alive = check_outbox())) {
        enum decode_status status = decoder_next(wire_decoder(), &message, &error);
        if (status == DECODE_MORE)
            break;
        if (status != DECODE_OK)
            alive = drop(error.text, true);
        else if (message.kind == MESSAGE_RESPONSE)
            alive = take_response(&message, call);
        else if (message.method == METHOD_GOODBYE)
            alive = take_refusal();
        else if (message.method == METHOD_FRAME && link.phase == PHASE_OPEN)
            alive = take_frame();
        else if (message.method == METHOD_RELOADED && link.phase == PHASE_OPEN)
            alive = take_reloaded();
    }
    link.receiving = false;
    return alive;
}

// Reads the socket too. `call` may be NULL.
static bool read_messages(struct pending_call *call, double now) {
    struct error error;
    bool more = true;
    // What followed the answer to the last call.
    if (decoder_pending(wire_decoder()) > 0 && !take_messages(call))
        return false;
    while (more && !(call && call->answered)) {
        enum socket_status status = wire_receive(&more, &error);
        if (status != SOCKET_OK)
            return status == SOCKET_AGAIN || drop(error.text, false);
        link.quiet_since = now;
        if (!take_messages(call))
            return false;
        more = more && system_now() < now + RECEIVE_SECONDS;
    }
    return true;
}

static void seal_batches(void) {
    while (link.phase == PHASE_OPEN && wire_unsent() < UNSENT_BYTES_LIMIT && session_seal(wire_output()))
        continue;
}

// Sends what the socket takes, and says whether that was anything.
static bool flush(void) {
    struct error error;
    enum socket_status status = wire_send(&error);
    // The daemon's last words say more than the broken pipe.
    if (status == SOCKET_FAILED && read_messages(NULL, system_now()))
        drop(error.text, false);
    return status == SOCKET_OK;
}

bool link_post(enum method method, const void *params) {
    if (link.phase != PHASE_OPEN || !encode_request(wire_output(), link.last_asked + 1, method, params))
        return false;
    if (link.last_asked++ == link.last_answered)
        link.quiet_since = system_now();
    if (method == METHOD_PING)
        link.ping = (__typeof__(link.ping)){link.last_asked, outbox_sealed_mark(), system_now(),
                                            !session_is_rebuilding()};
    return true;
}

static void try_to_connect(double now) {
    struct error error;
    if (link.phase == PHASE_WAITING)
        link.quiet_since = now;
    link.phase = PHASE_CONNECTING;
    enum socket_status status = wire_connect(now, &error);
    if (status == SOCKET_FAILED) {
        // link_start() logs the last of these if its wait is in vain.
        if (!link.started)
            text_copy(link.start_problem, sizeof link.start_problem, error.text);
        drop(error.text, false);
    } else if (status == SOCKET_AGAIN) {
        if (now - link.quiet_since > CONNECT_SECONDS)
            drop("it does not accept the connection", false);
    } else if (session_hello(++link.last_asked, wire_output())) {
        link.phase = PHASE_GREETING;
        flush();
    } else {
        drop("the server is out of memory", true);
    }
}

static void watch_silence(double now) {
    double silence = now - link.quiet_since;
    if (link.last_answered == link.last_asked)
        return;
    link.ping.overdue |= now - link.ping.sent_at > PROMPT_SHARE * settings()->timeout;
    if (link.phase == PHASE_OPEN && silence > max_of(SILENT_SECONDS, settings()->timeout) && !link.late) {
        set_late(silence);
    } else if (silence > HUNG_SECONDS + settings()->timeout) {
        // One that has yet to greet us may be baking its map.
        if (link.phase == PHASE_OPEN)
            private_daemon_kill();
        drop("it has stopped answering", false);
    }
}

static void advance(double now) {
    if (is_private())
        private_daemon_tick(now, link.phase != PHASE_OPEN);
    if (link.phase == PHASE_CONNECTING || (link.phase == PHASE_WAITING && now >= link.retry_at))
        try_to_connect(now);
    if (is_connected() && read_messages(NULL, now))
        watch_silence(now);
}

// A space of ordinary size is rebuilt within the time that a query may take, so scripts see no outage.
static void await_renewed_space(void) {
    double deadline = system_now() + settings()->timeout;
    for (double now; !link.up && !link.refused && (now = system_now()) < deadline;) {
        link_send(now);
        if (is_connected())
            wire_wait(min_of(deadline, now + RECEIVE_SECONDS));
        else
            system_sleep(0.001);
        advance(system_now());
    }
    link.reloading = false;
    review_up();
}

void link_receive(double now) {
    // While the server itself stood still, the daemon may have had nothing to answer.
    if (now - link.last_tick > PING_SECONDS)
        link.quiet_since = now;
    link.last_tick = now;
    link.ticked = true;
    // A private space in which nothing moves has no news, unless a3dctl makes some.
    if (now < link.next_idle_read && !settings()->space[0] && link_is_idle(now))
        return;
    link.next_idle_read = now + IDLE_READ_SECONDS;
    if (link.phase != PHASE_OFF)
        advance(now);
    if (link.reloading)
        await_renewed_space();
}

// Also while frames arrive, since the daemon too must hear that we are alive.
static bool is_ping_due(double now) {
    bool awaited = !session_is_rebuilding() && (link.pings_to_prove > 0 || session_awaits_barrier());
    if (link.catching_up && !session_is_rebuilding() && !(link.ping.id && link.ping.is_barrier))
        return true;
    return link.last_answered == link.last_asked &&
           now - link.ping.sent_at >= (awaited ? SOON_PING_SECONDS : PING_SECONDS);
}

void link_send(double now) {
    if (!is_connected() || !check_outbox())
        return;
    if (link.phase == PHASE_OPEN && !link.late) {
        session_tick(now);
        seal_batches();
        if (outbox_is_open() && is_ping_due(now))
            link_post(METHOD_PING, NULL);
    }
    flush();
}

static bool can_ask(void) {
    if (link.receiving)
        return false;
    // The overdue answer may have come since the last tick.
    if (link.late) {
        flush();
        if (link.late)
            read_messages(NULL, system_now());
    }
    return link_answers() && check_outbox();
}

void link_start(void) {
    struct error error;
    if (!wire_start(address(), &error)) {
        char escaped[sizeof error.text];
        server_log(SERVER_LOG_ERROR,
                   "config.json: the setting `daemon` cannot be used, so physics is off: %s",
                   text_escape(escaped, sizeof escaped, error.text));
        return;
    }
    link.phase = PHASE_WAITING;
    text_copy(link.start_problem, sizeof link.start_problem, "it has not answered yet");
    double deadline = system_now() + settings()->start_wait;
    for (advance(system_now()); !link.up && !link.refused && system_now() < deadline; advance(system_now())) {
        if (private_daemon_has_failed() && link.phase == PHASE_WAITING)
            break;
        link_send(system_now());
        system_sleep(0.002);
    }
    if (!link.up && !private_daemon_has_failed())
        log_outage(link.phase == PHASE_WAITING ? link.start_problem : "it has not answered yet");
    if (is_private())
        private_daemon_tick(system_now(), false);
    link.started = true;
}

void link_stop(void) {
    if (link.phase == PHASE_OPEN && encode_notice(wire_output(), METHOD_LEAVE, NULL)) {
        struct error error;
        double deadline = system_now() + (link.up ? settings()->timeout : 0);
        while (wire_send(&error) != SOCKET_FAILED && wire_unsent() > 0 && system_now() < deadline)
            system_sleep(0.001);
    }
    wire_stop();
    private_daemon_stop();
    memset(&link, 0, sizeof link);
}

bool link_is_up(void) {
    return link.up;
}

bool link_answers(void) {
    return link.up && link.pings_to_prove == 0;
}

bool link_is_idle(double now) {
    return link_answers() && session_is_idle(now) && !session_awaits_barrier();
}

static double patience(void) {
    return max_of(settings()->timeout, link.ticked ? 0 : FIRST_SCRIPTS_TIMEOUT);
}

double link_deadline(void) {
    return system_now() + patience();
}

static bool ask(double deadline, enum method method, const void *params, void *result) {
    if (!can_ask())
        return false;
    struct pending_call call = {.method = method, .result = result};
    double timeout = patience();
    bool posted = false;
    while (link_answers()) {
        seal_batches();
        if (!posted && outbox_waiting() == 0) {
            if (!outbox_is_open() || !link_post(method, params))
                return false;
            posted = true;
            call.id = link.last_asked;
        }
        // The timeout is for silence, not for the time that a long run of writes takes to go out.
        bool backlog = !posted || wire_unsent() > UNSENT_BYTES_LIMIT / 4;
        if (flush() && backlog) {
            deadline = system_now() + timeout;
            if (wire_unsent() == 0 && !posted)
                continue;
        }
        if (!link.up)
            break;
        wire_wait(deadline);
        double now = system_now();
        if (!read_messages(posted ? &call : NULL, now) || call.answered)
            return call.succeeded;
        if (now >= deadline) {
            if (!posted)
                link_post(METHOD_PING, NULL);
            take_timeout(timeout, now);
        }
    }
    return false;
}

bool link_call_by(double deadline, enum method method, const void *params, void *result) {
    link.query_failed = !ask(deadline, method, params, result);
    return !link.query_failed;
}

bool link_call(enum method method, const void *params, void *result) {
    return link_call_by(link_deadline(), method, params, result);
}

void link_make_room(void) {
    if (link.up && outbox_is_crowded())
        ask(link_deadline(), METHOD_PING, NULL, NULL);
}

void link_set_query_failed(bool failed) {
    link.query_failed = failed;
}

bool link_query_failed(void) {
    return link.query_failed;
}
