#include "daemon/engine/character/crowd.h"

#include "common/prefetch.h"
#include "daemon/engine/character/movers.h"
#include "daemon/engine/character/rules.h"
#include "world/character.h"
#include "world/command.h"
#include "world/handle_table.h"

// A tick that changes position and velocity by less than this has changed nothing.
#define STILLNESS 1e-6

// A shorter fall is the rounding of a position, and no landing.
#define SHORTEST_FALL 0.001

// Metres a tick at which a character edges out of other people.
#define EDGING_SPEED 0.1

struct character {
    struct body body; // First, for struct obstacle_search.
    struct collider_cache cache;
    bool on_ground; // Unlike the flag in the body's state, a teleport clears it at once.
    bool placed;    // It may be inside something that it did not walk into.
    struct slide_state slide_state;
    uint32_t awake_index, watching_index; // Or NO_SLOT.
    uint64_t obstacles_hash;              // When it began to watch.
    uint64_t map_version;
    uint64_t support; // The body that it stands on, and where that was at the last tick.
    transform support_place;
    vec3 deck_velocity; // Of its support, in m/s. It keeps that in the air, where its own is relative to it.
    vec3 carried;       // How far that and movers have taken it before this tick.
    double rise;        // Its own, since it left the ground.
};

struct crowd {
    struct sim *sim;
    const struct map *map;
    double rate, floor;
    double phase; // Ticks that are due, times the rate.
    uint64_t map_version;
    struct handle_table characters;
    ARRAY(struct character *) awake;

    // Sleepers with obstacles. Nothing tells them when one moves, so they look in each tick that follows a
    // change.
    ARRAY(struct character *) watching;
    bool changed;
    size_t obstructed; // Characters that have `obstacles`.

    double elapsed; // Seconds since the last tick.
    struct movers movers;
    bool carrying;           // Some character may be carried by something that is not among the movers.
    struct table teleported; // Bodies that jumped since the last tick, and so carry nobody.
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
    array_free(&crowd->watching);
    movers_clear(&crowd->movers);
    table_free(&crowd->teleported);
    free(crowd);
}

static void start_watching(struct crowd *crowd, struct character *character) {
    if (!character->body.obstacles || character->body.position.z < crowd->floor)
        return;
    character->obstacles_hash = obstacles_hash(crowd->sim, &character->cache.obstacles);
    character->watching_index = (uint32_t)crowd->watching.count;
    array_push(&crowd->watching, character);
}

static void stop_watching(struct crowd *crowd, struct character *character) {
    uint32_t slot = character->watching_index;
    if (slot == NO_SLOT)
        return;
    crowd->watching.items[crowd->watching.count - 1]->watching_index = slot;
    array_swap_remove(&crowd->watching, slot);
    character->watching_index = NO_SLOT;
}

static void wake(struct crowd *crowd, struct character *character) {
    stop_watching(crowd, character);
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
    struct obstacle_search obstacles = {&character->body, &crowd->characters};
    *character = (struct character){*body,
                                    cache_make(crowd->sim, crowd->map, obstacles),
                                    .on_ground = body->state & STATE_ON_GROUND,
                                    .placed = true,
                                    .awake_index = NO_SLOT,
                                    .watching_index = NO_SLOT};
    if (handle_table_add(&crowd->characters, body->handle, character) == NO_SLOT)
        out_of_memory();
    crowd->obstructed += body->obstacles != 0;
    if (body->awake)
        wake(crowd, character);
    else
        start_watching(crowd, character);
}

static bool writes_vector(const struct command *command, enum property property) {
    return command->op == COMMAND_SET_VECTOR && command->set_vector.property == property;
}

static void note_teleport(struct crowd *crowd, const struct command *command) {
    if (handle_table_count(&crowd->characters) == 0 ||
        (command->op != COMMAND_SET_ROTATION && !writes_vector(command, PROPERTY_POSITION)))
        return;
    const struct body *body = sim_body(crowd->sim, command_handle(command));
    if (!body || (body->kind != BODY_STATIC && crowd->obstructed == 0))
        return;
    table_set(&crowd->teleported, body->handle, 0);
    movers_forget(&crowd->movers, body->handle);
}

bool crowd_apply(struct crowd *crowd, const struct command *command) {
    struct character *character = handle_table_find(&crowd->characters, command_handle(command));
    crowd->changed = true;
    note_teleport(crowd, command);
    if (!character) {
        if (command->op == COMMAND_CREATE && command->create.kind == BODY_CHARACTER &&
            !sim_body(crowd->sim, command->create.handle))
            add(crowd, &command->create);
        crowd->map_version += command->op == COMMAND_BUILDING;
        return true;
    }
    if (command->op == COMMAND_DESTROY) {
        crowd->obstructed -= character->body.obstacles != 0;
        stop_watching(crowd, character);
        deactivate(crowd, character);
        handle_table_remove(&crowd->characters, character->body.handle);
        character_free(character);
        return true;
    }
    if (!command_fits(command, &character->body))
        return false;
    crowd->obstructed -= character->body.obstacles != 0;
    unsigned changed = body_apply(&character->body, command);
    crowd->obstructed += character->body.obstacles != 0;
    character->placed |= (changed & (CHANGED_POSE | CHANGED_LAYER)) != 0;
    if (writes_vector(command, PROPERTY_POSITION) || changed & CHANGED_LAYER) {
        character->on_ground = false;
        character->support = 0;
        character->deck_velocity = v3_splat(0);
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

static struct walker walker_of(struct character *character) {
    const struct body *body = &character->body;
    return (struct walker){&character->cache,
                           &character->slide_state,
                           body->position,
                           v3_scale(body->shape.size, 0.5),
                           v3_scale(body->velocity, 1 / CHARACTER_TICK_RATE),
                           character->on_ground,
                           .fall_distance = body->fall_distance};
}

// How far its support has taken the place under its feet since the last tick. Drops a support that it has
// lost.
static vec3 support_motion(const struct crowd *crowd, struct character *character) {
    const struct body *body = &character->body, *support = sim_body(crowd->sim, character->support);
    if (support && table_get(&crowd->teleported, support->handle) == TABLE_ABSENT &&
        layers_meet(support->world, body->world) && layers_meet(support->interior, body->interior)) {
        vec3 feet = v3_sub(body->position, v3(0, 0, body->shape.size.z / 2));
        vec3 motion = v3_sub(
            transform_point(body_place(support), transform_unpoint(character->support_place, feet)), feet);
        if (!entity_has_jumped(support, v3_length(motion), crowd->elapsed))
            return v3_length(motion) < STILLNESS * STILLNESS ? v3_splat(0) : motion;
    }
    character->support = 0;
    return v3_splat(0);
}

// What happens to it between two ticks.
static void carry(struct crowd *crowd, struct character *character) {
    struct body *body = &character->body;
    vec3 motion = v3_scale(character->deck_velocity, crowd->elapsed);
    if (character->support) {
        motion = support_motion(crowd, character);
        character->deck_velocity = v3_limit(v3_scale(motion, 1 / crowd->elapsed), SPEED_LIMIT);
    }
    // One that was just put somewhere was not there while the movers passed.
    bool shoved =
        (!character->placed || character->on_ground) && movers_reach(&crowd->movers, crowd->sim, body);
    character->cache.obstacles.drift = v3_scale(motion, -2);
    if (v3_length2(motion) == 0 && !shoved)
        return;
    struct walker walker = walker_of(character);
    refresh_colliders(crowd, character, &walker);
    vec3 stopped = movers_carry(&crowd->movers, body, &walker, motion, character->support);
    if (v3_length(stopped) > STILLNESS) {
        vec3 normal = v3_normalize(stopped);
        character->deck_velocity =
            v3_add_scaled(character->deck_velocity, normal, -v3_dot(character->deck_velocity, normal));
    }
    character->carried = v3_sub(walker.position, body->position);
    body->position = walker.position;
}

// Notes what will carry the character until its next tick. Returns its support, or NULL.
static const struct body *take_support(struct crowd *crowd, struct character *character,
                                       struct walker *walker, uint32_t state) {
    const struct body *support = walker->support ? sim_body(crowd->sim, walker->support) : NULL;
    character->support = walker->support;
    if (support)
        character->support_place = body_place(support);
    crowd->carrying |= support && support->kind != BODY_STATIC;
    vec3 *deck = &character->deck_velocity;
    character->rise =
        walker->on_ground ? 0 : character->rise + walker->position.z - character->body.position.z;
    if (v3_length2(*deck) == 0)
        return support;

    // The rules of the medium take over, and once it has dropped below the deck, those of falling.
    vec3 own = v3_splat(0);
    if (state & (STATE_IN_WATER | STATE_IN_LAVA | STATE_ON_LADDER))
        own = *deck;
    else if (character->rise < -STEP_HEIGHT)
        own.z = deck->z;
    if (!walker->on_ground)
        walker->velocity = v3_add_scaled(walker->velocity, own, 1 / CHARACTER_TICK_RATE);
    *deck = walker->on_ground && !support ? v3_splat(0) : v3_sub(*deck, own);
    crowd->carrying = true;
    return support;
}

static void edge_out_of_people(struct walker *walker) {
    static const struct solid_filter no_people = {SOLID_PERSON};
    vec3 way = cache_way_from_people(walker->cache, walker->position, walker->half);
    if (v3_length2(way) > 0)
        slide_pushed(walker, v3_limit(way, EDGING_SPEED), &no_people);
}

static void report(struct sim_output *output, const struct body *body, enum event_kind kind, double amount,
                   uint32_t old_state) {
    array_push(&output->events,
               (struct event){kind, body->handle, .position = body->position, .amount = amount,
                              .state = body->state, .old_state = old_state});
}

static void tick(struct crowd *crowd, struct character *character, struct sim_output *output) {
    struct body *body = &character->body;
    const struct walker before = walker_of(character);
    struct walker walker = before;
    refresh_colliders(crowd, character, &walker);
    bool among_bodies = cache_has_bodies(&character->cache);
    bool loose = !(character->placed || among_bodies) || depenetrate(&walker);
    character->placed = !loose;
    // Being put out of something is no motion, and must not throw what the character touches.
    vec3 origin = v3_sub(walker.position, character->carried);

    double fallen = 0;
    if (loose && among_bodies && body->obstacles)
        edge_out_of_people(&walker);
    if (loose)
        fallen = walker_tick(&walker, &(struct controls){body->input, body->jump, body->sneak, body->rules,
                                                         body->speed_factor});
    else
        walker =
            (struct walker){walker.cache, walker.state, walker.position, walker.half, .against_wall = true};

    uint32_t old_state = body->state;
    body->state = walker_state(&walker);
    const struct body *support = take_support(crowd, character, &walker, body->state);
    body->position = within_world(walker.position);
    body->velocity = v3_scale(walker.velocity, CHARACTER_TICK_RATE);
    body->fall_distance = walker.fall_distance;
    character->on_ground = walker.on_ground;
    if (body->state != old_state)
        report(output, body, EVENT_STATE_CHANGED, 0, old_state);
    if (fallen >= SHORTEST_FALL)
        report(output, body, EVENT_LANDED, fallen, old_state);

    double change = v3_length2(v3_sub(body->position, before.position)) + v3_length2(character->carried) +
                    v3_length2(v3_sub(walker.velocity, before.velocity));
    body->awake = change >= STILLNESS * STILLNESS || walker.on_ground != before.on_ground ||
                  (support && support->kind != BODY_CHARACTER && support->awake);
    character->carried = v3_splat(0);
    if (body->position.z < crowd->floor) {
        body->velocity = v3_splat(0);
        body->awake = false;
        report(output, body, EVENT_STOPPED, 0, old_state);
    }
    sim_drive_character(crowd->sim, body->handle, body->position,
                        v3_scale(v3_sub(body->position, origin), body->awake ? CHARACTER_TICK_RATE : 0));
}

void crowd_before_step(struct crowd *crowd) {
    crowd->changed |= !sim_is_idle(crowd->sim) || crowd->awake.count > 0;
    if (handle_table_count(&crowd->characters) > 0)
        movers_note(&crowd->movers, crowd->sim, crowd->obstructed > 0);
}

static void wake_watchers(struct crowd *crowd) {
    const struct budget *budget = sim_budget(crowd->sim);
    for (size_t i = crowd->watching.count; i-- > 0 && !budget_abandoned(budget);) {
        struct character *character = crowd->watching.items[i];
        if (obstacles_hash(crowd->sim, &character->cache.obstacles) != character->obstacles_hash ||
            movers_reach(&crowd->movers, crowd->sim, &character->body)) {
            wake(crowd, character);
            crowd->carrying = true;
        }
    }
}

// All are carried before any walks, so that those on one deck see each other in the right places.
static void before_ticks(struct crowd *crowd) {
    movers_arrive(&crowd->movers, crowd->sim, crowd->elapsed);
    if (crowd->changed)
        wake_watchers(crowd);
    if (crowd->carrying || crowd->movers.all.count > 0)
        ARRAY_EACH (character, &crowd->awake)
            if (!budget_abandoned(sim_budget(crowd->sim)))
                carry(crowd, *character);
    crowd->changed = crowd->carrying = false;
    crowd->elapsed = 0;
    movers_clear(&crowd->movers);
    table_free(&crowd->teleported);
}

void crowd_step(struct crowd *crowd, struct sim_output *output) {
    ARRAY_EACH (handle, &output->disturbed) {
        struct character *character = handle_table_find(&crowd->characters, *handle);
        if (character && character->body.position.z >= crowd->floor)
            wake(crowd, character);
    }
    crowd->elapsed += 1 / crowd->rate;
    crowd->phase += CHARACTER_TICK_RATE;
    int ticks = (int)(crowd->phase / crowd->rate);
    crowd->phase -= ticks * crowd->rate;
    if (ticks == 0)
        return;
    before_ticks(crowd);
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
        if (character->body.awake) {
            i++;
        } else {
            deactivate(crowd, character);
            start_watching(crowd, character);
        }
    }
}

bool crowd_is_idle(const struct crowd *crowd) {
    return crowd->awake.count == 0 && !(crowd->changed && crowd->watching.count > 0);
}

size_t crowd_memory(const struct crowd *crowd) {
    return handle_table_count(&crowd->characters) * (sizeof(struct character) + HANDLE_BYTES) +
           movers_memory(&crowd->movers);
}

uint32_t crowd_awake_count(const struct crowd *crowd) {
    return (uint32_t)crowd->awake.count;
}

const struct body *crowd_body(const struct crowd *crowd, uint64_t handle) {
    const struct character *character = handle_table_find(&crowd->characters, handle);
    return character ? &character->body : NULL;
}
