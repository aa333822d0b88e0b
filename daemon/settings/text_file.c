#include "daemon/settings/text_file.h"

#include "common/array.h"

#include <errno.h>
#include <string.h>

#define WHITE_SPACE " \t\r\n"

char *text_file_read_up_to(const char *path, size_t limit, struct error *error) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        error_set(error, "cannot read it: %s", strerror(errno));
        return NULL;
    }
    char *text = allocate(limit + 2, 1);
    size_t size = fread(text, 1, limit + 1, file);
    bool good = !ferror(file) || fail(error, "cannot read it: %s", strerror(errno));
    fclose(file);
    if (good && size > limit)
        good = fail(error, "it is over the limit of %d MB", (int)(limit >> 20));
    if (good && strlen(text) < size)
        good = fail(error, "it is UTF-16, or not text at all: save it as UTF-8");
    if (!good) {
        free(text);
        return NULL;
    }
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0)
        memmove(text, text + 3, size - 2);
    return text;
}

char *text_file_read(const char *path, struct error *error) {
    return text_file_read_up_to(path, TEXT_FILE_BYTES_LIMIT, error);
}

static char *skip_string(char *quote) {
    char *at = quote + 1;
    while (*at && *at != '"')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at ? at + 1 : at;
}

// The end of the comment that begins at `at`, or `at`.
static char *skip_comment(char *at) {
    if (at[0] == '#' || (at[0] == '/' && at[1] == '/'))
        return at + strcspn(at, "\r\n");
    char *end = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
    return end ? end + 2 : at;
}

// Overwrites what JSON forbids with spaces, so that every line keeps its number.
static void blank_comments_and_last_commas(char *text) {
    char *comma = NULL;
    for (char *at = text; *at;) {
        char *end = skip_comment(at);
        if (end != at) {
            for (; at < end; at++)
                *at = *at == '\n' || *at == '\r' ? *at : ' ';
            continue;
        }
        if (comma && (*at == '}' || *at == ']'))
            *comma = ' ';
        if (!strchr(WHITE_SPACE, *at))
            comma = *at == ',' ? at : NULL;
        at = *at == '"' ? skip_string(at) : at + 1;
    }
}

static void describe_mistake(const char *text, const char *mistake, struct error *error) {
    unsigned line = 1, column = 1;
    for (const char *at = text; at < mistake; at++) {
        bool ends_line = *at == '\n' || (*at == '\r' && at[1] != '\n');
        line += ends_line;
        column = ends_line ? 1 : column + 1;
    }
    const char *hint = !*mistake ? "it ends too soon"
                       : *mistake == '\\'
                           ? "write a backslash twice, or use /"
                           : "look for a missing comma, or for quotes that are missing or curly";
    error_set(error, "line %u, column %u: this is not JSON: %s", line, column, hint);
}

cJSON *text_file_parse_json(char *text, struct error *error) {
    if (!text)
        return NULL;
    blank_comments_and_last_commas(text);
    const char *mistake = text;
    cJSON *json =
        text[strspn(text, WHITE_SPACE)] ? cJSON_ParseWithOpts(text, &mistake, true) : cJSON_CreateObject();
    if (!json)
        describe_mistake(text, mistake, error);
    free(text);
    return json;
}

cJSON *text_file_read_json(const char *path, struct error *error) {
    return text_file_parse_json(text_file_read(path, error), error);
}
