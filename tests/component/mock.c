#include "tests/component/mock.h"

#include "common/text.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

#include <errno.h>
#include <linux/sockios.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static void hang_up(struct mock *mock) {
    if (mock->peer >= 0)
        close(mock->peer);
    mock->peer = -1;
}

static void reply(struct mock *mock, byte_buffer *out) {
    send(mock->peer, out->items, out->count, MSG_NOSIGNAL);
    array_free(out);
}

static void take_hello(struct mock *mock, uint32_t id) {
    struct error error;
    byte_buffer out = {0};
    CHECK(decoder_read(mock->decoder, hello_schema(), &mock->hello, &error) == DECODE_OK);
    mock->greetings++;
    mock->first_batch = 0;
    mock->last_batch = mock->welcome.applied;
    CHECK(mock->refusal ? encode_failure(&out, id, mock->refusal)
                        : encode_result(&out, id, METHOD_HELLO, &mock->welcome));
    reply(mock, &out);
}

static void take_batch(struct mock *mock) {
    struct error error;
    struct batch batch;
    CHECK(decoder_read(mock->decoder, batch_schema(), &batch, &error) == DECODE_OK);
    CHECK_INT(batch.number, mock->last_batch + 1);
    mock->first_batch = mock->first_batch ? mock->first_batch : batch.number;
    mock->last_batch = batch.number;
    mock->events_seen = batch.events_seen;
    mock->rebuilding = batch.rebuilding;
    for (size_t i = 0; i < batch.commands.count; i++)
        array_push(&mock->commands, batch.commands.items[i]);
}

static void take_messages(struct mock *mock) {
    struct message message;
    struct error error;
    enum decode_status status;
    while ((status = decoder_next(mock->decoder, &message, &error)) == DECODE_OK) {
        byte_buffer out = {0};
        if (message.method == METHOD_HELLO)
            take_hello(mock, message.id);
        else if (message.method == METHOD_BATCH)
            take_batch(mock);
        else if (message.method == METHOD_PING && encode_result(&out, message.id, METHOD_PING, NULL))
            reply(mock, &out);
    }
    CHECK_THAT(status == DECODE_MORE, "the component sent nonsense: %s", error.text);
}

static void serve(struct host *host, void *context) {
    (void)host;
    struct mock *mock = context;
    if (mock->deaf)
        return;
    if (mock->peer < 0) {
        mock->peer = accept4(mock->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        decoder_reset(mock->decoder);
    }
    char bytes[1 << 16];
    while (mock->peer >= 0) {
        ssize_t count = recv(mock->peer, bytes, sizeof bytes, 0);
        if (count < 0 && errno == EAGAIN)
            return;
        mock->bytes_heard += count > 0 ? (size_t)count : 0;
        if (count > 0 && decoder_feed(mock->decoder, bytes, (size_t)count))
            take_messages(mock);
        else
            hang_up(mock);
    }
}

struct mock *mock_start(void (*configure)(struct mock *mock)) {
    struct mock *mock = allocate(1, sizeof *mock);
    record_init(welcome_schema(), &mock->welcome);
    mock->welcome.version = PROTOCOL_VERSION;
    mock->welcome.epoch = 1;
    mock->welcome.properties = property_count;
    mock->welcome.commands = COMMAND_UNKNOWN;
    mock->welcome.bodies_limit = 100000;
    mock->decoder = decoder_create();
    mock->peer = -1;

    struct sockaddr_un place = {AF_UNIX};
    text_copy(place.sun_path, sizeof place.sun_path, scratch_path("mock.sock"));
    unlink(place.sun_path);
    mock->listener = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    CHECK(bind(mock->listener, (struct sockaddr *)&place, sizeof place) == 0 &&
          listen(mock->listener, 8) == 0);

    char address[128];
    snprintf(address, sizeof address, "unix:%s", place.sun_path);
    struct host *host = mock->shard.host = host_create(&(struct host_options){.daemon_program = ""});
    host_set_string(host, "3dandreas.daemon", address);
    host_set_int(host, "3dandreas.start_wait", 0);
    if (configure)
        configure(mock);
    mock->shard = shard_start(host);
    host_on_tick(host, serve, mock);
    if (!configure) {
        CHECK(HOST_WAIT(is_connected(mock->shard), PATIENCE));
        host_events(host)->count = 0;
    }
    return mock;
}

void mock_stop(struct mock *mock) {
    host_destroy(mock->shard.host);
    hang_up(mock);
    close(mock->listener);
    decoder_destroy(mock->decoder);
    array_free(&mock->commands);
    free(mock);
}

void mock_catch_up(struct mock *mock) {
    uint64_t before;
    do {
        before = mock->bytes_heard;
        host_tick(mock->shard.host);
        host_tick(mock->shard.host);
    } while (mock->bytes_heard != before);
}

struct frame mock_frame(const struct mock *mock) {
    return (struct frame){.applied = mock->last_batch};
}

void mock_send_bytes(struct mock *mock, const void *bytes, size_t size) {
    int unread = 1, greetings = mock->greetings;
    double deadline = system_now() + PATIENCE;
    for (size_t sent = 0; (sent < size || unread > 0) && mock->peer >= 0 && mock->greetings == greetings;) {
        CHECK(system_now() < deadline);
        ssize_t count = send(mock->peer, (const char *)bytes + sent, size - sent, MSG_NOSIGNAL);
        sent += count > 0 ? (size_t)count : 0;
        // So that no answer to a ping lands in the middle.
        bool was_deaf = mock->deaf;
        mock->deaf = was_deaf || (sent < size && (count > 0 || errno == EAGAIN));
        host_tick(mock->shard.host);
        mock->deaf = was_deaf;
        ioctl(mock->peer, SIOCOUTQ, &unread);
    }
}

void mock_send(struct mock *mock, const struct frame *frame) {
    byte_buffer out = {0};
    CHECK(encode_notice(&out, METHOD_FRAME, frame));
    mock_send_bytes(mock, out.items, out.count);
    array_free(&out);
}

void mock_send_body(struct mock *mock, struct body body, uint64_t applied) {
    mock_send(mock, &(struct frame){.applied = applied, .bodies = {&(struct body_state){body}, 1}});
}

void mock_send_motion(struct mock *mock, struct motion motion, uint64_t applied) {
    mock_send(mock, &(struct frame){.applied = applied, .motions = {&motion, 1}});
}

void mock_send_events(struct mock *mock, const struct event *events, size_t count, uint64_t before) {
    mock_send(mock, &(struct frame){
                        .applied = mock->last_batch, .events_before = before, .events = {events, count}});
}

void mock_reconnect(struct mock *mock) {
    int greetings = mock->greetings;
    hang_up(mock);
    mock->commands.count = 0;
    CHECK(HOST_WAIT(mock->greetings > greetings, PATIENCE));
    mock_catch_up(mock);
}

int mock_count(const struct mock *mock, enum command_op op) {
    int count = 0;
    for (size_t i = 0; i < mock->commands.count; i++)
        count += mock->commands.items[i].op == op;
    return count;
}

struct body mock_created(struct mock *mock, enum body_kind kind, int id) {
    mock_catch_up(mock);
    for (size_t i = mock->commands.count; i-- > 0;) {
        const struct command *command = &mock->commands.items[i];
        if (command->op == COMMAND_CREATE && command->create.kind == kind && command->create.id == id)
            return command->create;
    }
    check_fail(__FILE__, __LINE__, "no body of kind %d with id %d was created", kind, id);
}
