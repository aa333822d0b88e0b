#include "client-component/mirror/mirror.h"

#include "client-component/follow/follow.h"
#include "client-component/mirror/pose_cache.h"
#include "common/random.h"
#include "common/system.h"
#include "world/handle_table.h"

static struct {
    uint32_t identity;
    uint32_t last_serial, last_generation;
    uint32_t own_limit, own_count, active_count, extras_count;
    struct handle_table bodies;
    ARRAY(struct mirror_body *) by_id;
    ARRAY(int) spare_ids; // The last is given out first. Has room for all ids, so that freeing cannot fail.
    struct body_index index;
    shape_finder *shape_of;
    removal_listener *removed;
} mirror;

void mirror_start(shape_finder *shape_of, removal_listener *removed) {
    if (!system_random(&mirror.identity, sizeof mirror.identity))
        mirror.identity = (uint32_t)mix_bits((uint64_t)(system_now() * 1e9) ^ (uintptr_t)&mirror);
    if (mirror.identity == 0)
        mirror.identity = 1;
    // A pose from a frame holds floats, so it may be this far from the daemon's.
    mirror.index = (struct body_index){.margin = 0.02, .packs_statics = true, .handles = &mirror.bodies};
    mirror.shape_of = shape_of;
    mirror.removed = removed;
}

static void free_body(struct mirror_body *body) {
    if (body)
        array_free(&body->extras);
    free(body);
}

void mirror_stop(void) {
    ARRAY_EACH (body, &mirror.bodies.slots)
        free_body(*body);
    handle_table_free(&mirror.bodies);
    array_free(&mirror.by_id);
    array_free(&mirror.spare_ids);
    body_index_free(&mirror.index);
    pose_cache_stop();
    memset(&mirror, 0, sizeof mirror);
}

uint32_t mirror_identity(void) {
    return mirror.identity;
}

// A serial comes round again only after four billion creations, long after any message about its last body.
uint64_t mirror_next_handle(void) {
    uint64_t handle;
    do {
        handle = handle_make(mirror.identity, ++mirror.last_serial);
    } while (mirror.last_serial == 0 || mirror_by_handle(handle));
    return handle;
}

void mirror_set_limit(uint32_t bodies) {
    mirror.own_limit = bodies;
}

bool mirror_is_full(void) {
    return handle_table_count(&mirror.bodies) >= SPACE_BODIES_LIMIT || mirror.own_count >= mirror.own_limit;
}

static struct mirror_body *up_to_date(struct mirror_body *body) {
    if (body && body->pose_cached)
        pose_cache_apply(body);
    return body;
}

struct mirror_body *mirror_by_id(int id) {
    return (uint32_t)id < mirror.by_id.count ? up_to_date(mirror.by_id.items[id]) : NULL;
}

struct mirror_body *mirror_by_handle(uint64_t handle) {
    return up_to_date(handle_table_find(&mirror.bodies, handle));
}

struct mirror_body *mirror_next(uint32_t *slot) {
    struct mirror_body *body = NULL;
    while (!body && *slot < handle_table_slot_limit(&mirror.bodies))
        body = handle_table_at(&mirror.bodies, (*slot)++);
    return up_to_date(body);
}

uint32_t mirror_last_generation(void) {
    return mirror.last_generation;
}

int mirror_id_limit(void) {
    return (int)mirror.by_id.count;
}

void mirror_prefetch(const uint64_t *handles, size_t stride, size_t count) {
    enum { MOST = 128 }; // More would push the first out of the cache again.
    handle_table_prefetch(&mirror.bodies, handles, stride, count < MOST ? count : MOST,
                          sizeof(struct mirror_body));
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

static void put_in_index(const struct mirror_body *body) {
    struct shape shape = mirror.shape_of(&body->body.shape);
    body_index_put(&mirror.index, body->slot, &body->body, &shape);
}

static void update_index(uint32_t slot) {
    const struct mirror_body *body = up_to_date(mirror.bodies.slots.items[slot]);
    if (slot < mirror.index.by_slot.count && mirror.index.by_slot.items[slot].body)
        body_index_moved(&mirror.index, slot);
    else
        put_in_index(body);
}

struct body_index *mirror_index(uint32_t flags) {
    if (flags & COLLIDE_OBJECTS)
        pose_cache_visit_moved(update_index);
    return &mirror.index;
}

struct body_index *mirror_index_along(uint32_t flags, vec3 from, vec3 to) {
    if (flags & COLLIDE_OBJECTS)
        pose_cache_visit_near(from, to, update_index);
    return &mirror.index;
}

void mirror_refresh(const struct indexed_body *entry) {
    up_to_date((struct mirror_body *)entry->body);
}

void mirror_reindex(bool other_map) {
    const struct mirror_body *body;
    for (uint32_t slot = 0; (body = mirror_next(&slot));) {
        struct indexed_body *entry =
            body->slot < mirror.index.by_slot.count ? &mirror.index.by_slot.items[body->slot] : NULL;
        const struct map_model *mesh = mirror.shape_of(&body->body.shape).mesh;
        // Another copy of the same map changes no box, so the trees can stay.
        if (entry && entry->body &&
            (mesh ? !other_map && entry->mesh && (entry->mesh == mesh || body->body.shape.model >= 0)
                  : !entry->mesh))
            entry->mesh = mesh;
        else
            put_in_index(body);
    }
}

void mirror_changed(struct mirror_body *body) {
    pose_cache_evict(body);
    count_active(body, is_active(&body->body));
    update_index(body->slot);
}

static bool reserve_id(void) {
    return mirror.spare_ids.count > 0 || (array_try_reserve(&mirror.by_id, mirror.by_id.count + 1) &&
                                          array_try_reserve(&mirror.spare_ids, mirror.by_id.count + 1));
}

struct mirror_body *mirror_add(const struct body *from, bool foreign, uint32_t script) {
    if (handle_table_count(&mirror.bodies) >= SPACE_BODIES_LIMIT ||
        (!foreign && mirror.own_count >= mirror.own_limit))
        return NULL;
    bool has_id = !kind_is_entity(from->kind);
    struct mirror_body *body = calloc(1, sizeof *body);
    if (!body || (has_id && (!reserve_id() || !array_try_reserve(&body->extras, EXTRA_SLOTS))) ||
        (body->slot = handle_table_add(&mirror.bodies, from->handle, body)) == NO_SLOT) {
        free_body(body);
        return NULL;
    }
    body->body = *from;
    body->id = NO_BODY_ID;
    body->script = script;
    body->foreign = foreign;
    body->generation = ++mirror.last_generation;
    mirror.own_count += !foreign;
    mirror_changed(body);
    if (has_id) {
        body->id = mirror.spare_ids.count > 0 ? mirror.spare_ids.items[--mirror.spare_ids.count]
                                              : (int)mirror.by_id.count++;
        mirror.by_id.items[body->id] = body;
        if (!foreign)
            body->body.id = body->id;
        follow_body_added(body->id, &body->body);
    }
    return body;
}

void mirror_remove(struct mirror_body *body, bool keep_id) {
    if (body->id != NO_BODY_ID) {
        follow_body_removed(body->body.handle);
        mirror.by_id.items[body->id] = NULL;
        if (!keep_id)
            mirror_release_id(body->id);
    }
    mirror.extras_count -= body->counted_extras;
    mirror.own_count -= !body->foreign;
    count_active(body, false);
    body_index_remove(&mirror.index, body->slot);
    pose_cache_evict(body);
    handle_table_remove(&mirror.bodies, body->body.handle);
    mirror.removed(body);
    free_body(body);
}

void mirror_release_id(int id) {
    mirror.spare_ids.items[mirror.spare_ids.count++] = id;
}

bool mirror_apply_extra(struct mirror_body *body, const struct extra_write *write) {
    bool grows = body->extras.count == body->extras.capacity && !write->erase &&
                 !extras_find(&body->extras, write->extra.key);
    if ((grows && mirror.extras_count >= MIRROR_EXTRAS_LIMIT) || !extras_apply(&body->extras, write))
        return false;
    mirror.extras_count += (uint32_t)body->extras.capacity - body->counted_extras;
    body->counted_extras = (uint32_t)body->extras.capacity;
    return true;
}
