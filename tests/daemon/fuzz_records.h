// Fills in any record of the protocol from a fuzzer's bytes. Most values come out plausible, so that
// handles meet and bodies touch; a few are extreme.
#pragma once

#include "common/array.h"
#include "protocol/schema.h"

// Past its end it gives zeros.
struct supply {
    const uint8_t *next;
    size_t left;
    uint32_t identity; // Of most handles.
    ARRAY(void *) blocks;
};

uint8_t supply_byte(struct supply *supply);
struct bytes supply_bytes(struct supply *supply);

// Lasts until supply_free.
void *supply_record(struct supply *supply, const struct schema *schema);
void supply_free(struct supply *supply);
