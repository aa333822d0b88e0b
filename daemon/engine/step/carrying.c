// A moving object that is carried is kinematic, and follows poses as a vehicle does.
#include "daemon/engine/step/state.h"

void carrying_change_type(struct sim *sim, struct rigid *rigid) {
    enum motion_type type = body_is_carried(&rigid->record) ? MOTION_KINEMATIC : MOTION_DYNAMIC;
    if (type == rigid->type)
        return;
    if (type == MOTION_KINEMATIC)
        rigid->ride = (struct ride){.twist = {rigid->velocity, rigid->spin}};
    else
        rigid->ride.let_go_step = sim->step_number + 1;
    deactivate(sim, rigid);
    drop_pairs(sim, rigid);
    broad_phase_remove(&sim->trees[rigid->type], &rigid->proxy);
    rigid->type = type;
    rigid->static_contacts.count = rigid->candidates.count = 0;
    rigid->moved = rigid->turned = v3_splat(0);
    rigid->stop_pending = rigid->sunk = rigid->steady = false;
    rigid->bounce_limit = INFINITY;
    rigid->drive = (struct drive){rigid->record.position, .rotation = rigid->record.rotation};
    rigid_update_mass(rigid);
    sim->carried_count += type == MOTION_KINEMATIC ? 1 : -1;
}

bool carrying_report(struct sim *sim, struct rigid *rigid, bool moves, struct sim_output *output) {
    struct body *record = &rigid->record;
    record->awake = moves;
    record->velocity = moves ? rigid->velocity : v3_splat(0);
    zones_note_body(sim, rigid);
    array_push(&output->motions, body_motion(record));
    return moves;
}
