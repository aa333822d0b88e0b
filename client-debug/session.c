#include "client-debug/session.h"

#include "common/text.h"
#include "protocol/address.h"
#include "world/explain.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { TOKEN_FILE_BYTES_LIMIT = 1024, CANDIDATES_SHOWN = 4 };

// Editors add a byte order mark and line ends, which are no part of the token.
static const char *read_token(const char *path, char text[TOKEN_FILE_BYTES_LIMIT + 1]) {
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(text, 1, TOKEN_FILE_BYTES_LIMIT, file) : 0;
    if (!file || ferror(file))
        quit(EXIT_CODE_FAILED, "cannot read the token file %s: %s", path, strerror(errno));
    fclose(file);
    if (memchr(text, 0, size))
        quit(EXIT_CODE_FAILED, "the token file %s is not plain text; save it as UTF-8, not UTF-16", path);
    while (size && isspace((unsigned char)text[size - 1]))
        size--;
    text[size] = 0;
    const char *token = text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    token += strspn(token, " \t\r\n");
    if (!*token || strpbrk(token, "\r\n"))
        quit(EXIT_CODE_FAILED, "the token file %s must hold one line, with the token alone", path);
    return token;
}

double session_timeout(const struct invocation *invocation) {
    return option_number(invocation, "timeout", 10, 0.01, 86400);
}

struct client *session_try(const struct invocation *invocation, enum role role, struct error *error) {
    char token_text[TOKEN_FILE_BYTES_LIMIT + 1];
    const char *token_file = option_text(invocation, "token-file"),
               *address = option_text(invocation, "daemon");
    struct hello hello = {.role = role, .name = "a3dctl"};
    hello.token = token_file ? read_token(token_file, token_text) : getenv("A3D_TOKEN");
    double timeout = session_timeout(invocation);
    if (address) {
        struct address parsed;
        if (!address_parse(&parsed, address, error))
            quit(EXIT_CODE_USAGE, "--daemon: %s", error->text);
        return client_connect(address, hello, timeout, error);
    }
    struct client *client = client_connect(ADDRESS_PRIVATE, hello, timeout, error);
    // A daemon here that is hung or starting again is still the one that is meant.
    if (client || access(strchr(ADDRESS_PRIVATE, ':') + 1, F_OK) == 0)
        return client;
    struct error first = *error;
    client = client_connect(ADDRESS_SYSTEM, hello, timeout, error);
    if (!client)
        error_set(error, "%s; %s; run a3dctl in the server's folder, or give --daemon", first.text,
                  error->text);
    return client;
}

struct client *session_connect(const struct invocation *invocation, enum role role) {
    struct error error;
    struct client *client = session_try(invocation, role, &error);
    if (!client)
        quit(EXIT_CODE_NO_DAEMON, "%s", error.text);
    return client;
}

const char *session_space(const struct invocation *invocation) {
    const char *space = option_text(invocation, "space");
    return space ? space : "";
}

struct client *session_enter(const struct invocation *invocation, enum role role) {
    struct client *client = session_connect(invocation, role);
    session_call(client, METHOD_WATCH, &(struct watch_request){session_space(invocation)}, NULL);
    return client;
}

void session_call(struct client *client, enum method method, const void *params, void *result) {
    struct error error;
    if (!client_call(client, method, params, result, &error))
        quit(client_is_connected(client) ? EXIT_CODE_FAILED : EXIT_CODE_NO_DAEMON, "%s", error.text);
}

void session_poll(struct client *client, double seconds) {
    struct error error;
    if (!client_poll(client, seconds, &error))
        quit(EXIT_CODE_NO_DAEMON, "lost the daemon: %s", error.text);
}

void session_visit_bodies(struct client *client, struct body_criteria criteria,
                          void (*visit)(void *context, const struct owned_body *found), void *context) {
    do {
        struct body_page page;
        session_call(client, METHOD_FIND_BODIES, &criteria, &page);
        ARRAY_EACH (found, &page.bodies)
            visit(context, found);
        criteria.cursor = page.next > criteria.cursor ? page.next : 0;
    } while (criteria.cursor);
}

struct candidates {
    size_t count;
    uint64_t handle;
    struct error list;
};

static void add_candidate(void *context, const struct owned_body *found) {
    struct candidates *candidates = context;
    candidates->handle = found->body.handle;
    if (candidates->count++ < CANDIDATES_SHOWN)
        error_set(&candidates->list, "%s%s%016" PRIx64 " (%s of %s)", candidates->list.text,
                  candidates->count > 1 ? ", " : "", found->body.handle,
                  name_body(found->body.kind, found->body.id).text,
                  *found->shard ? found->shard : "an admin");
}

uint64_t session_find_body(struct client *client, const char *text) {
    if (strlen(text) == 16 && strspn(text, "0123456789abcdefABCDEF") == 16)
        return strtoull(text, NULL, 16);

    struct body_criteria criteria;
    record_init(body_criteria_schema(), &criteria);
    criteria.kinds = KINDS_SCRIPTED;
    struct phrase shard;
    const char *slash = strrchr(text, '/'), *id = slash ? slash + 1 : text, *colon = strchr(id, ':');
    snprintf(shard.text, sizeof shard.text, "%.*s", slash ? (int)(slash - text) : 0, text);
    criteria.shard = shard.text;
    if (colon)
        criteria.kinds = 1u << parse_choice("a body's kind", id, (size_t)(colon - id), body_kind_choice());
    criteria.id = parse_integer("a body's id", colon ? colon + 1 : id, 0, INT32_MAX);

    struct candidates candidates = {0};
    session_visit_bodies(client, criteria, add_candidate, &candidates);
    if (candidates.count == 0)
        quit(EXIT_CODE_FAILED, "there is no body %s; `a3dctl bodies` lists them", text);
    if (candidates.count > 1)
        quit(EXIT_CODE_FAILED, "%zu bodies are called %s; give SHARD/ID or a handle: %s", candidates.count,
             text, candidates.list.text);
    return candidates.handle;
}
