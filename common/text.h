// Users' text, kept as text.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The length of the well-formed UTF-8 character at the start of `text`, or 0 if there is none.
size_t text_character_length(const char *text, size_t length);

// The same, and gives its code point.
size_t text_decode(const char *text, size_t length, uint32_t *character);

// Whether it shows as nothing, breaks a line, turns the direction of text or steers a terminal.
bool text_is_invisible(uint32_t character);

// Copies `text` for a log or a terminal, with \xNN in place of each byte of an invisible character and of
// bytes that are not UTF-8. What does not fit is cut; `out` always ends in NUL. Returns `out`.
char *text_escape(char *out, size_t size, const char *text);

// Copies as much as fits; `out` always ends in NUL. False if some was cut.
bool text_copy(char *out, size_t size, const char *text);

// Lower case for ASCII letters, whatever the locale.
static inline int fold_letter(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : (unsigned char)letter;
}
