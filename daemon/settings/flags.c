#include "daemon/settings/flags.h"

#include "daemon/settings/keys.h"

#include <string.h>

// `--name`, `--name VALUE` or `--name=VALUE`.
struct flag {
    const char *name;
    int length;
    const char *value;
};

static bool is_flag(const struct flag *flag, const char *name) {
    return (int)strlen(name) == flag->length && strncmp(flag->name, name, flag->length) == 0;
}

static const struct key *flag_key(const struct flag *flag) {
    return strncmp(flag->name, "--", 2) == 0 ? key_find(flag->name + 2, flag->length - 2) : NULL;
}

// Reads the flag at `*words`, and moves past it.
static bool take_flag(char ***words, struct flag *flag, struct error *error) {
    const char *word = *(*words)++;
    *flag = (struct flag){word, (int)strcspn(word, "=")};
    if (is_flag(flag, "--help") || is_flag(flag, "-h") || is_flag(flag, "--version") ||
        is_flag(flag, "--check-config"))
        return !word[flag->length] || fail(error, "%.*s takes no value", flag->length, word);
    if (is_flag(flag, "--token") || is_flag(flag, "--tokens"))
        return fail(error, "tokens go in the configuration file, because every user can read a command line");
    if (!is_flag(flag, "--listen") && !is_flag(flag, "--config") && !is_flag(flag, "--parent") &&
        !flag_key(flag))
        return fail(error, "%.*s is not a flag of a3dd; see a3dd --help", flag->length, word);
    if (word[flag->length])
        flag->value = word + flag->length + 1;
    else if (**words)
        flag->value = *(*words)++;
    return flag->value || fail(error, "%s needs a value", word);
}

bool flags_parse(struct flags *flags, char **words, struct error *error) {
    *flags = (struct flags){.words = words};
    for (struct flag flag; *words && flags->action < ACTION_HELP;) {
        if (!take_flag(&words, &flag, error))
            return false;
        if (!flag.value) {
            flags->action = is_flag(&flag, "--check-config") ? ACTION_CHECK
                            : is_flag(&flag, "--version")    ? ACTION_VERSION
                                                             : ACTION_HELP;
        } else if (is_flag(&flag, "--config")) {
            flags->config = flag.value;
        } else if (is_flag(&flag, "--parent")) {
            char *end;
            flags->parent = strtol(flag.value, &end, 10);
            if (*end || flags->parent <= 0)
                return fail(error, "--parent: \"%s\" is not the id of a process", flag.value);
        }
    }
    return true;
}

static bool apply_flags(char **words, struct settings *settings, struct error *error) {
    bool listens = false;
    for (struct flag flag; *words;) {
        if (!take_flag(&words, &flag, error))
            return false;
        const struct key *key = flag_key(&flag);
        bool good = !key || key_set_text(key, settings, flag.value, error);
        if (is_flag(&flag, "--listen")) {
            if (!listens)
                settings->listen.count = 0;
            listens = true;
            good = settings_add_listener(settings, flag.value, error);
        }
        if (!good)
            return fail(error, "%.*s: %s", flag.length, flag.name, error->text);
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
         "  --config FILE           Settings and tokens, in JSON. SIGHUP reloads tokens and limits.\n"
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
            printf(" (%g)", key_number(key, &defaults));
        putchar('\n');
    }
    puts("\nExit status: 0 after SIGTERM or SIGINT, 2 for a bad setting or map, 3 if it cannot listen.");
}
