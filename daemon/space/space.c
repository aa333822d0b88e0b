#include "daemon/space/space.h"

#include "world/command.h"

uint64_t space_new_handle(struct space *space) {
    return handle_make(DAEMON_IDENTITY, ++space->last_serial);
}

struct shard *space_find_shard(const struct space *space, uint32_t identity) {
    ARRAY_EACH (shard, &space->shards)
        if ((*shard)->identity == identity)
            return *shard;
    return NULL;
}

bool token_may_see(const struct access_token *token, const struct space *space) {
    // A private space has no name that a token could list.
    return token_may_enter(token, space->shared ? space->name.text : "");
}

bool peer_may_see(const struct space_peer *peer, const struct space *space) {
    return peer->shard ? space == peer->space : token_may_see(peer->connection.token, space);
}

// From worst to best. A number beats every name, so that no name can hide a space.
enum match { MATCH_NONE, MATCH_ANY, MATCH_PRIVATE, MATCH_SHARED, MATCH_NUMBER };

static enum match match_name(const struct space *space, const char *name) {
    char number[24];
    snprintf(number, sizeof number, "#%llu", (unsigned long long)space->id);
    if (strcmp(name, number) == 0)
        return MATCH_NUMBER;
    if (strcmp(name, space->name.text) == 0)
        return space->shared ? MATCH_SHARED : MATCH_PRIVATE;
    return *name ? MATCH_NONE : MATCH_ANY;
}

static void list_choices(const struct space_peer *peer, struct error *error) {
    enum { LISTED_LIMIT = 8 };
    size_t count = 0;
    ARRAY_EACH (space, &peer->spaces->open) {
        if (!peer_may_see(peer, *space) || ++count > LISTED_LIMIT)
            continue;
        error_set(error, "%s%s \"%s\" (#%llu)", error->text, count == 1 ? "; name one of" : ",",
                  (*space)->name.text, (unsigned long long)(*space)->id);
    }
    if (count > LISTED_LIMIT)
        error_set(error, "%s and %zu more", error->text, count - LISTED_LIMIT);
}

struct space *space_find(const struct space_peer *peer, const char *name, struct error *error) {
    struct space *found = NULL;
    enum match best = MATCH_NONE;
    size_t equals = 0;
    ARRAY_EACH (space, &peer->spaces->open) {
        enum match match = peer_may_see(peer, *space) ? match_name(*space, name) : MATCH_NONE;
        if (match > best) {
            found = *space;
            best = match;
            equals = 0;
        }
        equals += match != MATCH_NONE && match == best;
    }
    if (equals == 1)
        return found;
    if (*name)
        error_set(error, "there is %s space called \"%.*s\"", found ? "more than one" : "no",
                  NAME_BYTES_LIMIT, name);
    else
        error_set(error, "%s",
                  found ? "there is more than one space"
                        : "there is no space, because no server is connected");
    list_choices(peer, error);
    return NULL;
}
