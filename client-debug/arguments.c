#include "client-debug/arguments.h"

#include "common/command_line.h"
#include "common/text.h"

#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const struct option_spec global_options[] = {
    {"daemon", "ADDRESS", "unix:PATH or tcp:HOST:PORT (default: ./a3d.sock, then the system's socket)"},
    {"space", "NAME", "a shared space, a private one's shard, or #ID (default: the only one)"},
    {"token-file", "FILE", "read the token from this file (default: the variable A3D_TOKEN)"},
    {"timeout", "SECONDS", "how long to wait for the daemon (default: 10)"},
    {"json", NULL, "print JSON, one value a line"},
    {"help", NULL, "print help, also for a command", "-h"},
    {"version", NULL, "print the release"},
    {0},
};

static void print_line(const char *format, va_list arguments) {
    char text[2048], shown[2 * sizeof text];
    vsnprintf(text, sizeof text, format, arguments);
    fflush(stdout);
    fprintf(stderr, "a3dctl: %s\n", text_escape(shown, sizeof shown, text));
    fflush(stderr);
}

void remark(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
}

void quit(enum exit_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
    _Exit((int)code);
}

static void print_options(const char *heading, const struct option_spec *options) {
    printf("\n%s:\n", heading);
    for (; options->name; options++) {
        char left[64];
        snprintf(left, sizeof left, "--%s %s", options->name, options->value ? options->value : "");
        printf("  %-22s  %s\n", left, options->help);
    }
}

void print_help(const struct command_spec *const *commands, const struct command_spec *command) {
    if (command && command->own_help) {
        fputs(command->own_help, stdout);
        return;
    }
    if (command) {
        printf("Usage: a3dctl %s [OPTION]...%s%s\n\n%s\n", command->name, *command->words ? " " : "",
               command->words, command->summary);
        if (command->more)
            printf("\n%s\n", command->more);
        if (command->options)
            print_options("Options", command->options);
        print_options("General options", global_options);
        return;
    }
    printf("Usage: a3dctl [OPTION]... COMMAND [ARGUMENT]...\n\n"
           "Looks into a running a3d daemon, records and replays it, and builds maps.\n\nCommands:\n");
    for (; *commands; commands++)
        printf("  %-9s  %s\n", (*commands)->name, (*commands)->summary);
    print_options("Options", global_options);
    printf("\nExit status:\n  0  done\n  1  failed\n  2  wrong command line\n"
           "  3  no daemon, or it refused or lost the connection\n  4  a replay differs\n");
}

// A name may follow any number of dashes.
static bool is_named(const struct argument *argument, const char *name) {
    int dashes = (int)strspn(argument->text, "-");
    return argument_is(&(struct argument){.text = argument->text + dashes, argument->length - dashes}, name);
}

static const struct option_spec *find_option(const struct option_spec *options,
                                             const struct argument *argument) {
    for (; options && options->name; options++)
        if (is_named(argument, options->name) || (options->alias && argument_is(argument, options->alias)))
            return options;
    return NULL;
}

// No message shows a value, which might be a token.
static void take_option(struct invocation *invocation, struct argument *argument) {
    const struct command_spec *command = invocation->command;
    const struct option_spec *option = find_option(global_options, argument);
    if (!option && command)
        option = find_option(command->options, argument);
    const char *value = option ? argument_value(argument, option->value) : NULL;
    array_push(&invocation->options, (struct given_option){argument->text, option, value});
    if (value || (command && command->own_help))
        return;
    if (option)
        quit(EXIT_CODE_USAGE, "--%s takes %s", option->name, option->value ? option->value : "no value");
    if (is_named(argument, "token"))
        quit(EXIT_CODE_USAGE,
             "others can read a command line: put the token in A3D_TOKEN, or use --token-file");
    const char *name = argument->text + strspn(argument->text, "-");
    quit(EXIT_CODE_USAGE, "no option --%.*s here; see a3dctl %s%s--help", (int)strcspn(name, "="), name,
         command ? command->name : "", command ? " " : "");
}

static const struct command_spec *find_command(const struct command_spec *const *commands, const char *name) {
    for (; commands && *commands; commands++)
        if (strcmp((*commands)->name, name) == 0)
            return *commands;
    return NULL;
}

static void take_word(struct invocation *invocation, const struct command_spec *const *commands,
                      const char *word) {
    const struct command_spec *named =
        find_command(invocation->command ? invocation->command->commands : commands, word);
    if (named && invocation->words.count == 0)
        invocation->command = named;
    else if (invocation->command)
        array_push(&invocation->words, word);
    else if (strcmp(word, "help") == 0)
        take_option(invocation, &(struct argument){.text = word, (int)strlen(word)});
    else
        quit(EXIT_CODE_USAGE, "no command \"%s\"; see a3dctl --help", word);
}

struct invocation arguments_parse(const struct command_spec *const *commands, char **arguments) {
    struct invocation invocation = {0};
    bool only_words = false;
    for (struct argument argument = {arguments}; argument_next(&argument);) {
        if (only_words || !argument.is_option)
            take_word(&invocation, commands, argument.text);
        else if (strcmp(argument.text, "--") == 0)
            only_words = true;
        else
            take_option(&invocation, &argument);
    }
    invocation.json = option_text(&invocation, "json") != NULL;
    return invocation;
}

const char *option_text(const struct invocation *invocation, const char *name) {
    const char *last = NULL;
    ARRAY_EACH (option, &invocation->options)
        if (option->value && strcmp(option->spec->name, name) == 0)
            last = option->value;
    return last;
}

static double parse_number(const char *what, const char *text, double lowest, double highest) {
    char *end;
    double number = strtod(text, &end);
    if (end == text || (*end && strcmp(end, ",") != 0) || !(number >= lowest && number <= highest))
        quit(EXIT_CODE_USAGE, "%s takes a number from %.10g to %.10g, not \"%s\"", what, lowest, highest,
             text);
    return number;
}

int32_t parse_integer(const char *what, const char *text, int32_t lowest, int32_t highest) {
    double number = parse_number(what, text, lowest, highest);
    if (number != floor(number))
        quit(EXIT_CODE_USAGE, "%s takes a whole number, not \"%s\"", what, text);
    return (int32_t)number;
}

struct dashed {
    char text[32];
};

static struct dashed dashed(const char *name) {
    struct dashed result;
    snprintf(result.text, sizeof result.text, "--%s", name);
    return result;
}

double option_number(const struct invocation *invocation, const char *name, double fallback, double lowest,
                     double highest) {
    const char *text = option_text(invocation, name);
    return text ? parse_number(dashed(name).text, text, lowest, highest) : fallback;
}

int32_t option_integer(const struct invocation *invocation, const char *name, int32_t fallback,
                       int32_t lowest, int32_t highest) {
    const char *text = option_text(invocation, name);
    return text ? parse_integer(dashed(name).text, text, lowest, highest) : fallback;
}

vec3 option_vector(const struct invocation *invocation, const char *name, vec3 fallback) {
    const char *text = option_text(invocation, name), *at = text;
    if (!text)
        return fallback;
    double numbers[3];
    for (int i = 0; i < 3; i++) {
        char *end;
        numbers[i] = strtod(at, &end);
        if (end == at || !isfinite(numbers[i]) || (i == 2 && *end))
            quit(EXIT_CODE_USAGE, "--%s takes three numbers, as 1,2,3.5, not \"%s\"", name, text);
        at = end + strspn(end, ", ");
    }
    return v3(numbers[0], numbers[1], numbers[2]);
}

vec3 words_vector(const struct invocation *invocation, size_t first) {
    double numbers[3];
    for (size_t i = 0; i < 3; i++)
        numbers[i] =
            parse_number((const char *[]){"x", "y", "z"}[i], invocation->words.items[first + i], -1e9, 1e9);
    return v3(numbers[0], numbers[1], numbers[2]);
}

uint32_t parse_choice(const char *what, const char *text, size_t length, const struct choice *choice) {
    // Every listing calls a moving body an object, as scripts do.
    if (choice == body_kind_choice() && length == strlen("object") &&
        strncasecmp(text, "object", length) == 0)
        return BODY_MOVING;
    struct error labels = {""};
    for (uint32_t value = 0; value < choice->count; value++) {
        if (strlen(choice->labels[value]) == length && strncasecmp(choice->labels[value], text, length) == 0)
            return value;
        error_set(&labels, "%s%s%s", labels.text, value ? ", " : "", choice->labels[value]);
    }
    quit(EXIT_CODE_USAGE, "%s is one of %s; not \"%.*s\"", what, labels.text, (int)length, text);
}

uint32_t option_choices(const struct invocation *invocation, const char *name, const struct choice *choice) {
    uint32_t bits = 0;
    for (const char *text = option_text(invocation, name); text;) {
        size_t length = strcspn(text, ",");
        bits |= 1u << parse_choice(dashed(name).text, text, length, choice);
        text = text[length] ? text + length + 1 : NULL;
    }
    return bits;
}

static volatile sig_atomic_t interruption;

static void note_interruption(int number) {
    interruption = 1;
    signal(number, SIG_DFL); // The next one ends the process.
}

bool interrupted(void) {
    static bool listening;
    if (!listening) {
        signal(SIGINT, note_interruption);
        signal(SIGTERM, note_interruption);
        listening = true;
    }
    return interruption;
}
