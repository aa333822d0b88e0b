#include "common/prefetch.h"
#include "daemon/engine/joint/state.h"

// The processor finds its own way through more.
enum { PREFETCHED_JOINTS = 16 };

static uint32_t blocks_of(const struct joint *record) {
    return record->kind == JOINT_ROPE || (record->kind == JOINT_BALL && !record->limited) ? 1 : 2;
}

static bool has_axis(const struct joint *record) {
    return record->kind != JOINT_WELD && (record->kind != JOINT_BALL || record->limited);
}

static vec3 levers_of(vec3 arm) {
    vec3 square = v3_mul(arm, arm);
    return v3(sqrt(square.y + square.z), sqrt(square.z + square.x), sqrt(square.x + square.y));
}

static void add_link(struct mechanism *mechanism, uint32_t index) {
    const struct mechanism_joint *joint = &mechanism->joints[index];
    const struct joint *record = joint->record;
    struct joint_entry *link = &mechanism->links[index];
    *link = (struct joint_entry){record->kind, mechanism->block_count, blocks_of(record),
                                 .levers = {levers_of(joint->arms[0]), levers_of(joint->arms[1])}};
    bool along_world = record->kind != JOINT_ROPE && record->kind != JOINT_SLIDER;
    for (uint32_t i = 0; i < link->block_count; i++)
        mechanism->plans[mechanism->block_count++] =
            (struct block_plan){.bodies = {joint->bodies[0], joint->bodies[1]},
                                .form = i == 1        ? LINEAR_ZERO
                                        : along_world ? LINEAR_IDENTITY
                                                      : LINEAR_ANY,
                                .turns = i == 1};
    if (has_axis(record)) {
        link->axis = &mechanism->axes[mechanism->axis_count++];
        *link->axis = (struct axis){index, link->block + joint_traits(record->kind)->turns};
    }
    for (int side = 0; side < 2; side++)
        mechanism->degrees[joint->bodies[side]]++;
}

struct mechanism *mechanism_create(uint32_t free_count, uint32_t body_count,
                                   const struct mechanism_joint *joints, uint32_t joint_count,
                                   const atomic_bool *abandon) {
    size_t block_count = 0, axis_count = 0;
    for (uint32_t i = 0; i < joint_count; i++) {
        block_count += blocks_of(joints[i].record);
        axis_count += has_axis(joints[i].record);
    }
    struct mechanism *mechanism = allocate(1, sizeof *mechanism);
    *mechanism = (struct mechanism){free_count,
                                    body_count,
                                    joint_count,
                                    .stiffness = allocate(body_count, sizeof(vec3)),
                                    .degrees = allocate(body_count, sizeof(uint32_t)),
                                    .joints = allocate(joint_count, sizeof *joints),
                                    .links = allocate(joint_count, sizeof(struct joint_entry)),
                                    .plans = allocate(block_count, sizeof(struct block_plan)),
                                    .memories = allocate(block_count, sizeof(struct block_memory)),
                                    .axes = allocate(axis_count, sizeof(struct axis)),
                                    .abandon = abandon,
                                    .cold = true};
    memcpy(mechanism->joints, joints, joint_count * sizeof *joints);
    for (uint32_t i = 0; i < joint_count; i++)
        add_link(mechanism, i);
    make_patches(mechanism);
    mechanism->room = body_count * (sizeof(struct mechanism_body) + sizeof(struct member)) +
                      block_count * sizeof(struct block);
    ARRAY_EACH (patch, &mechanism->patches)
        mechanism->room += sparse_room(&patch->matrix);
    return mechanism;
}

void mechanism_destroy(struct mechanism *mechanism) {
    ARRAY_EACH (patch, &mechanism->patches)
        patch_free(patch);
    array_free(&mechanism->patches);
    free(mechanism->stiffness);
    free(mechanism->degrees);
    free(mechanism->joints);
    free(mechanism->links);
    free(mechanism->plans);
    free(mechanism->memories);
    free(mechanism->axes);
    free(mechanism);
}

size_t mechanism_bytes(const struct mechanism *mechanism) {
    size_t bytes = sizeof *mechanism + mechanism->patches.capacity * sizeof(struct patch) +
                   mechanism->body_count * (sizeof(vec3) + sizeof(uint32_t)) +
                   mechanism->joint_count * (sizeof(struct mechanism_joint) + sizeof(struct joint_entry)) +
                   mechanism->block_count * (sizeof(struct block_plan) + sizeof(struct block_memory)) +
                   mechanism->axis_count * sizeof(struct axis);
    ARRAY_EACH (patch, &mechanism->patches)
        bytes += sparse_bytes(&patch->matrix) + patch->bodies.capacity * sizeof(struct patch_body) +
                 patch->ends.capacity * sizeof(struct block_end) + patch->slots.capacity * sizeof(uint32_t);
    return bytes;
}

size_t mechanism_room(const struct mechanism *mechanism) {
    return mechanism->room;
}

void mechanism_lend(struct mechanism *mechanism, void *memory) {
    mechanism->bodies = memory;
    mechanism->members = (struct member *)(mechanism->bodies + mechanism->body_count);
    mechanism->blocks = (struct block *)(mechanism->members + mechanism->body_count);
    char *rest = (char *)(mechanism->blocks + mechanism->block_count);
    ARRAY_EACH (patch, &mechanism->patches) {
        sparse_lend(&patch->matrix, rest);
        rest += sparse_room(&patch->matrix);
    }
    // The anchors keep an inverse mass of zero.
    memset(mechanism->members + mechanism->free_count, 0,
           (mechanism->body_count - mechanism->free_count) * sizeof(struct member));
    for (uint32_t i = 0; i < mechanism->block_count; i++) {
        mechanism->blocks[i].plan = mechanism->plans[i];
        mechanism->blocks[i].compliance = v3_splat(0);
    }
}

void mechanism_prefetch(const struct mechanism *mechanism, bool soon) {
    if (!soon) {
        prefetch_bytes(mechanism, sizeof *mechanism);
        return;
    }
    size_t count = mechanism->joint_count < PREFETCHED_JOINTS ? mechanism->joint_count : PREFETCHED_JOINTS;
    prefetch_bytes(mechanism->joints, count * sizeof *mechanism->joints);
    prefetch_bytes(mechanism->links, count * sizeof *mechanism->links);
    prefetch_bytes(mechanism->plans, count * sizeof *mechanism->plans);
    prefetch_bytes(mechanism->stiffness, count * sizeof *mechanism->stiffness);
    prefetch_bytes(mechanism->patches.items, sizeof(struct patch));
}

struct mechanism_body *mechanism_bodies(const struct mechanism *mechanism) {
    return mechanism->bodies;
}

struct mechanism_joint *mechanism_joints(const struct mechanism *mechanism) {
    return mechanism->joints;
}

void mechanism_forget(struct mechanism *mechanism) {
    mechanism->cold = true;
}

bool mechanism_is_exact(const struct mechanism *mechanism) {
    return mechanism->patches.count == 1;
}

bool mechanism_is_driving(const struct mechanism *mechanism) {
    return mechanism->driving;
}

size_t mechanism_take_work(struct mechanism *mechanism) {
    size_t work = mechanism->work;
    mechanism->work = 0;
    return work;
}
