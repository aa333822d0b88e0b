#include "client-component/local/solids.h"

#include "client-component/follow/linear_move.h"
#include "client-component/link/link.h"
#include "client-component/local/creation.h"
#include "client-component/mirror/travels.h"
#include "client-component/mirror/writes.h"
#include "common/rotation.h"
#include "common/system.h"
#include "world/handle_table.h"

#include <stdlib.h>

#define SPEAKER "a3d_solid"

// A travel needs a millimetre. Less is the usual way to make an object turn on the spot.
#define LEAST_TRAVEL 0.002

#define SWEEP_PAUSE_SECONDS 1.0
#define SWEEP_SLICE_SECONDS 0.002

struct placement {
    int32_t world, interior;
    uint64_t handle; // 0 while it has no static.
};

typedef ARRAY(struct placement) placement_list; // By world, then by interior.

struct solid {
    struct solid_name name;
    uint32_t slot, script;
    int script_id;
    bool of_gamemode, wanted, attached;
    int32_t model;
    placement_list placements;

    // The object, as the game carries out what scripts have said. The statics may be missing, or be behind.
    struct linear_move move;
    vec3 angles; // Those of `move.to`, as the script wrote them.
    double speed;
};

static struct {
    struct handle_table all; // By name.
    struct table by_body;    // Gives a slot.
    struct table outliving;  // Of script serials.
    struct table removals;

    bool sweep_due, sweeping;
    uint32_t sweep_slot;
    double next_sweep;
    uint64_t map_checksum;
} solids;

static uint64_t key_of(struct solid_name name) {
    return (uint64_t)(1 + name.dynamic) << 32 | (uint32_t)name.id;
}

struct solid *solids_find(struct solid_name name) {
    return handle_table_find(&solids.all, key_of(name));
}

struct solid *solids_find_by_body(uint64_t handle) {
    return handle_table_at(&solids.all, table_get(&solids.by_body, handle));
}

struct solid_name solid_name_of(const struct solid *solid) {
    return solid->name;
}

struct mirror_body *solid_body(const struct solid *solid, size_t index) {
    uint64_t handle = index < solid->placements.count ? solid->placements.items[index].handle : 0;
    return handle ? mirror_by_handle(handle) : NULL;
}

static void clear_placement(struct placement *placement) {
    if (!placement->handle)
        return;
    struct mirror_body *body = mirror_by_handle(placement->handle);
    if (body)
        mirror_destroy(body);
    table_remove(&solids.by_body, placement->handle);
    placement->handle = 0;
}

static void clear(struct solid *solid) {
    ARRAY_EACH (placement, &solid->placements)
        clear_placement(placement);
}

static bool teleport(struct mirror_body *body, transform pose) {
    struct rotation_write rotation = {body->body.handle, pose.rotation};
    return mirror_set_vector(body, PROPERTY_POSITION, pose.position) &&
           mirror_write(body, (struct command){COMMAND_SET_ROTATION, .set_rotation = rotation});
}

// Has the static arrive when its object does. False if the target is impossible.
static bool send_off(struct mirror_body *body, transform to, double seconds) {
    double distance = v3_distance(body->body.position, to.position);
    if (distance >= LEAST_TRAVEL)
        return travels_move(body, to.position, to.rotation, distance / seconds) >= 0;
    double angle = v3_length(quat_turn_between(body->body.rotation, to.rotation));
    return mirror_set_vector(body, PROPERTY_POSITION, to.position) &&
           (travels_turn(body, to.rotation, angle / seconds, v3_splat(0)) >= 0 || teleport(body, to));
}

static void make_static(struct solid *solid, struct placement *placement, struct body body, double now) {
    body.world = placement->world;
    body.interior = placement->interior;
    struct mirror_body *made = table_try_reserve(&solids.by_body, solids.by_body.count + 1)
                                   ? creation_add(SPEAKER, &body, NULL)
                                   : NULL;
    if (!made)
        return;
    placement->handle = made->body.handle;
    table_try_set(&solids.by_body, placement->handle, solid->slot);
    if (now < solid->move.end)
        send_off(made, solid->move.to, solid->move.end - now);
}

static bool lacks_statics(const struct solid *solid) {
    ARRAY_EACH (placement, &solid->placements)
        if (!placement->handle)
            return solid->wanted && !solid->attached;
    return false;
}

static void make_missing(struct solid *solid) {
    if (!lacks_statics(solid))
        return;
    // The script has made no query of its own.
    bool query_failed = link_query_failed();
    struct body body;
    bool known = creation_static(SPEAKER, solid->model, &body);
    solids.sweep_due |= !known && link_query_failed();
    link_set_query_failed(query_failed);
    if (!known)
        return;
    double now = system_now();
    transform pose = move_pose(&solid->move, now);
    body.position = pose.position;
    body.rotation = pose.rotation;
    body.script = solid->script_id;
    body.gamemode = solid->of_gamemode;
    ARRAY_EACH (placement, &solid->placements)
        if (!placement->handle)
            make_static(solid, placement, body, now);
}

// A static that cannot follow its object, as out of the world, goes until the object is somewhere possible.
static void follow_object(struct solid *solid, bool jumped) {
    double now = system_now();
    bool moves = now < solid->move.end;
    ARRAY_EACH (placement, &solid->placements) {
        link_make_room();
        struct mirror_body *body = placement->handle ? mirror_by_handle(placement->handle) : NULL;
        if (body && !(((moves && !jumped) || teleport(body, move_pose(&solid->move, now))) &&
                      (!moves || send_off(body, solid->move.to, solid->move.end - now))))
            clear_placement(placement);
    }
    make_missing(solid);
}

static void start_move(struct solid *solid, transform from, transform to, double now) {
    double seconds = v3_distance(from.position, to.position) / solid->speed;
    solid->move = seconds > 0 && isfinite(seconds) ? (struct linear_move){from, to, now, now + seconds}
                                                   : move_still(to);
}

static void jump(struct solid *solid, transform pose, double now) {
    start_move(solid, pose, now < solid->move.end ? solid->move.to : pose, now);
    follow_object(solid, true);
}

void solid_set_position(struct solid *solid, vec3 position) {
    double now = system_now();
    jump(solid, transform_make(position, move_pose(&solid->move, now).rotation), now);
}

void solid_set_angles(struct solid *solid, vec3 angles) {
    double now = system_now();
    quat rotation = rotation_from_script(angles);
    // A move that was not going to turn it leaves it as it is put.
    if (now >= solid->move.end || rotations_match(solid->move.from.rotation, solid->move.to.rotation)) {
        solid->angles = angles;
        solid->move.to.rotation = rotation;
    }
    jump(solid, transform_make(move_position(&solid->move, now), rotation), now);
}

static void stand(struct solid *solid, transform pose, double now) {
    if (now < solid->move.end && !rotations_match(pose.rotation, solid->move.to.rotation))
        solid->angles = exact_angles(pose.rotation);
    solid->move = move_still(pose);
    follow_object(solid, true);
}

void solid_halt(struct solid *solid, vec3 position) {
    double now = system_now();
    stand(solid, transform_make(position, move_pose(&solid->move, now).rotation), now);
}

void solid_move(struct solid *solid, vec3 position, double speed, vec3 angles) {
    double now = system_now();
    transform from = move_pose(&solid->move, now);
    if (!(speed > 0)) {
        stand(solid, from, now);
        return;
    }
    bool turning = now < solid->move.end && !rotations_match(from.rotation, solid->move.to.rotation);
    vec3 kept = turning ? exact_angles(from.rotation) : solid->angles;
    solid->angles = v3(angles.x <= KEEP_ANGLE ? kept.x : angles.x, angles.y <= KEEP_ANGLE ? kept.y : angles.y,
                       angles.z <= KEEP_ANGLE ? kept.z : angles.z);
    solid->speed = speed;
    start_move(solid, from, transform_make(position, rotation_from_script(solid->angles)), now);
    follow_object(solid, false);
}

static void match_wishes(struct solid *solid) {
    if (solid->wanted && !solid->attached)
        make_missing(solid);
    else
        clear(solid);
}

void solid_set_wanted(struct solid *solid, bool wanted) {
    solid->wanted = wanted;
    // One that a script has destroyed is made again.
    ARRAY_EACH (placement, &solid->placements)
        if (placement->handle && !mirror_by_handle(placement->handle))
            clear_placement(placement);
    match_wishes(solid);
}

void solid_set_attached(struct solid *solid, bool attached) {
    solid->attached = attached;
    match_wishes(solid);
}

static int by_layer(const void *first, const void *second) {
    const struct placement *a = first, *b = second;
    return a->world != b->world ? (a->world > b->world) - (a->world < b->world)
                                : (a->interior > b->interior) - (a->interior < b->interior);
}

static size_t reduce_to_all(const cell **list, size_t count) {
    static const cell all = -1;
    bool everywhere = count == 0;
    for (size_t i = 0; i < count; i++)
        everywhere |= (*list)[i] < 0;
    *list = everywhere ? &all : *list;
    return everywhere ? 1 : count;
}

// Empty, with the cause in the log, if there is no room.
static placement_list list_placements(int32_t model, struct solid_layers layers) {
    size_t worlds = reduce_to_all(&layers.worlds, layers.world_count);
    size_t interiors = reduce_to_all(&layers.interiors, layers.interior_count);
    placement_list list = {0};
    if ((uint64_t)worlds * interiors > SOLID_BODIES_LIMIT) {
        creation_failed(SPEAKER, model, "an object's worlds times its interiors are over the limit of %d",
                        SOLID_BODIES_LIMIT);
        return list;
    }
    size_t count = worlds * interiors;
    if (!(list.items = malloc(count * sizeof *list.items))) {
        creation_failed(SPEAKER, NO_MODEL_ID, "out of memory");
        return list;
    }
    list.capacity = count;
    for (size_t i = 0; i < count; i++)
        list.items[i] = (struct placement){layers.worlds[i / interiors], layers.interiors[i % interiors]};
    qsort(list.items, count, sizeof *list.items, by_layer);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || by_layer(&list.items[i], &list.items[list.count - 1]) != 0)
            list.items[list.count++] = list.items[i];
    return list;
}

void solid_describe(struct solid *solid, int32_t model, struct solid_layers layers) {
    placement_list list = list_placements(model, layers);
    // The statics that still fit stay, with their ids and whatever a script has set on them.
    ARRAY_EACH (old, &solid->placements) {
        struct placement *same = model == solid->model && list.count > 0
                                     ? bsearch(old, list.items, list.count, sizeof *old, by_layer)
                                     : NULL;
        if (same)
            same->handle = old->handle;
        else
            clear_placement(old);
    }
    array_free(&solid->placements);
    solid->placements = list;
    solid->model = model;
    make_missing(solid);
}

static void free_solid(struct solid *solid) {
    if (solid)
        array_free(&solid->placements);
    free(solid);
}

void solids_remove(struct solid_name name) {
    struct solid *solid = solids_find(name);
    if (!solid)
        return;
    clear(solid);
    handle_table_remove(&solids.all, key_of(name));
    free_solid(solid);
}

struct solid *solids_add(struct solid_name name, const struct server_script *creator, vec3 position,
                         vec3 angles) {
    solids_remove(name);
    struct solid *solid = malloc(sizeof *solid);
    uint32_t slot = solid ? handle_table_add(&solids.all, key_of(name), solid) : NO_SLOT;
    if (slot == NO_SLOT) {
        free(solid);
        creation_failed(SPEAKER, NO_MODEL_ID, "out of memory");
        return NULL;
    }
    *solid = (struct solid){name,
                            slot,
                            server_script_serial(creator),
                            server_script_id(creator),
                            server_script_is_gamemode(creator),
                            .move = move_still(transform_make(position, rotation_from_script(angles))),
                            .angles = angles};
    return solid;
}

static void remove_all(bool dynamic, uint32_t script) {
    // From the top, so that the lowest ids of bodies are given out first again.
    for (uint32_t slot = handle_table_slot_limit(&solids.all); slot-- > 0;) {
        const struct solid *solid = handle_table_at(&solids.all, slot);
        if (solid && solid->name.dynamic == dynamic && (!script || solid->script == script))
            solids_remove(solid->name);
    }
}

void solids_remove_dynamic(uint32_t script) {
    remove_all(true, script);
}

void solids_remove_global(void) {
    remove_all(false, 0);
}

void solids_set_outliving(uint32_t script, bool outlive) {
    if (outlive)
        table_try_set(&solids.outliving, script, 0);
    else
        table_remove(&solids.outliving, script);
}

void solids_script_unloading(uint32_t script) {
    if (!table_remove(&solids.outliving, script))
        solids_remove_dynamic(script);
}

bool solids_removal_is_done(uint64_t key) {
    return table_get(&solids.removals, key) != TABLE_ABSENT;
}

void solids_note_removal(uint64_t key) {
    if (solids.removals.count == SOLID_REMOVALS_LIMIT)
        table_clear(&solids.removals);
    table_try_set(&solids.removals, key, 0);
}

void solids_look_again(void) {
    solids.sweep_due = true;
}

// Objects have gone on moving while the daemon was away, and their statics have not.
static void catch_up(struct solid *solid, double now) {
    const struct mirror_body *body = solid_body(solid, 0);
    if (body && body->body.awake && solid->move.end > solid->move.start) {
        if (now >= solid->move.end)
            solid->move = move_still(solid->move.to);
        follow_object(solid, true);
    } else {
        make_missing(solid);
    }
}

void solids_tick(double now) {
    uint64_t map_checksum = session_welcome()->map_checksum;
    solids.sweep_due |= !link_is_up() || map_checksum != solids.map_checksum;
    solids.map_checksum = map_checksum;
    if (!link_answers())
        return;
    if (solids.sweep_due && !solids.sweeping && now >= solids.next_sweep) {
        solids.sweep_due = false;
        solids.sweeping = true;
        solids.sweep_slot = 0;
    }
    while (solids.sweeping && system_now() < now + SWEEP_SLICE_SECONDS) {
        solids.sweeping = solids.sweep_slot < handle_table_slot_limit(&solids.all);
        struct solid *solid = handle_table_at(&solids.all, solids.sweep_slot++);
        if (solid)
            catch_up(solid, now);
        solids.next_sweep = solids.sweep_due ? now + SWEEP_PAUSE_SECONDS : now;
    }
}

void solids_stop(void) {
    ARRAY_EACH (solid, &solids.all.slots)
        free_solid(*solid);
    handle_table_free(&solids.all);
    table_free(&solids.by_body);
    table_free(&solids.outliving);
    table_free(&solids.removals);
    memset(&solids, 0, sizeof solids);
}
