// The shapes and bodies that models make. One model_cache serves the whole daemon: the map's models, their
// hulls and the owner's settings. Each space has a space_models, which adds its custom models.
//
// Hulls are built on first use, so only one thread may use a cache and the space_models made from it. Any
// thread may read the shapes that they hand out.
#pragma once

#include "daemon/engine/collide/shape.h"
#include "daemon/models/model_settings.h"

enum {
    CUSTOM_MODELS_LIMIT = 32768,          // Definitions in one space, replaced ones included.
    CUSTOM_MODELS_BYTES_LIMIT = 256 << 20 // Of all their COL records.
};

struct model_cache;
struct space_models;

// `map` may be empty but not NULL, and outlives the cache.
struct model_cache *model_cache_create(const struct map *map);
void model_cache_destroy(struct model_cache *cache);
const struct map *model_cache_map(const struct model_cache *cache);

// Reads a models.json, before any space_models is made, and returns how many models it took. Each bad entry
// gets a warning, as does a file that cannot be read or parsed. A missing one gets it only if `required`.
size_t model_cache_read_settings(struct model_cache *cache, const char *path, bool required,
                                 warning_sink *warn, void *context);

// Call after that, for the models that the file leaves out.
void model_cache_add_built_in(struct model_cache *cache);

// The vehicle models that have a compound or collision, and how many there are.
size_t model_cache_vehicles(const struct model_cache *cache, struct vehicle_shape vehicles[VEHICLE_MODELS]);

// The cache outlives it.
struct space_models *space_models_create(struct model_cache *cache);
void space_models_destroy(struct space_models *models);

// The collision of a model, custom or the map's, or NULL.
const struct map_model *space_models_find(const struct space_models *models, int32_t model);

// The space's compound of those parts, which it keeps from now on; or NULL, with the cause.
const struct compound *space_models_add_compound(struct space_models *models,
                                                 const struct compound_spec *spec, struct error *error);

// NULL if it has none of that hash.
const struct compound *space_models_compound(const struct space_models *models, uint64_t hash);

// False, with the cause, for a hull or a mesh whose model has no collision, and for a compound that was not
// added. What the shape points at lasts as long as `models`.
bool space_models_shape(struct space_models *models, const struct shape_spec *spec, struct shape *shape,
                        struct error *error);

// What `body.in_game` is for that body, whatever it says now.
uint32_t space_models_in_game(const struct space_models *models, const struct body *body);

// The friction of a new body: for a vehicle that is no box, what models.json gives its model, if anything.
double space_models_friction(const struct space_models *models, const struct body *body);

// With no `settings`, the moving object is left out. It is never hollow.
struct model_info space_models_describe(struct space_models *models, int32_t model,
                                        const struct physics_settings *settings);

// The same as a peer asks for it, good until the next call. A hollow shape that is not made yet joins those
// that space_models_begin_hollow gives.
struct model_info space_models_answer(struct space_models *models, const struct model_request *request,
                                      const struct physics_settings *settings);

// Copies the bytes. The same bytes again change nothing; others replace the model for later bodies.
bool space_models_define(struct space_models *models, const struct custom_model *model, struct error *error);

// The next six let a caller do the slow parts on another thread.

// Like space_models_define, for bytes that map_model_from_col has parsed. It takes both over, and frees them
// if it does not keep them.
bool space_models_adopt(struct space_models *models, struct map_model *parsed, void *collision, size_t size,
                        struct error *error);

// The model, if its hull is not built yet and has so many points that it would take long; else NULL.
const struct map_model *space_models_slow_hull(struct space_models *models, int32_t model);

// Takes over what hull_of_model made of it.
void space_models_adopt_hull(struct space_models *models, const struct map_model *model, struct hull *hull);

// Like space_models_add_compound, for one that is made. It takes that over.
const struct compound *space_models_adopt_compound(struct space_models *models, struct compound *compound,
                                                   struct error *error);

// The next model whose hollow shape is wanted; NULL if there is none, or while one is being made. Give what
// hollow_of_model made of it, or its cause, to the second.
const struct map_model *space_models_begin_hollow(struct space_models *models);
void space_models_adopt_hollow(struct space_models *models, struct compound *compound, struct error *error);

// About how many bytes the custom models, their hulls and the compounds hold.
size_t space_models_memory(const struct space_models *models);

// Every definition so far, oldest first. The list only grows, and defining its entries in order makes an
// equal space_models.
size_t space_models_custom_count(const struct space_models *models);
struct custom_model space_models_custom_at(const struct space_models *models, size_t index);

// The definition that a shape's hull or mesh came from, also if it was replaced since. False for a primitive
// and for a model of the map.
bool space_models_custom_of(const struct space_models *models, const struct shape *shape,
                            struct custom_model *model);

// The definition that new bodies of that model get. It has no bytes if there is none.
struct custom_model space_models_custom_latest(const struct space_models *models, int32_t model);
