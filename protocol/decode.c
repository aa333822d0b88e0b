#include "protocol/codec.h"
#include "protocol/reader.h"

#include <assert.h>
#include <string.h>

// A larger input buffer is given back once it is empty.
enum { KEPT_INPUT_BYTES = 512 << 10 };

struct decoder {
    byte_buffer input;
    size_t start; // Of the bytes that are not yet part of a returned message.
    size_t limit;
    struct token_list *tokens;
    struct arena arena;
    struct row_hook row_hook;
    const uint8_t *current; // The bytes of the current message, or NULL.
    const struct wire_token *payload;
};

struct decoder *decoder_create(void) {
    struct decoder *decoder = calloc(1, sizeof *decoder);
    if (!decoder || !(decoder->tokens = token_list_create())) {
        free(decoder);
        return NULL;
    }
    decoder->limit = MESSAGE_BYTES_LIMIT;
    return decoder;
}

void decoder_destroy(struct decoder *decoder) {
    if (!decoder)
        return;
    array_free(&decoder->input);
    token_list_destroy(decoder->tokens);
    arena_free(&decoder->arena);
    free(decoder);
}

static void leave_message(struct decoder *decoder) {
    token_list_rewind(decoder->tokens);
    arena_clear(&decoder->arena);
    decoder->current = NULL;
    if (decoder_pending(decoder) == 0) {
        decoder->start = decoder->input.count = 0;
        if (decoder->input.capacity > KEPT_INPUT_BYTES)
            array_free(&decoder->input);
    }
}

void decoder_reset(struct decoder *decoder) {
    decoder->start = decoder->input.count;
    leave_message(decoder);
}

void decoder_set_limit(struct decoder *decoder, size_t bytes) {
    assert(bytes <= MESSAGE_BYTES_LIMIT);
    decoder->limit = bytes;
}

void decoder_set_row_hook(struct decoder *decoder, struct row_hook row_hook) {
    decoder->row_hook = row_hook;
}

void *decoder_room(struct decoder *decoder, size_t size) {
    byte_buffer *input = &decoder->input;
    if (decoder->current)
        leave_message(decoder);
    // Pending bytes move to the front only when at least as many were consumed, so the cost is linear.
    if (decoder->start > 0 && decoder->start >= decoder_pending(decoder)) {
        input->count -= decoder->start;
        memmove(input->items, input->items + decoder->start, input->count);
        decoder->start = 0;
    }
    return array_try_reserve(input, input->count + (size ? size : 1)) ? input->items + input->count : NULL;
}

void decoder_received(struct decoder *decoder, size_t size) {
    assert(size <= decoder->input.capacity - decoder->input.count);
    decoder->input.count += size;
}

bool decoder_feed(struct decoder *decoder, const void *data, size_t size) {
    void *room = decoder_room(decoder, size);
    if (room && size > 0) {
        memcpy(room, data, size);
        decoder_received(decoder, size);
    }
    return room;
}

size_t decoder_pending(const struct decoder *decoder) {
    return decoder->input.count - decoder->start;
}

enum decode_status decoder_next_record(struct decoder *decoder, struct error *error) {
    if (decoder->current)
        leave_message(decoder);
    if (decoder_pending(decoder) == 0)
        return DECODE_MORE;
    const uint8_t *data = decoder->input.items + decoder->start;
    size_t length;
    enum decode_status status =
        token_list_parse(decoder->tokens, data, decoder_pending(decoder), decoder->limit, &length, error);
    if (status == DECODE_OK) {
        decoder->current = data;
        decoder->payload = token_list_items(decoder->tokens);
        decoder->start += length;
    }
    return status;
}

static bool open_envelope(struct decoder *decoder, struct message *message, struct error *error) {
    const struct wire_token *token = decoder->payload;
    if (token->type != TOKEN_ARRAY || token->count < 3 || token[1].type != TOKEN_UNSIGNED ||
        token[1].whole > MESSAGE_NOTICE || (token[1].whole != MESSAGE_NOTICE && token->count < 4))
        return fail(error, "a message is not a MessagePack-RPC request, response or notification");
    message->kind = (enum message_kind)token[1].whole;
    token += 2;
    if (message->kind != MESSAGE_NOTICE) {
        if (token->type != TOKEN_UNSIGNED || token->whole > UINT32_MAX)
            return fail(error, "the id of a message is not an unsigned 32-bit integer");
        message->id = (uint32_t)token++->whole;
    }
    if (message->kind == MESSAGE_RESPONSE)
        message->failed = token->type != TOKEN_NIL;
    else if (token->type == TOKEN_STRING)
        message->method = method_find((const char *)decoder->current + token->offset, token->count);
    else
        return fail(error, "the method of a message is not a string");
    decoder->payload = message->failed ? token : token + 1;
    return true;
}

enum decode_status decoder_next(struct decoder *decoder, struct message *message, struct error *error) {
    enum decode_status status = decoder_next_record(decoder, error);
    if (status != DECODE_OK)
        return status;
    *message = (struct message){.method = METHOD_UNKNOWN,
                                .size = (size_t)(decoder->input.items + decoder->start - decoder->current)};
    return open_envelope(decoder, message, error) ? DECODE_OK : DECODE_BAD;
}

enum decode_status decoder_read(struct decoder *decoder, const struct schema *schema, void *record,
                                struct error *error) {
    assert(decoder->current);
    return read_tokens(decoder->payload, decoder->current, &decoder->arena, decoder->row_hook, schema, record,
                       error);
}

enum decode_status decoder_read_any(struct decoder *decoder, const struct schema *schema, const void **record,
                                    struct error *error) {
    void *memory = arena_take(&decoder->arena, schema->size);
    *record = memory;
    if (memory)
        return decoder_read(decoder, schema, memory, error);
    error_set(error, "out of memory for a message");
    return DECODE_BAD;
}
