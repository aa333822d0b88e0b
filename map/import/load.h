// Opens whatever map an owner has: a baked map, a 3DAndreas world.db or a ColAndreas .cadb.
// For programs only: it stops the process when memory runs out.
#pragma once

#include "map/map.h"

#define MAP_DEFAULT_PATH "scriptfiles/3dandreas/world.db"
#define MAP_FALLBACK_PATH "scriptfiles/colandreas/ColAndreas.cadb"

enum map_format { MAP_FORMAT_NONE, MAP_FORMAT_BAKED, MAP_FORMAT_WORLD_DB, MAP_FORMAT_CADB };

struct map_load_options {
    const char *path;         // NULL, "" or MAP_DEFAULT_PATH: that path, then MAP_FALLBACK_PATH.
    const char *folder;       // What relative paths start from; NULL for the current folder.
    const char *cache_folder; // NULL to keep the cache beside the database.
    bool no_cache;            // Neither read nor write one.
    bool shareable;           // See map_open_shareable.
};

struct map_load_report {
    enum map_format format;
    uint32_t format_version;
    char source[1024];         // The file that was read, spelled as on disk.
    bool missing;              // The load failed because no file was found.
    bool from_cache;           // An earlier bake was used.
    bool fell_back;            // The default path holds a bad file, as the warning says.
    struct error path_warning; // Empty, or why a world.db gives no routes.
    struct error warning;      // Empty, or something to log: the map was baked in memory, and why.
};

// The format is told by the file's first bytes. Letter case and backslashes in the path do not matter.
// Another tool's database is baked on first use, into a cache that follows the database's contents.
// NULL, with each path tried or with the path and the cause, on failure.
struct map *map_load(struct map_load_options options, struct map_load_report *report, struct error *error);

// Sets the report's format and version from the first bytes of a file. The error holds only the cause.
bool map_identify(const char *path, struct map_load_report *report, struct error *error);

const char *map_format_name(enum map_format format);
