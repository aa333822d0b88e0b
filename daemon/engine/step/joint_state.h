// The joints of a sim, and what its other files ask of them.
#pragma once

#include "daemon/engine/joint/mechanism.h"
#include "daemon/engine/step/rigid.h"
#include "daemon/engine/step/sim.h"
#include "world/joint_set.h"

// A mechanism, with the bodies and joints that it stands for. It is made when one of them is first awake,
// lasts until a joint comes or goes, or a body is freed, fixed or given a new mass.
struct linkage {
    struct mechanism *mechanism;
    ARRAY(struct rigid *) bodies; // In the mechanism's order, as are the joints. The world is NULL.
    ARRAY(struct kept_joint *) joints;
    ARRAY(bool) hinged; // For each free body: some joint holds it from turning.
    uint32_t free_count;
    uint32_t woken, assembled; // The last step in which it was.
    bool breakable;            // Some joint has had a break force.
    bool lopsided; // A contact with one of its bodies may have to stop far more than that body's mass.
    size_t bytes;
};

struct teleport {
    uint64_t handle;
    transform from;
};

struct joints {
    struct joint_set set;
    ARRAY(struct teleport) teleported; // Bodies with joints, since the last step.
    ARRAY(uint64_t) broken;            // Joints, in this step.
    ARRAY(struct mechanism *) due;     // All that are awake, roughly in the order of their solving.
    size_t solved;                     // How many of those have been.
    ARRAY(struct linkage *) linkages;  // This and the next are those of the island that is being solved.
    ARRAY(struct mechanism *) mechanisms;
};

// Whether joints move it. Any other body is an anchor to them.
static inline bool rigid_is_free(const struct rigid *rigid) {
    return rigid->type == MOTION_DYNAMIC && !rigid->record.frozen;
}

// joints.c

// Takes a command of RECORD_JOINT.
void joints_apply(struct sim *sim, const struct command *command);

// Call before a body is destroyed.
void joints_forget(struct sim *sim, const struct rigid *rigid);
void joints_free(struct sim *sim);

// The body at a joint's other end; NULL for the world.
struct rigid *joint_partner(const struct sim *sim, const struct joint *joint, const struct rigid *rigid);

// For an anchor that moves.
void wake_partners(struct sim *sim, const struct rigid *rigid);

// Breaks what holds a carried body to something fixed. No mechanism has such a joint, so none finds its load.
void tear_joints(struct sim *sim, struct sim_output *output);

// Call once the gaps in the awake list are closed.
void drop_broken_joints(struct sim *sim);

// linkages.c

// Of a free body that has joints.
struct linkage *linkage_of(struct sim *sim, struct rigid *rigid);

// Takes NULL.
void linkage_dissolve(struct sim *sim, struct linkage *linkage);

// Call it when a body is freed, fixed or given a new mass.
void dissolve_linkages_at(struct sim *sim, const struct rigid *rigid);

// A mechanism is awake as a whole. Call this for each awake body that has joints, before the islands are
// built.
void wake_linkage(struct sim *sim, struct rigid *rigid);

// Lends these mechanisms the sim's working memory, until the next call.
void lend_room(struct sim *sim, struct mechanism *const *mechanisms, size_t count);

// Gives the mechanism its bodies as they are.
void linkage_load(const struct linkage *linkage);

// teleports.c

void joints_note_teleport(struct sim *sim, struct rigid *rigid, transform from);

// Before a step's contacts: brings along what is joined to the bodies that were teleported.
void follow_teleports(struct sim *sim);

// solve_joints.c

// Adds the ties of the awake mechanisms to the islands' input.
void tie_islands(struct sim *sim);

// In place of solver_run(), for a group that has joints.
void solve_jointed_group(struct sim *sim, const struct island_group *group, struct sim_output *output);

// Once its bodies have moved: a mechanism that has reached the floor stops as a whole.
void sink_linkages(const struct sim *sim);
