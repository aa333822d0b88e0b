#include "daemon/engine/plan/tumbler.h"

enum { CONTACTS_LIMIT = 8, ITERATIONS = 3, RIM_CORNERS = 6 };

#define BEHIND_DEPTH 0.05 // A corner that is deeper has come round the edge of the face, not through it.
#define DEEPEST_LIFT 0.15
#define NEW_CORNER_DISTANCE 0.03
#define IMPACT_SPEED 0.3 // Slower than this, a corner is only being pressed on by gravity.
#define CONVERGED 0.002  // Metres a second.

static void add_corner(struct tumbler *tumbler, vec3 corner) {
    tumbler->corners[tumbler->corner_count++] = corner;
}

static void add_shape_corners(struct tumbler *tumbler, const struct shape *shape) {
    const struct shape_spec *spec = &shape->spec;
    vec3 half = v3_scale(spec->size, 0.5), axis = v3(spec->axis == 0, spec->axis == 1, spec->axis == 2);
    double length = v3_dot(half, axis), width = spec_width(spec) / 2;
    if (spec->kind == SHAPE_SPHERE) {
        tumbler->radius = half.x;
        add_corner(tumbler, v3_splat(0));
    } else if (spec->kind == SHAPE_CAPSULE) {
        tumbler->radius = width;
        add_corner(tumbler, v3_scale(axis, max_of(0, length - width)));
        add_corner(tumbler, v3_neg(tumbler->corners[0]));
    } else if (spec->kind == SHAPE_CYLINDER) {
        tumbler->rim_axis = axis;
        tumbler->rim_radius = width;
        tumbler->rim_half_height = length;
        tumbler->corner_count = RIM_CORNERS;
    } else if (spec->kind == SHAPE_HULL) {
        for (size_t i = 0; i < shape->hull->point_count; i++)
            add_corner(tumbler, shape->hull->points[i]);
    } else {
        for (int i = 0; i < 8; i++)
            add_corner(tumbler, v3_mul(half, v3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1)));
    }
}

// A face or an edge that lies on something gets a corner there.
static void add_support_corners(struct tumbler *tumbler, const struct surroundings *near) {
    for (int i = 0; i < near->support_count; i++) {
        vec3 corner = quat_unrotate(tumbler->rotation, v3_sub(near->supports[i], tumbler->centre));
        int known = 0;
        while (known < tumbler->corner_count && v3_length2(v3_sub(tumbler->corners[known], corner)) >
                                                    NEW_CORNER_DISTANCE * NEW_CORNER_DISTANCE)
            known++;
        if (known == tumbler->corner_count)
            add_corner(tumbler, corner);
    }
}

void tumbler_make(struct tumbler *tumbler, const struct body *body, const struct shape *shape,
                  const struct surroundings *near) {
    tumbler->centre = transform_point(transform_make(body->position, body->rotation), shape_centre(shape));
    tumbler->rotation = body->rotation;
    tumbler->velocity = body->velocity;
    tumbler->spin = body->spin;
    tumbler->planar = body->planar;
    tumbler->outer_radius = shape_outer_radius(shape);
    tumbler->radius = tumbler->rim_radius = 0;
    tumbler->corner_count = 0;
    add_shape_corners(tumbler, shape);
    if (tumbler->radius == 0 && tumbler->rim_radius == 0)
        add_support_corners(tumbler, near);

    mat3 inertia = shape_unit_inertia(shape);
    tumbler->inverse_inertia =
        body->kind == BODY_MOVING ? v3(1 / inertia.x.x, 1 / inertia.y.y, 1 / inertia.z.z) : v3_splat(0);
}

// Three on each rim, the first of them furthest along `down`.
static void place_rim_corners(struct tumbler *tumbler, vec3 down) {
    vec3 axis = tumbler->rim_axis, outward = v3_add_scaled(down, axis, -v3_dot(down, axis));
    outward = v3_length2(outward) > 1e-6 ? v3_normalize(outward) : v3(axis.z, axis.x, axis.y);
    outward = v3_scale(outward, tumbler->rim_radius);
    vec3 back = v3_scale(outward, -0.5), aside = v3_scale(v3_cross(axis, outward), sqrt(3) / 2);
    const vec3 rim[] = {outward, v3_add(back, aside), v3_sub(back, aside)};
    for (int i = 0; i < RIM_CORNERS; i++)
        tumbler->corners[i] = v3_add_scaled(rim[i % 3], axis, tumbler->rim_half_height * (i < 3 ? 1 : -1));
}

// One direction in which a contact can push.
struct row {
    vec3 direction, lever, twist; // `twist` is the spin that a unit of impulse gives.
    double mass, target, impulse;
};

struct contact {
    const struct plane *plane;
    vec3 arm;
    struct row push, rubs[2];
    bool rubs_made; // Most contacts never push, and so need none.
    double gap, closing;
    double rebound; // The speed at which it leaves after this step; 0 if it does not bounce.
};

struct contacts {
    struct contact items[CONTACTS_LIMIT];
    int count;
    mat3 axes;
};

static double row_speed(const struct tumbler *tumbler, const struct row *row) {
    return v3_dot(row->direction, tumbler->velocity) + v3_dot(row->lever, tumbler->spin);
}

static void row_make(struct row *row, const struct tumbler *tumbler, const mat3 *axes, vec3 arm,
                     vec3 direction, vec3 surface_velocity) {
    row->lever = v3_cross(arm, direction);
    row->twist = mat3_mul(axes, v3_mul(tumbler->inverse_inertia, mat3_mul_transposed(axes, row->lever)));
    row->target = v3_dot(direction, surface_velocity);
    row->direction = tumbler->planar ? v3(direction.x, direction.y, 0) : direction;
    double yield = v3_length2(row->direction) + v3_dot(row->lever, row->twist);
    row->mass = yield > 1e-6 ? 1 / yield : 0;
    row->impulse = 0;
}

// Gives the size of the change.
static double row_set(struct tumbler *tumbler, struct row *row, double impulse) {
    double change = impulse - row->impulse;
    row->impulse = impulse;
    tumbler->velocity = v3_add_scaled(tumbler->velocity, row->direction, change);
    tumbler->spin = v3_add_scaled(tumbler->spin, row->twist, change);
    return fabs(change);
}

static double row_wanted(const struct tumbler *tumbler, const struct row *row) {
    return row->impulse + (row->target - row_speed(tumbler, row)) * row->mass;
}

// With no room left, it takes the place of the contact with the widest gap.
static struct contact *contact_seat(struct contacts *contacts, double gap) {
    if (contacts->count < CONTACTS_LIMIT)
        return &contacts->items[contacts->count++];
    struct contact *widest = contacts->items;
    for (int i = 1; i < CONTACTS_LIMIT; i++)
        widest = contacts->items[i].gap > widest->gap ? &contacts->items[i] : widest;
    return widest->gap > gap ? widest : NULL;
}

static void find_contacts(struct contacts *contacts, struct tumbler *tumbler, const struct surroundings *near,
                          const struct plane *plane, double time, double interval, double bounce_speed) {
    const mat3 *axes = &contacts->axes;
    vec3 normal = plane->normal, up = mat3_mul_transposed(axes, normal);
    double height = plane_distance(plane, tumbler->centre, time) - tumbler->radius;
    double rise = v3_dot(normal, v3_sub(tumbler->velocity, plane->velocity));
    vec3 swing = mat3_mul_transposed(axes, v3_cross(normal, tumbler->spin)); // Times a corner: its rise.
    // An impact on one corner can drive another down as fast.
    double margin = 0.002 + max_of(0, -rise) * interval;
    if (tumbler->rim_radius > 0)
        place_rim_corners(tumbler, v3_neg(up));

    for (int i = 0; i < tumbler->corner_count; i++) {
        double gap = height + v3_dot(up, tumbler->corners[i]);
        double closing = -rise - v3_dot(swing, tumbler->corners[i]);
        if (gap > max_of(margin, closing * interval) || gap < -BEHIND_DEPTH)
            continue;
        vec3 arm = v3_add_scaled(mat3_mul(axes, tumbler->corners[i]), normal, -tumbler->radius);
        vec3 velocity = v3_sub(v3_add(tumbler->velocity, v3_cross(tumbler->spin, arm)), plane->velocity);
        double until = closing > 0 ? clamp(gap / closing, 0, interval) : 0;
        if (!plane_covers(near, plane, v3_add_scaled(v3_add(tumbler->centre, arm), velocity, until), time))
            continue;
        struct contact *contact = contact_seat(contacts, gap);
        if (!contact)
            continue;
        row_make(&contact->push, tumbler, axes, arm, normal, plane->velocity);
        contact->plane = plane;
        contact->arm = arm;
        contact->rubs_made = false;
        contact->gap = max_of(gap, 0);
        contact->closing = closing;
        contact->push.target -= contact->gap / interval;
        contact->rebound = closing > max_of(bounce_speed, IMPACT_SPEED) && closing * interval > gap
                               ? closing * plane->bounce
                               : 0;
    }
}

static void make_rubs(struct contact *contact, const struct tumbler *tumbler, const mat3 *axes) {
    const struct plane *plane = contact->plane;
    row_make(&contact->rubs[0], tumbler, axes, contact->arm, plane->across, plane->velocity);
    row_make(&contact->rubs[1], tumbler, axes, contact->arm, v3_cross(plane->normal, plane->across),
             plane->velocity);
    contact->rubs_made = true;
}

static void solve(struct tumbler *tumbler, struct contacts *contacts) {
    double change = INFINITY;
    for (int iteration = 0; iteration < ITERATIONS && change > CONVERGED; iteration++) {
        change = 0;
        for (int i = 0; i < contacts->count; i++) {
            struct row *push = &contacts->items[i].push;
            change += row_set(tumbler, push, max_of(0, row_wanted(tumbler, push)));
        }
        for (int i = 0; i < contacts->count; i++) {
            struct contact *contact = &contacts->items[i];
            struct row *rubs = contact->rubs;
            if (!contact->rubs_made && contact->push.impulse == 0)
                continue;
            if (!contact->rubs_made)
                make_rubs(contact, tumbler, &contacts->axes);
            // One mass for both keeps the force against the sliding.
            double mass = min_of(rubs[0].mass, rubs[1].mass),
                   limit = contact->plane->friction * contact->push.impulse;
            double first = rubs[0].impulse + (rubs[0].target - row_speed(tumbler, &rubs[0])) * mass;
            double second = rubs[1].impulse + (rubs[1].target - row_speed(tumbler, &rubs[1])) * mass;
            double size2 = first * first + second * second;
            double scale = size2 > limit * limit ? limit / sqrt(size2) : 1;
            change += row_set(tumbler, &rubs[0], first * scale) + row_set(tumbler, &rubs[1], second * scale);
        }
    }
}

struct tumbler_touch tumbler_collide(struct tumbler *tumbler, const struct surroundings *near, double time,
                                     double interval, double bounce_speed) {
    struct contacts contacts;
    contacts.count = 0;
    bool have_axes = false;
    for (int i = 0; i < near->plane_count; i++) {
        const struct plane *plane = &near->planes[i];
        double closing = v3_dot(plane->normal, v3_sub(plane->velocity, tumbler->velocity));
        if (plane_distance(plane, tumbler->centre, time) >
            tumbler->outer_radius + max_of(0, closing) * interval)
            continue;
        if (!have_axes)
            contacts.axes = mat3_from_quat(tumbler->rotation);
        have_axes = true;
        find_contacts(&contacts, tumbler, near, plane, time, interval, bounce_speed);
    }
    vec3 before = tumbler->velocity;
    if (contacts.count > 0)
        solve(tumbler, &contacts);
    struct tumbler_touch touch = {.share = 1, .travel = tumbler->velocity, .turning = tumbler->spin};

    for (int i = 0; i < contacts.count; i++) {
        struct contact *contact = &contacts.items[i];
        if (contact->push.impulse <= 0)
            continue;
        touch.touching = true;
        if (contact->closing > IMPACT_SPEED)
            touch.share = min_of(touch.share, contact->gap / (contact->closing * interval));
        if (contact->rebound > 0) {
            contact->push.target += contact->gap / interval + contact->rebound;
            touch.bounces = true;
        }
    }
    if (touch.bounces)
        solve(tumbler, &contacts);
    touch.jolt = touch.touching ? v3_distance(before, tumbler->velocity) : 0;
    return touch;
}

static vec3 lowest_corner(struct tumbler *tumbler, vec3 up) {
    if (tumbler->rim_radius > 0)
        place_rim_corners(tumbler, v3_neg(up));
    int lowest = 0;
    double lowest_height = INFINITY;
    for (int corner = 0; corner < tumbler->corner_count; corner++) {
        double height = v3_dot(up, tumbler->corners[corner]);
        lowest = height < lowest_height ? corner : lowest;
        lowest_height = min_of(height, lowest_height);
    }
    return tumbler->corners[lowest];
}

// Gives the planes that it is left deeper behind than `depth`.
static uint64_t lift_once(struct tumbler *tumbler, const struct surroundings *near, double time, double depth,
                          double deepest_lift) {
    uint64_t entered = 0;
    for (int i = 0; i < near->plane_count; i++) {
        const struct plane *plane = &near->planes[i];
        double height = plane_distance(plane, tumbler->centre, time);
        if (plane->yields || height + depth / 2 >= tumbler->outer_radius)
            continue;
        vec3 up = quat_unrotate(tumbler->rotation, plane->normal), corner = lowest_corner(tumbler, up);
        double sunk = tumbler->radius - height - v3_dot(up, corner);
        if (sunk <= depth / 2)
            continue;
        if (sunk < deepest_lift && height > 0 && !(tumbler->planar && fabs(plane->normal.z) > 0.5) &&
            plane_covers(near, plane, v3_add(tumbler->centre, quat_rotate(tumbler->rotation, corner)), time))
            tumbler->centre = v3_add_scaled(tumbler->centre, plane->normal, sunk - depth / 2);
        else if (sunk > depth)
            entered |= (uint64_t)1 << i;
    }
    return entered;
}

uint64_t tumbler_lift(struct tumbler *tumbler, const struct surroundings *near, double time, double depth) {
    vec3 before = tumbler->centre;
    uint64_t entered = lift_once(tumbler, near, time, depth, DEEPEST_LIFT);
    // Out of one face may be into another.
    return ~(v3_equal(before, tumbler->centre) ? entered : lift_once(tumbler, near, time, depth, 0));
}
