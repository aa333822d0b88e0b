// Collects collision records, and at the end gives each its id.
#include "common/text.h"
#include "map/col/col.h"
#include "map/import/state.h"

enum { MODELS_FOLDER_LEVELS = 4 };

// COL names end sooner than those of definitions.
enum { COL_NAME_LENGTH = 21 };

static bool read_records(struct import *import, struct reader *reader, struct record pattern) {
    do {
        struct record record = pattern;
        record.offset = reader->at;
        if (!col_read(reader, &record.draft)) {
            draft_free(&record.draft);
            return false;
        }
        record.id = pattern.id;
        pattern.id += pattern.id < INT32_MAX;
        array_push(&import->records, record);
        import->counts.collision_records++;
    } while (col_is_next(reader));
    return true;
}

bool read_game_col(struct import *import, const char *file, struct file_bytes *bytes, struct error *error) {
    struct reader reader = {bytes->data, bytes->size, 0, error};
    bool is_blank = bytes->size == 0 || bytes->data[0] == 0;
    return is_blank || read_records(import, &reader, (struct record){.file = file, .origin = RECORD_OF_GAME});
}

// Zeros are padding from an archive. Anything else may be records whose start is damaged.
static void note_leftovers(struct import *import, const char *file, const struct reader *reader) {
    size_t at = reader->at;
    while (at < reader->size && reader->bytes[at] == 0)
        at++;
    if (at < reader->size)
        import_note(import, IMPORT_PROBLEM, file, 0, "at offset %zu: the last %zu bytes are not a COL record",
                    reader->at, reader->size - reader->at);
}

bool read_loose_model(struct import *import, const char *file, const struct file_bytes *bytes,
                      const struct import_input *input, struct error *error) {
    struct reader reader = {bytes->data, bytes->size, 0, error};
    enum import_note if_hollow = input->has_id || input->has_place ? IMPORT_PROBLEM : IMPORT_SKIPPED;
    if (bytes->size == 0) {
        import_note(import, if_hollow, file, 0, "the file is empty");
        return true;
    }
    if (ends_with_folded(file, ".dff")) {
        const void *record;
        size_t size;
        if (!map_dff_collision(bytes->data, bytes->size, &record, &size, error)) {
            bool is_hollow = strcmp(error->text, MAP_NO_COLLISION) == 0;
            if (is_hollow)
                import_note(import, if_hollow, file, 0, "%s", error->text);
            return is_hollow;
        }
        reader.at = (size_t)((const uint8_t *)record - bytes->data);
        reader.size = reader.at + size;
    }
    size_t first = import->records.count;
    struct record pattern = {.file = file,
                             .origin = input->has_id ? RECORD_WITH_ID : RECORD_LOOSE,
                             .id = input->id,
                             .has_place = input->has_place,
                             .place = input->place};
    if (!read_records(import, &reader, pattern))
        return false;
    note_leftovers(import, file, &reader);
    import->records.items[first].is_alone = import->records.count == first + 1;
    return true;
}

bool import_loose_model(struct import *import, const char *path, const struct import_input *input,
                        struct error *error) {
    // The same file may be given again with another id or place.
    if (!import_first_visit(import, path) && !input->has_id && !input->has_place)
        return true;
    struct file_bytes bytes;
    bool read = file_read(path, &bytes, error) &&
                read_loose_model(import, import_keep(import, text_format("%s", path)), &bytes, input, error);
    free(bytes.data);
    return read || import_damaged(import, path, error);
}

// A server keeps its scripts a folder or two down from its "models".
static char *find_dff(const struct import *import, const struct script_model *custom) {
    const char *name = custom->dff + strspn(custom->dff, "/\\");
    if (import->options.models_folder)
        return path_find(import->options.models_folder, name);
    char *folder = path_folder(custom->script), *found = path_find(folder, name);
    for (int level = 0; !found && level < MODELS_FOLDER_LEVELS; level++) {
        char *within = text_format("%.*smodels/%s", 3 * level, "../../../../", name);
        found = path_find(folder, within);
        free(within);
    }
    free(folder);
    return found;
}

static bool read_custom_models(struct import *import, struct error *error) {
    ARRAY_EACH (custom, &import->custom_models) {
        char *path = find_dff(import, custom);
        if (!path) {
            const char *folder = import->options.models_folder;
            import_note(import, IMPORT_PROBLEM, custom->script, custom->line, "%s is not %s%s", custom->dff,
                        folder ? "in " : "beside the script or in a \"models\" folder near it",
                        folder ? folder : "");
            continue;
        }
        bool read =
            import_loose_model(import, path, &(struct import_input){.has_id = true, .id = custom->id}, error);
        free(path);
        if (!read)
            return false;
    }
    return true;
}

// Exporters give every custom model the same name, so a file of one record goes by the file's name.
static void name_from_file(const struct record *record, char name[MAP_NAME_SIZE]) {
    const char *file = path_name(record->file), *dot = strrchr(file, '.');
    size_t length = dot ? (size_t)(dot - file) : strlen(file);
    text_copy(name, length < MAP_NAME_SIZE ? length + 1 : MAP_NAME_SIZE, file);
}

static bool is_solid(const struct record *record) {
    const struct map_model_source *source = &record->draft.source;
    return source->sphere_count || source->box_count || source->face_count;
}

static bool add_model(struct import *import, struct record *record, int32_t id, const char *name,
                      struct error *error) {
    struct map_model_source source = record->draft.source;
    const struct map_model *replaced = map_builder_find_model(import->builder, id);
    uint32_t row = table_get(&import->physics_of_name, name_key(name, MAP_NAME_SIZE - 1));
    source.id = id;
    source.name = name;
    source.stored = &record->draft.stored;
    source.physics = row != TABLE_ABSENT ? &import->physics.items[row] : replaced ? replaced->physics : NULL;
    if (!map_builder_add_model(import->builder, &source, error)) {
        error_set(error, "at offset %zu: the model %s: %s", record->offset, name, error->text);
        return import_damaged(import, record->file, error);
    }
    record->id = id;
    record->is_bound = true;
    return true;
}

static bool bind_by_name(struct import *import, struct error *error) {
    struct table record_of_name = {0};
    // Loose files go second, to win over the game's whatever the order of the inputs.
    for (enum record_origin origin = RECORD_OF_GAME; origin <= RECORD_LOOSE; origin++) {
        for (uint32_t i = 0; i < import->records.count; i++) {
            const struct record *record = &import->records.items[i];
            if (record->origin != origin)
                continue;
            char name[MAP_NAME_SIZE];
            name_from_file(record, name);
            table_set(&record_of_name,
                      name_key(record->is_alone ? name : record->draft.name, COL_NAME_LENGTH), i);
            table_set(&record_of_name, name_key(record->draft.name, COL_NAME_LENGTH), i);
        }
    }
    bool bound = true;
    ARRAY_EACH (definition, &import->definitions) {
        uint32_t index = table_get(&record_of_name, name_key(definition->name, COL_NAME_LENGTH));
        if (bound && index != TABLE_ABSENT)
            bound = add_model(import, &import->records.items[index], definition->id, definition->name, error);
    }
    table_free(&record_of_name);
    return bound;
}

struct numbering {
    struct table twin_of_record; // By file and offset: a file that comes twice is still one model.
    int32_t next_id;
};

static bool bind_loose(struct import *import, struct record *record, struct numbering *numbering,
                       struct error *error) {
    char name[MAP_NAME_SIZE];
    if (record->is_alone)
        name_from_file(record, name);
    else
        text_copy(name, sizeof name, record->draft.name);
    if (!is_solid(record)) {
        bool is_wanted = record->is_alone && (record->origin == RECORD_WITH_ID || record->has_place);
        import_note(import, is_wanted ? IMPORT_PROBLEM : IMPORT_SKIPPED, record->file, 0,
                    "the collision of %s is empty", name);
    }
    if (record->origin == RECORD_WITH_ID)
        return add_model(import, record, record->id, name, error);
    if (!is_solid(record))
        return true;
    while (map_builder_find_model(import->builder, numbering->next_id))
        numbering->next_id++;
    import_note(import, IMPORT_NUMBERED, record->file, 0, "%s is model %d", name, numbering->next_id);
    return add_model(import, record, numbering->next_id, name, error);
}

static uint64_t record_key(const struct record *record) {
    return path_key(record->file) + record->offset;
}

static bool bind_the_rest(struct import *import, struct numbering *numbering, struct error *error) {
    // Given ids go first, so that a free id is never one that is given later.
    ARRAY_EACH (record, &import->records) {
        if (record->origin == RECORD_WITH_ID && !bind_loose(import, record, numbering, error))
            return false;
        if (record->is_bound && record->origin != RECORD_OF_GAME)
            table_set(&numbering->twin_of_record, record_key(record),
                      (uint32_t)(record - import->records.items));
    }
    size_t unused = 0;
    ARRAY_EACH (record, &import->records) {
        unused += record->origin == RECORD_OF_GAME && !record->is_bound;
        if (record->origin == RECORD_LOOSE && !record->is_bound) {
            uint32_t twin = table_get(&numbering->twin_of_record, record_key(record));
            if (twin != TABLE_ABSENT) {
                record->id = import->records.items[twin].id;
                record->is_bound = true;
            } else if (!bind_loose(import, record, numbering, error)) {
                return false;
            } else if (record->is_bound) {
                table_set(&numbering->twin_of_record, record_key(record),
                          (uint32_t)(record - import->records.items));
            }
        }
        if (record->has_place && record->is_bound)
            array_push(&import->placings,
                       (struct placing){record->place, record->id, -1, -1, record->file, .scripted = true});
    }
    if (unused)
        import_note(import, IMPORT_SKIPPED, "", 0,
                    "%zu collision records are replaced by others, or have a name that no object has",
                    unused);
    return true;
}

bool bind_models(struct import *import, struct error *error) {
    struct numbering numbering = {.next_id = IMPORT_FIRST_FREE_ID};
    bool bound = read_custom_models(import, error) && bind_by_name(import, error) &&
                 bind_the_rest(import, &numbering, error);
    table_free(&numbering.twin_of_record);
    return bound;
}
