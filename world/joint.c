#include "world/joint.h"

#include "protocol/schema.h"
#include "world/checks.h"

// Whole degrees, as floats and then in radians, may come to a little more than a turn.
#define FULL_TURN (2 * PI * (1 + 1e-6))

// 2,700 degrees a second, of which SPIN_LIMIT falls just short.
#define MOTOR_SPIN_LIMIT (7.5 * FULL_TURN)

enum {
    ANY_JOINT = JOINT_SETTING_BIT(JOINT_SET_BREAK_FORCE) | JOINT_SETTING_BIT(JOINT_SET_COLLIDE),
    LIMITED = JOINT_SETTING_BIT(JOINT_SET_LIMITS) | JOINT_SETTING_BIT(JOINT_SET_NO_LIMITS),
    DRIVEN = JOINT_SETTING_BIT(JOINT_SET_MOTOR) | JOINT_SETTING_BIT(JOINT_SET_SPRING),
    OBJECTS = KIND_BIT(BODY_MOVING) | KIND_BIT(BODY_STATIC),
};

#define JOINT_ROWS(ROW)                                                       \
    ROW(JOINT_BALL, ANY_JOINT | LIMITED, OBJECTS, .turns = true)              \
    ROW(JOINT_HINGE, ANY_JOINT | LIMITED | DRIVEN, OBJECTS, .turns = true)    \
    ROW(JOINT_ROPE, ANY_JOINT | DRIVEN | JOINT_SETTING_BIT(JOINT_SET_LENGTH), \
        OBJECTS | KIND_BIT(BODY_VEHICLE))                                     \
    ROW(JOINT_SLIDER, ANY_JOINT | LIMITED | DRIVEN, OBJECTS)                  \
    ROW(JOINT_WELD, ANY_JOINT, OBJECTS)
TRAITS_COMPLETE(JOINT_ROWS, joint_kind_count);

const struct joint_traits *joint_traits(enum joint_kind kind) {
    static const struct joint_traits table[joint_kind_count + 1] = {JOINT_ROWS(TRAITS_ROW)};
    return &table[CHOICE_IS_KNOWN(joint_kind, kind) ? (int)kind : joint_kind_count];
}

// A rotation that takes z to the axis. Each half of the sphere has the form that is exact in it.
static quat frame_along(vec3 axis) {
    vec3 size = v3_abs(axis);
    double largest = max_of(size.x, max_of(size.y, size.z));
    vec3 z = v3_normalize(v3(axis.x / largest, axis.y / largest, axis.z / largest));
    return quat_normalize(z.z >= 0 ? quat_make(-z.y, z.x, 0, 1 + z.z) : quat_make(1 - z.z, 0, z.x, -z.y));
}

struct joint joint_between(enum joint_kind kind, const struct body *a, const struct body *b, vec3 point_a,
                           vec3 point_b, vec3 axis) {
    transform place_a = joint_end_place(a), place_b = joint_end_place(b);
    quat frame = frame_along(axis);
    return (struct joint){
        .kind = kind,
        .a = a->handle,
        .b = b ? b->handle : 0,
        .anchor_a = transform_unpoint(place_a, point_a),
        .frame_a = quat_normalize(quat_mul(quat_conjugate(place_a.rotation), frame)),
        .anchor_b = transform_unpoint(place_b, point_b),
        .frame_b = quat_normalize(quat_mul(quat_conjugate(place_b.rotation), frame)),
        .length = kind == JOINT_ROPE ? v3_distance(point_a, point_b) : 0,
    };
}

bool joint_fits(enum joint_kind kind, const struct body *a, const struct body *b) {
    return a->kind == BODY_MOVING && (!b || joint_traits(kind)->ends & KIND_BIT(b->kind));
}

static const char *kind_name(const struct joint *joint) {
    return choice_label(joint_kind_choice(), joint->kind);
}

static bool suits(const struct joint *joint, enum joint_setting setting, struct error *error) {
    return joint_traits(joint->kind)->settings & JOINT_SETTING_BIT(setting) ||
           fail(error, "a %s joint has no %s", kind_name(joint),
                choice_label(joint_setting_choice(),
                             setting == JOINT_SET_NO_LIMITS ? JOINT_SET_LIMITS : setting));
}

static bool check_limits(const struct joint *joint, double reach, struct error *error) {
    if (!check_number(joint->low, -reach, reach, "the low limit", error) ||
        !check_number(joint->high, -reach, reach, "the high limit", error))
        return false;
    if (!joint->limited)
        return true;
    if (joint->low > joint->high)
        return fail(error, "the low limit is above the high one");
    if (joint->kind == JOINT_BALL && (joint->low != 0 || joint->high > FULL_TURN / 2))
        return fail(error, "a ball joint's limits are 0 and at most half a turn");
    if (joint->kind == JOINT_HINGE && joint->high - joint->low > FULL_TURN)
        return fail(error, "a hinge's limits are more than a turn apart");
    return suits(joint, JOINT_SET_LIMITS, error);
}

static bool check_settings(const struct joint *joint, struct error *error) {
    bool turns = joint_traits(joint->kind)->turns;
    double reach = turns ? FULL_TURN : SIZE_LIMIT, speed = turns ? MOTOR_SPIN_LIMIT : SPEED_LIMIT;
    return check_limits(joint, reach, error) &&
           check_number(joint->length, 0, SIZE_LIMIT, "the length", error) &&
           check_number(joint->motor_speed, -speed, speed, "the motor's speed", error) &&
           check_number(joint->motor_force, 0, NUMBER_LIMIT, "the motor's force", error) &&
           check_number(joint->spring_frequency, 0, SPRING_FREQUENCY_LIMIT, "the spring's frequency",
                        error) &&
           check_number(joint->spring_damping, 0, SPRING_DAMPING_LIMIT, "the spring's damping", error) &&
           check_number(joint->spring_rest, -reach, reach, "the spring's rest position", error) &&
           check_number(joint->break_force, 0, NUMBER_LIMIT, "the break force", error) &&
           (joint->motor_force == 0 || suits(joint, JOINT_SET_MOTOR, error)) &&
           (joint->spring_frequency == 0 || suits(joint, JOINT_SET_SPRING, error));
}

static bool check_anchor(vec3 anchor, uint64_t body, struct error *error) {
    double reach = body ? SIZE_LIMIT : COORDINATE_LIMIT;
    return check_vector(anchor, -reach, reach, body ? "the anchor's distance from its body" : "the anchor",
                        error);
}

bool joint_check(struct joint *joint, struct error *error) {
    if (joint->handle == 0 || joint->a == 0)
        return fail(error, "handle is 0");
    if (!CHOICE_IS_KNOWN(joint_kind, joint->kind))
        return fail(error, "joint kind %u is unknown", joint->kind);
    if (joint->a == joint->b)
        return fail(error, "a body cannot be joined to itself");
    joint->gone = false;
    return check_anchor(joint->anchor_a, joint->a, error) && check_anchor(joint->anchor_b, joint->b, error) &&
           check_rotation(&joint->frame_a, error) && check_rotation(&joint->frame_b, error) &&
           check_settings(joint, error);
}

bool joint_write_check(const struct joint_write *write, struct error *error) {
    if (!CHOICE_IS_KNOWN(joint_setting, write->setting))
        return fail(error, "joint setting %u is unknown", write->setting);
    return check_any_vector(write->values, "a number", error);
}

bool joint_apply(struct joint *joint, const struct joint_write *write, struct error *error) {
    struct joint changed = *joint;
    vec3 values = write->values;
    switch (write->setting) {
    case JOINT_SET_LIMITS:
    case JOINT_SET_NO_LIMITS:
        changed.limited = write->setting == JOINT_SET_LIMITS;
        changed.low = changed.limited ? values.x : 0;
        changed.high = changed.limited ? values.y : 0;
        break;
    case JOINT_SET_MOTOR:
        changed.motor_speed = values.x;
        changed.motor_force = values.y;
        break;
    case JOINT_SET_SPRING:
        changed.spring_frequency = values.x;
        changed.spring_damping = values.y;
        changed.spring_rest = joint->kind == JOINT_ROPE ? 0 : values.z;
        break;
    case JOINT_SET_BREAK_FORCE:
        changed.break_force = values.x;
        break;
    case JOINT_SET_LENGTH:
        changed.length = values.x;
        break;
    case JOINT_SET_COLLIDE:
        changed.collide = values.x != 0;
        break;
    }
    if (!suits(joint, write->setting, error) || !check_settings(&changed, error))
        return false;
    *joint = changed;
    return true;
}

bool joint_settings_equal(const struct joint *a, const struct joint *b) {
    return a->length == b->length && a->limited == b->limited && a->low == b->low && a->high == b->high &&
           a->motor_speed == b->motor_speed && a->motor_force == b->motor_force &&
           a->spring_frequency == b->spring_frequency && a->spring_damping == b->spring_damping &&
           a->spring_rest == b->spring_rest && a->break_force == b->break_force && a->collide == b->collide;
}

// The frame of `a` as that of `b` sees it.
static transform relative_frame(const struct joint *joint, transform place_a, transform place_b) {
    transform a = transform_mul(place_a, transform_make(joint->anchor_a, joint->frame_a));
    transform b = transform_mul(place_b, transform_make(joint->anchor_b, joint->frame_b));
    return transform_make(transform_unpoint(b, a.position), quat_mul(quat_conjugate(b.rotation), a.rotation));
}

double joint_position(const struct joint *joint, transform place_a, transform place_b) {
    transform frame = relative_frame(joint, place_a, place_b);
    quat q = frame.rotation;
    switch (joint->kind) {
    case JOINT_BALL:
        return 2 * atan2(sqrt(q.x * q.x + q.y * q.y), sqrt(q.z * q.z + q.w * q.w));
    case JOINT_HINGE: {
        double angle = 2 * atan2(q.z, q.w), middle = joint->limited ? (joint->low + joint->high) / 2 : 0;
        return angle - 2 * PI * floor((angle - middle) / (2 * PI) + 0.5);
    }
    case JOINT_ROPE:
        return v3_length(frame.position);
    case JOINT_SLIDER:
        return frame.position.z;
    case JOINT_WELD:
        break;
    }
    return 0;
}

double joint_gap(const struct joint *joint, transform place_a, transform place_b) {
    vec3 apart = relative_frame(joint, place_a, place_b).position;
    if (joint->kind == JOINT_SLIDER)
        apart.z = 0;
    return max_of(v3_length(apart) - (joint->kind == JOINT_ROPE ? joint->length : 0), 0);
}
