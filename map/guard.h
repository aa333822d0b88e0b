// Keeps a mapped map whole when somebody writes over its file, as `cp` and FTP do. Without that, the next
// look-up would crash the process. Nothing here aborts.
#pragma once

#include "map/map.h"

enum map_guard {
    MAP_SAFE,      // Nothing can change it.
    MAP_GUARDED,   // A writer waits for the next map_guard_check(), for up to 45 s.
    MAP_UNGUARDED, // A writer does not wait, so check just before each use.
    MAP_COPIED,    // A writer has come, and this check moved the map into private memory. It is now safe.
    MAP_SPOILED,   // It has changed. Only map_close() may follow.
};

// Linux holds writers back only for the file's owner, or with CAP_LEASE. The thread that checks must not
// itself open the file for writing.
enum map_guard map_guard_start(struct map *map);

// One or two system calls, unless a writer has come. Every pointer into the map stays good, and other threads
// may go on reading it.
enum map_guard map_guard_check(struct map *map);

// The signal that the process gets when a writer begins to wait, or 0. It is ignored by default.
int map_guard_signal(void);

// For a thread that blocks every signal: checks whenever a writer comes, until the map is no longer guarded
// or another thread calls map_guard_interrupt().
enum map_guard map_guard_wait(struct map *map);
void map_guard_interrupt(struct map *map);
