// A San Andreas folder: what gta.dat and default.dat list, and what the game and SA-MP load unasked.
#include "map/import/state.h"

#define FILE_LIST "data/gta.dat"

static file_reader *const listed_readers[] = {
    [LISTED_IMG] = NULL, [LISTED_IDE] = read_ide, [LISTED_IPL] = read_ipl, [LISTED_COL] = read_game_col};

struct usual_file {
    const char *path;
    file_reader *read;  // NULL for an archive.
    const char *absent; // What the map lacks without the file; NULL if it is normal to have none.
};

static const struct usual_file usual_files[] = {
    {"models/gta3.img", NULL, "most of the game's collision and buildings"},
    {"models/gta_int.img", NULL, "the game's interiors"},
    {"data/water.dat", read_water, "water"},
    {"data/surfinfo.dat", read_surfinfo, "the names and flags of surfaces"},
    {"data/object.dat", read_object_dat, "the physics of models"},
    {"SAMP/SAMP.ide", read_ide},
    {"SAMP/CUSTOM.ide", read_ide},
    {"SAMP/SAMP.ipl", read_ipl},
    {"SAMP/SAMPCOL.img"},
    {"SAMP/custom.img"},
};

// SA-MP gives these buildings of the game other models, which can be entered.
static const struct item_definition renamed_by_samp[] = {
    {4587, "LSOffice1"}, {4605, "LSOffice1Glass"}, {3781, "LSOffice1Floors"}, {6391, "LSBeachSide"}};

static bool has_file(const char *folder, const char *path) {
    char *found = path_find(folder, path);
    free(found);
    return found;
}

bool is_game_folder(const char *path) {
    return has_file(path, FILE_LIST);
}

// Frees `path`.
static bool take(struct import *import, char *path, file_reader *read, struct error *error) {
    bool taken = read ? import_file(import, path, read, error) : import_img(import, path, error);
    free(path);
    return taken;
}

static bool take_listed(struct import *import, const char *folder, const char *list, struct listed_file file,
                        struct error *error) {
    // The game's own peds.col is malformed, and neither it nor a list of zones holds any part of the map.
    if (ends_with_folded(file.path, ".zon") || compare_folded(path_name(file.path), "peds.col") == 0)
        return true;
    char *path = path_find(folder, file.path + strspn(file.path, "/\\"));
    if (!path)
        import_note(import, IMPORT_PROBLEM, list, file.line, "%s is missing", file.path);
    return !path || take(import, path, listed_readers[file.kind], error);
}

static bool take_list(struct import *import, const char *folder, const char *name, struct error *error) {
    char *list = path_find(folder, name);
    struct file_bytes bytes = {0};
    struct listed_files files = {0};
    bool taken = true;
    if (list && import_first_visit(import, list)) {
        if (file_read(list, &bytes, error))
            read_file_list(&bytes, &files);
        else
            taken = import_damaged(import, list, error);
        if (taken && files.list.count == 0 && strcmp(name, FILE_LIST) == 0)
            import_note(import, IMPORT_PROBLEM, list, 0,
                        "it lists no files, so the map lacks the game's buildings");
    }
    ARRAY_EACH (file, &files.list)
        taken = taken && take_listed(import, folder, list, *file, error);
    array_free(&files.list);
    free(bytes.data);
    free(list);
    return taken;
}

bool import_game(struct import *import, const char *folder, struct error *error) {
    for (const struct usual_file *file = usual_files; file < usual_files + COUNT_OF(usual_files); file++) {
        char *path = path_find(folder, file->path);
        if (!path && file->absent)
            import_note(import, IMPORT_PROBLEM, folder, 0, "%s is missing, so the map lacks %s", file->path,
                        file->absent);
        if (path && !take(import, path, file->read, error))
            return false;
    }
    if (!take_list(import, folder, "data/default.dat", error) || !take_list(import, folder, FILE_LIST, error))
        return false;
    if (!has_file(folder, "SAMP/SAMP.ide")) {
        import_note(import, IMPORT_SKIPPED, folder, 0,
                    "SA-MP is not installed here, so its models are left out");
        return true;
    }
    // After the game's own, since the last definition whose name has collision counts.
    for (size_t i = 0; i < COUNT_OF(renamed_by_samp); i++)
        array_push(&import->definitions, renamed_by_samp[i]);
    return true;
}
