#include "tests/map/importing.h"

#include "map/bake/files.h"
#include "tests/map/writer.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

#include <string.h>

static struct outcome outcome;

static void keep_note(void *context, enum import_note kind, const char *where, const char *text) {
    fprintf(((FILE **)context)[kind], "%s: %s\n", where, text);
}

const struct outcome *import_inputs(struct import_options options, const struct import_input *inputs,
                                    size_t count) {
    FILE *streams[IMPORT_NOTE_KINDS];
    size_t sizes[IMPORT_NOTE_KINDS];
    map_close(outcome.map);
    for (int kind = 0; kind < IMPORT_NOTE_KINDS; kind++) {
        free(outcome.notes[kind]);
        streams[kind] = open_memstream(&outcome.notes[kind], &sizes[kind]);
    }
    options.note = keep_note;
    options.context = streams;
    struct import *import = import_create(options);
    bool added = true;
    for (size_t i = 0; added && i < count; i++)
        added = import_add(import, inputs[i], &outcome.error);
    outcome.map = added ? import_finish(import, &outcome.error) : NULL;
    outcome.counts = import_counts(import);
    import_destroy(import);
    for (int kind = 0; kind < IMPORT_NOTE_KINDS; kind++)
        fclose(streams[kind]);
    return &outcome;
}

const struct outcome *import_paths(struct import_options options, const char *const *paths) {
    struct import_input inputs[8] = {0};
    size_t count = 0;
    for (; paths[count]; count++)
        inputs[count].path = paths[count];
    return import_inputs(options, inputs, count);
}

struct map_placement placement_at_spot(const struct map *map, vec3 origin) {
    struct map_placement found = {0};
    int count = 0;
    for (uint32_t i = 0; i < map_info(map)->placement_count; i++) {
        if (v3_distance(map_placement_at(map, i).transform.position, origin) < 1e-3) {
            found = map_placement_at(map, i);
            count++;
        }
    }
    CHECK_THAT(count == 1, "%d placements are at %g, %g, %g", count, origin.x, origin.y, origin.z);
    return found;
}

const struct outcome *import_script(const void *text, size_t size) {
    struct writer writer = {0};
    put_col(&writer, 3, "samp");
    const struct import_input inputs[] = {{writer_save(&writer, "a.col"), .has_id = true, .id = 700},
                                          {scratch_write("map.pwn", text, size)}};
    import_inputs((struct import_options){0}, inputs, 2);
    CHECK_THAT(outcome.map, "%s", outcome.error.text);
    return &outcome;
}

const struct outcome *import_script_text(const char *text) {
    return import_script(text, strlen(text));
}
