// What models make. A library serves the whole daemon: the map's models, their hulls and the owner's
// settings. A catalogue adds the custom models of one space.
//
// One thread uses a library and all its catalogues, because hulls are built on first use. Any thread may
// read the shapes that they hand out.
#pragma once

#include "daemon/engine/collide/shape.h"

enum {
    CUSTOM_MODELS_LIMIT = 32768,          // Definitions in one space, replaced ones included.
    CUSTOM_MODELS_BYTES_LIMIT = 256 << 20 // Of all their COL records.
};

struct library;
struct catalogue;

// `map` may be empty but not NULL, and outlives the library.
struct library *library_create(const struct map *map);
void library_destroy(struct library *library);
const struct map *library_map(const struct library *library);

// Takes one line for the log. Users' text in it is already escaped.
typedef void warning_sink(void *context, const char *warning);

// Reads a models.json, before any catalogue is made, and returns how many models it took. Each bad entry
// gets a warning, as does a file that cannot be read or parsed. A missing one gets it only if `required`.
size_t library_read_settings(struct library *library, const char *path, bool required, warning_sink *warn,
                             void *context);

// The library outlives it.
struct catalogue *catalogue_create(struct library *library);
void catalogue_destroy(struct catalogue *catalogue);

// The collision of a model, custom or the map's, or NULL.
const struct map_model *catalogue_find(const struct catalogue *catalogue, int32_t model);

// False, with the cause, for a hull or a mesh whose model has no collision. What the shape points at
// lasts as long as the catalogue.
bool catalogue_shape(struct catalogue *catalogue, const struct shape_spec *spec, struct shape *shape,
                     struct error *error);

// With no `settings`, the moving object is left out.
struct model_info catalogue_describe(struct catalogue *catalogue, int32_t model,
                                     const struct physics_settings *settings);

// Copies the bytes. The same bytes again change nothing; others replace the model for later bodies.
bool catalogue_define(struct catalogue *catalogue, const struct custom_model *model, struct error *error);

// Every definition so far, oldest first. The list only grows, and defining its entries in order makes an
// equal catalogue.
size_t catalogue_custom_count(const struct catalogue *catalogue);
struct custom_model catalogue_custom_at(const struct catalogue *catalogue, size_t index);

// The definition that a shape's hull or mesh came from, also if it was replaced since. False for a primitive
// and for a model of the map.
bool catalogue_custom_of(const struct catalogue *catalogue, const struct shape *shape,
                         struct custom_model *model);

// The definition that new bodies of that model get. It has no bytes if there is none.
struct custom_model catalogue_custom_latest(const struct catalogue *catalogue, int32_t model);
