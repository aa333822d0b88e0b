// The compounds that this server knows: its scripts', and those that the daemon gave it for models and
// vehicles. It keeps their parts, so that it can tell them to any daemon.
#pragma once

#include "world/compound.h"

// NULL, with the cause. It lasts until the component stops.
const struct compound *compounds_add(const struct compound_spec *spec, struct error *error);

// NULL for any other kind of shape, and for a compound that only other shards know.
const struct compound *compounds_find(const struct shape_spec *shape);

// False, with the cause, if the daemon is of a release that has none.
bool compounds_are_known(struct error *error);

// Before a body of that shape is made: sends its parts, if it has any that the daemon may lack.
void compounds_deliver(const struct shape_spec *shape);

// Sends those of this server's bodies, and takes the shapes of vehicles.
void compounds_connected(const struct welcome *welcome);
void compounds_stop(void);
