#include "daemon/net/listener.h"

#include "daemon/net/local.h"
#include "daemon/system/timer.h"

#include <string.h>

// After this much silence the system probes a TCP peer, so a host that vanished is noticed.
enum { KEEPALIVE_SECONDS = 15 };

struct listener {
    union uv_any_handle socket;
    struct network *network;
    struct address address;
    struct socket_file file;
    enum role role; // Of local peers that do not own the socket.
};

static void describe_endpoint(const struct sockaddr_storage *endpoint, char *out, size_t size) {
    char host[64] = "";
    if (endpoint->ss_family == AF_INET6) {
        const struct sockaddr_in6 *address = (const struct sockaddr_in6 *)endpoint;
        uv_ip6_name(address, host, sizeof host);
        snprintf(out, size, "[%s]:%u", host, ntohs(address->sin6_port));
    } else {
        const struct sockaddr_in *address = (const struct sockaddr_in *)endpoint;
        uv_ip4_name(address, host, sizeof host);
        snprintf(out, size, "%s:%u", host, ntohs(address->sin_port));
    }
}

static void identify_peer(const struct listener *listener, struct connection *connection) {
    if (listener->address.kind == ADDRESS_UNIX) {
        bool owner = local_identify(&connection->socket.pipe, &listener->file, connection->origin,
                                    sizeof connection->origin);
        connection->local_role = owner ? ROLE_ADMIN : listener->role;
        return;
    }
    struct sockaddr_storage peer = {0};
    uv_tcp_getpeername(&connection->socket.tcp, (struct sockaddr *)&peer, &(int){sizeof peer});
    describe_endpoint(&peer, connection->origin, sizeof connection->origin);
    uv_tcp_nodelay(&connection->socket.tcp, true);
    uv_tcp_keepalive(&connection->socket.tcp, true, KEEPALIVE_SECONDS);
}

static void on_connection(uv_stream_t *server, int status) {
    struct listener *listener = server->data;
    if (status == 0) {
        struct connection *connection = connection_create(listener->network, listener->address.kind);
        status = uv_accept(server, &connection->socket.stream);
        if (status == 0) {
            identify_peer(listener, connection);
            connection_start(connection);
            return;
        }
        connection->peer_gone = true;
        connection_end(connection);
    }
    log_warning("cannot accept a connection on %s: %s", listener->address.text, uv_strerror(status));
}

// The listener's socket is initialised, and listeners_close will close it.
static void adopt(struct listeners *listeners, struct listener *listener) {
    listener->network = listeners->network;
    listener->socket.handle.data = listener;
    array_push(&listeners->open, listener);
}

static bool explain(int status, struct error *error) {
    const char *advice = status == UV_EADDRINUSE ? ": stop the program that has the port, or choose another"
                         : status == UV_EADDRNOTAVAIL ? ": give an address of this machine"
                         : status == UV_EACCES        ? ": choose a port above 1023"
                                                      : "";
    return fail(error, "%s%s", uv_strerror(status), advice);
}

static bool start(struct listener *listener, struct error *error) {
    bool tcp = listener->address.kind == ADDRESS_TCP;
    if (tcp && listener->network->settings->tokens.count == 0)
        return fail(error, "a TCP listener needs a token: add one to \"tokens\" in the configuration file");
    int status = uv_listen(&listener->socket.stream, SOMAXCONN, on_connection);
    if (status < 0)
        return explain(status, error);
    if (tcp) {
        struct sockaddr_storage endpoint = {0};
        char text[80];
        uv_tcp_getsockname(&listener->socket.tcp, (struct sockaddr *)&endpoint, &(int){sizeof endpoint});
        describe_endpoint(&endpoint, text, sizeof text);
        snprintf(listener->address.text, sizeof listener->address.text, "tcp:%s", text);
    }
    log_info("listening on %s", listener->address.text);
    return true;
}

static bool open_target(struct listeners *listeners, const struct listen_setting *setting,
                        const struct route *route, unsigned target, struct error *error) {
    struct listener *listener = allocate(1, sizeof *listener);
    listener->address = setting->address;
    listener->role = setting->role;
    if (setting->address.kind == ADDRESS_UNIX) {
        uv_pipe_init(listeners->network->loop, &listener->socket.pipe, false);
        adopt(listeners, listener);
        return local_bind(&listener->socket.pipe, route, setting, &listener->file, error) &&
               start(listener, error);
    }
    uv_tcp_init(listeners->network->loop, &listener->socket.tcp);
    adopt(listeners, listener);
    int status = uv_tcp_bind(&listener->socket.tcp, (const struct sockaddr *)route->targets[target].bytes, 0);
    return status < 0 ? explain(status, error) : start(listener, error);
}

static bool open_configured(struct listeners *listeners, const struct listen_setting *setting,
                            struct error *error) {
    struct route route;
    bool opened = false;
    // A host's name may also stand for an address of a family that this machine lacks.
    if (socket_resolve(&route, &setting->address, error))
        for (unsigned target = 0; target < route.count; target++)
            opened = open_target(listeners, setting, &route, target, error) || opened;
    return opened || fail(error, "cannot listen on %s: %s", setting->address.text, error->text);
}

static bool open_inherited(struct listeners *listeners, unsigned index, struct error *error) {
    struct listener *listener = allocate(1, sizeof *listener);
    listener->role = ROLE_SHARD;
    if (inherited_open(listeners->network->loop, index, &listener->socket, &listener->address,
                       &listener->file, error)) {
        adopt(listeners, listener);
        if (start(listener, error))
            return true;
    } else {
        free(listener);
    }
    return fail(error, "cannot listen on socket %u from the service manager: %s", index + 1, error->text);
}

static struct listener *find_inherited(const struct listeners *listeners, unsigned count,
                                       const struct address *address) {
    for (unsigned index = 0; index < count; index++)
        if (strcmp(listeners->open.items[index]->address.text, address->text) == 0)
            return listeners->open.items[index];
    return NULL;
}

bool listeners_open(struct listeners *listeners, struct network *network, struct error *error) {
    listeners->network = network;
    unsigned inherited = inherited_count();
    for (unsigned index = 0; index < inherited; index++)
        if (!open_inherited(listeners, index, error))
            return false;
    if (inherited == 0 && network->settings->listen.count == 0) {
        struct listen_setting setting;
        return listen_setting_parse(&setting, ADDRESS_PRIVATE, error) &&
               open_configured(listeners, &setting, error);
    }
    ARRAY_EACH (setting, &network->settings->listen) {
        struct listener *same = find_inherited(listeners, inherited, &setting->address);
        if (same)
            same->role = setting->role;
        else if (!open_configured(listeners, setting, error))
            return false;
    }
    return true;
}

void listeners_close(struct listeners *listeners) {
    ARRAY_EACH (each, &listeners->open) {
        struct listener *listener = *each;
        if (listener->file.made)
            local_unbind(listener->address.place, &listener->file);
        uv_close(&listener->socket.handle, free_handle_data);
    }
    array_free(&listeners->open);
}
