// Rotations, offsets and the parts of vehicles. None of these needs the daemon.
#include "client-component/natives/native.h"

static quat arg_rotation(const struct server_call *call, int index) {
    return quat_from_euler(arg_vec3(call, index));
}

static transform arg_place(const struct server_call *call, int index) {
    return transform_make(arg_vec3(call, index), arg_rotation(call, index + 3));
}

// The server's quaternions are the conjugates of ours, with w first.
NATIVE(A3D_EulerToQuaternion, 7, false) {
    quat q = quat_conjugate(arg_rotation(call, 0));
    return PUT(call, 3, cell_from_float(q.w), VECTOR_CELLS(q));
}

NATIVE(A3D_QuaternionToEuler, 7, false) {
    vec3 axis = arg_vec3(call, 1);
    return put_vec3(call, 4, quat_to_euler(quat_make(-axis.x, -axis.y, -axis.z, arg_float(call, 0))));
}

static bool arg_direction(const struct server_call *call, int index, vec3 *direction) {
    *direction = v3_normalize(arg_vec3(call, index));
    return v3_length2(*direction) > 0;
}

NATIVE(A3D_GetSurfaceRotation, 6, false) {
    vec3 normal;
    if (!arg_direction(call, 0, &normal))
        return false;
    // Straight down, every half turn about a level axis is as small as any other.
    double lean = hypot(normal.x, normal.y);
    vec3 axis = lean > 0 ? v3(-normal.y / lean, normal.x / lean, 0) : v3(1, 0, 0);
    quat tilt = quat_from_turn(v3_scale(axis, atan2(lean, normal.z)));
    quat yaw = quat_from_euler(v3(0, 0, arg_float_or(call, 6, 0)));
    return put_vec3(call, 3, quat_to_euler(quat_mul(tilt, yaw)));
}

NATIVE(A3D_GetReflection, 9, false) {
    vec3 direction = arg_vec3(call, 0), normal;
    return arg_direction(call, 3, &normal) &&
           put_vec3(call, 6, v3_add_scaled(direction, normal, -2 * v3_dot(direction, normal)));
}

NATIVE(A3D_GetOffsetPosition, 12, false) {
    return put_vec3(call, 9, transform_point(arg_place(call, 0), arg_vec3(call, 6)));
}

NATIVE(A3D_GetPositionOffset, 12, false) {
    return put_vec3(call, 9, transform_unpoint(arg_place(call, 0), arg_vec3(call, 6)));
}

NATIVE(A3D_GetOffsetRotation, 9, false) {
    return put_vec3(call, 6, quat_to_euler(quat_mul(arg_rotation(call, 0), arg_rotation(call, 3))));
}

NATIVE(A3D_GetLookRotation, 9, false) {
    vec3 to = v3_sub(arg_vec3(call, 3), arg_vec3(call, 0));
    double pitch = atan2(to.z, hypot(to.x, to.y)), yaw = atan2(-to.x, to.y);
    return v3_length2(to) > 0 &&
           put_vec3(call, 6,
                    v3(wrap_degrees(pitch / RADIANS_PER_DEGREE), 0, wrap_degrees(yaw / RADIANS_PER_DEGREE)));
}

static bool arg_vehicle(const struct server_call *call, transform *place, int *model) {
    struct server_entity vehicle;
    if (!server_entity_get(SERVER_VEHICLE, arg_int(call, 0), &vehicle))
        return false;
    *place = transform_make(vehicle.position, vehicle.rotation);
    *model = vehicle.model;
    return true;
}

NATIVE(A3D_GetVehicleOffsetPosition, 7, false) {
    transform place;
    int model;
    return arg_vehicle(call, &place, &model) && put_vec3(call, 4, transform_point(place, arg_vec3(call, 1)));
}

NATIVE(A3D_GetVehiclePositionOffset, 7, false) {
    transform place;
    int model;
    return arg_vehicle(call, &place, &model) &&
           put_vec3(call, 4, transform_unpoint(place, arg_vec3(call, 1)));
}

enum part_rule { PART_AS_LISTED, PART_MIRRORED, PART_DOOR, PART_BUMPER, PART_ROOF };

// In the order of A3D_PART. The side is -1 for the left or the rear.
static const struct {
    enum server_vehicle_info entry;
    enum part_rule rule;
    int side;
} PARTS[] = {
    {SERVER_VEHICLE_FRONT_BUMPER_Z, PART_BUMPER, 1},
    {SERVER_VEHICLE_REAR_BUMPER_Z, PART_BUMPER, -1},
    {SERVER_VEHICLE_SIZE, PART_ROOF, 1},
    {SERVER_VEHICLE_FRONT_SEAT, PART_MIRRORED, -1},
    {SERVER_VEHICLE_FRONT_SEAT, PART_MIRRORED, 1},
    {SERVER_VEHICLE_FRONT_SEAT, PART_DOOR, -1},
    {SERVER_VEHICLE_FRONT_SEAT, PART_DOOR, 1},
    {SERVER_VEHICLE_REAR_SEAT, PART_DOOR, -1},
    {SERVER_VEHICLE_REAR_SEAT, PART_DOOR, 1},
    {SERVER_VEHICLE_PETROL_CAP, PART_AS_LISTED, 1},
    {SERVER_VEHICLE_FRONT_WHEELS, PART_MIRRORED, -1},
    {SERVER_VEHICLE_FRONT_WHEELS, PART_MIRRORED, 1},
    {SERVER_VEHICLE_REAR_WHEELS, PART_MIRRORED, -1},
    {SERVER_VEHICLE_REAR_WHEELS, PART_MIRRORED, 1},
    {SERVER_VEHICLE_MIDDLE_WHEELS, PART_MIRRORED, -1},
    {SERVER_VEHICLE_MIDDLE_WHEELS, PART_MIRRORED, 1},
};

static vec3 part_offset(enum part_rule rule, int side, vec3 entry, vec3 size) {
    switch (rule) {
    case PART_MIRRORED:
        return v3(side * fabs(entry.x), entry.y, entry.z);
    case PART_DOOR:
        return v3(side * size.x / 2, entry.y, entry.z);
    case PART_BUMPER:
        return v3(0, side * size.y / 2, entry.z);
    case PART_ROOF:
        return v3(0, 0, size.z / 2);
    default:
        return entry;
    }
}

NATIVE(A3D_GetVehiclePartPosition, 5, false) {
    uint32_t part = (uint32_t)arg_int(call, 1);
    transform place;
    int model;
    vec3 entry, size;
    return part < COUNT_OF(PARTS) && arg_vehicle(call, &place, &model) &&
           server_vehicle_model_info(model, PARTS[part].entry, &entry) &&
           server_vehicle_model_info(model, SERVER_VEHICLE_SIZE, &size) &&
           put_vec3(call, 2,
                    transform_point(place, part_offset(PARTS[part].rule, PARTS[part].side, entry, size)));
}
