// The benchmarks' scenes that have joints. Part of scenes.c.
#pragma once

#include "common/array.h"
#include "protocol/records.h"

typedef ARRAY(struct command) scene_command_list;

enum { CHAIN_LINKS = 10, BRIDGE_BODIES = 31 };

// Each adds the commands that make about `count` bodies, and then their joints.
void scene_add_chains(scene_command_list *commands, uint32_t count);
void scene_add_bridges(scene_command_list *commands, uint32_t count);
