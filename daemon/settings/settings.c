#include "daemon/settings/settings.h"

#include "common/text.h"
#include "protocol/schema.h"
#include "protocol/socket.h"

struct settings settings_defaults(void) {
    struct settings settings = {
        .limits =
            {
                .connections = 256,
                .spaces = 128,
                .bodies = 1 << 17,
                .message_rate = 200000,
                .command_rate = 500000,
                .space_memory = 2048,
                .events = 1 << 22,
                .greeting_timeout = 5,
                .stall_timeout = 10,
                .grace = 30,
                .rebuild_wait = 5,
            },
        .threads = 2,
        .log_level = LOG_LEVEL_INFO,
    };
    record_init(physics_settings_schema(), &settings.physics);
    return settings;
}

void settings_free(struct settings *settings) {
    ARRAY_EACH (token, &settings->tokens)
        array_free(&token->spaces);
    array_free(&settings->tokens);
    array_free(&settings->listen);
}

bool listen_setting_parse(struct listen_setting *setting, const char *address, struct error *error) {
    *setting = (struct listen_setting){.mode = 0600, .role = ROLE_SHARD};
    return address_parse(&setting->address, address, error);
}

bool settings_add_listener(struct settings *settings, const char *address, struct error *error) {
    struct listen_setting setting;
    if (!listen_setting_parse(&setting, address, error))
        return false;
    array_push(&settings->listen, setting);
    return true;
}

const struct access_token *settings_find_token(const struct settings *settings, const char *secret) {
    char padded[TOKEN_BYTES_LIMIT + 1] = {0};
    if (!text_copy(padded, sizeof padded, secret))
        return NULL;
    const struct access_token *found = NULL;
    ARRAY_EACH (token, &settings->tokens) {
        volatile unsigned char difference = 0;
        for (size_t byte = 0; byte < sizeof padded; byte++)
            difference |= padded[byte] ^ token->secret[byte];
        found = difference == 0 ? token : found;
    }
    return found;
}

bool token_may_enter(const struct access_token *token, const char *space) {
    if (!token || token->every_space)
        return true;
    ARRAY_EACH (name, &token->spaces)
        if (strcmp(name->text, space) == 0)
            return true;
    return false;
}

static bool has_listener(const struct settings *settings, const struct listen_setting *wanted) {
    ARRAY_EACH (each, &settings->listen)
        if (strcmp(each->address.text, wanted->address.text) == 0 && each->mode == wanted->mode &&
            strcmp(each->group.text, wanted->group.text) == 0 && each->role == wanted->role)
            return true;
    return false;
}

static bool has_listeners_of(const struct settings *settings, const struct settings *other) {
    ARRAY_EACH (each, &other->listen)
        if (!has_listener(settings, each))
            return false;
    return true;
}

bool settings_listeners_differ(const struct settings *a, const struct settings *b) {
    return !has_listeners_of(a, b) || !has_listeners_of(b, a);
}

bool settings_check(const struct settings *settings, struct error *error) {
    ARRAY_EACH (setting, &settings->listen) {
        const struct address *address = &setting->address;
        if (address->kind == ADDRESS_TCP && settings->tokens.count == 0)
            return fail(error, "listen: %s needs a token: add one to \"tokens\" in the configuration file",
                        address->text);
        struct route route;
        if (address->kind == ADDRESS_UNIX && !socket_resolve(&route, address, error))
            return fail(error, "listen: %s: %s", address->text, error->text);
    }
    return true;
}
