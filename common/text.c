#include "common/text.h"

#include "common/array.h"

#include <stdio.h>
#include <string.h>

size_t text_decode(const char *text, size_t length, uint32_t *character) {
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *character = length ? bytes[0] : 0;
    if (*character < 0x80)
        return length > 0;
    size_t count = bytes[0] >= 0xf8   ? 0
                   : bytes[0] >= 0xf0 ? 4
                   : bytes[0] >= 0xe0 ? 3
                   : bytes[0] >= 0xc0 ? 2
                                      : 0;
    if (count == 0 || count > length)
        return 0;
    uint32_t code = bytes[0] & (0x7fu >> count);
    for (size_t i = 1; i < count; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    *character = code;
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= lowest[count] && code <= 0x10ffff && !surrogate ? count : 0;
}

size_t text_character_length(const char *text, size_t length) {
    return text_decode(text, length, &(uint32_t){0});
}

// Unicode's controls, separators of lines and paragraphs, default ignorable code points, and marks of
// annotation. The viewer's page/api.js names the same classes.
bool text_is_invisible(uint32_t character) {
    static const struct {
        uint32_t first, last;
    } ranges[] = {{0, 0x1f},          {0x7f, 0x9f},       {0xad, 0xad},      {0x34f, 0x34f},
                  {0x61c, 0x61c},     {0x115f, 0x1160},   {0x17b4, 0x17b5},  {0x180b, 0x180f},
                  {0x200b, 0x200f},   {0x2028, 0x202e},   {0x2060, 0x206f},  {0x3164, 0x3164},
                  {0xfe00, 0xfe0f},   {0xfeff, 0xfeff},   {0xffa0, 0xffa0},  {0xfff0, 0xfffb},
                  {0x1bca0, 0x1bca3}, {0x1d173, 0x1d17a}, {0xe0000, 0xe0fff}};
    for (size_t i = 0; i < COUNT_OF(ranges) && character >= ranges[i].first; i++)
        if (character <= ranges[i].last)
            return true;
    return false;
}

char *text_escape(char *out, size_t size, const char *text) {
    size_t used = 0;
    for (size_t left = strlen(text); left > 0;) {
        uint32_t character;
        size_t taken = text_decode(text, left, &character);
        bool plain = taken > 0 && !text_is_invisible(character);
        size_t written = plain ? taken : 4;
        if (used + written >= size)
            break;
        if (plain) {
            memcpy(out + used, text, taken);
        } else {
            snprintf(out + used, size - used, "\\x%02x", (unsigned char)*text);
            taken = 1;
        }
        used += written;
        text += taken;
        left -= taken;
    }
    out[used] = '\0';
    return out;
}

bool text_copy(char *out, size_t size, const char *text) {
    return (size_t)snprintf(out, size, "%s", text) < size;
}
