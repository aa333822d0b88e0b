// Turns tokens into the structs of the table. Only the codec uses this.
#pragma once

#include "protocol/token_list.h"

// Holds the lists and text of decoded records. All zeros is empty.
struct arena {
    struct arena_block *latest;
};

// Aligned for any record. NULL when memory runs out.
void *arena_take(struct arena *arena, size_t size);

// Ends the life of all that was taken. Clearing keeps a block for the next message.
void arena_clear(struct arena *arena);
void arena_free(struct arena *arena);

// `data` is what the tokens were parsed from. See decoder_read.
enum decode_status read_tokens(const struct wire_token *token, const uint8_t *data, struct arena *arena,
                               struct row_hook row_hook, const struct schema *schema, void *record,
                               struct error *error);
