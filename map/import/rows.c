#include "map/import/rows.h"

#include <float.h>
#include <math.h>
#include <string.h>

static void from_utf16(struct file_bytes *bytes, int low_byte) {
    uint8_t *text = allocate(bytes->size / 2 * 3 + 1, 1), *out = text;
    for (size_t at = 2; at + 1 < bytes->size; at += 2) {
        unsigned unit = bytes->data[at + low_byte] | (unsigned)bytes->data[at + !low_byte] << 8;
        if (unit >= 0x800) {
            *out++ = (uint8_t)(0xe0 | unit >> 12);
            *out++ = (uint8_t)(0x80 | (unit >> 6 & 0x3f));
        } else if (unit >= 0x80) {
            *out++ = (uint8_t)(0xc0 | unit >> 6);
        }
        *out++ = (uint8_t)(unit >= 0x80 ? 0x80 | (unit & 0x3f) : unit);
    }
    free(bytes->data);
    *bytes = (struct file_bytes){text, (size_t)(out - text)};
}

static bool has_at(const struct file_bytes *bytes, size_t at, const char *mark) {
    return bytes->size - at >= strlen(mark) && memcmp(bytes->data + at, mark, strlen(mark)) == 0;
}

void text_tidy(struct file_bytes *bytes) {
    if (has_at(bytes, 0, "\xff\xfe") || has_at(bytes, 0, "\xfe\xff"))
        from_utf16(bytes, bytes->data[0] == 0xfe);
    size_t size = 0;
    for (size_t at = 0; at < bytes->size; at++) {
        uint8_t byte = bytes->data[at];
        if (byte == 0xef && has_at(bytes, at, "\xef\xbb\xbf")) { // Also where two files were joined.
            at += 2;
        } else if (byte == 0xc2 && has_at(bytes, at, "\xc2\xa0")) { // A hard space, pasted from a web page.
            bytes->data[size++] = ' ';
            at++;
        } else if (byte == '\r') {
            if (!has_at(bytes, at + 1, "\n") && !has_at(bytes, at + 1, "\r\n"))
                bytes->data[size++] = '\n';
        } else {
            bytes->data[size++] = byte < ' ' && byte != '\n' ? ' ' : byte;
        }
    }
    bytes->data[bytes->size = size] = 0;
}

struct text_rows rows_start(struct file_bytes *bytes, const char *comment_marks) {
    text_tidy(bytes);
    return (struct text_rows){(char *)bytes->data, (char *)bytes->data + bytes->size, comment_marks};
}

bool rows_next(struct text_rows *rows) {
    for (rows->count = 0; !rows->count && rows->next < rows->end;) {
        char *at = rows->next;
        rows->next += strcspn(at, "\n");
        *rows->next++ = 0;
        rows->line++;
        while (*(at += strspn(at, " ,")) && !strchr(rows->comment_marks, *at) &&
               rows->count < ROW_MAX_WORDS) {
            rows->words[rows->count++] = at;
            at += strcspn(at, " ,");
            if (*at)
                *at++ = 0;
        }
    }
    return rows->count;
}

bool row_numbers(const struct text_rows *rows, int first, int count, double *numbers, struct error *error) {
    if (rows->count < first + count)
        return fail(error, "the row has %d fields, and needs %d", rows->count, first + count);
    for (int i = 0; i < count; i++) {
        const char *word = rows->words[first + i];
        char *end;
        numbers[i] = strtod(word, &end);
        if (end == word || (*end && compare_folded(end, "f") != 0) || !(fabs(numbers[i]) <= FLT_MAX))
            return fail(error, "field %d is not a number: %.40s", first + i + 1, word);
    }
    return true;
}

bool to_integer(double number, int32_t *integer) {
    if (!(number >= INT32_MIN && number <= INT32_MAX) || number != (int32_t)number)
        return false;
    *integer = (int32_t)number;
    return true;
}

bool row_integer(const struct text_rows *rows, int index, int32_t *integer, struct error *error) {
    double number;
    return row_numbers(rows, index, 1, &number, error) &&
           (to_integer(number, integer) ||
            fail(error, "field %d is not a whole number: %.40s", index + 1, rows->words[index]));
}
