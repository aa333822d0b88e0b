#include "client-component/follow/players.h"

#define SCAN_SECONDS 0.1

// The daemon's guess at what an update costs is a little off, and the window is a little long.
#define ALLOWANCE_SHARE 0.95
// While global objects alone pass a lowered ceiling, a player's own still get so many RPCs a second.
#define LEAST_OWN_RPCS 50.0
#define SHARED_BURST_SECONDS (1.0 / 3)

// Global traffic above this for so long is worth a line in the log.
enum { HEAVY_GLOBAL_RPCS = 300 };
#define HEAVY_SECONDS 3.0

struct players players;

struct player *player_find(int id) {
    struct player *player = id >= 0 && id < SERVER_MAX_PLAYERS ? players.by_id[id] : NULL;
    return player && player->who.serial == server_player_with_id(id).serial ? player : NULL;
}

static void add_player(int id, double now) {
    struct server_player who = server_player_with_id(id);
    struct server_view view;
    if (!server_player_view(who, &view) || (view.npc && !followers.setup.show_to_npcs))
        return;
    struct player *player = malloc(sizeof *player);
    if (!player || !array_try_push(&players.all, player)) {
        free(player);
        return;
    }
    *player = (struct player){who,
                              view,
                              link_health_make(followers.budget.limit.rpcs, now),
                              .shared_credit = followers.budget.limit.rpcs * SHARED_BURST_SECONDS,
                              .capacity = (uint32_t)followers.setup.player_objects,
                              .restate = true};
    players.by_id[id] = player;
    players.gone_count -= players.gone[id];
    players.gone[id] = false;
}

static void remove_player(size_t index, void (*on_leaving)(struct player *player)) {
    struct player *player = players.all.items[index];
    on_leaving(player);
    players.by_id[player->who.id] = NULL;
    players.gone[player->who.id] = true;
    players.gone_count++;
    array_swap_remove(&players.all, index);
    handle_table_free(&player->objects);
    table_free(&player->by_object_id);
    queue_free(&player->queue);
    free(player);
}

static void scan(void (*on_leaving)(struct player *player), double now) {
    for (size_t i = players.all.count; i-- > 0;) {
        struct player *player = players.all.items[i];
        if (!server_player_view(player->who, &player->view)) {
            remove_player(i, on_leaving);
        } else if (player->capacity < (uint32_t)followers.setup.player_objects &&
                   now >= player->capacity_retry) {
            player->capacity = (uint32_t)followers.setup.player_objects;
        }
    }
    const uint16_t *ids;
    size_t count = server_entity_ids_cheaply(SERVER_PLAYER, &ids);
    for (size_t i = 0; i < count; i++)
        if (!players.by_id[ids[i]])
            add_player(ids[i], now);
    players.scanned = now;
    players.news_due = true;
}

static void note_busiest(const struct player *player) {
    if (player->window.all > followers.budget.busiest)
        followers.budget.busiest = player->window.all;
}

static void look_at_link(struct player *player, double now) {
    struct server_link sample = {0};
    if (!link_health_wants_sample(&player->link, now))
        return;
    server_player_link(player->who, &sample);
    double ceiling = player->link.ceiling;
    enum link_state state = player->link.state;
    link_health_take(&player->link, sample, followers.budget.limit.rpcs, now);
    players.news_due |= player->link.ceiling < ceiling || player->link.state != state;
}

static void begin_slice(int64_t slice, double now) {
    int64_t passed = slice - players.slice < WINDOW_SLICES ? slice - players.slice : WINDOW_SLICES;
    double room = rpc_budget_room(&followers.budget);
    players.slice = slice;
    followers.budget.busiest = 0;
    ARRAY_EACH (each, &players.all) {
        struct player *player = *each;
        // As in budget.c, no credit builds up against a full window.
        if (player->window.all + 2 <= room)
            player->shared_credit =
                min_of(player->shared_credit + room * (double)passed / PLAYER_SLICES_A_SECOND,
                       max_of(4, room * SHARED_BURST_SECONDS));
        for (int64_t i = 0; i < passed && player->window.all > 0; i++) {
            struct player_rpcs *old = &player->slices[(uint64_t)(slice - i + WINDOW_SLICES) % WINDOW_SLICES];
            player->window.all -= old->all;
            player->window.shared -= old->shared;
            *old = (struct player_rpcs){0};
        }
        note_busiest(player);
        look_at_link(player, now);
    }
}

static void warn_of_global_traffic(double now) {
    uint32_t rpcs = followers.budget.total.all.rpcs;
    if (rpcs <= HEAVY_GLOBAL_RPCS || players.all.count == 0)
        players.global_calm = now;
    if (players.told_global_traffic || now - players.global_calm < HEAVY_SECONDS)
        return;
    players.told_global_traffic = true;
    server_log(
        SERVER_LOG_WARNING,
        "global objects cost every player %u RPCs a second, and past %d a player who loses packets gets "
        "chat and dialogs seconds late; set a3d.objects to \"nearby\" in config.json",
        (unsigned)rpcs, HEAVY_GLOBAL_RPCS);
}

void players_tick(void (*on_leaving)(struct player *player)) {
    double now = followers.tick_time;
    if (now - players.scanned >= SCAN_SECONDS)
        scan(on_leaving, now);
    int64_t slice = (int64_t)(now * PLAYER_SLICES_A_SECOND);
    if (slice > players.slice)
        begin_slice(slice, now);
    warn_of_global_traffic(now);
}

void players_stop(void (*on_leaving)(struct player *player)) {
    while (players.all.count > 0)
        remove_player(players.all.count - 1, on_leaving);
    array_free(&players.all);
    memset(&players, 0, sizeof players);
}

void players_scan_soon(void) {
    players.scanned = -INFINITY;
}

// RPCs a second for what is not a global object. It stops short of their room, so that they come first.
static double own_ceiling(const struct player *player) {
    double global = followers.budget.total.all.rpcs, room = rpc_budget_room(&followers.budget);
    return min_of(room - min_of(4, room / 8), max_of(player->link.ceiling - global, LEAST_OWN_RPCS));
}

bool player_has_room(const struct player *player, uint32_t rpcs) {
    // A lowered ceiling acts through the allowance. Here it would stop everything until the window emptied.
    double room = rpc_budget_room(&followers.budget);
    return player->window.all + rpcs <= room - min_of(4, room / 8) && link_health_room(&player->link) >= rpcs;
}

uint32_t player_allowance(const struct player *player) {
    if (player->link.state == LINK_SILENT)
        return 0;
    return (uint32_t)max_of(0, (own_ceiling(player) - player->window.shared) * ALLOWANCE_SHARE);
}

void player_spend(struct player *player, uint32_t rpcs, double now) {
    // A long tick may have passed into later slices.
    int64_t slice = (int64_t)(now * PLAYER_SLICES_A_SECOND);
    if (slice > players.slice)
        begin_slice(slice, now);
    player->slices[(uint64_t)players.slice % WINDOW_SLICES].all += rpcs;
    player->window.all += rpcs;
    player->link.sent += rpcs;
    note_busiest(player);
}

void player_spend_shared(struct player *player, uint32_t rpcs, double now) {
    player_spend(player, rpcs, now);
    player->slices[(uint64_t)players.slice % WINDOW_SLICES].shared += rpcs;
    player->window.shared += rpcs;
}

static bool is_near(const struct player *player, struct vicinity near) {
    double x = player->view.position.x - near.centre.x, y = player->view.position.y - near.centre.y;
    return x * x + y * y <= near.range * near.range && layers_meet(near.world, player->view.world);
}

enum onlookers players_check_near(struct vicinity near, uint32_t rpcs) {
    enum onlookers result = ONLOOKERS_NONE;
    uint32_t room = rpc_budget_room(&followers.budget);
    ARRAY_EACH (player, &players.all) {
        if (!is_near(*player, near))
            continue;
        if ((*player)->window.all + rpcs > room || (*player)->shared_credit < rpcs)
            return ONLOOKERS_FULL;
        result = ONLOOKERS_READY;
    }
    return result;
}

void players_spend_near(struct vicinity near, uint32_t rpcs) {
    double now = followers.setup.now();
    ARRAY_EACH (each, &players.all) {
        struct player *player = *each;
        if (!is_near(player, near))
            continue;
        player_spend_shared(player, rpcs, now);
        player->shared_credit = max_of(0, player->shared_credit - rpcs);
    }
}
