#include "daemon/engine/plan/local_geometry.h"

#include "daemon/engine/collide/support_face.h"
#include "daemon/engine/step/dynamics.h"

#define SAME_DIRECTION 0.99999 // The cosine.
#define SAME_OFFSET 0.002
#define FACE_OVERLAP 0.001 // So that no point falls between two faces.
#define HARD_HIT_SPEED 1.5
#define TOUCHING 0.01     // A contact with a wider gap holds nothing up.
#define SUPPORT_REACH 0.3 // How far a contact is taken to carry on along its plane.

struct geometry_search {
    struct local_geometry *near;
    const struct sim *sim;
    const struct body *body;
    vec3 centre;
};

static bool can_be_pushed(struct party party) {
    return party.type == HIT_OBJECT || party.type == HIT_PLAYER;
}

// A plane with what the contact takes from the other party, and no place yet.
static struct plane surface_of(const struct geometry_search *search, struct party party) {
    const struct body *body = search->body,
                      *other = party.handle ? sim_body(search->sim, party.handle) : NULL;
    return (struct plane){.velocity = other ? other->velocity : v3_splat(0),
                          .friction =
                              sqrt(max_of(0, body->friction * (other ? other->friction : MAP_FRICTION))),
                          .bounce = clamp(body->bounce * (other ? other->bounce : MAP_BOUNCE), 0, 2),
                          .yields = can_be_pushed(party),
                          .first_face = -1};
}

// Its index, or -1 if there is no room.
static int find_plane(struct geometry_search *search, struct plane surface, vec3 normal, vec3 point) {
    struct local_geometry *near = search->near;
    double height = v3_dot(normal, v3_sub(search->centre, point));
    for (int i = 0; i < near->plane_count; i++) {
        const struct plane *plane = &near->planes[i];
        if (v3_dot(plane->normal, normal) > SAME_DIRECTION && v3_equal(plane->velocity, surface.velocity) &&
            plane->yields == surface.yields &&
            fabs(plane_distance(plane, search->centre, 0) - height) < SAME_OFFSET)
            return i;
    }
    if (near->plane_count == NEAR_PLANES_LIMIT)
        return -1;
    surface.normal = normal;
    surface.across = v3_normalize(v3_cross(normal, fabs(normal.z) < 0.9 ? v3(0, 0, 1) : v3(1, 0, 0)));
    surface.offset = v3_dot(normal, point);
    near->planes[near->plane_count] = surface;
    return near->plane_count++;
}

static struct face *add_face(struct local_geometry *near, int plane) {
    struct face *face = &near->faces[near->face_count];
    face->next = near->planes[plane].first_face;
    near->planes[plane].first_face = near->face_count++;
    return face;
}

static void bound_rectangle(struct face *face, vec3 centre, vec3 across, double half_across, vec3 along,
                            double half_along) {
    for (int side = 0; side < 4; side++) {
        face->sides[side] = v3_scale(side < 2 ? across : along, side % 2 ? -1 : 1);
        face->limits[side] =
            v3_dot(face->sides[side], centre) + (side < 2 ? half_across : half_along) + FACE_OVERLAP;
    }
}

static uint64_t add_triangle(struct geometry_search *search, struct plane surface, const vec3 *corners) {
    vec3 normal = triangle_normal(corners);
    bool flipped = v3_dot(normal, v3_sub(search->centre, corners[0])) < 0;
    int plane = v3_length2(normal) > 0
                    ? find_plane(search, surface, flipped ? v3_neg(normal) : normal, corners[0])
                    : -1;
    if (plane < 0)
        return 0;
    struct face *face = add_face(search->near, plane);
    for (int side = 0; side < 3; side++) {
        face->sides[side] = v3_normalize(v3_cross(v3_sub(corners[(side + 1) % 3], corners[side]), normal));
        face->limits[side] = v3_dot(face->sides[side], corners[side]) + FACE_OVERLAP;
    }
    face->sides[3] = v3_splat(0);
    face->limits[3] = 1;
    return (uint64_t)1 << plane;
}

static uint64_t add_box(struct geometry_search *search, struct plane surface, const struct convex *box) {
    const vec3 axes[] = {box->axes.x, box->axes.y, box->axes.z};
    uint64_t planes = 0;
    for (int axis = 0; axis < 3; axis++) {
        double along = v3_dot(axes[axis], v3_sub(search->centre, box->centre));
        double half = v3_get(box->half, axis);
        vec3 normal = v3_scale(axes[axis], along < 0 ? -1 : 1);
        int plane = fabs(along) > half
                        ? find_plane(search, surface, normal, v3_add_scaled(box->centre, normal, half))
                        : -1;
        if (plane < 0)
            continue;
        int second = (axis + 1) % 3, third = (axis + 2) % 3;
        bound_rectangle(add_face(search->near, plane), box->centre, axes[second], v3_get(box->half, second),
                        axes[third], v3_get(box->half, third));
        planes |= (uint64_t)1 << plane;
    }
    return planes;
}

// Where an awake object will be is unknown, and a slow meeting shows no overlap worth a move.
static bool is_in_the_way(const struct geometry_search *search, const struct part *part) {
    const struct body *other = sim_body(search->sim, part->party.handle);
    if (!other || (other->kind == BODY_MOVING && other->awake))
        return false;
    vec3 towards = v3_normalize(v3_sub(part->convex.centre, search->centre));
    return v3_dot(v3_sub(search->body->velocity, other->velocity), towards) > HARD_HIT_SPEED;
}

static bool is_ignored(const struct geometry_search *search, struct party party) {
    const struct body *other = party.handle ? sim_body(search->sim, party.handle) : NULL;
    return other && (bodies_ignore(search->body, other) ||
                     sim_keeps_apart(search->sim, search->body->handle, other->handle));
}

static bool take_part(void *context, const struct part *part) {
    struct geometry_search *search = context;
    struct local_geometry *near = search->near;
    aabb bounds = convex_bounds(&part->convex);
    if (!aabb_overlaps(bounds, near->box) || is_ignored(search, part->party) ||
        (can_be_pushed(part->party) && !is_in_the_way(search, part)))
        return true;
    if (near->obstacle_count == NEAR_PARTS_LIMIT)
        return false;
    struct plane surface = surface_of(search, part->party);
    struct obstacle *obstacle = &near->obstacles[near->obstacle_count++];
    *obstacle = (struct obstacle){part->convex, bounds, surface.velocity};
    if (surface.yields)
        return true;
    if (part->convex.kind == CONVEX_TRIANGLE)
        obstacle->planes = add_triangle(search, surface, part->convex.corners);
    else if (part->convex.kind == CONVEX_BOX)
        obstacle->planes = add_box(search, surface, &part->convex);
    return true;
}

// Contacts stand in for all that has no flat face here: other bodies, round statics, edges and peaks.
static void take_contact(void *context, const struct sim_contact *contact) {
    struct geometry_search *search = context;
    struct local_geometry *near = search->near;
    if (contact->distance > TOUCHING || near->support_count == NEAR_SUPPORTS_LIMIT)
        return;
    // A neighbour that moves gives way when pushed, so only one that lies underneath is sure to hold.
    if (contact->other.type == HIT_OBJECT && contact->normal.z < 0.5)
        return;
    int plane = find_plane(search, surface_of(search, contact->other), contact->normal, contact->point);
    if (plane < 0)
        return;
    near->supports[near->support_count++] = contact->point;
    if (plane_covers(near, &near->planes[plane], contact->point, 0))
        return;
    vec3 normal = near->planes[plane].normal, across = near->planes[plane].across;
    bound_rectangle(add_face(near, plane), contact->point, across, SUPPORT_REACH, v3_cross(normal, across),
                    SUPPORT_REACH);
}

bool local_geometry_gather(struct local_geometry *near, const struct sim *sim, const struct body *body,
                           vec3 centre, aabb box, bool thorough) {
    struct geometry_search search = {near, sim, body, centre};
    near->box = box;
    near->obstacle_count = near->plane_count = near->face_count = near->support_count = 0;
    uint32_t mask = COLLIDE_MAP | COLLIDE_STATIC;
    if (body->kind == BODY_MOVING)
        mask = body->collisions &
               (mask | COLLIDE_VEHICLES | COLLIDE_ACTORS |
                (thorough && v3_length(body->velocity) > HARD_HIT_SPEED ? COLLIDE_OBJECTS | COLLIDE_PLAYERS
                                                                        : 0));
    bool complete = sim_visit_parts(sim, box, body->world, body->interior, mask, take_part, &search);
    if (body->kind == BODY_MOVING)
        sim_visit_contacts(sim, body->handle, take_contact, &search);
    return complete;
}

bool plane_covers(const struct local_geometry *near, const struct plane *plane, vec3 point, double time) {
    point = v3_add_scaled(point, plane->velocity, -time);
    for (int index = plane->first_face; index >= 0; index = near->faces[index].next) {
        const struct face *face = &near->faces[index];
        int side = 0;
        while (side < 4 && v3_dot(face->sides[side], point) <= face->limits[side])
            side++;
        if (side == 4)
            return true;
    }
    return false;
}

// A bit for each plane that the solid is in front of, or no deeper behind than `depth`.
static uint64_t planes_cleared(const struct local_geometry *near, const struct convex *solid, double time,
                               double depth) {
    uint64_t cleared = 0;
    for (int i = 0; i < near->plane_count; i++) {
        const struct plane *plane = &near->planes[i];
        if (plane_distance(plane, convex_support(solid, v3_neg(plane->normal)), time) - solid->radius >=
            -depth)
            cleared |= (uint64_t)1 << i;
    }
    return cleared;
}

static bool solid_overlaps(const struct local_geometry *near, const struct convex *solid, double time,
                           double depth) {
    uint64_t cleared = planes_cleared(near, solid, time, depth);
    for (int i = 0; i < near->obstacle_count; i++) {
        const struct obstacle *obstacle = &near->obstacles[i];
        if (obstacle->planes & cleared)
            continue;
        struct convex core = convex_shrunk(solid, depth);
        core = convex_moved(&core, v3_scale(obstacle->velocity, -time));
        if (aabb_overlaps(convex_bounds(&core), obstacle->bounds) && convex_overlap(&core, &obstacle->convex))
            return true;
    }
    return false;
}

bool local_geometry_overlaps(const struct local_geometry *near, const struct shape *shape, transform pose,
                             double time, double depth) {
    for (size_t i = 0; i < shape_part_count(shape); i++) {
        struct convex solid = shape_part_convex(shape, i, pose);
        if (solid_overlaps(near, &solid, time, depth))
            return true;
    }
    return false;
}
