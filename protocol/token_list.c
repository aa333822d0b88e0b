// msgpack-c's ready-made unpacker allocates whatever a header declares: 8 GiB for five bytes. So this
// gives the library's parser callbacks of our own. That also spares the component from linking it.
#include "protocol/token_list.h"

#define MSGPACK_EMBED_STACK_SIZE MESSAGE_DEPTH_LIMIT
#include <msgpack/unpack.h>
#include <msgpack/unpack_define.h>

// A list longer than this gives its memory back when it is rewound.
enum { KEPT_TOKENS = 1 << 14 };
enum { TOO_MANY_VALUES = -100, NO_MEMORY = -101 };

typedef ARRAY(struct wire_token) token_list;

static int add(token_list *tokens, uint32_t *index, struct wire_token token) {
    if (tokens->count >= MESSAGE_VALUES_LIMIT)
        return TOO_MANY_VALUES;
    *index = (uint32_t)tokens->count;
    token.span = 1;
    return array_try_push(tokens, token) ? 0 : NO_MEMORY;
}

static int on_unsigned(token_list *tokens, uint64_t value, uint32_t *index) {
    return add(tokens, index, (struct wire_token){TOKEN_UNSIGNED, .whole = value});
}

static int on_signed(token_list *tokens, int64_t value, uint32_t *index) {
    return add(tokens, index,
               (struct wire_token){value < 0 ? TOKEN_NEGATIVE : TOKEN_UNSIGNED, .whole = (uint64_t)value});
}

static int on_double(token_list *tokens, double value, uint32_t *index) {
    return add(tokens, index, (struct wire_token){TOKEN_FLOAT, .real = value});
}

static int on_bytes(token_list *tokens, const char *base, const char *start, uint32_t size, uint32_t *index,
                    enum token_type type) {
    return add(tokens, index,
               (struct wire_token){type, .offset = size ? (uint32_t)(start - base) : 0, .count = size});
}

static int on_container(token_list *tokens, uint32_t count, uint32_t *index, enum token_type type) {
    return count > MESSAGE_VALUES_LIMIT ? TOO_MANY_VALUES
                                        : add(tokens, index, (struct wire_token){type, .count = count});
}

static int on_item(token_list *tokens, const uint32_t *container) {
    tokens->items[*container].span = (uint32_t)tokens->count - *container;
    return 0;
}

#define on_root(tokens) 0
#define on_nil(tokens, index) add(tokens, index, (struct wire_token){TOKEN_NIL})
#define on_false(tokens, index) add(tokens, index, (struct wire_token){TOKEN_FLAG, .whole = 0})
#define on_true(tokens, index) add(tokens, index, (struct wire_token){TOKEN_FLAG, .whole = 1})
#define on_uint8 on_unsigned
#define on_uint16 on_unsigned
#define on_uint32 on_unsigned
#define on_uint64 on_unsigned
#define on_int8 on_signed
#define on_int16 on_signed
#define on_int32 on_signed
#define on_int64 on_signed
#define on_float on_double
#define on_str(...) on_bytes(__VA_ARGS__, TOKEN_STRING)
#define on_bin(...) on_bytes(__VA_ARGS__, TOKEN_BINARY)
#define on_ext(...) on_bytes(__VA_ARGS__, TOKEN_OTHER)
#define on_array(...) on_container(__VA_ARGS__, TOKEN_ARRAY)
#define on_map(...) on_container(__VA_ARGS__, TOKEN_OTHER)
#define on_array_item(tokens, container, item) on_item(tokens, container)
#define on_map_item(tokens, container, key, item) on_item(tokens, container)

#define msgpack_unpack_struct(name) struct parser##name
#define msgpack_unpack_func(result, name) __attribute__((unused)) static result parser##name
#define msgpack_unpack_callback(name) on##name
#define msgpack_unpack_object uint32_t
#define msgpack_unpack_user token_list
#include <msgpack/unpack_template.h>

struct token_list {
    struct parser_context parser;
    size_t parsed;
};

struct token_list *token_list_create(void) {
    struct token_list *list = calloc(1, sizeof *list);
    if (list)
        token_list_rewind(list);
    return list;
}

void token_list_destroy(struct token_list *list) {
    if (list)
        array_free(&list->parser.user);
    free(list);
}

void token_list_rewind(struct token_list *list) {
    if (list->parser.user.capacity > KEPT_TOKENS)
        array_free(&list->parser.user);
    list->parser.user.count = 0;
    list->parsed = 0;
    parser_init(&list->parser);
}

enum decode_status token_list_parse(struct token_list *list, const uint8_t *data, size_t size, size_t limit,
                                    size_t *length, struct error *error) {
    if (size == 0)
        return DECODE_MORE;
    size_t usable = size < limit ? size : limit;
    int result =
        list->parsed < usable ? parser_execute(&list->parser, (const char *)data, usable, &list->parsed) : 0;
    *length = list->parsed;
    if (result > 0)
        return DECODE_OK;
    uint64_t needed = list->parser.cs == MSGPACK_CS_HEADER ? 1 : list->parser.trail;
    if (result == 0 && list->parsed + needed <= limit)
        return DECODE_MORE;

    if (result == 0)
        error_set(error, "a message is longer than the limit of %zu bytes", limit);
    else if (result == TOO_MANY_VALUES)
        error_set(error, "a message has more than the limit of %d values", MESSAGE_VALUES_LIMIT);
    else if (result == MSGPACK_UNPACK_NOMEM_ERROR)
        error_set(error, "a message is nested deeper than the limit of %d", MESSAGE_DEPTH_LIMIT);
    else if (result == NO_MEMORY)
        error_set(error, "out of memory for a message");
    else
        error_set(error, "byte %zu of a message is not MessagePack", list->parsed);
    return DECODE_BAD;
}

const struct wire_token *token_list_items(const struct token_list *list) {
    return list->parser.user.items;
}
