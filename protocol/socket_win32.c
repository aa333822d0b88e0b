#include "protocol/socket.h"

#include "common/system.h"

#include <stdlib.h>
#include <string.h>
#include <winsock2.h>
#include <ws2tcpip.h>

#define PIPE_PREFIX "\\\\.\\pipe\\"

// A pipe cannot be polled, so each direction keeps one overlapped transfer going on a buffer of its own.
struct transfer {
    OVERLAPPED overlapped;
    bool pending;
    DWORD start, end; // What has been read and not yet handed on.
    char buffer[1 << 16];
};

struct socket {
    SOCKET tcp;
    HANDLE pipe;
    bool connected;
    DWORD broken; // The error that ended a pipe.
    struct transfer reading, writing;
};

static enum socket_status failed(DWORD code, struct error *error) {
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case WSAECONNREFUSED:
        error_set(error, "no daemon is running there");
        break;
    case ERROR_ACCESS_DENIED:
        error_set(error, "permission denied: the daemon runs as another user");
        break;
    case ERROR_PIPE_BUSY:
        error_set(error, "the daemon is not taking connections");
        break;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED:
    case WSAECONNRESET:
    case WSAECONNABORTED:
        error_set(error, "the daemon closed the connection");
        break;
    default:
        error_set(error, "Windows error %lu", code);
    }
    return SOCKET_FAILED;
}

// Pipes have one flat name space, so the name holds the whole path: each folder gets its own pipe.
static bool resolve_pipe(struct route *route, struct error *error) {
    const char *place = route->address.place;
    char path[sizeof route->local_name - sizeof PIPE_PREFIX "a3d-"];
    route->count = 1;
    if (strncmp(place, PIPE_PREFIX, strlen(PIPE_PREFIX)) == 0) {
        memcpy(route->local_name, place, sizeof route->local_name);
        return true;
    }
    DWORD length = GetFullPathNameA(place, sizeof path, path, NULL);
    if (length == 0 || length >= sizeof path)
        return fail(error, "the path is too long for a pipe (%zu bytes fit): use a shorter one",
                    sizeof path - 1);
    for (char *each = path; *each; each++) {
        if (*each == '\\' || *each == ':')
            *each = '_';
        else if (*each >= 'A' && *each <= 'Z')
            *each += 'a' - 'A';
    }
    snprintf(route->local_name, sizeof route->local_name, PIPE_PREFIX "a3d-%s", path);
    return true;
}

bool socket_resolve(struct route *route, const struct address *address, struct error *error) {
    *route = (struct route){.address = *address};
    if (address->kind == ADDRESS_UNIX)
        return resolve_pipe(route, error);

    char service[8];
    snprintf(service, sizeof service, "%u", address->port);
    struct addrinfo *list = NULL;
    int status = WSAStartup(MAKEWORD(2, 2), &(WSADATA){0});
    if (status == 0)
        status = getaddrinfo(address->place, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &list);
    if (status != 0)
        return fail(error, "cannot look up the host: Windows error %d", status);
    for (struct addrinfo *info = list; info && route->count < SOCKET_TARGETS_LIMIT; info = info->ai_next) {
        route->targets[route->count].size = (unsigned)info->ai_addrlen;
        memcpy(route->targets[route->count++].bytes, info->ai_addr, info->ai_addrlen);
    }
    freeaddrinfo(list);
    return true;
}

// These two return 0 or the error.
static DWORD open_pipe(struct socket *socket, const char *name) {
    socket->reading.overlapped.hEvent = CreateEventA(NULL, TRUE, FALSE, NULL);
    socket->writing.overlapped.hEvent = CreateEventA(NULL, TRUE, FALSE, NULL);
    if (!socket->reading.overlapped.hEvent || !socket->writing.overlapped.hEvent)
        return GetLastError();
    socket->pipe = CreateFileA(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                               FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION, NULL);
    socket->connected = socket->pipe != INVALID_HANDLE_VALUE;
    return socket->connected ? 0 : GetLastError();
}

static DWORD open_tcp(struct socket *made, const struct sockaddr *target, int size) {
    made->tcp = socket(target->sa_family, SOCK_STREAM, 0);
    if (made->tcp == INVALID_SOCKET || ioctlsocket(made->tcp, (long)FIONBIO, &(u_long){1}) != 0)
        return WSAGetLastError();
    SetHandleInformation((HANDLE)made->tcp, HANDLE_FLAG_INHERIT, 0);
    setsockopt(made->tcp, IPPROTO_TCP, TCP_NODELAY, (const char *)&(BOOL){TRUE}, sizeof(BOOL));
    made->connected = connect(made->tcp, target, size) == 0;
    return made->connected || WSAGetLastError() == WSAEWOULDBLOCK ? 0 : WSAGetLastError();
}

struct socket *socket_connect(const struct route *route, unsigned attempt, struct error *error) {
    struct socket *socket = calloc(1, sizeof *socket);
    if (!socket) {
        error_set(error, "out of memory");
        return NULL;
    }
    socket->tcp = INVALID_SOCKET;
    socket->pipe = INVALID_HANDLE_VALUE;
    attempt %= route->count;
    DWORD code = route->address.kind == ADDRESS_UNIX
                     ? open_pipe(socket, route->local_name)
                     : open_tcp(socket, (const void *)route->targets[attempt].bytes,
                                (int)route->targets[attempt].size);
    if (code == 0)
        return socket;
    failed(code, error);
    socket_close(socket);
    return NULL;
}

enum socket_status socket_connected(struct socket *socket, struct error *error) {
    if (!socket->connected) {
        if (!socket_wait(socket, SOCKET_WRITABLE, 0))
            return SOCKET_AGAIN;
        int code = 0;
        getsockopt(socket->tcp, SOL_SOCKET, SO_ERROR, (char *)&code, &(int){sizeof code});
        if (code != 0)
            return failed(code, error);
        socket->connected = true;
    }
    return SOCKET_OK;
}

static void transfer_begun(struct socket *socket, struct transfer *transfer, BOOL outcome) {
    transfer->pending = outcome || GetLastError() == ERROR_IO_PENDING;
    if (!transfer->pending)
        socket->broken = GetLastError();
}

// True unless it is still under way.
static bool transfer_ended(struct socket *socket, struct transfer *transfer) {
    if (!transfer->pending)
        return true;
    if (!GetOverlappedResult(socket->pipe, &transfer->overlapped, &transfer->end, FALSE)) {
        if (GetLastError() == ERROR_IO_INCOMPLETE)
            return false;
        socket->broken = GetLastError();
        transfer->end = 0;
    }
    transfer->pending = false;
    return true;
}

// True once there are bytes to hand on, or there never will be.
static bool pipe_readable(struct socket *socket) {
    struct transfer *reading = &socket->reading;
    while (transfer_ended(socket, reading)) {
        if (reading->start < reading->end)
            return true;
        reading->start = reading->end = 0;
        if (socket->broken)
            return true;
        transfer_begun(
            socket, reading,
            ReadFile(socket->pipe, reading->buffer, sizeof reading->buffer, NULL, &reading->overlapped));
    }
    return false;
}

static enum socket_status tcp_transferred(int count, size_t *done, struct error *error) {
    if (count > 0) {
        *done = (size_t)count;
        return SOCKET_OK;
    }
    DWORD code = count == 0 ? WSAECONNRESET : WSAGetLastError();
    return code == WSAEWOULDBLOCK ? SOCKET_AGAIN : failed(code, error);
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

enum socket_status socket_send(struct socket *socket, const void *data, size_t size, size_t *done,
                               struct error *error) {
    *done = 0;
    if (socket->tcp != INVALID_SOCKET)
        return tcp_transferred(send(socket->tcp, data, (int)smaller(size, 1 << 20), 0), done, error);
    struct transfer *writing = &socket->writing;
    if (!transfer_ended(socket, writing))
        return SOCKET_AGAIN;
    size = smaller(size, sizeof writing->buffer);
    memcpy(writing->buffer, data, size);
    if (!socket->broken)
        transfer_begun(socket, writing,
                       WriteFile(socket->pipe, writing->buffer, (DWORD)size, NULL, &writing->overlapped));
    if (socket->broken)
        return failed(socket->broken, error);
    *done = size;
    return SOCKET_OK;
}

enum socket_status socket_receive(struct socket *socket, void *data, size_t size, size_t *done,
                                  struct error *error) {
    *done = 0;
    if (socket->tcp != INVALID_SOCKET)
        return tcp_transferred(recv(socket->tcp, data, (int)smaller(size, 1 << 20), 0), done, error);
    struct transfer *reading = &socket->reading;
    if (!pipe_readable(socket))
        return SOCKET_AGAIN;
    if (reading->start == reading->end)
        return failed(socket->broken, error);
    *done = smaller(size, reading->end - reading->start);
    memcpy(data, reading->buffer + reading->start, *done);
    reading->start += (DWORD)*done;
    return SOCKET_OK;
}

static unsigned wait_tcp(struct socket *socket, unsigned wanted, DWORD milliseconds) {
    // A connection that fails shows only in the third set.
    fd_set readable = {wanted & SOCKET_READABLE ? 1 : 0, {socket->tcp}};
    fd_set writable = {wanted & SOCKET_WRITABLE ? 1 : 0, {socket->tcp}};
    fd_set broken = {1, {socket->tcp}};
    struct timeval timeout = {(long)(milliseconds / 1000), (long)(milliseconds % 1000 * 1000)};
    int count = select(0, &readable, &writable, &broken, &timeout);
    if (count == 0)
        return 0;
    if (count < 0 || broken.fd_count)
        return wanted;
    return (readable.fd_count ? SOCKET_READABLE : 0) | (writable.fd_count ? SOCKET_WRITABLE : 0);
}

static unsigned pipe_ready(struct socket *socket, unsigned wanted) {
    return (wanted & SOCKET_READABLE && pipe_readable(socket) ? SOCKET_READABLE : 0) |
           (wanted & SOCKET_WRITABLE && transfer_ended(socket, &socket->writing) ? SOCKET_WRITABLE : 0);
}

static unsigned wait_pipe(struct socket *socket, unsigned wanted, DWORD milliseconds) {
    unsigned ready = pipe_ready(socket, wanted);
    if (ready || milliseconds == 0)
        return ready;
    HANDLE events[2];
    DWORD count = 0;
    if (wanted & SOCKET_READABLE)
        events[count++] = socket->reading.overlapped.hEvent;
    if (wanted & SOCKET_WRITABLE)
        events[count++] = socket->writing.overlapped.hEvent;
    WaitForMultipleObjects(count, events, FALSE, milliseconds);
    return pipe_ready(socket, wanted);
}

int socket_passed_descriptor(const struct socket *socket) {
    (void)socket;
    return -1;
}

unsigned socket_wait(struct socket *socket, unsigned wanted, double deadline) {
    for (;;) {
        double left = deadline - system_now();
        DWORD milliseconds = left <= 0 ? 0 : left > 60 ? 60000 : (DWORD)(left * 1000) + 1;
        unsigned ready = socket->tcp != INVALID_SOCKET ? wait_tcp(socket, wanted, milliseconds)
                                                       : wait_pipe(socket, wanted, milliseconds);
        if (ready || left <= 0)
            return ready;
    }
}

// The system may write to a transfer until its cancellation has gone through.
static void transfer_close(struct socket *socket, struct transfer *transfer) {
    if (transfer->pending)
        GetOverlappedResult(socket->pipe, &transfer->overlapped, &transfer->end, TRUE);
    if (transfer->overlapped.hEvent)
        CloseHandle(transfer->overlapped.hEvent);
}

void socket_close(struct socket *socket) {
    if (!socket)
        return;
    if (socket->pipe != INVALID_HANDLE_VALUE)
        CancelIoEx(socket->pipe, NULL);
    transfer_close(socket, &socket->reading);
    transfer_close(socket, &socket->writing);
    if (socket->pipe != INVALID_HANDLE_VALUE)
        CloseHandle(socket->pipe);
    if (socket->tcp != INVALID_SOCKET)
        closesocket(socket->tcp);
    free(socket);
}
