#include "world/compound.h"

#include "common/random.h"
#include "world/command.h"

// The directions in which the wrap touches a round part: to the neighbours of a cube in a grid.
enum { DIRECTIONS = 27 };

_Static_assert((int)PART_POINTS_LIMIT == (int)HULL_POINTS_LIMIT, "a hull keeps all the points of its part");

struct shape_part primitive_part(const struct shape_spec *spec, quat rotation, double density) {
    struct shape_part part = {spec->kind, spec->size, spec->offset, rotation, density};
    if (spec->axis == 2 || !shape_traits(spec->kind)->round)
        return part;
    // A third of a turn about the diagonal takes z to x, and its inverse takes z to y.
    double sign = spec->axis == 0 ? 0.5 : -0.5;
    part.rotation = quat_mul(rotation, quat_make(sign, sign, sign, 0.5));
    part.size = v3(spec_width(spec), spec_width(spec), v3_get(spec->size, (int)spec->axis));
    return part;
}

static bool is_within(vec3 point, double limit) {
    return fabs(point.x) <= limit && fabs(point.y) <= limit && fabs(point.z) <= limit;
}

bool shape_part_check(const struct shape_part *part, struct error *error) {
    if (!shape_traits(part->kind)->convex)
        return fail(error, "a part is a sphere, a box, a cylinder, a capsule or a hull");
    double length2 = quat_dot(part->rotation, part->rotation);
    if (!isfinite(length2) || length2 < 1e-12)
        return fail(error, "its rotation is zero or not finite");
    if (!(part->density >= DENSITY_LOWEST * (1 - 1e-7) && part->density <= DENSITY_LIMIT))
        return fail(error, "its density is %g, outside %g to %g", part->density, DENSITY_LOWEST,
                    DENSITY_LIMIT);
    if ((part->kind == SHAPE_HULL) != (part->points.count > 0) || part->points.count > PART_POINTS_LIMIT)
        return fail(error, "a hull has up to %d points, and no other part has any", PART_POINTS_LIMIT);
    ARRAY_EACH (point, &part->points)
        if (!is_within(*point, SIZE_LIMIT))
            return fail(error, "a point is not finite, or is further out than %g", SIZE_LIMIT);
    return shape_spec_check(&(struct shape_spec){part->kind, part->size, part->position, 2}, BODY_MOVING,
                            error);
}

static uint64_t hash_numbers(uint64_t hash, const void *numbers, size_t bytes) {
    for (size_t at = 0; at < bytes; at += sizeof(double)) {
        double number;
        uint64_t bits = 0;
        memcpy(&number, (const char *)numbers + at, sizeof number);
        if (number != 0)
            memcpy(&bits, &number, sizeof bits);
        hash = mix_bits(hash + 1) ^ bits;
    }
    return hash;
}

uint64_t compound_hash(const struct compound_spec *spec) {
    uint64_t hash = 0;
    ARRAY_EACH (part, &spec->parts) {
        const double head[] = {part->kind, (double)part->points.count, part->density};
        hash = hash_numbers(hash, head, sizeof head);
        hash = hash_numbers(hash, &part->size, sizeof part->size);
        hash = hash_numbers(hash, &part->position, sizeof part->position);
        hash = hash_numbers(hash, &part->rotation, sizeof part->rotation);
        hash = hash_numbers(hash, part->points.items, part->points.count * sizeof(vec3));
    }
    return mix_bits(hash) | 1;
}

static bool make_part(struct compound *compound, const struct shape_part *from, hull_maker *make_hull,
                      struct error *error) {
    struct compound_part *part = &compound->parts[compound->count++];
    struct shape *shape = &part->shape;
    part->place = transform_make(from->position, quat_normalize(from->rotation));
    shape->spec = (struct shape_spec){from->kind, from->size, .axis = 2};
    if (from->kind == SHAPE_HULL) {
        aabb bounds = aabb_empty();
        ARRAY_EACH (point, &from->points)
            bounds = aabb_include(bounds, *point);
        shape->spec = box_spec(v3_max(v3_sub(bounds.max, bounds.min), v3_splat(SIZE_LOWEST)));
        shape->spec.offset = aabb_centre(bounds);
        compound->whole = make_hull;
    }
    if (from->kind == SHAPE_HULL && make_hull) {
        shape->hull = make_hull(from->points.items, from->points.count);
        if (!shape->hull || shape->hull->inner_radius < SIZE_LOWEST / 100)
            return fail(error, "its points lie in one plane");
        shape->spec.kind = SHAPE_HULL;
        shape->spec.offset = shape->hull->centre;
        compound->bytes += sizeof(struct hull);
    }
    part->volume = shape_volume(shape);
    part->inner_radius = shape_inner_radius(shape);
    part->outer_radius = shape_outer_radius(shape);
    return true;
}

static vec3 centre_of(const struct compound_part *part) {
    return transform_point(part->place, part->shape.spec.offset);
}

// One row of a part's tensor, turned into the body's axes and moved along `arm` by the parallel axis theorem.
static vec3 moved_inertia_row(const struct compound_part *part, vec3 arm, vec3 axis) {
    mat3 own = shape_unit_inertia(&part->shape);
    vec3 turned =
        quat_rotate(part->place.rotation, mat3_mul(&own, quat_unrotate(part->place.rotation, axis)));
    return v3_add(turned, v3_cross(arm, v3_cross(axis, arm)));
}

static void measure(struct compound *compound) {
    double shares[COMPOUND_PARTS_LIMIT], mass = 0;
    for (size_t i = 0; i < compound->count; i++)
        mass += shares[i] = compound->parts[i].volume * compound->spec.parts.items[i].density;
    for (size_t i = 0; i < compound->count; i++)
        compound->centre = v3_add_scaled(compound->centre, centre_of(&compound->parts[i]), shares[i] /= mass);
    compound->bounds = aabb_empty();
    compound->inner_radius = INFINITY;
    mat3 *inertia = &compound->unit_inertia;
    for (size_t i = 0; i < compound->count; i++) {
        const struct compound_part *part = &compound->parts[i];
        vec3 arm = v3_sub(centre_of(part), compound->centre);
        inertia->x = v3_add_scaled(inertia->x, moved_inertia_row(part, arm, v3(1, 0, 0)), shares[i]);
        inertia->y = v3_add_scaled(inertia->y, moved_inertia_row(part, arm, v3(0, 1, 0)), shares[i]);
        inertia->z = v3_add_scaled(inertia->z, moved_inertia_row(part, arm, v3(0, 0, 1)), shares[i]);
        compound->volume += part->volume;
        compound->bounds =
            aabb_union(compound->bounds, aabb_transform(shape_local_bounds(&part->shape), part->place));
        compound->inner_radius = min_of(compound->inner_radius, part->inner_radius);
        compound->outer_radius = max_of(compound->outer_radius, v3_length(arm) + part->outer_radius);
    }
    // Rounding must not spoil the symmetry.
    inertia->y.x = inertia->x.y;
    inertia->z.y = inertia->y.z;
    inertia->x.z = inertia->z.x;
    compound->outer_radius =
        min_of(compound->outer_radius, v3_length(compound_shape(compound).spec.size) / 2);
}

// The point of a primitive that lies furthest along a direction whose coordinates are -1, 0 or 1.
static vec3 extreme_point(const struct shape_spec *spec, vec3 direction) {
    vec3 half = v3_scale(spec->size, 0.5);
    if (spec->kind == SHAPE_BOX)
        return v3_mul(half, direction);
    if (spec->kind == SHAPE_CYLINDER)
        return v3_mul(half, v3_add(v3_normalize(v3(direction.x, direction.y, 0)), v3(0, 0, direction.z)));
    return v3_add_scaled(v3(0, 0, (half.z - half.x) * direction.z), v3_normalize(direction), half.x);
}

static bool wrap_parts(struct compound *compound, hull_maker *make_hull) {
    vec3 *points = malloc(compound->count * HULL_POINTS_LIMIT * sizeof *points), *end = points;
    if (!points)
        return false;
    for (const struct compound_part *part = compound->parts; part < compound->parts + compound->count;
         part++) {
        const struct hull *hull = part->shape.hull;
        for (size_t i = 0; hull && i < hull->point_count; i++)
            *end++ = transform_point(part->place, v3_add(hull->centre, hull->points[i]));
        for (int i = 0; !hull && i < DIRECTIONS; i++) {
            int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
            *end++ = transform_point(part->place, extreme_point(&part->shape.spec, v3(x, y, z)));
        }
    }
    compound->wrap = make_hull(points, (size_t)(end - points));
    compound->bytes += sizeof(struct hull);
    free(points);
    return true;
}

// One block holds the compound, its parts, and the copy of the spec with its points.
static struct compound *copy_spec(const struct compound_spec *spec) {
    size_t count = spec->parts.count,
           bytes =
               sizeof(struct compound) + count * (sizeof(struct compound_part) + sizeof(struct shape_part));
    ARRAY_EACH (part, &spec->parts)
        bytes += part->points.count * sizeof(vec3);
    struct compound *compound = calloc(1, bytes);
    if (!compound)
        return NULL;
    struct shape_part *copies = (struct shape_part *)(compound->parts + count);
    vec3 *points = (vec3 *)(copies + count);
    for (size_t i = 0; i < count; i++) {
        copies[i] = spec->parts.items[i];
        copies[i].points.items = points;
        ARRAY_EACH (point, &spec->parts.items[i].points)
            *points++ = *point;
    }
    *compound = (struct compound){compound_hash(spec), {{copies, count}}, .whole = true, .bytes = bytes};
    return compound;
}

static bool check_spec(const struct compound_spec *spec, struct error *error) {
    if (spec->parts.count == 0 || spec->parts.count > COMPOUND_PARTS_LIMIT)
        return fail(error, "a compound has from 1 to %d parts", COMPOUND_PARTS_LIMIT);
    for (size_t i = 0; i < spec->parts.count; i++)
        if (!shape_part_check(&spec->parts.items[i], error))
            return fail(error, "part %d: %s", (int)i + 1, error->text);
    return true;
}

static bool build(struct compound *compound, hull_maker *make_hull, struct error *error) {
    ARRAY_EACH (part, &compound->spec.parts)
        if (!make_part(compound, part, make_hull, error))
            return fail(error, "part %d: %s", (int)compound->count, error->text);
    measure(compound);
    struct shape shape = compound_shape(compound);
    if (!shape_spec_check(&shape.spec, BODY_MOVING, error))
        return fail(error, "its parts together are too large: %s", error->text);
    return !make_hull || wrap_parts(compound, make_hull) || fail(error, "out of memory");
}

struct compound *compound_create(const struct compound_spec *spec, hull_maker *make_hull,
                                 struct error *error) {
    if (!check_spec(spec, error))
        return NULL;
    struct compound *compound = copy_spec(spec);
    if (!compound)
        error_set(error, "out of memory");
    else if (build(compound, make_hull, error))
        return compound;
    compound_destroy(compound);
    return NULL;
}

void compound_destroy(struct compound *compound) {
    if (!compound)
        return;
    for (size_t i = 0; i < compound->count; i++)
        free((void *)compound->parts[i].shape.hull);
    free(compound->wrap);
    free(compound);
}

struct shape compound_shape(const struct compound *compound) {
    vec3 half = v3_max(v3_sub(compound->bounds.max, compound->centre),
                       v3_sub(compound->centre, compound->bounds.min));
    return (struct shape){{SHAPE_COMPOUND, v3_max(v3_scale(half, 2), v3_splat(SIZE_LOWEST)), compound->centre,
                           2, .compound = compound->hash},
                          .compound = compound};
}

static bool has_room(const struct compound_set *set, struct error *error) {
    return (handle_table_count(&set->by_hash) < COMPOUNDS_LIMIT && set->bytes < COMPOUNDS_BYTES_LIMIT) ||
           fail(error, "the limit of %d different compounds, or %d MB of them, is reached", COMPOUNDS_LIMIT,
                COMPOUNDS_BYTES_LIMIT >> 20);
}

const struct compound *compound_set_adopt(struct compound_set *set, struct compound *compound,
                                          struct error *error) {
    const struct compound *known = compound_set_find(set, compound->hash);
    if (known || !has_room(set, error) ||
        (handle_table_add(&set->by_hash, compound->hash, compound) == NO_SLOT &&
         !fail(error, "out of memory"))) {
        compound_destroy(compound);
        return known;
    }
    set->bytes += compound->bytes;
    return compound;
}

const struct compound *compound_set_add(struct compound_set *set, const struct compound_spec *spec,
                                        hull_maker *make_hull, struct error *error) {
    const struct compound *known = compound_set_find(set, compound_hash(spec));
    if (known)
        return known;
    struct compound *compound = compound_create(spec, make_hull, error);
    return compound ? compound_set_adopt(set, compound, error) : NULL;
}

void compound_set_free(struct compound_set *set) {
    ARRAY_EACH (compound, &set->by_hash.slots)
        compound_destroy(*compound);
    handle_table_free(&set->by_hash);
    set->bytes = 0;
}
