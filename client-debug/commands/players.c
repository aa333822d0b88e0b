#include "client-debug/commands/players.h"

#include "client-debug/columns.h"
#include "client-debug/json.h"
#include "common/text.h"

#include <inttypes.h>
#include <string.h>

struct player_choice parse_player(const char *text) {
    struct player_choice choice = {.id = -1};
    if (!text)
        return choice;
    const char *slash = strrchr(text, '/');
    snprintf(choice.shard.text, sizeof choice.shard.text, "%.*s", slash ? (int)(slash - text) : 0, text);
    choice.id = parse_integer("a player's id", slash ? slash + 1 : text, 0, INT32_MAX);
    return choice;
}

struct players_report {
    bool is_json;
    byte_buffer json;
    struct columns players, objects;
    size_t count;
};

static void add_player_json(byte_buffer *out, const char *shard, const struct viewer_state *player,
                            const struct viewer_report *report) {
    json_open(out, NULL, '{');
    json_text(out, "shard", shard);
    json_fields(out, viewer_state_schema(), player);
    json_open(out, "shown", '[');
    ARRAY_EACH (object, &report->shown)
        json_record(out, NULL, shown_object_schema(), object);
    json_close(out, ']');
    json_close(out, '}');
}

static void add_player_row(struct columns *columns, const char *shard, const struct viewer_state *player) {
    columns_add(columns, "%s/%u", shard, player->player);
    columns_add(columns, "%u of %u", player->objects, player->capacity);
    columns_add(columns, "%u of %u", player->rpcs, player->ceiling);
    columns_add(columns, "%u", player->shared_rpcs);
    if (player->ceiling < player->full_ceiling)
        columns_add(columns, "%s, cut from %u", choice_label(link_state_choice(), player->link),
                    player->full_ceiling);
    else
        columns_add(columns, "%s", choice_label(link_state_choice(), player->link));
    columns_add(columns, "%s", show_vector(player->position).text);
    columns_add(columns, "%s", show_layer(player->world).text);
    columns_add(columns, "%s", show_layer(player->interior).text);
    columns_end_row(columns);
}

struct near_object {
    double distance;
    const struct shown_object *object;
};

static int compare_distances(const void *left, const void *right) {
    const struct near_object *a = left, *b = right;
    return (a->distance > b->distance) - (a->distance < b->distance);
}

static void add_object_rows(struct columns *columns, const char *shard, const struct viewer_state *player,
                            const struct viewer_report *report) {
    struct near_object *sorted = allocate(report->shown.count, sizeof *sorted);
    for (size_t i = 0; i < report->shown.count; i++)
        sorted[i] = (struct near_object){v3_distance(report->shown.items[i].start, player->position),
                                         &report->shown.items[i]};
    qsort(sorted, report->shown.count, sizeof *sorted, compare_distances);
    for (size_t i = 0; i < report->shown.count; i++) {
        const struct shown_object *object = sorted[i].object;
        columns_add(columns, "%s/%u", shard, player->player);
        columns_add(columns, "%016" PRIx64, object->handle);
        columns_add(columns, "%.1f m", sorted[i].distance);
        columns_add(columns, "%s", show_vector(object->start).text);
        if (object->duration > 0)
            columns_add(columns, "to %s in %.2f s", show_vector(object->position).text, object->duration);
        else
            columns_add(columns, "-");
        columns_add(columns, "%.2f s", object->behind);
        columns_end_row(columns);
    }
    free(sorted);
}

static void add_shard(struct players_report *out, struct client *client, uint32_t identity, const char *shard,
                      int32_t id) {
    struct viewer_report report;
    session_call(client, METHOD_VIEWERS, &(struct viewer_question){identity, id}, &report);
    ARRAY_EACH (player, &report.viewers) {
        if (id >= 0 && player->player != (uint32_t)id)
            continue;
        out->count++;
        if (out->is_json) {
            add_player_json(&out->json, shard, player, &report);
        } else {
            add_player_row(&out->players, shard, player);
            add_object_rows(&out->objects, shard, player, &report);
        }
    }
}

void print_players(const struct invocation *invocation, struct client *client,
                   const struct player_choice *choice) {
    // The next call ends the life of the status.
    struct {
        uint32_t identity;
        struct phrase name;
    } shards[SPACE_SHARDS_LIMIT];
    size_t count = 0;
    struct space_status space;
    session_call(client, METHOD_WATCH, &(struct watch_request){session_space(invocation)}, &space);
    ARRAY_EACH (shard, &space.shards) {
        if (*choice->shard.text && strcmp(shard->name, choice->shard.text) != 0)
            continue;
        shards[count].identity = shard->identity;
        text_copy(shards[count].name.text, sizeof shards[count].name.text, shard->name);
        count++;
    }

    struct players_report report = {invocation->json};
    if (report.is_json) {
        report.json = json_begin('[');
    } else {
        columns_heading(&report.players, "PLAYER\tOBJECTS\tRPCS/S\tSHARED\tLINK\tPOSITION\tWORLD\tINTERIOR");
        if (choice->id >= 0)
            columns_heading(&report.objects, "\nPLAYER\tBODY\tAWAY\tSEEN AT\tMOVING\tHELD FOR");
    }
    for (size_t i = 0; i < count; i++)
        add_shard(&report, client, shards[i].identity, shards[i].name.text, choice->id);
    if (report.count == 0 && choice->id >= 0)
        remark("no such player is in the space now; --players lists them");
    if (report.is_json) {
        json_end(&report.json);
        return;
    }
    columns_print(&report.players);
    columns_print(&report.objects);
    putchar('\n');
    fflush(stdout);
}
