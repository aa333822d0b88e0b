// A file that is mapped kills the process with SIGBUS once somebody truncates it, and changes under its
// reader when somebody writes to it. So nothing here maps a file: it maps a copy, private or sealed.
#include "map/mapping.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <unistd.h>

// The C library's fcntl, memfd_create and fstat would tie the component to a recent glibc, hence syscall()
// and lseek() below.

enum { SEALS = F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_WRITE };

// The read tells a folder from a file.
static bool measure(int descriptor, size_t size_limit, size_t *size, struct error *error) {
    char first;
    off_t end = pread(descriptor, &first, 1, 0) < 0 ? -1 : lseek(descriptor, 0, SEEK_END);
    if (end < 0)
        return fail(error, "%s", strerror(errno));
    *size = (size_t)end;
    return (uint64_t)end <= size_limit ||
           fail(error, "the file is larger than the limit of %zu bytes", size_limit);
}

// Being read-only, even a private mapping shares the file's pages. Before Linux 6.7 a shared one is refused
// for a sealed file that is open for writing.
static bool map_pages(struct mapping *mapping, size_t size, int descriptor, struct error *error) {
    bool blank = descriptor < 0;
    void *data = size ? mmap(NULL, size, blank ? PROT_READ | PROT_WRITE : PROT_READ,
                             MAP_PRIVATE | MAP_POPULATE | (blank ? MAP_ANONYMOUS : 0), descriptor, 0)
                      : NULL;
    if (data == MAP_FAILED)
        return fail(error, "%s", strerror(errno));
    mapping->data = data;
    mapping->size = size;
    return true;
}

static bool copy_privately(struct mapping *mapping, int file, size_t size, struct error *error) {
    if (!map_pages(mapping, size, -1, error))
        return false;
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(file, (char *)mapping->data + done, size - done, (off_t)done);
        if (count == 0 || (count < 0 && errno != EINTR))
            return fail(error, "%s", count ? strerror(errno) : "the file shrank while it was read");
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool mapping_open_sealed(struct mapping *mapping, int descriptor, size_t size_limit, struct error *error) {
    long seals = syscall(SYS_fcntl, descriptor, F_GET_SEALS, 0);
    if (seals < 0 || (seals & SEALS) != SEALS)
        return fail(error, "it is not sealed against writing");
    size_t size;
    return measure(descriptor, size_limit, &size, error) && map_pages(mapping, size, descriptor, error);
}

// The bytes come from `data`, or if that is NULL from `file`.
static bool copy_and_seal(struct mapping *mapping, int file, const char *data, size_t size) {
    // Past this limit, a write raises SIGXFSZ even for a file in memory.
    struct rlimit largest;
    if (size == 0 || getrlimit(RLIMIT_FSIZE, &largest) != 0 || largest.rlim_cur < size)
        return false;
    int copy = (int)syscall(SYS_memfd_create, "a3d-map", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (copy < 0)
        return false;
    off_t done = 0;
    for (ssize_t count = 1; (size_t)done < size && (count > 0 || (count < 0 && errno == EINTR));) {
        size_t left = size - (size_t)done;
        count = data ? write(copy, data + done, left) : sendfile(copy, file, &(off_t){done}, left);
        done += count > 0 ? count : 0;
    }
    struct error ignored;
    mapping->is_shareable = (size_t)done == size &&
                            syscall(SYS_fcntl, copy, F_ADD_SEALS, SEALS | F_SEAL_SEAL) == 0 &&
                            mapping_open_sealed(mapping, copy, size, &ignored);
    if (mapping->is_shareable)
        mapping->descriptor = copy;
    else
        close(copy);
    return mapping->is_shareable;
}

bool mapping_share(struct mapping *mapping, const void *data, size_t size) {
    return copy_and_seal(mapping, -1, data, size);
}

bool mapping_open(struct mapping *mapping, const char *path, size_t size_limit, bool shareable,
                  struct error *error) {
    mapping->path = realpath(path, NULL);
    int file = mapping->path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (file < 0)
        return fail(error, "%s", strerror(errno));
    size_t size;
    bool copied =
        measure(file, size_limit, &size, error) && ((shareable && copy_and_seal(mapping, file, NULL, size)) ||
                                                    copy_privately(mapping, file, size, error));
    close(file);
    return copied;
}

void mapping_close(struct mapping *mapping) {
    if (mapping->data)
        munmap((void *)mapping->data, mapping->size);
    if (mapping->is_shareable)
        close(mapping->descriptor);
    free(mapping->path);
    *mapping = (struct mapping){0};
}
