// Tells what each input is, and walks folders.
#include "map/import/foreign.h"
#include "map/import/load.h"
#include "map/import/state.h"

// By the end of the file's name.
static const struct {
    const char *ending;
    file_reader *read;
} readers[] = {
    {".ide", read_ide},
    {".ipl", read_ipl},
    {"water.dat", read_water},
    {"surfinfo.dat", read_surfinfo},
    {"object.dat", read_object_dat},
    {".pwn", read_script},
    {".pawn", read_script},
    {".inc", read_script},
    {".map", read_script},
    {".txt", read_script},
};

enum contents { CONTENTS_DATABASE, CONTENTS_TEXT, CONTENTS_OTHER };

static enum contents sniff(const char *path, const char **foreign_kind) {
    uint8_t start[256];
    uint64_t size;
    struct error ignored;
    FILE *file = file_open(path, &size, &ignored);
    if (!file)
        return CONTENTS_TEXT; // Its reader will say what is wrong.
    size_t length = fread(start, 1, sizeof start, file);
    fclose(file);
    *foreign_kind = foreign_file_kind(start, length);
    struct map_load_report report;
    if (map_identify(path, &report, &ignored))
        return CONTENTS_DATABASE;
    bool is_utf16 = length >= 2 && start[0] + start[1] == 0xff + 0xfe;
    return is_utf16 || !memchr(start, 0, length) ? CONTENTS_TEXT : CONTENTS_OTHER;
}

static bool is_model_file(const char *path) {
    return ends_with_folded(path, ".col") || ends_with_folded(path, ".dff");
}

// `input` is NULL for a file that was only met in a folder.
static bool add_file(struct import *import, const char *path, const struct import_input *input,
                     struct error *error) {
    if (is_model_file(path))
        return import_loose_model(import, path, input ? input : &(struct import_input){0}, error);
    if (ends_with_folded(path, ".img"))
        return import_img(import, path, error);
    if (node_area_of(path_name(path)) >= 0)
        return import_file(import, path, read_nodes, error);
    const char *foreign_kind = NULL;
    enum contents contents = sniff(path, &foreign_kind);
    if (foreign_kind && input)
        return fail(error, "%s: at offset 0: this is %s", path, foreign_kind);
    if (foreign_kind) {
        import_note(import, IMPORT_SKIPPED, path, 0, "this is %s", foreign_kind);
        return true;
    }
    if (contents == CONTENTS_DATABASE && input)
        return import_database(import, path, error);
    // A folder may hold the last build's output, which would double every placement.
    if (contents == CONTENTS_DATABASE) {
        import_note(import, IMPORT_SKIPPED, path, 0,
                    "a finished map is taken only when it is named as an input");
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        if (ends_with_folded(path, readers[i].ending))
            return import_file(import, path, readers[i].read, error);
    if (!input) {
        import_note(import, IMPORT_SKIPPED, path, 0,
                    "its name is not that of a collision file or a map script");
        return true;
    }
    if (contents == CONTENTS_TEXT)
        return import_file(import, path, read_script, error);
    return fail(error, "%s: at offset 0: this is no database, collision file or map script", path);
}

static bool add_folder(struct import *import, const char *folder, int depth, struct error *error) {
    if (is_game_folder(folder))
        return import_game(import, folder, error);
    if (depth > IMPORT_MAX_FOLDER_DEPTH)
        return fail(error, "%s: folders nest more than %d deep; a link may loop", folder,
                    IMPORT_MAX_FOLDER_DEPTH);
    struct names names;
    bool added = folder_list(folder, &names, error) || import_damaged(import, folder, error);
    for (size_t i = 0; added && i < names.list.count; i++) {
        if (names.list.items[i][0] == '.')
            continue;
        char *path = path_join(folder, names.list.items[i]);
        enum file_kind kind = file_kind(path);
        if (kind == FILE_FOLDER)
            added = add_folder(import, path, depth + 1, error);
        else if (kind == FILE_REGULAR)
            added = add_file(import, path, NULL, error);
        else
            import_note(import, IMPORT_SKIPPED, path, 0,
                        "this is neither a file nor a folder that can be read");
        free(path);
    }
    names_free(&names);
    return added;
}

bool import_add(struct import *import, struct import_input input, struct error *error) {
    char *path = path_find(NULL, input.path);
    if (!path)
        return fail(error, "%s: no such file or folder, in any letter case", input.path);
    bool is_folder = file_kind(path) == FILE_FOLDER, added;
    if ((input.has_id || input.has_place) && (is_folder || !is_model_file(path)))
        added = fail(error, "%s: only a .col or a .dff file takes an id or a place", path);
    else
        added = is_folder ? add_folder(import, path, 0, error) : add_file(import, path, &input, error);
    free(path);
    return added;
}
