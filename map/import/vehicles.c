// The collision of vehicles, which is inside each one's .dff. Archives come before the table that names them,
// so only where each .dff lies is noted until the end.
#include "common/text.h"
#include "map/import/state.h"

void note_archived_model(struct import *import, const char *name, struct archived_model where) {
    uint64_t key = name_key(name, strlen(name) - strlen(".dff"));
    if (table_get(&import->archived_model_of_name, key) != TABLE_ABSENT)
        return;
    table_set(&import->archived_model_of_name, key, (uint32_t)import->archived_models.count);
    array_push(&import->archived_models, where);
}

static bool read_vehicle(struct import *import, const char *file, int32_t id,
                         const struct archived_model *where, struct error *error) {
    uint64_t archive_size;
    FILE *stream = file_open(where->archive, &archive_size, error);
    if (!stream)
        return false;
    // Some editors leave the last sector short.
    uint64_t left = archive_size > where->start ? archive_size - where->start : 0;
    struct file_bytes bytes = {0};
    bool read =
        file_read_part(stream, where->start, (size_t)(where->size < left ? where->size : left), &bytes,
                       error) &&
        read_loose_model(import, file, &bytes, &(struct import_input){.has_id = true, .id = id}, error);
    fclose(stream);
    free(bytes.data);
    return read;
}

void read_vehicles(struct import *import) {
    struct table given = {0};
    ARRAY_EACH (record, &import->records)
        if (record->origin == RECORD_WITH_ID)
            table_set(&given, (uint32_t)record->id, 0);
    ARRAY_EACH (vehicle, &import->vehicles) {
        uint32_t index =
            table_get(&import->archived_model_of_name, name_key(vehicle->name, MAP_NAME_SIZE - 1));
        if (index == TABLE_ABSENT || table_get(&given, (uint32_t)vehicle->id) != TABLE_ABSENT)
            continue;
        table_set(&given, (uint32_t)vehicle->id, 0);
        const struct archived_model *where = &import->archived_models.items[index];
        const char *file = import_keep(import, text_format("%s/%s.dff", where->archive, vehicle->name));
        struct error error;
        // Modded cars are often locked against readers, and the map is whole without them.
        if (!read_vehicle(import, file, vehicle->id, where, &error))
            import_note(import, IMPORT_SKIPPED, file, 0, "vehicle %d keeps its box: %s", vehicle->id,
                        error.text);
    }
    table_free(&given);
}
