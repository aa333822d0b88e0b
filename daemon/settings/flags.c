#include "daemon/settings/flags.h"

#include "common/command_line.h"
#include "daemon/settings/keys.h"

#include <string.h>

static const struct key *flag_key(const struct argument *flag) {
    return strncmp(flag->text, "--", 2) == 0 ? key_find(flag->text + 2, flag->length - 2) : NULL;
}

// ACTION_RUN for any flag that asks for nothing else.
static enum action flag_action(const struct argument *flag) {
    return argument_is(flag, "--help") || argument_is(flag, "-h") ? ACTION_HELP
           : argument_is(flag, "--version")                       ? ACTION_VERSION
           : argument_is(flag, "--check-config")                  ? ACTION_CHECK
                                                                  : ACTION_RUN;
}

static bool take_value(struct argument *flag, const char **value, struct error *error) {
    *value = argument_value(flag, flag_action(flag) == ACTION_RUN);
    if (flag_action(flag) != ACTION_RUN)
        return *value || fail(error, "%.*s takes no value", flag->length, flag->text);
    if (argument_is(flag, "--token") || argument_is(flag, "--tokens"))
        return fail(error, "tokens go in the configuration file, because every user can read a command line");
    if (!argument_is(flag, "--listen") && !argument_is(flag, "--config") && !argument_is(flag, "--parent") &&
        !flag_key(flag))
        return fail(error, "%.*s is not a flag of a3dd; see a3dd --help", flag->length, flag->text);
    return *value || fail(error, "%s needs a value", flag->text);
}

bool flags_parse(struct flags *flags, char **words, struct error *error) {
    *flags = (struct flags){.words = words};
    struct argument flag = {words};
    while (flags->action != ACTION_HELP && flags->action != ACTION_VERSION && argument_next(&flag)) {
        const char *value;
        if (!take_value(&flag, &value, error))
            return false;
        if (flag_action(&flag) != ACTION_RUN) {
            flags->action = flag_action(&flag);
        } else if (argument_is(&flag, "--config")) {
            flags->config = value;
        } else if (argument_is(&flag, "--parent")) {
            char *end;
            flags->parent = strtol(value, &end, 10);
            if (*end || flags->parent <= 0)
                return fail(error, "--parent: \"%s\" is not the id of a process", value);
        }
    }
    return true;
}

static bool apply_flags(char **words, struct settings *settings, struct error *error) {
    bool listens = false;
    for (struct argument flag = {words}; argument_next(&flag);) {
        const char *value;
        if (!take_value(&flag, &value, error))
            return false;
        const struct key *key = flag_key(&flag);
        bool good = !key || key_set_text(key, settings, value, error);
        if (argument_is(&flag, "--listen")) {
            if (!listens)
                settings->listen.count = 0;
            listens = true;
            good = settings_add_listener(settings, value, error);
        }
        if (!good)
            return fail(error, "%.*s: %s", flag.length, flag.text, error->text);
    }
    return true;
}

bool flags_load_settings(const struct flags *flags, struct settings *settings, struct error *error) {
    *settings = settings_defaults();
    if ((!flags->config || settings_read_file(settings, flags->config, error)) &&
        apply_flags(flags->words, settings, error) && settings_check(settings, error))
        return true;
    settings_free(settings);
    return false;
}

void flags_print_help(void) {
    static const char *const values[] = {"N", "X", "PATH", "ADDRESS", "LEVEL"};
    puts("Usage: a3dd [--listen ADDRESS]... [--config FILE] [--database FILE] [FLAG]...\n"
         "\n"
         "Runs the physics of one or more open.mp servers.\n"
         "\n"
         "  --listen ADDRESS        unix:PATH or tcp:HOST:PORT (" ADDRESS_PRIVATE "). TCP needs a token.\n"
         "  --config FILE           Settings and tokens, in JSON. SIGHUP reloads it and the map.\n"
         "  --check-config          Check the settings, and exit.\n"
         "  --parent PID            Exit with this process, which starts the daemon for itself.\n"
         "  --help                  Print this, and exit.\n"
         "  --version               Print the release, and exit.\n"
         "\n"
         "Each of these overrides the file's key of the same name, spelt with _ for -:\n");
    struct settings defaults = settings_defaults();
    for (const struct key *key = settings_keys; key->name; key++) {
        char usage[48];
        snprintf(usage, sizeof usage, "%s %s", key->name, values[key->type]);
        for (char *at; (at = strchr(usage, '_'));)
            *at = '-';
        printf("  --%-21s %s", usage, key->help);
        if (key_takes_number(key))
            printf(" (%.10g)", key_number(key, &defaults));
        putchar('\n');
    }
    puts("\nExit status: 0 after SIGTERM or SIGINT, 2 for a bad setting or map, 3 if it cannot listen.");
}
