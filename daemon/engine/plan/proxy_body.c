#include "daemon/engine/plan/proxy_body.h"

#include "daemon/engine/joint/mat3.h"

enum { CONTACTS_LIMIT = 8, ITERATIONS = 3, RIM_CORNERS = 6 };

#define BEHIND_DEPTH 0.05 // A corner that is deeper has come round the edge of the face, not through it.
#define DEEPEST_LIFT 0.15
#define NEW_CORNER_DISTANCE 0.03
#define CONVERGED 0.002 // Metres a second.

static void add_corner(struct proxy_body *proxy, vec3 corner) {
    proxy->corners[proxy->corner_count++] = corner;
}

static void add_shape_corners(struct proxy_body *proxy, const struct shape *shape) {
    const struct shape_spec *spec = &shape->spec;
    vec3 half = v3_scale(spec->size, 0.5), axis = v3(spec->axis == 0, spec->axis == 1, spec->axis == 2);
    double length = v3_dot(half, axis), width = spec_width(spec) / 2;
    if (spec->kind == SHAPE_SPHERE) {
        proxy->radius = half.x;
        add_corner(proxy, v3_splat(0));
    } else if (spec->kind == SHAPE_CAPSULE) {
        proxy->radius = width;
        add_corner(proxy, v3_scale(axis, max_of(0, length - width)));
        add_corner(proxy, v3_neg(proxy->corners[0]));
    } else if (spec->kind == SHAPE_CYLINDER) {
        proxy->rim_axis = axis;
        proxy->rim_radius = width;
        proxy->rim_half_height = length;
        proxy->corner_count = RIM_CORNERS;
    } else if (spec->kind == SHAPE_HULL) {
        for (size_t i = 0; i < shape->hull->point_count; i++)
            add_corner(proxy, shape->hull->points[i]);
    } else if (shape->compound && shape->compound->wrap) {
        const struct hull *wrap = shape->compound->wrap;
        for (size_t i = 0; i < wrap->point_count; i++)
            add_corner(proxy, v3_add(wrap->points[i], v3_sub(wrap->centre, shape->compound->centre)));
    } else {
        for (int i = 0; i < 8; i++)
            add_corner(proxy, v3_mul(half, v3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1)));
    }
}

// A face or an edge that lies on something gets a corner there.
static void add_support_corners(struct proxy_body *proxy, const struct local_geometry *near) {
    for (int i = 0; i < near->support_count; i++) {
        vec3 corner = quat_unrotate(proxy->rotation, v3_sub(near->supports[i], proxy->centre));
        int known = 0;
        while (known < proxy->corner_count &&
               v3_length2(v3_sub(proxy->corners[known], corner)) > NEW_CORNER_DISTANCE * NEW_CORNER_DISTANCE)
            known++;
        if (known == proxy->corner_count)
            add_corner(proxy, corner);
    }
}

void proxy_make(struct proxy_body *proxy, const struct body *body, const struct shape *shape,
                const struct local_geometry *near) {
    proxy->centre = transform_point(transform_make(body->position, body->rotation), shape_centre(shape));
    proxy->rotation = body->rotation;
    proxy->velocity = body->velocity;
    proxy->spin = body->spin;
    proxy->planar = body->planar;
    proxy->outer_radius = shape_outer_radius(shape);
    proxy->radius = proxy->rim_radius = 0;
    proxy->corner_count = 0;
    add_shape_corners(proxy, shape);
    if (proxy->radius == 0 && proxy->rim_radius == 0)
        add_support_corners(proxy, near);

    mat3 inertia = shape_unit_inertia(shape);
    proxy->inverse_inertia =
        body->kind == BODY_MOVING ? v3(1 / inertia.x.x, 1 / inertia.y.y, 1 / inertia.z.z) : v3_splat(0);
}

// Three on each rim, the first of them furthest along `down`.
static void place_rim_corners(struct proxy_body *proxy, vec3 down) {
    vec3 axis = proxy->rim_axis, outward = v3_add_scaled(down, axis, -v3_dot(down, axis));
    outward = v3_length2(outward) > 1e-6 ? v3_normalize(outward) : v3(axis.z, axis.x, axis.y);
    outward = v3_scale(outward, proxy->rim_radius);
    vec3 back = v3_scale(outward, -0.5), aside = v3_scale(v3_cross(axis, outward), sqrt(3) / 2);
    const vec3 rim[] = {outward, v3_add(back, aside), v3_sub(back, aside)};
    for (int i = 0; i < RIM_CORNERS; i++)
        proxy->corners[i] = v3_add_scaled(rim[i % 3], axis, proxy->rim_half_height * (i < 3 ? 1 : -1));
}

// One direction in which a contact can push.
struct proxy_row {
    vec3 direction, jacobian, response; // The angular Jacobian, and the inverse inertia times it.
    double effective_mass, target, impulse;
};

struct proxy_contact {
    const struct plane *plane;
    vec3 arm;
    struct proxy_row normal_row, friction[2];
    bool has_friction; // Most contacts never push, and so need none.
    double gap, closing;
    bool is_impact;
    double rebound; // The speed at which it leaves after this step; 0 if it does not bounce.
};

struct proxy_contacts {
    struct proxy_contact items[CONTACTS_LIMIT];
    int count;
    mat3 axes;
    mat3 inverse_inertia; // About the world's axes.
};

static inline void row_make(struct proxy_row *row, const struct proxy_body *proxy,
                            const mat3 *inverse_inertia, vec3 arm, vec3 direction, vec3 surface_velocity) {
    row->jacobian = v3_cross(arm, direction);
    row->response = mat3_mul(inverse_inertia, row->jacobian);
    row->target = v3_dot(direction, surface_velocity);
    row->direction = proxy->planar ? v3(direction.x, direction.y, 0) : direction;
    double inverse_mass = v3_length2(row->direction) + v3_dot(row->jacobian, row->response);
    row->effective_mass = inverse_mass > 1e-6 ? 1 / inverse_mass : 0;
    row->impulse = 0;
}

static mat3 world_inverse_inertia(const struct proxy_body *proxy, const mat3 *axes) {
    mat3 own = mat3_diagonal(proxy->inverse_inertia);
    return own.x.x == own.y.y && own.y.y == own.z.z ? own : in_world_axes(&own, axes);
}

// Gives the size of the change.
static double row_set(struct proxy_body *proxy, struct proxy_row *row, double impulse) {
    double change = impulse - row->impulse;
    row->impulse = impulse;
    proxy->velocity = v3_add_scaled(proxy->velocity, row->direction, change);
    proxy->spin = v3_add_scaled(proxy->spin, row->response, change);
    return fabs(change);
}

// The impulse that would bring the row to its target.
static double row_wanted(const struct proxy_body *proxy, const struct proxy_row *row, double effective_mass) {
    double velocity = v3_dot(row->direction, proxy->velocity) + v3_dot(row->jacobian, proxy->spin);
    return row->impulse + (row->target - velocity) * effective_mass;
}

// With no room left, it takes the place of the contact with the widest gap.
static struct proxy_contact *contact_slot(struct proxy_contacts *contacts, double gap) {
    if (contacts->count < CONTACTS_LIMIT)
        return &contacts->items[contacts->count++];
    struct proxy_contact *widest = contacts->items;
    for (int i = 1; i < CONTACTS_LIMIT; i++)
        widest = contacts->items[i].gap > widest->gap ? &contacts->items[i] : widest;
    return widest->gap > gap ? widest : NULL;
}

static void find_contacts(struct proxy_contacts *contacts, struct proxy_body *proxy,
                          const struct local_geometry *near, const struct plane *plane,
                          const struct proxy_step *step) {
    double time = step->time, interval = step->seconds;
    const mat3 *axes = &contacts->axes;
    vec3 normal = plane->normal, up = mat3_mul_transposed(axes, normal);
    double height = plane_distance(plane, proxy->centre, time) - proxy->radius;
    double rise = v3_dot(normal, v3_sub(proxy->velocity, plane->velocity));
    vec3 lift = mat3_mul_transposed(
        axes,
        v3_cross(normal, proxy->spin)); // Its dot product with a corner is how fast the spin lifts that.
    // An impact on one corner can drive another down as fast.
    double margin = 0.002 + max_of(0, -rise) * interval;
    if (proxy->rim_radius > 0)
        place_rim_corners(proxy, v3_neg(up));

    for (int i = 0; i < proxy->corner_count; i++) {
        double gap = height + v3_dot(up, proxy->corners[i]);
        double closing = -rise - v3_dot(lift, proxy->corners[i]);
        if (gap > max_of(margin, closing * interval) || gap < -BEHIND_DEPTH)
            continue;
        vec3 arm = v3_add_scaled(mat3_mul(axes, proxy->corners[i]), normal, -proxy->radius);
        vec3 velocity = v3_sub(v3_add(proxy->velocity, v3_cross(proxy->spin, arm)), plane->velocity);
        double until = closing > 0 ? clamp(gap / closing, 0, interval) : 0;
        if (!plane_covers(near, plane, v3_add_scaled(v3_add(proxy->centre, arm), velocity, until), time))
            continue;
        struct proxy_contact *contact = contact_slot(contacts, gap);
        if (!contact)
            continue;
        if (contact == contacts->items)
            contacts->inverse_inertia = world_inverse_inertia(proxy, axes);
        row_make(&contact->normal_row, proxy, &contacts->inverse_inertia, arm, normal, plane->velocity);
        contact->plane = plane;
        contact->arm = arm;
        contact->has_friction = false;
        contact->gap = max_of(gap, 0);
        contact->closing = closing;
        contact->normal_row.target -= contact->gap / interval;
        contact->is_impact = closing > step->impact_speed + max_of(0, -v3_dot(normal, step->pressing));
        contact->rebound = contact->is_impact && closing > step->bounce_speed && closing * interval > gap
                               ? closing * plane->bounce
                               : 0;
    }
}

static void make_friction_rows(struct proxy_contact *contact, const struct proxy_body *proxy,
                               const mat3 *inverse_inertia) {
    const struct plane *plane = contact->plane;
    row_make(&contact->friction[0], proxy, inverse_inertia, contact->arm, plane->across, plane->velocity);
    row_make(&contact->friction[1], proxy, inverse_inertia, contact->arm,
             v3_cross(plane->normal, plane->across), plane->velocity);
    contact->has_friction = true;
}

static void solve(struct proxy_body *proxy, struct proxy_contacts *contacts) {
    double change = INFINITY;
    for (int iteration = 0; iteration < ITERATIONS && change > CONVERGED; iteration++) {
        change = 0;
        for (int i = 0; i < contacts->count; i++) {
            struct proxy_row *normal_row = &contacts->items[i].normal_row;
            change += row_set(proxy, normal_row,
                              max_of(0, row_wanted(proxy, normal_row, normal_row->effective_mass)));
        }
        for (int i = 0; i < contacts->count; i++) {
            struct proxy_contact *contact = &contacts->items[i];
            struct proxy_row *friction = contact->friction;
            if (!contact->has_friction && contact->normal_row.impulse == 0)
                continue;
            if (!contact->has_friction)
                make_friction_rows(contact, proxy, &contacts->inverse_inertia);
            // One effective mass for both directions keeps friction opposed to the slide.
            double effective_mass = min_of(friction[0].effective_mass, friction[1].effective_mass),
                   limit = contact->plane->friction * contact->normal_row.impulse;
            double first = row_wanted(proxy, &friction[0], effective_mass);
            double second = row_wanted(proxy, &friction[1], effective_mass);
            double size2 = first * first + second * second;
            double scale = size2 > limit * limit ? limit / sqrt(size2) : 1;
            change +=
                row_set(proxy, &friction[0], first * scale) + row_set(proxy, &friction[1], second * scale);
        }
    }
}

struct proxy_response proxy_collide(struct proxy_body *proxy, const struct local_geometry *near,
                                    const struct proxy_step *step) {
    double time = step->time, interval = step->seconds;
    struct proxy_contacts contacts;
    contacts.count = 0;
    bool have_axes = false;
    for (int i = 0; i < near->plane_count; i++) {
        const struct plane *plane = &near->planes[i];
        double closing = v3_dot(plane->normal, v3_sub(plane->velocity, proxy->velocity));
        if (plane_distance(plane, proxy->centre, time) > proxy->outer_radius + max_of(0, closing) * interval)
            continue;
        if (!have_axes)
            contacts.axes = mat3_from_quat(proxy->rotation);
        have_axes = true;
        find_contacts(&contacts, proxy, near, plane, step);
    }
    vec3 before = proxy->velocity;
    if (contacts.count > 0)
        solve(proxy, &contacts);
    struct proxy_response response = {have_axes, .share = 1, .travel = proxy->velocity,
                                      .turning = proxy->spin};

    for (int i = 0; i < contacts.count; i++) {
        struct proxy_contact *contact = &contacts.items[i];
        if (contact->normal_row.impulse <= 0)
            continue;
        response.touching = true;
        if (contact->is_impact) {
            response.strikes = true;
            response.share = min_of(response.share, contact->gap / (contact->closing * interval));
        }
        if (contact->rebound > 0) {
            contact->normal_row.target += contact->gap / interval + contact->rebound;
            response.bounces = true;
        }
    }
    if (response.bounces)
        solve(proxy, &contacts);
    response.velocity_change = response.touching ? v3_distance(before, proxy->velocity) : 0;
    return response;
}

static vec3 lowest_corner(struct proxy_body *proxy, vec3 up) {
    if (proxy->rim_radius > 0)
        place_rim_corners(proxy, v3_neg(up));
    return proxy->corners[furthest_point(proxy->corners, (size_t)proxy->corner_count, v3_neg(up))];
}

// Gives the planes that it is left deeper behind than `depth`.
static uint64_t lift_once(struct proxy_body *proxy, const struct local_geometry *near, double time,
                          double depth, double deepest_lift) {
    uint64_t entered = 0;
    for (int i = 0; i < near->plane_count; i++) {
        const struct plane *plane = &near->planes[i];
        double height = plane_distance(plane, proxy->centre, time);
        if (plane->yields || height + depth / 2 >= proxy->outer_radius)
            continue;
        vec3 up = quat_unrotate(proxy->rotation, plane->normal), corner = lowest_corner(proxy, up);
        double sunk = proxy->radius - height - v3_dot(up, corner);
        if (sunk <= depth / 2)
            continue;
        if (sunk < deepest_lift && height > 0 && !(proxy->planar && fabs(plane->normal.z) > 0.5) &&
            plane_covers(near, plane, v3_add(proxy->centre, quat_rotate(proxy->rotation, corner)), time))
            proxy->centre = v3_add_scaled(proxy->centre, plane->normal, sunk - depth / 2);
        else if (sunk > depth)
            entered |= (uint64_t)1 << i;
    }
    return entered;
}

uint64_t proxy_depenetrate(struct proxy_body *proxy, const struct local_geometry *near, double time,
                           double depth) {
    vec3 before = proxy->centre;
    uint64_t entered = lift_once(proxy, near, time, depth, DEEPEST_LIFT);
    // Out of one face may be into another.
    return ~(v3_equal(before, proxy->centre) ? entered : lift_once(proxy, near, time, depth, 0));
}
