#include "daemon/net/greeting.h"

#include "common/text.h"
#include "daemon/space/shard.h"

#include <string.h>

static bool may_enter(const struct token *token, const char *shared_space) {
    if (!token || token->every_space)
        return true;
    for (size_t index = 0; index < token->spaces.count; index++)
        if (strcmp(token->spaces.items[index].text, shared_space) == 0)
            return true;
    return false;
}

bool token_may_see(const struct token *token, const struct space *space) {
    // A private space has no name that a token could list.
    return may_enter(token, space->shared ? space->name.text : "");
}

bool connection_may_see(const struct connection *connection, const struct space *space) {
    return connection->shard ? space == connection->space : token_may_see(connection->token, space);
}

static bool authorise(struct connection *connection, const struct hello *hello, struct error *error) {
    enum role granted = connection->local_role;
    // A local peer needs no token, so one that it sends counts only if it needs more than its socket grants.
    if (hello->role > granted && *hello->token) {
        connection->token = settings_find_token(&connection->daemon->settings, hello->token);
        if (!connection->token)
            return fail(error, "the token is wrong");
        granted = connection->token->role;
    }
    if (granted == ROLE_STRANGER)
        return fail(error, "this listener needs a token");
    if (hello->role > granted)
        return fail(error, "%s grants only the role %s, not %s",
                    connection->token ? "the token" : "the socket", choice_label(role_choice(), granted),
                    choice_label(role_choice(), hello->role));
    if (hello->role == ROLE_SHARD && *hello->space && !may_enter(connection->token, hello->space))
        return fail(error, "the token may not enter the space \"%s\"", hello->space);
    return true;
}

static bool is_well_formed(const struct hello *hello, struct error *error) {
    if (hello->role < ROLE_OBSERVER || hello->role > ROLE_ADMIN)
        return fail(error, "the role must be observer, shard or admin");
    if (strlen(hello->name) > NAME_BYTES_LIMIT || strlen(hello->space) > NAME_BYTES_LIMIT)
        return fail(error, "the name of a shard or a space may have at most %d bytes", NAME_BYTES_LIMIT);
    if (hello->role == ROLE_SHARD && hello->identity == DAEMON_IDENTITY)
        return fail(error, "a shard's identity may not be 0");
    return true;
}

static bool has_room(const struct daemon *daemon, const struct hello *hello, struct error *error) {
    size_t count = 0, limit = daemon->settings.limits.connections;
    for (size_t index = 0; index < daemon->connections.count; index++) {
        const struct connection *other = daemon->connections.items[index];
        bool replaced = hello->role == ROLE_SHARD && other->shard &&
                        other->shard->identity == hello->identity && other->shard->epoch == hello->epoch;
        count += other->role != ROLE_STRANGER && connection_is_open(other) && !replaced;
    }
    return count < limit + (hello->role == ROLE_ADMIN ? SPARE_ADMIN_CONNECTIONS : 0) ||
           fail(error, "the daemon already has its limit of %zu connections; see max_connections", limit);
}

// A daemon that was stopped finds the greetings of connections that a shard has long given up.
static bool is_latest(const struct connection *connection, const struct hello *hello, struct error *error) {
    ARRAY_EACH (other, &connection->daemon->connections)
        if ((*other)->id > connection->id && (*other)->shard && (*other)->shard->identity == hello->identity)
            return fail(error, "its shard has connected again");
    return true;
}

static bool admit(struct connection *connection, const struct hello *hello, bool *resumed,
                  enum failure_code *code, struct error *error) {
    *code = FAILURE_VERSION;
    if (hello->version != PROTOCOL_VERSION)
        return fail(error,
                    "a3dd " A3D_VERSION
                    " speaks protocol %d and its peer speaks %u: install the same release of a3d on both",
                    PROTOCOL_VERSION, hello->version);
    *code = FAILURE_INVALID;
    if (!is_well_formed(hello, error))
        return false;
    *code = FAILURE_DENIED;
    if (!authorise(connection, hello, error))
        return false;
    *code = FAILURE_INVALID;
    if (hello->role == ROLE_SHARD && !is_latest(connection, hello, error))
        return false;
    *code = FAILURE_LIMIT;
    if (!has_room(connection->daemon, hello, error))
        return false;

    text_copy(connection->name.text, sizeof connection->name.text, hello->name);
    if (hello->role == ROLE_SHARD) {
        if (!*hello->name)
            snprintf(connection->name.text, sizeof connection->name.text, "shard-%08x", hello->identity);
        return shard_join(connection, hello, resumed, error);
    }
    *code = FAILURE_NOT_FOUND;
    if (*hello->space)
        connection->space = space_find(connection, hello->space, error);
    return connection->space || !*hello->space;
}

static void log_arrival(const struct connection *connection, bool resumed) {
    const struct space *space = connection->space;
    struct connection_label label = connection_label(connection);
    if (!connection->shard)
        log_debug("%s has connected", label.text);
    else if (space->shared)
        log_info("%s has %s space \"%s\"", label.text, resumed ? "resumed in" : "joined", space->name.text);
    else
        log_info("%s has %s private space", label.text, resumed ? "resumed in its" : "joined a");
}

void answer_hello(const struct request *request) {
    struct connection *connection = request->connection;
    struct daemon *daemon = request->daemon;
    const struct hello *hello = request->params;
    if (connection->role != ROLE_STRANGER) {
        request_refuse(request, FAILURE_INVALID, "this connection has already greeted");
        return;
    }
    struct error error;
    enum failure_code code;
    bool resumed = false;
    if (!admit(connection, hello, &resumed, &code, &error)) {
        request_refuse(request, code, "%s", error.text);
        connection_dismiss(connection, code, "%s", error.text);
        return;
    }
    connection->role = hello->role;
    uv_timer_stop(&connection->timer);
    decoder_set_limit(connection->decoder, MESSAGE_BYTES_LIMIT);
    log_arrival(connection, resumed);

    const struct shard *shard = connection->shard;
    struct welcome welcome = {
        .version = PROTOCOL_VERSION,
        .release = A3D_VERSION,
        .epoch = shard ? shard->epoch : 0,
        .resumed = resumed,
        .applied = shard ? shard->applied : 0,
        .settings = daemon->settings.physics,
        .map_path = map_info(daemon->map)->path,
        .map_checksum = map_info(daemon->map)->checksum,
        .bodies_limit = daemon->settings.limits.bodies,
    };
    request_reply(request, &welcome);
}

void greeting_review(struct connection *connection, const struct settings *settings) {
    static const struct token revoked = {.role = ROLE_STRANGER};
    if (!connection->token)
        return;
    const struct token *token = settings_find_token(settings, connection->token->secret);
    const struct space *space = connection->space;
    connection->token = token ? token : &revoked;
    bool stays = !space || (connection->shard && !space->shared) || token_may_see(connection->token, space);
    if (connection->token->role < connection->role || !stays)
        connection_dismiss(connection, FAILURE_DENIED, "its token no longer allows this connection");
}
