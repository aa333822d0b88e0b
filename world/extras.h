// The numbers that scripts keep on one body.
#pragma once

#include "common/array.h"
#include "protocol/records.h"

enum { EXTRA_SLOTS = 8, EXTRA_KEY_BIT = 1 << 30 };

// Sorted by key. All zeros is empty; free it with array_free.
typedef ARRAY(struct extra) extra_set;

bool extra_key_is_valid(uint32_t key);

// NULL if that key is not set.
const struct extra *extras_find(const extra_set *extras, uint32_t key);

// False, with nothing changed, past BODY_EXTRAS_LIMIT or when memory runs out.
bool extras_apply(extra_set *extras, const struct extra_write *write);
