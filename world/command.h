// What a command may say, and what it does to a body. The component's mirror, a space's state and
// the engine all go through here, so they cannot disagree.
#pragma once

#include "common/error.h"
#include "world/shape.h"
#include "world/traits.h"

static inline uint64_t handle_make(uint32_t identity, uint32_t serial) {
    return (uint64_t)identity << 32 | serial;
}
static inline uint32_t handle_identity(uint64_t handle) {
    return (uint32_t)(handle >> 32);
}

// Custom models have negative ids too, so only -1 means none.
static inline bool body_has_model(const struct body *body) {
    return body->model != -1;
}

// The model that its object would have, or -1. A static of a model shows only once it is `tracked`.
static inline int32_t body_shown_model(const struct body *body) {
    return body->kind == BODY_STATIC && shape_traits(body->shape.kind)->from_model ? body->shape.model
                                                                                   : body->model;
}

// Whether each player's game moves or smashes its object by itself.
static inline bool body_is_loose(const struct body *body) {
    return body->in_game & (IN_GAME_MOVES | IN_GAME_SMASHES | IN_GAME_EXPLODES);
}
static inline bool body_can_be_smashed(const struct body *body) {
    return body->in_game & (IN_GAME_SMASHES | IN_GAME_EXPLODES);
}

static inline bool body_is_carried(const struct body *body) {
    // The kind is in the cache when the carrier seldom is.
    return body->kind == BODY_MOVING && body->carrier.shard != 0;
}
static inline bool body_is_carried_by(const struct body *body, uint32_t identity) {
    return body->carrier.shard == identity;
}

// Whether a game server moves it, with COMMAND_POSE.
static inline bool body_is_posed(const struct body *body) {
    return kind_is_entity(body->kind) || body_is_carried(body);
}

// Worlds meet, and so do interiors, when they are equal or either is negative.
static inline bool layers_meet(int32_t a, int32_t b) {
    return a == b || a < 0 || b < 0;
}

static inline transform body_place(const struct body *body) {
    return transform_make(body->position, body->rotation);
}

// How queries and events name a body. A zone counts as a static.
static inline struct party body_party(const struct body *body) {
    return (struct party){kind_traits(body->kind)->hit_type, body->handle, body->id};
}

// A body of that kind with the defaults that scripts get. Entities also get their shape, except for
// the size of a vehicle.
struct body body_defaults(enum body_kind kind);

// The body that a command is about; 0 if its subject is not a body.
uint64_t command_handle(const struct command *command);

static inline bool command_starts_travel(const struct command *command) {
    return command->op == COMMAND_TRAVEL || command->op == COMMAND_TURN;
}

// The check at the boundary: finite numbers, known choices, and the limits of protocol/bounds.h.
// Rotations are scaled to unit length, and a new body's speed and spin are capped.
bool command_check(struct command *command, struct error *error);

// The part of that which checks the shape of a new body of that kind.
bool shape_spec_check(const struct shape_spec *spec, enum body_kind kind, struct error *error);

// Whether a checked command about one body suits that body's kind, and whether it is carried. False for
// COMMAND_CREATE.
bool command_fits(const struct command *command, const struct body *body);

enum {
    CHANGED_PROPERTY = 1, // A field that `motion` does not carry.
    CHANGED_MOTION = 2,   // A field that it does, so apply this command again over an older motion.
    CHANGED_POSE = 4,     // A teleport: the position or the rotation.
    CHANGED_LAYER = 8,    // The world or the interior.
};

// Applies a checked command that fits, and returns the CHANGED flags. Destruction and extras are left
// to the caller, and give 0.
unsigned body_apply(struct body *body, const struct command *command);

// Behind body_limit_spin.
vec3 body_limit_fast_spin(const struct body *body, vec3 spin);

// Holds a spin to SPIN_LIMIT. A ball, and a cylinder or a capsule about its axis, may go on to
// RIM_SPEED_LIMIT.
static inline vec3 body_limit_spin(const struct body *body, vec3 spin) {
    return v3_length2(spin) <= SPIN_LIMIT * SPIN_LIMIT ? spin : body_limit_fast_spin(body, spin);
}

// Whether either has been told to pass through the other.
static inline bool bodies_ignore(const struct body *a, const struct body *b) {
    return a->ignored == b->handle || b->ignored == a->handle;
}

struct motion body_motion(const struct body *body);
void body_take_motion(struct body *body, const struct motion *motion);

// A body that flies out of the world must still pass command_check(), or a rebuild would lose it.
static inline vec3 within_world(vec3 position) {
    return v3_max(v3_min(position, v3_splat(COORDINATE_LIMIT)), v3_splat(-COORDINATE_LIMIT));
}
