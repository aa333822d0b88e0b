#include "daemon/engine/step/rigid.h"

#include "daemon/engine/step/budget.h"
#include "world/command.h"

// A gap this small is none. Bodies that are too small for it get a twentieth of their inner radius.
#define TOLERANCE 0.0005
#define TOLERANCE_LOWEST 1e-5

// The solver's floats cannot hold a tensor whose moments are further apart than this.
#define INERTIA_RATIO_LIMIT 1e4

enum { USUAL_STATIC_CONTACTS = 2, USUAL_NEIGHBOURS = 6 };

#define KIND_MOTION_ROWS(ROW)           \
    ROW(BODY_MOVING, MOTION_DYNAMIC)    \
    ROW(BODY_STATIC, MOTION_KINEMATIC)  \
    ROW(BODY_ZONE, MOTION_SENSOR)       \
    ROW(BODY_CHARACTER, MOTION_DRIVEN)  \
    ROW(BODY_PLAYER, MOTION_DRIVEN)     \
    ROW(BODY_VEHICLE, MOTION_KINEMATIC) \
    ROW(BODY_ACTOR, MOTION_KINEMATIC)
TRAITS_COMPLETE(KIND_MOTION_ROWS, body_kind_count);

static const struct { enum motion_type type; } kind_motions[] = {KIND_MOTION_ROWS(TRAITS_ROW)};

// A turn counts as movement by this share of the way that it takes the furthest point, at an arm of no less
// than this.
#define SLEEP_ARM_SHARE 0.6
#define SLEEP_ARM_LOWEST 0.02

static vec3 sleep_arms2(const struct shape *shape) {
    vec3 half = shape->hull ? aabb_half(shape->hull->bounds) : v3_scale(shape->spec.size, 0.5);
    vec3 square = v3_scale(v3_mul(half, half), SLEEP_ARM_SHARE * SLEEP_ARM_SHARE);
    return v3_max(v3(square.y + square.z, square.z + square.x, square.x + square.y),
                  v3_splat(SLEEP_ARM_LOWEST * SLEEP_ARM_LOWEST));
}

struct rigid *rigid_create(const struct body *body, const struct shape *shape, double contact_distance) {
    struct rigid *rigid = allocate(1, sizeof *rigid);
    rigid->type = kind_motions[body->kind].type;
    rigid->slot = NOWHERE;
    rigid->record = *body;
    rigid->shape = *shape;
    if (shape->hull || shape->compound)
        body_take_shape(&rigid->record, shape);
    if (shape->compound)
        rigid->parts = allocate(shape->compound->count, sizeof *rigid->parts);
    rigid->offset = shape_centre(shape);
    if (shape->spec.kind == SHAPE_MESH) {
        rigid->outer_radius = v3_length(aabb_half(shape->mesh->bounds));
    } else {
        rigid->inner_radius = shape_inner_radius(shape);
        rigid->outer_radius = shape_outer_radius(shape);
    }
    rigid->tolerance = clamp(rigid->inner_radius / 20, TOLERANCE_LOWEST, TOLERANCE);
    rigid->skin = max_of(min_of(contact_distance, rigid->outer_radius / 2), rigid->tolerance) / 2;
    rigid->wake_reason = "created";
    rigid->sleep_arms2 = sleep_arms2(shape);
    rigid->bounce_limit = INFINITY;
    if (rigid->type == MOTION_DYNAMIC) {
        // Allocated now and at the usual size, these mostly land on the same page of memory as the body.
        rigid->static_contacts.items =
            allocate(rigid->static_contacts.capacity = USUAL_STATIC_CONTACTS, sizeof(struct static_contact));
        rigid->neighbours.items =
            allocate(rigid->neighbours.capacity = USUAL_NEIGHBOURS, sizeof(struct pair_link));
    }
    rigid_update_mass(rigid);
    rigid_place(rigid);
    return rigid;
}

void rigid_free(struct rigid *rigid) {
    array_free(&rigid->neighbours);
    array_free(&rigid->candidates);
    array_free(&rigid->static_contacts);
    array_free(&rigid->zones);
    free(rigid->parts);
    free(rigid);
}

size_t rigid_list_bytes(const struct rigid *rigid) {
    return ARRAY_BYTES(&rigid->neighbours) + ARRAY_BYTES(&rigid->candidates) +
           ARRAY_BYTES(&rigid->static_contacts) + ARRAY_BYTES(&rigid->zones) +
           (rigid->parts ? rigid_part_count(rigid) * sizeof *rigid->parts : 0);
}

void rigid_update_mass(struct rigid *rigid) {
    rigid->inverse_mass = motion_traits[rigid->type].has_mass ? 1 / rigid->record.mass : 0;
    if (rigid->type != MOTION_DYNAMIC)
        return;
    mat3 m = shape_unit_inertia(&rigid->shape);
    double trace = m.x.x + m.y.y + m.z.z;
    if (v3_dot(m.x, v3_cross(m.y, m.z)) < trace * trace * trace / (4 * INERTIA_RATIO_LIMIT)) {
        m.x.x += trace / INERTIA_RATIO_LIMIT;
        m.y.y += trace / INERTIA_RATIO_LIMIT;
        m.z.z += trace / INERTIA_RATIO_LIMIT;
    }
    rigid->inertia = inertia_make(m);
}

void rigid_place(struct rigid *rigid) {
    transform place = body_place(&rigid->record);
    if (rigid->type == MOTION_DRIVEN || rigid->record.kind == BODY_ACTOR)
        place.rotation = quat_identity();
    if (rigid->convex.kind == CONVEX_BOX || rigid->convex.kind == CONVEX_HULL) {
        // Only their pose changes after the first call.
        rigid->convex.centre = transform_point(place, rigid->offset);
        rigid->convex.axes = mat3_from_quat(place.rotation);
    } else if (rigid->shape.spec.kind == SHAPE_MESH) {
        rigid->convex.centre = transform_point(place, rigid->offset);
    } else {
        rigid->convex = shape_convex(&rigid->shape, place);
    }
    for (size_t i = 0; rigid->parts && i < rigid_part_count(rigid); i++) {
        rigid->parts[i].convex = shape_part_convex(&rigid->shape, i, place);
        rigid->parts[i].bounds = convex_bounds(&rigid->parts[i].convex);
    }
}

aabb rigid_bounds(const struct rigid *rigid) {
    if (rigid->shape.spec.kind == SHAPE_MESH)
        return shape_bounds(&rigid->shape, body_place(&rigid->record));
    if (!rigid->parts)
        return convex_bounds(&rigid->convex);
    aabb bounds = aabb_empty();
    for (size_t i = 0; i < rigid_part_count(rigid); i++)
        bounds = aabb_union(bounds, rigid->parts[i].bounds);
    return bounds;
}

uint32_t rigid_flag(const struct rigid *rigid) {
    return 1u << body_party(&rigid->record).type;
}

bool rigid_meets_fixed(const struct rigid *rigid, const struct rigid *fixed) {
    if (rigid->sheltered && (fixed->record.kind != BODY_MOVING || fixed->record.frozen))
        return false;
    return (rigid->record.collisions & rigid_flag(fixed)) && !bodies_ignore(&rigid->record, &fixed->record) &&
           !rigids_joined(rigid, fixed) &&
           (fixed->record.kind != BODY_MOVING || (fixed->record.collisions & COLLIDE_OBJECTS));
}

vec3 rigid_motion_at(const struct rigid *mover, vec3 point, double step) {
    return v3_add_scaled(mover->motion, v3_cross(mover->spin, v3_sub(point, mover->convex.centre)), step);
}

bool rigid_visit_parts(const struct rigid *rigid, aabb box, part_visitor *visit, void *context) {
    struct party party = body_party(&rigid->record);
    if (rigid->shape.spec.kind == SHAPE_MESH)
        return shape_visit_parts(&rigid->shape, body_place(&rigid->record), party, box, visit, context);
    uint8_t surface = kind_traits(rigid->record.kind)->surface;
    for (size_t i = 0; i < rigid_part_count(rigid); i++)
        if ((!rigid->parts || aabb_overlaps(rigid->parts[i].bounds, box)) &&
            !visit(context, &(struct part){*rigid_convex(rigid, i), surface, party, MAP_NO_PLACEMENT}))
            return false;
    return true;
}
