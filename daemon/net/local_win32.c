#include "daemon/net/local.h"

#include "common/text.h"

// Clients that connect at one moment each need an instance of the pipe.
enum { PIPE_INSTANCES = 32 };

bool local_bind(uv_pipe_t *pipe, const struct route *route, const struct listen_setting *setting,
                struct socket_file *file, struct error *error) {
    (void)setting, (void)file;
    uv_pipe_pending_instances(pipe, PIPE_INSTANCES);
    int status = uv_pipe_bind(pipe, route->local_name);
    if (status == UV_EADDRINUSE)
        return fail(error, "it is in use by another daemon: stop that one, or choose another path");
    return status == 0 || fail(error, "%s", uv_strerror(status));
}

// A pipe has no file, and goes with its last handle.
void local_unbind(const char *path, const struct socket_file *file) {
    (void)path, (void)file;
}

// By default only a pipe's owner and the administrators may write to it.
bool local_identify(const uv_pipe_t *peer, const struct socket_file *file, char *origin, size_t size) {
    (void)peer, (void)file;
    text_copy(origin, size, "local");
    return true;
}

size_t local_send_descriptor(const uv_pipe_t *peer, const void *data, size_t size, int descriptor) {
    (void)peer, (void)data, (void)size, (void)descriptor;
    return 0;
}

unsigned inherited_count(void) {
    return 0;
}

bool inherited_open(uv_loop_t *loop, unsigned index, union uv_any_handle *socket, struct address *address,
                    struct socket_file *file, struct error *error) {
    (void)loop, (void)index, (void)socket, (void)address, (void)file;
    return fail(error, "Windows hands over no sockets");
}
