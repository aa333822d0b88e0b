#include "client-debug/arguments.h"

#include "common/text.h"

#include <ctype.h>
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
    {"help", NULL, "print help, also for a command"},
    {"version", NULL, "print the release"},
    {0},
};

static void print_line(const char *format, va_list arguments) {
    char text[2048], shown[sizeof text];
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

static const struct option_spec *find_option(const struct option_spec *options, const char *name,
                                             size_t length) {
    for (; options && options->name; options++)
        if (strlen(options->name) == length && memcmp(options->name, name, length) == 0)
            return options;
    return NULL;
}

// Returns how many arguments it took. No message shows a value, which might be a token.
static int take_option(struct invocation *invocation, const char *text, const char *next) {
    const char *name = strcmp(text, "-h") == 0 ? "help" : text + strspn(text, "-");
    size_t length = strcspn(name, "=");
    const struct command_spec *command = invocation->command;
    const struct option_spec *option = find_option(global_options, name, length);
    if (!option && command)
        option = find_option(command->options, name, length);
    if (!option && length == strlen("token") && memcmp(name, "token", length) == 0)
        quit(EXIT_CODE_USAGE,
             "others can read a command line: put the token in A3D_TOKEN, or use --token-file");
    if (!option)
        quit(EXIT_CODE_USAGE, "no option --%.*s here; see a3dctl %s%s--help", (int)length, name,
             command ? command->name : "", command ? " " : "");

    bool attached = name[length] == '=';
    const char *value = attached ? name + length + 1 : option->value ? next : "";
    if (!value || (attached && !option->value))
        quit(EXIT_CODE_USAGE, "--%s takes %s", option->name, option->value ? option->value : "no value");
    if (invocation->option_count == GIVEN_OPTIONS_LIMIT)
        quit(EXIT_CODE_USAGE, "more than %d options", GIVEN_OPTIONS_LIMIT);
    invocation->options[invocation->option_count].name = option->name;
    invocation->options[invocation->option_count++].value = value;
    return option->value && !attached ? 2 : 1;
}

static bool looks_like_option(const char *text) {
    return text[0] == '-' && text[1] && !isdigit((unsigned char)text[1]) && text[1] != '.';
}

static const struct command_spec *find_command(const struct command_spec *const *commands, const char *name) {
    for (; *commands; commands++)
        if (strcmp((*commands)->name, name) == 0)
            return *commands;
    quit(EXIT_CODE_USAGE, "no command \"%s\"; see a3dctl --help", name);
}

void arguments_parse(struct invocation *invocation, const struct command_spec *const *commands, int argc,
                     char **argv) {
    *invocation = (struct invocation){0};
    bool only_words = false;
    for (int at = 1; at < argc && !(invocation->command && !invocation->command->run);) {
        const char *text = argv[at];
        if (!only_words && strcmp(text, "--") == 0) {
            only_words = true;
        } else if (!only_words && looks_like_option(text)) {
            at += take_option(invocation, text, argv[at + 1]) - 1;
        } else if (!invocation->command && strcmp(text, "help") == 0) {
            take_option(invocation, "--help", NULL);
        } else if (!invocation->command) {
            invocation->command = find_command(commands, text);
            invocation->command_index = at;
        } else if (invocation->word_count < WORDS_LIMIT) {
            invocation->words[invocation->word_count++] = text;
        }
        at++;
    }
    invocation->json = option_text(invocation, "json") != NULL;
}

const char *option_text(const struct invocation *invocation, const char *name) {
    for (size_t i = invocation->option_count; i-- > 0;)
        if (strcmp(invocation->options[i].name, name) == 0)
            return invocation->options[i].value;
    return NULL;
}

double parse_number(const char *what, const char *text, double lowest, double highest) {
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
            parse_number((const char *[]){"x", "y", "z"}[i], invocation->words[first + i], -1e9, 1e9);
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
