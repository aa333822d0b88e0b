#include "client-component/mirror/entities.h"

#include "client-component/follow/peds.h"
#include "client-component/mirror/pace.h"
#include "client-component/mirror/seats.h"
#include "client-component/mirror/writes.h"
#include "client-component/settings/settings.h"
#include "common/system.h"

// A little longer than the daemon extrapolates an entity, so that one late packet changes nothing.
#define STALE_SECONDS 0.15
// One that has moved within this long is expected to move again.
#define WATCHED_SECONDS 0.25
// Between attempts to create a body that was refused.
#define RETRY_SECONDS 2.0
// A little under a walk, in m/s.
#define HELD_UP_SPEED 1.2
#define LEAN 0.15 // Metres.

// In m/s. Whatever a script puts from place to place faster than this is being teleported.
#define FASTEST_PED 20.0
#define FASTEST_VEHICLE 100.0
#define WHEEL_RADIUS 0.35 // The server does not know each model's.

// The server has a train's carriages where its engine is. Only players' games know where they are.
enum { FREIGHT_CARRIAGE = 569, PASSENGER_CARRIAGE = 570 };

struct tracked {
    uint64_t handle;           // 0 while it has no body.
    struct server_entity last; // As the server gave it.
    struct pace pace;
    double changed_at, moved_at, retry_at;
    vec3 noticed;      // The latest position that a tick has seen,
    double noticed_at; // and the first tick that did, if that was after the last scan; else 0.
    double appeared;   // When the pose that the last scan read did.
    uint32_t seen_in;  // The scan that last found it.

    // Of a vehicle: the pose that its body had when this frame came.
    struct entity_pose framed;
    uint64_t frame;
    uint32_t resumes_in; // The scan that makes its new body there.
    bool behind;         // That body has had no pose yet.
};

enum {
    KINDS = SERVER_ACTOR + 1,
    ENTITIES_LIMIT = SERVER_MAX_PLAYERS + SERVER_MAX_VEHICLES + SERVER_MAX_ACTORS
};

static const int first_of_kind[KINDS + 1] = {0, SERVER_MAX_PLAYERS, SERVER_MAX_PLAYERS + SERVER_MAX_VEHICLES,
                                             ENTITIES_LIMIT};
static const enum body_kind body_kind_of[KINDS] = {BODY_PLAYER, BODY_VEHICLE, BODY_ACTOR};

static struct {
    struct tracked all[ENTITIES_LIMIT];
    struct tracked *with_body[ENTITIES_LIMIT]; // Those that have a handle.
    size_t with_body_count;
    uint32_t scan;
    uint64_t frames;
    double next_scan;
    struct shape_spec vehicle_shapes[VEHICLE_MODELS]; // All zeros for the box.

    // With dated poses, those that were in motion at the last scan.
    bool dated;
    struct watched {
        enum server_entity_kind kind;
        int id;
    } watched[ENTITIES_LIMIT];
    size_t watched_count;
} entities;

static struct tracked *find_tracked(enum server_entity_kind kind, int id) {
    bool valid = id >= 0 && id < first_of_kind[kind + 1] - first_of_kind[kind];
    return valid ? &entities.all[first_of_kind[kind] + id] : NULL;
}

struct mirror_body *entities_body(enum server_entity_kind kind, int id) {
    const struct tracked *tracked = find_tracked(kind, id);
    return tracked && tracked->handle ? mirror_by_handle(tracked->handle) : NULL;
}

bool entities_resolve(struct body_name name, uint64_t *handle) {
    struct server_entity entity;
    if (!name.is_entity)
        return true;
    if (!server_entity_follow(name.entity, &entity))
        return false;
    const struct mirror_body *body = entity.vehicle ? entities_body(SERVER_VEHICLE, entity.vehicle)
                                                    : entities_body(name.entity.kind, name.entity.id);
    if (body)
        *handle = body->body.handle;
    else if (ped_follows_character(name.entity.kind, name.entity.id))
        *handle = ped_character(name.entity.kind, name.entity.id);
    return true;
}

// On each axis a model's size is twice the larger of its two extents, so a tall vehicle's reaches far under
// the road. Where it has wheels, it ends with them.
static bool vehicle_box(int model, struct shape_spec *box) {
    vec3 size, front, rear;
    if (!server_vehicle_model_info(model, SERVER_VEHICLE_SIZE, &size))
        return false;
    double top = size.z / 2, bottom = -top;
    if (server_vehicle_model_info(model, SERVER_VEHICLE_FRONT_WHEELS, &front)) {
        bool has_rear = server_vehicle_model_info(model, SERVER_VEHICLE_REAR_WHEELS, &rear);
        bottom = clamp((has_rear ? min_of(front.z, rear.z) : front.z) - WHEEL_RADIUS, bottom, 0);
    }
    *box = box_spec(v3(size.x, size.y, top - bottom));
    box->offset.z = (top + bottom) / 2;
    return true;
}

static struct shape_spec *shape_of_model(int model) {
    bool valid = model >= VEHICLE_MODEL_FIRST && model < VEHICLE_MODEL_FIRST + VEHICLE_MODELS;
    return valid ? &entities.vehicle_shapes[model - VEHICLE_MODEL_FIRST] : NULL;
}

void entities_shape_vehicles(int model, const struct shape_spec *shape) {
    if (shape_of_model(model))
        *shape_of_model(model) = *shape;
}

void entities_box_vehicles(void) {
    memset(entities.vehicle_shapes, 0, sizeof entities.vehicle_shapes);
}

static bool create_body(struct tracked *tracked, enum server_entity_kind kind, int id,
                        const struct server_entity *entity) {
    struct body body = body_defaults(body_kind_of[kind]);
    if (kind == SERVER_VEHICLE) {
        const struct shape_spec *own = shape_of_model(entity->model);
        if (own && own->size.x > 0)
            body.shape = *own;
        else if (!vehicle_box(entity->model, &body.shape))
            return false;
        body.model = entity->model;
    }
    body.id = id;
    body.position = entity->position;
    body.rotation = entity->rotation;
    body.velocity =
        entity->npc || (kind == SERVER_VEHICLE && !entity->driven) ? v3_splat(0) : entity->velocity;
    body.world = entity->world;
    body.interior = entity->interior;
    if (tracked->resumes_in > 0 && tracked->resumes_in == entities.scan &&
        entity->model == tracked->last.model) {
        body.position = tracked->framed.position;
        body.rotation = tracked->framed.rotation;
        body.velocity = tracked->framed.velocity;
    }
    tracked->behind =
        !v3_equal(body.position, entity->position) || !quat_equal(body.rotation, entity->rotation);
    const struct mirror_body *created = mirror_create(&body, 0);
    if (!created)
        return false;
    if (!tracked->handle)
        entities.with_body[entities.with_body_count++] = tracked;
    tracked->handle = created->body.handle;
    tracked->pace = (struct pace){0};
    return true;
}

// Call it before the body's pose changes.
static void keep_framed_pose(struct tracked *tracked, const struct body *body) {
    if (body->kind != BODY_VEHICLE || tracked->frame == entities.frames)
        return;
    tracked->frame = entities.frames;
    tracked->framed = (struct entity_pose){body->handle, body->position, body->rotation, body->velocity};
}

// False if the pose is out of range.
static bool update_body(struct tracked *tracked, struct mirror_body *body, const struct server_entity *entity,
                        double appeared, double now) {
    if (entity->world != body->body.world)
        mirror_set(body, PROPERTY_WORLD, entity->world);
    if (entity->interior != body->body.interior)
        mirror_set(body, PROPERTY_INTERIOR, entity->interior);

    // The server keeps the last velocity that a client reported, however old it is.
    bool same_velocity = v3_equal(entity->velocity, tracked->last.velocity);
    bool same_place = v3_equal(entity->position, tracked->last.position);
    vec3 velocity = v3_splat(0);
    // A creation holds the pose that its body has when it is sent.
    if (tracked->behind && body->created_in == 0 && now < tracked->retry_at)
        return true;
    if (same_velocity && same_place && quat_equal(entity->rotation, tracked->last.rotation)) {
        if (!tracked->behind &&
            (now - tracked->changed_at < STALE_SECONDS || v3_length2(body->body.velocity) == 0))
            return true;
    } else {
        tracked->changed_at = now;
        if (!same_place) {
            pace_note(&tracked->pace, v3_sub(entity->position, tracked->last.position),
                      appeared - tracked->moved_at);
            tracked->moved_at = appeared;
        }
        bool is_vehicle = body->body.kind == BODY_VEHICLE;
        bool by_script = body->body.kind == BODY_ACTOR || (is_vehicle && !entity->driven && same_velocity);
        if (!entity->npc && !by_script)
            velocity = entity->velocity;
        else if (now - tracked->moved_at < STALE_SECONDS)
            velocity = pace_velocity(&tracked->pace, entity->npc ? entity->velocity : v3_splat(0),
                                     is_vehicle ? FASTEST_VEHICLE : FASTEST_PED);
    }
    tracked->behind = false;
    keep_framed_pose(tracked, &body->body);
    struct entity_pose pose = {body->body.handle, entity->position, entity->rotation,
                               v3_limit(velocity, SPEED_LIMIT), entities.dated ? appeared : 0};
    return mirror_write(body, (struct command){COMMAND_POSE, .pose = pose});
}

// A solid object on screen stops a player just where their capsule would begin to push its body. So one who
// is held up while they walk leans the way they face. A velocity would not do: the daemon believes only
// one that the positions bear out.
static void lean_if_held_up(struct server_entity *player, int id) {
    if (v3_length2(player->velocity) < HELD_UP_SPEED * HELD_UP_SPEED && server_player_is_walking(id))
        player->position = v3_add(player->position, quat_rotate(player->rotation, v3(0, LEAN, 0)));
}

// Whether it should keep a body.
static bool scan_entity(struct tracked *tracked, enum server_entity_kind kind, int id, double now) {
    struct server_entity entity;
    if ((kind != SERVER_VEHICLE && ped_follows_character(kind, id)) || !server_entity_get(kind, id, &entity))
        return false;
    if (kind == SERVER_PLAYER) {
        const struct tracked *seat = entity.vehicle ? find_tracked(SERVER_VEHICLE, entity.vehicle) : NULL;
        seats_note(id, seat ? seat->handle : 0, now);
    }
    if (entity.state != SERVER_STATE_PRESENT || entity.model == FREIGHT_CARRIAGE ||
        entity.model == PASSENGER_CARRIAGE)
        return false;
    double appeared =
        tracked->noticed_at && v3_equal(entity.position, tracked->noticed) ? tracked->noticed_at : now;
    tracked->appeared = appeared;
    tracked->noticed = entity.position;
    tracked->noticed_at = 0;
    if (kind == SERVER_PLAYER && !entity.npc)
        lean_if_held_up(&entity, id);
    // An upright capsule is the same at any heading, so turning on the spot costs no traffic.
    if (kind != SERVER_VEHICLE)
        entity.rotation = quat_identity();

    struct mirror_body *body = tracked->handle ? mirror_by_handle(tracked->handle) : NULL;
    if (body && entity.model != tracked->last.model) {
        mirror_destroy(body);
        body = NULL;
        tracked->retry_at = 0;
    }
    bool kept = true;
    if (body) {
        kept = update_body(tracked, body, &entity, appeared, now);
    } else if (now >= tracked->retry_at) {
        kept = create_body(tracked, kind, id, &entity);
        tracked->changed_at = now;
        tracked->retry_at = now + RETRY_SECONDS;
    }
    tracked->last = entity;
    if (entities.dated && now - tracked->moved_at < WATCHED_SECONDS)
        entities.watched[entities.watched_count++] = (struct watched){kind, id};
    return kept;
}

struct mirror_body *entities_body_now(enum server_entity_kind kind, int id) {
    struct tracked *tracked = find_tracked(kind, id);
    bool wanted = tracked && (kind != SERVER_VEHICLE || settings()->vehicles);
    return wanted && scan_entity(tracked, kind, id, system_now()) ? entities_body(kind, id) : NULL;
}

static void drop_unseen(void) {
    for (size_t i = entities.with_body_count; i-- > 0;) {
        struct tracked *tracked = entities.with_body[i];
        if (tracked->seen_in == entities.scan)
            continue;
        struct mirror_body *body = mirror_by_handle(tracked->handle);
        if (body)
            mirror_destroy(body);
        tracked->handle = 0;
        tracked->retry_at = 0;
        entities.with_body[i] = entities.with_body[--entities.with_body_count];
    }
}

void entities_date_poses(bool on) {
    entities.dated = on;
}

double entities_pose_time(enum server_entity_kind kind, int id, double now) {
    const struct tracked *tracked = find_tracked(kind, id);
    if (!entities.dated)
        return 0;
    return tracked && tracked->seen_in == entities.scan ? tracked->appeared : now;
}

// A car covers half a metre between two scans, so the ticks in between note when it moves.
static void watch_positions(double now) {
    for (size_t i = 0; i < entities.watched_count; i++) {
        struct watched watched = entities.watched[i];
        struct tracked *tracked = find_tracked(watched.kind, watched.id);
        vec3 position;
        if (server_entity_position(watched.kind, watched.id, &position) &&
            !v3_equal(position, tracked->noticed)) {
            tracked->noticed = position;
            tracked->noticed_at = now;
        }
    }
}

bool entities_tick(double now, double rate) {
    if (now < entities.next_scan) {
        watch_positions(now);
        return false;
    }
    entities.watched_count = 0;
    double step = 1 / rate;
    entities.next_scan = max_of(entities.next_scan + step, now + step / 2);
    entities.scan++;
    for (enum server_entity_kind kind = 0; kind <= SERVER_ACTOR; kind++) {
        if (kind == SERVER_VEHICLE && !settings()->vehicles)
            continue;
        const uint16_t *ids;
        size_t count = server_entity_ids_cheaply(kind, &ids);
        for (size_t i = 0; i < count; i++) {
            struct tracked *tracked = find_tracked(kind, ids[i]);
            if (tracked && scan_entity(tracked, kind, ids[i], now))
                tracked->seen_in = entities.scan;
        }
    }
    drop_unseen();
    return true;
}

void entities_note_frame(void) {
    entities.frames++;
}

void entities_rebuild(void) {
    for (size_t i = 0; i < entities.with_body_count; i++) {
        struct tracked *tracked = entities.with_body[i];
        const struct mirror_body *body = mirror_by_handle(tracked->handle);
        if (!body || body->body.kind != BODY_VEHICLE)
            continue;
        keep_framed_pose(tracked, &body->body);
        // A body that is newer than the last frame has nothing on it.
        if (tracked->framed.handle == tracked->handle)
            tracked->resumes_in = entities.scan + 2;
    }
    entities_forget();
}

void entities_forget(void) {
    entities.scan++;
    drop_unseen();
    entities.next_scan = 0;
}
