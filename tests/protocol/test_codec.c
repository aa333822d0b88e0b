#include "common/random.h"
#include "protocol/codec.h"
#include "tests/support/check.h"
#include "world/command.h"

#include <string.h>

#define BYTES(literal) literal, sizeof(literal) - 1

static struct error error;

static struct decoder *fed(const void *data, size_t size) {
    struct decoder *decoder = decoder_create();
    CHECK(decoder_feed(decoder, data, size));
    return decoder;
}

// Only for records with no text or lists, which would die with the decoder.
static enum decode_status read_bare(const void *data, size_t size, const struct schema *schema,
                                    void *record) {
    struct decoder *decoder = fed(data, size);
    CHECK_INT(decoder_next_record(decoder, &error), DECODE_OK);
    enum decode_status status = decoder_read(decoder, schema, record, &error);
    decoder_destroy(decoder);
    return status;
}

static void check_stream_is_lost(const void *data, size_t size, const char *cause) {
    struct decoder *decoder = fed(data, size);
    struct message message;
    CHECK_INT(decoder_next(decoder, &message, &error), DECODE_BAD);
    CHECK_CONTAINS(error.text, cause);
    decoder_destroy(decoder);
}

TEST(messages_have_the_bytes_that_messagepack_rpc_prescribes) {
    byte_buffer out = {0};
    CHECK(encode_request(&out, 300, METHOD_PING, NULL));
    CHECK(encode_result(&out, 7, METHOD_PING, NULL));
    CHECK(encode_failure(&out, 7, &(struct failure){FAILURE_DENIED, "n\xffo"}));
    CHECK(encode_notice(&out, METHOD_GOODBYE, &(struct failure){FAILURE_VERSION, NULL}));
    const char expected[] = "\x94\x00\xcd\x01\x2c\xa4ping\x90"
                            "\x94\x01\x07\xc0\x90"
                            "\x94\x01\x07\x92\x02\xa3n?o\xc0"
                            "\x93\x02\xa7goodbye\x92\x01\xa0";
    CHECK_INT(out.count, sizeof expected - 1);
    CHECK(memcmp(out.items, expected, out.count) == 0);
    array_free(&out);
}

TEST(a_batch_survives_being_split_at_any_byte) {
    struct command commands[] = {
        {COMMAND_CREATE, .create = body_defaults(BODY_PLAYER)},
        {COMMAND_SET_VECTOR, .set_vector = {UINT64_MAX, PROPERTY_SPIN, {0.1, -2, 1e30}}}};
    commands[0].create.world = INT32_MIN;
    byte_buffer out = {0};
    for (uint64_t number = 1; number <= 2; number++)
        CHECK(encode_notice(&out, METHOD_BATCH, &(struct batch){number, {commands, 2}}));
    for (size_t cut = 0; cut <= out.count; cut++) {
        struct decoder *decoder = decoder_create();
        uint64_t seen = 0;
        for (int half = 0; half < 2; half++) {
            CHECK(decoder_feed(decoder, out.items + (half ? cut : 0), half ? out.count - cut : cut));
            struct message message;
            while (decoder_next(decoder, &message, &error) == DECODE_OK) {
                struct batch batch;
                CHECK_INT(message.method, METHOD_BATCH);
                CHECK_INT(decoder_read(decoder, batch_schema(), &batch, &error), DECODE_OK);
                CHECK_INT(batch.number, ++seen);
                CHECK_INT(batch.commands.items[0].create.world, INT32_MIN);
                CHECK_VEC(batch.commands.items[0].create.shape.size, v3(0.7, 0.7, 1.8), 0);
                CHECK(batch.commands.items[1].set_vector.handle == UINT64_MAX);
                CHECK_VEC(batch.commands.items[1].set_vector.value, v3(0.1, -2, 1e30), 0);
            }
        }
        CHECK_INT(seen, 2);
        decoder_destroy(decoder);
    }
    array_free(&out);
}

TEST(missing_fields_take_defaults_and_unknown_ones_are_ignored) {
    struct body body;
    CHECK_INT(read_bare(BYTES("\x94\x09\xc0\xc0\x93\x01\xff\xca\x3f\xc0\x00\x00"), body_schema(), &body),
              DECODE_OK);
    CHECK_VEC(body.position, v3(1, -1, 1.5), 0);
    CHECK_NEAR(body.gravity, 9.81, 0);
    CHECK_NEAR(body.rotation.w, 1, 0);
    CHECK_INT(body.world, -1);

    struct extra_write write;
    CHECK_INT(read_bare(BYTES("\x94\x05\x93\x01\x02\x81\xa1k\x92\x01\x02\xc3\xa3new"), extra_write_schema(),
                        &write),
              DECODE_OK);
    CHECK_INT(write.extra.value, 2);
    CHECK(write.erase);
}

TEST(rows_may_be_shorter_or_longer_than_this_release_knows) {
    // A frame that ends at its motions: one row of a handle and a position, and then of much more.
    for (int stride = 20; stride <= 120; stride += 100) {
        uint8_t bytes[140] = {0x97, 0xc0, 0xc0, 0xc0, 0xc0, 0xc0, 0xc0, 0xc4, stride + 2, stride, 0, 42};
        memcpy(bytes + 19, (float[]){1, 2, 3}, 12);
        struct decoder *decoder = fed(bytes, 11 + stride);
        struct frame frame;
        CHECK_INT(decoder_next_record(decoder, &error), DECODE_OK);
        CHECK_INT(decoder_read(decoder, frame_schema(), &frame, &error), DECODE_OK);
        CHECK_INT(frame.motions.count, 1);
        CHECK_INT(frame.motions.items[0].handle, 42);
        CHECK_VEC(frame.motions.items[0].position, v3(1, 2, 3), 0);
        CHECK_NEAR(frame.motions.items[0].rotation.w, stride == 20, 0);
        decoder_destroy(decoder);
    }
}

TEST(a_wrong_value_is_named) {
    struct body body;
    CHECK_INT(read_bare(BYTES("\x93\x01\x00\x92\x00\x92\x01\x02"), body_schema(), &body), DECODE_BAD);
    CHECK_TEXT(error.text, "body: shape: size: not an array of 3 numbers");
    CHECK_INT(read_bare(BYTES("\x91\xff"), body_schema(), &body), DECODE_BAD);
    CHECK_TEXT(error.text, "body: handle: not an unsigned integer");
    CHECK_INT(read_bare(BYTES("\x94\x01\xc0\xc0\x93\x00\x00\xca\x7f\xc0\x00\x00"), body_schema(), &body),
              DECODE_NOT_FINITE);
    CHECK_TEXT(error.text, "body: position is not finite");
}

TEST(a_lying_header_is_refused_before_its_bytes_come) {
    check_stream_is_lost(BYTES("\xdd\x7f\xff\xff\xff"), "values");
    check_stream_is_lost(BYTES("\xdf\x7f\xff\xff\xff"), "values");
    check_stream_is_lost(BYTES("\xdb\x7f\xff\xff\xff"), "longer than");
    check_stream_is_lost(BYTES("\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91"),
                         "nested");
    check_stream_is_lost(BYTES("\x92\xc1"), "not MessagePack");
    check_stream_is_lost(BYTES("\x93\x00\x01\xa0"), "not a MessagePack-RPC");
}

TEST(a_message_of_exactly_the_limit_passes) {
    for (size_t limit = 8; limit <= 9; limit++) {
        struct decoder *decoder = fed(BYTES("\x94\x00\x01\xa4ping\x90"));
        struct message message;
        decoder_set_limit(decoder, limit);
        CHECK_INT(decoder_next(decoder, &message, &error), limit == 9 ? DECODE_OK : DECODE_BAD);
        decoder_destroy(decoder);
    }
}

TEST(the_encoder_writes_nothing_that_the_decoder_would_refuse) {
    static struct command commands[BATCH_COMMANDS_LIMIT + 1];
    byte_buffer out = {0};
    CHECK(!encode_notice(&out, METHOD_BATCH, &(struct batch){1, {commands, BATCH_COMMANDS_LIMIT + 1}}));
    CHECK_INT(out.count, 0);
    CHECK(encode_notice(&out, METHOD_BATCH, &(struct batch){1, {commands, BATCH_COMMANDS_LIMIT}}));
    struct decoder *decoder = fed(out.items, out.count);
    struct message message;
    CHECK_INT(decoder_next(decoder, &message, &error), DECODE_OK);
    CHECK_INT(message.size, out.count);
    decoder_destroy(decoder);
    array_free(&out);
}
