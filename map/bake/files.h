// The file system, for the importers and the cache. For programs only. Strings that these functions return
// are for free(). Errors hold only the cause, for the caller to put the path before.
#pragma once

#include "common/array.h"
#include "common/error.h"
#include "common/text.h"

#include <stdint.h>

enum file_kind { FILE_MISSING, FILE_REGULAR, FILE_FOLDER, FILE_OTHER };

struct names {
    ARRAY(char *) list;
};

// These six differ by system.
enum file_kind file_kind(const char *path);
FILE *file_open(const char *path, uint64_t *size, struct error *error); // Regular files only, for reading.
bool folder_list_unsorted(const char *path, struct names *names, struct error *error);
void folder_make(const char *path);
void file_remove(const char *path);

// Writes beside `path`, flushes to the disk, and renames.
bool file_replace(const char *path, const void *data, size_t size, struct error *error);

// Makes the folders above a file, as far as it can. Writing the file will tell if that failed.
void folders_make(const char *path);

// A folder's entries, without "." and "..", in the same order on every system.
bool folder_list(const char *path, struct names *names, struct error *error);
void names_free(struct names *names);

// A NUL follows the bytes that are read.
struct file_bytes {
    uint8_t *data;
    size_t size;
};

#define FILE_MAX_SIZE 0x40000000u

bool file_read(const char *path, struct file_bytes *bytes, struct error *error);
bool file_read_part(FILE *file, uint64_t offset, size_t size, struct file_bytes *bytes, struct error *error);

PRINTF_LIKE(1, 2) char *text_format(const char *format, ...);

// These ignore letter case, as fold_letter does.
int compare_folded(const char *a, const char *b);
bool starts_with_folded(const char *text, const char *start);
bool ends_with_folded(const char *text, const char *end);

// `path` within `folder`, unless it is absolute or `folder` is NULL or "".
char *path_join(const char *folder, const char *path);

// The same, as spelled on disk: backslashes and letter case do not matter. NULL if nothing is there.
char *path_find(const char *folder, const char *path);

// The last part of a path, and all before it.
const char *path_name(const char *path);
char *path_folder(const char *path);
