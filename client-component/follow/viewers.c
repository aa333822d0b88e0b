#include "client-component/follow/viewers.h"

#include "client-component/follow/player_objects.h"

#define WALKED_DISTANCE 0.5
#define ALLOWANCE_CHANGE 0.05 // As a share.
#define COUNTS_SECONDS 1.0

// In one batch, so that the daemon takes it in well under a millisecond. Holds all that one player can have.
enum { SHOWN_ROWS_LIMIT = 4096 };

static ARRAY(struct viewer_state) states;
static ARRAY(struct shown_object) shown;

static struct viewer_state describe(const struct player *player) {
    const struct server_view *view = &player->view;
    uint32_t global = followers.budget.total.all.rpcs;
    return (struct viewer_state){.player = (uint32_t)player->who.id,
                                 .visit = player->told.visit,
                                 .position = view->placed ? within_world(view->position) : v3_splat(0),
                                 .world = view->world,
                                 .interior = view->interior,
                                 .stream_distance = followers.setup.stream_distance,
                                 .capacity = view->placed ? player->capacity : 0,
                                 .allowance = player_allowance(player),
                                 .objects = (uint32_t)player->by_object_id.count,
                                 .rpcs = global + player->window.all,
                                 .shared_rpcs = global + player->window.shared,
                                 .ceiling =
                                     player->link.state == LINK_SILENT ? 0 : (uint32_t)player->link.ceiling,
                                 .full_ceiling = followers.budget.limit.rpcs,
                                 .link = player->link.state};
}

static bool has_news(const struct player *player) {
    struct viewer_state state = describe(player);
    const struct viewer_state *told = &player->told;
    if (player->restate || state.link != told->link)
        return true;
    if (followers.nearby_count > 0 &&
        (state.world != told->world || state.interior != told->interior || state.capacity != told->capacity ||
         v3_length2(v3_sub(state.position, told->position)) > WALKED_DISTANCE * WALKED_DISTANCE ||
         fabs((double)state.allowance - told->allowance) > told->allowance * ALLOWANCE_CHANGE))
        return true;
    return followers.tick_time - player->told_time >= COUNTS_SECONDS &&
           (state.objects != told->objects || state.rpcs != told->rpcs || state.ceiling != told->ceiling);
}

bool viewers_are_due(void) {
    if (!players.news_due || !followers.streams)
        return false;
    ARRAY_EACH (player, &players.all)
        if (has_news(*player))
            return true;
    return (players.news_due = players.gone_count > 0);
}

// False if this batch has no room for them.
static bool list_objects(const struct player *player) {
    size_t total = shown.count + handle_table_count(&player->objects);
    if (total > SHOWN_ROWS_LIMIT || !array_try_reserve(&shown, total))
        return false;
    for (uint32_t slot = 0; slot < handle_table_slot_limit(&player->objects); slot++) {
        const struct player_object *object = handle_table_at(&player->objects, slot);
        if (!object || !object->follower)
            continue;
        transform goal = player_object_goal(object);
        shown.items[shown.count++] =
            (struct shown_object){(uint32_t)player->who.id, object->handle, goal.position, goal.rotation};
    }
    return true;
}

static void list_player(struct player *player) {
    if (player->restate && !list_objects(player)) {
        players.news_due = true;
        return;
    }
    if (player->restate)
        player->told.visit = ++players.last_visit ? players.last_visit : ++players.last_visit;
    player->restate = false;
    player->told = states.items[states.count++] = describe(player);
    player->told_time = followers.tick_time;
}

void viewers_fill_batch(struct batch *batch) {
    states.count = shown.count = 0;
    if (!players.news_due || !followers.streams ||
        !array_try_reserve(&states, players.all.count + players.gone_count))
        return;
    players.news_due = false;
    for (uint32_t id = 0; players.gone_count > 0; id++) {
        if (players.gone[id])
            states.items[states.count++] = (struct viewer_state){id};
        players.gone_count -= players.gone[id];
        players.gone[id] = false;
    }
    ARRAY_EACH (player, &players.all)
        if (has_news(*player))
            list_player(*player);
    batch->viewers.items = states.items;
    batch->viewers.count = states.count;
    batch->shown.items = shown.items;
    batch->shown.count = shown.count;
}

void viewers_restate_all(void) {
    ARRAY_EACH (player, &players.all)
        (*player)->restate = true;
    players.news_due = true;
}

void viewers_stop(void) {
    array_free(&states);
    array_free(&shown);
}
