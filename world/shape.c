#include "world/shape.h"

#include "common/ray_clip.h"
#include "world/traits.h"

struct shape_spec box_spec(vec3 size) {
    return (struct shape_spec){.kind = SHAPE_BOX, .size = size, .axis = 2};
}

static struct shape_spec round_spec(enum shape_kind kind, double radius, double height) {
    return (struct shape_spec){.kind = kind, .size = {2 * radius, 2 * radius, height}, .axis = 2};
}

struct shape_spec sphere_spec(double radius) {
    return round_spec(SHAPE_SPHERE, radius, 2 * radius);
}
struct shape_spec cylinder_spec(double radius, double height) {
    return round_spec(SHAPE_CYLINDER, radius, height);
}
struct shape_spec capsule_spec(double radius, double height) {
    return round_spec(SHAPE_CAPSULE, radius, height);
}

double shape_volume(const struct shape *shape) {
    const struct shape_spec *spec = &shape->spec;
    double box = spec->size.x * spec->size.y * spec->size.z;
    if (shape->compound)
        return shape->compound->volume;
    if (spec->kind == SHAPE_HULL)
        return shape->hull->volume;
    if (spec->kind == SHAPE_BOX)
        return box;
    // A ball takes two thirds of the cylinder around it.
    return PI / 4 * (box - (spec->kind == SHAPE_CYLINDER ? 0 : pow(spec_width(spec), 3) / 3));
}

double shape_inner_radius(const struct shape *shape) {
    vec3 size = shape->spec.size;
    if (shape->compound)
        return shape->compound->inner_radius;
    return shape->spec.kind == SHAPE_HULL ? shape->hull->inner_radius
                                          : min_of(size.x, min_of(size.y, size.z)) / 2;
}

double shape_outer_radius(const struct shape *shape) {
    const struct shape_spec *spec = &shape->spec;
    switch (spec->kind) {
    case SHAPE_HULL:
        return shape->hull->outer_radius;
    case SHAPE_COMPOUND:
        return shape->compound->outer_radius;
    case SHAPE_CYLINDER:
        return v3_length(v3(spec_width(spec) / 2, spec_half_length(spec), 0));
    case SHAPE_SPHERE:
    case SHAPE_CAPSULE:
        return spec_half_length(spec);
    default:
        return v3_length(spec->size) / 2;
    }
}

static vec3 principal_moments(const struct shape_spec *spec) {
    if (!shape_traits(spec->kind)->round) {
        vec3 size = v3_max(spec->size, v3_splat(SIZE_LOWEST));
        vec3 square = v3_mul(size, size);
        return v3_scale(v3(square.y + square.z, square.x + square.z, square.x + square.y), 1.0 / 12);
    }
    // A tube of length h, and for all but a cylinder two half balls at its ends.
    double r = spec_width(spec) / 2, h = v3_get(spec->size, (int)spec->axis), caps = 0;
    if (spec->kind != SHAPE_CYLINDER) {
        h -= 2 * r;
        caps = 4 * r / (4 * r + 3 * h);
    }
    double along = (1 - caps) * r * r / 2 + caps * 0.4 * r * r;
    double across = (1 - caps) * (r * r / 4 + h * h / 12) + caps * (0.4 * r * r + h * h / 4 + 3 * h * r / 8);
    return v3(spec->axis == 0 ? along : across, spec->axis == 1 ? along : across,
              spec->axis == 2 ? along : across);
}

mat3 shape_unit_inertia(const struct shape *shape) {
    if (shape->hull)
        return shape->hull->unit_inertia;
    if (shape->compound)
        return shape->compound->unit_inertia;
    vec3 moments = principal_moments(&shape->spec);
    return (mat3){{moments.x, 0, 0}, {0, moments.y, 0}, {0, 0, moments.z}};
}

void body_take_shape(struct body *body, const struct shape *shape) {
    mat3 m = shape->hull || shape->compound ? shape_unit_inertia(shape) : (mat3){0};
    body->shape = shape->spec;
    body->inertia = v3(m.x.x, m.y.y, m.z.z);
    body->inertia_products = v3(m.y.z, m.z.x, m.x.y);
}

mat3 body_unit_inertia(const struct body *body) {
    vec3 m = body->inertia, p = body->inertia_products;
    mat3 tensor = {{m.x, p.z, p.y}, {p.z, m.y, p.x}, {p.y, p.x, m.z}};
    // Sylvester's criterion. An older daemon leaves the tensor at zero.
    bool positive = m.x > 0 && m.x * m.y > p.z * p.z && v3_dot(tensor.x, v3_cross(tensor.y, tensor.z)) > 0;
    return positive ? tensor : shape_unit_inertia(&(struct shape){body->shape});
}

aabb shape_local_bounds(const struct shape *shape) {
    const struct shape_spec *spec = &shape->spec;
    if (shape->mesh)
        return shape->mesh->bounds;
    if (shape->compound)
        return shape->compound->bounds;
    if (shape->hull)
        return aabb_around(v3_add(shape->hull->centre, aabb_centre(shape->hull->bounds)),
                           aabb_half(shape->hull->bounds));
    // A hull's offset is its centre of mass, which may lie anywhere in its box.
    return aabb_around(spec->offset, v3_scale(spec->size, spec->kind == SHAPE_HULL ? 1 : 0.5));
}

static bool clip_to_cylinder(struct span *span, vec3 from, vec3 by, int axis, double radius, double half) {
    vec3 across = v3_sub(v3_splat(1), v3_along(axis, 1));
    return clip_to_ball(span, v3_mul(from, across), v3_mul(by, across), radius) &&
           clip_to_slab(span, from, by, axis, aabb_around(v3_splat(0), v3_splat(half)), 0);
}

// A capsule is convex, so the line enters it where it enters the first of its three pieces.
static bool enter_capsule(struct span *span, vec3 from, vec3 by, int axis, double radius, double half) {
    bool found = clip_to_cylinder(span, from, by, axis, radius, half);
    for (int end = -1; end <= 1; end += 2) {
        struct span cap = WHOLE_LINE;
        if (clip_to_ball(&cap, v3_sub(from, v3_along(axis, end * half)), by, radius) &&
            (!found || cap.enter < span->enter)) {
            *span = cap;
            found = true;
        }
    }
    return found;
}

// Cyrus and Beck's clipping: a hull is what lies behind all of its faces.
static bool clip_to_hull(struct span *span, vec3 from, vec3 by, const struct hull *hull) {
    for (size_t i = 0; i < hull->face_count; i++)
        if (!clip_to_plane(span, from, by, hull->faces[i].normal, hull->faces[i].offset))
            return false;
    return true;
}

// `from` is in the body's frame.
static bool enter_convex(struct span *span, const struct shape *shape, vec3 from, vec3 by) {
    const struct shape_spec *spec = &shape->spec;
    vec3 half = v3_scale(spec->size, 0.5);
    int axis = (int)spec->axis;
    double radius = v3_get(half, (axis + 1) % 3), reach = v3_get(half, axis);
    from = v3_sub(from, shape->hull ? shape->hull->centre : spec->offset);
    switch (spec->kind) {
    case SHAPE_SPHERE:
        return clip_to_ball(span, from, by, half.x);
    case SHAPE_BOX:
        return clip_to_box(span, from, by, aabb_around(v3_splat(0), half), 0);
    case SHAPE_CYLINDER:
        return clip_to_cylinder(span, from, by, axis, radius, reach);
    case SHAPE_CAPSULE:
        return enter_capsule(span, from, by, axis, radius, max_of(reach - radius, 0));
    case SHAPE_HULL:
        return shape->hull && clip_to_hull(span, from, by, shape->hull);
    case SHAPE_MESH:
    case SHAPE_COMPOUND:
        break;
    }
    return false;
}

// The segment is in the body's frame.
static bool compound_ray(const struct compound *compound, vec3 from, vec3 to, struct map_hit *nearest) {
    struct span span = {0, 1};
    if (!clip_to_box(&span, from, v3_sub(to, from), compound->bounds, SIZE_LOWEST))
        return false;
    bool found = false;
    for (size_t i = 0; i < compound->count; i++) {
        struct map_hit hit;
        if (shape_ray(&compound->parts[i].shape, compound->parts[i].place, from, to, &hit) &&
            (!found || hit.fraction < nearest->fraction)) {
            *nearest = hit;
            found = true;
        }
    }
    return found;
}

bool shape_ray(const struct shape *shape, transform place, vec3 from, vec3 to, struct map_hit *hit) {
    vec3 start = transform_unpoint(place, from);
    if (shape->mesh) {
        if (!map_model_ray(shape->mesh, start, transform_unpoint(place, to), hit))
            return false;
    } else if (shape->compound) {
        if (!compound_ray(shape->compound, start, transform_unpoint(place, to), hit))
            return false;
    } else {
        struct span span = WHOLE_LINE;
        if (!enter_convex(&span, shape, start, quat_unrotate(place.rotation, v3_sub(to, from))) ||
            !(span.enter >= 0 && span.enter <= 1))
            return false;
        *hit = (struct map_hit){.fraction = span.enter, .normal = v3_normalize(span.normal)};
    }
    hit->normal = quat_rotate(place.rotation, hit->normal);
    return true;
}
