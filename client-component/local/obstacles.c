#include "client-component/local/obstacles.h"

#include "client-component/local/custom_models.h"
#include "client-component/local/local_map.h"
#include "client-component/mirror/shelf.h"
#include "client-component/settings.h"

// A pose from a frame holds floats, so it may be this far from the daemon's.
static struct body_index bodies = {.margin = 0.02, .packs_statics = true};

static const struct map_model *model_behind(const struct mirror_body *body) {
    const struct shape_spec *shape = &body->body.shape;
    // Another shard may have given the space other collision under a custom id.
    if (!shape_traits(shape->kind)->from_model || (shape->model < 0 && settings()->space[0]))
        return NULL;
    const struct map_model *custom = custom_model_collision(shape->model);
    return custom || !local_map() ? custom : map_find_model(local_map(), shape->model);
}

void obstacles_changed(const struct mirror_body *body) {
    if (body->slot < bodies.by_slot.count && bodies.by_slot.items[body->slot].body)
        body_index_moved(&bodies, body->slot);
    else
        body_index_put(&bodies, body->slot, &body->body, NULL, model_behind(body));
}

void obstacles_gone(const struct mirror_body *body) {
    body_index_remove(&bodies, body->slot);
}

void obstacles_map_changed(void) {
    for (uint32_t slot = 0; slot < mirror_slot_count(); slot++) {
        const struct mirror_body *body = mirror_by_slot(slot);
        if (body)
            body_index_put(&bodies, slot, &body->body, NULL, model_behind(body));
    }
}

void obstacles_stop(void) {
    body_index_free(&bodies);
}

struct body_index *obstacles_index(uint32_t flags) {
    if (flags & COLLIDE_OBJECTS)
        shelf_visit_moved(obstacles_changed);
    return &bodies;
}
