#include "protocol/socket.h"

#include "common/system.h"
#include "common/text.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

struct socket {
    int descriptor;
    bool connected;
    int passed;
};

static bool resolve_path(struct route *route, struct error *error) {
    struct sockaddr_un target = {.sun_family = AF_UNIX};
    const char *path = route->address.place;
    if (!text_copy(target.sun_path, sizeof target.sun_path, path))
        return fail(
            error,
            "the path is too long for a socket (%zu bytes, and %zu fit): use a shorter or a relative one",
            strlen(path), sizeof target.sun_path - 1);
    text_copy(route->local_name, sizeof route->local_name, path);
    memcpy(route->targets[0].bytes, &target, sizeof target);
    route->targets[0].size = sizeof target;
    route->count = 1;
    return true;
}

bool socket_resolve(struct route *route, const struct address *address, struct error *error) {
    *route = (struct route){.address = *address};
    if (address->kind == ADDRESS_UNIX)
        return resolve_path(route, error);

    char port[8];
    snprintf(port, sizeof port, "%u", address->port);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found;
    int status = getaddrinfo(address->place, port, &hints, &found);
    if (status != 0)
        return fail(error, "cannot look up the host: %s", gai_strerror(status));
    for (struct addrinfo *each = found; each && route->count < SOCKET_TARGETS_LIMIT; each = each->ai_next) {
        memcpy(route->targets[route->count].bytes, each->ai_addr, each->ai_addrlen);
        route->targets[route->count++].size = each->ai_addrlen;
    }
    freeaddrinfo(found);
    return true;
}

static enum socket_status failed(int code, struct error *error) {
    switch (code) {
    case ENOENT:
        error_set(error, "there is no such socket, so no daemon is running there");
        break;
    case ECONNREFUSED:
        error_set(error, "the connection was refused, so no daemon is running there");
        break;
    case EACCES:
        error_set(error, "permission denied: give the socket a mode and a group that let this user in");
        break;
    case EAGAIN:
        error_set(error, "the daemon is not taking connections");
        break;
    case EPIPE:
    case ECONNRESET:
        error_set(error, "the daemon closed the connection");
        break;
    default:
        error_set(error, "%s", strerror(code));
    }
    return SOCKET_FAILED;
}

struct socket *socket_connect(const struct route *route, unsigned attempt, struct error *error) {
    struct sockaddr_storage target;
    socklen_t size = route->targets[attempt % route->count].size;
    memcpy(&target, route->targets[attempt % route->count].bytes, sizeof target);

    int descriptor = socket(target.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (descriptor < 0) {
        failed(errno, error);
        return NULL;
    }
    if (target.ss_family != AF_UNIX)
        setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));

    bool connected = connect(descriptor, (struct sockaddr *)&target, size) == 0;
    struct socket *made = connected || errno == EINPROGRESS ? malloc(sizeof *made) : NULL;
    if (!made) {
        failed(errno, error);
        close(descriptor);
        return NULL;
    }
    *made = (struct socket){descriptor, connected, -1};
    return made;
}

enum socket_status socket_connected(struct socket *socket, struct error *error) {
    if (socket->connected)
        return SOCKET_OK;
    if (!socket_wait(socket, SOCKET_WRITABLE, 0))
        return SOCKET_AGAIN;
    int code = 0;
    if (getsockopt(socket->descriptor, SOL_SOCKET, SO_ERROR, &code, &(socklen_t){sizeof code}) < 0)
        code = errno;
    socket->connected = code == 0;
    return socket->connected ? SOCKET_OK : failed(code, error);
}

static enum socket_status transferred(ssize_t count, size_t *done, struct error *error) {
    *done = count > 0 ? (size_t)count : 0;
    if (count > 0)
        return SOCKET_OK;
    if (count < 0 && (errno == EAGAIN || errno == EINTR))
        return SOCKET_AGAIN;
    return failed(count == 0 ? EPIPE : errno, error);
}

enum socket_status socket_send(struct socket *socket, const void *data, size_t size, size_t *done,
                               struct error *error) {
    return transferred(send(socket->descriptor, data, size, MSG_NOSIGNAL), done, error);
}

enum socket_status socket_receive(struct socket *socket, void *data, size_t size, size_t *done,
                                  struct error *error) {
    // There is room for exactly one descriptor, so the kernel closes any further ones.
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message = {.msg_iov = &(struct iovec){data, size},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = CMSG_LEN(sizeof(int))};
    ssize_t count = recvmsg(socket->descriptor, &message, MSG_CMSG_CLOEXEC);
    const struct cmsghdr *header = count > 0 ? CMSG_FIRSTHDR(&message) : NULL;
    if (header && header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_RIGHTS &&
        header->cmsg_len == CMSG_LEN(sizeof(int))) {
        if (socket->passed >= 0)
            close(socket->passed);
        memcpy(&socket->passed, CMSG_DATA(header), sizeof(int));
    }
    return transferred(count, done, error);
}

int socket_passed_descriptor(const struct socket *socket) {
    return socket->passed;
}

unsigned socket_wait(struct socket *socket, unsigned wanted, double deadline) {
    struct pollfd entry = {.fd = socket->descriptor};
    entry.events = (wanted & SOCKET_READABLE ? POLLIN : 0) | (wanted & SOCKET_WRITABLE ? POLLOUT : 0);
    for (;;) {
        double left = deadline - system_now();
        int milliseconds = left <= 0 ? 0 : left > 60 ? 60000 : (int)(left * 1000) + 1;
        int count = poll(&entry, 1, milliseconds);
        if (count > 0 && !(entry.revents & (POLLERR | POLLHUP | POLLNVAL)))
            return (entry.revents & POLLIN ? SOCKET_READABLE : 0) |
                   (entry.revents & POLLOUT ? SOCKET_WRITABLE : 0);
        if (count > 0)
            return wanted;
        if (left <= 0)
            return 0;
    }
}

void socket_close(struct socket *socket) {
    if (!socket)
        return;
    close(socket->descriptor);
    if (socket->passed >= 0)
        close(socket->passed);
    free(socket);
}
