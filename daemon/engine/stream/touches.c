#include "daemon/engine/stream/touches.h"

#include "world/command.h"

#define CHECK_SECONDS 0.1 // Each player and vehicle is looked at this often.
#define MARGIN 0.15
#define STILL_SPEED 0.05

struct touch_search {
    const struct touches *touches;
    const struct sim *sim;
    const struct body *mover;
    double margin;
    order_list *orders;
};

void touches_free(struct touches *touches) {
    table_free(&touches->loose);
    table_free(&touches->mover_index);
    array_free(&touches->movers);
}

void touches_apply(struct touches *touches, const struct command *command) {
    const struct body *body = &command->create;
    if (command->op == COMMAND_CREATE && (body->kind == BODY_PLAYER || body->kind == BODY_VEHICLE)) {
        table_set(&touches->mover_index, body->handle, (uint32_t)touches->movers.count);
        array_push(&touches->movers, body->handle);
    } else if (command->op == COMMAND_CREATE && kind_traits(body->kind)->sleeps && body_is_loose(body)) {
        table_set(&touches->loose, body->handle, 0);
    } else if (command->op == COMMAND_DESTROY) {
        uint64_t handle = command->destroy.handle;
        table_remove(&touches->loose, handle);
        uint32_t index = table_get(&touches->mover_index, handle);
        if (index == TABLE_ABSENT)
            return;
        table_set(&touches->mover_index, touches->movers.items[touches->movers.count - 1], index);
        table_remove(&touches->mover_index, handle);
        array_swap_remove(&touches->movers, index);
    }
}

static bool is_loose(const struct touches *touches, uint64_t handle) {
    return table_get(&touches->loose, handle) != TABLE_ABSENT;
}

static void tell(order_list *orders, uint64_t handle) {
    if (orders->count < STEP_ORDERS_LIMIT)
        array_push(orders, (struct shard_order){
                               EVERY_SHARD, {ORDER_TOUCHED, .handle = handle, .rotation = quat_identity()}});
}

// The mover is taken for its box, and the body for the ball around it.
static bool check_part(void *context, const struct part *part) {
    const struct touch_search *search = context;
    if (!is_loose(search->touches, part->party.handle))
        return true;
    const struct body *body = sim_body(search->sim, part->party.handle), *mover = search->mover;
    vec3 centre = transform_point(body_place(body), body->shape.offset);
    vec3 apart = v3_sub(quat_unrotate(mover->rotation, v3_sub(centre, mover->position)), mover->shape.offset);
    vec3 outside = v3_max(v3_sub(v3_abs(apart), v3_scale(mover->shape.size, 0.5)), v3_splat(0));
    if ((body->awake || v3_length(mover->velocity) > STILL_SPEED) &&
        v3_length(outside) <= v3_length(body->shape.size) / 2 + search->margin)
        tell(search->orders, body->handle);
    return search->orders->count < STEP_ORDERS_LIMIT;
}

void touches_step(const struct touches *touches, const struct sim *sim, const struct sim_output *output,
                  uint64_t step, double rate, order_list *orders) {
    if (touches->loose.count == 0)
        return;
    ARRAY_EACH (event, &output->events)
        if (event->kind == EVENT_COLLIDED &&
            (event->other.type == HIT_PLAYER || event->other.type == HIT_VEHICLE) &&
            is_loose(touches, event->subject))
            tell(orders, event->subject);
    size_t turns = (size_t)max_of(1, CHECK_SECONDS * rate);
    for (size_t i = step % turns; i < touches->movers.count && !budget_abandoned(sim_budget(sim));
         i += turns) {
        const struct body *mover = sim_body(sim, touches->movers.items[i]);
        if (!mover)
            continue;
        double margin = MARGIN + v3_length(mover->velocity) * CHECK_SECONDS / 2;
        struct touch_search search = {touches, sim, mover, margin, orders};
        sim_visit_parts(sim,
                        aabb_around(mover->position, v3_splat(v3_length(mover->shape.size) / 2 + margin)),
                        mover->world, mover->interior, COLLIDE_OBJECTS, check_part, &search);
    }
}
