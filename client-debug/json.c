#include "client-debug/json.h"

#include "common/text.h"

#include <inttypes.h>
#include <string.h>

static void begin_value(byte_buffer *out, const char *key) {
    if (out->count && !strchr("{[", out->items[out->count - 1]))
        buffer_append(out, ",", 1);
    if (key)
        buffer_print(out, "\"%s\":", key);
}

void json_open(byte_buffer *out, const char *key, char bracket) {
    begin_value(out, key);
    buffer_append(out, &bracket, 1);
}

void json_close(byte_buffer *out, char bracket) {
    buffer_append(out, &bracket, 1);
}

// Invisible characters are escaped, so that the result is safe on a terminal too.
void json_text(byte_buffer *out, const char *key, const char *text) {
    begin_value(out, key);
    buffer_append(out, "\"", 1);
    for (size_t left = text ? strlen(text) : 0, size; left; text += size, left -= size) {
        uint32_t character;
        size = text_decode(text, left, &character);
        if (size == 0)
            buffer_print(out, "\\ufffd"), size = 1;
        else if (text_is_invisible(character) && character > 0xffff) // As a surrogate pair.
            buffer_print(out, "\\u%04x\\u%04x", 0xd800 + ((character - 0x10000) >> 10),
                         0xdc00 + (character & 0x3ff));
        else if (text_is_invisible(character))
            buffer_print(out, "\\u%04x", character);
        else if (character == '"' || character == '\\')
            buffer_print(out, "\\%c", *text);
        else
            buffer_append(out, text, size);
    }
    buffer_append(out, "\"", 1);
}

// The fewest digits that give the number back, when read as a float or as a double.
static void write_number(byte_buffer *out, const char *key, double number, bool is_float) {
    char text[48] = "null";
    if (fabs(number) < 0x1p53 && number == floor(number)) {
        snprintf(text, sizeof text, "%" PRId64, (int64_t)number);
    } else if (isfinite(number)) {
        for (int digits = is_float ? 6 : 15; digits <= 17; digits++) {
            snprintf(text, sizeof text, "%.*g", digits, number);
            if ((is_float ? strtof(text, NULL) : strtod(text, NULL)) == number)
                break;
        }
    }
    begin_value(out, key);
    buffer_append(out, text, strlen(text));
}

void json_number(byte_buffer *out, const char *key, double number) {
    write_number(out, key, number, fabs(number) <= NUMBER_LIMIT && (float)number == number);
}

void json_double(byte_buffer *out, const char *key, double number) {
    write_number(out, key, number, false);
}

void json_flag(byte_buffer *out, const char *key, bool flag) {
    begin_value(out, key);
    buffer_print(out, "%s", flag ? "true" : "false");
}

void json_handle(byte_buffer *out, const char *key, uint64_t handle) {
    begin_value(out, key);
    buffer_print(out, "\"%016" PRIx64 "\"", handle);
}

static void write_numbers(byte_buffer *out, const char *key, const void *value, size_t count) {
    double numbers[4];
    memcpy(numbers, value, count * sizeof *numbers);
    json_open(out, key, '[');
    for (size_t i = 0; i < count; i++)
        json_number(out, NULL, numbers[i]);
    json_close(out, ']');
}

static void write_value(byte_buffer *out, const char *key, const struct field *field, const void *value) {
    if (field->type == VALUE_bool)
        json_flag(out, key, *(const bool *)value);
    else if (field->type == VALUE_u64 && strcmp(field->type_name, "u64") != 0)
        json_handle(out, key, *(const uint64_t *)value);
    else if (field->type == VALUE_vec3 || field->type == VALUE_quat)
        write_numbers(out, key, value, field->type == VALUE_vec3 ? 3 : 4);
    else if (field->type == VALUE_text)
        json_text(out, key, *(const wire_text *)value);
    else if (field->type == VALUE_choice)
        json_text(out, key, choice_label(field->choice(), *(const uint32_t *)value));
    else if (field->type == VALUE_record)
        json_record(out, key, field->record(), value);
    else if (field->type != VALUE_bytes && field->type != VALUE_command)
        json_number(out, key, number_load(field->type, value));
}

void json_fields(byte_buffer *out, const struct schema *schema, const void *record) {
    for (size_t i = 0; i < schema->count; i++) {
        const struct field *field = &schema->fields[i];
        const void *value = (const char *)record + field->offset;
        if (field->form == FORM_SINGLE) {
            write_value(out, field->name, field, value);
            continue;
        }
        struct any_list list = list_load(value);
        json_open(out, field->name, '[');
        for (size_t item = 0; item < list.count; item++)
            write_value(out, NULL, field, (const char *)list.items + item * field_item_size(field));
        json_close(out, ']');
    }
}

void json_record(byte_buffer *out, const char *key, const struct schema *schema, const void *record) {
    json_open(out, key, '{');
    json_fields(out, schema, record);
    json_close(out, '}');
}

byte_buffer json_begin(char bracket) {
    byte_buffer out = {0};
    json_open(&out, NULL, bracket);
    return out;
}

void json_end(byte_buffer *out) {
    buffer_append(out, out->items[0] == '{' ? "}\n" : "]\n", 2);
    fwrite(out->items, 1, out->count, stdout);
    fflush(stdout);
    array_free(out);
}

void json_print_record(const struct schema *schema, const void *record) {
    byte_buffer out = json_begin('{');
    json_fields(&out, schema, record);
    json_end(&out);
}
