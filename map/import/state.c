#include "map/import/state.h"

#include "common/random.h"
#include "map/format.h"

#include <stdarg.h>

struct import *import_create(struct import_options options) {
    struct import *import = allocate(1, sizeof *import);
    import->options = options;
    import->builder = map_builder_create();
    return import;
}

void import_destroy(struct import *import) {
    ARRAY_EACH (record, &import->records)
        draft_free(&record->draft);
    map_builder_destroy(import->builder);
    names_free(&import->texts);
    array_free(&import->definitions);
    array_free(&import->vehicles);
    array_free(&import->archived_models);
    table_free(&import->archived_model_of_name);
    array_free(&import->records);
    array_free(&import->physics);
    array_free(&import->placings);
    array_free(&import->areas);
    array_free(&import->lod_links);
    array_free(&import->removals);
    array_free(&import->custom_models);
    table_free(&import->physics_of_name);
    table_free(&import->area_of_name);
    table_free(&import->files_read);
    table_free(&import->archived_names);
    for (int area = 0; area < NODE_AREAS; area++)
        free(import->node_files[area].bytes);
    free(import);
}

struct import_counts import_counts(const struct import *import) {
    return import->counts;
}

uint64_t name_key(const char *name, size_t length) {
    uint64_t key = 1;
    for (size_t i = 0; i < length && name[i]; i++)
        key = mix_bits(key + (uint64_t)fold_letter(name[i]));
    return key;
}

// Paths come from path_find(), so their letter case is already that of the disk. They are read backwards, so
// that ".." can cancel the part before it.
uint64_t path_key(const char *path) {
    uint64_t key = *path == '/', steps_up = 0;
    for (size_t end = strlen(path), start; end > 0; end = start - (start > 0)) {
        for (start = end; start > 0 && !strchr("/\\", path[start - 1]);)
            start--;
        size_t length = end - start;
        if (length <= 2 && strspn(path + start, ".") == length)
            steps_up += length == 2;
        else if (steps_up)
            steps_up--;
        else
            key = mix_bits(key + map_checksum(path + start, length));
    }
    return mix_bits(key + steps_up);
}

const char *import_keep(struct import *import, char *text) {
    array_push(&import->texts.list, text);
    return text;
}

void import_note(struct import *import, enum import_note kind, const char *file, uint32_t line,
                 const char *format, ...) {
    if (!import->options.note)
        return;
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    char *where = line ? text_format("%s:%u", file, line) : text_format("%s", file);
    import->options.note(import->options.context, kind, where, text);
    free(where);
}

bool import_damaged(struct import *import, const char *file, struct error *error) {
    if (!import->options.keep_going)
        return fail(error, "%s: %s", file, error->text);
    import_note(import, IMPORT_PROBLEM, file, 0, "%s", error->text);
    return true;
}

bool import_first_visit(struct import *import, const char *path) {
    if (table_get(&import->files_read, path_key(path)) != TABLE_ABSENT)
        return false;
    table_set(&import->files_read, path_key(path), 0);
    import->counts.files++;
    import_note(import, IMPORT_PROGRESS, path, 0, "reading");
    return true;
}

bool import_file(struct import *import, const char *path, file_reader *read, struct error *error) {
    if (!import_first_visit(import, path))
        return true;
    struct file_bytes bytes;
    bool done = file_read(path, &bytes, error);
    if (done && bytes.size == 0)
        import_note(import, IMPORT_SKIPPED, path, 0, "the file is empty");
    else if (done)
        done = read(import, import_keep(import, text_format("%s", path)), &bytes, error);
    free(bytes.data);
    return done || import_damaged(import, path, error);
}
