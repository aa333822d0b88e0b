#include "daemon/models/describe.h"

#include "daemon/models/substance.h"
#include "world/command.h"

// These bound the values that models.json leaves out.
#define DERIVED_SIZE_LOWEST 0.01
#define DERIVED_MASS_LOWEST 0.05
#define DERIVED_MASS_LIMIT 50000.0

// From these values in object.dat on, the game lets no contact move an object.
#define FIXED_MASS 99998
#define FIXED_UPROOT_LIMIT 9999

static double given_or(double given, double fallback) {
    return isnan(given) ? fallback : given;
}

struct shape_spec flat_model_spec(const struct map_model *model) {
    struct shape_spec spec = spec_around(SHAPE_BOX, model->bounds, 0);
    spec.size = spec_sides(model->bounds, DERIVED_SIZE_LOWEST);
    return spec;
}

static double derived_size(double size) {
    return clamp(size, DERIVED_SIZE_LOWEST, SIZE_LIMIT);
}

// What the entry leaves out comes from the model's stored box. False if that is needed and there is none.
static bool listed_spec(const struct model_setting *setting, const struct map_model *model,
                        struct shape_spec *spec) {
    aabb bounds = model ? aabb_make(map_vec3(model->stored.min), map_vec3(model->stored.max)) : (aabb){0};
    vec3 sides = v3_sub(bounds.max, bounds.min);
    double all_sides = sides.x + sides.y + sides.z;
    *spec = (struct shape_spec){.kind = setting->shape, .axis = 2};
    spec->offset = isnan(setting->offset.x) ? aabb_centre(bounds) : setting->offset;

    if (setting->shape == SHAPE_SPHERE) {
        spec->size = v3_splat(given_or(2 * setting->radius, derived_size(all_sides / 3)));
        return model || !isnan(setting->radius);
    }
    if (setting->shape == SHAPE_BOX) {
        spec->size = isnan(setting->size.x) ? spec_sides(bounds, DERIVED_SIZE_LOWEST) : setting->size;
        return model || !isnan(setting->size.x);
    }
    uint32_t axis = spec->axis = setting->axis;
    double along = v3_get(sides, (int)axis);
    double width = given_or(2 * setting->radius, derived_size((all_sides - along) / 2));
    double height = given_or(setting->height, derived_size(along));
    spec->size = v3(axis == 0 ? height : width, axis == 1 ? height : width, axis == 2 ? height : width);
    return model || (!isnan(setting->radius) && !isnan(setting->height));
}

bool moves_as_hull(const struct model_setting *setting, const struct map_model *model) {
    bool one_primitive = model && model->face_count == 0 && model->sphere_count + model->box_count == 1;
    return setting->shape == SHAPE_HULL && model && !one_primitive;
}

static bool moving_shape(const struct model_setting *setting, const struct map_model *model,
                         const struct shape *hull, struct shape *shape) {
    *shape = hull ? *hull : (struct shape){0};
    if (setting->compound) {
        *shape = compound_shape(setting->compound);
        return true;
    }
    if (setting->shape != SHAPE_HULL)
        return listed_spec(setting, model, &shape->spec);
    if (!model || moves_as_hull(setting, model))
        return hull != NULL;
    shape->spec = spec_around(model->sphere_count ? SHAPE_SPHERE : SHAPE_BOX, model->bounds, 0);
    if (model->sphere_count)
        shape->spec.size = v3_splat(clamp(2.0 * model->spheres[0].radius, SIZE_LOWEST, SIZE_LIMIT));
    return true;
}

uint32_t model_in_game(const struct model_setting *setting, const struct map_model *model) {
    // A custom model's collision may come from a file that players do not have.
    if (setting->in_game || !model || model->id < 0)
        return setting->in_game;
    if (!map_model_is_solid(model))
        return IN_GAME_NOT_SOLID;
    const struct map_physics *row = model->physics;
    if (!row)
        return IN_GAME_SOLID;
    return IN_GAME_SOLID |
           (row->mass < FIXED_MASS && row->uproot_limit < FIXED_UPROOT_LIMIT ? IN_GAME_MOVES : 0) |
           (row->damage_effect && row->damage_multiplier > 0 ? IN_GAME_SMASHES : 0) |
           (row->explodes ? IN_GAME_EXPLODES : 0);
}

static struct body moving_body(const struct model_setting *setting, const struct map_model *model,
                               const struct shape *shape, const struct physics_settings *physics) {
    // By its hull's volume, a chair of five boxes would weigh as much as a solid block.
    double volume = shape_volume(shape);
    if (setting->shape == SHAPE_HULL && model && model->face_count == 0)
        volume = min_of(volume, model_solids_volume(model));
    struct substance substance = model_substance(model);

    struct body body = body_defaults(BODY_MOVING);
    body_take_shape(&body, shape);
    body.model = setting->model;
    body.in_game = model_in_game(setting, model);
    body.mass =
        given_or(setting->mass, clamp(volume * substance.density, DERIVED_MASS_LOWEST, DERIVED_MASS_LIMIT));
    body.friction = given_or(setting->friction, substance.friction);
    body.bounce = given_or(setting->bounce, substance.bounce);
    body.linear_damping = given_or(setting->linear_damping, body.linear_damping);
    body.angular_damping = given_or(setting->angular_damping, body.angular_damping);
    body.rolling_friction = given_or(setting->rolling_friction, body.rolling_friction);
    body.rolling_resistance = given_or(setting->rolling_resistance, body.rolling_resistance);
    body.air_drag = given_or(setting->air_drag, body.air_drag);
    body.lift = given_or(setting->lift, body.lift);
    body.buoyancy = given_or(setting->buoyancy, body.buoyancy);
    body.drag = given_or(setting->drag, body.drag);
    body.sync_error = given_or(setting->sync_error, physics->sync_error);
    body.collision_speed = physics->collision_speed;
    return body;
}

static void describe_physics(struct model_info *info, const struct map_physics *row) {
    info->has_physics = true;
    info->mass = row->mass;
    info->bounce = row->elasticity;
    info->buoyancy = row->percent_submerged > 0 ? 100.0 / row->percent_submerged : 0;
    // The game multiplies the speed by the air resistance 50 times a second.
    info->damping =
        row->air_resistance > 0 && row->air_resistance < 1 ? -50 * log((double)row->air_resistance) : 0;
}

struct model_info describe_model(const struct model_setting *setting, const struct map_model *model,
                                 const struct shape *hull, const struct physics_settings *physics) {
    struct model_info info = {.moving = body_defaults(BODY_MOVING)};
    struct shape shape;
    info.can_move = physics && moving_shape(setting, model, hull, &shape);
    if (info.can_move)
        info.moving = moving_body(setting, model, &shape, physics);
    info.has_sync_error = info.can_move && !isnan(setting->sync_error);
    if (!model)
        return info;

    info.is_solid = map_model_is_solid(model);
    if (info.is_solid)
        info.exact = spec_around(SHAPE_MESH, model->bounds, model->id);
    info.has_bounds = true;
    info.min = map_vec3(model->stored.min);
    info.max = map_vec3(model->stored.max);
    info.centre = map_vec3(model->stored.centre);
    info.radius = model->stored.radius;
    if (model->physics)
        describe_physics(&info, model->physics);
    return info;
}
