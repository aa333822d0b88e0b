#include "daemon/engine/character/crowd.h"

#include "common/prefetch.h"
#include "daemon/engine/character/rules.h"
#include "world/character.h"
#include "world/command.h"
#include "world/handle_table.h"

// A tick that changes position and velocity by less than this has changed nothing.
#define STILLNESS 1e-6

// A shorter fall is the rounding of a position, and no landing.
#define SHORTEST_FALL 0.001

struct character {
    struct body body;
    struct collider_cache cache;
    bool on_ground; // Unlike the flag in the body's state, a teleport clears it at once.
    bool placed;    // It may be inside something that it did not walk into.
    struct slide_state slide_state;
    uint32_t awake_index; // Or NO_SLOT.
    uint64_t map_version;
    uint64_t support; // The static that it stands on, and where that was at the last tick.
    transform support_place;
};

struct crowd {
    struct sim *sim;
    const struct map *map;
    double rate, floor;
    double phase; // Ticks that are due, times the rate.
    uint64_t map_version;
    struct handle_table characters;
    ARRAY(struct character *) awake;
    struct table teleported; // Statics that jumped since the last tick, and so carry nobody.
};

struct crowd *crowd_create(struct sim *sim, const struct map *map, const struct physics_settings *settings) {
    struct crowd *crowd = allocate(1, sizeof *crowd);
    *crowd = (struct crowd){sim, map, settings->rate, settings->floor};
    return crowd;
}

static void character_free(struct character *character) {
    cache_free(&character->cache);
    free(character);
}

void crowd_destroy(struct crowd *crowd) {
    ARRAY_EACH (character, &crowd->characters.slots)
        if (*character)
            character_free(*character);
    handle_table_free(&crowd->characters);
    array_free(&crowd->awake);
    table_free(&crowd->teleported);
    free(crowd);
}

static void wake(struct crowd *crowd, struct character *character) {
    character->body.awake = true;
    if (character->awake_index != NO_SLOT)
        return;
    character->awake_index = (uint32_t)crowd->awake.count;
    array_push(&crowd->awake, character);
}

static void deactivate(struct crowd *crowd, struct character *character) {
    uint32_t slot = character->awake_index;
    if (slot == NO_SLOT)
        return;
    crowd->awake.items[crowd->awake.count - 1]->awake_index = slot;
    array_swap_remove(&crowd->awake, slot);
    character->awake_index = NO_SLOT;
}

static void add(struct crowd *crowd, const struct body *body) {
    struct character *character = allocate(1, sizeof *character);
    *character = (struct character){*body, cache_make(crowd->sim, crowd->map),
                                    .on_ground = body->state & STATE_ON_GROUND, .placed = true,
                                    .awake_index = NO_SLOT};
    if (handle_table_add(&crowd->characters, body->handle, character) == NO_SLOT)
        out_of_memory();
    if (body->awake)
        wake(crowd, character);
}

static bool writes_vector(const struct command *command, enum property property) {
    return command->op == COMMAND_SET_VECTOR && command->set_vector.property == property;
}

static void note_teleport(struct crowd *crowd, const struct command *command) {
    if (handle_table_count(&crowd->characters) == 0 ||
        (command->op != COMMAND_SET_ROTATION && !writes_vector(command, PROPERTY_POSITION)))
        return;
    const struct body *body = sim_body(crowd->sim, command_handle(command));
    if (body && body->kind == BODY_STATIC)
        table_set(&crowd->teleported, body->handle, 0);
}

bool crowd_apply(struct crowd *crowd, const struct command *command) {
    struct character *character = handle_table_find(&crowd->characters, command_handle(command));
    if (!character) {
        if (command->op == COMMAND_CREATE && command->create.kind == BODY_CHARACTER &&
            !sim_body(crowd->sim, command->create.handle))
            add(crowd, &command->create);
        crowd->map_version += command->op == COMMAND_BUILDING;
        note_teleport(crowd, command);
        return true;
    }
    if (command->op == COMMAND_DESTROY) {
        deactivate(crowd, character);
        handle_table_remove(&crowd->characters, character->body.handle);
        character_free(character);
        return true;
    }
    if (!command_fits(command, &character->body))
        return false;
    unsigned changed = body_apply(&character->body, command);
    character->placed |= (changed & (CHANGED_POSE | CHANGED_LAYER)) != 0;
    if (writes_vector(command, PROPERTY_POSITION) || changed & CHANGED_LAYER) {
        character->on_ground = false;
        character->support = 0;
    }
    if (character->body.awake)
        wake(crowd, character);
    return command->op != COMMAND_PUSH && command->op != COMMAND_KNOCK_BACK &&
           !writes_vector(command, PROPERTY_VELOCITY);
}

static void refresh_colliders(struct crowd *crowd, struct character *character, const struct walker *walker) {
    if (character->map_version != crowd->map_version) {
        character->map_version = crowd->map_version;
        character->placed = true;
        cache_forget_map(&character->cache);
    }
    if (character->placed)
        character->slide_state = (struct slide_state){0};
    vec3 reach = v3_add(walker->half, v3(0.15, 0.15, STEP_HEIGHT + 0.1));
    cache_refresh(&character->cache, character->body.world, character->body.interior,
                  aabb_around(walker->position, reach), walker->velocity);
}

static void ride(struct crowd *crowd, struct character *character, struct walker *walker) {
    const struct body *support = character->support ? sim_body(crowd->sim, character->support) : NULL;
    if (!support || table_get(&crowd->teleported, support->handle) != TABLE_ABSENT ||
        !layers_meet(support->world, character->body.world) ||
        !layers_meet(support->interior, character->body.interior))
        return;
    vec3 feet = v3_sub(walker->position, v3(0, 0, walker->half.z));
    vec3 carried = transform_point(body_place(support), transform_unpoint(character->support_place, feet));
    slide_with_platform(walker, v3_sub(carried, feet), support->handle);
}

static void report(struct sim_output *output, const struct body *body, enum event_kind kind, double amount,
                   uint32_t old_state) {
    array_push(&output->events,
               (struct event){kind, body->handle, .position = body->position, .amount = amount,
                              .state = body->state, .old_state = old_state});
}

static void tick(struct crowd *crowd, struct character *character, struct sim_output *output) {
    struct body *body = &character->body;
    const struct walker before = {&character->cache,
                                  &character->slide_state,
                                  body->position,
                                  v3_scale(body->shape.size, 0.5),
                                  v3_scale(body->velocity, 1 / CHARACTER_TICK_RATE),
                                  character->on_ground,
                                  .fall_distance = body->fall_distance};
    struct walker walker = before;
    refresh_colliders(crowd, character, &walker);
    ride(crowd, character, &walker);

    // Being put out of something is no motion, and must not throw what the character touches.
    vec3 origin = v3_sub(before.position, walker.position);
    bool loose = !(character->placed || cache_has_statics(&character->cache)) || depenetrate(&walker);
    origin = v3_add(origin, walker.position);
    character->placed = !loose;

    double fallen = 0;
    if (loose)
        fallen = walker_tick(&walker, &(struct controls){body->input, body->jump, body->sneak, body->rules});
    else
        walker =
            (struct walker){walker.cache, walker.state, walker.position, walker.half, .against_wall = true};
    character->support = walker.support;
    const struct body *support = character->support ? sim_body(crowd->sim, character->support) : NULL;
    if (support)
        character->support_place = body_place(support);

    uint32_t old_state = body->state;
    body->state = walker_state(&walker);
    body->position = within_world(walker.position);
    body->velocity = v3_scale(walker.velocity, CHARACTER_TICK_RATE);
    body->fall_distance = walker.fall_distance;
    character->on_ground = walker.on_ground;
    if (body->state != old_state)
        report(output, body, EVENT_STATE_CHANGED, 0, old_state);
    if (fallen >= SHORTEST_FALL)
        report(output, body, EVENT_LANDED, fallen, old_state);

    double change = v3_length2(v3_sub(body->position, before.position)) +
                    v3_length2(v3_sub(walker.velocity, before.velocity));
    body->awake = change >= STILLNESS * STILLNESS || walker.on_ground != before.on_ground ||
                  (support && support->awake);
    if (body->position.z < crowd->floor) {
        body->velocity = v3_splat(0);
        body->awake = false;
        report(output, body, EVENT_STOPPED, 0, old_state);
    }
    sim_drive_character(crowd->sim, body->handle, body->position,
                        v3_scale(v3_sub(body->position, origin), body->awake ? CHARACTER_TICK_RATE : 0));
}

void crowd_step(struct crowd *crowd, struct sim_output *output) {
    ARRAY_EACH (handle, &output->disturbed) {
        struct character *character = handle_table_find(&crowd->characters, *handle);
        if (character && character->body.position.z >= crowd->floor)
            wake(crowd, character);
    }
    crowd->phase += CHARACTER_TICK_RATE;
    int ticks = (int)(crowd->phase / crowd->rate);
    crowd->phase -= ticks * crowd->rate;
    if (ticks == 0)
        return;
    const struct budget *budget = sim_budget(crowd->sim);
    for (size_t i = 0; i < crowd->awake.count && !budget_abandoned(budget);) {
        struct character *character = crowd->awake.items[i];
        if (i + 2 < crowd->awake.count) {
            cache_prefetch(&crowd->awake.items[i + 1]->cache);
            prefetch_bytes(crowd->awake.items[i + 2], sizeof *character);
        }
        for (int k = 0; k < ticks && character->body.awake; k++)
            tick(crowd, character, output);
        array_push(&output->motions, body_motion(&character->body));
        if (character->body.awake)
            i++;
        else
            deactivate(crowd, character);
    }
    table_free(&crowd->teleported);
}

size_t crowd_memory(const struct crowd *crowd) {
    return handle_table_count(&crowd->characters) * (sizeof(struct character) + HANDLE_BYTES);
}

uint32_t crowd_awake_count(const struct crowd *crowd) {
    return (uint32_t)crowd->awake.count;
}

const struct body *crowd_body(const struct crowd *crowd, uint64_t handle) {
    const struct character *character = handle_table_find(&crowd->characters, handle);
    return character ? &character->body : NULL;
}
