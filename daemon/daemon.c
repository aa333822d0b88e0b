#include "daemon/daemon.h"

#include "common/system.h"
#include "daemon/net/dispatch.h"
#include "daemon/net/greeting.h"
#include "daemon/net/listener.h"
#include "daemon/space/frames.h"
#include "daemon/space/pool.h"
#include "daemon/space/shard.h"

void daemon_start(struct daemon *daemon) {
    daemon->started = system_now();
    daemon->pool = pool_create(daemon->loop, daemon->settings.threads);
    daemon->frame_parts = frame_parts_create();
    uv_idle_init(daemon->loop, &daemon->turns);
    daemon->turns.data = daemon;
    dispatch_add_handlers(daemon);
    daemon_retain(daemon);
}

void daemon_stop(struct daemon *daemon) {
    if (daemon->stopping)
        return;
    daemon->stopping = true;
    listeners_close(daemon);
    ARRAY_EACH (connection, &daemon->connections)
        connection_dismiss(*connection, FAILURE_STOPPING, "the daemon is stopping");
    while (daemon->spaces.count > 0)
        shard_remove(daemon->spaces.items[0]->shards.items[0]);
    daemon_release(daemon);
}

void daemon_retain(struct daemon *daemon) {
    daemon->holds++;
}

void daemon_release(struct daemon *daemon) {
    if (--daemon->holds > 0)
        return;
    if (daemon->hooks.stopping)
        daemon->hooks.stopping(daemon->hooks.context);
    pool_close(daemon->pool);
    frame_parts_destroy(daemon->frame_parts);
    uv_close((uv_handle_t *)&daemon->turns, NULL);
    array_free(&daemon->spaces);
    array_free(&daemon->connections);
}

void daemon_reload(struct daemon *daemon, struct settings *fresh) {
    ARRAY_EACH (connection, &daemon->connections)
        greeting_review(*connection, fresh);
    struct settings old = daemon->settings;
    daemon->settings.tokens = fresh->tokens;
    daemon->settings.limits = fresh->limits;
    daemon->settings.log_level = fresh->log_level;
    fresh->tokens = old.tokens;
    settings_free(fresh);
}
