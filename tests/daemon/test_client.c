// Addresses, sockets and the client library, against the real daemon.
#include "common/system.h"
#include "protocol/address.h"
#include "protocol/client.h"
#include "tests/host/daemon.h"
#include "tests/host/script_words.h"
#include "tests/support/check.h"
#include "world/command.h"

#include <string.h>

#define TOKEN "0123456789abcdef"

static const struct hello shard = {.role = ROLE_SHARD, .token = TOKEN, .identity = 7};

TEST(addresses) {
    struct address address;
    struct error error;
    CHECK(address_parse(&address, "tcp:[::1]:65535", &error));
    CHECK_TEXT(address.place, "::1");
    CHECK_INT(address.port, 65535);
    CHECK(address_parse(&address, "unix:C:\\a b\\a3d.sock", &error));
    CHECK_TEXT(address.place, "C:\\a b\\a3d.sock");
    const char *bad[] = {"",          "unix:",       "tcp:",        "tcp::1",
                         "tcp:host:", "tcp:host:-1", "tcp:host:1x", "tcp:[::1]",
                         "tcp:[]:1",  "host:1"};
    for (size_t index = 0; index < COUNT_OF(bad); index++) {
        check_context("%s", bad[index]);
        CHECK(!address_parse(&address, bad[index], &error));
        CHECK_CONTAINS(error.text, "is not an address");
    }
}

TEST(a_path_that_is_too_long_says_what_to_do) {
    char address[200] = "unix:";
    struct error error;
    memset(address + 5, 'p', 108);
    CHECK(!client_connect(address, shard, PATIENCE, &error));
    CHECK_CONTAINS(error.text, "too long for a socket (108 bytes, and 107 fit): use a shorter");
}

static void count_bodies(void *count, struct client *client, enum method method) {
    struct frame frame;
    struct error error;
    CHECK_INT(method, METHOD_FRAME);
    CHECK(client_read(client, &frame, &error));
    *(size_t *)count += frame.bodies.count;
}

TEST(a_session_over_tcp) {
    enum { BATCHES = 3 };
    struct host_daemon *daemon = host_daemon_create(
        &(struct host_daemon_options){.config = "{\"tokens\": {\"token\": \"" TOKEN "\"}}",
                                      .arguments = (const char *[]){"--listen", "tcp:127.0.0.1:0", NULL}});
    for (double deadline = system_now() + PATIENCE; !strstr(host_daemon_log(daemon), "is ready");
         system_sleep(0.01))
        CHECK(system_now() < deadline);
    char address[64];
    CHECK_INT(sscanf(strstr(host_daemon_log(daemon), "tcp:"), "%63s", address), 1);
    struct error error;
    struct client *client = client_connect(address, shard, PATIENCE, &error);
    CHECK_THAT(client, "%s", error.text);

    size_t echoed = 0;
    client_listen(client, count_bodies, &echoed);
    static struct command commands[BATCH_COMMANDS_LIMIT];
    for (uint32_t number = 1, serial = 1; number <= BATCHES; number++) {
        for (size_t index = 0; index < COUNT_OF(commands); index++, serial++) {
            struct body body = body_defaults(BODY_STATIC);
            body.handle = handle_make(shard.identity, serial);
            body.shape = box_spec(v3_splat(1));
            body.position = v3(serial * 2.0, 0, 0);
            commands[index] = (struct command){COMMAND_CREATE, .create = body};
        }
        CHECK(client_notify(client, METHOD_BATCH, &(struct batch){number, {commands, COUNT_OF(commands)}},
                            &error));
    }
    CHECK(client_call(client, METHOD_PING, NULL, NULL, &error));
    CHECK_INT(echoed, BATCHES * COUNT_OF(commands));
    CHECK_TEXT(client_welcome(client)->release, A3D_VERSION);

    CHECK(!client_call(client, METHOD_PACE, &(struct pace_request){true}, NULL, &error));
    CHECK_CONTAINS(error.text, "needs the role admin");
    CHECK(client_is_connected(client));

    host_daemon_destroy(daemon);
    for (double deadline = system_now() + PATIENCE; client_poll(client, 1, &error);)
        CHECK(system_now() < deadline);
    CHECK_TEXT(error.text, "the daemon is stopping");
    client_close(client);
}

TEST(a_daemon_that_hangs_or_dies_gives_an_error_and_no_signal) {
    struct host_daemon *daemon = host_daemon_create(NULL);
    const char *address = host_daemon_address(daemon);
    struct error error;
    struct hello observer = {.role = ROLE_OBSERVER};
    struct client *waiter = client_connect(address, observer, PATIENCE, &error);
    struct client *writer = client_connect(address, observer, PATIENCE, &error);
    CHECK_THAT(waiter && writer, "%s", error.text);

    host_daemon_freeze(daemon, true);
    client_set_timeout(waiter, 0.05);
    CHECK(!client_call(waiter, METHOD_PING, NULL, NULL, &error));
    CHECK_TEXT(error.text, "the daemon did not answer within 0.05 s");
    CHECK(!client_is_connected(waiter));

    host_daemon_kill(daemon);
    CHECK(!client_call(writer, METHOD_PING, NULL, NULL, &error));
    CHECK_TEXT(error.text, "the daemon closed the connection");
    CHECK(!client_connect(address, observer, PATIENCE, &error));
    CHECK_CONTAINS(error.text, "no daemon is running there");
    client_close(waiter);
    client_close(writer);
    host_daemon_destroy(daemon);
}
