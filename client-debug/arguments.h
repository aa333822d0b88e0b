// The command line: what each command takes, its help, and the ways out of the program.
#pragma once

#include "common/array.h"
#include "common/error.h"
#include "protocol/schema.h"

enum exit_code {
    EXIT_CODE_DONE,
    EXIT_CODE_FAILED,
    EXIT_CODE_USAGE,
    EXIT_CODE_NO_DAEMON, // None answers, it refused the connection, or it was lost.
    EXIT_CODE_DIFFERS,   // A replay did not match.
};

struct option_spec {
    const char *name;  // Without the dashes. NULL ends a list.
    const char *value; // What help calls it; NULL for a flag.
    const char *help;
    const char *alias; // Such as "-h", or NULL.
};

struct invocation;

struct command_spec {
    const char *name, *words, *summary;
    size_t least_words, most_words;
    int (*run)(const struct invocation *invocation); // Gives the exit code.
    const struct option_spec *options;               // Or NULL.
    const char *more;                                // Further help, or NULL.
    // The whole help, or NULL. A command that has it also refuses wrong options and words by itself.
    const char *own_help;
    const struct command_spec *const *commands; // Those that its first word may name, up to a NULL; or NULL.
};

struct given_option {
    const char *text;               // As it was typed.
    const struct option_spec *spec; // NULL if there is no such option.
    const char *value;              // "" for a flag. NULL if it is missing or unwanted.
};

struct invocation {
    const struct command_spec *command; // NULL if none was named.
    ARRAY(const char *) words;
    ARRAY(struct given_option) options;
    bool json;
};

// Options may stand anywhere. `commands` and `arguments` end in NULL. The caller frees the two arrays.
struct invocation arguments_parse(const struct command_spec *const *commands, char **arguments);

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
int32_t parse_integer(const char *what, const char *text, int32_t lowest, int32_t highest);
uint32_t parse_choice(const char *what, const char *text, size_t length, const struct choice *choice);

// Labels set apart by commas, as bits; 0 if the option was not given.
uint32_t option_choices(const struct invocation *invocation, const char *name, const struct choice *choice);

// Three words from `first` on. Each may end in a comma, as when pasted from a script.
vec3 words_vector(const struct invocation *invocation, size_t first);

// From the first call on, Ctrl-C and SIGTERM make this true and no longer end the process.
bool interrupted(void);
