#include "tests/component/ledger.h"

#include "tests/component/agreement.h"
#include "tests/query/town.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

enum { CUBES_IN_A_ROW = 200, TOWER_HEIGHT = 12, BODY_KINDS = 6, FIRST_FORCE_THING = LEDGER_BODIES + 3 };

vec3 cube_centre(int cube) {
    int row = cube / CUBES_IN_A_ROW;
    return v3(4 * (cube % CUBES_IN_A_ROW), 4 * row, 1);
}

const char *save_cubes(int count) {
    struct error error;
    struct map_builder *builder = map_builder_create();
    fixture_add_box_mesh(builder, CUBE_MODEL, aabb_around(v3_splat(0), v3_splat(1)), 0);
    for (int cube = 0; cube < count; cube++)
        fixture_place(builder, CUBE_MODEL, cube_centre(cube), quat_identity());
    struct map *map = fixture_bake(builder);
    const char *path = scratch_path("cubes.a3dmap");
    fixture_require(map_save(map, path, &error), &error);
    map_close(map);
    return path;
}

void change_cube(struct shard shard, int cube, int world, bool removed) {
    CALL(shard.script, removed ? "A3D_RemoveBuilding" : "A3D_RestoreBuilding", CUBE_MODEL, cube_centre(cube),
         0.5, world, ANY);
}

bool cube_stands(struct shard shard, int cube, int world, bool ask_daemon) {
    vec3 centre = cube_centre(cube), above = v3_add(centre, v3(0, 0, 2)), point;
    int number;
    bool hit = ask_daemon ? CALL(shard.script, "A3D_SweepSphere", 0.1, above, centre, &point, &number,
                                 &number, &number, world, COLLIDE_MAP, ANY)
                          : !CALL(shard.script, "A3D_IsLineOfSight", above, centre, world, COLLIDE_MAP, ANY);
    CHECK(!CALL(shard.script, "A3D_DidQueryFail"));
    return hit;
}

static int one_of(struct ledger *ledger, int count) {
    return (int)random_below(&ledger->dice, (uint32_t)count);
}

// Each thing has a place of its own, away from the cubes.
static vec3 place_of(const struct ledger *ledger, int thing, double z) {
    return v3(-20 - 10 * thing, -50 - 300 * ledger->number, z);
}

static int tagged(struct ledger *ledger, int id) {
    CHECK(CALL(ledger->shard.script, "A3D_SetExtra", id, 0, ++ledger->last_tag));
    return id;
}

static void make_body(struct ledger *ledger, int index) {
    struct host_script *script = ledger->shard.script;
    vec3 at = place_of(ledger, index, one_of(ledger, 20)), level = v3_splat(0);
    int kind = one_of(ledger, BODY_KINDS),
        id = kind == 0   ? CALL(script, "A3D_CreateSphere", BALL_MODEL, 0.5, at, 1.0, 0, ANY)
             : kind == 1 ? CALL(script, "A3D_CreateCapsule", NO_MODEL, 0.5, 2.0, at, level, 1.0, 0, ANY)
             : kind == 2 ? CALL(script, "A3D_CreateBox", NO_MODEL, v3_splat(1), at, level, 1.0, 0, ANY)
             : kind == 3 ? CALL(script, "A3D_CreateStaticBox", v3_splat(1), at, level, 0, ANY)
             : kind == 4 ? CALL(script, "A3D_CreateStaticObject", CUBE_MODEL, at, level, 0, ANY)
                         : CALL(script, "A3D_CreateZoneSphere", 1.0, at, 0, ANY);
    bool moves = CALL(script, "A3D_SetGravity", tagged(ledger, id), 0.0);
    ledger->bodies[index] = (struct ledger_body){id, ledger->last_tag, .position = at, .mass = moves};
}

static void make_fixtures(struct ledger *ledger) {
    struct shard shard = ledger->shard;
    uint8_t file[TOWN_FILE_SIZE];
    char name[64];
    snprintf(name, sizeof name, "%s/models/tower.col", strrchr(host_folder(shard.host), '/') + 1);
    scratch_write(name, file, town_box_col(file, aabb_make(v3(-4, -4, 0), v3(4, 4, TOWER_HEIGHT)), 0));
    int model = -1000 - ledger->number, thing = LEDGER_BODIES;
    CHECK_INT(CALL(shard.script, "A3D_LoadModel", model, "tower.col"), 1);
    ledger->tower = tagged(ledger, CALL(shard.script, "A3D_CreateStaticObject", model,
                                        place_of(ledger, thing, 0), v3_splat(0), ANY, ANY));
    ledger->walker = tagged(ledger, CALL(shard.script, "A3D_CreateCharacter", NO_MODEL,
                                         place_of(ledger, thing, TOWER_HEIGHT + 1), 0.6, 1.8, ANY, ANY));
    ledger->actor = host_add_actor(shard.host, v3_splat(-900));
    CHECK(CALL(shard.script, "A3D_AttachActor", ledger->walker, ledger->actor->id));
    ledger->lift = tagged(ledger, CALL(shard.script, "A3D_CreateStaticBox", v3_splat(1),
                                       place_of(ledger, thing + 1, 0), v3_splat(0), ANY, ANY));
    tagged(ledger, add_zone(shard, place_of(ledger, thing + 2, 0), 6));
    ledger->shown = tagged(ledger, add_drifter(shard, place_of(ledger, thing + 2, 0), v3_splat(0)));
    ledger->dynamic_object = host_create_dynamic_object(shard.host, BALL_MODEL, v3_splat(0), v3_splat(0));
    CHECK(CALL(shard.script, "A3D_AttachDynamicObject", ledger->shown, ledger->dynamic_object));
    // A model that was never used needs the daemon.
    CHECK(CALL(shard.script, "A3D_GetModelBoundingSphere", CUBE_MODEL, &(vec3){0}, &(double){0}));
}

// These wait at rest, so that audit_forces() can see what they still do.
static void make_forces(struct ledger *ledger) {
    struct shard shard = ledger->shard;
    int *const bodies[] = {&ledger->frozen,  &ledger->asleep, &ledger->falling,
                           &ledger->curving, &ledger->ghost,  &ledger->thrown};
    for (int i = 0; i < (int)COUNT_OF(bodies); i++)
        *bodies[i] = tagged(ledger, add_ball(shard, place_of(ledger, FIRST_FORCE_THING + i, 0)));
    for (size_t i = 2; i < COUNT_OF(bodies); i++)
        CHECK(CALL(shard.script, "A3D_SetGravity", *bodies[i], 0.0));
    int wall = tagged(ledger, CALL(shard.script, "A3D_CreateStaticBox", v3_splat(1),
                                   place_of(ledger, FIRST_FORCE_THING + 4, 2), v3_splat(0), ANY, ANY));
    int player = host_add_player(shard.host, place_of(ledger, FIRST_FORCE_THING + 5, 2))->id;
    CHECK(CALL(shard.script, "A3D_SetFrozen", ledger->frozen, 1) &&
          CALL(shard.script, "A3D_Sleep", ledger->asleep));
    CHECK(CALL(shard.script, "A3D_SetAirDrag", ledger->falling, 10.0) &&
          CALL(shard.script, "A3D_SetLift", ledger->curving, 0.1));
    CHECK(CALL(shard.script, "A3D_IgnoreObject", ledger->ghost, wall) &&
          CALL(shard.script, "A3D_IgnorePlayer", ledger->thrown, player));
}

void ledger_open(struct ledger *ledger, const struct host_daemon *daemon, int number, int cubes) {
    struct host *host =
        shard_prepare((struct host_options){.daemon = daemon, .space = "pitch", .streamer = true});
    *ledger = (struct ledger){shard_start(host),
                              {1 + (uint64_t)number},
                              number,
                              cubes,
                              1000000 * number,
                              allocate((size_t)cubes, sizeof *ledger->removed)};
    make_fixtures(ledger);
    make_forces(ledger);
    for (int i = 0; i < LEDGER_BODIES; i++)
        make_body(ledger, i);
    for (int cube = 0; cube < cubes; cube++)
        change_cube(ledger->shard, number * cubes + cube, cube % LEDGER_WORLDS,
                    ledger->removed[cube][cube % LEDGER_WORLDS] = true);
}

void ledger_close(struct ledger *ledger) {
    host_destroy(ledger->shard.host);
    free(ledger->removed);
}

void ledger_change(struct ledger *ledger) {
    struct shard shard = ledger->shard;
    int cube = one_of(ledger, ledger->cubes), world = one_of(ledger, LEDGER_WORLDS),
        index = one_of(ledger, LEDGER_BODIES);
    change_cube(shard, ledger->number * ledger->cubes + cube, world, ledger->removed[cube][world] ^= true);
    struct ledger_body *body = &ledger->bodies[index];
    switch (one_of(ledger, 5)) {
    case 0:
        CHECK(CALL(shard.script, "A3D_DestroyObject", body->id));
        make_body(ledger, index);
        break;
    case 1:
        CHECK(CALL(shard.script, "A3D_SetPosition", body->id,
                   body->position = place_of(ledger, index, one_of(ledger, 20))));
        break;
    case 2:
        CHECK(CALL(shard.script, "A3D_SetWorld", body->id, body->world = world));
        break;
    case 3:
        if (body->mass > 0)
            CHECK(CALL(shard.script, "A3D_SetMass", body->id, body->mass = 1 + one_of(ledger, 99)));
        break;
    default:
        CHECK(CALL(shard.script, "A3D_SetExtra", body->id, 1, body->extra = one_of(ledger, 1000)));
    }
    // The lift sets off again only when it is told that it has arrived, so one lost arrival stops it for
    // good.
    if (one_of(ledger, 10) == 0 && count_events(shard, "A3D_OnMoved") == ledger->travels)
        CHECK(CALL(shard.script, "A3D_MoveObject", ledger->lift,
                   place_of(ledger, LEDGER_BODIES + 1, ++ledger->travels % 2), 20.0, v3_splat(0)) > 0);
    host_rpcs(shard.host)->count = 0;
}

#define FAULT_UNLESS(condition) \
    ((condition) ? 0 : (fprintf(stderr, "# ledger %d: not so: %s\n", ledger->number, #condition), 1))

// A server that joins now knows only what the daemon has.
static int audit_bodies(struct ledger *ledger, const struct host_daemon *daemon) {
    struct shard shard = ledger->shard, witness = shard_join(daemon, "witness");
    struct error difference;
    int faults = FAULT_UNLESS(HOST_WAIT(mirrors_agree(shard, witness, LEDGER_IDS, &difference), PATIENCE));
    for (const struct ledger_body *body = ledger->bodies; body < ledger->bodies + LEDGER_BODIES; body++) {
        int id = find_tagged(witness, body->tag, LEDGER_IDS);
        faults += FAULT_UNLESS(id != NO_ID && CALL(shard.script, "A3D_GetExtra", body->id, 0) == body->tag &&
                               v3_distance(position_of(witness, id), body->position) < 1e-3 &&
                               CALL(witness.script, "A3D_GetExtra", id, 1) == body->extra &&
                               CALL(witness.script, "A3D_GetWorld", id) == body->world &&
                               CALL_FLOAT(witness.script, "A3D_GetMass", id) == body->mass);
    }
    host_destroy(witness.host);
    return faults;
}

static int audit_forces(struct ledger *ledger) {
    struct shard shard = ledger->shard;
    int faults = FAULT_UNLESS(CALL(shard.script, "A3D_IsFrozen", ledger->frozen) &&
                              position_of(shard, ledger->frozen).z == 0);
    faults += FAULT_UNLESS(!is_moving(shard, ledger->asleep) && position_of(shard, ledger->asleep).z == 0);
    const int thrown[] = {ledger->curving, ledger->ghost, ledger->thrown};
    for (size_t i = 0; i < COUNT_OF(thrown); i++)
        CHECK(CALL(shard.script, "A3D_SetVelocity", thrown[i], v3(0, 0, 8)));
    CHECK(CALL(shard.script, "A3D_SetSpin", ledger->curving, v3(180, 0, 0)) &&
          CALL(shard.script, "A3D_SetGravity", ledger->falling, 10.0));
    simulate(shard, 0.6);
    faults += FAULT_UNLESS(fabs(velocity_of(shard, ledger->falling).z + 1) < 0.1);
    faults += FAULT_UNLESS(velocity_of(shard, ledger->curving).y < -1);
    faults +=
        FAULT_UNLESS(velocity_of(shard, ledger->ghost).z == 8 && velocity_of(shard, ledger->thrown).z == 8);
    for (size_t i = 0; i < COUNT_OF(thrown); i++)
        CHECK(CALL(shard.script, "A3D_Sleep", thrown[i]));
    CHECK(CALL(shard.script, "A3D_Sleep", ledger->falling));
    return faults;
}

int ledger_audit(struct ledger *ledger, const struct host_daemon *daemon) {
    struct shard shard = ledger->shard;
    CHECK(HOST_WAIT(is_connected(shard), PATIENCE));
    simulate(shard, 0.2);
    int faults = audit_bodies(ledger, daemon), wrong_cubes = 0;
    for (int cube = 0; cube < ledger->cubes; cube++)
        for (int world = 0; world < LEDGER_WORLDS; world++)
            for (int ask_daemon = 0; ask_daemon <= 1; ask_daemon++)
                wrong_cubes += cube_stands(shard, ledger->number * ledger->cubes + cube, world, ask_daemon) ==
                               ledger->removed[cube][world];
    faults += FAULT_UNLESS(wrong_cubes == 0) + audit_forces(ledger);
    faults += FAULT_UNLESS(ledger->travels > 0 && count_events(shard, "A3D_OnMoved") == ledger->travels);
    faults +=
        FAULT_UNLESS(count_events(shard, "A3D_OnEntered") == 1 && count_events(shard, "A3D_OnLeft") == 0);
    faults += FAULT_UNLESS(count_events(shard, "A3D_OnObjectLost") == 0);

    vec3 top = place_of(ledger, LEDGER_BODIES, TOWER_HEIGHT);
    struct probe probe = probe_down(shard, top.x + 3, top.y, ANY);
    faults += FAULT_UNLESS(probe.id == ledger->tower && fabs(probe.z - top.z) < 1e-3);
    faults +=
        FAULT_UNLESS(v3_distance(position_of(shard, ledger->walker), v3_add(top, v3(0, 0, 0.9))) < 0.05);
    CHECK(CALL(shard.script, "A3D_SetCharacterInput", ledger->walker, 0.0, 1.0, 0, 0));
    faults += FAULT_UNLESS(HOST_WAIT(ledger->actor->position.y > top.y + 0.2, PATIENCE));
    CHECK(CALL(shard.script, "A3D_SetCharacterInput", ledger->walker, 0.0, 0.0, 0, 0));
    CHECK(CALL(shard.script, "A3D_SetVelocity", ledger->shown, v3(0, 0, 2)));
    faults += FAULT_UNLESS(
        HOST_WAIT(host_dynamic_object(shard.host, ledger->dynamic_object)->position.z > 0.2, PATIENCE));
    CHECK(CALL(shard.script, "A3D_SetVelocity", ledger->shown, v3_splat(0)));
    return faults;
}

// Returns whether all are connected.
static bool change_and_tick(struct ledger *ledgers, int count) {
    bool connected = true;
    system_sleep(0.002);
    for (int i = 0; i < count; i++) {
        ledger_change(&ledgers[i]);
        host_tick(ledgers[i].shard.host);
        connected &= is_connected(ledgers[i].shard);
    }
    return connected;
}

int ledgers_endure(struct ledger *ledgers, int count, struct host_daemon *daemon, int kills) {
    int early = 0;
    for (int round = 0; round < kills; round++) {
        const struct host *watched = ledgers[round % count].shard.host;
        size_t logged = strlen(host_log(watched));
        host_daemon_kill(daemon);
        host_daemon_start(daemon);
        double deadline = system_now() + PATIENCE;
        bool whole = round % 4 == 3, connected;
        do {
            connected = change_and_tick(ledgers, count);
            CHECK(system_now() < deadline);
        } while (!strstr(host_log(watched) + logged, "connected to") || (whole && !connected));
        for (int ticks = one_of(ledgers, whole ? 40 : 5); ticks > 0; ticks--)
            connected = change_and_tick(ledgers, count);
        early += !connected;
    }
    return early;
}
