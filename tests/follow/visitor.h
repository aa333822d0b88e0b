// A player of a rig with a game of their own: a screen, and perhaps a link that the RPCs cross to reach it.
#pragma once

#include "tests/follow/gauge.h"
#include "tests/follow/link_model.h"

struct visitor {
    struct host_entity *player;
    struct screen *screen;
    struct link_model *link; // NULL for a perfect one.
    host_rpc_list sent;      // All that were for this player, with the times of sending.

    host_rpc_list arrived;
    size_t rpcs_seen;
    double joined;
};

struct visitor *visitor_join(vec3 position);
// The server then reports that link's counters for the player.
void visitor_connect(struct visitor *visitor, struct link_options options);
void visitor_free(struct visitor *visitor);

// Takes what the host has sent since the last call. With a link, call it in every tick.
void visitor_receive(struct visitor *visitor);

// Whether the screen has an object of that body at `time`, which must not go backwards.
bool visitor_sees(struct visitor *visitor, int body, double time, struct drawn *drawn);

// Metres between the body and its object at `time`, which lies in the last step; INFINITY if it has none.
double visitor_error(struct visitor *visitor, int body, double time);

// Runs the rig, with the visitor receiving.
void visitor_run(struct visitor *visitor, double seconds);

int visitor_object(const struct visitor *visitor, int body);
