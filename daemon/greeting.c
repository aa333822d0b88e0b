#include "daemon/greeting.h"

#include "common/text.h"
#include "daemon/space/observers.h"
#include "daemon/space/shard.h"

static bool authorise(struct connection *connection, const struct hello *hello, struct error *error) {
    enum role granted = connection->local_role;
    // A local peer needs no token, so one that it sends counts only if it needs more than its socket grants.
    if (!role_includes(granted, hello->role) && *hello->token) {
        connection->token = settings_find_token(connection->network->settings, hello->token);
        if (!connection->token)
            return fail(error, "the token is wrong");
        granted = connection->token->role;
    }
    if (granted == ROLE_STRANGER)
        return fail(error, "this listener needs a token");
    if (!role_includes(granted, hello->role))
        return fail(error, "%s grants only the role %s, not %s",
                    connection->token ? "the token" : "the socket", choice_label(role_choice(), granted),
                    choice_label(role_choice(), hello->role));
    if (hello->role == ROLE_SHARD && *hello->space && !token_may_enter(connection->token, hello->space))
        return fail(error, "the token may not enter the space \"%s\"", hello->space);
    return true;
}

static bool is_well_formed(const struct hello *hello, struct error *error) {
    if (!role_includes(hello->role, ROLE_OBSERVER) || !role_includes(ROLE_ADMIN, hello->role))
        return fail(error, "the role must be observer, shard or admin");
    if (strlen(hello->name) > NAME_BYTES_LIMIT || strlen(hello->space) > NAME_BYTES_LIMIT)
        return fail(error, "the name of a shard or a space may have at most %d bytes", NAME_BYTES_LIMIT);
    if (hello->role == ROLE_SHARD && hello->identity == DAEMON_IDENTITY)
        return fail(error, "a shard's identity may not be 0");
    return true;
}

static bool has_room(const struct network *network, const struct hello *hello, struct error *error) {
    size_t count = 0, limit = network->settings->limits.connections;
    ARRAY_EACH (other, &network->connections) {
        const struct shard *shard = peer_of(*other)->shard;
        bool replaced = hello->role == ROLE_SHARD && shard && shard->identity == hello->identity &&
                        shard->epoch == hello->epoch;
        count += (*other)->role != ROLE_STRANGER && connection_is_open(*other) && !replaced;
    }
    return count < limit + (hello->role == ROLE_ADMIN ? SPARE_ADMIN_CONNECTIONS : 0) ||
           fail(error, "the daemon already has its limit of %zu connections; see max_connections", limit);
}

// A daemon that was suspended finds greetings on connections that their shard has since given up.
static bool is_latest(const struct connection *connection, const struct hello *hello, struct error *error) {
    ARRAY_EACH (other, &connection->network->connections)
        if ((*other)->id > connection->id && peer_of(*other)->shard &&
            peer_of(*other)->shard->identity == hello->identity)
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
    if (!has_room(connection->network, hello, error))
        return false;

    text_copy(connection->name.text, sizeof connection->name.text, hello->name);
    if (hello->role == ROLE_SHARD) {
        if (!*hello->name)
            snprintf(connection->name.text, sizeof connection->name.text, "shard-%08x", hello->identity);
        return shard_join(peer_of(connection), hello, resumed, error);
    }
    *code = FAILURE_NOT_FOUND;
    struct space *space = *hello->space ? space_find(peer_of(connection), hello->space, error) : NULL;
    if (space)
        observer_enter(peer_of(connection), space, false, false);
    return space || !*hello->space;
}

static void log_arrival(const struct space_peer *peer, bool resumed) {
    const struct space *space = peer->space;
    struct connection_label label = connection_label(&peer->connection);
    if (!peer->shard)
        log_debug("%s has connected", label.text);
    else if (space->shared)
        log_info("%s has %s space \"%s\"", label.text, resumed ? "resumed in" : "joined", space->name.text);
    else
        log_info("%s has %s private space", label.text, resumed ? "resumed in its" : "joined a");
}

void answer_hello(const struct request *request) {
    struct connection *connection = request->connection;
    const struct space_peer *peer = peer_of(connection);
    const struct hello *hello = request->params;
    if (connection->role != ROLE_STRANGER) {
        request_refuse(request, FAILURE_INVALID, "this connection has already greeted");
        return;
    }
    struct error error;
    enum failure_code code;
    bool resumed = false;
    if (!admit(connection, hello, &resumed, &code, &error)) {
        if (peer->retry)
            return;
        request_refuse(request, code, "%s", error.text);
        connection_dismiss(connection, code, "%s", error.text);
        return;
    }
    connection->role = hello->role;
    uv_timer_stop(&connection->timer);
    decoder_set_limit(connection->decoder, MESSAGE_BYTES_LIMIT);
    log_arrival(peer, resumed);

    const struct shard *shard = peer->shard;
    struct vehicle_shape vehicles[VEHICLE_MODELS];
    struct welcome welcome = {
        .version = PROTOCOL_VERSION,
        .release = A3D_VERSION,
        .epoch = shard ? shard->epoch : 0,
        .resumed = resumed,
        .applied = shard ? shard->applied : 0,
        .settings = peer->spaces->settings->physics,
        .map_path = map_info(peer->spaces->map)->path,
        .map_checksum = map_info(peer->spaces->map)->checksum,
        .bodies_limit = peer->spaces->settings->limits.bodies,
        .streams = true,
        .filters = true,
        .properties = property_count,
        .commands = COMMAND_UNKNOWN,
        .shapes = shape_kind_count,
        .vehicles = {vehicles, shard ? model_cache_vehicles(peer->spaces->model_cache, vehicles) : 0},
    };
    request_reply(request, &welcome);
    if (shard && map_descriptor(peer->spaces->map) >= 0)
        connection_pass_descriptor(connection, map_descriptor(peer->spaces->map));
}

void greeting_review(struct space_peer *peer, const struct settings *settings) {
    struct connection *connection = &peer->connection;
    static const struct access_token revoked = {.role = ROLE_STRANGER};
    if (!connection->token)
        return;
    const struct access_token *token = settings_find_token(settings, connection->token->secret);
    const struct space *space = peer->space;
    connection->token = token ? token : &revoked;
    bool stays = !space || (peer->shard && !space->shared) || token_may_see(connection->token, space);
    if (!role_includes(connection->token->role, connection->role) || !stays)
        connection_dismiss(connection, FAILURE_DENIED, "its token no longer allows this connection");
}
