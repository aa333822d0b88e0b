#include "client-component/follow/player_objects.h"

#include "common/prefetch.h"

// The highest ids are left for the streamer and for global objects, by a player who has at least a few.
enum { FEW_OBJECTS = 32 };
#define CAPACITY_RETRY_SECONDS 5.0

// A player has no more records than this many times the setting: those to go, and those to come.
enum { RECORDS_PER_OBJECT = 3 };

// An object that is further than this from the line of its move, in metres, is somebody else's.
#define OWN_DISTANCE 0.5

// Records come and go by the thousand, and the last one freed is still in the cache.
enum { SPARE_RECORDS_LIMIT = 2048 };
static struct player_object *spare_records[SPARE_RECORDS_LIMIT];
static size_t spare_count;

// The clock, as read after the last send.
static double sent_at;

// Those that go make room, so they are first. The rest keep the order in which they came.
static void enqueue(struct player_object *object) {
    struct queue *queue = &object->player->queue;
    if (!object->follower || !queue->entries.items[object->slot].place)
        queue_put(queue, object->slot, object->follower ? -(double)followers.urgent_count++ : 1, 0);
}

static void attach(struct player_object *object, struct follower *follower) {
    object->follower = follower;
    object->previous = NULL;
    object->next = follower->player_objects;
    if (object->next)
        object->next->previous = object;
    follower->player_objects = object;
}

static void detach(struct player_object *object) {
    if (!object->follower)
        return;
    *(object->previous ? &object->previous->next : &object->follower->player_objects) = object->next;
    if (object->next)
        object->next->previous = object->previous;
    object->follower = NULL;
    object->wants = 0;
}

static void lose_id(struct player_object *object) {
    if (object->id != SERVER_NO_OBJECT)
        table_remove(&object->player->by_object_id, (uint64_t)object->id);
    object->id = SERVER_NO_OBJECT;
}

static void discard(struct player_object *object) {
    struct player *player = object->player;
    detach(object);
    lose_id(object);
    queue_remove(&player->queue, object->slot);
    handle_table_remove(&player->objects, object->handle);
    if (spare_count < SPARE_RECORDS_LIMIT)
        spare_records[spare_count++] = object;
    else
        free(object);
}

// With this done, nothing else that happens to it can run out of memory.
static struct player_object *add(struct player *player, const struct body *body) {
    size_t count = handle_table_count(&player->objects) + 1;
    bool room = count <= (size_t)followers.setup.player_objects * RECORDS_PER_OBJECT &&
                queue_reserve(&player->queue, count) && table_try_reserve(&player->by_object_id, count);
    struct player_object *object = !room             ? NULL
                                   : spare_count > 0 ? spare_records[--spare_count]
                                                     : malloc(sizeof *object);
    uint32_t slot = object ? handle_table_add(&player->objects, body->handle, object) : NO_SLOT;
    if (slot == NO_SLOT) {
        free(object);
        return NULL;
    }
    *object = (struct player_object){player, body->handle, slot, body_shown_model(body), SERVER_NO_OBJECT};
    return object;
}

static struct player_object *take_show(struct player *player, struct player_object *object, uint64_t handle) {
    struct follower *follower = follower_find(handle);
    const struct body *body = follower && follower->nearby ? followers.setup.body_by_handle(handle) : NULL;
    if (!body)
        return NULL;
    if (!object && !(object = add(player, body)))
        player->restate = true;
    else if (!object->follower)
        attach(object, follower);
    return object;
}

static struct player *addressee(const struct object_order *order) {
    return order->player < SERVER_MAX_PLAYERS ? players.by_id[order->player] : NULL;
}

void player_objects_prefetch(const struct object_order *orders, size_t count) {
    const struct player *player;
    for (size_t i = 0; i < count; i++)
        if ((player = addressee(&orders[i])))
            table_prefetch(&player->objects.slot_of, orders[i].handle);
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = (player = addressee(&orders[i]))
                            ? handle_table_slot(&player->objects, orders[i].handle)
                            : NO_SLOT;
        if (slot == NO_SLOT)
            continue;
        prefetch_bytes(&player->queue.entries.items[slot], sizeof(struct queue_entry));
        prefetch_bytes(player->objects.slots.items[slot], sizeof(struct player_object));
    }
}

void player_objects_take_order(const struct object_order *order, double planned) {
    struct player *player = addressee(order);
    if (!player || order->visit != player->told.visit || order->visit == 0 ||
        !pose_is_sane(order->position, order->rotation))
        return;
    struct player_object *object = handle_table_find(&player->objects, order->handle);
    if (order->kind == ORDER_SHOW)
        object = take_show(player, object, order->handle);
    if (!object || !object->follower)
        return;
    transform pose = {order->position, quat_normalize(order->rotation)};
    if (order->kind == ORDER_HIDE) {
        detach(object);
    } else if (order->kind != ORDER_SHOW && shows_attached(object->follower)) {
        return;
    } else if (order->kind == ORDER_SHOW || order->kind == ORDER_PLACE) {
        object->place = pose;
        object->wants = (object->wants & WANT_REPAIR) | WANT_PLACE;
    } else if (order->kind == ORDER_MOVE && duration_is_sane(order->duration)) {
        object->move =
            (struct waiting_move){pose, planned + order->duration, order->duration, .rest = order->rest};
        object->wants |= WANT_MOVE;
    }
    enqueue(object);
}

void player_objects_drop(struct follower *follower) {
    for (struct player_object *object; (object = follower->player_objects);) {
        detach(object);
        enqueue(object);
    }
}

void player_objects_repair(struct follower *follower) {
    for (struct player_object *object = follower->player_objects; object; object = object->next) {
        object->wants |= WANT_REPAIR;
        enqueue(object);
    }
}

void player_objects_place(struct follower *follower, transform pose) {
    for (struct player_object *object = follower->player_objects; object; object = object->next) {
        object->place = pose;
        object->wants = WANT_PLACE;
        enqueue(object);
    }
}

void player_objects_forget(struct player *player) {
    for (uint32_t slot = 0; slot < handle_table_slot_limit(&player->objects); slot++)
        if (handle_table_at(&player->objects, slot))
            discard(handle_table_at(&player->objects, slot));
    player->restate = true;
}

void player_objects_stop(void) {
    while (spare_count > 0)
        free(spare_records[--spare_count]);
}

transform player_object_goal(const struct player_object *object) {
    return object->wants & WANT_MOVE    ? object->move.target
           : object->wants & WANT_PLACE ? object->place
                                        : object->current.to;
}

static double distance2_from_line(vec3 point, vec3 from, vec3 to) {
    vec3 line = v3_sub(to, from), apart = v3_sub(point, from);
    double along = v3_dot(apart, line), length2 = v3_length2(line);
    return v3_length2(v3_add_scaled(apart, line, along <= 0 ? 0 : along >= length2 ? -1 : -along / length2));
}

// A script can destroy it unannounced, and whoever makes the player's next object gets its id.
static bool is_still_ours(const struct player_object *object, struct server_player_object *found) {
    return object->id != SERVER_NO_OBJECT &&
           server_player_object_get(object->player->who, object->id, found) &&
           found->model == object->model &&
           distance2_from_line(found->position, object->current.from.position, object->current.to.position) <=
               OWN_DISTANCE * OWN_DISTANCE;
}

// The daemon will have it made again.
static void note_lost(struct player_object *object) {
    object->player->restate |= object->follower != NULL;
    discard(object);
}

static void spend(struct player *player, uint32_t rpcs) {
    sent_at = followers.setup.now();
    player_spend(player, rpcs, sent_at);
    followers.updates++;
}

static void go_without_id(struct player_object *object) {
    struct player *player = object->player;
    player->capacity = (uint32_t)player->by_object_id.count;
    player->capacity_retry = followers.tick_time + CAPACITY_RETRY_SECONDS;
    if (!followers.told_no_ids && player_find(player->who.id))
        server_log(SERVER_LOG_WARNING,
                   "player %d has object ids for only %u nearby bodies; global objects, the streamer's and "
                   "a3d.player_objects share %d, so lower one of them",
                   player->who.id, (unsigned)player->capacity, followers.object_id_limit - 1);
    followers.told_no_ids |= player_find(player->who.id) != NULL;
    note_lost(object);
}

static void create(struct player_object *object) {
    struct player *player = object->player;
    size_t count = player->by_object_id.count;
    if (count >= player->capacity) {
        note_lost(object);
        return;
    }
    object->wants &= WANT_MOVE;
    object->current = move_still(object->place);
    int id = server_player_object_create(player->who, object->model, object->place.position,
                                         exact_angles(object->place.rotation), followers.setup.draw_distance);
    if (id == SERVER_NO_OBJECT) {
        go_without_id(object);
        return;
    }
    spend(player, 1);
    struct player_object *former =
        handle_table_at(&player->objects, table_get(&player->by_object_id, (uint64_t)id));
    if (former)
        note_lost(former);
    if (id >= followers.object_id_limit - SPARED_OBJECT_IDS && count >= FEW_OBJECTS) {
        server_player_object_destroy(player->who, id);
        spend(player, 1);
        go_without_id(object);
        return;
    }
    object->id = id;
    object->attachment_sent = 0;
    if (object->follower && shows_attached(object->follower))
        object->wants = WANT_PLACE;
    table_try_set(&player->by_object_id, (uint64_t)id, object->slot);
    followers.setup.tell(object->handle, "A3D_OnStreamIn", player->who.id, id);
    sent_at = followers.setup.now();
}

static void destroy(struct player_object *object) {
    struct player *player = object->player;
    struct server_player_object found;
    int id = object->id;
    followers.setup.tell(object->handle, "A3D_OnStreamOut", player->who.id, id);
    bool exists = is_still_ours(object, &found);
    lose_id(object);
    if (exists) {
        server_player_object_destroy(player->who, id);
        spend(player, 1);
    }
}

// Putting an object right interrupts its move, which then goes on.
static void plan_repair(struct player_object *object, double now) {
    object->place = move_pose(&object->current, now);
    if (now < object->current.end && !(object->wants & WANT_MOVE)) {
        object->move.target = object->current.to;
        object->wants |= WANT_MOVE;
    }
}

// The server keeps the position at which it stopped, by which is_still_ours() knows it.
static bool try_attach(struct player_object *object, const struct server_player_object *found, double now) {
    struct player *player = object->player;
    struct server_attachment attachment = object->follower->attachment;
    bool travels = found->moving || now < object->current.end;
    uint32_t rpcs = 1u + (attachment.carrier.kind == SERVER_PLAYER) + travels;
    if (object->attachment_sent == object->follower->attachment_number) {
        object->wants = 0;
        return true;
    }
    if (!player_has_room(player, rpcs))
        return false;
    object->wants = 0;
    object->attachment_sent = object->follower->attachment_number;
    object->current = move_still(transform_make(found->position, object->current.to.rotation));
    server_player_object_attach(player->who, object->id, travels, &attachment);
    spend(player, rpcs);
    return true;
}

static bool try_place(struct player_object *object, const struct server_player_object *found, double now) {
    if (shows_attached(object->follower))
        return try_attach(object, found, now);
    struct player *player = object->player;
    bool detaches = object->attachment_sent;
    const struct body *body =
        object->wants & WANT_REPAIR ? followers.setup.body_by_handle(object->handle) : NULL;
    bool travels = found->moving || now < object->current.end, smashed = body && body_can_be_smashed(body);
    uint32_t rpcs = 2u + travels + (smashed || detaches);
    if (!player_has_room(player, rpcs))
        return false;
    if (!(object->wants & WANT_PLACE))
        plan_repair(object, now);
    object->wants &= WANT_MOVE;
    object->current = move_still(object->place);
    object->attachment_sent = 0;
    server_player_object_place(player->who, object->id, travels, object->place.position,
                               exact_angles(object->place.rotation));
    if (detaches)
        server_player_object_attach(player->who, object->id, false, NULL);
    else if (smashed)
        server_player_object_recreate(player->who, object->id);
    spend(player, rpcs);
    return true;
}

static bool try_move(struct player_object *object, const struct server_player_object *found, double now) {
    const struct waiting_move *move = &object->move;
    uint32_t rpcs = 1u + found->moving;
    if (!player_has_room(object->player, rpcs))
        return false;
    object->wants = 0;
    queue_remove(&object->player->queue, object->slot);
    if (!move_is_needed(&object->current, move, now))
        return true;
    transform from = {found->position, move_pose(&object->current, now).rotation};
    object->current = move_plan(from, move->target, now, move_seconds_left(move, now, false),
                                followers.tick_seconds, move->rest);
    server_player_object_move(object->player->who, object->id, object->current.to.position,
                              move_speed(&object->current), exact_angles(move->target.rotation));
    spend(object->player, rpcs);
    return true;
}

// Does the next thing that it needs. False if the budget has no room for that.
static bool try_send(struct player_object *object) {
    struct player *player = object->player;
    bool exists = object->id != SERVER_NO_OBJECT;
    struct server_player_object found;
    if (!exists && !object->follower) {
        discard(object);
    } else if (exists && object->follower && !object->wants) {
        queue_remove(&player->queue, object->slot);
    } else if (exists && !is_still_ours(object, &found)) {
        note_lost(object);
    } else if (!exists || !object->follower) {
        if (!player_has_room(player, 2 - exists))
            return false;
        (exists ? destroy : create)(object);
    } else {
        return (object->wants & (WANT_PLACE | WANT_REPAIR) ? try_place : try_move)(object, &found, sent_at);
    }
    return true;
}

void player_objects_send(void) {
    enum { MOST_TURNS = 4 }; // Of one object, unless scripts keep changing it.
    sent_at = followers.setup.now();
    ARRAY_EACH (each, &players.all) {
        struct player *player = *each;
        for (size_t turns = MOST_TURNS * player->queue.heap.count; turns > 0 && player->queue.heap.count > 0;
             turns--)
            if (!try_send(handle_table_at(&player->objects, queue_highest(&player->queue))))
                break;
    }
}

static const struct player_object *if_ours(const struct player_object *object) {
    struct server_player_object found;
    return object && is_still_ours(object, &found) ? object : NULL;
}

const struct player_object *player_object_of_body(int player_id, uint64_t handle) {
    const struct player *player = player_find(player_id);
    return player ? if_ours(handle_table_find(&player->objects, handle)) : NULL;
}

const struct player_object *player_object_with_id(int player_id, int object_id) {
    const struct player *player = player_find(player_id);
    return player ? if_ours(handle_table_at(&player->objects,
                                            table_get(&player->by_object_id, (uint64_t)object_id)))
                  : NULL;
}
