// Writes JSON: any record of the protocol by its schema, and other values by hand. Commas take care of
// themselves. Handles and checksums are strings of 16 hexadecimal digits, since JavaScript's numbers cannot
// hold them; a choice is its label; a number that is not finite is null.
#pragma once

#include "common/buffer.h"
#include "protocol/schema.h"

// `key` is NULL in an array and at the top. `bracket` is one of { [ and } ].
void json_open(byte_buffer *out, const char *key, char bracket);
void json_close(byte_buffer *out, char bracket);

void json_text(byte_buffer *out, const char *key, const char *text);
void json_flag(byte_buffer *out, const char *key, bool flag);
void json_handle(byte_buffer *out, const char *key, uint64_t handle);
void json_record(byte_buffer *out, const char *key, const struct schema *schema, const void *record);

// For a number that a float holds exactly, json_number writes only a float's digits: 0.1, not 0.10000000149.
void json_number(byte_buffer *out, const char *key, double number);
void json_double(byte_buffer *out, const char *key, double number);

// Adds a record's fields to the object that is open.
void json_fields(byte_buffer *out, const struct schema *schema, const void *record);

// One line of standard output. json_begin opens its bracket; json_end closes it, prints it and frees it.
byte_buffer json_begin(char bracket);
void json_end(byte_buffer *out);
void json_print_record(const struct schema *schema, const void *record);
