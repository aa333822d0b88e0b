// Users' text, kept as text.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// The length of the well-formed UTF-8 character at the start of `text`, or 0 if there is none.
size_t text_character_length(const char *text, size_t length);

// Copies `text` for a log or a terminal, with \xNN in place of control characters and of bytes that
// are not UTF-8. What does not fit is cut; `out` always ends in NUL. Returns `out`.
char *text_escape(char *out, size_t size, const char *text);

// Copies as much as fits; `out` always ends in NUL. False if some was cut.
bool text_copy(char *out, size_t size, const char *text);

// Lower case for ASCII letters, whatever the locale.
static inline int fold_letter(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : (unsigned char)letter;
}
