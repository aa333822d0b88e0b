// The command line: what each command takes, its help, and the ways out of the program.
#pragma once

#include "common/error.h"
#include "protocol/schema.h"

enum exit_code {
    EXIT_CODE_DONE,
    EXIT_CODE_FAILED,
    EXIT_CODE_USAGE,
    EXIT_CODE_NO_DAEMON, // None answers, it refused the connection, or it was lost.
    EXIT_CODE_DIFFERS,   // A replay did not match.
};

enum { WORDS_LIMIT = 8, GIVEN_OPTIONS_LIMIT = 32 };

struct option_spec {
    const char *name;  // Without the dashes. NULL ends a list.
    const char *value; // What help calls it; NULL for a flag.
    const char *help;
};

struct invocation;

struct command_spec {
    const char *name, *words, *summary;
    size_t least_words, most_words;
    int (*run)(const struct invocation *invocation); // Gives the exit code.
    const struct option_spec *options;               // Or NULL.
    const char *more;                                // Further help, or NULL.
};

struct invocation {
    const struct command_spec *command; // NULL if none was named.
    const char *words[WORDS_LIMIT];
    size_t word_count;
    struct {
        const char *name, *value;
    } options[GIVEN_OPTIONS_LIMIT];
    size_t option_count;
    bool json;
    int command_index; // In argv.
};

// Options may stand anywhere, as `--name value` or `--name=value`. For a command with no `run`, parsing ends
// at its name. `commands` ends in NULL.
void arguments_parse(struct invocation *invocation, const struct command_spec *const *commands, int argc,
                     char **argv);

// Of that command, or for NULL of the program.
void print_help(const struct command_spec *const *commands, const struct command_spec *command);

// Prints one line on standard error, with control characters escaped, and ends the process.
__attribute__((noreturn)) PRINTF_LIKE(2, 3) void quit(enum exit_code code, const char *format, ...);
PRINTF_LIKE(1, 2) void remark(const char *format, ...);

// The value, "" for a flag, or NULL if the option was not given.
const char *option_text(const struct invocation *invocation, const char *name);

// These quit, naming the option and what it takes, if the text is wrong.
double option_number(const struct invocation *invocation, const char *name, double fallback, double lowest,
                     double highest);
int32_t option_integer(const struct invocation *invocation, const char *name, int32_t fallback,
                       int32_t lowest, int32_t highest);
vec3 option_vector(const struct invocation *invocation, const char *name, vec3 fallback);
double parse_number(const char *what, const char *text, double lowest, double highest);
int32_t parse_integer(const char *what, const char *text, int32_t lowest, int32_t highest);
uint32_t parse_choice(const char *what, const char *text, size_t length, const struct choice *choice);

// Labels set apart by commas, as bits; 0 if the option was not given.
uint32_t option_choices(const struct invocation *invocation, const char *name, const struct choice *choice);

// Three words from `first` on. Each may end in a comma, as when pasted from a script.
vec3 words_vector(const struct invocation *invocation, size_t first);

// From the first call on, Ctrl-C and SIGTERM make this true and no longer end the process.
bool interrupted(void);
