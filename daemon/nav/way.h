// One character's path to its goal, kept up as both move and as tiles come and go.
#pragma once

#include "daemon/nav/atlas.h"

struct way;

struct way *way_create(struct atlas *atlas);
void way_destroy(struct way *way);

// How things stand in this tick.
struct way_ends {
    struct mesh_key key;
    vec3 feet;
    bool standing, swimming;
    vec3 goal;
    double range;
    bool following; // So go as near as can be, even if there is no way.
    bool halted;    // Its speed is 0, so it waits where it is, on a link too.
};

// Once a tick.
void way_track(struct way *way, const struct way_ends *ends);

// Drops the path, because it has not worked.
void way_restart(struct way *way);

enum way_urge { URGE_NONE, URGE_BETTER, URGE_ANY };

// What path it wants a search for now.
enum way_urge way_urge(struct way *way);

// Returns the work that it took, in nodes.
int way_search(struct way *way);

enum way_verdict { WAY_UNKNOWN, WAY_OPEN, WAY_CLOSED, WAY_REFUSED, WAY_FAILING };

struct heading {
    enum way_verdict verdict;
    bool leads;    // There is a `point` to make for.
    bool halts;    // It is no corner to run through.
    bool crossing; // On a link, where there is no stepping aside.
    bool jump;
    vec3 point;
    double left; // Along the path to its end; INFINITY if that is far.
    double miss; // From that end to the goal.
};

struct heading way_heading(struct way *way);

static inline struct heading straight_heading(const struct way_ends *ends) {
    // Reaching a place takes being within this height of it.
    const double height = 3;
    return (struct heading){fabs(ends->goal.z - ends->feet.z) < height ? WAY_OPEN : WAY_UNKNOWN,
                            .leads = true, .halts = true, .point = ends->goal,
                            .left = flat_distance(ends->feet, ends->goal)};
}

// What is left of a level step once it keeps to the mesh.
vec3 way_keep_on_mesh(struct way *way, vec3 step);

// Someone else, in metres and ticks.
struct passer {
    vec3 offset, step;
    double radius;
};

enum { PASSERS_LIMIT = 6 };

// A step near `wish` that passes them in good time. `self` has the last step.
vec3 way_dodge(struct way *way, struct passer self, vec3 wish, double top_step, const struct passer *others,
               int count);

// The corners from the character on; returns how many. There must be room for two.
size_t way_corners(struct way *way, vec3 *corners, size_t capacity);
