#include "tests/sim/jointed_scenes.h"

#include "common/rotation.h"
#include "tests/sim/scenes.h"
#include "world/command.h"
#include "world/joint.h"

#define HEIGHT 10.0
#define SPACING 6.0

static void add_part(scene_command_list *commands, struct body body) {
    body.id = (int32_t)commands->count;
    body.handle = handle_make(SCENE_IDENTITY, (uint32_t)body.id + 1);
    array_push(commands, (struct command){COMMAND_CREATE, .create = body});
}

// The bodies are given by their place among the commands. A `b` of -1 is the world.
static void add_joint(scene_command_list *commands, enum joint_kind kind, int64_t a, int64_t b, vec3 point) {
    struct joint joint = joint_between(kind, &commands->items[a].create,
                                       b < 0 ? NULL : &commands->items[b].create, point, point, v3(0, 1, 0));
    joint.handle = handle_make(SCENE_IDENTITY, (uint32_t)commands->count + 1);
    array_push(commands, (struct command){COMMAND_JOIN, .join = joint});
}

static vec3 chain_point(uint32_t link, double along) {
    uint32_t chain = link / CHAIN_LINKS, row = chain / 10;
    return v3(SPACING * (chain % 10) + 0.25 * (link % CHAIN_LINKS + along), SPACING * row, HEIGHT);
}

void scene_add_chains(scene_command_list *commands, uint32_t count) {
    struct body link = body_defaults(BODY_MOVING);
    link.shape = box_spec(v3(0.25, 0.08, 0.08));
    link.linear_damping = link.angular_damping = 0;
    link.collisions = 0;
    for (uint32_t i = 0; i < count; i++) {
        link.position = chain_point(i, 0.5);
        add_part(commands, link);
    }
    for (uint32_t i = 0; i < count; i++)
        add_joint(commands, JOINT_BALL, i, i % CHAIN_LINKS ? (int64_t)i - 1 : -1, chain_point(i, 0));
}

// On an arc of 0.6 rad, with hinges 0.5 m apart.
static vec3 bridge_point(uint32_t bridge, uint32_t hinge) {
    double radius = 0.25 / sin(0.01), angle = 0.02 * hinge - 0.3;
    return v3(radius * sin(angle), SPACING * bridge, HEIGHT + radius * (1 - cos(angle)));
}

void scene_add_bridges(scene_command_list *commands, uint32_t count) {
    enum { PLANKS = BRIDGE_BODIES - 1 };
    uint32_t bridges = count / BRIDGE_BODIES;
    for (uint32_t i = 0; i < bridges * BRIDGE_BODIES; i++) {
        uint32_t bridge = i / BRIDGE_BODIES, plank = i % BRIDGE_BODIES;
        struct body body = body_defaults(BODY_MOVING);
        body.bounce = 0;
        body.shape = box_spec(plank < PLANKS ? v3(0.48, 2, 0.1) : v3_splat(1));
        body.mass = plank < PLANKS ? 10 : 500;
        body.position = plank < PLANKS
                            ? v3_lerp(bridge_point(bridge, plank), bridge_point(bridge, plank + 1), 0.5)
                            : v3(1.3, SPACING * bridge + 0.1, HEIGHT + 2.55);
        body.rotation = quat_from_turn(plank < PLANKS ? v3(0, 0.29 - 0.02 * plank, 0) : v3(0, 0, 0.2));
        add_part(commands, body);
    }
    for (uint32_t i = 0; i < bridges * BRIDGE_BODIES; i++) {
        uint32_t hinge = i % BRIDGE_BODIES;
        add_joint(commands, JOINT_HINGE, hinge < PLANKS ? i : i - 1, hinge % PLANKS ? (int64_t)i - 1 : -1,
                  bridge_point(i / BRIDGE_BODIES, hinge));
    }
}
