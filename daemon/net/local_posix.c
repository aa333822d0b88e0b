#include "daemon/net/local.h"

#include "common/system.h"
#include "common/text.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum { FIRST_INHERITED = 3, INHERITED_LIMIT = 64 };

static int open_socket(void) {
    return socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

// Keeps two daemons that start together from each taking the other's new socket for a stale one.
// Returns the descriptor that holds the lock, or -1. Anybody can lock a folder, so it gives up soon.
static int lock_folder(const char *path) {
    char copy[sizeof(struct sockaddr_un)];
    text_copy(copy, sizeof copy, path);
    int folder = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int tries = 0; folder >= 0 && tries < 50; tries++) {
        if (flock(folder, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            break;
        system_sleep(0.01);
    }
    return folder;
}

static bool explain(int code, struct error *error) {
    if (code == EACCES || code == EROFS || code == EPERM)
        return fail(error,
                    "its folder is read-only (%s): let the daemon's user write there, or choose another path",
                    strerror(code));
    if (code == ENOENT || code == ENOTDIR)
        return fail(error, "its folder does not exist: make it, or choose another path");
    return fail(error, "%s", strerror(code));
}

static bool remove_if_stale(const struct sockaddr_un *target, struct error *error) {
    struct stat status;
    if (lstat(target->sun_path, &status) < 0)
        return true;
    if (!S_ISSOCK(status.st_mode))
        return fail(error, "a file that is not a socket is in the way: remove it, or choose another path");
    int probe = open_socket();
    int code = probe >= 0 && connect(probe, (const struct sockaddr *)target, sizeof *target) == 0 ? 0 : errno;
    if (probe >= 0)
        close(probe);
    if (code == 0 || code == EAGAIN)
        return fail(error, "it is in use by another daemon: stop that one, or choose another path");
    if (code != ECONNREFUSED)
        return fail(error,
                    "a socket that cannot be tried is in the way (%s): remove it, or choose another path",
                    strerror(code));
    if (unlink(target->sun_path) < 0)
        return fail(
            error,
            "the stale socket of a dead daemon cannot be removed (%s): remove it, or choose another path",
            strerror(errno));
    log_info("taking over the stale socket %s", target->sun_path);
    return true;
}

// Reads /etc/group itself, because a static program cannot load the name services.
static bool find_group(const char *name, gid_t *group) {
    if (strspn(name, "0123456789") == strlen(name)) {
        *group = (gid_t)strtoul(name, NULL, 10);
        return true;
    }
    FILE *file = fopen("/etc/group", "re");
    char *line = NULL;
    size_t size = 0, length = strlen(name);
    bool found = false;
    while (file && !found && getline(&line, &size, file) > 0) {
        const char *number =
            strncmp(line, name, length) == 0 && line[length] == ':' ? strchr(line + length + 1, ':') : NULL;
        found = number != NULL;
        if (found)
            *group = (gid_t)strtoul(number + 1, NULL, 10);
    }
    free(line);
    if (file)
        fclose(file);
    return found;
}

static bool grant_access(const char *path, const struct listen_setting *setting, struct error *error) {
    const char *name = setting->group.text;
    gid_t group;
    if (*name && !find_group(name, &group))
        return fail(error, "/etc/group has no group \"%s\": make it, or give its number", name);
    if (*name && lchown(path, (uid_t)-1, group) < 0)
        return fail(error, "cannot give it to the group \"%s\" (%s): add the daemon's user to that group",
                    name, strerror(errno));
    return chmod(path, setting->mode) == 0 || fail(error, "cannot set its mode: %s", strerror(errno));
}

static void describe_file(const char *path, struct socket_file *file) {
    struct stat status = {0};
    lstat(path, &status);
    *file = (struct socket_file){false, status.st_dev, status.st_ino, status.st_uid};
}

// The mode is set after bind(). That is no race, because nobody can connect before listen().
static bool bind_and_listen(int descriptor, const struct sockaddr_un *target,
                            const struct listen_setting *setting, struct socket_file *file,
                            struct error *error) {
    if (!remove_if_stale(target, error))
        return false;
    if (bind(descriptor, (const struct sockaddr *)target, sizeof *target) < 0)
        return explain(errno, error);
    describe_file(target->sun_path, file);
    file->made = true;
    return grant_access(target->sun_path, setting, error) &&
           (listen(descriptor, SOMAXCONN) == 0 || explain(errno, error));
}

bool local_bind(uv_pipe_t *pipe, const struct route *route, const struct listen_setting *setting,
                struct socket_file *file, struct error *error) {
    struct sockaddr_un target;
    memcpy(&target, route->targets[0].bytes, sizeof target);
    int descriptor = open_socket();
    if (descriptor < 0)
        return explain(errno, error);
    int lock = lock_folder(target.sun_path);
    bool bound = bind_and_listen(descriptor, &target, setting, file, error);
    if (lock >= 0)
        close(lock);
    int status = bound ? uv_pipe_open(pipe, descriptor) : 0;
    if (status < 0)
        bound = fail(error, "%s", uv_strerror(status));
    if (!bound)
        close(descriptor);
    return bound;
}

void local_unbind(const char *path, const struct socket_file *file) {
    struct socket_file now;
    describe_file(path, &now);
    if (file->made && now.device == file->device && now.inode == file->inode)
        unlink(path);
}

bool local_identify(const uv_pipe_t *peer, const struct socket_file *file, char *origin, size_t size) {
    uv_os_fd_t descriptor;
    struct ucred user;
    if (uv_fileno((const uv_handle_t *)peer, &descriptor) < 0 ||
        getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, &user, &(socklen_t){sizeof user}) < 0) {
        text_copy(origin, size, "local");
        return false;
    }
    snprintf(origin, size, "uid %u, pid %d", user.uid, user.pid);
    return user.uid == 0 || user.uid == geteuid() || user.uid == file->owner;
}

size_t local_send_descriptor(const uv_pipe_t *peer, const void *data, size_t size, int descriptor) {
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof descriptor)] = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){(void *)data, size},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    *header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof descriptor), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
    uv_os_fd_t socket;
    ssize_t sent = uv_fileno((const uv_handle_t *)peer, &socket) == 0
                       ? sendmsg(socket, &message, MSG_NOSIGNAL | MSG_DONTWAIT)
                       : 0;
    return sent > 0 ? (size_t)sent : 0;
}

unsigned inherited_count(void) {
    const char *process = getenv("LISTEN_PID"), *count = getenv("LISTEN_FDS");
    if (!process || !count || atol(process) != getpid())
        return 0;
    long number = atol(count);
    return number < 0 ? 0 : number > INHERITED_LIMIT ? INHERITED_LIMIT : (unsigned)number;
}

static int socket_option(int descriptor, int name) {
    int value = 0;
    getsockopt(descriptor, SOL_SOCKET, name, &value, &(socklen_t){sizeof value});
    return value;
}

bool inherited_open(uv_loop_t *loop, unsigned index, union uv_any_handle *socket, struct address *address,
                    struct socket_file *file, struct error *error) {
    int descriptor = FIRST_INHERITED + (int)index;
    union {
        struct sockaddr any;
        struct sockaddr_un local;
        char padded[sizeof(struct sockaddr_un) + 1];
    } name = {.padded = {0}};
    if (getsockname(descriptor, &name.any, &(socklen_t){sizeof name.local}) < 0 ||
        socket_option(descriptor, SO_TYPE) != SOCK_STREAM || !socket_option(descriptor, SO_ACCEPTCONN))
        return fail(error, "it is not a listening stream socket: use ListenStream= with Accept=no");
    *address = (struct address){ADDRESS_TCP};
    if (name.any.sa_family != AF_UNIX) {
        uv_tcp_init(loop, &socket->tcp);
        uv_tcp_open(&socket->tcp, descriptor);
        return true;
    }
    if (!*name.local.sun_path)
        return fail(error, "it is an abstract socket, which any user could open: give ListenStream= a path");
    *address = (struct address){ADDRESS_UNIX};
    text_copy(address->place, sizeof address->place, name.local.sun_path);
    snprintf(address->text, sizeof address->text, "unix:%s", address->place);
    describe_file(address->place, file);
    uv_pipe_init(loop, &socket->pipe, false);
    uv_pipe_open(&socket->pipe, descriptor);
    return true;
}
