#include "client-debug/maps.h"

#include "common/buffer.h"
#include "map/bake/builder.h"
#include "map/import/load.h"

#include <inttypes.h>

static struct map *keep_if_right(struct map *map, uint64_t checksum, const char *path, struct error *error) {
    if (!map || map_info(map)->checksum == checksum)
        return map;
    error_set(error, "%s is another map, with checksum %016" PRIx64, path, map_info(map)->checksum);
    map_close(map);
    return NULL;
}

struct map *map_of_daemon_here(const struct client *client) {
    const struct welcome *welcome = client_welcome(client);
    struct error ignored;
    if (welcome->map_checksum == 0)
        return map_empty();
    return keep_if_right(map_open(welcome->map_path, &ignored), welcome->map_checksum, "", &ignored);
}

static bool download(struct client *client, byte_buffer *image, struct error *error) {
    struct map_slice slice;
    do {
        if (!client_call(client, METHOD_READ_MAP, &(struct slice_request){image->count}, &slice, error))
            return false;
        if (image->count + slice.data.size > MAP_MAX_SIZE)
            return fail(error, "it is too large");
        buffer_append(image, slice.data.data, slice.data.size);
    } while (slice.data.size && image->count < slice.size);
    return true;
}

struct map *map_of_daemon(struct client *client, struct error *error) {
    struct map *map = map_of_daemon_here(client);
    if (map)
        return map;
    byte_buffer image = {0};
    if (download(client, &image, error))
        map = keep_if_right(map_open_image(image.items, image.count, error),
                            client_welcome(client)->map_checksum, "what came", error);
    array_free(&image);
    if (!map)
        error_set(error, "cannot fetch the daemon's map: %s", error->text);
    return map;
}

// A NULL path means the usual places.
static struct map *load_database(const char *path, uint64_t checksum, struct error *error) {
    struct map_load_report report;
    struct map *map = map_load((struct map_load_options){.path = path, .no_cache = true}, &report, error);
    return keep_if_right(map, checksum, report.source, error);
}

struct map *map_of_recording(const struct recording_start *start, const char *recording, const char *given,
                             struct error *error) {
    uint64_t checksum = start->map_checksum;
    if (checksum == 0 && !given)
        return map_empty();
    struct map *map;
    if (given) {
        map = load_database(given, checksum, error);
    } else {
        struct error copy_path, original = {"the daemon's map was in no file"}, ignored;
        error_set(&copy_path, "%s" MAP_COPY_SUFFIX, recording);
        map = *start->map_path
                  ? keep_if_right(map_open(start->map_path, &original), checksum, start->map_path, &original)
                  : NULL;
        if (!map)
            map = keep_if_right(map_open(copy_path.text, error), checksum, copy_path.text, error);
        if (!map)
            map = load_database(NULL, checksum, &ignored);
        if (!map)
            error_set(error, "%s; %s; name it with --map", original.text, error->text);
    }
    if (!map && checksum)
        error_set(error, "%s was recorded on the map with checksum %016" PRIx64 ": %s", recording, checksum,
                  error->text);
    else if (!map)
        error_set(error, "%s was recorded with no map, so leave out --map", recording);
    return map;
}
