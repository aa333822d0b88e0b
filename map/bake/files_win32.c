#include "map/bake/files.h"
#include "map/mapping.h"

#include <errno.h>
#include <io.h>
#include <string.h>
#include <windows.h>

static wchar_t *widen(const char *path) {
    wchar_t *wide = wide_path(path);
    if (!wide)
        out_of_memory();
    return wide;
}

enum file_kind file_kind(const char *path) {
    wchar_t *wide = widen(path);
    DWORD attributes = GetFileAttributesW(wide);
    free(wide);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return FILE_MISSING;
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR;
}

FILE *file_open(const char *path, uint64_t *size, struct error *error) {
    if (file_kind(path) == FILE_FOLDER) {
        error_set(error, "this is a folder, not a file");
        return NULL;
    }
    wchar_t *wide = widen(path);
    FILE *file = _wfopen(wide, L"rb");
    if (file)
        *size = (uint64_t)_filelengthi64(_fileno(file));
    else
        error_set(error, "%s", strerror(errno));
    free(wide);
    return file;
}

bool folder_list_unsorted(const char *path, struct names *names, struct error *error) {
    char *pattern = path_join(path, "*");
    wchar_t *wide = widen(pattern);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide, &entry);
    bool listed = search != INVALID_HANDLE_VALUE || fail_from_windows(error);
    for (bool more = listed; more; more = FindNextFileW(search, &entry)) {
        bool is_dots = wcscmp(entry.cFileName, L".") == 0 || wcscmp(entry.cFileName, L"..") == 0;
        char *name = is_dots ? NULL : narrow_path(entry.cFileName);
        if (name)
            array_push(&names->list, name);
    }
    if (listed)
        FindClose(search);
    free(wide);
    free(pattern);
    return listed;
}

void folder_make(const char *path) {
    wchar_t *wide = widen(path);
    CreateDirectoryW(wide, NULL);
    free(wide);
}

void file_remove(const char *path) {
    wchar_t *wide = widen(path);
    DeleteFileW(wide);
    free(wide);
}

bool file_replace(const char *path, const void *data, size_t size, struct error *error) {
    char *temporary = text_format("%s.%lu-%lu.tmp", path, GetCurrentProcessId(), GetCurrentThreadId());
    wchar_t *from = widen(temporary), *to = widen(path);
    HANDLE file = CreateFileW(from, GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
    DWORD written = 0;
    bool replaced = (file != INVALID_HANDLE_VALUE && WriteFile(file, data, (DWORD)size, &written, NULL) &&
                     written == size && FlushFileBuffers(file)) ||
                    fail_from_windows(error);
    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
    if (replaced && !MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
        replaced = fail_from_windows(error);
    if (!replaced)
        DeleteFileW(from);
    free(to);
    free(from);
    free(temporary);
    return replaced;
}
