#include "map/mapping.h"

#include <stdint.h>
#include <stdlib.h>
#include <windows.h>

wchar_t *wide_path(const char *path) {
    UINT page = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, NULL, 0) ? CP_UTF8 : CP_ACP;
    int length = MultiByteToWideChar(page, 0, path, -1, NULL, 0);
    wchar_t *wide = length ? malloc((size_t)length * sizeof *wide) : NULL;
    if (wide)
        MultiByteToWideChar(page, 0, path, -1, wide, length);
    return wide;
}

char *narrow_path(const wchar_t *path) {
    int length = WideCharToMultiByte(CP_UTF8, 0, path, -1, NULL, 0, NULL, NULL);
    char *narrow = length ? malloc((size_t)length) : NULL;
    if (narrow)
        WideCharToMultiByte(CP_UTF8, 0, path, -1, narrow, length, NULL, NULL);
    return narrow;
}

bool fail_from_windows(struct error *error) {
    DWORD code = GetLastError();
    char text[256];
    DWORD length = FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, code, 0,
                                  text, sizeof text, NULL);
    while (length && (text[length - 1] == '.' || (unsigned char)text[length - 1] <= ' '))
        length--;
    return fail(error, "%.*s (error %lu)", (int)length, text, code);
}

static bool map_handle(struct mapping *mapping, HANDLE file, size_t size_limit, struct error *error) {
    LARGE_INTEGER size;
    if (!GetFileSizeEx(file, &size))
        return fail_from_windows(error);
    if ((uint64_t)size.QuadPart > size_limit)
        return fail(error, "the file is larger than the limit of %zu bytes", size_limit);
    if (size.QuadPart == 0)
        return true;
    HANDLE section = CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
    if (!section)
        return fail_from_windows(error);
    mapping->data = MapViewOfFile(section, FILE_MAP_READ, 0, 0, 0);
    mapping->size = (size_t)size.QuadPart;
    bool mapped = mapping->data || fail_from_windows(error);
    CloseHandle(section);
    return mapped;
}

bool mapping_open(struct mapping *mapping, const char *path, size_t size_limit, bool shareable,
                  struct error *error) {
    (void)shareable; // Every process that maps the file shares it.
    wchar_t *wide = wide_path(path);
    wchar_t *absolute = wide ? _wfullpath(NULL, wide, 0) : NULL;
    *mapping = (struct mapping){.path = absolute ? narrow_path(absolute) : NULL};
    HANDLE file = mapping->path ? CreateFileW(absolute, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE,
                                              NULL, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, NULL)
                                : INVALID_HANDLE_VALUE;
    bool mapped = file == INVALID_HANDLE_VALUE ? fail_from_windows(error)
                                               : map_handle(mapping, file, size_limit, error);
    // A view alone prevents truncation, but not writing in place.
    mapping->file = file == INVALID_HANDLE_VALUE ? NULL : file;
    free(absolute);
    free(wide);
    return mapped;
}

bool mapping_share(struct mapping *mapping, const void *data, size_t size) {
    (void)mapping, (void)data, (void)size;
    return false;
}

bool mapping_open_sealed(struct mapping *mapping, int descriptor, size_t size_limit, struct error *error) {
    (void)mapping, (void)descriptor, (void)size_limit;
    return fail(error, "Windows passes no descriptors");
}

void mapping_close(struct mapping *mapping) {
    if (mapping->data)
        UnmapViewOfFile(mapping->data);
    if (mapping->file)
        CloseHandle(mapping->file);
    free(mapping->path);
    *mapping = (struct mapping){0};
}
