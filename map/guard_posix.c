// A read lease makes whoever opens the file for writing wait until it is given up.
#include "map/guard.h"
#include "map/internal.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

// The C library's fcntl would tie the component to glibc 2.28.
static long control(const struct map *map, int command, long argument) {
    return syscall(SYS_fcntl, map->mapping.descriptor, command, argument);
}

int map_guard_signal(void) {
    return SIGURG;
}

static bool read_start(const struct map *map, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(map->mapping.descriptor, (char *)bytes + done, size - done, (off_t)done);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += count < 0 ? 0 : (size_t)count;
    }
    return true;
}

static bool looks_unchanged(const struct map *map) {
    struct baked_header header;
    return lseek(map->mapping.descriptor, 0, SEEK_END) == (off_t)map->mapping.size &&
           read_start(map, &header, sizeof header) && header.checksum == map->info.checksum;
}

enum map_guard map_guard_start(struct map *map) {
    if (!map->mapping.data)
        return MAP_SAFE;
    bool leased = control(map, F_SETSIG, map_guard_signal()) == 0 && control(map, F_SETLEASE, F_RDLCK) == 0;
    // A writer may have come and gone since the map was opened.
    if (looks_unchanged(map))
        return map->guard = leased ? MAP_GUARDED : MAP_UNGUARDED;
    control(map, F_SETLEASE, F_UNLCK);
    return map->guard = MAP_SPOILED;
}

// The copy is checked, because a process that stood still for too long has lost its lease unasked.
static bool replace_with_copy(const struct map *map) {
    size_t size = map->mapping.size;
    struct error error;
    struct baked_header *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy == MAP_FAILED)
        return false;
    if (read_start(map, copy, size) && copy->checksum == map->info.checksum &&
        baked_validate(copy, size, &error) &&
        mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, map->mapping.data) != MAP_FAILED)
        return true;
    munmap(copy, size);
    return false;
}

enum map_guard map_guard_check(struct map *map) {
    if (map->guard == MAP_UNGUARDED && !looks_unchanged(map))
        map->guard = MAP_SPOILED;
    if (map->guard != MAP_GUARDED || control(map, F_GETLEASE, 0) == F_RDLCK)
        return map->guard;
    bool copied = replace_with_copy(map);
    control(map, F_SETLEASE, F_UNLCK);
    map->guard = copied ? MAP_SAFE : MAP_SPOILED;
    return copied ? MAP_COPIED : MAP_SPOILED;
}

enum map_guard map_guard_wait(struct map *map) {
    struct f_owner_ex owner = {F_OWNER_TID, (pid_t)syscall(SYS_gettid)};
    map->waiter = owner.pid;
    control(map, F_SETOWN_EX, (long)&owner);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, map_guard_signal());
    enum map_guard guard;
    while ((guard = map_guard_check(map)) == MAP_GUARDED && !map->interrupted)
        sigwaitinfo(&signals, NULL);
    return guard;
}

void map_guard_interrupt(struct map *map) {
    map->interrupted = true;
    if (map->waiter)
        syscall(SYS_tgkill, getpid(), map->waiter, map_guard_signal());
}
