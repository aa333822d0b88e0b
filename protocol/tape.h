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
struct token {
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

struct tape;

struct tape *tape_create(void);
void tape_destroy(struct tape *tape);

// Makes ready for another value.
void tape_rewind(struct tape *tape);

// `data` is all that has arrived since the start of the value; it may move between calls. On DECODE_OK,
// `*length` is the length of the value.
enum decode_status tape_parse(struct tape *tape, const uint8_t *data, size_t size, size_t limit,
                              size_t *length, struct error *error);

const struct token *tape_tokens(const struct tape *tape);
