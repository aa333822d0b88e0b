#include "client-component/follow/gait.h"

#include "common/rotation.h"
#include "world/character.h"
#include "world/goal.h"

// In m/s. The game walks at 1.55, jogs at 5.64 and sprints at 9.27.
#define MOVING_SPEED 0.2
#define RUNNING_SPEED 3.0
#define SPRINTING_SPEED 7.2

// A gait is kept until the speed is this share beyond its range, since each change costs an actor an RPC.
#define HYSTERESIS 0.15

// Metres fallen at which it is seen to be in the air, and at which a jump has become a fall.
#define AIRBORNE_DROP 0.2
#define FALLING_DROP 2.0

// A knockback has worn off after this many ticks on the ground.
enum { SURE_FOOTING = 3 };

enum { IN_LIQUID = STATE_IN_WATER | STATE_IN_LAVA };

const struct server_animation *gait_animation(enum gait_kind kind) {
    static const struct server_animation animations[] = {
        [GAIT_WALK] = {"PED", "WALK_CIVI", 1257, true},     [GAIT_RUN] = {"PED", "RUN_CIVI", 1224, true},
        [GAIT_SPRINT] = {"PED", "SPRINT_CIVI", 1246, true}, [GAIT_JUMP] = {"PED", "JUMP_GLIDE", 1195},
        [GAIT_FALL] = {"PED", "FALL_FALL", 1130},           [GAIT_TREAD] = {"SWIM", "SWIM_TREAD", 1543},
        [GAIT_SWIM] = {"SWIM", "SWIM_BREAST", 1538},        [GAIT_CLIMB] = {"PED", "CLIMB_IDLE", 1061},
    };
    return kind == GAIT_STAND ? NULL : &animations[kind];
}

// A body has the velocity that drag has left, and the state before a tick decides that drag.
static vec3 true_velocity(const struct body *character, uint32_t state_before) {
    double drag = state_before & STATE_IN_WATER    ? WATER_FRICTION
                  : state_before & STATE_IN_LAVA   ? LAVA_FRICTION
                  : state_before & STATE_ON_GROUND ? GROUND_DRAG
                                                   : AIR_DRAG;
    vec3 velocity = character->velocity;
    return character->awake
               ? v3(velocity.x / drag, velocity.y / drag, character->state & STATE_ON_GROUND ? 0 : velocity.z)
               : v3_splat(0);
}

// The speed that its input leads to, so that it does not begin each run with a walk.
static double intended_speed(const struct body *character) {
    double input =
        hypot(character->input.x, character->input.y) * INPUT_SCALE * (character->sneak ? SNEAK_SCALE : 1);
    return min_of(input, 1) * character->speed_factor * GROUND_ACCELERATION / (1 - GROUND_DRAG) *
           CHARACTER_TICK_RATE;
}

static enum gait_kind ground_gait(enum gait_kind before, double speed) {
    double from_run = before == GAIT_WALK ? 1 + HYSTERESIS : before == GAIT_RUN ? 1 - HYSTERESIS : 1;
    double from_sprint = before == GAIT_RUN ? 1 + HYSTERESIS : before == GAIT_SPRINT ? 1 - HYSTERESIS : 1;
    return speed > SPRINTING_SPEED * from_sprint ? GAIT_SPRINT
           : speed > RUNNING_SPEED * from_run    ? GAIT_RUN
                                                 : GAIT_WALK;
}

// `speed` is 0 unless it goes somewhere of its own accord.
static enum gait_kind next_kind(enum gait_kind before, const struct body *character, double speed) {
    if (!(character->state & STATE_ON_GROUND)) {
        // A swimmer bobs in and out of the water.
        bool bobs = (before == GAIT_SWIM || before == GAIT_TREAD) && character->fall_distance < FALLING_DROP;
        if (character->state & STATE_ON_LADDER)
            return GAIT_CLIMB;
        if ((character->state & IN_LIQUID) || bobs)
            return speed > 0 ? GAIT_SWIM : GAIT_TREAD;
        if (character->awake && character->fall_distance > FALLING_DROP)
            return GAIT_FALL;
        if (character->awake &&
            (before == GAIT_JUMP || character->velocity.z > 0 || character->fall_distance > AIRBORNE_DROP))
            return GAIT_JUMP;
    }
    return speed > 0 ? ground_gait(before, speed) : GAIT_STAND;
}

void gait_update(struct gait *gait, const struct body *character) {
    vec3 velocity = true_velocity(character, gait->state);
    gait->state = character->state;
    gait->footing =
        gait->state & (STATE_ON_GROUND | IN_LIQUID) ? gait->footing + (gait->footing < SURE_FOOTING) : 0;

    // Only the daemon knows the input of a character that it steers.
    bool steered = goal_is_active(&character->goal);
    double speed = hypot(velocity.x, velocity.y), intended = steered ? speed : intended_speed(character);
    bool goes = intended > 0 && speed > min_of(MOVING_SPEED, steered ? INFINITY : intended / 2);
    vec3 way = !steered ? character->input : goes && gait->footing == SURE_FOOTING ? velocity : v3_splat(0);
    if (way.x != 0 || way.y != 0)
        gait->heading = wrap_degrees(atan2(-way.x, way.y) / RADIANS_PER_DEGREE);

    gait->kind = next_kind(gait->kind, character,
                           !goes                              ? 0
                           : gait->state & STATE_AGAINST_WALL ? speed
                                                              : intended);
    bool jumps = gait->kind == GAIT_JUMP && velocity.z > 0 && character->jump;
    gait->stride = (struct server_stride){goes, jumps ? SERVER_KEY_JUMP : 0, velocity};
    gait->stride.keys |= gait->kind == GAIT_WALK     ? SERVER_KEY_WALK
                         : gait->kind == GAIT_SPRINT ? SERVER_KEY_SPRINT
                                                     : 0;
}

void gait_halt(struct gait *gait) {
    gait->stride = (struct server_stride){0};
    if (gait->kind != GAIT_CLIMB)
        gait->kind = gait->kind == GAIT_SWIM || gait->kind == GAIT_TREAD ? GAIT_TREAD : GAIT_STAND;
}
