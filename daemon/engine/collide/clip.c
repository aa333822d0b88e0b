#include "daemon/engine/collide/clip.h"

#include "daemon/engine/collide/support_face.h"

// Each side of one polygon can add a corner to the other.
enum { CLIPPED_LIMIT = 2 * FACE_CORNERS_LIMIT, CANDIDATES_LIMIT = CLIPPED_LIMIT + HULL_POINTS_LIMIT + 1 };

// A polygon that faces the normal less than this (a cosine) is too steep to measure gaps against.
#define STEEPEST 0.3

// A point counts half as much once it is this many tolerances above the lowest.
#define HALVING_HEIGHT 4

// A hull's corners join in when they are within this many tolerances of the lowest.
#define CORNER_HEIGHT 40

struct candidate_points {
    int count;
    struct contact_point points[CANDIDATES_LIMIT];
};

// The polygon that the incident face is clipped to and measured against.
struct reference_face {
    const struct support_face *face;
    bool is_a;
    vec3 normal, centre_a;
    vec3 slope;   // Its dot product with a point's offset from the face is the gap along the normal.
    vec3 winding; // Its cross product with a side points inward.
};

// Manifold reduction: the deepest point, the one furthest from it, and the furthest on each side of their
// line.
static void reduce(const struct contact_point *points, int count, vec3 normal, double tolerance,
                   struct contact_set *set) {
    if (count <= CONTACT_SET_POINTS) {
        set->count = count;
        for (int i = 0; i < count; i++)
            set->points[i] = points[i];
        return;
    }
    // Of points that are equally deep, the first is the outermost.
    int first = 0, second = 0, left = -1, right = -1;
    double best = -INFINITY, lowest = INFINITY, weights[CANDIDATES_LIMIT];
    for (int i = 0; i < count; i++) {
        double score = 1e-3 * v3_length(points[i].arm) - points[i].gap;
        first = score > best ? i : first;
        best = max_of(score, best);
        lowest = min_of(lowest, points[i].gap);
    }
    best = 0;
    for (int i = 0; i < count; i++) {
        weights[i] = 1 / (HALVING_HEIGHT * tolerance + points[i].gap - lowest);
        double score = v3_length2(v3_sub(points[i].arm, points[first].arm)) * weights[i];
        second = score > best ? i : second;
        best = max_of(score, best);
    }
    vec3 sideways = v3_cross(normal, v3_sub(points[second].arm, points[first].arm));
    double most = 1e-6 * best, least = -most;
    for (int i = 0; i < count; i++) {
        double score = v3_dot(v3_sub(points[i].arm, points[first].arm), sideways) * weights[i];
        left = score > most ? i : left;
        right = score < least ? i : right;
        most = max_of(score, most);
        least = min_of(score, least);
    }
    const int chosen[CONTACT_SET_POINTS] = {first, best > 0 ? second : -1, left, right};
    set->count = 0;
    for (int i = 0; i < CONTACT_SET_POINTS; i++)
        if (chosen[i] >= 0)
            set->points[set->count++] = points[chosen[i]];
}

void contact_set_merge(struct contact_set *set, const struct contact_set *more, vec3 normal,
                       double tolerance) {
    struct contact_point points[2 * CONTACT_SET_POINTS];
    int count = 0;
    for (int i = 0; i < set->count; i++)
        points[count++] = set->points[i];
    for (int i = 0; i < more->count; i++) {
        int twin = 0;
        while (twin < set->count &&
               v3_length2(v3_sub(points[twin].arm, more->points[i].arm)) > tolerance * tolerance)
            twin++;
        if (twin >= set->count)
            points[count++] = more->points[i];
        else if (more->points[i].gap < points[twin].gap)
            points[twin] = more->points[i];
    }
    reduce(points, count, normal, tolerance, set);
}

static struct reference_face reference_of(const struct support_face *face, bool is_a, vec3 normal,
                                          vec3 centre_a) {
    vec3 area = v3_cross(v3_sub(face->corners[1], face->corners[0]),
                         v3_sub(face->corners[face->count / 2 + 1], face->corners[0]));
    vec3 slope = v3_scale(face->normal, 1 / fabs(v3_dot(face->normal, normal)));
    return (struct reference_face){face, is_a, normal, centre_a, slope, turned_towards(normal, area)};
}

static struct contact_point measure(const struct reference_face *reference, vec3 point) {
    double gap = v3_dot(v3_sub(point, reference->face->corners[0]), reference->slope);
    vec3 arm = v3_sub(point, reference->centre_a);
    return (struct contact_point){reference->is_a ? v3_add_scaled(arm, reference->normal, gap) : arm, gap};
}

// Keeps the part of a polygon or a segment that is on the inner side of a plane. Returns the new count, or
// -1 if all of it is, and `to` is then untouched.
static int clip_to_plane(const vec3 *from, int count, vec3 corner, vec3 inward, vec3 *to) {
    double heights[CLIPPED_LIMIT], lowest = INFINITY;
    for (int i = 0; i < count; i++) {
        heights[i] = v3_dot(v3_sub(from[i], corner), inward);
        lowest = min_of(lowest, heights[i]);
    }
    if (lowest >= 0)
        return -1;
    int kept = 0;
    for (int i = 0, last = count - 1; i < count && kept < CLIPPED_LIMIT - 1; last = i++) {
        if ((heights[i] >= 0) != (heights[last] >= 0) && (count > 2 || i > 0))
            to[kept++] = v3_lerp(from[last], from[i], heights[last] / (heights[last] - heights[i]));
        if (heights[i] >= 0)
            to[kept++] = from[i];
    }
    return kept;
}

// Sutherland-Hodgman, against the planes through the sides of the reference face.
static void clip(const struct reference_face *reference, const struct support_face *incident,
                 struct candidate_points *found) {
    vec3 buffers[2][CLIPPED_LIMIT];
    const struct support_face *face = reference->face;
    const vec3 *points = incident->corners;
    int count = incident->count, spare = 0;
    for (int i = 0, last = face->count - 1; i < face->count && count > 0; last = i++) {
        vec3 inward = v3_cross(reference->winding, v3_sub(face->corners[i], face->corners[last]));
        int kept = clip_to_plane(points, count, face->corners[last], inward, buffers[spare]);
        if (kept >= 0) {
            points = buffers[spare];
            count = kept;
            spare = !spare;
        }
    }
    for (int i = 0; i < count; i++)
        found->points[found->count++] = measure(reference, points[i]);
}

// A rounded hull has many corners close to the ground besides those of one face. Without them it would
// rock from face to face for ever.
static void add_low_corners(const struct reference_face *reference, const struct convex *convex,
                            const struct support_face *incident, double highest,
                            struct candidate_points *found) {
    vec3 slope = v3_scale(mat3_mul_transposed(&convex->axes, reference->slope), convex->half.x);
    vec3 outward = v3_scale(mat3_mul_transposed(&convex->axes, incident->normal), convex->half.x);
    double base = v3_dot(v3_sub(convex->centre, reference->face->corners[0]), reference->slope);
    double face_offset = v3_dot(v3_sub(incident->corners[0], convex->centre), incident->normal);
    for (size_t i = 0; i < convex->hull->point_count; i++) {
        vec3 local = convex->hull->points[i];
        if (base + v3_dot(local, slope) > highest || v3_dot(local, outward) > face_offset * (1 - 1e-6))
            continue;
        vec3 corner = v3_add_scaled(convex->centre, mat3_mul(&convex->axes, local), convex->half.x);
        if (polygon_covers(reference->face->corners, reference->face->count, reference->winding, corner))
            found->points[found->count++] = measure(reference, corner);
    }
}

// The side of a polygon that lies furthest along `direction`.
static void keep_leading_side(struct support_face *support, vec3 direction) {
    int best = 0;
    for (int i = 1; i < support->count; i++)
        if (v3_dot(v3_sub(support->corners[i], support->corners[best]), direction) > 0)
            best = i;
    vec3 before = support->corners[(best + support->count - 1) % support->count];
    vec3 after = support->corners[(best + 1) % support->count];
    support->corners[0] = support->corners[best];
    support->corners[1] = v3_dot(v3_sub(before, after), direction) > 0 ? before : after;
    support->count = 2;
}

// Segments that lie side by side touch along the stretch that they share.
static void clip_segments(const struct support_face *a, const struct support_face *b, vec3 normal,
                          vec3 centre_a, struct candidate_points *found) {
    vec3 along_a = v3_sub(a->corners[1], a->corners[0]), along_b = v3_sub(b->corners[1], b->corners[0]);
    double length2 = v3_length2(along_a), shared = v3_dot(along_a, along_b);
    if (shared * shared <= 0.995 * length2 * v3_length2(along_b))
        return;
    double start = v3_dot(v3_sub(b->corners[0], a->corners[0]), along_a) / length2;
    double end = start + shared / length2;
    double ends[2] = {max_of(min_of(start, end), 0), min_of(max_of(start, end), 1)};
    for (int i = 0; i < 2 && ends[0] < ends[1]; i++) {
        vec3 point = v3_add_scaled(a->corners[0], along_a, ends[i]);
        double gap = v3_dot(v3_sub(point, nearest_on_segment(b->corners[0], b->corners[1], point)), normal);
        found->points[found->count++] = (struct contact_point){v3_sub(point, centre_a), gap};
    }
}

// Also moves `nearest` onto a round side of a, where it must be exact for a to roll smoothly.
static void clip_faces(const struct convex *a, const struct convex *b, const struct separation *axis,
                       double tolerance, struct candidate_points *found, vec3 *nearest) {
    struct support_face side_a, side_b;
    vec3 normal = axis->normal;
    support_face_of(a, v3_neg(normal), tolerance, &side_a);
    support_face_of(b, normal, tolerance, &side_b);
    if (side_a.count == 2 && axis->has_point)
        *nearest = nearest_on_segment(side_a.corners[0], side_a.corners[1], *nearest);
    double facing_a = side_a.count > 2 ? -v3_dot(side_a.normal, normal) : 0;
    double facing_b = side_b.count > 2 ? v3_dot(side_b.normal, normal) : 0;
    if (max_of(facing_a, facing_b) < STEEPEST) {
        if (side_a.count > 2)
            keep_leading_side(&side_a, v3_neg(normal));
        if (side_b.count > 2)
            keep_leading_side(&side_b, normal);
        if (side_a.count == 2 && side_b.count == 2)
            clip_segments(&side_a, &side_b, normal, a->centre, found);
        return;
    }
    bool is_a = !axis->on_face && facing_a > facing_b;
    struct reference_face reference = reference_of(is_a ? &side_a : &side_b, is_a, normal, a->centre);
    const struct support_face *incident = is_a ? &side_b : &side_a;
    clip(&reference, incident, found);
    const struct convex *other = is_a ? b : a;
    if (other->kind == CONVEX_HULL)
        add_low_corners(&reference, other, incident, axis->distance + CORNER_HEIGHT * tolerance, found);
}

void clip_contacts(const struct convex *a, const struct convex *b, const struct separation *axis,
                   double tolerance, struct contact_set *set) {
    struct candidate_points found;
    found.count = 0;
    if (a->kind == CONVEX_SPHERE) {
        set->count = 1;
        set->points[0] = (struct contact_point){v3_scale(axis->normal, -a->radius), axis->distance};
        return;
    }
    vec3 nearest = axis->point;
    if (b->kind != CONVEX_SPHERE)
        clip_faces(a, b, axis, tolerance, &found, &nearest);
    if (axis->has_point) {
        double lowest = INFINITY;
        for (int i = 0; i < found.count; i++)
            lowest = min_of(lowest, found.points[i].gap);
        if (lowest > axis->distance + 2 * tolerance)
            found.points[found.count++] = (struct contact_point){v3_sub(nearest, a->centre), axis->distance};
    }
    reduce(found.points, found.count, axis->normal, tolerance, set);
}
