#include "daemon/reload.h"

#include "daemon/space/renewal.h"
#include "daemon/system/process.h"
#include "map/bake/files.h"

struct reloading {
    struct task task;
    struct reloader *reloader;
    reload_askers askers;
    char *database, *models, *cache; // Copies, since the settings may change meanwhile.
    struct error refusal;
    struct assets *assets;
    struct assets_report report;
};

static void load(struct task *task) {
    struct reloading *run = (struct reloading *)task;
    if (!*run->refusal.text)
        run->assets = assets_load((struct asset_paths){run->database, run->models, run->cache}, &run->report);
}

// A fault that the daemon already runs with is no reason to refuse.
static bool is_fit(const struct reloading *run, const struct reload_report *news, struct error *error) {
    const struct assets_report *report = &run->report;
    if (!report->has_map && (news->new_map || !report->map.missing))
        return fail(error, "%s", report->map_error.text);
    if (news->new_map && report->map.fell_back)
        return fail(error, "%s", report->map.warning.text);
    size_t faults = report->model_warnings.count;
    if (faults > 0 && (news->new_models || !run->assets->models_checksum))
        return fail(error, "%s%s", report->model_warnings.items[0],
                    faults > 1 ? " (the daemon's log has more)" : "");
    return !news->new_map || spaces_fit_map(run->reloader->spaces, run->assets->map, error);
}

static struct reload_report judge(struct reloading *run) {
    const struct assets *old = run->reloader->spaces->assets, *fresh = run->assets;
    if (fresh) {
        struct reload_report news = {"", map_info(fresh->map)->checksum != map_info(old->map)->checksum,
                                     fresh->models_checksum != old->models_checksum,
                                     map_info(fresh->map)->placement_count, (uint32_t)fresh->model_count};
        if (is_fit(run, &news, &run->refusal))
            return news;
        for (size_t i = 1; i < run->report.model_warnings.count; i++)
            log_warning("%s", run->report.model_warnings.items[i]);
    }
    log_error("keeping the old map and models: %s", run->refusal.text);
    return (struct reload_report){run->refusal.text, .placements = map_info(old->map)->placement_count,
                                  (uint32_t)old->model_count};
}

static void tell_outcome(const struct reloading *run, const struct reload_report *news, bool changed) {
    ARRAY_EACH (asker, &run->askers) {
        struct connection *connection = request_connection(&asker->request);
        if (asker->waits)
            request_reply(&asker->request, news);
        else if (connection && !(changed && peer_of(connection)->shard))
            connection_notify(connection, METHOD_RELOADED, news);
    }
    ARRAY_EACH (connection, &run->reloader->spaces->network->connections)
        if (changed && peer_of(*connection)->shard)
            connection_notify(*connection, METHOD_RELOADED, news);
}

static void take(struct reloading *run) {
    struct reload_report news = judge(run);
    bool changed = news.new_map || news.new_models;
    tell_outcome(run, &news, changed);
    if (changed) {
        assets_report_log(&run->report, run->assets, run->models);
        log_info("reloaded %s", !news.new_models ? "the map"
                                : news.new_map   ? "the map and the models"
                                                 : "the models");
        spaces_renew(run->reloader->spaces, assets_hold(run->assets));
    } else if (!*news.refusal) {
        log_info("the map and the models have not changed");
    }
    process_notify("READY=1");
}

static void destroy(void *context) {
    struct reloading *run = context;
    assets_release(run->assets);
    assets_report_free(&run->report);
    array_free(&run->askers);
    free(run->database);
    free(run->models);
    free(run->cache);
    free(run);
}

static void finish(struct task *task) {
    struct reloading *run = (struct reloading *)task;
    struct reloader *reloader = run->reloader;
    reloader->running = NULL;
    if (reloader->spaces->network->stopping) {
        array_free(&reloader->next);
        destroy(run);
        return;
    }
    take(run);
    pool_discard(reloader->spaces->pool, destroy, run);
    if (reloader->wanted)
        reload_start(reloader);
}

void reload_start(struct reloader *reloader) {
    // The one that runs may have read the files before they changed.
    reloader->wanted = reloader->running;
    if (reloader->running || reloader->spaces->network->stopping)
        return;
    process_notify("RELOADING=1");
    struct reloading *run = reloader->running = allocate(1, sizeof *run);
    *run = (struct reloading){{load, finish, TASK_LONG}, reloader, reloader->next};
    reloader->next = (reload_askers){0};
    struct error error;
    if (!reloader->read_settings(reloader->context, &error))
        run->refusal = error;
    const struct settings *settings = reloader->spaces->settings;
    run->database = text_format("%s", settings->database);
    run->models = text_format("%s", settings->models);
    run->cache = text_format("%s", settings->cache);
    pool_submit(reloader->spaces->pool, &run->task);
}

void reload_serve(struct reloader *reloader, const struct request *request) {
    const struct connection *connection = request->connection;
    bool waits = ((const struct reload_request *)request->params)->wait;
    if (!role_includes(connection->local_role, ROLE_ADMIN) &&
        !(connection->token && role_includes(connection->token->role, ROLE_ADMIN) &&
          connection->token->every_space)) {
        request_refuse(request, FAILURE_DENIED,
                       "a reload touches every space, so it needs a socket or a token that grants the role "
                       "admin in all of them");
    } else if (!reloader->read_settings) {
        request_refuse(request, FAILURE_NOT_FOUND, "this daemon has no files to reload");
    } else if (reloader->next.count >= RELOAD_ASKERS_LIMIT) {
        request_refuse(request, FAILURE_LIMIT, "%d requests already wait for a reload", RELOAD_ASKERS_LIMIT);
    } else {
        log_info("%s (%s) asks for a reload", connection->name.text, connection->origin);
        array_push(&reloader->next, (struct reload_asker){*request, waits});
        if (!waits)
            request_reply(request, &(struct reload_report){""});
        reload_start(reloader);
    }
}
