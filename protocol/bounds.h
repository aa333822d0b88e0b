// The limits that both ends of a connection hold each other to.
#pragma once

#define PROTOCOL_VERSION 1

enum {
    MESSAGE_BYTES_LIMIT = 16 << 20,
    MESSAGE_VALUES_LIMIT = 1 << 19, // Numbers, strings and arrays in one message, at all depths.
    MESSAGE_DEPTH_LIMIT = 16,
    TEXT_BYTES_LIMIT = 4096,

    // Longer runs go in several messages.
    BATCH_COMMANDS_LIMIT = 4096,
    FRAME_BODIES_LIMIT = 2048,
    FRAME_ROWS_LIMIT = 1 << 15,
    FRAME_EVENTS_LIMIT = 8192,

    SPACE_BODIES_LIMIT = 1 << 18,
    SPACE_JOINTS_LIMIT = 1 << 16,
    JOINT_PAGE_LIMIT = 512,
    SPACE_SHARDS_LIMIT = 256,
    SHARD_VIEWERS_LIMIT = 1000, // Every player id is below it.
    VIEWER_OBJECTS_LIMIT = 2000,
    BODY_EXTRAS_LIMIT = 4096,
    CUSTOM_MODEL_BYTES_LIMIT = 8 << 20, // Of one COL record.
    ROUTE_POINTS_LIMIT = 1 << 16,
    ROUTE_TARGETS_LIMIT = 1024,
    COMPOUND_PARTS_LIMIT = 64,
    PART_POINTS_LIMIT = 64,
    VEHICLE_MODEL_FIRST = 400,
    VEHICLE_MODELS = 212,
};

// A value past one of these is refused. Metres and kilograms.
#define COORDINATE_LIMIT 100000.0
#define SIZE_LOWEST 0.001
#define SIZE_LIMIT 20000.0
#define CHARACTER_SIZE_LIMIT 20.0
#define MASS_LOWEST 1e-6
#define MASS_LIMIT 1e9
#define SPRING_FREQUENCY_LIMIT 1000.0 // Hertz.
#define SPRING_DAMPING_LIMIT 1000.0
#define NUMBER_LIMIT 3.4028234663852886e38 // The largest float, for what has no range of its own.

// A value past one of these is scaled down to it. Metres and radians a second.
#define SPEED_LIMIT 500.0
#define SPIN_LIMIT 47.12

// Metres a second. A round body may spin faster than SPIN_LIMIT until its rim goes this fast.
#define RIM_SPEED_LIMIT 47.12
