// A libFuzzer target. Each input is played to a fresh daemon, in this process, by up to four peers.
//
// An input is a series of moves: one byte that picks a peer and what it does, and for most moves a length
// and that many bytes. Raw bytes reach the decoder. To get behind it, a move can also have the bytes
// fill in the params of a method, which are then encoded properly.
#include "tests/daemon/fuzz_daemon.h"

#include "daemon/daemon.h"
#include "tests/daemon/fuzz_records.h"
#include "tests/map/fixtures.h"
#include "world/command.h"

#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PEERS = 4 };
enum move_kind {
    MOVE_RAW,
    MOVE_METHOD,
    MOVE_BATCH,
    MOVE_BATCH_TOO,
    MOVE_GREET,
    MOVE_HANG_UP,
    MOVE_STEP,
    MOVE_KINDS
};

struct fuzzed_peer {
    int socket;
    uint64_t batches;
};

struct game {
    struct daemon daemon;
    struct fuzzed_peer peers[PEERS];
    byte_buffer message;
};

static void hang_up(struct fuzzed_peer *peer) {
    if (peer->socket > 0)
        close(peer->socket);
    peer->socket = 0;
}

static void connect_peer(struct game *game, struct fuzzed_peer *peer) {
    int ends[2];
    hang_up(peer);
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) < 0)
        abort();
    peer->socket = ends[0];
    struct connection *connection = connection_create(&game->daemon.network, ADDRESS_UNIX);
    connection->local_role = ROLE_ADMIN;
    uv_pipe_open(&connection->socket.pipe, ends[1]);
    connection_start(connection);
}

static void send_bytes(struct game *game, struct fuzzed_peer *peer, const void *data, size_t size) {
    if (!peer->socket)
        connect_peer(game, peer);
    if (size > 0 && write(peer->socket, data, size) < 0)
        hang_up(peer);
}

static void send_message(struct game *game, struct fuzzed_peer *peer, enum method method,
                         const void *params) {
    game->message.count = 0;
    if (method_info(method)->result ? encode_request(&game->message, 1, method, params)
                                    : encode_notice(&game->message, method, params))
        send_bytes(game, peer, game->message.items, game->message.count);
}

static uint32_t identity_of(const struct game *game, const struct fuzzed_peer *peer) {
    return (uint32_t)(peer - game->peers) + 1;
}

static void greet(struct game *game, struct fuzzed_peer *peer, uint8_t style) {
    uint32_t others[] = {1, 2};
    struct hello hello = {.version = PROTOCOL_VERSION,
                          .role = style & 1 ? ROLE_ADMIN : ROLE_SHARD,
                          .space = style & 2 ? "" : "shared",
                          .identity = identity_of(game, peer),
                          .epoch = style & 4 ? 1 : 0,
                          .events_seen = style >> 6,
                          .peers = {others, style & 16 ? 2 : 0}};
    ARRAY_EACH (space, &game->daemon.spaces.open) {
        const struct shard *shard = space_find_shard(*space, hello.identity);
        if (shard && style & 8)
            hello.epoch = shard->epoch;
    }
    connect_peer(game, peer);
    send_message(game, peer, METHOD_HELLO, &hello);
}

static void make_move(struct game *game, struct supply *supply) {
    uint8_t choice = supply_byte(supply);
    struct fuzzed_peer *peer = &game->peers[choice % PEERS];
    enum move_kind kind = choice / PEERS % MOVE_KINDS;
    supply->identity = identity_of(game, peer);
    if (kind == MOVE_RAW) {
        struct bytes bytes = supply_bytes(supply);
        send_bytes(game, peer, bytes.data, bytes.size);
    } else if (kind == MOVE_GREET) {
        greet(game, peer, supply_byte(supply));
    } else if (kind == MOVE_HANG_UP) {
        hang_up(peer);
    } else if (kind == MOVE_STEP) {
        ARRAY_EACH (space, &game->daemon.spaces.open)
            stepper_advance((*space)->stepper, STEPS_AT_ONCE_LIMIT);
    } else {
        enum method method = kind == MOVE_METHOD ? supply_byte(supply) % METHOD_UNKNOWN : METHOD_BATCH;
        if (!peer->socket)
            greet(game, peer, 0);
        void *params = supply_record(supply, method_info(method)->params());
        if (kind != MOVE_METHOD)
            ((struct batch *)params)->number = ++peer->batches;
        send_message(game, peer, method, params);
    }
}

// The last peer never reads.
static void run_loop(struct game *game) {
    static char discarded[1 << 16];
    for (int round = 0; round < 2; round++)
        uv_run(uv_default_loop(), UV_RUN_NOWAIT);
    for (int index = 0; index < PEERS - 1; index++)
        while (game->peers[index].socket &&
               read(game->peers[index].socket, discarded, sizeof discarded) > 0) {
        }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static struct map *map;
    if (!map) {
        map = fixture_flat_map(v3(0, 0, 0), 4, 4);
        signal(SIGPIPE, SIG_IGN);
        log_configure(LOG_LEVEL_ERROR, LOG_STYLE_PLAIN);
    }
    struct game game = {
        .daemon = {settings_defaults(), .spaces = {.map = map, .model_cache = model_cache_create(map)}}};
    game.daemon.settings.threads = 0;
    game.daemon.settings.limits.bodies = 24;
    game.daemon.settings.limits.events = 16;
    daemon_start(&game.daemon, uv_default_loop());

    struct supply supply = {data, size};
    while (supply.left > 0) {
        make_move(&game, &supply);
        run_loop(&game);
    }
    supply_free(&supply);

    daemon_stop(&game.daemon);
    for (int index = 0; index < PEERS; index++)
        hang_up(&game.peers[index]);
    daemon_run(&game.daemon);
    model_cache_destroy(game.daemon.spaces.model_cache);
    array_free(&game.message);
    return 0;
}
