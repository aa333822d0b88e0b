// a3dctl: the debug client and map tool.
#include "client-debug/map_command.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
#ifdef HAVE_MAP_COMMAND
    if (argc > 1 && strcmp(argv[1], "map") == 0)
        return map_command(argc - 1, argv + 1);
#endif
    fputs("Usage: a3dctl map COMMAND\n", stderr);
    return argc == 2 && strcmp(argv[1], "--help") == 0 ? 0 : 2;
}
