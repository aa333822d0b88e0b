// a3dctl: the debug client and map tool.
#include "client-debug/commands.h"

#include <errno.h>
#include <string.h>

static const struct command_spec *const commands[] = {&view_command,    &status_command, &spaces_command,
                                                      &shards_command,  &top_command,    &bodies_command,
                                                      &inspect_command, &joints_command, &events_command,
                                                      &ray_command,     &spawn_command,  &push_command,
                                                      &destroy_command, &pause_command,  &step_command,
                                                      &resume_command,  &record_command, &replay_command,
                                                      &reload_command,  &map_command,    NULL};

static int run(const struct invocation *invocation) {
    const struct command_spec *command = invocation->command;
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
    size_t count = invocation->words.count;
    if (!command->own_help && (count < command->least_words || count > command->most_words))
        quit(EXIT_CODE_USAGE, "%s takes %s; see a3dctl %s --help", command->name,
             *command->words ? command->words : "only options", command->name);
    return command->run(invocation);
}

int main(int argc, char **argv) {
    struct invocation invocation = arguments_parse(commands, argv + (argc > 0));
    int code = run(&invocation);
    array_free(&invocation.words);
    array_free(&invocation.options);
    if (fflush(stdout) != 0 || ferror(stdout))
        quit(EXIT_CODE_FAILED, "cannot write the output: %s", strerror(errno));
    return code;
}
