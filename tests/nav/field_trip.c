#include "tests/nav/field_trip.h"

#include "common/rotation.h"
#include "protocol/schema.h"
#include "tests/map/fixtures.h"
#include "tests/support/bench.h"
#include "world/character.h"

struct trip trip;

void trip_open(struct map *map, size_t cache_bytes) {
    struct physics_settings physics;
    record_init(physics_settings_schema(), &physics);
    physics.rate = CHARACTER_TICK_RATE;
    trip = (struct trip){map,
                         model_cache_create(map),
                         .engine = engine_create(map, &physics, 0),
                         .atlas = atlas_create(cache_bytes),
                         .notes.watches_scenery = true,
                         .tiles_a_tick = INT32_MAX};
    trip.state = state_create(trip.models, &physics);
    trip.navigator = navigator_create(trip.atlas);
}

void trip_open_flat(void) {
    trip_open(fixture_flat_map(v3_splat(0), 1, 2000), ATLAS_BYTES_LIMIT);
}

void trip_close(void) {
    navigator_destroy(trip.navigator);
    atlas_destroy(trip.atlas);
    nav_notes_free(&trip.notes);
    engine_destroy(trip.engine);
    state_destroy(trip.state);
    model_cache_destroy(trip.models);
    map_close(trip.map);
}

static void note_record(void *context, struct record_key key) {
    (void)context;
    nav_notes_record(&trip.notes, trip.state, key);
}

void trip_apply(struct command command) {
    struct error error = {"a command was ignored"};
    struct state_change change = {0};
    nav_notes_command(&trip.notes, trip.state, &command, false);
    fixture_require(command_check(&command, &error) &&
                        state_apply(trip.state, &command, (struct key_sink){note_record}, &change, &error) ==
                            APPLY_DONE,
                    &error);
    nav_notes_command(&trip.notes, trip.state, &command, true);
    struct resolved_command resolved = {command};
    if (command.op == COMMAND_CREATE) {
        resolved.command.create = state_at(trip.state, change.slot)->body;
        resolved.shape = state_at(trip.state, change.slot)->shape;
    }
    engine_apply(trip.engine, &resolved);
}

uint64_t trip_add(struct body body) {
    body.handle = ++trip.serial;
    trip_apply((struct command){COMMAND_CREATE, .create = body});
    return body.handle;
}

static struct body box_body(enum body_kind kind, vec3 low, vec3 high) {
    struct body body = body_defaults(kind);
    body.shape = box_spec(v3_abs(v3_sub(high, low)));
    body.position = v3_lerp(low, high, 0.5);
    return body;
}

uint64_t trip_block(vec3 low, vec3 high) {
    return trip_add(box_body(BODY_STATIC, low, high));
}

uint64_t trip_zone(vec3 low, vec3 high, enum medium medium) {
    struct body body = box_body(BODY_ZONE, low, high);
    body.medium = medium;
    return trip_add(body);
}

struct body trip_character_body(vec3 feet, double width, double height) {
    return box_body(BODY_CHARACTER, v3_sub(feet, v3(width / 2, width / 2, 0)),
                    v3_add(feet, v3(width / 2, width / 2, height)));
}

uint64_t trip_character(vec3 feet) {
    return trip_add(trip_character_body(feet, DEFAULT_CHARACTER_WIDTH, DEFAULT_CHARACTER_HEIGHT));
}

void trip_stairs(vec3 foot, vec3 along, double width, int steps, double rise, double tread) {
    for (int step = 0; step < steps; step++) {
        struct body body = body_defaults(BODY_STATIC);
        body.shape = box_spec(v3(tread, width, rise * (step + 1)));
        body.position =
            v3_add(v3_add_scaled(foot, along, tread * (step + 0.5)), v3(0, 0, rise * (step + 1) / 2));
        body.rotation = quat_from_euler(v3(0, 0, atan2(along.y, along.x) / RADIANS_PER_DEGREE));
        trip_add(body);
    }
}

const struct body *trip_body(uint64_t handle) {
    return &state_find(trip.state, handle)->body;
}

vec3 trip_feet(uint64_t handle) {
    return v3_sub(trip_body(handle)->position, v3(0, 0, trip_body(handle)->shape.size.z / 2));
}

void trip_go_to(uint64_t handle, vec3 place, double range) {
    trip_apply((struct command){COMMAND_SET_GOAL, .set_goal = {handle, {GOAL_PLACE, place, .range = range}}});
}

void trip_follow(uint64_t handle, uint64_t target, double range) {
    trip_apply(
        (struct command){COMMAND_SET_GOAL, .set_goal = {handle, {GOAL_BODY, .target = target, range}}});
}

static void take_notes(void) {
    atlas_set_time(trip.atlas, trip.ticks / CHARACTER_TICK_RATE);
    ARRAY_EACH (change, &trip.notes.changes)
        atlas_note_change(trip.atlas, change);
    ARRAY_EACH (handle, &trip.notes.goal_takers)
        navigator_admit(trip.navigator, *handle);
    trip.notes.changes.count = trip.notes.goal_takers.count = 0;
}

static int build_tiles(int limit) {
    struct query_world world = state_world(trip.state, NULL);
    double start = bench_thread_time();
    int count = 0;
    vec3 place;
    for (struct tile_order *order; count < limit && (order = atlas_next_order(trip.atlas, &world)); count++) {
        tile_order_build(order);
        trip.tiles_cut += !atlas_take_order(trip.atlas, order, &place);
    }
    trip.tiles_built += count;
    trip.tile_seconds += bench_thread_time() - start;
    return count;
}

static const struct body *find_body(void *context, uint64_t handle, aabb *bounds) {
    const struct stored_body *entry = state_find(context, handle);
    if (entry && bounds)
        *bounds = shape_local_bounds(&entry->shape);
    return entry ? &entry->body : NULL;
}

void trip_tick(void) {
    struct step_result result = engine_step(trip.engine);
    trip.ticks++;
    ARRAY_EACH (motion, &result.motions) {
        state_take_motion(trip.state, motion);
        if (!motion->awake)
            nav_notes_rested(&trip.notes, trip.state, motion->handle);
    }
    take_notes();
    build_tiles(trip.tiles_a_tick);
    double start = bench_thread_time();
    steering_list orders = {0};
    navigator_look(trip.navigator, find_body, trip.state);
    navigator_steer(trip.navigator, &orders);
    trip.steering_seconds += bench_thread_time() - start;
    ARRAY_EACH (order, &orders) {
        struct steering steering = order->steering;
        if (steering.status != trip_body(steering.handle)->goal.status)
            trip_apply(
                (struct command){COMMAND_STEER, .steer = {steering.handle, .status = steering.status}});
        engine_apply(trip.engine, &(struct resolved_command){{COMMAND_STEER, .steer = steering}});
    }
    array_free(&orders);
}

enum goal_status trip_finish(uint64_t handle, double seconds_limit) {
    for (int tick = 0;
         tick < seconds_limit * CHARACTER_TICK_RATE && trip_body(handle)->goal.status == GOAL_GOING; tick++)
        trip_tick();
    return trip_body(handle)->goal.status;
}

enum walk_outcome trip_ask(enum method method, struct walk_query query, const walk_point_list **points) {
    static walk_point_list found;
    enum walk_outcome outcome = WALK_PENDING;
    for (struct error error; outcome == WALK_PENDING;) {
        take_notes();
        found.count = 0;
        fixture_require(atlas_ask(trip.atlas, method, &query, &outcome, &found, &error), &error);
        if (outcome == WALK_PENDING && build_tiles(INT32_MAX) == 0)
            trip_tick();
    }
    *points = &found;
    return outcome;
}

size_t trip_path(uint64_t handle, const vec3 **corners) {
    static vec3 found[256];
    struct mesh_key key;
    *corners = found;
    return navigator_path(trip.navigator, handle, found, COUNT_OF(found), &key);
}

static struct hit cast(vec3 from, vec3 to) {
    struct query_world world = state_world(trip.state, NULL);
    struct hit hit;
    ray_cast(&world, from, to, &(struct query_filter){-1, -1, COLLIDE_MAP | COLLIDE_STATIC}, false, &hit);
    return hit;
}

bool trip_is_blocked(vec3 from, vec3 to) {
    return cast(from, to).found;
}

double trip_ground(vec3 point, double depth, double fallback) {
    struct hit hit = cast(point, v3_sub(point, v3(0, 0, depth)));
    return hit.found ? hit.point.z : fallback;
}
