#include "client-component/routes/display.h"

#include "client-component/follow/players.h"
#include "client-component/omp/gang_zones.h"
#include "client-component/routes/squares.h"

// These figures are those of 3DAndreas. Lengths are metres.
#define UPDATE_SECONDS 0.2
#define ARRIVAL_REMAINING 15.0
#define ARRIVAL_AWAY 30.0
#define ASTRAY_AWAY 30.0 // Beyond the closest that the player has been, as is the next.
#define RETURNED_AWAY 15.0
#define TURN_MARK 10.0
#define SAME_CENTRE 0.05

// A player's squares take no more than this of their budget, so that objects keep moving: RPCs at once, and a
// second.
#define BURST_RPCS 256.0
#define STEADY_RPCS 200.0

struct zone {
    struct route_square square;
    uint32_t colour;
    int id; // SERVER_NO_GANG_ZONE until it is drawn.
};

// One showing of a route.
struct trip {
    int route;
    uint64_t serial; // Of the route; 0 for none.
    struct route_style style;
    struct route_cursor cursor;
    double remaining, closest;
    bool arrived, astray;
    enum turn_kind turn;
    double turn_mark; // Negative before the first update.
};

struct display {
    struct server_player who;
    struct trip trip;
    bool outdated;     // The zones are of an earlier trip.
    int64_t last_slot; // These two are what the zones were laid out for.
    size_t most;

    // Removals go first, so no more than ROUTE_SQUARES_LIMIT of the two lists are ever drawn.
    struct zone zones[ROUTE_SQUARES_LIMIT], doomed[ROUTE_SQUARES_LIMIT];
    size_t zone_count, doomed_count;
    size_t undrawn; // The zones from this index on are drawn.
    bool refused;   // The server gave no zone, and is not asked again before the next update.
    double credit, credit_time;
};

// Only the tick frees a display, so a pointer is good across a call that runs scripts.
static struct {
    struct display *by_player[SERVER_MAX_PLAYERS];
    ARRAY(struct display *) all;
    size_t wanted_squares; // By all of them, at the last tick.
    double next_update;
    bool told_limit;
} displays;

static const struct stored_route *route_of(const struct display *display) {
    const struct stored_route *route = display->trip.serial ? route_find(display->trip.route) : NULL;
    return route && route->serial == display->trip.serial ? route : NULL;
}

static bool has_left(const struct display *display) {
    return server_player_with_id(display->who.id).serial != display->who.serial;
}

static void forget_zones(struct display *display) {
    display->zone_count = display->doomed_count = display->undrawn = 0;
    display->outdated = true;
}

static struct display *display_for(struct server_player who) {
    struct display *display = displays.by_player[who.id];
    if (!display) {
        display = calloc(1, sizeof *display);
        if (!display || !array_try_push(&displays.all, display)) {
            free(display);
            return NULL;
        }
        displays.by_player[who.id] = display;
        display->credit_time = -INFINITY;
    } else if (has_left(display)) {
        forget_zones(display);
    }
    display->who = who;
    return display;
}

bool display_show(int player, int route_id, struct route_style style) {
    const struct stored_route *route = route_find(route_id);
    struct server_player who = server_player_with_id(player);
    struct server_view view;
    if (!route || !server_player_view(who, &view) || (view.npc && !followers.setup.show_to_npcs))
        return false;
    struct display *display = display_for(who);
    if (!display)
        return false;
    struct trip *trip = &display->trip;
    *trip = (struct trip){route_id, route->serial, style, .turn_mark = -1};
    struct route_progress progress = route_follow(
        route, &trip->cursor, v3_finite(view.position) ? view.position : route->points.items->position);
    trip->remaining = progress.remaining;
    trip->closest = progress.away;
    display->outdated = true;
    return true;
}

int display_route(int player) {
    const struct display *display =
        player >= 0 && player < SERVER_MAX_PLAYERS ? displays.by_player[player] : NULL;
    return display && !has_left(display) && route_of(display) ? display->trip.route : NO_ROUTE;
}

bool display_hide(int player) {
    if (display_route(player) == NO_ROUTE)
        return false;
    displays.by_player[player]->trip.serial = 0;
    return true;
}

// Follows the player, and calls at most one callback. Runs scripts.
static void update(struct display *display) {
    const struct stored_route *route = route_of(display);
    struct server_view view;
    if (!route || !server_player_view(display->who, &view) || !v3_finite(view.position))
        return;
    struct trip *trip = &display->trip;
    struct route_progress progress = route_follow(route, &trip->cursor, view.position);
    double mark = floor(progress.turn_distance / TURN_MARK);
    bool advanced = progress.turn != trip->turn || mark != trip->turn_mark;
    trip->turn = progress.turn;
    trip->turn_mark = mark;
    trip->remaining = progress.remaining;
    trip->closest = min_of(trip->closest, progress.away);
    trip->astray &= progress.away >= trip->closest + RETURNED_AWAY;

    struct server_script *script = server_script_find(route->script);
    cell args[] = {display->who.id, trip->route, cell_from_float((float)progress.remaining), progress.turn,
                   cell_from_float((float)progress.turn_distance)};
    if (!trip->arrived && progress.remaining <= ARRIVAL_REMAINING && progress.away <= ARRIVAL_AWAY) {
        trip->arrived = true;
        server_call_public(script, "A3D_OnRouteArrived", args, 2, NULL);
    } else if (!trip->astray && progress.away > trip->closest + ASTRAY_AWAY) {
        trip->astray = true;
        args[2] = cell_from_float((float)progress.away);
        server_call_public(script, "A3D_OnRouteLeft", args, 3, NULL);
    } else if (!trip->astray && advanced) {
        server_call_public(script, "A3D_OnRouteAdvanced", args, COUNT_OF(args), NULL);
    }
}

static bool look_alike(const struct zone *a, const struct zone *b) {
    return a->square.slot == b->square.slot && a->square.side == b->square.side && a->colour == b->colour &&
           fabsf(a->square.x - b->square.x) <= SAME_CENTRE && fabsf(a->square.y - b->square.y) <= SAME_CENTRE;
}

// Makes these squares the display's. Zones that are drawn already stay if they match one, and are doomed if
// not.
static void replace_zones(struct display *display, const struct route_square *squares, size_t count) {
    struct zone fresh[ROUTE_SQUARES_LIMIT];
    for (size_t i = 0; i < count; i++)
        fresh[i] = (struct zone){squares[i], display->trip.style.colour, SERVER_NO_GANG_ZONE};
    for (size_t i = 0, match = 0; i < display->zone_count; i++) {
        const struct zone *old = &display->zones[i];
        while (match < count && fresh[match].square.slot < old->square.slot)
            match++;
        if (old->id == SERVER_NO_GANG_ZONE)
            continue;
        if (match < count && look_alike(old, &fresh[match]))
            fresh[match] = *old;
        else
            display->doomed[display->doomed_count++] = *old;
    }
    memcpy(display->zones, fresh, count * sizeof *fresh);
    display->zone_count = display->undrawn = count;
}

// While all together want too many, each gets an equal share. That is a power of two, so that it seldom
// changes.
static size_t allowed_squares(const struct display *display) {
    size_t share = ROUTE_SQUARES_LIMIT;
    while (displays.wanted_squares > SHOWN_SQUARES_LIMIT && share * displays.all.count > SHOWN_SQUARES_LIMIT)
        share /= 2;
    return share < display->trip.style.squares ? share : display->trip.style.squares;
}

static void lay_out(struct display *display) {
    const struct stored_route *route = route_of(display);
    const struct trip *trip = &display->trip;
    int64_t last = route ? route_last_slot(trip->remaining, trip->style.width) : -1;
    size_t most = allowed_squares(display);
    if (!display->outdated && last == display->last_slot && most == display->most)
        return;
    struct route_square squares[ROUTE_SQUARES_LIMIT];
    replace_zones(display, squares,
                  route ? route_lay_squares(route, last, trip->style.width, most, squares) : 0);
    display->outdated = false;
    display->last_slot = last;
    display->most = most;
}

static struct server_rectangle area_of(struct route_square square) {
    float half = square.side / 2;
    return (struct server_rectangle){square.x - half, square.y - half, square.x + half, square.y + half};
}

// The undrawn zone that is nearest to the player, or NULL.
static struct zone *next_to_draw(struct display *display) {
    while (display->undrawn > 0 && display->zones[display->undrawn - 1].id != SERVER_NO_GANG_ZONE)
        display->undrawn--;
    return display->undrawn > 0 && !display->refused ? &display->zones[display->undrawn - 1] : NULL;
}

// Runs scripts.
static void draw(struct display *display, double now) {
    display->credit = min_of(display->credit + (now - display->credit_time) * STEADY_RPCS, BURST_RPCS);
    display->credit_time = now;
    // With no script the server's natives cannot be called.
    while ((display->doomed_count > 0 || next_to_draw(display)) && display->credit >= 1 &&
           server_script_at(0)) {
        struct player *player = has_left(display) ? NULL : player_find(display->who.id);
        if (!player || !player_has_room(player, 1))
            return;
        if (display->doomed_count > 0) {
            struct zone zone = display->doomed[--display->doomed_count];
            server_gang_zone_destroy(display->who.id, zone.id, area_of(zone.square));
        } else {
            struct zone *zone = next_to_draw(display);
            zone->id = server_gang_zone_show(display->who.id, area_of(zone->square), zone->colour);
            display->refused = zone->id == SERVER_NO_GANG_ZONE;
            if (display->refused)
                return;
        }
        display->credit--;
        player_spend_shared(player, 1, followers.setup.now());
    }
}

static void count_wanted_squares(void) {
    displays.wanted_squares = 0;
    ARRAY_EACH (display, &displays.all)
        displays.wanted_squares += route_of(*display) ? (*display)->trip.style.squares : 0;
    if (displays.wanted_squares <= SHOWN_SQUARES_LIMIT || displays.told_limit)
        return;
    displays.told_limit = true;
    server_log(SERVER_LOG_WARNING,
               "the routes that are shown ask for more than %d squares in all, so each gets fewer",
               SHOWN_SQUARES_LIMIT);
}

// Scripts only add to the list, and those that they add wait for the next tick.
double displays_tick(void) {
    if (displays.all.count == 0)
        return 0;
    double now = followers.setup.now(), in_scripts = 0;
    if (now >= displays.next_update) {
        displays.next_update = max_of(displays.next_update + UPDATE_SECONDS, now + UPDATE_SECONDS / 2);
        for (size_t i = 0, count = displays.all.count; i < count; i++) {
            displays.all.items[i]->refused = false;
            update(displays.all.items[i]);
        }
        in_scripts = followers.setup.now() - now;
    }
    count_wanted_squares();
    for (size_t i = displays.all.count; i-- > 0;) {
        struct display *display = displays.all.items[i];
        if (!has_left(display)) {
            lay_out(display);
            draw(display, now);
        }
        // One that is hidden and shown by turns must not get new credit each time.
        if (has_left(display) || (!route_of(display) && display->zone_count + display->doomed_count == 0 &&
                                  display->credit == BURST_RPCS)) {
            displays.by_player[display->who.id] = NULL;
            array_swap_remove(&displays.all, i);
            free(display);
        }
    }
    return in_scripts;
}

void displays_reset(void) {
    ARRAY_EACH (display, &displays.all)
        forget_zones(*display);
}

void displays_stop(void) {
    ARRAY_EACH (display, &displays.all)
        free(*display);
    array_free(&displays.all);
    memset(&displays, 0, sizeof displays);
}
