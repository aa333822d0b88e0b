// A model of a player's game: it takes the RPCs that the stand-in host recorded, and says where each object
// is drawn. It shares no code with the planner or the component, not even for angles.
//
// An object travels in a straight line at the speed given, from wherever this game has it. It turns the
// short way round, as far as it has travelled, so one that does not travel does not turn.
#pragma once

#include "tests/host/host.h"

enum { SCREEN_OBJECTS = 2000 };

// Rows and columns; it takes the object's own coordinates to the world's.
struct attitude {
    double m[3][3];
};

struct drawn {
    vec3 position;
    struct attitude attitude;
};

struct screen_object {
    bool exists;
    struct drawn from;
    vec3 target, axis;
    double angle; // Radians, about `axis`, over the whole move.
    double start, duration;
};

struct screen {
    double latency, now;
    int player; // Whose player objects it shows; they share the global ones' ids.
    size_t taken;
    struct screen_object objects[2][SCREEN_OBJECTS]; // Global ones, then the streamer's.
};

struct screen *screen_create(double latency);

// Takes the RPCs that have arrived by `now`, which must not be earlier than last time.
void screen_advance(struct screen *screen, const host_rpc_list *rpcs, double now);

// False if there is no such object on the screen.
bool screen_look(const struct screen *screen, bool dynamic, int id, struct drawn *drawn);

struct attitude attitude_of_angles(vec3 degrees);
struct attitude attitude_of_quaternion(quat q);

// The shortest turn from one to the other about the world's axes: its axis, as long as its angle in radians.
vec3 attitude_turn(struct attitude from, struct attitude to);
double attitude_degrees_apart(struct attitude a, struct attitude b);
struct attitude attitude_turned(struct attitude from, vec3 turn);
