// Windows refuses to open a mapped file for writing.
#include "map/guard.h"

enum map_guard map_guard_start(struct map *map) {
    return map_guard_check(map);
}

enum map_guard map_guard_check(struct map *map) {
    (void)map;
    return MAP_SAFE;
}

int map_guard_signal(void) {
    return 0;
}

enum map_guard map_guard_wait(struct map *map) {
    return map_guard_check(map);
}

void map_guard_interrupt(struct map *map) {
    (void)map;
}
