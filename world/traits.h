// What each kind of body, shape and command is like. Code asks these tables, and never compares the enums:
// the protocol appends to them, so their order says nothing.
#pragma once

#include "protocol/records.h"

struct kind_traits {
    enum hit_type hit_type; // How queries and events name it.
    uint8_t surface;        // Unless it is a mesh.
    bool entity;            // The game server moves it, with COMMAND_POSE. Scripts make all other kinds.
    bool sleeps;            // The engine moves it, and `awake` means that it is not asleep.
    bool travels;           // It stands unless it is sent somewhere, and `awake` means that it is on its way.
    bool solid;
};

struct shape_traits {
    bool from_model; // `model` gives its form, and `size` only bounds it.
    bool round;      // Its two sizes across `axis` are one diameter.
    bool convex;
};

// The kinds of shared state that are not bodies; see record_store.h.
enum record_kind { RECORD_REMOVAL, RECORD_JOINT, RECORD_KIND_COUNT };

enum command_subject {
    SUBJECT_NONE,   // It changes nothing that peers can see.
    SUBJECT_BODY,   // Its record starts with the handle of that body.
    SUBJECT_RECORD, // It changes records of `record_kind`.
};

#define KIND_BIT(kind) (1u << (kind))

struct command_traits {
    enum command_subject subject;
    unsigned kinds; // The KIND_BITs of the bodies that it suits. A property narrows them.
    enum record_kind record_kind;
};

// Sets of KIND_BITs.
enum {
    KINDS_SLEEPING = KIND_BIT(BODY_MOVING) | KIND_BIT(BODY_CHARACTER),
    KINDS_TRAVELLING = KIND_BIT(BODY_STATIC) | KIND_BIT(BODY_ZONE),
    KINDS_SCRIPTED = KINDS_SLEEPING | KINDS_TRAVELLING,
    KINDS_SHOWING = KINDS_SLEEPING | KIND_BIT(BODY_STATIC), // An object can follow them.
    KINDS_ENTITY = KIND_BIT(BODY_PLAYER) | KIND_BIT(BODY_VEHICLE) | KIND_BIT(BODY_ACTOR),
    KINDS_ALL = KINDS_SCRIPTED | KINDS_ENTITY,
};
_Static_assert(KINDS_ALL == KIND_BIT(body_kind_count) - 1, "every kind of body is in one of these sets");

#define KIND_ROWS(ROW)                                \
    ROW(BODY_MOVING, HIT_OBJECT, 0, true)             \
    ROW(BODY_STATIC, HIT_STATIC, 0, true)             \
    ROW(BODY_ZONE, HIT_STATIC, 0, false)              \
    ROW(BODY_CHARACTER, HIT_OBJECT, 0, true)          \
    ROW(BODY_PLAYER, HIT_PLAYER, SURFACE_PED, true)   \
    ROW(BODY_VEHICLE, HIT_VEHICLE, SURFACE_CAR, true) \
    ROW(BODY_ACTOR, HIT_ACTOR, SURFACE_PED, true)

#define SHAPE_ROWS(ROW)                                 \
    ROW(SHAPE_SPHERE, .round = true, .convex = true)    \
    ROW(SHAPE_BOX, .convex = true)                      \
    ROW(SHAPE_CYLINDER, .round = true, .convex = true)  \
    ROW(SHAPE_CAPSULE, .round = true, .convex = true)   \
    ROW(SHAPE_HULL, .from_model = true, .convex = true) \
    ROW(SHAPE_MESH, .from_model = true)                 \
    ROW(SHAPE_COMPOUND, .convex = false)

#define COMMAND_ROWS(ROW)                                               \
    ROW(COMMAND_CREATE, SUBJECT_BODY, 0)                                \
    ROW(COMMAND_DESTROY, SUBJECT_BODY, KINDS_ALL)                       \
    ROW(COMMAND_SET, SUBJECT_BODY, KINDS_ALL)                           \
    ROW(COMMAND_SET_VECTOR, SUBJECT_BODY, KINDS_ALL)                    \
    ROW(COMMAND_SET_ROTATION, SUBJECT_BODY, KINDS_SCRIPTED)             \
    ROW(COMMAND_SET_EXTRA, SUBJECT_BODY, KINDS_SCRIPTED)                \
    ROW(COMMAND_PUSH, SUBJECT_BODY, KINDS_SLEEPING)                     \
    ROW(COMMAND_KNOCK_BACK, SUBJECT_BODY, KIND_BIT(BODY_CHARACTER))     \
    ROW(COMMAND_TRAVEL, SUBJECT_BODY, KINDS_TRAVELLING)                 \
    ROW(COMMAND_TURN, SUBJECT_BODY, KINDS_TRAVELLING)                   \
    ROW(COMMAND_HALT, SUBJECT_BODY, KINDS_TRAVELLING)                   \
    ROW(COMMAND_POSE, SUBJECT_BODY, KINDS_ENTITY)                       \
    ROW(COMMAND_WAKE, SUBJECT_BODY, KINDS_SLEEPING)                     \
    ROW(COMMAND_SLEEP, SUBJECT_BODY, KIND_BIT(BODY_MOVING))             \
    ROW(COMMAND_IGNORE, SUBJECT_BODY, KIND_BIT(BODY_MOVING))            \
    ROW(COMMAND_CARRY, SUBJECT_BODY, KIND_BIT(BODY_MOVING))             \
    ROW(COMMAND_JOIN, SUBJECT_RECORD, .record_kind = RECORD_JOINT)      \
    ROW(COMMAND_SET_JOINT, SUBJECT_RECORD, .record_kind = RECORD_JOINT) \
    ROW(COMMAND_UNJOIN, SUBJECT_RECORD, .record_kind = RECORD_JOINT)    \
    ROW(COMMAND_SET_GOAL, SUBJECT_BODY, KIND_BIT(BODY_CHARACTER))       \
    ROW(COMMAND_STEER, SUBJECT_BODY, KIND_BIT(BODY_CHARACTER))          \
    ROW(COMMAND_INSIDE, SUBJECT_NONE)                                   \
    ROW(COMMAND_BUILDING, SUBJECT_RECORD, .record_kind = RECORD_REMOVAL)

// A list of rows must have one for every constant. The compiler warns of a constant that has two.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TRAITS_ROW(constant, ...) [constant] = {__VA_ARGS__},
#define TRAITS_ONE(...) +1
#define TRAITS_COMPLETE(ROWS, count) _Static_assert(0 ROWS(TRAITS_ONE) == (count), #ROWS " lacks a row")
#define KIND_ROW(kind, type, material, is_solid)                                     \
    TRAITS_ROW(kind, type, material, .entity = (KINDS_ENTITY & KIND_BIT(kind)) != 0, \
               .sleeps = (KINDS_SLEEPING & KIND_BIT(kind)) != 0,                     \
               .travels = (KINDS_TRAVELLING & KIND_BIT(kind)) != 0, .solid = is_solid)
// NOLINTEND(bugprone-macro-parentheses)

TRAITS_COMPLETE(KIND_ROWS, body_kind_count);
TRAITS_COMPLETE(SHAPE_ROWS, shape_kind_count);
TRAITS_COMPLETE(COMMAND_ROWS, COMMAND_UNKNOWN);

// Whether this release knows a value that came from a peer. One that it does not has no trait.
#define CHOICE_IS_KNOWN(choice, value) ((uint32_t)(value) < (uint32_t)choice##_count)

static inline const struct kind_traits *kind_traits(enum body_kind kind) {
    static const struct kind_traits table[body_kind_count + 1] = {KIND_ROWS(KIND_ROW)};
    return &table[CHOICE_IS_KNOWN(body_kind, kind) ? (int)kind : body_kind_count];
}

// That of all the kinds of body which are hit as that type.
static inline uint8_t surface_of_hit_type(enum hit_type type) {
    for (enum body_kind kind = 0; CHOICE_IS_KNOWN(body_kind, kind); kind++)
        if (kind_traits(kind)->hit_type == type)
            return kind_traits(kind)->surface;
    return 0;
}

static inline const struct shape_traits *shape_traits(enum shape_kind kind) {
    static const struct shape_traits table[shape_kind_count + 1] = {SHAPE_ROWS(TRAITS_ROW)};
    return &table[CHOICE_IS_KNOWN(shape_kind, kind) ? (int)kind : shape_kind_count];
}

static inline const struct command_traits *command_traits(enum command_op op) {
    static const struct command_traits table[COMMAND_UNKNOWN + 1] = {COMMAND_ROWS(TRAITS_ROW)};
    return &table[op];
}

static inline bool kind_is_entity(enum body_kind kind) {
    return kind_traits(kind)->entity;
}
