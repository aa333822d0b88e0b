// What the files of `a3dctl view` share. It shows either a live daemon or a recording, never both.
#pragma once

#include "client-debug/arguments.h"
#include "client-debug/mirror.h"
#include "daemon/models/models.h"
#include "http/server.h"

// A point of the plots.
struct sample {
    double step_time, awake, updates, updates_limit;
};

struct space_choice {
    uint64_t id;
    struct phrase name;
};

struct viewer {
    struct live *live;
    struct playback *playback;

    uint64_t epoch; // Changes whenever a page has to start again.
    struct map *map;
    struct model_cache *model_cache;
    struct space_models *models; // The shapes of the mirror's bodies.
    struct mirror *mirror;

    ARRAY(struct space_choice) spaces;
    uint64_t space; // The one that is shown, or 0.
    bool paused;
    bool stalled; // A question for the engine would wait for the end of its long step, so none is asked.
    double clock; // The moment that the mirror shows, in the seconds of its shown poses.
    struct error problem; // Why nothing is shown, or empty.
    struct error trouble; // See show_space_trouble. This and the next are empty for a recording.
    struct phrase memory; // See show_space_memory.
    ARRAY(struct sample) samples;
    uint64_t samples_version;
};

// Empties the mirror and the models, and takes `map` in place of the old one unless it is the same.
void viewer_reset(struct viewer *viewer, struct map *map);
void viewer_free(struct viewer *viewer);

typedef void endpoint(struct viewer *viewer, const char *query, struct http_response *response);

// A parameter of the query. One that is absent, or is no finite number, is 0.
double query_number(const char *query, const char *name);
int32_t query_integer(const char *query, const char *name);
uint64_t query_count(const char *query, const char *name);
uint64_t query_handle(const char *query, const char *name);

// From x, y and z, each after `prefix`, and within COORDINATE_LIMIT.
vec3 query_vector(const char *query, const char *prefix);

// The body that a parameter names; or NULL, with the response refused.
const struct mirror_slot *query_body(const struct viewer *viewer, const char *query, const char *name,
                                     struct http_response *response);

#define JSON_TYPE "application/json"
#define BYTES_TYPE "application/octet-stream"

endpoint serve_trail;                                             // trail.c
endpoint serve_update;                                            // update.c
endpoint serve_tile, serve_placement, serve_water, serve_outline; // geometry.c
endpoint serve_body, serve_joints, serve_contacts, serve_pick, serve_meet, serve_players,
    serve_walk; // questions.c
