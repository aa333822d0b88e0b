#include "daemon/net/dispatch.h"

#include "common/system.h"
#include "daemon/net/greeting.h"
#include "daemon/space/frames.h"
#include "daemon/space/scene.h"
#include "daemon/space/shard.h"

#include <math.h>

// A peer that has been quiet may use this many seconds' worth of its quotas at once.
#define QUOTA_BURST_SECONDS 1.0

static void charge(double *paid, double now, size_t count, uint32_t rate) {
    *paid = fmax(*paid, now - QUOTA_BURST_SECONDS) + (double)count / rate;
}

static void answer_ping(const struct request *request) {
    if (request->connection->subscriber)
        frames_send_all(request->connection->subscriber);
    request_reply(request, NULL);
}

static void answer_query(const struct request *request) {
    struct connection *connection = request->connection;
    struct error error;
    struct space *space = connection->space ? connection->space : space_find(connection, "", &error);
    if (!space) {
        request_refuse(request, FAILURE_NOT_FOUND, "%s", error.text);
        return;
    }
    if (connection->shard)
        frames_introduce_bodies(connection->subscriber);
    struct failure failure;
    const void *result = scene_answer(space->scene, request->method, request->params, &failure);
    if (result)
        request_reply(request, result);
    else
        request_refuse(request, failure.code, "%s", failure.reason);
}

static void take_leave(const struct request *request) {
    struct connection *connection = request->connection;
    log_info("%s has left", connection_label(connection).text);
    shard_remove(connection->shard);
    connection_end(connection);
}

void dispatch_add_handlers(struct daemon *daemon) {
    daemon->handlers[METHOD_HELLO] = answer_hello;
    daemon->handlers[METHOD_PING] = answer_ping;
    daemon->handlers[METHOD_LEAVE] = take_leave;
    for (enum method method = 0; method < METHOD_UNKNOWN; method++)
        if (scene_answers(method))
            daemon->handlers[method] = answer_query;
}

static void continue_batch(struct connection *connection, double deadline) {
    if (shard_take_batch(connection->shard, connection->batch, connection->batch_is_finite, deadline))
        connection->batch = NULL;
}

static void begin_batch(struct connection *connection, const struct batch *batch, bool finite,
                        double deadline) {
    charge(&connection->commands_paid, connection->shard->heard, batch->commands.count + batch->reports.count,
           connection->daemon->settings.limits.command_rate);
    connection->batch = batch;
    connection->batch_is_finite = finite;
    continue_batch(connection, deadline);
}

// Pings and queries are answered after frames. If those are many, other peers get their turns in between.
static void call_handler(const struct request *request) {
    struct connection *connection = request->connection;
    bool ping = request->method == METHOD_PING;
    if (connection->subscriber && (ping || (connection->shard && scene_answers(request->method))))
        connection->frames_first = frames_of_births(connection->subscriber, ping);
    if (connection->frames_first > 0)
        connection->postponed = *request;
    else
        request->daemon->handlers[request->method](request);
}

static void continue_request(struct connection *connection) {
    frames_send_one(connection->subscriber);
    if (--connection->frames_first == 0)
        connection->daemon->handlers[connection->postponed.method](&connection->postponed);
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

static bool may_send(const struct connection *connection, const struct message *message,
                     enum failure_code *code, struct error *error) {
    *code = FAILURE_MALFORMED;
    if (message->kind == MESSAGE_RESPONSE)
        return fail(error, "a response came, and the daemon asks nothing");
    *code = FAILURE_DENIED;
    if (connection->role == ROLE_STRANGER && message->method != METHOD_HELLO)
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
    if (connection->role < method->role || (needs_shard && !connection->shard))
        return fail(error, "`%s` needs the role %s, and this connection has the role %s", method->name,
                    choice_label(role_choice(), method->role), choice_label(role_choice(), connection->role));
    *code = FAILURE_UNKNOWN_METHOD;
    return message->method == METHOD_BATCH || connection->daemon->handlers[message->method] ||
           fail(error, "this daemon does not take `%s`", method->name);
}

static void take_message(struct connection *connection, const struct message *message, double deadline) {
    struct request request = {connection->daemon, connection, connection->id, message->id, message->method};
    struct error error;
    enum failure_code code;
    if (!may_send(connection, message, &code, &error)) {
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
        begin_batch(connection, request.params, status == DECODE_OK, deadline);
    } else if (status == DECODE_NOT_FINITE) {
        refuse(&request, message, FAILURE_INVALID, "a number is not finite");
    } else {
        call_handler(&request);
    }
}

bool dispatch_next(struct connection *connection, double deadline) {
    if (connection->batch) {
        continue_batch(connection, deadline);
        return true;
    }
    if (connection->frames_first > 0) {
        continue_request(connection);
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
    connection->messages++;
    connection->daemon->counts.messages++;
    charge(&connection->messages_paid, now, 1, connection->daemon->settings.limits.message_rate);
    if (connection->shard)
        connection->shard->heard = now;
    take_message(connection, &message, deadline);
    return true;
}
