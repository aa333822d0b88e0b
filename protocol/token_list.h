// Parses one MessagePack value into a flat list of tokens, as its bytes arrive. Only the codec uses this.
#pragma once

#include "protocol/codec.h"

enum token_type {
    TOKEN_NIL,
    TOKEN_FLAG,
    TOKEN_UNSIGNED,
    TOKEN_NEGATIVE,
    TOKEN_FLOAT,
    TOKEN_STRING,
    TOKEN_BINARY,
    TOKEN_ARRAY,
    TOKEN_OTHER
};

// An array's items follow it.
struct wire_token {
    enum token_type type;
    uint32_t span; // Tokens from this one to its next sibling.
    union {
        uint64_t whole; // Of a flag or an integer; two's complement if negative.
        double real;
        struct {
            uint32_t offset, count; // Bytes from the start of the value; or the items of an array.
        };
    };
};

struct token_list;

struct token_list *token_list_create(void);
void token_list_destroy(struct token_list *list);

// Makes ready for another value.
void token_list_rewind(struct token_list *list);

// `data` is all that has arrived since the start of the value; it may move between calls. On DECODE_OK,
// `*length` is the length of the value.
enum decode_status token_list_parse(struct token_list *list, const uint8_t *data, size_t size, size_t limit,
                                    size_t *length, struct error *error);

const struct wire_token *token_list_items(const struct token_list *list);
