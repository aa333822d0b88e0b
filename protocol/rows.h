// The packed form of flat records; see FORM_ROWS. Only the codec uses this.
#pragma once

#include "protocol/schema.h"

size_t row_size(const struct schema *schema);

// Writes `count` rows of row_size() bytes.
void rows_pack(const struct schema *schema, const void *records, size_t count, uint8_t *out);

// Reads `count` rows of `stride` bytes; fields that do not fit take their defaults. False if a number is
// not finite.
bool rows_unpack(const struct schema *schema, const uint8_t *rows, size_t stride, size_t count,
                 void *records);
