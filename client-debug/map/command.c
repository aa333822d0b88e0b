// map: the parent of `map build` and `map info`, which need no daemon.
#include "client-debug/map/output.h"

static const char overview[] =
    "Usage: a3dctl map COMMAND\n"
    "\n"
    "  build   Make a map from a game folder, a database, collision files and map scripts.\n"
    "  info    Describe a map.\n"
    "\n"
    "Neither needs a daemon. Each takes --json and --help.\n";

static int run_map(const struct invocation *invocation) {
    map_quit(invocation, EXIT_CODE_USAGE, "after \"map\" comes \"build\" or \"info\"");
}

static const struct command_spec *const commands[] = {&map_build_command, &map_info_command, NULL};

const struct command_spec map_command = {"map",
                                         "",
                                         "Bakes a map from the game's files, or describes one.",
                                         .run = run_map,
                                         .own_help = overview,
                                         .commands = commands};
