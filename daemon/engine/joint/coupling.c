#include "daemon/engine/joint/coupling.h"

#include "daemon/engine/joint/state.h"

// Metres or radians. If contacts move the end of the step by more than this, the joints aim again.
#define AIM_TOLERANCE 0.0001

static struct twist from_solver(const struct solver_velocity *velocity) {
    return (struct twist){from_float3(velocity->linear), from_float3(velocity->angular)};
}

static struct solver_velocity *velocity_in(const struct coupling *coupling, const struct mechanism_body *body,
                                           enum solver_stage stage) {
    struct solver_body *solved = &coupling->bodies[body->solver_index];
    return stage == STAGE_POSITION ? &solved->push : &solved->velocity;
}

static void load(const struct coupling *coupling, struct mechanism *mechanism, enum solver_stage stage) {
    for (uint32_t i = 0; i < mechanism->free_count; i++)
        mechanism->members[i].velocity = from_solver(velocity_in(coupling, &mechanism->bodies[i], stage));
}

// Adds what that changes to `change`.
static void store(const struct coupling *coupling, const struct mechanism *mechanism, enum solver_stage stage,
                  struct coupling_change *change) {
    for (uint32_t i = 0; i < mechanism->free_count; i++) {
        const struct mechanism_body *body = &mechanism->bodies[i];
        struct solver_velocity *velocity = velocity_in(coupling, body, stage);
        struct twist was = from_solver(velocity), now = mechanism->members[i].velocity;
        double gyration2 = (body->inertia->x.x + body->inertia->y.y + body->inertia->z.z) / 3;
        double square = v3_length2(v3_sub(now.linear, was.linear)) +
                        gyration2 * v3_length2(v3_sub(now.angular, was.angular));
        change->residual += (float)(body->mass * square);
        change->error = fmaxf(change->error, sqrtf((float)square));
        *velocity = (struct solver_velocity){to_float3(now.linear), to_float3(now.angular)};
    }
}

// The impulses go on as the solver has just made the velocities go on; see solve/passes.h.
static void sweep_with_trend(struct mechanism *mechanism, double beta) {
    for (uint32_t i = 0; i < mechanism->block_count; i++) {
        vec3 *impulse = &mechanism->blocks[i].impulse, *direction = &mechanism->memories[i].direction;
        vec3 before = *impulse;
        *impulse = beta > 0 ? v3_add_scaled(before, *direction, beta) : before;
        *direction = before;
    }
    sweep(mechanism, 1);
    for (uint32_t i = 0; i < mechanism->block_count; i++)
        mechanism->memories[i].direction =
            v3_sub(mechanism->blocks[i].impulse, mechanism->memories[i].direction);
}

static struct coupling_change pass(const struct solver_coupling *hooks, enum solver_stage stage, float beta) {
    const struct coupling *coupling = (const struct coupling *)hooks;
    struct coupling_change change = {0};
    for (size_t i = 0; i < coupling->count; i++) {
        load(coupling, coupling->mechanisms[i], stage);
        sweep_with_trend(coupling->mechanisms[i], beta);
        store(coupling, coupling->mechanisms[i], stage, &change);
    }
    return change;
}

static bool aim_all(const struct solver_coupling *hooks) {
    const struct coupling *coupling = (const struct coupling *)hooks;
    double change = 0;
    for (size_t i = 0; i < coupling->count; i++) {
        load(coupling, coupling->mechanisms[i], STAGE_VELOCITY);
        change = max_of(change, aim(coupling->mechanisms[i]));
    }
    return change > AIM_TOLERANCE;
}

static bool begin_positions(const struct solver_coupling *hooks) {
    const struct coupling *coupling = (const struct coupling *)hooks;
    bool needed = false;
    for (size_t i = 0; i < coupling->count; i++) {
        struct mechanism *mechanism = coupling->mechanisms[i];
        load(coupling, mechanism, STAGE_VELOCITY);
        keep_moves(mechanism);
        keep_velocity_stage(mechanism);
        needed |= begin_pushing(mechanism);
    }
    return needed;
}

static void end_positions(const struct solver_coupling *hooks) {
    const struct coupling *coupling = (const struct coupling *)hooks;
    for (size_t i = 0; i < coupling->count; i++)
        resume_velocity_stage(coupling->mechanisms[i]);
}

struct coupling coupling_begin(struct mechanism *const *mechanisms, size_t count,
                               struct solver_body *bodies) {
    struct coupling coupling = {{pass, aim_all, begin_positions, end_positions}, mechanisms, count, bodies};
    for (size_t i = 0; i < count; i++) {
        const struct mechanism *mechanism = mechanisms[i];
        store(&coupling, mechanism, STAGE_VELOCITY, &(struct coupling_change){0});
        for (uint32_t k = 0; k < mechanism->free_count; k++) {
            const mat3 *m = &mechanism->members[k].inverse_inertia;
            const float entries[] = {(float)m->x.x, (float)m->x.y, (float)m->x.z,
                                     (float)m->y.y, (float)m->y.z, (float)m->z.z};
            memcpy(bodies[mechanism->bodies[k].solver_index].inverse_inertia, entries, sizeof entries);
        }
    }
    return coupling;
}

void coupling_end(const struct coupling *coupling) {
    for (size_t i = 0; i < coupling->count; i++) {
        struct mechanism *mechanism = coupling->mechanisms[i];
        load(coupling, mechanism, STAGE_VELOCITY);
        for (struct mechanism_body *body = mechanism->bodies;
             body < mechanism->bodies + mechanism->free_count; body++)
            body->push = from_solver(velocity_in(coupling, body, STAGE_POSITION));
    }
}
