#include "daemon/engine/step/state.h"

#include "world/buildings.h"
#include "world/travel.h"

// A body, with its usual share of the trees, the handle table and the sim's lists of bodies.
#define BODY_BYTES (sizeof(struct rigid) + HANDLE_BYTES + 224)

// Notices that were put off are delivered once they outnumber the bodies by this many, even with no step.
enum { WAITING_NOTICES = 4096 };

// Puts a body in the broad phase where it stands, and has its candidates gathered again.
static void insert_in_place(struct sim *sim, struct rigid *rigid) {
    rigid->motion = v3_splat(0);
    rigid->margin = rigid->skin;
    rigid->stale = true;
    rigid->unpaired |= refit(sim, rigid, aabb_grow(rigid_bounds(rigid), rigid->skin));
    zones_note_body(sim, rigid);
    broad_phase_remove(&sim->trees[MOTION_KINEMATIC], &rigid->frozen_proxy);
    if (rigid->record.frozen) {
        broad_phase_put(&sim->trees[MOTION_KINEMATIC], &rigid->frozen_proxy, rigid->record.world,
                        rigid->record.interior, rigid->box, rigid->index);
        notify_neighbours(sim, rigid, NULL);
    }
}

static void create(struct sim *sim, const struct body *body, const struct shape *shape) {
    if (find_rigid(sim, body->handle))
        return;
    struct rigid *rigid = rigid_create(body, shape, sim->settings.contact_distance);
    rigid->index = handle_table_add(&sim->bodies, body->handle, rigid);
    if (rigid->index == NO_SLOT)
        out_of_memory();
    rigid->generation = ++sim->generations;
    budget_of(sim)->bodies += BODY_BYTES;
    budget_of(sim)->lists += rigid_list_bytes(rigid);
    sim->character_count += body->kind == BODY_CHARACTER;
    if (body_is_carried(body))
        carrying_change_type(sim, rigid);
    drive_set_pose(sim, rigid, body->position, body->rotation, body->velocity);
    rigid->ride.twist.linear = rigid->drive.velocity;
    insert_in_place(sim, rigid);

    if (!motion_traits[rigid->type].has_mass) {
        notify_neighbours(sim, rigid, NULL);
        if (body_is_carried(body)        ? body->awake
            : kind_is_entity(body->kind) ? drive_is_extrapolating(rigid)
                                         : body_is_travelling(body))
            start_moving(sim, rigid);
        else if (!kind_is_entity(body->kind))
            rigid->record.awake = false;
    } else if (rigid->type == MOTION_DYNAMIC ? body->awake : drive_is_extrapolating(rigid)) {
        wake(sim, rigid, "created", 0);
    } else {
        if (rigid->type == MOTION_DYNAMIC) {
            rigid->record.velocity = rigid->record.spin = v3_splat(0);
            rigid->sunk = body->position.z < sim->settings.floor;
        }
        find_pairs(sim, rigid);
    }
}

static void destroy(struct sim *sim, struct rigid *rigid) {
    notify_neighbours(sim, rigid, "a neighbour was destroyed");
    joints_forget(sim, rigid);
    deactivate(sim, rigid);
    drop_pairs(sim, rigid);
    broad_phase_remove(&sim->trees[rigid->type], &rigid->proxy);
    broad_phase_remove(&sim->trees[MOTION_KINEMATIC], &rigid->frozen_proxy);
    zones_forget(sim, rigid);
    budget_of(sim)->bodies -= BODY_BYTES;
    budget_of(sim)->lists -= rigid_list_bytes(rigid);
    handle_table_remove(&sim->bodies, rigid->record.handle);
    sim->character_count -= rigid->record.kind == BODY_CHARACTER;
    sim->carried_count -= body_is_carried(&rigid->record);
    rigid_free(rigid);
}

static bool sets_number(const struct command *command, enum property property) {
    return command->op == COMMAND_SET && command->set.property == property;
}

// Why what lay against the body must wake; NULL if it need not.
static const char *reason_to_leave(const struct body *before, const struct command *command,
                                   unsigned changes) {
    if (changes & CHANGED_LAYER)
        return "a neighbour changed its world or interior";
    if (sets_number(command, PROPERTY_FROZEN) && before->frozen != (command->set.value != 0))
        return "a neighbour was frozen or freed";
    if (command->op == COMMAND_CARRY && changes)
        return "a neighbour was picked up or let go";
    if (sets_number(command, PROPERTY_COLLISIONS) || command->op == COMMAND_IGNORE)
        return "a neighbour changed what it collides with";
    return changes & CHANGED_POSE ? "a neighbour was moved" : NULL;
}

static void take_new_place(struct sim *sim, struct rigid *rigid, unsigned changes) {
    vec3 before = rigid->convex.centre;
    if (changes & CHANGED_POSE) {
        rigid_place(rigid);
        rigid->drive = (struct drive){rigid->record.position, .rotation = rigid->record.rotation};
    }
    // What it hits from a new place is a new collision, even if it touched the same thing before.
    if (!(changes & CHANGED_POSE) || v3_distance(before, rigid->convex.centre) > 2 * rigid->skin) {
        drop_pairs(sim, rigid);
        rigid->unpaired = true;
        rigid->static_contacts.count = 0;
    }
    rigid->supported = false;
    insert_in_place(sim, rigid);
}

static void change(struct sim *sim, struct rigid *rigid, const struct command *command) {
    struct body changed = rigid->record;
    unsigned changes = body_apply(&changed, command);
    const char *reason = reason_to_leave(&rigid->record, command, changes);
    if (reason)
        notify_neighbours(sim, rigid, reason);
    bool loosens = changed.friction != rigid->record.friction, was_awake = rigid->slot != NOWHERE;
    bool was_free = rigid_is_free(rigid);
    transform from = body_place(&rigid->record);
    // Letting go puts a body where its server has it, and gives it the carrier's velocity.
    bool hands_over = rigid->type == MOTION_DYNAMIC && rigid->ride.let_go_step == sim->step_number + 1 &&
                      (changes & (CHANGED_POSE | CHANGED_MOTION)) && command->op != COMMAND_CARRY;
    if (hands_over)
        find_riders(sim, rigid);
    if (changes & CHANGED_POSE) {
        joints_note_teleport(sim, rigid, from);
        rigid->placed_step = sim->step_number + 1;
    }
    rigid->record = changed;
    if (command->op == COMMAND_CARRY)
        carrying_change_type(sim, rigid);
    // What rests on a body that is not itself woken may now slide off it.
    if (loosens && (rigid->type == MOTION_KINEMATIC || changed.frozen))
        notify_neighbours(sim, rigid, "a neighbour changed its friction");
    if (reason)
        take_new_place(sim, rigid, changes);
    if (hands_over)
        hand_over_riders(sim, rigid, from);
    if (sets_number(command, PROPERTY_MASS))
        rigid_update_mass(rigid);
    if (rigid_is_free(rigid) != was_free || sets_number(command, PROPERTY_MASS))
        dissolve_linkages_at(sim, rigid);

    if (!motion_traits[rigid->type].has_mass) {
        if (changes)
            notify_neighbours(sim, rigid, reason);
        if (command_starts_travel(command) || command->op == COMMAND_CARRY)
            start_moving(sim, rigid);
        else if (!body_is_posed(&rigid->record) && !rigid->record.awake)
            deactivate(sim, rigid);
        return;
    }
    // Kept contacts hold the old friction and bounce, so they must be made again.
    rigid->drift = INFINITY;
    if (changed.frozen && changes)
        notify_neighbours(sim, rigid, reason);
    if (rigid->type == MOTION_DYNAMIC && !changed.awake) {
        if (was_awake || reason)
            put_to_sleep(sim, rigid);
    } else if (rigid->type == MOTION_DYNAMIC ? changes & CHANGED_MOTION : reason != NULL)
        wake(sim, rigid, command->op == COMMAND_PUSH ? "pushed" : "a script changed it", 0);
}

struct map_change {
    struct sim *sim;
    int32_t world;
};

static void placement_changed(void *context, uint32_t placement, aabb bounds) {
    const struct map_change *change = context;
    int32_t interior = map_placement_at(change->sim->map, placement).interior;
    interior = interior == MAP_EVERY_INTERIOR ? -1 : interior;
    static const enum effect effects[] = {EFFECT_WAKE, EFFECT_INVALIDATE, EFFECT_DISTURB};
    for (size_t i = 0; i < COUNT_OF(effects) && !is_abandoned(change->sim); i++)
        notify(change->sim, (struct notice){effects[i], bounds, change->world, interior,
                                            "a building was removed or restored"});
}

static void change_buildings(struct sim *sim, const struct building_change *building) {
    struct map_change change = {sim, building->action == BUILDING_RELEASE ? -1 : building->world};
    buildings_apply(sim->removals, building, placement_changed, &change);
}

// What a pose touches lies all over the body. Asked for together, the waits for memory overlap.
static inline void prefetch_posed(const struct rigid *rigid) {
    prefetch(rigid, 1);
    prefetch(&rigid->convex.centre, sizeof(vec3));
    prefetch(&rigid->drift, 1);
    prefetch(&rigid->rest_centre, offsetof(struct rigid, last_change) - offsetof(struct rigid, rest_centre));
    prefetch(&rigid->record, offsetof(struct body, spin));
    prefetch(&rigid->drive, sizeof rigid->drive);
}

void sim_apply(struct sim *sim, const struct command *command, const struct shape *shape) {
    if (sim->notices.count > WAITING_NOTICES + handle_table_count(&sim->bodies))
        notices_deliver(sim);
    if (is_abandoned(sim))
        return;
    if (command->op == COMMAND_CREATE) {
        create(sim, &command->create, shape);
    } else if (command->op == COMMAND_BUILDING) {
        change_buildings(sim, &command->building);
    } else if (command->op == COMMAND_JOIN || command->op == COMMAND_SET_JOINT ||
               command->op == COMMAND_UNJOIN) {
        joints_apply(sim, command);
    } else if (command->op == COMMAND_INSIDE) {
        if (sim->inside.count < ZONE_PAIRS_LIMIT)
            array_push(&sim->inside, command->inside);
    } else {
        struct rigid *rigid = find_rigid(sim, command_handle(command));
        if (rigid && command->op == COMMAND_POSE)
            prefetch_posed(rigid);
        if (!rigid || !command_fits(command, &rigid->record) || command->op == COMMAND_SET_EXTRA)
            return;
        if (command->op == COMMAND_DESTROY)
            destroy(sim, rigid);
        else if (command->op == COMMAND_POSE)
            take_pose(sim, rigid, command->pose.position, command->pose.rotation, command->pose.velocity);
        else
            change(sim, rigid, command);
    }
}

void sim_finish_commands(struct sim *sim) {
    notices_deliver(sim);
}

void sim_drive_character(struct sim *sim, uint64_t handle, vec3 position, vec3 velocity) {
    struct rigid *rigid = find_rigid(sim, handle);
    if (rigid && rigid->record.kind == BODY_CHARACTER)
        take_pose(sim, rigid, position, rigid->record.rotation, velocity);
}
