#include "protocol/reader.h"

#include "protocol/rows.h"

#include <string.h>

enum { FIRST_BLOCK_BYTES = 4096, KEPT_BLOCK_BYTES = 256 << 10 };

struct arena_block {
    struct arena_block *older;
    size_t used, size;
    uint64_t words[];
};

void *arena_take(struct arena *arena, size_t size) {
    struct arena_block *block = arena->latest;
    size = (size + 7) & ~(size_t)7;
    if (!block || block->size - block->used < size) {
        size_t room = size + (block ? block->size : FIRST_BLOCK_BYTES);
        block = malloc(sizeof *block + room);
        if (!block)
            return NULL;
        *block = (struct arena_block){.older = arena->latest, .size = room};
        arena->latest = block;
    }
    block->used += size;
    return (char *)block->words + block->used - size;
}

static void free_blocks(struct arena_block **link) {
    while (*link) {
        struct arena_block *older = (*link)->older;
        free(*link);
        *link = older;
    }
}

void arena_clear(struct arena *arena) {
    if (arena->latest && arena->latest->size <= KEPT_BLOCK_BYTES) {
        arena->latest->used = 0;
        free_blocks(&arena->latest->older);
    } else {
        arena_free(arena);
    }
}

void arena_free(struct arena *arena) {
    free_blocks(&arena->latest);
}

struct token_reader {
    const uint8_t *data;
    struct arena *arena;
    struct row_hook row_hook;
    struct error *error;
    const char *not_finite; // The name of the first field that holds NaN or an infinity.
};

static void *take(struct token_reader *reader, size_t size) {
    void *memory = arena_take(reader->arena, size);
    if (!memory)
        error_set(reader->error, "out of memory");
    return memory;
}

static void note_not_finite(struct token_reader *reader, const struct field *field) {
    if (!reader->not_finite)
        reader->not_finite = field->name;
}

static bool read_number(struct token_reader *reader, const struct field *field,
                        const struct wire_token *token, double *number) {
    if (token->type == TOKEN_FLOAT)
        *number = token->real;
    else if (token->type == TOKEN_UNSIGNED || token->type == TOKEN_FLAG)
        *number = (double)token->whole;
    else if (token->type == TOKEN_NEGATIVE)
        *number = (double)(int64_t)token->whole;
    else
        return fail(reader->error, "not a number");
    if (!isfinite(*number))
        note_not_finite(reader, field);
    return true;
}

static bool read_numbers(struct token_reader *reader, const struct field *field,
                         const struct wire_token *token, void *value, uint32_t count) {
    if (token->type != TOKEN_ARRAY || token->count != count)
        return fail(reader->error, "not an array of %u numbers", count);
    double numbers[4];
    for (uint32_t i = 0; i < count; i++)
        if (!read_number(reader, field, token + 1 + i, &numbers[i]))
            return false;
    memcpy(value, numbers, count * sizeof *numbers);
    return true;
}

static bool read_integer(struct token_reader *reader, enum value_type type, const struct wire_token *token,
                         void *value) {
    bool natural = token->type == TOKEN_UNSIGNED;
    if (type == VALUE_u64) {
        *(uint64_t *)value = token->whole;
        return natural || fail(reader->error, "not an unsigned integer");
    }
    *(uint32_t *)value = (uint32_t)token->whole;
    if (type != VALUE_i32)
        return (natural && token->whole <= UINT32_MAX) ||
               fail(reader->error, "not an unsigned 32-bit integer");
    bool fits = natural ? token->whole <= INT32_MAX
                        : token->type == TOKEN_NEGATIVE && (int64_t)token->whole >= INT32_MIN;
    return fits || fail(reader->error, "not a 32-bit integer");
}

static bool read_text(struct token_reader *reader, const struct wire_token *token, wire_text *value) {
    if (token->type != TOKEN_STRING)
        return fail(reader->error, "not a string");
    if (token->count > TEXT_BYTES_LIMIT)
        return fail(reader->error, "longer than the limit of %d bytes", TEXT_BYTES_LIMIT);
    if (memchr(reader->data + token->offset, 0, token->count))
        return fail(reader->error, "holds a NUL");
    char *text = take(reader, token->count + 1);
    if (!text)
        return false;
    memcpy(text, reader->data + token->offset, token->count);
    text[token->count] = '\0';
    *value = text;
    return true;
}

static bool read_fields(struct token_reader *reader, const struct schema *schema,
                        const struct wire_token *first, size_t count, void *record);

static bool read_record(struct token_reader *reader, const struct schema *schema,
                        const struct wire_token *token, void *record) {
    if (token->type != TOKEN_ARRAY && token->type != TOKEN_NIL)
        return fail(reader->error, "not an array");
    return read_fields(reader, schema, token + 1, token->type == TOKEN_ARRAY ? token->count : 0, record);
}

static bool read_command(struct token_reader *reader, const struct wire_token *token,
                         struct command *command) {
    if (token->type != TOKEN_ARRAY || token->count == 0 || token[1].type != TOKEN_UNSIGNED)
        return fail(reader->error, "not an array that starts with a command's number");
    command->op = token[1].whole < COMMAND_UNKNOWN ? (enum command_op)token[1].whole : COMMAND_UNKNOWN;
    return command->op == COMMAND_UNKNOWN || read_fields(reader, command_info(command->op)->record(),
                                                         token + 2, token->count - 1, &command->create);
}

static bool read_value(struct token_reader *reader, const struct field *field, const struct wire_token *token,
                       void *value) {
    switch (field->type) {
    case VALUE_bool:
        *(bool *)value = token->whole != 0;
        return token->type == TOKEN_FLAG || (token->type == TOKEN_UNSIGNED && token->whole <= 1) ||
               fail(reader->error, "not a boolean");
    case VALUE_f64:
        return read_number(reader, field, token, value);
    case VALUE_vec3:
        return read_numbers(reader, field, token, value, 3);
    case VALUE_quat:
        return read_numbers(reader, field, token, value, 4);
    case VALUE_text:
        return read_text(reader, token, value);
    case VALUE_bytes:
        if (token->type != TOKEN_BINARY)
            return fail(reader->error, "not binary");
        *(struct bytes *)value = (struct bytes){reader->data + token->offset, token->count};
        return true;
    case VALUE_record:
        return read_record(reader, field->record(), token, value);
    case VALUE_command:
        return read_command(reader, token, value);
    default:
        return read_integer(reader, field->type, token, value);
    }
}

static char *take_items(struct token_reader *reader, const struct field *field, size_t count, void *value) {
    if (count > field->limit) {
        error_set(reader->error, "more than the limit of %zu items", field->limit);
        return NULL;
    }
    char *items = take(reader, count * field_item_size(field));
    list_store(value, (struct any_list){items, count});
    return items;
}

// Unpacks the rows that the row_hook leaves, a run at a time, and gives their number.
static size_t unpack_rest(struct token_reader *reader, const struct field *field, const uint8_t *rows,
                          size_t stride, size_t count, char *items) {
    const struct schema *schema = field->record();
    size_t kept = 0;
    for (size_t start = 0, end, taken; start < count; start = end + taken) {
        taken = 0;
        end = schema == reader->row_hook.schema ? start : count;
        while (end < count && !(taken = reader->row_hook.take(rows + end * stride, stride, count - end)))
            end++;
        if (!rows_unpack(schema, rows + start * stride, stride, end - start, items + kept * schema->size))
            note_not_finite(reader, field);
        kept += end - start;
    }
    return kept;
}

static bool read_rows(struct token_reader *reader, const struct field *field, const struct wire_token *token,
                      void *value) {
    if (token->type != TOKEN_BINARY)
        return fail(reader->error, "not binary");
    if (token->count == 0)
        return take_items(reader, field, 0, value);
    const uint8_t *bytes = reader->data + token->offset;
    uint16_t stride = 0;
    if (token->count >= sizeof stride)
        memcpy(&stride, bytes, sizeof stride);
    if (stride == 0 || (token->count - sizeof stride) % stride != 0)
        return fail(reader->error, "not a whole number of rows");
    size_t count = (token->count - sizeof stride) / stride;
    char *items = take_items(reader, field, count, value);
    if (items)
        list_store(value, (struct any_list){items, unpack_rest(reader, field, bytes + sizeof stride, stride,
                                                               count, items)});
    return items;
}

static bool read_list(struct token_reader *reader, const struct field *field, const struct wire_token *token,
                      void *value) {
    if (token->type != TOKEN_ARRAY)
        return fail(reader->error, "not an array");
    char *items = take_items(reader, field, token->count, value);
    size_t size = field_item_size(field);
    const struct wire_token *item = token + 1;
    for (size_t i = 0; items && i < token->count; i++, item += item->span)
        if (!read_value(reader, field, item, items + i * size))
            return fail(reader->error, "item %zu: %s", i, reader->error->text);
    return items;
}

static bool read_field(struct token_reader *reader, const struct field *field, const struct wire_token *token,
                       void *value) {
    if (field->form == FORM_SINGLE)
        return read_value(reader, field, token, value);
    return (field->form == FORM_ROWS ? read_rows : read_list)(reader, field, token, value);
}

static bool read_fields(struct token_reader *reader, const struct schema *schema,
                        const struct wire_token *first, size_t count, void *record) {
    const struct wire_token *token = first;
    for (size_t i = 0; i < schema->count; i++) {
        const struct field *field = &schema->fields[i];
        void *value = (char *)record + field->offset;
        if (i >= count || token->type == TOKEN_NIL)
            field_init(field, value);
        else if (!read_field(reader, field, token, value))
            return fail(reader->error, "%s: %s", field->name, reader->error->text);
        if (i < count)
            token += token->span;
    }
    return true;
}

enum decode_status read_tokens(const struct wire_token *token, const uint8_t *data, struct arena *arena,
                               struct row_hook row_hook, const struct schema *schema, void *record,
                               struct error *error) {
    struct token_reader reader = {.data = data, .arena = arena, .row_hook = row_hook, .error = error};
    if (!read_record(&reader, schema, token, record)) {
        error_set(error, "%s: %s", schema->name, error->text);
        return DECODE_BAD;
    }
    if (!reader.not_finite)
        return DECODE_OK;
    error_set(error, "%s: %s is not finite", schema->name, reader.not_finite);
    return DECODE_NOT_FINITE;
}
