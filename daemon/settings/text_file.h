// Small files as people save them. No error quotes a file, because it may hold secrets.
#pragma once

#include "common/error.h"

#include <cjson/cJSON.h>

enum { TEXT_FILE_BYTES_LIMIT = 1 << 20 };

// The text without a byte order mark, to be given to free(); or NULL, with the cause.
char *text_file_read(const char *path, struct error *error);

// Also takes comments, and a comma after the last item. NULL, with the cause and its line, on failure.
cJSON *text_file_read_json(const char *path, struct error *error);
