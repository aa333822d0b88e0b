#include "daemon/dispatch.h"

#include "common/system.h"
#include "daemon/greeting.h"
#include "daemon/inspect/inspect.h"
#include "daemon/query/routes.h"
#include "daemon/query/walk.h"
#include "daemon/space/frames.h"
#include "daemon/space/observers.h"
#include "daemon/space/shard.h"

// A peer, and the message that it has half done. Such a message stays in the decoder.
struct session {
    struct space_peer peer;
    const struct batch *batch;
    bool batch_is_finite;
    struct request request; // If the peer is to `retry`, and there is no batch.
};

static void answer_ping(const struct request *request) {
    struct space_peer *peer = peer_of(request->connection);
    if (!peer->subscriber || frames_catch_up(peer->subscriber, peer->progress++ == 0))
        request_reply(request, NULL);
    else
        peer_retry(peer, 0);
}

static void take_leave(const struct request *request) {
    log_info("%s has left", connection_label(request->connection).text);
    shard_remove(peer_of(request->connection)->shard);
    connection_end(request->connection);
}

static void answer_reload(const struct request *request) {
    reload_serve(&((struct dispatcher *)request->network->context)->reloader, request);
}

static void answer_route(const struct request *request) {
    routes_serve(&((struct dispatcher *)request->network->context)->routes, request);
}

// Besides batches and queries. A handler is called once the peer's role and the params are checked.
static const struct {
    request_handler *plain;
    space_handler *in_space;
} handlers[METHOD_UNKNOWN] = {
    [METHOD_HELLO] = {answer_hello},
    [METHOD_PING] = {answer_ping},
    [METHOD_LEAVE] = {take_leave},
    [METHOD_RELOAD] = {answer_reload},
    [METHOD_ROUTE] = {answer_route},
    [METHOD_NEAREST_BY_ROUTE] = {answer_route},
    [METHOD_PATH_POINT] = {answer_route},
    [METHOD_STATUS] = {handle_status},
    [METHOD_WATCH] = {handle_watch},
    [METHOD_READ_MAP] = {handle_read_map},
    [METHOD_STOP_RECORDING] = {handle_stop_recording},
    [METHOD_FIND_BODIES] = {.in_space = handle_find_bodies},
    [METHOD_FIND_JOINTS] = {.in_space = handle_find_joints},
    [METHOD_JOINT_LOAD] = {.in_space = handle_joint_load},
    [METHOD_INSPECT] = {.in_space = handle_inspect},
    [METHOD_CONTACTS] = {.in_space = handle_contacts},
    [METHOD_EXPLAIN_RAY] = {.in_space = handle_explain_ray},
    [METHOD_READ_MODEL] = {.in_space = handle_read_model},
    [METHOD_SPAWN] = {.in_space = handle_spawn},
    [METHOD_WRITE] = {.in_space = handle_write},
    [METHOD_PACE] = {.in_space = handle_pace},
    [METHOD_RECORD] = {.in_space = handle_record},
    [METHOD_WALK_READY] = {handle_walk_ready},
    [METHOD_WALK_NEAREST] = {.in_space = handle_walk_question},
    [METHOD_WALK_RANDOM] = {.in_space = handle_walk_question},
    [METHOD_WALK_RAY] = {.in_space = handle_walk_question},
    [METHOD_WALK_PATH] = {.in_space = handle_walk_question},
    [METHOD_WALK_VIEW] = {.in_space = handle_walk_view},
    [METHOD_VIEWERS] = {.in_space = handle_viewers},
};

static void call_handler(const struct request *request) {
    struct space *space = peer_of(request->connection)->space;
    if (query_is_method(request->method))
        query_serve(&((struct dispatcher *)request->network->context)->query, request);
    else if (handlers[request->method].plain)
        handlers[request->method].plain(request);
    else if (space)
        handlers[request->method].in_space(request, space);
    else
        request_refuse(request, FAILURE_NOT_FOUND, "the space has closed, or none was picked with `watch`");
}

static void continue_batch(struct session *session) {
    if (shard_take_batch(session->peer.shard, session->batch, session->batch_is_finite))
        session->batch = NULL;
}

static void begin_batch(struct session *session, const struct batch *batch, bool finite) {
    connection_charge(&session->peer.connection, session->peer.shard->heard, 0,
                      batch->commands.count + batch->reports.count + batch->viewers.count +
                          batch->shown.count);
    session->batch = batch;
    session->batch_is_finite = finite;
    // Decoding a long one has used up the turn.
    if (batch->commands.count < BATCH_COMMANDS_LIMIT / 4)
        continue_batch(session);
}

// A notification has no response to carry a refusal, so it ends the connection.
static void refuse(const struct request *request, const struct message *message, enum failure_code code,
                   const char *reason) {
    if (message->kind == MESSAGE_REQUEST)
        request_refuse(request, code, "%s", reason);
    if (message->kind != MESSAGE_REQUEST || code == FAILURE_MALFORMED ||
        request->connection->role == ROLE_STRANGER)
        connection_dismiss(request->connection, code, "%s", reason);
}

static bool may_send(const struct space_peer *peer, const struct message *message, enum failure_code *code,
                     struct error *error) {
    enum role role = peer->connection.role;
    *code = FAILURE_MALFORMED;
    if (message->kind == MESSAGE_RESPONSE)
        return fail(error, "a response came, and the daemon asks nothing");
    *code = FAILURE_DENIED;
    if (role == ROLE_STRANGER && message->method != METHOD_HELLO)
        return fail(error, "the first message must be the request `hello`");
    *code = FAILURE_UNKNOWN_METHOD;
    if (message->method == METHOD_UNKNOWN)
        return fail(error, "a3dd " A3D_VERSION " has no such method");

    const struct method_info *method = method_info(message->method);
    *code = FAILURE_MALFORMED;
    if ((message->kind == MESSAGE_REQUEST) != (method->result != NULL))
        return fail(error, "`%s` is a %s", method->name, method->result ? "request" : "notification");
    *code = FAILURE_DENIED;
    bool needs_shard = message->method == METHOD_BATCH || message->method == METHOD_LEAVE;
    if (!role_includes(role, method->role) || (needs_shard && !peer->shard))
        return fail(error, "`%s` needs the role %s, and this connection has the role %s", method->name,
                    choice_label(role_choice(), method->role), choice_label(role_choice(), role));
    *code = FAILURE_UNKNOWN_METHOD;
    return message->method == METHOD_BATCH || query_is_method(message->method) ||
           handlers[message->method].plain || handlers[message->method].in_space ||
           fail(error, "this daemon does not take `%s`", method->name);
}

static void begin_message(struct session *session, const struct message *message) {
    struct connection *connection = &session->peer.connection;
    struct request request = {connection->network, connection, connection->id, message->id, message->method};
    struct error error;
    enum failure_code code;
    if (!may_send(&session->peer, message, &code, &error)) {
        // A later release may send notifications that this one can do without.
        if (code != FAILURE_UNKNOWN_METHOD || message->kind == MESSAGE_REQUEST)
            refuse(&request, message, code, error.text);
        return;
    }
    const struct method_info *method = method_info(message->method);
    enum decode_status status =
        decoder_read_any(connection->decoder, method->params(), &request.params, &error);
    if (status == DECODE_BAD) {
        error_set(&error, "a bad `%s`: %s", method->name, error.text);
        refuse(&request, message, FAILURE_MALFORMED, error.text);
    } else if (message->method == METHOD_BATCH) {
        begin_batch(session, request.params, status == DECODE_OK);
    } else if (status == DECODE_NOT_FINITE) {
        refuse(&request, message, FAILURE_INVALID, "a number is not finite");
    } else {
        session->request = request;
        session->peer.progress = 0;
        call_handler(&request);
    }
}

static bool take_message(struct connection *connection) {
    struct session *session = (struct session *)connection;
    bool retry = session->peer.retry;
    session->peer.retry = false;
    if (session->peer.answer.count > 0 || session->batch || retry) {
        if (session->batch)
            continue_batch(session);
        else if (retry)
            call_handler(&session->request);
        else
            query_continue_answer(&session->peer);
        return true;
    }
    struct message message;
    struct error error;
    enum decode_status status = decoder_next(connection->decoder, &message, &error);
    if (status == DECODE_MORE)
        return false;
    if (status != DECODE_OK) {
        connection_dismiss(connection, FAILURE_MALFORMED, "a bad message: %s", error.text);
        return true;
    }
    double now = system_now();
    connection_charge(connection, now, 1, 0);
    if (session->peer.shard)
        session->peer.shard->heard = now;
    begin_message(session, &message);
    return true;
}

static struct connection *allocate_session(void *dispatcher) {
    struct session *session = allocate(1, sizeof *session);
    session->peer.spaces = ((struct dispatcher *)dispatcher)->spaces;
    return &session->peer.connection;
}

static bool is_blocked(struct connection *connection) {
    const struct session *session = (struct session *)connection;
    const struct space_peer *peer = &session->peer;
    const struct shard *shard = peer->shard;
    if (peer->held)
        return true;
    if (peer->space && peer->space->lent) {
        // A shard that is alone waits only for itself.
        peer->space->lend_contended |= peer->space->shards.count > 1 || !shard || !session->batch;
        return true;
    }
    if (peer->retry && peer->retry_at > system_now()) {
        connection_wake_at(connection, peer->retry_at);
        return true;
    }
    if (!shard)
        return false;
    // A shard's own writes lengthen its list of destroyed bodies, and only frames shorten it.
    return shard->queued_bytes >= QUEUED_BYTES_LIMIT ||
           (!session->batch && connection->writing.count > 0 &&
            shard->subscriber->feed.dirty.lanes[LANE_PROMPT].destroyed.count >= SPACE_BODIES_LIMIT);
}

static void offer_frame(struct connection *connection) {
    if (peer_of(connection)->subscriber)
        frames_offer(peer_of(connection)->subscriber);
}

static void on_drained(struct connection *connection) {
    observer_report_gap(peer_of(connection));
}

static void on_ended(struct connection *connection) {
    struct space_peer *peer = peer_of(connection);
    array_free(&peer->answer);
    if (peer->recorder)
        recorder_lose_peer(peer->recorder);
    if (peer->shard)
        shard_disconnect(peer->shard);
    else
        observer_leave(peer);
}

const struct connection_callbacks dispatch_callbacks = {allocate_session, is_blocked, take_message,
                                                        offer_frame,      on_drained, on_ended};
