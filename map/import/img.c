// IMG archives, version 2. They run to a gigabyte, so only the entries that matter are read.
#include "map/import/foreign.h"
#include "map/import/state.h"

enum {
    SECTOR = 2048,
    HEADER_SIZE = 8,
    START_SIZE = 28,
    ENTRY_SIZE = 32,
    NAME_SIZE = 24,
    MOST_ENTRIES = 1 << 20
};

struct archive {
    struct import *import;
    const char *file;
    FILE *stream;
    uint64_t size, bytes_taken;
};

static bool is_wanted_ipl(const struct archive *archive, const char *name) {
    for (const char *at = name; *at; at++)
        if (starts_with_folded(at, "_stream"))
            return true;
    for (const char *const *wanted = archive->import->options.mission_ipl; wanted && *wanted; wanted++)
        if (starts_with_folded(name, *wanted) &&
            (!name[strlen(*wanted)] || compare_folded(name + strlen(*wanted), ".ipl") == 0))
            return true;
    import_note(archive->import, IMPORT_SKIPPED, archive->file, 0, "%s is shown only by missions", name);
    return false;
}

// A mod's archive may repeat a file of placements, and to take both would double them.
static bool is_first_of_its_name(struct import *import, const char *name) {
    uint64_t key = name_key(name, NAME_SIZE);
    bool first = table_get(&import->archived_names, key) == TABLE_ABSENT;
    table_set(&import->archived_names, key, 0);
    return first;
}

static bool read_entry(struct archive *archive, const uint8_t *entry, const char *name, size_t offset,
                       struct error *error) {
    uint64_t start = (uint64_t)get_u32(entry) * SECTOR;
    uint64_t size = (uint64_t)(get_u16(entry + 4) ? get_u16(entry + 4) : get_u16(entry + 6)) * SECTOR;
    if (ends_with_folded(name, ".dff"))
        note_archived_model(archive->import, name, (struct archived_model){archive->file, start, size});
    bool is_col = ends_with_folded(name, ".col");
    int area = node_area_of(name);
    // The first archive's nodes count, and a loose file before all.
    if (area >= 0 && (archive->import->node_files[area].bytes || archive->import->has_bad_nodes))
        return true;
    if (!size || !(is_col || area >= 0 || (ends_with_folded(name, ".ipl") && is_wanted_ipl(archive, name))))
        return true;
    if (!is_col && area < 0 && !is_first_of_its_name(archive->import, name)) {
        import_note(archive->import, IMPORT_SKIPPED, archive->file, 0, "an earlier entry is also named %s",
                    name);
        return true;
    }
    // Some editors leave the last sector short.
    if (start + size >= archive->size + SECTOR)
        return fail(error, "at offset %zu: truncated: the entry %s ends at byte %llu of %llu", offset, name,
                    (unsigned long long)(start + size), (unsigned long long)archive->size);
    size = start + size > archive->size ? archive->size - start : size;
    if ((archive->bytes_taken += size) > archive->size)
        return fail(error, "at offset %zu: the entry %s overlaps others", offset, name);
    struct file_bytes bytes;
    if (!file_read_part(archive->stream, start, (size_t)size, &bytes, error))
        return false;
    const char *file = import_keep(archive->import, text_format("%s/%s", archive->file, name));
    bool read = (area >= 0 ? read_node_area(archive->import, area, &bytes, error)
                           : (is_col ? read_game_col : read_ipl)(archive->import, file, &bytes, error)) ||
                fail(error, "in the entry %s, which starts at byte %llu: %s", name, (unsigned long long)start,
                     error->text);
    free(bytes.data);
    return read;
}

static bool take_entry(struct archive *archive, const uint8_t *entry, size_t offset, struct error *error) {
    char name[NAME_SIZE + 1] = "";
    memcpy(name, entry + 8, NAME_SIZE);
    uint64_t taken = archive->bytes_taken;
    if (read_entry(archive, entry, name, offset, error))
        return true;
    if (node_area_of(name) < 0)
        return import_damaged(archive->import, archive->file, error);
    archive->bytes_taken = taken;
    give_up_nodes(archive->import, archive->file, error);
    return true;
}

// In fastman92's, the count follows a 1, which shows that it is not encrypted.
static bool is_empty(const struct file_bytes *start) {
    return start->size == 0 || (start->size == START_SIZE && memcmp(start->data, "VERF", 4) == 0 &&
                                get_u32(start->data + 20) == 1 && get_u32(start->data + 24) == 0);
}

static bool read_count(const struct archive *archive, const struct file_bytes *start, uint32_t *count,
                       struct error *error) {
    const char *kind = foreign_file_kind(start->data, start->size);
    if (is_empty(start)) {
        import_note(archive->import, IMPORT_SKIPPED, archive->file, 0, "the archive is empty");
        return true;
    }
    if (kind)
        return fail(error, "at offset 0: this is %s", kind);
    if (start->size < HEADER_SIZE)
        return fail(error, "at offset %d: truncated: the header is missing", (int)start->size);
    *count = get_u32(start->data + 4);
    return memcmp(start->data, "VER2", 4) == 0 ||
           fail(error, "at offset 0: this is not an IMG archive of San Andreas; one of GTA III or Vice City, "
                       "which has a .dir beside it, is not read");
}

static bool read_directory(const struct archive *archive, struct file_bytes *directory, struct error *error) {
    struct file_bytes start;
    uint32_t count = 0;
    if (!file_read_part(archive->stream, 0, archive->size < START_SIZE ? (size_t)archive->size : START_SIZE,
                        &start, error))
        return false;
    bool known = read_count(archive, &start, &count, error);
    free(start.data);
    if (!known || count == 0)
        return known;
    if (HEADER_SIZE + (uint64_t)count * ENTRY_SIZE > archive->size)
        return fail(error, "at offset 4: truncated: %u entries do not fit in the file", count);
    if (count > MOST_ENTRIES)
        return fail(error, "at offset 4: %u entries are past the limit of %d", count, MOST_ENTRIES);
    return file_read_part(archive->stream, HEADER_SIZE, (size_t)count * ENTRY_SIZE, directory, error);
}

bool read_img(struct import *import, const char *file, FILE *stream, uint64_t size, struct error *error) {
    struct archive archive = {import, import_keep(import, text_format("%s", file)), stream, size, 0};
    struct file_bytes directory = {0};
    if (!read_directory(&archive, &directory, error))
        return import_damaged(import, file, error);
    bool read = true;
    for (size_t at = 0; read && at < directory.size; at += ENTRY_SIZE)
        read = take_entry(&archive, directory.data + at, HEADER_SIZE + at, error);
    free(directory.data);
    return read;
}

bool import_img(struct import *import, const char *path, struct error *error) {
    if (!import_first_visit(import, path))
        return true;
    uint64_t size;
    FILE *stream = file_open(path, &size, error);
    if (!stream)
        return import_damaged(import, path, error);
    bool read = read_img(import, path, stream, size, error);
    fclose(stream);
    return read;
}
