#include "client-component/local/map_file.h"

#include "client-component/link/thread.h"
#include "client-component/omp/server.h"
#include "common/system.h"
#include "map/guard.h"

#include <stdatomic.h>

// How long a file whose writers do not wait is taken to be unchanged.
#define UNGUARDED_SECONDS 0.001

static struct {
    struct map *map;
    struct thread *watcher;
    _Atomic enum map_guard guard;
    double checked_at;
    bool told;
} file;

// The server's thread could not answer a writer: it may be in a long script, or be the writer.
static void watch(void *map) {
    file.guard = map_guard_wait(map);
}

struct map *map_file_open(const char *path, struct error *error) {
    if (!(file.map = map_open(path, error)))
        return NULL;
    file.told = false;
    file.guard = map_guard_start(file.map);
    if (file.guard == MAP_GUARDED && !(file.watcher = thread_start(watch, file.map))) {
        error_set(error, "no thread can be started to watch %s", path);
        map_file_close();
    }
    return file.map;
}

void map_file_close(void) {
    if (file.watcher) {
        map_guard_interrupt(file.map);
        thread_join(file.watcher);
    }
    map_close(file.map);
    file.watcher = NULL;
    file.map = NULL;
}

bool map_file_is_whole(void) {
    if (file.guard == MAP_UNGUARDED && system_now() - file.checked_at > UNGUARDED_SECONDS) {
        file.checked_at = system_now();
        file.guard = map_guard_check(file.map);
    }
    enum map_guard guard = file.guard;
    if ((guard == MAP_COPIED || guard == MAP_SPOILED) && !file.told) {
        file.told = true;
        server_log(SERVER_LOG_WARNING,
                   "the map's file was opened for writing, so %s until the daemon restarts",
                   guard == MAP_SPOILED ? "every ray will ask the daemon" : "the old map stays in use");
    }
    return guard != MAP_SPOILED;
}
