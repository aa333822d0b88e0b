// Small files as people save them. No error quotes a file, because it may hold secrets.
#pragma once

#include "common/error.h"

#include <cjson/cJSON.h>

enum { TEXT_FILE_BYTES_LIMIT = 1 << 20 };

// The text without a byte order mark, to be given to free(); or NULL, with the cause.
char *text_file_read(const char *path, struct error *error);
char *text_file_read_up_to(const char *path, size_t limit, struct error *error);

// Also takes comments, and a comma after the last item. NULL, with the cause and its line, on failure.
cJSON *text_file_read_json(const char *path, struct error *error);

// The same for the result of a read, which it frees. With NULL it leaves the read's error.
cJSON *text_file_parse_json(char *text, struct error *error);
