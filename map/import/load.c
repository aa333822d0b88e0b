#include "map/import/load.h"

#include "common/text.h"
#include "map/bake/files.h"
#include "map/format.h"
#include "map/import/databases.h"

#define CACHE_SUFFIX ".a3dmap"

// Part of a cache's name. Change it when a database comes to give another map.
#define BAKER A3D_VERSION " with paths"

const char *map_format_name(enum map_format format) {
    static const char *const names[] = {[MAP_FORMAT_NONE] = "none",
                                        [MAP_FORMAT_BAKED] = "a3d map",
                                        [MAP_FORMAT_WORLD_DB] = "3DAndreas world.db",
                                        [MAP_FORMAT_CADB] = "ColAndreas .cadb"};
    return names[format];
}

static enum map_format database_format(const uint8_t *bytes, size_t size, uint32_t *version) {
    if (size >= BAKED_MAGIC_SIZE && memcmp(bytes, BAKED_MAGIC, BAKED_MAGIC_SIZE) == 0) {
        *version = size >= 12 ? get_u32(bytes + 8) : 0;
        return MAP_FORMAT_BAKED;
    }
    if (size >= 4 && memcmp(bytes, "PHDB", 4) == 0) {
        *version = size >= 8 ? get_u32(bytes + 4) : 0;
        return MAP_FORMAT_WORLD_DB;
    }
    if (size >= 4 && memcmp(bytes, "cadf", 4) == 0) {
        *version = size >= 6 ? get_u16(bytes + 4) : 0;
        return MAP_FORMAT_CADB;
    }
    *version = 0;
    return MAP_FORMAT_NONE;
}

bool map_identify(const char *path, struct map_load_report *report, struct error *error) {
    uint64_t size;
    FILE *file = file_open(path, &size, error);
    if (!file)
        return false;
    uint8_t start[12];
    size_t length = fread(start, 1, sizeof start, file);
    fclose(file);
    report->format = database_format(start, length, &report->format_version);
    if (size == 0)
        return fail(error, "at offset 0: the file is empty");
    return report->format != MAP_FORMAT_NONE ||
           fail(error, "at offset 0: this is not an a3d map, a 3DAndreas world.db or a ColAndreas .cadb");
}

static struct map *bake(struct file_bytes bytes, struct map_load_report *report, struct error *error) {
    struct reader reader = {bytes.data, bytes.size, 0, error};
    struct map_builder *builder = map_builder_create();
    bool read = report->format == MAP_FORMAT_CADB ? cadb_read(&reader, builder)
                                                  : world_db_read(&reader, builder, &report->path_warning);
    struct map *map = read ? map_builder_bake(builder, error) : NULL;
    map_builder_destroy(builder);
    return map;
}

// A cache is named DATABASE.KEY.a3dmap, where the key follows the contents and the release.
static bool is_cache_of(const char *name, const char *database) {
    size_t length = strlen(database);
    return strncmp(name, database, length) == 0 && name[length] == '.' &&
           strspn(name + length + 1, "0123456789abcdef") == 16 &&
           strcmp(name + length + 17, CACHE_SUFFIX) == 0;
}

static void remove_old_caches(const char *folder, const char *database, const char *current) {
    struct names names;
    struct error ignored;
    folder_list(folder, &names, &ignored);
    ARRAY_EACH (name, &names.list) {
        if (is_cache_of(*name, database) && strcmp(*name, current) != 0) {
            char *path = path_join(folder, *name);
            file_remove(path);
            free(path);
        }
    }
    names_free(&names);
}

static struct map *open_baked(const char *path, const struct map_load_options *options, struct error *error) {
    return options->shareable ? map_open_shareable(path, error) : map_open(path, error);
}

static struct map *load_through_cache(const char *path, struct file_bytes bytes,
                                      const struct map_load_options *options, struct map_load_report *report,
                                      struct error *error) {
    uint64_t key = map_checksum(bytes.data, bytes.size) ^ map_checksum(BAKER, sizeof BAKER);
    char *folder = options->cache_folder ? text_format("%s", options->cache_folder) : path_folder(path);
    char *name = text_format("%s.%016llx" CACHE_SUFFIX, path_name(path), (unsigned long long)key);
    char *cache = path_join(folder, name);
    struct error trouble;
    struct map *map = open_baked(cache, options, &trouble);
    report->from_cache = map;
    if (map && report->format == MAP_FORMAT_WORLD_DB && report->format_version == 2 &&
        !map_graph(map, MAP_ROADS).node_count)
        error_set(&report->path_warning,
                  "it has no usable paths, so the map has no routes; a3dctl map info names any damage");
    if (!map && (map = bake(bytes, report, error))) {
        folders_make(cache);
        // Opened from the file, the map has a path that other processes can read.
        struct map *mapped = map_save(map, cache, &trouble) ? open_baked(cache, options, &trouble) : NULL;
        if (mapped) {
            map_close(map);
            map = mapped;
            remove_old_caches(folder, path_name(path), name);
        } else {
            error_set(&report->warning, "the map was baked in memory, as it will be at every start: %s",
                      trouble.text);
            map = options->shareable ? map_make_shareable(map) : map;
        }
    }
    free(cache);
    free(name);
    free(folder);
    return map;
}

static struct map *load_file(const char *path, const struct map_load_options *options,
                             struct map_load_report *report, struct error *error) {
    text_copy(report->source, sizeof report->source, path);
    bool known = map_identify(path, report, error);
    if (known && report->format == MAP_FORMAT_BAKED)
        return open_baked(path, options, error);
    struct map *map = NULL;
    struct file_bytes bytes;
    if (known && file_read(path, &bytes, error)) {
        map = options->no_cache ? bake(bytes, report, error)
                                : load_through_cache(path, bytes, options, report, error);
        free(bytes.data);
    }
    if (!map)
        error_set(error, "%s: %s", path, error->text);
    return map;
}

static struct map *find_and_load(const char *path, const struct map_load_options *options,
                                 struct map_load_report *report, struct error *error) {
    char *found = path_find(options->folder, path);
    *report = (struct map_load_report){.missing = !found};
    struct map *map = found ? load_file(found, options, report, error) : NULL;
    if (!found) {
        char *tried = path_join(options->folder, path);
        error_set(error, "%s: no such file, in any letter case", tried);
        free(tried);
    }
    free(found);
    return map;
}

struct map *map_load(struct map_load_options options, struct map_load_report *report, struct error *error) {
    if (options.path && *options.path && strcmp(options.path, MAP_DEFAULT_PATH) != 0)
        return find_and_load(options.path, &options, report, error);
    struct error first;
    struct map *map = find_and_load(MAP_DEFAULT_PATH, &options, report, &first);
    if (map)
        return map;
    bool first_missing = report->missing;
    map = find_and_load(MAP_FALLBACK_PATH, &options, report, error);
    report->missing &= first_missing;
    report->fell_back = map && !first_missing;
    if (!map)
        error_set(error, "%s; %s", first.text, error->text);
    else if (!first_missing)
        error_set(&report->warning, "%s; using %s instead%s%s", first.text, report->source,
                  *report->warning.text ? "; " : "", report->warning.text);
    return map;
}
