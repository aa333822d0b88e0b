#include "tests/debug/square.h"

#include "tests/host/script_words.h"

enum { CRATE_MODEL = 1271, CAR_MODEL = 411 };
enum { OBJECTS_A_SERVER = 900 }; // The others have no model, since a server's pool of objects is small.

#define SPACING 2.0

static vec3 near_centre(const struct square *square, double x, double y, double z) {
    return v3_add(square->centre, v3(x, y, z));
}

static void add_body(struct square *square, int number, int side) {
    struct square_server *server = &square->servers[number % SQUARE_SERVERS];
    int row = number / side;
    vec3 place =
        near_centre(square, (number % side - side / 2.0 + random_between(&square->dice, 0.2, 0.8)) * SPACING,
                    (row - side / 2.0 + random_between(&square->dice, 0.2, 0.8)) * SPACING, 0.5);
    vec3 angles = {0, 0, random_between(&square->dice, 0, 90)};
    bool is_ball = random_below(&square->dice, 3) == 0;
    int model = server->bodies.count >= OBJECTS_A_SERVER ? ANY : is_ball ? BALL_MODEL : CRATE_MODEL;
    int id = is_ball
                 ? CALL(server->script, "A3D_CreateSphere", model, 0.4, place, 1.0, ANY, ANY)
                 : CALL(server->script, "A3D_CreateBox", model, v3_splat(0.8), place, angles, 1.0, ANY, ANY);
    CALL(server->script, "A3D_SetRollingFriction", id, is_ball ? 2.0 : 0.0);
    array_push(&server->bodies, id);
}

static void furnish(const struct square *square, struct host_script *script) {
    double reach = square->reach;
    CALL(script, "A3D_CreateStaticBox", v3(0.3, reach, 1.5), near_centre(square, -reach - 2, 0, 0.75),
         v3_splat(0), ANY, ANY);
    CALL(script, "A3D_CreateStaticBox", v3(reach, 0.3, 1.5), near_centre(square, 0, reach + 2, 0.75),
         v3_splat(0), ANY, ANY);
    CALL(script, "A3D_CreateZone", v3(7, 5, 3), near_centre(square, reach / 3, reach / 2, 1.5), v3_splat(0),
         ANY, ANY);
}

static void start_server(struct square *square, struct square_server *server, const char *name) {
    server->host = host_create(
        &(struct host_options){.daemon = square->daemon, .space = "square", .large_object_pool = true});
    host_set_string(server->host, "3dandreas.name", name);
    host_set_int(server->host, "3dandreas.timeout", 10000);
    host_start(server->host);
    server->script = host_load_gamemode(server->host);
    for (int i = 0; i < SQUARE_WALKERS; i++) {
        vec3 place = near_centre(square, random_between(&square->dice, -square->reach, square->reach),
                                 random_between(&square->dice, -square->reach, square->reach), 0.9);
        struct host_entity *walker = server->walkers[i] =
            i ? host_add_player(server->host, place) : host_add_vehicle(server->host, CAR_MODEL, place);
        walker->velocity = v3(0, i ? 2 : 4, 0);
        walker->travels = true;
    }
}

struct square *square_open(const char *map, vec3 centre, int bodies) {
    struct square *square = allocate(1, sizeof *square);
    int side = (int)ceil(sqrt(bodies));
    *square = (struct square){host_daemon_create(&(struct host_daemon_options){.database = map}),
                              .centre = centre, .reach = side * SPACING / 2};
    start_server(square, &square->servers[0], "north");
    start_server(square, &square->servers[1], "south");
    if (!map)
        CALL(square->servers[0].script, "A3D_CreateStaticBox", v3(1000, 1000, 1),
             near_centre(square, 0, 0, -0.5), v3_splat(0), ANY, ANY);
    furnish(square, square->servers[0].script);
    for (int number = 0; number < bodies; number++)
        add_body(square, number, side);
    square->last_run = system_now();
    return square;
}

void square_close(struct square *square) {
    for (int i = 0; i < SQUARE_SERVERS; i++) {
        host_destroy(square->servers[i].host);
        array_free(&square->servers[i].bodies);
    }
    host_daemon_destroy(square->daemon);
    free(square);
}

static void kick(struct square *square) {
    struct square_server *server = &square->servers[random_below(&square->dice, SQUARE_SERVERS)];
    int id = server->bodies.items[random_below(&square->dice, (uint32_t)server->bodies.count)];
    CALL(server->script, "A3D_SetVelocity", id,
         v3(random_between(&square->dice, -2, 2), random_between(&square->dice, -2, 2),
            random_between(&square->dice, 4, 9)));
}

static void tend(const struct square *square, struct square_server *server) {
    for (int i = 0; i < SQUARE_WALKERS; i++) {
        struct host_entity *walker = server->walkers[i];
        double along = walker->position.y - square->centre.y;
        if (fabs(along) > square->reach && along * walker->velocity.y > 0)
            walker->velocity.y *= -1;
    }
    host_rpcs(server->host)->count = host_events(server->host)->count = 0;
}

void square_run(struct square *square, double seconds, double kicks) {
    for (double end = system_now() + seconds; system_now() < end; host_tick_all()) {
        square->kicks_due += kicks * min_of(system_now() - square->last_run, 0.5);
        square->last_run = system_now();
        for (; square->kicks_due >= 1; square->kicks_due--)
            kick(square);
        for (int i = 0; i < SQUARE_SERVERS; i++)
            tend(square, &square->servers[i]);
    }
}
