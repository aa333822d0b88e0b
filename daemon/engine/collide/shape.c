#include "daemon/engine/collide/shape.h"

#include "common/array.h"
#include "world/command.h"

#include <assert.h>

vec3 shape_centre(const struct shape *shape) {
    if (shape->spec.kind == SHAPE_MESH)
        return aabb_centre(shape->mesh->bounds);
    return shape->spec.kind == SHAPE_HULL ? shape->hull->centre : shape->spec.offset;
}

aabb shape_bounds(const struct shape *shape, transform place) {
    if (shape->spec.kind == SHAPE_MESH)
        return aabb_transform(shape->mesh->bounds, place);
    aabb bounds = aabb_empty();
    for (size_t i = 0; i < shape_part_count(shape); i++) {
        struct convex convex = shape_part_convex(shape, i, place);
        bounds = aabb_union(bounds, convex_bounds(&convex));
    }
    return bounds;
}

struct convex shape_convex(const struct shape *shape, transform place) {
    const struct shape_spec *spec = &shape->spec;
    assert(spec->kind != SHAPE_MESH);
    struct convex convex =
        convex_box(transform_make(transform_point(place, shape_centre(shape)), place.rotation),
                   v3_scale(spec->size, 0.5));
    if (spec->kind == SHAPE_BOX || spec->kind == SHAPE_COMPOUND)
        return convex;
    if (spec->kind == SHAPE_HULL) {
        convex.kind = CONVEX_HULL;
        convex.hull = shape->hull;
        convex.half = v3(1, 0, 0);
        return convex;
    }
    mat3 m = convex.axes;
    if (spec->axis != 2)
        convex.axes = spec->axis == 0 ? (mat3){m.y, m.z, m.x} : (mat3){m.z, m.x, m.y};
    double radius = spec_width(spec) / 2;
    if (spec->kind == SHAPE_CYLINDER) {
        convex.kind = CONVEX_CYLINDER;
        convex.half = v3(radius, radius, spec_half_length(spec));
    } else {
        convex.kind = spec->kind == SHAPE_SPHERE ? CONVEX_SPHERE : CONVEX_CAPSULE;
        convex.half = v3(0, 0, spec_half_length(spec) - radius);
        convex.radius = radius;
    }
    return convex;
}

struct hull *hull_of_model(const struct map_model *model) {
    vec3 *points =
        allocate(model->vertex_count + 8 * model->box_count + 6 * model->sphere_count, sizeof *points);
    size_t count = 0;
    for (uint32_t i = 0; i < model->vertex_count; i++)
        points[count++] = map_vec3(model->vertices[i]);
    for (uint32_t i = 0; i < 8 * model->box_count; i++) {
        struct map_vertex low = model->boxes[i / 8].min, high = model->boxes[i / 8].max;
        points[count++] = v3(i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z);
    }
    for (uint32_t i = 0; i < 6 * model->sphere_count; i++) {
        const struct map_sphere *sphere = &model->spheres[i / 6];
        points[count++] = v3_add_scaled(map_vec3(sphere->centre), v3(i % 3 == 0, i % 3 == 1, i % 3 == 2),
                                        i & 1 ? sphere->radius : -sphere->radius);
    }
    struct hull *hull = hull_build(points, count);
    free(points);
    return hull;
}

struct part_walk {
    part_visitor *visit;
    void *context;
    aabb box;
    transform place;
    mat3 axes;
    struct part part;
};

struct convex convex_of_part(const struct map_part *part, vec3 origin, const mat3 *axes) {
#define PLACED(point) v3_add(origin, mat3_mul(axes, point))
    if (part->kind == MAP_PART_FACE)
        return convex_triangle(PLACED(part->corners[0]), PLACED(part->corners[1]), PLACED(part->corners[2]));
    if (part->kind == MAP_PART_SPHERE)
        return convex_sphere(PLACED(part->sphere.centre), part->sphere.radius);
    return (struct convex){CONVEX_BOX, PLACED(aabb_centre(part->box)), 0, .axes = *axes,
                           .half = aabb_half(part->box)};
#undef PLACED
}

static bool visit_model_part(void *context, const struct map_part *part) {
    struct part_walk *walk = context;
    walk->part.convex = convex_of_part(part, walk->place.position, &walk->axes);
    walk->part.surface = part->surface;
    return walk->visit(walk->context, &walk->part);
}

static bool visit_model(struct part_walk *walk, const struct map_model *model, transform place) {
    walk->place = place;
    walk->axes = mat3_from_quat(place.rotation);
    return map_model_visit(model, aabb_transform(walk->box, transform_inverse(place)), visit_model_part,
                           walk);
}

bool shape_visit_parts(const struct shape *shape, transform place, struct party party, aabb box,
                       part_visitor *visit, void *context) {
    struct part_walk walk = {visit, context, box, .part = {.party = party, .placement = MAP_NO_PLACEMENT}};
    if (shape->spec.kind == SHAPE_MESH)
        return visit_model(&walk, shape->mesh, place);
    walk.part.surface = surface_of_hit_type(party.type);
    for (size_t i = 0; i < shape_part_count(shape); i++) {
        walk.part.convex = shape_part_convex(shape, i, place);
        if ((!shape->compound || aabb_overlaps(convex_bounds(&walk.part.convex), box)) &&
            !visit(context, &walk.part))
            return false;
    }
    return true;
}

static bool visit_placement(void *context, const struct map_placement *placement) {
    struct part_walk *walk = context;
    walk->part.party = (struct party){HIT_MAP, 0, placement->model->id};
    walk->part.placement = placement->index;
    return visit_model(walk, placement->model, placement->transform);
}

bool map_visit_world_parts(const struct map *map, struct map_filter filter, aabb box, part_visitor *visit,
                           void *context) {
    struct part_walk walk = {visit, context, box};
    return map_visit(map, filter, box, visit_placement, &walk);
}
