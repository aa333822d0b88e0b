#include "tests/support/scratch.h"

#include "common/array.h"
#include "common/text.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static char folder[32];
static ARRAY(char *) paths;

__attribute__((noreturn)) static void give_up(const char *path) {
    perror(path);
    abort();
}

const char *scratch_folder(void) {
    if (!folder[0]) {
        text_copy(folder, sizeof folder, "/tmp/a3d-test-XXXXXX");
        if (!mkdtemp(folder))
            give_up(folder);
    }
    return folder;
}

static char *make_path(const char *name) {
    char *path;
    if (asprintf(&path, "%s/%s", scratch_folder(), name) < 0)
        out_of_memory();
    array_push(&paths, path);
    return path;
}

const char *scratch_path(const char *name) {
    return make_path(name);
}

const char *scratch_write(const char *name, const void *data, size_t size) {
    char *path = make_path(name);
    for (char *slash = path + strlen(folder); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "wb");
    if (!file || (size > 0 && fwrite(data, 1, size, file) != size) || fclose(file) != 0)
        give_up(path);
    return path;
}

const char *scratch_write_text(const char *name, const char *text) {
    return scratch_write(name, text, strlen(text));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void scratch_remove(void) {
    if (folder[0])
        nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    folder[0] = '\0';
    ARRAY_EACH (path, &paths)
        free(*path);
    array_free(&paths);
}
