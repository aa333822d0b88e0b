// A mover is already at the end of its move when the characters tick. So the sweep is done the other way
// round: the mover stands there, and the character's box takes the path that it had relative to the mover.
#include "daemon/engine/character/movers.h"

#include "common/rotation.h"
#include "world/command.h"

// A turn is followed in straight pieces of about this many radians.
#define TURN_PIECE 0.1

// Metres beyond what its velocity explains.
#define JUMP_DISTANCE 1.0

#define NO_PUSH 1e-9

// In one tick a character looks at no more movers than the first, and is shoved by no more than the second.
enum { MOVER_VISITS = 256, SHOVERS_LIMIT = 32 };

// A character that gives way by less than this share of a push is being crushed.
#define LEAST_SHARE 0.05
enum { PUSH_ROUNDS = 6 };

// What a mover takes in the table and in the trees.
enum { MOVER_INDEX_BYTES = 256 };

struct noting {
    struct movers *movers;
    bool vehicles;
};

static void note(void *context, const struct body *body) {
    const struct noting *noting = context;
    struct movers *movers = noting->movers;
    if ((body->kind != BODY_STATIC && !(noting->vehicles && body->kind == BODY_VEHICLE)) ||
        table_get(&movers->indices, body->handle) != TABLE_ABSENT)
        return;
    table_set(&movers->indices, body->handle, (uint32_t)movers->all.count);
    array_push(&movers->all, (struct moved_body){body->handle, body_place(body)});
}

void movers_note(struct movers *movers, const struct sim *sim, bool vehicles) {
    sim_visit_movers(sim, note, &(struct noting){movers, vehicles});
}

void movers_forget(struct movers *movers, uint64_t handle) {
    uint32_t index = table_get(&movers->indices, handle);
    if (index == TABLE_ABSENT)
        return;
    movers->all.items[index].handle = 0;
    table_remove(&movers->indices, handle);
}

bool entity_has_jumped(const struct body *body, double distance, double seconds) {
    return kind_is_entity(body->kind) && distance > JUMP_DISTANCE + 2 * v3_length(body->velocity) * seconds;
}

static double turn_angle(const struct moved_body *mover) {
    return v3_length(quat_turn_between(mover->from.rotation, mover->to.rotation));
}

static aabb swept_bounds(const struct moved_body *mover, const struct shape *shape) {
    aabb first = shape_bounds(shape, mover->from), last = shape_bounds(shape, mover->to);
    double angle = turn_angle(mover);
    double chord = v3_distance(aabb_centre(first), aabb_centre(last)) + angle * v3_length(aabb_half(last));
    // An arc of up to half a circle bulges out from its chord by less than this.
    return aabb_grow(aabb_union(first, last), chord * angle / 4);
}

void movers_arrive(struct movers *movers, const struct sim *sim, double seconds) {
    for (uint32_t i = 0; i < movers->all.count && !budget_abandoned(sim_budget(sim)); i++) {
        struct moved_body *mover = &movers->all.items[i];
        const struct body *body = mover->handle ? sim_body(sim, mover->handle) : NULL;
        if (!body || entity_has_jumped(body, v3_distance(body->position, mover->from.position), seconds))
            continue;
        mover->to = body_place(body);
        broad_phase_put(&movers->tree, &(struct broad_phase_proxy){0}, body->world, body->interior,
                        swept_bounds(mover, sim_shape(sim, mover->handle)), i);
    }
}

void movers_clear(struct movers *movers) {
    array_free(&movers->all);
    table_free(&movers->indices);
    broad_phase_free(&movers->tree);
    *movers = (struct movers){0};
}

size_t movers_memory(const struct movers *movers) {
    return ARRAY_BYTES(&movers->all) + movers->all.count * MOVER_INDEX_BYTES;
}

struct shovers {
    const struct movers *movers;
    const struct sim *sim;
    const struct body *character;
    size_t visits, count;
    const struct moved_body *items[SHOVERS_LIMIT];
};

static bool add_shover(void *context, uint32_t index) {
    struct shovers *shovers = context;
    if (++shovers->visits > MOVER_VISITS || shovers->count == SHOVERS_LIMIT) {
        sim_budget(shovers->sim)->limits_met |= ENGINE_LIMIT_NEIGHBOURS;
        return false;
    }
    const struct moved_body *mover = &shovers->movers->all.items[index];
    const struct body *body = sim_body(shovers->sim, mover->handle);
    if (layers_meet(body->interior, shovers->character->interior) &&
        (body->kind == BODY_STATIC || obstacle_stops(shovers->character, body)))
        shovers->items[shovers->count++] = mover;
    return true;
}

static void find_shovers(struct shovers *shovers, vec3 motion) {
    const struct body *character = shovers->character;
    aabb box = aabb_around(character->position, v3_scale(character->shape.size, 0.5));
    broad_phase_visit(&shovers->movers->tree, character->world, character->interior, aabb_sweep(box, motion),
                      add_shover, shovers);
}

bool movers_reach(const struct movers *movers, const struct sim *sim, const struct body *character) {
    struct shovers shovers = {movers, sim, character};
    find_shovers(&shovers, v3_splat(0));
    return shovers.count > 0;
}

// Takes a point from where it is at that share of the move, to where it is when it has gone with the mover to
// the end.
static transform rest_of_move(const struct moved_body *mover, double share) {
    transform then = transform_make(v3_lerp(mover->from.position, mover->to.position, share),
                                    quat_slerp(mover->from.rotation, mover->to.rotation, share));
    return transform_mul(mover->to, transform_inverse(then));
}

// How far the mover pushes a walker that goes along `motion` meanwhile.
static vec3 shove(const struct moved_body *mover, const struct walker *walker, vec3 motion) {
    const struct solid_filter only_it = {.handles = &mover->handle, .count = 1, .only = true};
    int pieces = 1 + (int)(turn_angle(mover) / TURN_PIECE);
    vec3 position = walker->position;
    struct walker relative = *walker;
    relative.position = transform_point(rest_of_move(mover, 0), position);
    // The box does not turn with the mover, so a corner of it may be inside now.
    slide_out(&relative, &only_it);
    for (int i = 1; i <= pieces; i++) {
        transform rest = rest_of_move(mover, (double)i / pieces);
        vec3 target = transform_point(rest, v3_add_scaled(position, motion, 1.0 / pieces));
        slide_along(&relative, v3_sub(target, relative.position), &only_it);
        position = transform_unpoint(rest, relative.position);
    }
    return v3_sub(position, v3_add(walker->position, motion));
}

// How much further the shovers need the walker to go than `made`. `pushers` gets those that push it.
static vec3 needed_push(const struct shovers *shovers, uint64_t support, const struct walker *start,
                        vec3 made, uint64_t *pushers, size_t *count) {
    vec3 push = v3_splat(0);
    for (size_t i = 0; i < shovers->count; i++) {
        const struct moved_body *mover = shovers->items[i];
        vec3 more = mover->handle == support ? v3_splat(0) : shove(mover, start, v3_add(made, push));
        if (v3_length(more) > NO_PUSH) {
            push = v3_add(push, more);
            pushers[(*count)++] = mover->handle;
        }
    }
    return push;
}

// A slanting wall turns a push aside, so that only a share of it counts. The next is longer by as much.
static void give_way(const struct shovers *shovers, uint64_t support, const struct walker *start,
                     struct walker *walker) {
    double share = 1;
    for (int i = 0; i < PUSH_ROUNDS && share > LEAST_SHARE; i++) {
        uint64_t pushers[SHOVERS_LIMIT];
        struct solid_filter filter = {SOLID_PERSON, pushers};
        vec3 from = walker->position;
        vec3 push =
            needed_push(shovers, support, start, v3_sub(from, start->position), pushers, &filter.count);
        if (filter.count == 0)
            return;
        push = v3_scale(push, (1 + (i > 0 ? 2 * WALL_CLEARANCE / v3_length(push) : 0)) / share);
        slide_pushed(walker, push, &filter);
        share = v3_dot(v3_sub(walker->position, from), push) / v3_length2(push);
        if (i == 0 && share > 1 - NO_PUSH)
            return;
    }
}

vec3 movers_carry(const struct movers *movers, const struct body *character, struct walker *walker,
                  vec3 motion, uint64_t support) {
    struct shovers shovers = {movers, walker->cache->sim, character};
    find_shovers(&shovers, motion);
    uint64_t handles[SHOVERS_LIMIT + 1];
    for (size_t i = 0; i < shovers.count; i++)
        handles[i] = shovers.items[i]->handle;
    handles[shovers.count] = support;
    const struct walker start = *walker;
    // People who ride along may not have been moved yet.
    slide_along(walker, motion,
                &(struct solid_filter){SOLID_PERSON, handles, shovers.count + (support != 0)});
    vec3 stopped = v3_sub(v3_add(start.position, motion), walker->position);
    give_way(&shovers, support, &start, walker);
    return stopped;
}
