#include "daemon/daemon.h"

#include "common/system.h"
#include "daemon/greeting.h"
#include "daemon/space/frames.h"
#include "daemon/space/shard.h"
#include "http/server.h"

#include <string.h>

void daemon_start(struct daemon *daemon, uv_loop_t *loop) {
    struct space_set *spaces = &daemon->spaces;
    daemon->network = (struct network){loop, &daemon->settings, &dispatch_callbacks, &daemon->dispatcher};
    network_open(&daemon->network);
    daemon->dispatcher.spaces = daemon->dispatcher.reloader.spaces = spaces;
    spaces->network = &daemon->network;
    spaces->settings = &daemon->settings;
    spaces->pool = pool_create(loop, daemon->settings.threads, LONG_TASK_SECONDS);
    spaces->frame_parts = frame_parts_create();
    spaces->started = system_now();
}

void daemon_run(struct daemon *daemon) {
    uv_run(daemon->network.loop, UV_RUN_DEFAULT);
    pool_close(daemon->spaces.pool);
    frame_parts_destroy(daemon->spaces.frame_parts);
    array_free(&daemon->spaces.open);
    query_run_free(&daemon->dispatcher.query);
    route_scratch_free(&daemon->dispatcher.routes);
    network_close(&daemon->network);
    uv_run(daemon->network.loop, UV_RUN_DEFAULT);
}

void daemon_stop(struct daemon *daemon) {
    if (daemon->network.stopping)
        return;
    daemon->network.stopping = true;
    if (daemon->spaces.assets)
        router_abandon(daemon->spaces.assets->router);
    listeners_close(&daemon->listeners);
    if (daemon->metrics)
        http_close(daemon->metrics);
    ARRAY_EACH (connection, &daemon->network.connections)
        connection_dismiss(*connection, FAILURE_STOPPING, "the daemon is stopping");
    while (daemon->spaces.open.count > 0)
        shard_remove_all(daemon->spaces.open.items[0]);
}

void daemon_reload(struct daemon *daemon, struct settings *fresh) {
    ARRAY_EACH (connection, &daemon->network.connections)
        greeting_review(peer_of(*connection), fresh);
    struct settings old = daemon->settings;
    daemon->settings.tokens = fresh->tokens;
    daemon->settings.limits = fresh->limits;
    daemon->settings.log_level = fresh->log_level;
    memcpy(daemon->settings.database, fresh->database, sizeof fresh->database);
    memcpy(daemon->settings.models, fresh->models, sizeof fresh->models);
    memcpy(daemon->settings.cache, fresh->cache, sizeof fresh->cache);
    fresh->tokens = old.tokens;
    settings_free(fresh);
}
