// Scripts run inside whatever the component sends, and may do anything there. The sanitizers are the judge of
// pointers, and the objects that are left the judge of the books.
#include "common/random.h"
#include "tests/component/shard.h"
#include "tests/support/check.h"
#include "tests/support/dice.h"

enum { SCRIPTS = 3, IDS = 12, ALL_IDS = 2000, ARGUMENTS = 25, DEEPEST = 3, PEDS = 3, DYNAMIC_IDS = 6 };

static struct {
    struct random dice;
    struct host *host;
    struct host_script *scripts[SCRIPTS]; // The first is the gamemode.
    int running[SCRIPTS];                 // The server cannot unload a script that is on the stack.
    int depth, turns_left;
    unsigned kinds_entered;
} game;

static int one_of(int count) {
    return (int)random_below(&game.dice, (uint32_t)count);
}

static void act(void);

static void on_public(struct host_script *script, const struct host_event *event, void *context) {
    (void)script, (void)event;
    ++*(int *)context;
    act();
    --*(int *)context;
}

static void on_send(const struct host_rpc *rpc, void *context) {
    (void)context;
    game.kinds_entered |= game.turns_left > 0 ? 1u << rpc->kind : 0;
    act();
}

static void load(int which) {
    static const char *const publics[] = {"A3D_OnStopped",         "A3D_OnCollided",
                                          "A3D_OnForeignCreated",  "A3D_OnForeignDestroyed",
                                          "A3D_OnCharacterLanded", "@A3D_MoveDynamicObject"};
    game.scripts[which] = (which == 0 ? host_load_gamemode : host_load_filterscript)(game.host);
    // The last script has no bridge, so the streamer's natives are called.
    for (size_t i = 0; i < COUNT_OF(publics) - (which == SCRIPTS - 1); i++)
        host_on_public(game.scripts[which], publics[i], on_public, &game.running[which]);
}

static void reload(int which) {
    if (game.running[which] > 0 || (which == 0 && host_is_sending(game.host, false, -1)))
        return;
    struct host_script *script = game.scripts[which];
    game.scripts[which] = NULL;
    game.running[which]++;
    if (which == 0)
        host_restart_gamemode(game.host);
    else
        host_unload_script(script);
    load(which);
    for (int i = 0; which == 0 && i < PEDS; i++)
        host_add_actor(game.host, v3(50, i, 1));
    game.running[which]--;
}

// A small multiple of 4 will do as an id, a reference and a size.
static void call_any_native(struct host_script *script) {
    size_t count = 0;
    while (host_native_name(game.host, count))
        count++;
    const char *name = host_native_name(game.host, (size_t)one_of((int)count));
    int32_t params[1 + ARGUMENTS] = {4 * ARGUMENTS, one_of(IDS)};
    for (int i = 2; i <= ARGUMENTS; i++)
        params[i] = one_of(3) ? 4 * one_of(3) : host_cell((float)random_between(&game.dice, 0.5, 4));
    if (strncmp(name, "A3D_", 4) == 0)
        host_find_native(game.host, name)(host_enter(script), params);
}

// Nothing runs inside this send: it is the script's own, so the component cannot know that it is under way.
static void destroy_an_object(void) {
    host_on_send(game.host, NULL, NULL);
    int id = 1 + one_of(DYNAMIC_IDS);
    bool dynamic = one_of(2);
    if (!host_is_sending(game.host, dynamic, id) && (!dynamic || !host_is_sending(game.host, true, -1)))
        (dynamic ? host_destroy_dynamic_object : host_destroy_object)(game.host, id);
    host_on_send(game.host, on_send, NULL);
}

static void call_something(struct host_script *script) {
    int id = one_of(IDS);
    vec3 place = v3_add(random_vector(&game.dice, -5, 5), v3(0, 0, 7));
    switch (one_of(16)) {
    case 0:
        CALL(script, "A3D_CreateSphere", BALL_MODEL, 0.3, place, 1.0, ANY, ANY);
        break;
    case 1:
        id = CALL(script, "A3D_CreateCharacter", BALL_MODEL, place, 0.6, 1.8, ANY, ANY);
        CALL(script, "A3D_SetCharacterInput", id, place.x, place.y, 0, 0);
        CALL(script, one_of(2) ? "A3D_AttachNPC" : "A3D_AttachActor", id,
             one_of(2) ? 999 - one_of(PEDS) : one_of(PEDS));
        break;
    case 2:
    case 3:
    case 4:
        CALL(script, "A3D_DestroyObject", id);
        break;
    case 5:
    case 6:
        CALL(script, one_of(2) ? "A3D_SetPosition" : "A3D_SetRotation", id, place);
        break;
    case 7:
        if (!host_dynamic_object(game.host, DYNAMIC_IDS) && game.depth == 1)
            host_create_dynamic_object(game.host, BALL_MODEL, place, v3_splat(0));
        CALL(script, "A3D_AttachDynamicObject", id, 1 + one_of(DYNAMIC_IDS));
        break;
    case 8:
        CALL(script, one_of(2) ? "A3D_GetObjectID" : "A3D_DetachDynamicObject", id);
        break;
    case 10:
        CALL(script, one_of(2) ? "A3D_IgnorePlayer" : "A3D_IgnoreObject", id,
             one_of(2) ? 999 - one_of(PEDS) : one_of(IDS), 0.05 * one_of(3));
        CALL(script, one_of(2) ? "A3D_SetFrozen" : "A3D_Sleep", one_of(IDS), one_of(2));
        break;
    case 9:
        probe_down((struct shard){game.host, script}, place.x, place.y, ANY);
        break;
    default:
        call_any_native(script);
    }
}

static void act(void) {
    if (game.depth == DEEPEST || game.turns_left <= 0)
        return;
    game.depth++;
    for (int turn = one_of(4); turn > 0 && game.turns_left > 0; turn--, game.turns_left--) {
        int which = one_of(SCRIPTS), choice = one_of(120);
        if (choice == 0) {
            reload(which);
        } else if (choice < 4) {
            destroy_an_object();
        } else if (game.scripts[which]) {
            game.running[which]++;
            call_something(game.scripts[which]);
            game.running[which]--;
        }
    }
    game.depth--;
}

// A3D_SEED picks another run.
TEST(any_native_may_be_used_inside_any_send) {
    const char *seed = getenv("A3D_SEED");
    game.dice.state = seed ? strtoull(seed, NULL, 10) : 1;
    struct host_daemon *daemon = host_daemon_create(NULL);
    struct shard other = shard_join(daemon, "other");
    add_floor(other);
    game.host = shard_prepare((struct host_options){.daemon = daemon, .space = "pitch", .streamer = true});
    host_set_int(game.host, "3dandreas.max_updates", 1000000);
    host_set_int(game.host, "network.acks_limit", 1000000);
    host_start(game.host);
    for (int i = 0; i < SCRIPTS; i++)
        load(i);
    for (int i = 0; i < PEDS; i++) {
        host_add_npc(game.host, v3(40, i, 1));
        host_add_actor(game.host, v3(50, i, 1));
    }
    host_on_send(game.host, on_send, NULL);
    const unsigned every_kind = (2u << HOST_RPC_NPC_SYNC) - 1;
    for (int tick = 0; tick < 600 || game.kinds_entered != every_kind; tick++) {
        CHECK(tick < 10000);
        game.turns_left = 60;
        // The other server's bodies come and go inside this one's queries.
        if (one_of(4) == 0)
            CALL(other.script, "A3D_CreateSphere", BALL_MODEL, 0.3, v3(one_of(9), 20, 3), 1.0, ANY, ANY);
        CALL(other.script, "A3D_DestroyObject", 1 + one_of(3 * IDS));
        act();
        host_tick_all();
    }

    game.turns_left = 0;
    host_destroy(other.host);
    probe_down((struct shard){game.host, game.scripts[0]}, 0, 0, ANY);
    int shown = 0;
    for (int id = 0; id < ALL_IDS; id++) {
        int object = CALL(game.scripts[0], "A3D_GetObjectID", id);
        shown += object != NO_OBJECT;
        CHECK(object == NO_OBJECT ||
              (host_object(game.host, object) && CALL(game.scripts[0], "A3D_GetObjectPhysic", object) == id));
    }
    CHECK_INT(host_count_objects(game.host), shown);
    host_destroy(game.host);
    host_daemon_destroy(daemon);
}

static void replace_the_ball(const struct host_rpc *rpc, void *context) {
    struct shard *shard = context;
    if (rpc->kind != HOST_RPC_NPC_SYNC || !is_valid(*shard, 0))
        return;
    CHECK(CALL(shard->script, "A3D_DestroyObject", 0));
    int ball = CALL(shard->script, "A3D_CreateSphere", BALL_MODEL, 0.3, v3(9, 9, 9), 1.0, ANY, ANY);
    const struct host_object *object = host_object(shard->host, CALL(shard->script, "A3D_GetObjectID", ball));
    CHECK(object && object->position.x == 9);
}

TEST(a_body_that_is_made_inside_a_sync_has_its_object_at_once) {
    struct shard shard = shard_alone();
    int walker = CALL(shard.script, "A3D_CreateCharacter", BALL_MODEL, v3(0, 0, 1), 0.6, 1.8, ANY, ANY);
    host_on_send(shard.host, replace_the_ball, &shard);
    CHECK(CALL(shard.script, "A3D_AttachNPC", walker, host_add_npc(shard.host, v3(5, 5, 1))->id));
    host_tick(shard.host);
    CHECK_INT(host_count_rpcs(shard.host, HOST_RPC_CREATE), 2);
    CHECK_INT(host_count_objects(shard.host), 1);
    host_destroy(shard.host);
}
