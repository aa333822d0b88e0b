#include "map/bake/files.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

char *text_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = allocate(size, 1);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

int compare_folded(const char *a, const char *b) {
    for (; *a && fold_letter(*a) == fold_letter(*b); a++)
        b++;
    return fold_letter(*a) - fold_letter(*b);
}

bool starts_with_folded(const char *text, const char *start) {
    for (; *start && fold_letter(*text) == fold_letter(*start); text++)
        start++;
    return !*start;
}

bool ends_with_folded(const char *text, const char *end) {
    size_t length = strlen(text), end_length = strlen(end);
    return length >= end_length && compare_folded(text + length - end_length, end) == 0;
}

static int compare_names(const void *left, const void *right) {
    const char *a = *(char *const *)left, *b = *(char *const *)right;
    int order = compare_folded(a, b);
    return order ? order : strcmp(a, b);
}

bool folder_list(const char *path, struct names *names, struct error *error) {
    *names = (struct names){0};
    if (!folder_list_unsorted(*path ? path : ".", names, error))
        return false;
    if (names->list.count)
        qsort(names->list.items, names->list.count, sizeof *names->list.items, compare_names);
    return true;
}

void names_free(struct names *names) {
    ARRAY_EACH (name, &names->list)
        free(*name);
    array_free(&names->list);
}

bool file_read_part(FILE *file, uint64_t offset, size_t size, struct file_bytes *bytes, struct error *error) {
    *bytes = (struct file_bytes){allocate(size + 1, 1), size};
    if (fseeko(file, (off_t)offset, SEEK_SET) == 0 && fread(bytes->data, 1, size, file) == size)
        return true;
    error_set(error, "%s", feof(file) ? "the file shrank while it was read" : strerror(errno));
    free(bytes->data);
    *bytes = (struct file_bytes){0};
    return false;
}

bool file_read(const char *path, struct file_bytes *bytes, struct error *error) {
    *bytes = (struct file_bytes){0};
    uint64_t size;
    FILE *file = file_open(path, &size, error);
    if (!file)
        return false;
    bool read = size <= FILE_MAX_SIZE ? file_read_part(file, 0, (size_t)size, bytes, error)
                                      : fail(error, "the file is larger than the limit of 1 GiB");
    fclose(file);
    return read;
}

static bool is_separator(char letter) {
    return letter == '/' || letter == '\\';
}

// The length of "/" or "C:\" at the start.
static size_t root_length(const char *path) {
    return is_separator(path[0]) ? 1 : path[0] && path[1] == ':' && is_separator(path[2]) ? 3 : 0;
}

char *path_join(const char *folder, const char *path) {
    if (!folder || !*folder || root_length(path))
        return text_format("%s", path);
    return text_format("%s%s%s", folder, is_separator(folder[strlen(folder) - 1]) ? "" : "/", path);
}

void folders_make(const char *path) {
    for (size_t length = 1; *path && path[length]; length++) {
        if (is_separator(path[length])) {
            char *folder = text_format("%.*s", (int)length, path);
            folder_make(folder);
            free(folder);
        }
    }
}

const char *path_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1]))
        name--;
    return name;
}

char *path_folder(const char *path) {
    return text_format("%.*s", (int)(path_name(path) - path), path);
}

static char *find_below(const char *folder, const char *rest);

static char *find_through(const char *folder, const char *name, const char *rest) {
    char *path = path_join(folder, name);
    char *found = file_kind(path) == FILE_MISSING ? NULL : find_below(path, rest);
    free(path);
    return found;
}

// Tries the exact spelling first, then every other: "Models" and "models" may both exist.
static char *find_below(const char *folder, const char *rest) {
    rest += strspn(rest, "/\\");
    if (!*rest)
        return text_format("%s", *folder ? folder : ".");
    size_t length = strcspn(rest, "/\\");
    char *wanted = text_format("%.*s", (int)length, rest);
    char *found = find_through(folder, wanted, rest + length);
    struct names names = {0};
    struct error ignored;
    if (!found && folder_list(folder, &names, &ignored)) {
        ARRAY_EACH (name, &names.list)
            if (!found && compare_folded(*name, wanted) == 0 && strcmp(*name, wanted) != 0)
                found = find_through(folder, *name, rest + length);
    }
    names_free(&names);
    free(wanted);
    return found;
}

char *path_find(const char *folder, const char *path) {
    char *joined = path_join(folder, path);
    if (file_kind(joined) != FILE_MISSING)
        return joined;
    size_t length = root_length(joined);
    char *root = length == 1 ? text_format("/") : text_format("%.*s", (int)length, joined);
    char *found = *joined ? find_below(root, joined + length) : NULL;
    free(root);
    free(joined);
    return found;
}
