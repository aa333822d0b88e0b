// What a player's game is doing, and how their connection fares.
#include "client-component/omp/binding.h"

#include "common/array.h"

enum { EVENT_FIRST = 0, EVENT_LAST = 4, SHOTS_LIMIT = 256 };

static uint32_t departures[SERVER_MAX_PLAYERS];
static struct server_shot shots[SHOTS_LIMIT];
static size_t shot_count;
static void (*bullet_listener)(const struct server_bullet *bullet);

static capi_handle handle_argument(const struct capi_event *event, int index) {
    return *(capi_handle *)event->arguments[index];
}

static bool on_disconnect(const struct capi_event *event) {
    int id = capi.Player_GetID(handle_argument(event, 0));
    if (id >= 0 && id < SERVER_MAX_PLAYERS)
        departures[id]++;
    return true;
}

static void note_shot(int owner, int object) {
    if (shot_count < SHOTS_LIMIT && object != SERVER_NO_OBJECT)
        shots[shot_count++] = (struct server_shot){owner, object};
}

static bool take_shot(const struct capi_event *event, bool global, bool allowed) {
    capi_handle player = handle_argument(event, 0), target = handle_argument(event, 1);
    int object = global ? objects_id_of(target) : capi.PlayerObject_GetID(player, target);
    if (!allowed)
        note_shot(global ? SERVER_NO_PLAYER : capi.Player_GetID(player), object);
    float from[3] = {0}, to[3] = {0};
    if (!binding_running || !bullet_listener || object == SERVER_NO_OBJECT ||
        !capi.Player_GetLastShotVectors(player, &from[0], &from[1], &from[2], &to[0], &to[1], &to[2]))
        return true;
    struct server_bullet bullet = {
        capi.Player_GetID(player),     *(int *)event->arguments[2], object, global, allowed,
        v3(from[0], from[1], from[2]), v3(to[0], to[1], to[2])};
    if (v3_finite(bullet.origin) && v3_finite(bullet.point))
        bullet_listener(&bullet);
    return true;
}

static bool on_object_shot(const struct capi_event *event) {
    return take_shot(event, true, false);
}

static bool on_player_object_shot(const struct capi_event *event) {
    return take_shot(event, false, false);
}

static bool on_object_shot_allowed(const struct capi_event *event) {
    return take_shot(event, true, true);
}

static bool on_player_object_shot_allowed(const struct capi_event *event) {
    return take_shot(event, false, true);
}

void server_listen_for_bullets(void (*listener)(const struct server_bullet *bullet)) {
    bullet_listener = listener;
}

// A script can keep a shot from later handlers, and can still use a player's objects as they leave.
static const struct {
    const char *name;
    int priority;
    capi_event_handler *handler;
} handlers[] = {{"onPlayerDisconnect", EVENT_LAST, on_disconnect},
                {"onPlayerShotObject", EVENT_FIRST, on_object_shot},
                {"onPlayerShotPlayerObject", EVENT_FIRST, on_player_object_shot},
                {"onPlayerShotObject", EVENT_LAST, on_object_shot_allowed},
                {"onPlayerShotPlayerObject", EVENT_LAST, on_player_object_shot_allowed}};

void players_listen(bool listen) {
    for (size_t i = 0; i < COUNT_OF(handlers); i++)
        (listen ? capi.Event_AddHandler : capi.Event_RemoveHandler)(handlers[i].name, handlers[i].priority,
                                                                    handlers[i].handler);
}

bool server_take_shot(struct server_shot *shot) {
    if (shot_count == 0)
        return false;
    *shot = shots[--shot_count];
    return true;
}

capi_handle players_find(struct server_player player) {
    bool same = player.id >= 0 && player.id < SERVER_MAX_PLAYERS && departures[player.id] == player.serial;
    return binding_running && same ? capi.Player_FromID(player.id) : NULL;
}

struct server_player server_player_with_id(int id) {
    return (struct server_player){id, id >= 0 && id < SERVER_MAX_PLAYERS ? departures[id] : 0};
}

bool server_player_view(struct server_player player, struct server_view *view) {
    capi_handle handle = players_find(player);
    if (!handle)
        return false;
    *view = (struct server_view){capi_vector(capi.Player_GetPos, handle), capi.Player_GetVirtualWorld(handle),
                                 capi.Player_GetInterior(handle), capi.Player_IsNPC(handle),
                                 capi.Player_GetState(handle) != NOT_SPAWNED};
    view->placed &= v3_finite(view->position);
    return true;
}

bool server_player_is_walking(int id) {
    capi_handle handle = players_find(server_player_with_id(id));
    int keys = 0, up_down = 0, left_right = 0;
    return handle && capi.Player_GetKeys(handle, &keys, &up_down, &left_right) && (up_down || left_right);
}

int server_player_ping(int id) {
    capi_handle handle = players_find(server_player_with_id(id));
    int ping = handle ? capi.Player_GetPing(handle) : 0;
    return ping > 0 ? ping : 0;
}

static bool read_counter(const char *text, const char *label, uint32_t *value) {
    const char *at = strstr(text, label);
    if (at)
        *value = (uint32_t)strtoul(at + strlen(label), NULL, 10);
    return at;
}

// The server gives its queues only as text.
bool server_player_link(struct server_player player, struct server_link *link) {
    capi_handle handle = players_find(player);
    char text[1024] = "";
    if (handle)
        capi.Player_GetNetworkStats(handle, &(struct capi_buffer){sizeof text - 1, 0, text});
    return read_counter(text, "Messages in Send buffer:", &link->queued) &&
           read_counter(text, "Messages waiting for ack:", &link->unacknowledged) &&
           read_counter(text, "Messages resent:", &link->resent) &&
           read_counter(text, "Inst. KBits per second:", &link->kbits);
}
