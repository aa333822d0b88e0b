// a3dctl: the debug client and map tool.
#include "client-debug/commands.h"
#include "client-debug/json.h"
#include "client-debug/map_command.h"

#include <errno.h>
#include <string.h>

static const struct command_spec map_commands = {"map", "",
                                                 "Bakes a map from the game's files, or describes one."};

static const struct command_spec *const commands[] = {
    &view_command,
    &status_command,
    &spaces_command,
    &shards_command,
    &top_command,
    &bodies_command,
    &inspect_command,
    &events_command,
    &ray_command,
    &spawn_command,
    &push_command,
    &destroy_command,
    &pause_command,
    &step_command,
    &resume_command,
    &record_command,
    &replay_command,
    &map_commands,
    NULL,
};

// It reads its own arguments, so it is handed the options that stood before its name.
static int run_map_command(const struct invocation *invocation, int argc, char **argv) {
    static char json[] = "--json", help[] = "--help";
    char **arguments = allocate((size_t)argc + 3, sizeof *arguments);
    int count = argc - invocation->command_index;
    memcpy(arguments, argv + invocation->command_index, (size_t)count * sizeof *arguments);
    if (invocation->json)
        arguments[count++] = json;
    if (option_text(invocation, "help"))
        arguments[count++] = help;
    int code = map_command(count, arguments);
    free(arguments);
    return code;
}

static int run(const struct invocation *invocation, int argc, char **argv) {
    const struct command_spec *command = invocation->command;
    if (command == &map_commands)
        return run_map_command(invocation, argc, argv);
    if (option_text(invocation, "version")) {
        puts("a3dctl " A3D_VERSION);
        return EXIT_CODE_DONE;
    }
    if (option_text(invocation, "help")) {
        print_help(commands, command);
        return EXIT_CODE_DONE;
    }
    if (!command)
        quit(EXIT_CODE_USAGE, "name a command, such as view or status; see a3dctl --help");
    if (invocation->word_count < command->least_words || invocation->word_count > command->most_words)
        quit(EXIT_CODE_USAGE, "%s takes %s; see a3dctl %s --help", command->name,
             *command->words ? command->words : "only options", command->name);
    return command->run(invocation);
}

int main(int argc, char **argv) {
    struct invocation invocation;
    arguments_parse(&invocation, commands, argc, argv);
    int code = run(&invocation, argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        quit(EXIT_CODE_FAILED, "cannot write the output: %s", strerror(errno));
    return code;
}
