#include "daemon/space/joints.h"

static bool acts(const struct state *state, const struct joint *joint) {
    return joint_acts(joint, state_body(state, joint->a), state_body(state, joint->b));
}

void joints_forward(const struct state *state, const struct command *command, struct command_sink engine) {
    uint64_t handle = joint_command_handle(command);
    const struct kept_joint *kept = joint_set_find(&state->records.joints, handle);
    // One that does not act may have replaced one that did.
    if (kept && acts(state, &kept->joint))
        engine.take(engine.context, command);
    else if (command->op != COMMAND_SET_JOINT)
        engine.take(engine.context, &(struct command){COMMAND_UNJOIN, .unjoin = {handle}});
}

void joints_resume(const struct state *state, uint64_t body, struct command_sink engine) {
    for (const struct kept_joint *kept = NULL;
         (kept = joint_set_next_of_body(&state->records.joints, body, kept));)
        if (acts(state, &kept->joint))
            engine.take(engine.context, &(struct command){COMMAND_JOIN, .join = kept->joint});
}

void joints_take_loads(struct state *state, const struct joint_load *loads, size_t count) {
    for (size_t i = 0; i < count; i++) {
        struct kept_joint *kept = joint_set_find(&state->records.joints, loads[i].handle);
        if (kept) {
            kept->loaded = true;
            kept->force = loads[i].force;
            kept->torque = loads[i].torque;
        }
    }
}

void joints_take_events(struct state *state, const struct event *events, size_t count,
                        struct key_sink broken) {
    for (size_t i = 0; i < count && joint_set_count(&state->records.joints) > 0; i++) {
        struct kept_joint *kept =
            events[i].kind == EVENT_BROKEN ? joint_set_find(&state->records.joints, events[i].subject) : NULL;
        if (kept) {
            kept->joint.broken = true;
            broken.take(broken.context, (struct record_key){RECORD_JOINT, events[i].subject});
        }
    }
}
