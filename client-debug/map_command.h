// `a3dctl map build` and `a3dctl map info`. They need no daemon.
#pragma once

// `argv[0]` is "map"; `--json` and `--help` may stand anywhere after it. Returns the exit code: 0, 1 for a
// failure, 2 for a wrong command line.
int map_command(int argc, char **argv);
