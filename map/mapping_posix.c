#include "map/mapping.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// The size comes from lseek, because fstat would tie the component to a recent glibc. The read tells a
// folder from a file.
static bool map_descriptor(struct mapping *mapping, int descriptor, size_t size_limit, struct error *error) {
    char first;
    off_t size = pread(descriptor, &first, 1, 0) < 0 ? -1 : lseek(descriptor, 0, SEEK_END);
    if (size < 0)
        return fail(error, "%s", strerror(errno));
    if ((uint64_t)size > size_limit)
        return fail(error, "the file is larger than the limit of %zu bytes", size_limit);
    void *data = size ? mmap(NULL, (size_t)size, PROT_READ, MAP_SHARED, descriptor, 0) : NULL;
    if (data == MAP_FAILED)
        return fail(error, "%s", strerror(errno));
    mapping->descriptor = descriptor;
    mapping->data = data;
    mapping->size = (size_t)size;
    return true;
}

bool mapping_open(struct mapping *mapping, const char *path, size_t size_limit, struct error *error) {
    *mapping = (struct mapping){.path = realpath(path, NULL)};
    int descriptor = mapping->path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    bool mapped = descriptor < 0 ? fail(error, "%s", strerror(errno))
                                 : map_descriptor(mapping, descriptor, size_limit, error);
    if (descriptor >= 0 && !mapping->data)
        close(descriptor);
    if (!mapped)
        mapping_close(mapping);
    return mapped;
}

void mapping_close(struct mapping *mapping) {
    if (mapping->data) {
        munmap((void *)mapping->data, mapping->size);
        close(mapping->descriptor);
    }
    free(mapping->path);
    *mapping = (struct mapping){0};
}
