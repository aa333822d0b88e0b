#include "common/text.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

size_t text_character_length(const char *text, size_t length) {
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (length == 0 || bytes[0] < 0x80)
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
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= lowest[count] && code <= 0x10ffff && !surrogate ? count : 0;
}

// C0, DEL and C1: terminals act on all three.
static bool is_control(const unsigned char *bytes) {
    return bytes[0] < 0x20 || bytes[0] == 0x7f || (bytes[0] == 0xc2 && bytes[1] < 0xa0);
}

char *text_escape(char *out, size_t size, const char *text) {
    size_t used = 0;
    for (size_t left = strlen(text); left > 0;) {
        size_t taken = text_character_length(text, left);
        bool plain = taken > 0 && !is_control((const unsigned char *)text);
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
