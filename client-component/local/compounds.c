#include "client-component/local/compounds.h"

#include "client-component/link/link.h"
#include "client-component/mirror/entities.h"
#include "client-component/mirror/mirror.h"
#include "client-component/settings/settings.h"

static struct compound_set known;
static struct table delivered; // The hashes of those that went out on this connection.

const struct compound *compounds_add(const struct compound_spec *spec, struct error *error) {
    return compound_set_add(&known, spec, NULL, error);
}

const struct compound *compounds_find(const struct shape_spec *shape) {
    return shape->kind == SHAPE_COMPOUND ? compound_set_find(&known, shape->compound) : NULL;
}

bool compounds_are_known(struct error *error) {
    const struct welcome *welcome = session_welcome();
    return welcome->version == 0 || welcome->shapes > SHAPE_COMPOUND ||
           fail(error,
                "the daemon is of an older release that lacks compounds: install this release of a3dd");
}

void compounds_deliver(const struct shape_spec *shape) {
    const struct compound *compound = compounds_find(shape);
    if (compound && table_get(&delivered, compound->hash) == TABLE_ABSENT &&
        link_post(METHOD_DEFINE_COMPOUND, &compound->spec))
        table_try_set(&delivered, compound->hash, 0);
}

static void take_vehicle(const struct vehicle_shape *vehicle) {
    struct error error;
    struct shape_spec shape = vehicle->shape;
    if (shape.kind == SHAPE_COMPOUND) {
        const struct compound *compound = compounds_add(&vehicle->compound, &error);
        if (!compound)
            return;
        shape = compound_shape(compound).spec;
        compounds_deliver(&shape);
    } else if (!settings()->vehicle_collision) {
        return;
    }
    if (shape_spec_check(&shape, BODY_VEHICLE, &error))
        entities_shape_vehicles(vehicle->model, &shape);
}

void compounds_connected(const struct welcome *welcome) {
    table_clear(&delivered);
    entities_box_vehicles();
    struct error ignored;
    if (!compounds_are_known(&ignored))
        return;
    const struct mirror_body *body;
    for (uint32_t slot = 0; handle_table_count(&known.by_hash) > 0 && (body = mirror_next(&slot));)
        if (!body->foreign)
            compounds_deliver(&body->body.shape);
    bool any_mesh = false;
    ARRAY_EACH (vehicle, &welcome->vehicles) {
        any_mesh |= vehicle->shape.kind == SHAPE_MESH;
        if (settings()->vehicles)
            take_vehicle(vehicle);
    }
    if (settings()->vehicle_collision && !any_mesh && !welcome->resumed)
        server_log(SERVER_LOG_WARNING, "a3d.vehicle_collision is set, but the map has no vehicles: build it "
                                       "from the game's folder with `a3dctl map build`");
}

void compounds_stop(void) {
    entities_box_vehicles();
    compound_set_free(&known);
    table_free(&delivered);
}
