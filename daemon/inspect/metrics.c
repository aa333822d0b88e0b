// The daemon's figures in Prometheus's text format. A scrape shows the spaces that its token may enter.
#include "daemon/inspect/inspect.h"
#include "daemon/inspect/status.h"
#include "http/server.h"

#include "common/text.h"

#include <inttypes.h>

// A number in a record. Counters are those whose name ends in "_total".
struct metric {
    const char *name, *help;
    enum value_type type;
    size_t offset;
};

#define AT(record, type, member) VALUE_##type, offsetof(struct record, member)

static const struct metric daemon_metrics[] = {
    {"uptime_seconds", "Time since the daemon started.", AT(daemon_status, f64, uptime)},
    {"cpu_seconds_total", "Processor time of all threads.", AT(daemon_status, f64, cpu_time)},
    {"resident_bytes", "Resident memory, the map included.", AT(daemon_status, u64, memory)},
    {"connections", "Open connections.", AT(daemon_status, u32, connections)},
};

static const struct metric traffic_metrics[] = {
    {"accepted_connections_total", "Connections accepted.", AT(traffic, u64, connections)},
    {"denials_total", "Peers and messages that lacked the right.", AT(traffic, u64, denials)},
    {"malformed_messages_total", "Messages that could not be decoded.", AT(traffic, u64, malformed)},
    {"messages_total", "Messages received.", AT(traffic, u64, messages)},
    {"received_bytes_total", "Bytes received.", AT(traffic, u64, bytes_received)},
    {"sent_bytes_total", "Bytes sent.", AT(traffic, u64, bytes_sent)},
};

static const struct metric space_metrics[] = {
    {"space_state", "0 running, 1 idle, 2 paused, 3 frozen, 4 stalled.", AT(space_status, choice, state)},
    {"space_steps_total", "The number of the latest step.", AT(space_status, u64, step)},
    {"space_dropped_steps_total", "Steps given up while behind.", AT(space_status, u64, dropped_steps)},
    {"space_busy_seconds_total", "Time spent on steps.", AT(space_status, f64, busy)},
    {"space_last_step_seconds", "Time that the latest step took.", AT(space_status, f64, last_step)},
    {"space_step_age_seconds", "Time that the step in hand has taken so far.",
     AT(space_status, f64, step_age)},
    {"space_memory_bytes", "Its memory, by the daemon's estimate.", AT(space_status, u64, memory)},
    {"space_memory_limit_bytes", "The bound on that.", AT(space_status, u64, memory_limit)},
    {"space_bodies", "Bodies of every kind.", AT(space_status, u32, bodies)},
    {"space_joints", "Joints, those that wait for a body too.", AT(space_status, u32, joints)},
    {"space_awake_bodies", "Bodies that are awake.", AT(space_status, u32, awake)},
    {"space_waiting_commands", "Commands for the next step.", AT(space_status, u32, waiting_commands)},
};

static const struct metric shard_metrics[] = {
    {"shard_connected", "0 during the grace period.", AT(shard_status, bool, connected)},
    {"shard_bodies", "Bodies that it owns.", AT(shard_status, u32, bodies)},
    {"shard_entities", "Its players, vehicles and actors.", AT(shard_status, u32, entities)},
    {"shard_commands_total", "Commands that it sent.", AT(shard_status, u64, commands)},
    {"shard_refusals_total", "Commands that were refused.", AT(shard_status, u64, refusals)},
    {"shard_updates", "Object updates in the last second.", AT(shard_status, u32, budget.updates)},
    {"shard_updates_limit", "Its budget of updates a second.", AT(shard_status, u32, budget.updates_limit)},
    {"shard_held_moves", "Moves that its budget holds back.", AT(shard_status, u32, budget.waiting)},
    {"shard_waiting_bodies", "Changed bodies that wait for it.", AT(shard_status, u32, waiting_bodies)},
    {"shard_waiting_events", "Events that wait for it.", AT(shard_status, u32, waiting_events)},
    {"shard_waiting_bytes", "Output that it has not read.", AT(shard_status, u64, waiting_bytes)},
};

static void put_heading(byte_buffer *out, const struct metric *metric) {
    buffer_print(out, "# HELP a3d_%s %s\n# TYPE a3d_%s %s\n", metric->name, metric->help, metric->name,
                 strstr(metric->name, "_total") ? "counter" : "gauge");
}

static void put_label(byte_buffer *out, const char *name, const char *value) {
    char shown[4 * NAME_BYTES_LIMIT + 1];
    buffer_print(out, "%s=\"", name);
    for (const char *c = text_escape(shown, sizeof shown, value); *c; c++)
        buffer_print(out, "%s%c", *c == '"' || *c == '\\' ? "\\" : "", *c);
    buffer_print(out, "\",");
}

// Names need not be unique, so the ids are labels too.
static void put_sample(byte_buffer *out, const struct metric *metric, const void *record,
                       const struct space_status *space, const struct shard_status *shard) {
    buffer_print(out, "a3d_%s%s", metric->name, space ? "{" : "");
    if (shard) {
        put_label(out, "shard", shard->name);
        buffer_print(out, "identity=\"%08" PRIx32 "\",", shard->identity);
    }
    if (space) {
        put_label(out, "space", space->name);
        buffer_print(out, "space_id=\"%" PRIu64 "\"}", space->id);
    }
    buffer_print(out, " %.15g\n", number_load(metric->type, (const char *)record + metric->offset));
}

static void put_totals(byte_buffer *out, const struct metric *metrics, size_t count, const void *record) {
    for (size_t i = 0; i < count; i++) {
        put_heading(out, &metrics[i]);
        put_sample(out, &metrics[i], record, NULL, NULL);
    }
}

static void put_metrics(byte_buffer *out, const struct traffic *traffic, const struct daemon_status *status) {
    put_totals(out, daemon_metrics, COUNT_OF(daemon_metrics), status);
    put_totals(out, traffic_metrics, COUNT_OF(traffic_metrics), traffic);
    for (size_t i = 0; i < COUNT_OF(space_metrics); i++) {
        put_heading(out, &space_metrics[i]);
        ARRAY_EACH (space, &status->spaces)
            put_sample(out, &space_metrics[i], space, space, NULL);
    }
    for (size_t i = 0; i < COUNT_OF(shard_metrics); i++) {
        put_heading(out, &shard_metrics[i]);
        ARRAY_EACH (space, &status->spaces)
            ARRAY_EACH (shard, &space->shards)
                put_sample(out, &shard_metrics[i], shard, space, shard);
    }
}

static void serve(void *context, const struct http_request *request, struct http_response *response) {
    static const char scheme[] = "Bearer ";
    struct space_set *spaces = context;
    const struct access_token *token = NULL;
    if (strncasecmp(request->authorization, scheme, strlen(scheme)) == 0)
        token = settings_find_token(spaces->settings, request->authorization + strlen(scheme));
    if (!token) {
        spaces->network->traffic.denials++;
        response->headers = "WWW-Authenticate: Bearer\r\n";
        http_refuse(response, 401, "send one of the daemon's tokens, as `Authorization: Bearer TOKEN`");
    } else if (request->post || strcmp(request->path, "/metrics") != 0) {
        http_refuse(response, 404, "only GET /metrics is served");
    } else {
        struct status_report report;
        status_report_make(&report, spaces, NULL, token);
        response->type = "text/plain; version=0.0.4; charset=utf-8";
        put_metrics(&response->body, &spaces->network->traffic, &report.status);
        status_report_free(&report);
    }
}

struct http_server *metrics_listen(struct space_set *spaces, struct error *error) {
    struct address address;
    struct http_server *server = NULL;
    if (address_parse(&address, spaces->settings->metrics, error)) {
        if (address.kind != ADDRESS_TCP)
            error_set(error, "give an address of the form tcp:HOST:PORT");
        else if (spaces->settings->tokens.count == 0)
            error_set(error, "a TCP listener needs a token; add one to `tokens`");
        else
            server = http_listen(spaces->network->loop, &address, serve, spaces, error);
    }
    if (server)
        log_info("serving metrics on %s, port %u", address.place, (unsigned)http_port(server));
    else
        error_set(error, "metrics: %s", error->text);
    return server;
}
