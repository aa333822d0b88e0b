// The game's text files, as rows of words. Commas and control characters count as spaces.
#pragma once

#include "map/bake/files.h"

enum { ROW_MAX_WORDS = 40 };

struct text_rows {
    char *next, *end;
    const char *comment_marks; // A word that starts with one of these ends its row.
    uint32_t line;
    int count; // Words past ROW_MAX_WORDS are dropped.
    char *words[ROW_MAX_WORDS];
};

// Makes any text as people save it into bytes with "\n" for line ends and no byte order mark. UTF-16
// becomes UTF-8. `bytes->data` may be replaced.
void text_tidy(struct file_bytes *bytes);

// The rows are cut out of `bytes` in place.
struct text_rows rows_start(struct file_bytes *bytes, const char *comment_marks);

// Moves to the next row that has words.
bool rows_next(struct text_rows *rows);

// Each reads words from `first` on, or fails, naming the field.
bool row_numbers(const struct text_rows *rows, int first, int count, double *numbers, struct error *error);
bool row_integer(const struct text_rows *rows, int index, int32_t *integer, struct error *error);

// False if the number is not whole or does not fit.
bool to_integer(double number, int32_t *integer);
