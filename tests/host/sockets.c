// Knows which sockets each component opened, so that a test can break them.
#include "tests/host/internal.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

// By descriptor. The inode tells whether the descriptor is still that socket.
static struct owner {
    const struct host *host;
    ino_t inode;
} owners[4096];

static ino_t inode_of(int descriptor) {
    struct stat status;
    return fstat(descriptor, &status) == 0 ? status.st_ino : 0;
}

// Takes the place of the C library's function for the whole process.
__attribute__((visibility("default"))) int socket(int domain, int type, int protocol) {
    int descriptor = (int)syscall(SYS_socket, domain, type, protocol);
    if (descriptor >= 0 && (size_t)descriptor < COUNT_OF(owners))
        owners[descriptor] = (struct owner){running_host(), inode_of(descriptor)};
    return descriptor;
}

void host_cut_connections(struct host *host) {
    for (int descriptor = 0; (size_t)descriptor < COUNT_OF(owners); descriptor++)
        if (owners[descriptor].host == host && owners[descriptor].inode == inode_of(descriptor))
            shutdown(descriptor, SHUT_RDWR);
}

void sockets_forget(const struct host *host) {
    for (size_t i = 0; i < COUNT_OF(owners); i++)
        if (owners[i].host == host)
            owners[i].host = NULL;
}
