#include "common/system.h"
#include "map/bake/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum file_kind file_kind(const char *path) {
    struct stat status;
    if (stat(path, &status) < 0)
        return errno == EACCES ? FILE_OTHER : FILE_MISSING;
    return S_ISREG(status.st_mode) ? FILE_REGULAR : S_ISDIR(status.st_mode) ? FILE_FOLDER : FILE_OTHER;
}

FILE *file_open(const char *path, uint64_t *size, struct error *error) {
    struct stat status;
    FILE *file = NULL;
    bool found = stat(path, &status) == 0;
    if (found && !S_ISREG(status.st_mode))
        error_set(error, "%s",
                  S_ISDIR(status.st_mode) ? "this is a folder, not a file" : "this is not a file");
    else if (!found || !(file = fopen(path, "rbe")))
        error_set(error, "%s", strerror(errno));
    else
        *size = (uint64_t)status.st_size;
    return file;
}

bool folder_list_unsorted(const char *path, struct names *names, struct error *error) {
    DIR *folder = opendir(path);
    if (!folder)
        return fail(error, "%s", strerror(errno));
    for (struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            array_push(&names->list, text_format("%s", entry->d_name));
    closedir(folder);
    return true;
}

void folder_make(const char *path) {
    mkdir(path, 0777);
}

void file_remove(const char *path) {
    unlink(path);
}

static bool write_all(int descriptor, const char *data, size_t size) {
    while (size) {
        ssize_t written = write(descriptor, data, size);
        if (written < 0 && errno != EINTR)
            return false;
        data += written < 0 ? 0 : written;
        size -= written < 0 ? 0 : (size_t)written;
    }
    return fsync(descriptor) == 0;
}

bool file_replace(const char *path, const void *data, size_t size, struct error *error) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return fail(error, "something that is not a file is there");
    // Process ids repeat between containers that share a folder.
    uint32_t salt = 0;
    system_random(&salt, sizeof salt);
    char *temporary = text_format("%s.%ld-%08x.tmp", path, (long)getpid(), salt);
    int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    bool replaced = descriptor >= 0 && write_all(descriptor, data, size) && rename(temporary, path) == 0;
    if (!replaced)
        error_set(error, "%s", strerror(errno));
    if (descriptor >= 0) {
        close(descriptor);
        if (!replaced)
            unlink(temporary);
    }
    free(temporary);
    return replaced;
}
