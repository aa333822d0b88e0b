#include "daemon/nav/mesh/facets.h"

#include "daemon/engine/character/slide.h"
#include "daemon/engine/collide/shape.h"

// A round thing becomes a polyhedron a little larger than it, with a flat top.
enum { ROUND_SIDES = 16, CAP_RINGS = 4 };

struct collector {
    struct facets *facets;
    enum medium medium;
    vec3 centre; // Of the solid in hand.
};

// Characters meet faces from both sides, so the winding says nothing.
static void add_triangle(struct facets *facets, vec3 a, vec3 b, vec3 c, bool underside) {
    vec3 normal = v3_normalize(v3_cross(v3_sub(b, a), v3_sub(c, a)));
    array_push(&facets->triangles,
               (struct triangle){{a, b, c}, !underside && fabs(normal.z) >= GROUND_COSINE});
}

static void add_face(struct collector *collector, const vec3 *corners, size_t count) {
    vec3 normal = v3_splat(0);
    for (size_t i = 2; i < count; i++)
        normal = v3_add(normal, v3_cross(v3_sub(corners[i - 1], corners[0]), v3_sub(corners[i], corners[0])));
    if (v3_length2(normal) == 0)
        return;
    normal =
        v3_normalize(v3_dot(normal, v3_sub(corners[0], collector->centre)) < 0 ? v3_neg(normal) : normal);
    array_push(&collector->facets->planes, (struct face_plane){normal, v3_dot(normal, corners[0])});
    for (size_t i = 2; collector->medium == MEDIUM_NONE && i < count; i++)
        add_triangle(collector->facets, corners[0], corners[i - 1], corners[i], normal.z < 0);
}

static vec3 placed(const struct convex *convex, vec3 local) {
    return v3_add(convex->centre, mat3_mul(&convex->axes, local));
}

static void add_box(struct collector *collector, const struct convex *box) {
    static const double round[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    for (int face = 0; face < 6; face++) {
        vec3 corners[4];
        for (int i = 0; i < 4; i++) {
            double signs[3];
            signs[face % 3] = face < 3 ? -1 : 1;
            signs[(face + 1) % 3] = round[i][0];
            signs[(face + 2) % 3] = round[i][1];
            corners[i] = placed(box, v3_mul(box->half, v3(signs[0], signs[1], signs[2])));
        }
        add_face(collector, corners, 4);
    }
}

static void add_hull(struct collector *collector, const struct convex *convex) {
    const struct hull *hull = convex->hull;
    for (const struct hull_face *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        vec3 corners[HULL_POINTS_LIMIT];
        for (size_t i = 0; i < face->count; i++)
            corners[i] = placed(convex, v3_scale(hull->points[hull->loops[face->first + i]], convex->half.x));
        add_face(collector, corners, face->count);
    }
}

// Rings about z, from the bottom up: each is a radius and a height.
static void add_rings(struct collector *collector, const struct convex *convex, double (*rings)[2],
                      int count) {
    vec3 below[ROUND_SIDES], ring[ROUND_SIDES];
    for (int level = 0; level < count; level++) {
        double radius = rings[level][0] / cos(PI / ROUND_SIDES);
        for (int i = 0; i < ROUND_SIDES; i++) {
            double angle = 2 * PI * (i + 0.5) / ROUND_SIDES;
            ring[i] = placed(convex, v3(radius * cos(angle), radius * sin(angle), rings[level][1]));
        }
        if (level == 0 || level == count - 1)
            add_face(collector, ring, ROUND_SIDES);
        for (int i = 0; level > 0 && i < ROUND_SIDES; i++) {
            int next = (i + 1) % ROUND_SIDES;
            add_face(collector, (vec3[]){below[i], below[next], ring[next], ring[i]}, 4);
        }
        memcpy(below, ring, sizeof ring);
    }
}

static void add_capsule(struct collector *collector, struct convex capsule) {
    if (capsule.kind == CONVEX_SPHERE) {
        capsule.axes = mat3_from_quat(quat_identity());
        capsule.half.z = 0;
    }
    double rings[2 * CAP_RINGS][2], arc = PI / 2 / CAP_RINGS, radius = capsule.radius / cos(arc / 2);
    for (int i = 0; i < CAP_RINGS; i++) {
        double *top = rings[CAP_RINGS + i], *bottom = rings[CAP_RINGS - 1 - i];
        top[0] = bottom[0] = radius * cos((i + 0.5) * arc);
        top[1] = capsule.half.z + radius * sin((i + 0.5) * arc);
        bottom[1] = -top[1];
    }
    add_rings(collector, &capsule, rings, 2 * CAP_RINGS);
}

static bool add_part(void *context, const struct part *part) {
    struct collector *collector = context;
    struct facets *facets = collector->facets;
    const struct convex *convex = &part->convex;
    facets->cut |= facets->triangles.count + facets->planes.count >= TILE_TRIANGLES_LIMIT;
    if (facets->cut)
        return false;
    if (convex->kind == CONVEX_TRIANGLE) {
        add_triangle(facets, convex->corners[0], convex->corners[1], convex->corners[2], false);
        return true;
    }
    size_t first = facets->planes.count;
    vec3 half = convex->half;
    collector->centre = convex->centre;
    if (convex->kind == CONVEX_BOX)
        add_box(collector, convex);
    else if (convex->kind == CONVEX_HULL)
        add_hull(collector, convex);
    else if (convex->kind == CONVEX_CYLINDER)
        add_rings(collector, convex, (double[][2]){{half.x, -half.z}, {half.x, half.z}}, 2);
    else
        add_capsule(collector, *convex);
    array_push(&facets->volumes, (struct volume){convex_bounds(convex), first, facets->planes.count - first,
                                                 collector->medium, convex->centre, convex->axes});
    return true;
}

struct facets facets_of(const struct scenery *scenery) {
    struct facets facets = {0};
    ARRAY_EACH (piece, &scenery->pieces)
        shape_visit_parts(&piece->shape, piece->place, (struct party){0}, scenery->bounds, add_part,
                          &(struct collector){&facets, piece->medium});
    return facets;
}

void facets_free(struct facets *facets) {
    array_free(&facets->triangles);
    array_free(&facets->volumes);
    array_free(&facets->planes);
}

bool volume_span(const struct facets *facets, const struct volume *volume, double x, double y, double *bottom,
                 double *top) {
    *bottom = volume->bounds.min.z;
    *top = volume->bounds.max.z;
    for (size_t i = 0; i < volume->plane_count && *bottom < *top; i++) {
        const struct face_plane *plane = &facets->planes.items[volume->first_plane + i];
        double room = plane->offset - plane->normal.x * x - plane->normal.y * y;
        if (plane->normal.z > 1e-9)
            *top = min_of(*top, room / plane->normal.z);
        else if (plane->normal.z < -1e-9)
            *bottom = max_of(*bottom, room / plane->normal.z);
        else if (room < 0)
            return false;
    }
    return *bottom < *top;
}
