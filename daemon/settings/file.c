// The configuration file.
#include "common/text.h"
#include "daemon/settings/keys.h"
#include "daemon/settings/text_file.h"
#include "daemon/system/process.h"
#include "protocol/schema.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

struct reading {
    const char *path;
    struct error *error;
    bool holds_secrets;
};

struct path {
    char text[PATH_BYTES_LIMIT + 1];
};

// Reads the value of one key of an object into `target`. The error need not name the key.
typedef bool member_reader(struct reading *reading, const cJSON *member, void *target);

static bool is_key(const cJSON *member, const char *name) {
    return strcasecmp(member->string, name) == 0;
}

static bool ignore_unknown(const struct reading *reading, const cJSON *member, const char *where) {
    log_warning("%s: \"%s\"%s is not a known key, and is ignored", reading->path, member->string, where);
    return true;
}

static bool read_members(struct reading *reading, const cJSON *object, member_reader *read, void *target) {
    if (!cJSON_IsObject(object))
        return fail(reading->error, "it must be an object, in { }");
    for (const cJSON *member = object->child; member; member = member->next) {
        if (cJSON_GetObjectItem(object, member->string) != member)
            return fail(reading->error, "%s: it is given twice", member->string);
        if (!cJSON_IsNull(member) && !read(reading, member, target))
            return fail(reading->error, "%s: %s", member->string, reading->error->text);
    }
    return true;
}

// One value may stand for a list of one.
static bool read_items(struct reading *reading, const cJSON *list, member_reader *read, void *target) {
    if (!cJSON_IsArray(list))
        return read(reading, list, target);
    int number = 1;
    for (const cJSON *item = list->child; item; item = item->next, number++)
        if (!read(reading, item, target))
            return fail(reading->error, "item %d: %s", number, reading->error->text);
    return true;
}

static bool is_text(const struct reading *reading, const cJSON *value) {
    return cJSON_IsString(value) || fail(reading->error, "it must be text, in quotes");
}

// Puts `prefix` before the path, which if it is relative starts from the file's folder.
static bool resolve_path(const struct reading *reading, const char *prefix, const char *path,
                         struct path *out) {
    size_t folder = strlen(reading->path);
    while (folder > 0 && !strchr("/\\", reading->path[folder - 1]))
        folder--;
    if (!*path || strchr("/\\", *path) || (isalpha((unsigned char)path[0]) && path[1] == ':'))
        folder = 0;
    int length = snprintf(out->text, sizeof out->text, "%s%.*s%s", prefix, (int)folder, reading->path, path);
    return length <= PATH_BYTES_LIMIT ||
           fail(reading->error, "the path is longer than %d bytes", PATH_BYTES_LIMIT);
}

static bool read_name(const struct reading *reading, const cJSON *value, struct name_text *name) {
    return is_text(reading, value) &&
           ((*value->valuestring && text_copy(name->text, sizeof name->text, value->valuestring)) ||
            fail(reading->error, "a name must have 1 to %d bytes", NAME_BYTES_LIMIT));
}

static bool read_role(const struct reading *reading, const cJSON *value, enum role *role) {
    for (*role = ROLE_OBSERVER; role_includes(ROLE_ADMIN, *role); ++*role)
        if (cJSON_IsString(value) && strcasecmp(value->valuestring, choice_label(role_choice(), *role)) == 0)
            return true;
    return fail(reading->error, "it must be \"observer\", \"shard\" or \"admin\"");
}

static bool read_mode(const struct reading *reading, const cJSON *value, uint32_t *mode) {
    const char *digits = cJSON_IsString(value) ? value->valuestring : "";
    size_t count = strlen(digits);
    if (count < 3 || count > 4 || strspn(digits, "01234567") != count || (count == 4 && *digits != '0'))
        return fail(reading->error, "it must be an octal mode in quotes, such as \"0660\"");
    *mode = (uint32_t)strtoul(digits, NULL, 8);
    return true;
}

static bool read_listener_member(struct reading *reading, const cJSON *member, void *target) {
    struct listen_setting *setting = target;
    if (is_key(member, "address"))
        return true;
    if (!is_key(member, "mode") && !is_key(member, "group") && !is_key(member, "role"))
        return ignore_unknown(reading, member, " in \"listen\"");
    if (setting->address.kind == ADDRESS_TCP)
        return fail(reading->error, "it is only for Unix sockets; over TCP, tokens say who may connect");
    return is_key(member, "mode")    ? read_mode(reading, member, &setting->mode)
           : is_key(member, "group") ? read_name(reading, member, &setting->group)
                                     : read_role(reading, member, &setting->role);
}

static bool read_listener(struct reading *reading, const cJSON *item, void *target) {
    struct settings *settings = target;
    const char *address =
        cJSON_GetStringValue(cJSON_IsObject(item) ? cJSON_GetObjectItem(item, "address") : item);
    if (!address)
        return fail(reading->error, "it must be an address in quotes, or an object that has an \"address\"");
    struct path resolved;
    bool local = strncmp(address, "unix:", 5) == 0;
    if ((local && !resolve_path(reading, "unix:", address + 5, &resolved)) ||
        !settings_add_listener(settings, local ? resolved.text : address, reading->error))
        return false;
    return cJSON_IsString(item) || read_members(reading, item, read_listener_member,
                                                &settings->listen.items[settings->listen.count - 1]);
}

static bool set_secret(const struct reading *reading, struct access_token *token, const char *text,
                       size_t length) {
    if (*token->secret)
        return fail(reading->error, "give \"token\" or \"token_file\", not both");
    if (length < TOKEN_BYTES_LEAST || length > TOKEN_BYTES_LIMIT)
        return fail(reading->error, "a token must have %d to %d bytes; `openssl rand -hex 16` makes one",
                    TOKEN_BYTES_LEAST, TOKEN_BYTES_LIMIT);
    memcpy(token->secret, text, length);
    return true;
}

static void warn_if_public(const char *path) {
    if (process_file_is_public(path))
        log_warning("%s holds a token, and every user can read it: run chmod o-r on it", path);
}

static bool read_secret_file(const struct reading *reading, const cJSON *value, struct access_token *token) {
    struct path path;
    if (!is_text(reading, value) || !resolve_path(reading, "", value->valuestring, &path))
        return false;
    char *text = text_file_read(path.text, reading->error);
    if (!text)
        return fail(reading->error, "%s: %s", path.text, reading->error->text);
    warn_if_public(path.text);
    const char *start = text + strspn(text, " \t\r\n");
    size_t length = strlen(start);
    while (length > 0 && isspace((unsigned char)start[length - 1]))
        length--;
    bool good = strcspn(start, "\r\n") >= length
                    ? set_secret(reading, token, start, length)
                    : fail(reading->error, "%s has more than one line", path.text);
    free(text);
    return good;
}

static bool read_token_space(struct reading *reading, const cJSON *item, void *target) {
    struct access_token *token = target;
    struct name_text name;
    if (!read_name(reading, item, &name))
        return false;
    token->every_space = token->every_space || strcmp(name.text, "*") == 0;
    array_push(&token->spaces, name);
    return true;
}

static bool read_token_member(struct reading *reading, const cJSON *member, void *target) {
    struct access_token *token = target;
    if (is_key(member, "token")) {
        reading->holds_secrets = true;
        return is_text(reading, member) &&
               set_secret(reading, token, member->valuestring, strlen(member->valuestring));
    }
    if (is_key(member, "token_file"))
        return read_secret_file(reading, member, token);
    if (is_key(member, "role"))
        return read_role(reading, member, &token->role);
    token->every_space = false;
    return read_items(reading, member, read_token_space, token);
}

// Ignoring a misspelt key could grant more than was meant, and naming it could log a secret.
static bool has_only_token_keys(const struct reading *reading, const cJSON *item) {
    for (const cJSON *member = cJSON_IsObject(item) ? item->child : NULL; member; member = member->next)
        if (!is_key(member, "token") && !is_key(member, "token_file") && !is_key(member, "role") &&
            !is_key(member, "spaces"))
            return fail(reading->error,
                        "its only keys may be \"token\", \"token_file\", \"role\" and \"spaces\"");
    return true;
}

static bool read_token(struct reading *reading, const cJSON *item, void *target) {
    struct settings *settings = target;
    array_push(&settings->tokens, (struct access_token){.role = ROLE_SHARD, .every_space = true});
    struct access_token *token = &settings->tokens.items[settings->tokens.count - 1];
    if (!has_only_token_keys(reading, item) || !read_members(reading, item, read_token_member, token))
        return false;
    if (!*token->secret)
        return fail(reading->error, "it needs a \"token\" or a \"token_file\"");
    for (const struct access_token *earlier = settings->tokens.items; earlier < token; earlier++)
        if (strcmp(earlier->secret, token->secret) == 0)
            return fail(reading->error, "its token is the same as an earlier one");
    return true;
}

static bool read_setting(struct reading *reading, const cJSON *member, void *target) {
    if (is_key(member, "listen"))
        return read_items(reading, member, read_listener, target);
    if (is_key(member, "tokens"))
        return read_items(reading, member, read_token, target);
    const struct key *key = key_find(member->string, strlen(member->string));
    if (!key)
        return ignore_unknown(reading, member, "");
    if (key_takes_number(key) && cJSON_IsNumber(member))
        return key_set_number(key, target, member->valuedouble, reading->error);
    if (!cJSON_IsString(member))
        return fail(reading->error, "it must be %s", key_takes_number(key) ? "a number" : "text, in quotes");
    struct path path;
    if (key->type == KEY_PATH)
        return resolve_path(reading, "", member->valuestring, &path) &&
               key_set_text(key, target, path.text, reading->error);
    return key_set_text(key, target, member->valuestring, reading->error);
}

bool settings_read_file(struct settings *settings, const char *path, struct error *error) {
    struct reading reading = {path, error};
    cJSON *json = text_file_read_json(path, error);
    bool good = json && read_members(&reading, json, read_setting, settings);
    cJSON_Delete(json);
    if (good && reading.holds_secrets)
        warn_if_public(path);
    return good || fail(error, "%s: %s", path, error->text);
}
