#include "world/explain.h"

#include "common/rotation.h"
#include "protocol/schema.h"

#include <stdarg.h>

static const struct phrase silence;

PRINTF_LIKE(1, 2) static struct phrase say(const char *format, ...) {
    struct phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

struct phrase name_body(enum body_kind kind, int32_t id) {
    return say("%s %d", kind == BODY_MOVING ? "object" : choice_label(body_kind_choice(), kind), (int)id);
}

struct phrase name_party(struct party party) {
    if (party.type == HIT_WATER)
        return say("water");
    return say("%s %d", party.type == HIT_MAP ? "map model" : choice_label(hit_type_choice(), party.type),
               (int)party.id);
}

static struct phrase name_shard(uint32_t identity, struct shard_names names) {
    const char *name = names.find(names.context, identity);
    return say("%s%s", name ? "shard " : "", name ? name : identity ? "a shard that has left" : "an admin");
}

struct phrase name_maker(const struct body *body, struct shard_names names) {
    uint32_t identity = handle_identity(body->handle);
    struct phrase shard = name_shard(identity, names);
    if (identity == 0 || kind_is_entity(body->kind))
        return shard;
    return say("%s %d of %s", body->gamemode ? "gamemode" : "filterscript", (int)body->script, shard.text);
}

static struct phrase say_apart(struct traveller traveller, const char *other, const char *layer,
                               int32_t theirs, int32_t ours) {
    if (!traveller.body)
        return say("it is in %s %d, not %s %d", layer, (int)theirs, layer, (int)ours);
    return say("%s is in %s %d and %s is in %s %d", name_body(traveller.body->kind, traveller.body->id).text,
               layer, (int)ours, other, layer, (int)theirs);
}

static struct phrase why_layers_differ(struct traveller traveller, const char *other, int32_t world,
                                       int32_t interior) {
    if (!layers_meet(traveller.world, world))
        return say_apart(traveller, other, "world", world, traveller.world);
    if (!layers_meet(traveller.interior, interior))
        return say_apart(traveller, other, "interior", interior, traveller.interior);
    return silence;
}

static bool ignores(const struct body *body, enum hit_type type) {
    return body && body->kind == BODY_MOVING && !(body->collisions & 1u << type);
}

static struct phrase say_ignored(const struct body *body, enum hit_type type) {
    return say("%s has collisions with %s%s%s switched off", name_body(body->kind, body->id).text,
               type == HIT_MAP ? "the " : "", choice_label(hit_type_choice(), type),
               type == HIT_MAP ? "" : "s");
}

struct phrase why_passes_body(struct traveller traveller, const struct body *other) {
    const struct body *body = traveller.body;
    struct phrase layers =
        why_layers_differ(traveller, name_body(other->kind, other->id).text, other->world, other->interior);
    if (layers.text[0])
        return layers;
    if (other->kind == BODY_ZONE || (body && body->kind == BODY_ZONE))
        return say("a zone is not solid");
    if (!body)
        return silence;
    if (!kind_traits(body->kind)->sleeps && !kind_traits(other->kind)->sleeps)
        return say("neither is moved by the simulation");
    bool has_static = body->kind == BODY_STATIC || other->kind == BODY_STATIC;
    bool has_object =
        body->kind == BODY_MOVING || (other->kind == BODY_MOVING && body->kind != BODY_CHARACTER);
    if (!has_static && !has_object)
        return say("only the map and statics stop a character");
    if (body->ignored == other->handle || (body->handle && other->ignored == body->handle))
        return say("a script told one to ignore the other");
    if (ignores(body, body_party(other).type))
        return say_ignored(body, body_party(other).type);
    return ignores(other, body_party(body).type) ? say_ignored(other, body_party(body).type) : silence;
}

struct phrase why_passes_placement(struct traveller traveller, const struct map *map,
                                   const struct map_removals *removals, uint32_t placement,
                                   struct shard_names names) {
    struct map_placement placed = map_placement_at(map, placement);
    struct phrase layers =
        why_layers_differ(traveller, name_party((struct party){HIT_MAP, .id = placed.model->id}).text,
                          placed.world, placed.interior == MAP_EVERY_INTERIOR ? -1 : placed.interior);
    if (layers.text[0])
        return layers;
    if (!map_shows(map, (struct map_filter){traveller.world, traveller.interior, removals}, placement)) {
        for (size_t i = 0; i < map_removals_count(removals); i++) {
            struct map_removal removal = map_removals_at(removals, i);
            if (removal.placement == placement && (removal.world < 0 || removal.world == traveller.world))
                return say("%s removed this building",
                           name_shard(handle_identity(removal.owner), names).text);
        }
    }
    if (traveller.body && !kind_traits(traveller.body->kind)->sleeps)
        return say("the map stops only objects and characters");
    return ignores(traveller.body, HIT_MAP) ? say_ignored(traveller.body, HIT_MAP) : silence;
}

struct phrase why_passes_water(struct traveller traveller) {
    if (traveller.body && traveller.body->kind == BODY_MOVING && traveller.body->buoyancy == 0)
        return say("water is not solid, and %s has no buoyancy",
                   name_body(BODY_MOVING, traveller.body->id).text);
    return say("water is not solid");
}

struct sight sight_body(const struct body *body, struct shard_names names) {
    bool shaped_by_model = shape_traits(body->shape.kind)->from_model;
    return (struct sight){.sighting = {.type = body_party(body).type,
                                       .handle = body->handle,
                                       .model = shaped_by_model ? body->shape.model : body->model,
                                       .invisible = body->model == -1 && !kind_is_entity(body->kind),
                                       .origin = body->position,
                                       .angles = quat_to_euler(body->rotation),
                                       .world = body->world,
                                       .interior = body->interior},
                          .what = name_body(body->kind, body->id),
                          .maker = name_maker(body, names)};
}

struct sight sight_placement(const struct map *map, uint32_t placement, uint8_t material) {
    struct map_placement placed = map_placement_at(map, placement);
    const struct map_surface *surface = map_surface_at(map, material);
    return (struct sight){.sighting = {.type = HIT_MAP,
                                       .placement = placement,
                                       .model = placed.model->id,
                                       .name = placed.model->name,
                                       .origin = placed.transform.position,
                                       .angles = quat_to_euler(placed.transform.rotation),
                                       .world = placed.world,
                                       .interior = placed.interior},
                          .what = name_party((struct party){HIT_MAP, .id = placed.model->id}),
                          .maker = say("the map"),
                          .surface = surface ? say("%s", surface->name) : say("%u", material)};
}

struct sight sight_water(void) {
    return (struct sight){.sighting = {.type = HIT_WATER, .model = -1, .world = -1, .interior = -1},
                          .what = say("water"),
                          .maker = say("the map")};
}

struct sighting sighting_of(const struct sight *sight) {
    struct sighting sighting = sight->sighting;
    sighting.what = sight->what.text;
    sighting.maker = sight->maker.text;
    sighting.surface = sight->surface.text;
    sighting.passed_because = sight->passed_because.text;
    return sighting;
}
