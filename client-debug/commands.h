// Each is defined beside the code that runs it.
#pragma once

#include "client-debug/arguments.h"

extern const struct command_spec status_command, spaces_command, shards_command, top_command;
extern const struct command_spec bodies_command, inspect_command, ray_command, events_command;
extern const struct command_spec joints_command;
extern const struct command_spec spawn_command, push_command, destroy_command;
extern const struct command_spec pause_command, step_command, resume_command, reload_command;
extern const struct command_spec record_command, replay_command, view_command;
extern const struct command_spec map_command, map_build_command, map_info_command;
