// status, spaces, shards and top.
#include "client-debug/columns.h"
#include "client-debug/commands.h"
#include "client-debug/commands/players.h"
#include "client-debug/json.h"
#include "client-debug/session.h"

#include "common/system.h"
#include "common/table.h"

#include <inttypes.h>
#include <string.h>
#include <uv.h>

struct status_poll {
    struct client *client;
    uint64_t only; // The id of the space of --space, or 0.
    struct daemon_status status;
};

static void poll_again(struct status_poll *poll) {
    session_call(poll->client, METHOD_STATUS, NULL, &poll->status);
    if (!poll->only)
        return;
    const struct space_status *kept = NULL;
    ARRAY_EACH (space, &poll->status.spaces)
        if (space->id == poll->only)
            kept = space;
    poll->status.spaces.items = kept;
    poll->status.spaces.count = kept != NULL;
}

static struct status_poll poll_start(const struct invocation *invocation) {
    struct status_poll poll = {session_connect(invocation, ROLE_OBSERVER)};
    if (*session_space(invocation)) {
        struct space_status space;
        session_call(poll.client, METHOD_WATCH, &(struct watch_request){session_space(invocation)}, &space);
        poll.only = space.id;
    }
    poll_again(&poll);
    return poll;
}

static struct phrase show_age(double seconds) {
    struct phrase phrase;
    int64_t whole = (int64_t)clamp(seconds, 0, 1e12);
    snprintf(phrase.text, sizeof phrase.text, "%" PRId64 ":%02d:%02d", whole / 3600, (int)(whole / 60 % 60),
             (int)(whole % 60));
    return phrase;
}

static void print_troubles(const struct daemon_status *status) {
    struct columns columns = {0};
    ARRAY_EACH (space, &status->spaces) {
        struct error trouble = show_space_trouble(space);
        if (*trouble.text)
            columns_pair(&columns, "warning", "space %s (#%" PRIu64 ") %s", space->name, space->id,
                         trouble.text);
    }
    columns_print(&columns);
}

static void print_status(const struct daemon_status *status) {
    size_t shards = 0, bodies = 0, awake = 0;
    const struct space_status *largest = NULL;
    ARRAY_EACH (space, &status->spaces) {
        if (space->memory_limit && (!largest || space->memory > largest->memory))
            largest = space;
        shards += space->shards.count;
        bodies += space->bodies;
        awake += space->awake;
    }
    struct columns columns = {0};
    columns_pair(&columns, "daemon", "a3dd %s, up %s", status->release, show_age(status->uptime).text);
    columns_pair(&columns, "using", "%.1f s of processor time, %.1f MB", status->cpu_time,
                 (double)status->memory / 1e6);
    if (status->map_checksum)
        columns_pair(&columns, "map", "%s, %u placements, checksum %016" PRIx64,
                     *status->map_path ? status->map_path : "in memory", status->placements,
                     status->map_checksum);
    else
        columns_pair(&columns, "map", "none");
    columns_pair(&columns, "rate", "%g steps a second", status->rate);
    columns_pair(&columns, "spaces", "%zu", status->spaces.count);
    if (largest)
        columns_pair(&columns, "largest", "%s, with %s", largest->name, show_space_memory(largest).text);
    columns_pair(&columns, "shards", "%zu", shards);
    columns_pair(&columns, "bodies", "%zu, of which %zu awake", bodies, awake);
    columns_pair(&columns, "connections", "%u", status->connections);
    columns_print(&columns);
    print_troubles(status);
}

static int run_status(const struct invocation *invocation) {
    struct status_poll poll = poll_start(invocation);
    if (invocation->json)
        json_print_record(daemon_status_schema(), &poll.status);
    else
        print_status(&poll.status);
    client_close(poll.client);
    return EXIT_CODE_DONE;
}

static void add_space(struct columns *columns, const struct space_status *space) {
    columns_add(columns, "#%" PRIu64, space->id);
    columns_add(columns, "%s", space->name);
    columns_add(columns, "%s%s", choice_label(space_state_choice(), space->state),
                space->recording ? ", recording" : "");
    columns_add(columns, "%u", space->bodies);
    columns_add(columns, "%u", space->awake);
}

static int run_spaces(const struct invocation *invocation) {
    struct status_poll poll = poll_start(invocation);
    if (invocation->json) {
        byte_buffer out = json_begin('[');
        ARRAY_EACH (space, &poll.status.spaces)
            json_record(&out, NULL, space_status_schema(), space);
        json_end(&out);
    } else {
        struct columns columns = {0};
        columns_heading(&columns, "ID\tSPACE\tSTATE\tBODIES\tAWAKE\tSHARDS\tSTEP\tACCESS");
        ARRAY_EACH (space, &poll.status.spaces) {
            add_space(&columns, space);
            columns_add(&columns, "%zu", space->shards.count);
            columns_add(&columns, "%" PRIu64, space->step);
            columns_add(&columns, "%s", space->shared ? "shared" : "private");
            columns_end_row(&columns);
        }
        columns_print(&columns);
    }
    client_close(poll.client);
    return EXIT_CODE_DONE;
}

static void add_shard(struct columns *columns, const struct shard_status *shard) {
    columns_add(columns, "%s", shard->name);
    columns_add(columns, "%s", shard->space);
    columns_add(columns, "%s", shard->connected ? shard->origin : "away");
    columns_add(columns, "%s", show_age(shard->age).text);
    columns_add(columns, "%u", shard->bodies);
    columns_add(columns, "%u", shard->entities);
    columns_add(columns, "%" PRIu64, shard->refusals);
    columns_end_row(columns);
}

static int run_shards(const struct invocation *invocation) {
    struct status_poll poll = poll_start(invocation);
    if (invocation->json) {
        byte_buffer out = json_begin('[');
        ARRAY_EACH (space, &poll.status.spaces)
            ARRAY_EACH (shard, &space->shards)
                json_record(&out, NULL, shard_status_schema(), shard);
        json_end(&out);
    } else {
        struct columns columns = {0};
        columns_heading(&columns, "SHARD\tSPACE\tFROM\tUP\tBODIES\tENTITIES\tREFUSED");
        ARRAY_EACH (space, &poll.status.spaces)
            ARRAY_EACH (shard, &space->shards)
                add_shard(&columns, shard);
        columns_print(&columns);
    }
    client_close(poll.client);
    return EXIT_CODE_DONE;
}

// The counters of one poll, to take rates from at the next.
struct counters {
    uint64_t step;
    double busy;
};

struct last_poll {
    double uptime, cpu_time;
    struct table by_space;
    ARRAY(struct counters) spaces;
};

struct rates {
    double steps, step_time, load;
};

static void remember(struct last_poll *last, const struct daemon_status *status) {
    last->uptime = status->uptime;
    last->cpu_time = status->cpu_time;
    last->spaces.count = 0;
    table_clear(&last->by_space);
    ARRAY_EACH (space, &status->spaces) {
        table_set(&last->by_space, space->id, (uint32_t)last->spaces.count);
        array_push(&last->spaces, (struct counters){space->step, space->busy});
    }
}

static struct rates rates_of(const struct last_poll *last, const struct space_status *space, double seconds) {
    uint32_t index = table_get(&last->by_space, space->id);
    struct counters before = index == TABLE_ABSENT ? (struct counters){0} : last->spaces.items[index];
    double steps = (double)(space->step - before.step), busy = space->busy - before.busy;
    return (struct rates){steps / seconds, steps > 0 ? busy / steps : 0, busy / seconds};
}

static void print_top_json(const struct last_poll *last, const struct daemon_status *status, double seconds) {
    byte_buffer out = json_begin('{');
    json_number(&out, "uptime", status->uptime);
    json_number(&out, "load", (status->cpu_time - last->cpu_time) / seconds);
    json_number(&out, "memory", (double)status->memory);
    json_open(&out, "spaces", '[');
    ARRAY_EACH (space, &status->spaces) {
        struct rates rates = rates_of(last, space, seconds);
        json_open(&out, NULL, '{');
        json_number(&out, "steps_per_second", rates.steps);
        json_number(&out, "step_time", rates.step_time);
        json_number(&out, "load", rates.load);
        json_fields(&out, space_status_schema(), space);
        json_close(&out, '}');
    }
    json_close(&out, ']');
    json_end(&out);
}

static void add_shard_traffic(struct columns *columns, const struct shard_status *shard) {
    columns_add(columns, "%s%s", shard->name, shard->connected ? "" : " (away)");
    columns_add(columns, "%s", shard->space);
    columns_add(columns, "%u of %u", shard->budget.updates, shard->budget.updates_limit);
    columns_add(columns, "%u of %u", shard->budget.rpcs, shard->budget.rpcs_limit);
    columns_add(columns, "%u", shard->budget.waiting);
    columns_add(columns, "%u bodies, %u events, %" PRIu64 " bytes", shard->waiting_bodies,
                shard->waiting_events, shard->waiting_bytes);
    columns_end_row(columns);
}

static void print_top(const struct last_poll *last, const struct daemon_status *status, double seconds) {
    printf("a3dd, up %s: %.1f%% of a core, %.1f MB, %u connections\n\n", show_age(status->uptime).text,
           100 * (status->cpu_time - last->cpu_time) / seconds, (double)status->memory / 1e6,
           status->connections);
    struct columns spaces = {0}, shards = {0};
    columns_heading(&spaces,
                    "ID\tSPACE\tSTATE\tBODIES\tAWAKE\tSTEPS/S\tSTEP TIME\tLOAD\tDROPPED\tQUEUED\tMEMORY");
    columns_heading(&shards, "SHARD\tSPACE\tUPDATES/S\tRPCS/S\tHELD\tQUEUED");
    ARRAY_EACH (space, &status->spaces) {
        struct rates rates = rates_of(last, space, seconds);
        add_space(&spaces, space);
        columns_add(&spaces, "%.0f", rates.steps);
        columns_add(&spaces, "%.3f ms", rates.step_time * 1000);
        columns_add(&spaces, "%.1f%%", rates.load * 100);
        columns_add(&spaces, "%" PRIu64, space->dropped_steps);
        columns_add(&spaces, "%u", space->waiting_commands);
        columns_add(&spaces, "%s", show_space_memory(space).text);
        columns_end_row(&spaces);
        ARRAY_EACH (shard, &space->shards)
            add_shard_traffic(&shards, shard);
    }
    columns_print(&spaces);
    print_troubles(status);
    putchar('\n');
    columns_print(&shards);
    putchar('\n');
    fflush(stdout);
}

static int run_top(const struct invocation *invocation) {
    double interval = option_number(invocation, "interval", 1, 0.05, 3600);
    int32_t count = option_integer(invocation, "count", INT32_MAX, 1, INT32_MAX);
    bool redraws = count > 1 && !invocation->json && getenv("TERM") && uv_guess_handle(1) == UV_TTY;
    struct player_choice player = parse_player(option_text(invocation, "player"));
    bool of_players = player.id >= 0 || option_text(invocation, "players");
    struct status_poll poll = poll_start(invocation);
    struct last_poll last = {0};
    for (; count > 0 && !interrupted() && !ferror(stdout); count--) {
        if (!of_players) // Their questions have ended the life of the status.
            remember(&last, &poll.status);
        for (double end = system_now() + interval; system_now() < end && !interrupted();)
            session_poll(poll.client, clamp(end - system_now(), 0, 0.1));
        poll_again(&poll);
        if (redraws)
            fputs("\x1b[H\x1b[J", stdout);
        if (of_players)
            print_players(invocation, poll.client, &player);
        else
            (invocation->json ? print_top_json : print_top)(&last, &poll.status,
                                                            poll.status.uptime - last.uptime);
    }
    table_free(&last.by_space);
    array_free(&last.spaces);
    client_close(poll.client);
    return EXIT_CODE_DONE;
}

const struct command_spec status_command = {"status", "", "Says whether the daemon is up, and what it holds.",
                                            .run = run_status};
const struct command_spec spaces_command = {"spaces", "", "Lists the simulations.", .run = run_spaces};
const struct command_spec shards_command = {"shards", "", "Lists the game servers.", .run = run_shards};

static const struct option_spec top_options[] = {
    {"interval", "SECONDS", "the time between reports (default: 1)"},
    {"count", "N", "stop after this many reports"},
    {"players", NULL, "show each player's objects and budget of RPCs instead"},
    {"player", "[SHARD/]ID", "the same for one player, with a list of their objects"},
    {0},
};

const struct command_spec top_command = {
    "top", "", "Shows step time, awake bodies, updates against the budget, and queues, live.", .run = run_top,
    .options = top_options};
