#include "tests/component/fuzz_component.h"

#include "client-component/omp/server.h"
#include "protocol/socket.h"
#include "tests/component/shard.h"
#include "tests/map/fixtures.h"
#include "world/command.h"

enum {
    IDENTITY = 0x01010101,
    OTHER_IDENTITY = 2,
    PIECE_BYTES = 61,
    IDS = 8,
    OUTPUT_CELLS = 8,
    TICKS_LIMIT = 400
};

void *ComponentEntryPoint(void);

static struct {
    const uint8_t *data;
    size_t left;
    double now;
} input;

static struct host *host;

double system_now(void) {
    return input.now += 1e-4;
}

void system_sleep(double seconds) {
    input.now += seconds;
}

bool system_random(void *out, size_t size) {
    memset(out, 1, size);
    return true;
}

bool socket_resolve(struct route *route, const struct address *address, struct error *error) {
    (void)error;
    *route = (struct route){*address, .count = 1};
    return true;
}

struct socket *socket_connect(const struct route *route, unsigned attempt, struct error *error) {
    (void)route, (void)attempt, (void)error;
    return (struct socket *)&input;
}

enum socket_status socket_connected(struct socket *socket, struct error *error) {
    (void)socket, (void)error;
    return SOCKET_OK;
}

enum socket_status socket_send(struct socket *socket, const void *data, size_t size, size_t *done,
                               struct error *error) {
    (void)socket, (void)data, (void)error;
    *done = size;
    return SOCKET_OK;
}

enum socket_status socket_receive(struct socket *socket, void *data, size_t size, size_t *done,
                                  struct error *error) {
    (void)socket, (void)size, (void)error;
    *done = input.left < PIECE_BYTES ? input.left : PIECE_BYTES;
    if (*done == 0)
        return SOCKET_AGAIN;
    memcpy(data, input.data, *done);
    input.data += *done;
    input.left -= *done;
    return SOCKET_OK;
}

// The sample's greeting names this map, so the component takes it and answers rays itself.
static const struct map *passed_map(void) {
    static struct map *map;
    if (!map)
        map = map_make_shareable(fixture_flat_map(v3(0, 0, 0), 4, 4));
    return map;
}

int socket_passed_descriptor(const struct socket *socket) {
    (void)socket;
    return map_descriptor(passed_map());
}

unsigned socket_wait(struct socket *socket, unsigned wanted, double deadline) {
    (void)socket;
    if (input.left == 0)
        input.now = deadline;
    return wanted;
}

void socket_close(struct socket *socket) {
    (void)socket;
}

// The serials are 1 to 3, in this order.
static void make_bodies(struct host_script *script) {
    CALL(script, "A3D_CreateSphere", BALL_MODEL, 0.5, v3(0, 0, 1), 1.0, ANY, ANY);
    CALL(script, "A3D_CreateZone", v3_splat(2), v3_splat(0), v3_splat(0), ANY, ANY);
    CALL(script, "A3D_CreateCharacter", BALL_MODEL, v3(5, 0, 1), 0.6, 1.8, ANY, ANY);
    CALL(script, "A3D_AttachActor", 2, 0);
}

// The host's own way to call a native would take most of the fuzzer's time.
#define RUN(name, ...)                                           \
    do {                                                         \
        static host_native native;                               \
        int32_t params[] = {0, __VA_ARGS__};                     \
        params[0] = sizeof params - sizeof *params;              \
        native = native ? native : host_find_native(host, name); \
        native(amx, params);                                     \
    } while (0)

// Whatever the daemon has made of a body, scripts go on using it. `out` is the address of some cells.
static void use_body(void *amx, int32_t out, int id, int turn) {
    int32_t one = host_cell(1), far = host_cell(-9);
    RUN("A3D_GetRotation", id, out, out, out);
    RUN("A3D_GetObjectOwner", id, out, OUTPUT_CELLS);
    RUN("A3D_ApplyImpulseAt", id, one, 0, 0, 0, one, 0);
    RUN("A3D_SetExtra", id, 1, turn);
    RUN("A3D_MoveObject", id, one, one, far, one, host_cell(-1000), 0, 0);
    if (turn % 11 == 10)
        RUN("A3D_DestroyObject", id);
    if (turn % 32 == 23)
        RUN("A3D_RayCast", 0, 0, one, 0, 0, far, out, out, out, out, out, out, ANY, COLLIDE_ALL, ANY);
    if (turn % 32 == 29)
        RUN("A3D_CreateObject", turn, 0, 0, 0, 0, 0, 0, 0, ANY, ANY);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!host) {
        host = host_create(&(struct host_options){.entry_point = ComponentEntryPoint, .daemon_program = ""});
        host_set_string(host, "3dandreas.daemon", "unix:nowhere");
        host_set_int(host, "3dandreas.start_wait", 0);
        host_set_int(host, "max_players", 1);
        host_start(host);
    }
    host_restart_gamemode(host);
    struct host_script *script = host_load_gamemode(host);
    host_enter(script);
    component_stop();
    component_start();
    host_events(host)->count = host_rpcs(host)->count = 0;
    host_add_actor(host, v3(9, 9, 1));
    host_tick(host);
    make_bodies(script);

    int32_t out;
    host_script_data(script, OUTPUT_CELLS, &out);
    void *amx = host_enter(script);
    input.data = data;
    input.left = size;
    for (int tick = 0, spare = 3; tick < TICKS_LIMIT && (input.left > 0 || spare-- > 0); tick++) {
        input.now += 0.05;
        component_tick();
        use_body(amx, out, tick % IDS, tick);
    }
    input.left = 0;
    return 0;
}

size_t fuzz_callback_count(void) {
    return host_events(host)->count;
}

static struct body sample_body(enum body_kind kind, uint32_t identity, uint32_t serial) {
    struct body body = body_defaults(kind);
    body.handle = handle_make(identity, serial);
    body.shape = box_spec(v3_splat(1));
    body.model = BALL_MODEL;
    return body;
}

byte_buffer fuzz_sample(void) {
    struct welcome welcome;
    record_init(welcome_schema(), &welcome);
    welcome.version = PROTOCOL_VERSION;
    welcome.epoch = 1;
    welcome.bodies_limit = 100;
    welcome.map_checksum = map_info(passed_map())->checksum;

    const struct body ball = sample_body(BODY_MOVING, IDENTITY, 1),
                      zone = sample_body(BODY_ZONE, IDENTITY, 2);
    const struct body walker = sample_body(BODY_CHARACTER, IDENTITY, 3);
    const struct body crate = sample_body(BODY_MOVING, OTHER_IDENTITY, 1);
    const struct body car = sample_body(BODY_VEHICLE, OTHER_IDENTITY, 2);
    const struct body_state states[] = {{ball}, {crate, {&(struct extra){1, 2}, 1}}, {car}};
    const struct motion motions[] = {body_motion(&ball), body_motion(&walker)};
    const struct move move = {ball.handle, v3(1, 1, 1), quat_identity(), 1, 0.3, 1};
    const struct removal removal = {0, 1,
                                    .claims = {&(struct removal_claim){handle_make(IDENTITY, 1), -1}, 1}};
    const struct event events[] = {{EVENT_ENTERED, zone.handle, body_party(&crate)},
                                   {EVENT_COLLIDED, ball.handle, body_party(&car)},
                                   {EVENT_LANDED, walker.handle}};
    const struct frame first = {.step = 1,
                                .applied = 1,
                                .shards = {&(struct shard_name){OTHER_IDENTITY, "other"}, 1},
                                .bodies = {states, COUNT_OF(states)},
                                .motions = {motions, COUNT_OF(motions)},
                                .moves = {&move, 1},
                                .removals = {&removal, 1},
                                .events = {events, COUNT_OF(events)},
                                .refusals = {&(struct failure){FAILURE_LIMIT, "full"}, 1}};
    const struct frame second = {
        .step = 2, .applied = 2, .destroyed = {&crate.handle, 1}, .motions = first.motions, .listed = true};

    byte_buffer out = {0};
    bool whole = encode_result(&out, 1, METHOD_HELLO, &welcome) &&
                 encode_notice(&out, METHOD_FRAME, &first) && encode_result(&out, 2, METHOD_PING, NULL) &&
                 encode_notice(&out, METHOD_FRAME, &second) &&
                 encode_result(&out, 3, METHOD_RAY, &(struct hit){true, body_party(&car)}) &&
                 encode_notice(&out, METHOD_GOODBYE, &(struct failure){FAILURE_LIMIT, "bye"});
    if (!whole)
        out_of_memory();
    return out;
}
