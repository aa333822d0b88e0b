// The one map that this process has open, kept from crashing the server if its file is written over.
#pragma once

#include "map/map.h"

// As map_open().
struct map *map_file_open(const char *path, struct error *error);
void map_file_close(void);

// Ask before reading the map. It logs what has become of the file, and once false it stays so.
bool map_file_is_whole(void);
