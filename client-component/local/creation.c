#include "client-component/local/creation.h"

#include "client-component/link/link.h"
#include "client-component/local/compounds.h"
#include "client-component/local/local_map.h"
#include "client-component/mirror/writes.h"
#include "client-component/settings/settings.h"
#include "common/random.h"
#include "common/table.h"
#include "world/model_spec.h"

#include <stdarg.h>

static struct table complaints;

static uint64_t hash_without_numbers(uint64_t hash, const char *text) {
    while (*text) {
        size_t number = strchr("-0123456789", *text) ? strspn(text, "0123456789.e+-") : 0;
        hash = number ? hash : mix_bits(hash + (unsigned char)*text);
        text += number ? number : 1;
    }
    return hash;
}

void creation_failed(const char *native, int32_t model, const char *format, ...) {
    if (complaints.count > CREATION_COMPLAINTS_LIMIT)
        return;
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    uint64_t key = hash_without_numbers(hash_without_numbers(mix_bits((uint32_t)model), native), cause);
    if (table_get(&complaints, key) != TABLE_ABSENT || !table_try_set(&complaints, key, 0))
        return;
    if (complaints.count > CREATION_COMPLAINTS_LIMIT)
        server_log(SERVER_LOG_WARNING, "%d kinds of failed creation have been logged, and no more will be",
                   CREATION_COMPLAINTS_LIMIT);
    else if (model == NO_MODEL_ID)
        server_log(SERVER_LOG_WARNING, "%s failed: %s", native, cause);
    else
        server_log(SERVER_LOG_WARNING, "%s failed for model %d: %s", native, (int)model, cause);
}

static double default_sync_error(void) {
    return (settings()->has_sync_error ? &settings()->physics : &session_welcome()->settings)->sync_error;
}

static double default_collision_speed(void) {
    return (settings()->has_collision_speed ? &settings()->physics : &session_welcome()->settings)
        ->collision_speed;
}

struct body creation_defaults(enum body_kind kind, struct shape_spec shape, vec3 position) {
    struct body body = body_defaults(kind);
    body.shape = shape;
    body.position = position;
    body.sync_error = default_sync_error();
    body.collision_speed = default_collision_speed();
    return body;
}

// A cause that holds for every model is told once, or a whole map's worth of lines would hide it.
static void explain_model(const char *native, int32_t model, const struct model_info *info, bool moving) {
    const char *listed = moving ? ", and models.json gives it no shape" : "";
    if (!info)
        creation_failed(native, NO_MODEL_ID, "the daemon did not answer, and a model's first use needs it");
    else if (model == NO_MODEL_ID)
        creation_failed(native, model, "-1 is no model");
    else if (info->pending)
        creation_failed(native, model, "its hollow shape is still being made; see A3D_PrepareHollowModel");
    else if (moving && info->problem[0])
        creation_failed(native, model, "%s", info->problem);
    else if (model < 0)
        creation_failed(native, model, "no custom model with collision has that id%s", listed);
    else if (session_welcome()->map_checksum == 0)
        creation_failed(native, moving ? model : NO_MODEL_ID, "no map is loaded to give collision%s", listed);
    else if (info->has_bounds)
        creation_failed(native, model, "its collision in the map is empty%s", listed);
    else
        creation_failed(native, model, "the map has no collision for it%s", listed);
}

bool creation_moving(const char *native, int32_t model, enum model_detail detail, struct body *body) {
    const struct model_info *info = models_find(model, detail);
    if (!info || !info->can_move) {
        explain_model(native, model, info, true);
        return false;
    }
    *body = info->moving;
    body->kind = BODY_MOVING;
    body->awake = true;
    body->model = model;
    body->collision_speed = default_collision_speed();
    // An older daemon does not say whose value it is, so any but its default is the model's too.
    if (!info->has_sync_error && body->sync_error == session_welcome()->settings.sync_error)
        body->sync_error = default_sync_error();
    return true;
}

// To ask the daemon is to wait until it has taken every static so far, and a map has thousands of models.
static const struct model_info *find_for_static(int32_t model, struct model_info *local) {
    if (model < 0 || !local_map())
        return models_find(model, MODEL_FIXED);
    const struct map_model *found = map_find_model(local_map(), model);
    *local = (struct model_info){.is_solid = found && map_model_is_solid(found), .has_bounds = found};
    if (found && local->is_solid)
        local->exact = spec_around(SHAPE_MESH, found->bounds, model);
    link_set_query_failed(false);
    return local;
}

bool creation_static(const char *native, int32_t model, struct body *body) {
    struct model_info local;
    const struct model_info *info = find_for_static(model, &local);
    if (!info || !info->is_solid) {
        explain_model(native, model, info, false);
        return false;
    }
    *body = creation_defaults(BODY_STATIC, info->exact, v3_splat(0));
    return true;
}

struct mirror_body *creation_add(const char *native, struct body *body, const struct server_script *owner) {
    if (owner) {
        body->script = server_script_id(owner);
        body->gamemode = server_script_is_gamemode(owner);
    }
    link_make_room();
    compounds_deliver(&body->shape);
    struct error error;
    struct mirror_body *created = mirror_try_create(body, owner ? server_script_serial(owner) : 0, &error);
    if (!created)
        creation_failed(native, mirror_is_full() ? NO_MODEL_ID : body_shown_model(body), "%s", error.text);
    return created;
}

void creation_stop(void) {
    table_free(&complaints);
}
