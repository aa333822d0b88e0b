#include "client-component/mirror/mirror.h"

#include "client-component/follow/follow.h"
#include "client-component/link/link.h"
#include "client-component/local/queries.h"
#include "client-component/mirror/events.h"
#include "client-component/mirror/outbox.h"
#include "client-component/mirror/shards.h"
#include "client-component/mirror/shelf.h"
#include "common/prefetch.h"
#include "common/random.h"
#include "common/system.h"
#include "common/table.h"

#include <string.h>

// Small numbers for bodies. The one that was freed last is handed out first.
struct series {
    ARRAY(struct mirror_body *) bodies;
    ARRAY(uint32_t) unused; // Has room for them all, so that freeing one cannot fail.
};

static struct {
    uint32_t identity;
    uint32_t last_serial, last_birth;
    struct series ids, slots;
    struct table slot_of_handle;
    uint32_t own_count, active_count, extras_count;
} mirror;

static bool series_reserve(struct series *series) {
    return series->unused.count > 0 || (array_try_reserve(&series->bodies, series->bodies.count + 1) &&
                                        array_try_reserve(&series->unused, series->bodies.count + 1));
}

static uint32_t series_take(struct series *series, struct mirror_body *body) {
    uint32_t number = series->unused.count > 0 ? series->unused.items[--series->unused.count]
                                               : (uint32_t)series->bodies.count++;
    series->bodies.items[number] = body;
    return number;
}

static void series_give_back(struct series *series, uint32_t number) {
    series->unused.items[series->unused.count++] = number;
}

static struct mirror_body *series_at(const struct series *series, uint32_t number) {
    struct mirror_body *body = number < series->bodies.count ? series->bodies.items[number] : NULL;
    if (body && body->shelved)
        shelf_take(body);
    return body;
}

static void series_free(struct series *series) {
    array_free(&series->bodies);
    array_free(&series->unused);
}

void mirror_start(void) {
    if (!system_random(&mirror.identity, sizeof mirror.identity))
        mirror.identity = (uint32_t)mix_bits((uint64_t)(system_now() * 1e9) ^ (uintptr_t)&mirror);
    if (mirror.identity == 0)
        mirror.identity = 1;
}

static void free_body(struct mirror_body *body) {
    if (body)
        array_free(&body->extras);
    free(body);
}

void mirror_stop(void) {
    ARRAY_EACH (body, &mirror.slots.bodies)
        free_body(*body);
    series_free(&mirror.ids);
    series_free(&mirror.slots);
    table_free(&mirror.slot_of_handle);
    shelf_stop();
    memset(&mirror, 0, sizeof mirror);
}

uint32_t mirror_identity(void) {
    return mirror.identity;
}

struct mirror_body *mirror_by_id(int id) {
    return series_at(&mirror.ids, (uint32_t)id);
}

struct mirror_body *mirror_by_slot(uint32_t slot) {
    return series_at(&mirror.slots, slot);
}

struct mirror_body *mirror_by_handle(uint64_t handle) {
    return mirror_by_slot(table_get(&mirror.slot_of_handle, handle));
}

void mirror_prefetch(const uint64_t *handles, size_t count) {
    uint32_t slots[MIRROR_PREFETCH_LIMIT];
    for (size_t i = 0; i < count; i++)
        table_prefetch(&mirror.slot_of_handle, handles[i]);
    for (size_t i = 0; i < count; i++)
        if ((slots[i] = table_get(&mirror.slot_of_handle, handles[i])) != TABLE_ABSENT)
            __builtin_prefetch(&mirror.slots.bodies.items[slots[i]]);
    for (size_t i = 0; i < count; i++)
        if (slots[i] != TABLE_ABSENT)
            prefetch_bytes(mirror.slots.bodies.items[slots[i]], sizeof(struct mirror_body));
}

uint32_t mirror_slot_count(void) {
    return (uint32_t)mirror.slots.bodies.count;
}

uint32_t mirror_active_count(void) {
    return mirror.active_count;
}

static bool is_active(const struct body *body) {
    if (kind_is_entity(body->kind))
        return body->kind != BODY_PLAYER && v3_length2(body->velocity) > 0;
    return body->awake || body->kind == BODY_ZONE;
}

static void count_active(struct mirror_body *body, bool active) {
    mirror.active_count += (uint32_t)active - body->counted_active;
    body->counted_active = active;
}

static struct mirror_body *add_body(const struct body *from, bool foreign, uint32_t script) {
    bool has_id = !kind_is_entity(from->kind);
    struct mirror_body *body = calloc(1, sizeof *body);
    if (!body || mirror.slot_of_handle.count >= SPACE_BODIES_LIMIT || !series_reserve(&mirror.slots) ||
        !table_try_reserve(&mirror.slot_of_handle, mirror.slot_of_handle.count + 1) ||
        (has_id && (!series_reserve(&mirror.ids) || !array_try_reserve(&body->extras, EXTRA_SLOTS)))) {
        free_body(body);
        return NULL;
    }
    body->body = *from;
    body->id = has_id ? (int)series_take(&mirror.ids, body) : NO_BODY_ID;
    body->slot = series_take(&mirror.slots, body);
    body->script = script;
    body->foreign = foreign;
    body->birth = ++mirror.last_birth;
    if (has_id && !foreign)
        body->body.id = body->id;
    table_try_set(&mirror.slot_of_handle, from->handle, body->slot);
    mirror.own_count += !foreign;
    count_active(body, is_active(from));
    queries_body_changed(body);
    if (has_id)
        follow_body_added(body->id, &body->body);
    return body;
}

// With `keep_id`, mirror_release_id() follows.
static void remove_body(struct mirror_body *body, bool keep_id) {
    if (body->id != NO_BODY_ID)
        follow_body_removed(body->body.handle);
    mirror.extras_count -= body->counted_extras;
    queries_body_gone(body);
    count_active(body, false);
    mirror.own_count -= !body->foreign;
    table_remove(&mirror.slot_of_handle, body->body.handle);
    shelf_dismiss(body);
    mirror.slots.bodies.items[body->slot] = NULL;
    series_give_back(&mirror.slots, body->slot);
    if (body->id != NO_BODY_ID) {
        mirror.ids.bodies.items[body->id] = NULL;
        if (!keep_id)
            mirror_release_id(body->id);
    }
    free_body(body);
}

void mirror_release_id(int id) {
    series_give_back(&mirror.ids, (uint32_t)id);
}

static void log_creation(struct mirror_body *body) {
    body->created_in = 0;
    outbox_add(body, &(struct command){COMMAND_CREATE, .create.handle = body->body.handle});
}

// A serial comes round again only after four billion creations, long after any message about its last body.
static uint64_t next_handle(void) {
    uint64_t handle;
    do {
        handle = handle_make(mirror.identity, ++mirror.last_serial);
    } while (mirror.last_serial == 0 || mirror_by_handle(handle));
    return handle;
}

struct mirror_body *mirror_create(const struct body *from, uint32_t script) {
    struct command creation = {COMMAND_CREATE, .create = *from};
    creation.create.handle = next_handle();
    struct error error;
    if (mirror.own_count >= link_welcome()->bodies_limit || !command_check(&creation, &error))
        return NULL;
    struct mirror_body *body = add_body(&creation.create, false, script);
    if (body)
        log_creation(body);
    return body;
}

struct mirror_body *mirror_adopt(const struct body *from) {
    struct mirror_body *body = add_body(from, true, 0);
    if (body && body->id != NO_BODY_ID)
        events_body_appeared(body);
    return body;
}

static bool daemon_knows(const struct mirror_body *body) {
    return body->foreign || body->created_in > 0;
}

void mirror_destroy(struct mirror_body *body) {
    if (daemon_knows(body))
        outbox_add(body, &(struct command){COMMAND_DESTROY, .destroy = {body->body.handle}});
    remove_body(body, body->foreign && events_body_went(body));
}

void mirror_lose(struct mirror_body *body) {
    remove_body(body, events_body_went(body));
}

void mirror_drop_script(uint32_t script) {
    // From the top, so that the next script gets the lowest ids first.
    for (size_t id = mirror.ids.bodies.count; id-- > 0;) {
        struct mirror_body *body = mirror.ids.bodies.items[id];
        if (body && body->script == script)
            mirror_destroy(body);
    }
}

void mirror_changed(struct mirror_body *body) {
    shelf_dismiss(body);
    count_active(body, is_active(&body->body));
    queries_body_changed(body);
}

static bool apply_extra(struct mirror_body *body, const struct extra_write *write) {
    bool grows = body->extras.count == body->extras.capacity && !write->erase &&
                 !extras_find(&body->extras, write->extra.key);
    if ((grows && mirror.extras_count >= MIRROR_EXTRAS_LIMIT) || !extras_apply(&body->extras, write))
        return false;
    mirror.extras_count += (uint32_t)body->extras.capacity - body->counted_extras;
    body->counted_extras = (uint32_t)body->extras.capacity;
    return true;
}

void mirror_replace_extras(struct mirror_body *body, const struct extra *extras, size_t count) {
    body->extras.count = 0;
    for (size_t i = 0; i < count && body->id != NO_BODY_ID; i++)
        if (extra_key_is_valid(extras[i].key))
            apply_extra(body, &(struct extra_write){.extra = extras[i]});
}

bool mirror_write(struct mirror_body *body, struct command command) {
    struct error error;
    if (!command_check(&command, &error) || !command_fits(&command, &body->body))
        return false;
    if (command.op == COMMAND_SET_EXTRA) {
        if (!apply_extra(body, &command.set_extra))
            return false;
        outbox_add(body, &command);
        return true;
    }
    bool was_awake = body->body.awake;
    unsigned changes = body_apply(&body->body, &command);
    if (was_awake != body->body.awake)
        body->arrival_cancelled = was_awake;
    bool logged = daemon_knows(body) && outbox_add(body, &command);
    mirror_changed(body);
    if (changes & CHANGED_POSE)
        follow_body_teleported(&body->body, logged);
    return true;
}

bool mirror_set(struct mirror_body *body, enum property property, double value) {
    return mirror_write(body, (struct command){COMMAND_SET, .set = {body->body.handle, property, value}});
}

bool mirror_set_vector(struct mirror_body *body, enum property property, vec3 value) {
    return mirror_write(
        body, (struct command){COMMAND_SET_VECTOR, .set_vector = {body->body.handle, property, value}});
}

bool mirror_send(struct command command) {
    struct error error;
    if (!command_check(&command, &error))
        return false;
    outbox_add(NULL, &command);
    return true;
}

void mirror_rebuild(void) {
    size_t commands = 0;
    ARRAY_EACH (body, &mirror.slots.bodies)
        commands += *body && !(*body)->foreign ? 1 + (*body)->extras.count : 0;
    if (!outbox_reserve(commands))
        outbox_abandon();
    ARRAY_EACH (each, &mirror.slots.bodies) {
        struct mirror_body *body = *each;
        if (!body || body->foreign)
            continue;
        // Frames are about its earlier self until its creation is applied.
        if (body->shelved)
            mirror_changed(mirror_by_slot(body->slot));
        log_creation(body);
        ARRAY_EACH (extra, &body->extras)
            outbox_add(body, &(struct command){COMMAND_SET_EXTRA, .set_extra = {body->body.handle, *extra}});
    }
}

int mirror_hit_id(const struct party *party) {
    switch (party->type) {
    case HIT_OBJECT:
    case HIT_STATIC: {
        const struct mirror_body *body = mirror_by_handle(party->handle);
        return body ? body->id : NO_BODY_ID;
    }
    case HIT_PLAYER:
    case HIT_VEHICLE:
    case HIT_ACTOR: {
        uint32_t identity = handle_identity(party->handle);
        return identity == mirror.identity ? party->id : shards_foreign_id(identity, party->id);
    }
    default:
        return party->id;
    }
}
