#include "common/text.h"
#include "protocol/codec.h"
#include "protocol/rows.h"

#include <string.h>

#include <msgpack/pack.h>

struct writer {
    msgpack_packer packer;
    byte_buffer *out;
    size_t start, values;
    bool failed;
};

static uint8_t *extend(struct writer *writer, size_t size) {
    byte_buffer *out = writer->out;
    if (writer->failed || size > MESSAGE_BYTES_LIMIT - (out->count - writer->start) ||
        !array_try_reserve(out, out->count + size)) {
        writer->failed = true;
        return NULL;
    }
    out->count += size;
    return out->items + out->count - size;
}

static int append(void *writer, const char *data, size_t size) {
    uint8_t *room = size ? extend(writer, size) : NULL;
    if (room)
        memcpy(room, data, size);
    return 0;
}

static void open_array(struct writer *writer, size_t count) {
    writer->values += count;
    msgpack_pack_array(&writer->packer, count);
}

// Most numbers came from a script, and lose nothing as a float.
static void write_number(struct writer *writer, double number) {
    if (fabs(number) <= NUMBER_LIMIT && (float)number == number)
        msgpack_pack_float(&writer->packer, (float)number);
    else
        msgpack_pack_double(&writer->packer, number);
}

static void write_numbers(struct writer *writer, const void *value, size_t count) {
    double numbers[4];
    memcpy(numbers, value, count * sizeof *numbers);
    open_array(writer, count);
    for (size_t i = 0; i < count; i++)
        write_number(writer, numbers[i]);
}

// Other libraries refuse a string that is not UTF-8, so each stray byte becomes a question mark.
static void write_text(struct writer *writer, const char *text) {
    size_t length = text ? strlen(text) : 0;
    writer->failed |= length > TEXT_BYTES_LIMIT;
    msgpack_pack_str(&writer->packer, length);
    for (size_t at = 0; at < length;) {
        size_t size = text_character_length(text + at, length - at);
        append(writer, size ? text + at : "?", size ? size : 1);
        at += size ? size : 1;
    }
}

static void write_fields(struct writer *writer, const struct schema *schema, const void *record);

static void write_record(struct writer *writer, const struct schema *schema, const void *record) {
    open_array(writer, schema->count);
    write_fields(writer, schema, record);
}

static void write_command(struct writer *writer, const struct command *command) {
    const struct schema *schema = command_info(command->op)->record();
    open_array(writer, 1 + schema->count);
    msgpack_pack_uint32(&writer->packer, command->op);
    write_fields(writer, schema, &command->create);
}

static void write_value(struct writer *writer, const struct field *field, const void *value) {
    msgpack_packer *packer = &writer->packer;
    switch (field->type) {
    case VALUE_bool:
        (*(const bool *)value ? msgpack_pack_true : msgpack_pack_false)(packer);
        break;
    case VALUE_i32:
        msgpack_pack_int32(packer, *(const int32_t *)value);
        break;
    case VALUE_u32:
    case VALUE_choice:
        msgpack_pack_uint32(packer, *(const uint32_t *)value);
        break;
    case VALUE_u64:
        msgpack_pack_uint64(packer, *(const uint64_t *)value);
        break;
    case VALUE_f64:
        write_number(writer, *(const double *)value);
        break;
    case VALUE_vec3:
        write_numbers(writer, value, 3);
        break;
    case VALUE_quat:
        write_numbers(writer, value, 4);
        break;
    case VALUE_text:
        write_text(writer, *(const wire_text *)value);
        break;
    case VALUE_bytes: {
        const struct bytes *bytes = value;
        msgpack_pack_bin(packer, bytes->size);
        append(writer, bytes->data, bytes->size);
        break;
    }
    case VALUE_record:
        write_record(writer, field->record(), value);
        break;
    case VALUE_command:
        write_command(writer, value);
        break;
    }
}

static void write_rows(struct writer *writer, const struct schema *schema, struct any_list list) {
    uint16_t stride = list.count ? (uint16_t)row_size(schema) : 0;
    size_t size = list.count ? sizeof stride + list.count * stride : 0;
    msgpack_pack_bin(&writer->packer, size);
    uint8_t *room = size ? extend(writer, size) : NULL;
    if (room) {
        memcpy(room, &stride, sizeof stride);
        rows_pack(schema, list.items, list.count, room + sizeof stride);
    }
}

static void write_list(struct writer *writer, const struct field *field, struct any_list list) {
    if (list.count > field->limit) {
        writer->failed = true;
    } else if (field->form == FORM_ROWS) {
        write_rows(writer, field->record(), list);
    } else {
        size_t size = field_item_size(field);
        open_array(writer, list.count);
        for (size_t i = 0; i < list.count && !writer->failed; i++)
            write_value(writer, field, (const char *)list.items + i * size);
    }
}

static void write_fields(struct writer *writer, const struct schema *schema, const void *record) {
    for (size_t i = 0; i < schema->count; i++) {
        const struct field *field = &schema->fields[i];
        const void *value = (const char *)record + field->offset;
        if (field->form == FORM_SINGLE)
            write_value(writer, field, value);
        else
            write_list(writer, field, list_load(value));
    }
}

static void begin(struct writer *writer, byte_buffer *out) {
    *writer = (struct writer){.out = out, .start = out->count, .values = 1};
    msgpack_packer_init(&writer->packer, writer, append);
}

static void begin_message(struct writer *writer, byte_buffer *out, enum message_kind kind, uint32_t id) {
    begin(writer, out);
    open_array(writer, kind == MESSAGE_NOTICE ? 3 : 4);
    msgpack_pack_uint32(&writer->packer, kind);
    if (kind != MESSAGE_NOTICE)
        msgpack_pack_uint32(&writer->packer, id);
}

static bool finish(struct writer *writer) {
    if (!writer->failed && writer->values <= MESSAGE_VALUES_LIMIT)
        return true;
    writer->out->count = writer->start;
    return false;
}

static bool encode_call(byte_buffer *out, enum message_kind kind, uint32_t id, enum method method,
                        const void *params) {
    struct writer writer;
    begin_message(&writer, out, kind, id);
    write_text(&writer, method_info(method)->name);
    write_record(&writer, method_info(method)->params(), params);
    return finish(&writer);
}

bool encode_request(byte_buffer *out, uint32_t id, enum method method, const void *params) {
    return encode_call(out, MESSAGE_REQUEST, id, method, params);
}

bool encode_notice(byte_buffer *out, enum method method, const void *params) {
    return encode_call(out, MESSAGE_NOTICE, 0, method, params);
}

bool encode_result(byte_buffer *out, uint32_t id, enum method method, const void *result) {
    struct writer writer;
    begin_message(&writer, out, MESSAGE_RESPONSE, id);
    msgpack_pack_nil(&writer.packer);
    write_record(&writer, method_info(method)->result(), result);
    return finish(&writer);
}

bool encode_failure(byte_buffer *out, uint32_t id, const struct failure *failure) {
    struct writer writer;
    begin_message(&writer, out, MESSAGE_RESPONSE, id);
    write_record(&writer, failure_schema(), failure);
    msgpack_pack_nil(&writer.packer);
    return finish(&writer);
}

bool encode_record(byte_buffer *out, const struct schema *schema, const void *record) {
    struct writer writer;
    begin(&writer, out);
    write_record(&writer, schema, record);
    return finish(&writer);
}
