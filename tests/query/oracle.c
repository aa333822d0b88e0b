#include "tests/query/oracle.h"

struct solid solid_of_spec(const struct shape_spec *spec, transform place, const struct map_model *model) {
    if (spec->kind == SHAPE_HULL)
        return (struct solid){SOLID_POLYHEDRON, place, .faces = model,
                              .centre = transform_point(place, aabb_centre(model->bounds)),
                              .reach = v3_length(aabb_half(model->bounds))};
    static const enum solid_kind kinds[] = {SOLID_BALL, SOLID_BOX, SOLID_CYLINDER, SOLID_CAPSULE};
    struct solid solid = {
        kinds[spec->kind], {transform_point(place, spec->offset), place.rotation}, v3_scale(spec->size, 0.5)};
    if (spec->kind != SHAPE_BOX && spec->axis != 2) {
        double root = sqrt(0.5);
        quat onto_axis = spec->axis == 0 ? quat_make(0, root, 0, root) : quat_make(root, 0, 0, root);
        solid.place.rotation = quat_mul(place.rotation, onto_axis);
        solid.half = v3(solid.half.z, solid.half.z, v3_get(solid.half, (int)spec->axis));
    }
    solid.centre = solid.place.position;
    solid.reach = v3_length(solid.half);
    return solid;
}

static void face_corners(const struct map_model *model, uint32_t index, transform place, vec3 corners[3]) {
    struct map_face face = model->faces[index];
    corners[0] = transform_point(place, map_vec3(model->vertices[face.a]));
    corners[1] = transform_point(place, map_vec3(model->vertices[face.b]));
    corners[2] = transform_point(place, map_vec3(model->vertices[face.c]));
}

static void add_labelled(solid_list *solids, struct solid solid, const struct solid *label,
                         uint32_t material) {
    solid.party = label->party;
    solid.placement = label->placement;
    solid.material = material;
    array_push(solids, solid);
}

void solids_of_model(solid_list *solids, const struct map_model *model, transform place, struct solid label) {
    for (uint32_t i = 0; i < model->face_count; i++) {
        struct solid solid = {SOLID_TRIANGLE};
        face_corners(model, i, place, solid.corners);
        solid.centre = solid.corners[0];
        solid.reach =
            fmax(v3_distance(solid.centre, solid.corners[1]), v3_distance(solid.centre, solid.corners[2]));
        add_labelled(solids, solid, &label, model->faces[i].surface);
    }
    for (uint32_t i = 0; i < model->box_count; i++) {
        aabb box = aabb_make(map_vec3(model->boxes[i].min), map_vec3(model->boxes[i].max));
        struct shape_spec spec = {SHAPE_BOX, v3_sub(box.max, box.min), aabb_centre(box)};
        add_labelled(solids, solid_of_spec(&spec, place, NULL), &label, model->boxes[i].surface);
    }
    for (uint32_t i = 0; i < model->sphere_count; i++) {
        struct map_sphere sphere = model->spheres[i];
        struct shape_spec spec = {SHAPE_SPHERE, v3_splat(2.0 * sphere.radius), map_vec3(sphere.centre)};
        add_labelled(solids, solid_of_spec(&spec, place, NULL), &label, sphere.surface);
    }
}

static vec3 nearer(vec3 point, vec3 a, vec3 b) {
    return v3_length2(v3_sub(point, a)) <= v3_length2(v3_sub(point, b)) ? a : b;
}

static vec3 nearest_on_triangle(const vec3 corners[3], vec3 point) {
    vec3 normal = v3_normalize(v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0])));
    vec3 on_edges = corners[0];
    bool over_face = true;
    for (int i = 0; i < 3; i++) {
        vec3 edge = v3_sub(corners[(i + 1) % 3], corners[i]), to = v3_sub(point, corners[i]);
        over_face &= v3_dot(v3_cross(edge, to), normal) >= 0;
        on_edges = nearer(point, on_edges,
                          v3_add_scaled(corners[i], edge, clamp(v3_dot(to, edge) / v3_length2(edge), 0, 1)));
    }
    return over_face ? v3_add_scaled(point, normal, -v3_dot(v3_sub(point, corners[0]), normal)) : on_edges;
}

static vec3 nearest_in_polyhedron(const struct solid *solid, vec3 point) {
    vec3 nearest = v3_splat(INFINITY), corners[3];
    bool inside = true;
    for (uint32_t i = 0; i < solid->faces->face_count; i++) {
        face_corners(solid->faces, i, solid->place, corners);
        vec3 outward = v3_cross(v3_sub(corners[2], corners[0]), v3_sub(corners[1], corners[0]));
        inside &= v3_dot(v3_sub(point, corners[0]), outward) <= 0;
        nearest = nearer(point, nearest, nearest_on_triangle(corners, point));
    }
    return inside ? point : nearest;
}

vec3 solid_nearest(const struct solid *solid, vec3 point) {
    if (solid->kind == SOLID_TRIANGLE)
        return nearest_on_triangle(solid->corners, point);
    if (solid->kind == SOLID_POLYHEDRON)
        return nearest_in_polyhedron(solid, point);
    vec3 local = transform_unpoint(solid->place, point), half = solid->half, nearest;
    if (solid->kind == SOLID_BOX) {
        nearest = v3_min(v3_max(local, v3_neg(half)), half);
    } else if (solid->kind == SOLID_CYLINDER) {
        nearest = v3_limit(v3(local.x, local.y, 0), half.x);
        nearest.z = clamp(local.z, -half.z, half.z);
    } else {
        vec3 core = v3(0, 0, clamp(local.z, half.x - half.z, half.z - half.x));
        nearest = v3_add(core, v3_limit(v3_sub(local, core), half.x));
    }
    return transform_point(solid->place, nearest);
}

double solid_distance(const struct solid *solid, vec3 point) {
    double distance = v3_distance(point, solid_nearest(solid, point));
    return distance < 1e-11 ? 0 : distance;
}

// The largest dot product of one of its points with a unit vector.
static double extent(const struct solid *solid, vec3 direction) {
    double most = -INFINITY;
    if (solid->kind == SOLID_TRIANGLE) {
        for (int i = 0; i < 3; i++)
            most = fmax(most, v3_dot(solid->corners[i], direction));
        return most;
    }
    vec3 local = quat_unrotate(solid->place.rotation, direction), half = solid->half;
    if (solid->kind == SOLID_POLYHEDRON)
        for (uint32_t i = 0; i < solid->faces->vertex_count; i++)
            most = fmax(most, v3_dot(map_vec3(solid->faces->vertices[i]), local));
    else if (solid->kind == SOLID_BOX)
        most = v3_dot(half, v3_abs(local));
    else if (solid->kind == SOLID_CYLINDER)
        most = half.x * hypot(local.x, local.y) + half.z * fabs(local.z);
    else
        most = half.x + (half.z - half.x) * fabs(local.z);
    return most + v3_dot(solid->place.position, direction);
}

static double crossing_of_triangle(const struct solid *solid, vec3 from, vec3 to) {
    const vec3 *corners = solid->corners;
    vec3 normal = v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0]));
    double fraction = v3_dot(v3_sub(corners[0], from), normal) / v3_dot(v3_sub(to, from), normal);
    return fraction >= 0 && fraction <= 1 && solid_distance(solid, v3_lerp(from, to, fraction)) < 1e-9
               ? fraction
               : INFINITY;
}

// The distance to a convex solid is convex along a line: find its least, then halve towards the first touch.
double solid_first_touch(const struct solid *solid, double radius, vec3 from, vec3 to) {
    vec3 by = v3_sub(to, from);
    vec3 passing =
        v3_add_scaled(from, by, clamp(v3_dot(v3_sub(solid->centre, from), by) / v3_length2(by), 0, 1));
    if (v3_distance(passing, solid->centre) > solid->reach + radius)
        return INFINITY;
    if (radius == 0 && solid->kind == SOLID_TRIANGLE)
        return crossing_of_triangle(solid, from, to);
    if (solid_distance(solid, from) <= radius)
        return radius > 0 ? 0 : INFINITY;

    double low = 0, high = 1, touching = INFINITY;
    while (high - low > 1e-8 && isinf(touching)) {
        double left = low + (high - low) / 3, right = high - (high - low) / 3;
        double at_left = solid_distance(solid, v3_lerp(from, to, left));
        double at_right = solid_distance(solid, v3_lerp(from, to, right));
        if (fmin(at_left, at_right) <= radius)
            touching = at_left <= radius ? left : right;
        else if (at_left < at_right)
            high = right;
        else
            low = left;
    }
    for (low = 0; isfinite(touching) && touching - low > 1e-10;) {
        double middle = (low + touching) / 2;
        if (solid_distance(solid, v3_lerp(from, to, middle)) <= radius)
            touching = middle;
        else
            low = middle;
    }
    return touching;
}

// Going to and fro between nearest points ends at a shared one, or shows a plane that parts the two.
enum verdict solids_meet(const struct solid *a, const struct solid *b) {
    if (v3_distance(a->centre, b->centre) > a->reach + b->reach)
        return VERDICT_APART;
    vec3 on_a = solid_nearest(a, b->centre);
    for (int round = 0; round < 300; round++) {
        vec3 on_b = solid_nearest(b, on_a);
        on_a = solid_nearest(a, on_b);
        if (v3_distance(on_a, on_b) < 1e-7)
            return VERDICT_TOUCHING;
        vec3 towards_b = v3_normalize(v3_sub(on_b, on_a));
        if (extent(a, towards_b) + extent(b, v3_neg(towards_b)) < -1e-5)
            return VERDICT_APART;
    }
    return VERDICT_TOO_CLOSE_TO_CALL;
}
