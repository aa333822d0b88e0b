// Records to MessagePack and back, and the envelopes of MessagePack-RPC. Nothing here touches a socket.
#pragma once

#include "common/buffer.h"
#include "protocol/schema.h"

// Each appends one whole message. If memory runs out, or the message would pass a limit of the table or
// of protocol/bounds.h, it returns false and leaves `out` as it was. `params` and `result` point at the
// structs that the table names for the method, and may be NULL for `nothing`.
bool encode_request(byte_buffer *out, uint32_t id, enum method method, const void *params);
bool encode_notice(byte_buffer *out, enum method method, const void *params);
bool encode_result(byte_buffer *out, uint32_t id, enum method method, const void *result);
bool encode_failure(byte_buffer *out, uint32_t id, const struct failure *failure);

// A record with no envelope, as in a file.
bool encode_record(byte_buffer *out, const struct schema *schema, const void *record);

// Cuts a stream of bytes into messages. Its memory follows the bytes that have arrived, never a count
// that they declare.
struct decoder;

enum decode_status {
    DECODE_OK,
    DECODE_MORE,       // No whole message has arrived yet.
    DECODE_NOT_FINITE, // The record is filled in, but holds NaN or an infinity.
    DECODE_BAD,        // The error says why. From decoder_next, the stream is lost.
};

enum message_kind { MESSAGE_REQUEST, MESSAGE_RESPONSE, MESSAGE_NOTICE };

struct message {
    enum message_kind kind;
    uint32_t id;        // Of a request or a response.
    enum method method; // METHOD_UNKNOWN in a response.
    bool failed;        // A response whose payload is a `failure`.
    size_t size;        // In bytes.
};

// NULL when memory runs out.
struct decoder *decoder_create(void);
void decoder_destroy(struct decoder *decoder);

// Forgets all input, for a new connection.
void decoder_reset(struct decoder *decoder);

// Lowers the size of a message from MESSAGE_BYTES_LIMIT, or raises it back.
void decoder_set_limit(struct decoder *decoder, size_t bytes);

// Is given `count` packed rows, unchecked, and says how many of the first it has dealt with.
typedef size_t row_taker(const uint8_t *rows, size_t stride, size_t count);

struct row_hook {
    const struct schema *schema;
    row_taker *take;
};

// From now on, decoder_read offers the rows of that schema to the taker, and lists only those that it leaves.
// What it took stays taken, even if the message then turns out to be bad.
void decoder_set_row_hook(struct decoder *decoder, struct row_hook row_hook);

// Room for `size` more bytes, or NULL when memory runs out. Read into it, then say how many came.
void *decoder_room(struct decoder *decoder, size_t size);
void decoder_received(struct decoder *decoder, size_t size);

// The two in one. False when memory runs out.
bool decoder_feed(struct decoder *decoder, const void *data, size_t size);

// Bytes that have arrived and are not part of a message that was returned.
size_t decoder_pending(const struct decoder *decoder);

// Moves on to the next message.
enum decode_status decoder_next(struct decoder *decoder, struct message *message, struct error *error);

// Moves on to the next value, which has no envelope and is all payload.
enum decode_status decoder_next_record(struct decoder *decoder, struct error *error);

// Decodes the params, result or failure of the current message. Fields that are nil or left out take
// their defaults, and unknown trailing ones are ignored. A choice may hold a value with no label. The
// record's lists, text and bytes last until the decoder is next moved on, fed or reset.
enum decode_status decoder_read(struct decoder *decoder, const struct schema *schema, void *record,
                                struct error *error);

// The same into memory of the decoder's, for a dispatcher that does not know the type.
enum decode_status decoder_read_any(struct decoder *decoder, const struct schema *schema, const void **record,
                                    struct error *error);
