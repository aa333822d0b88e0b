#include "daemon/daemon.h"
#include "daemon/inspect/inspect.h"
#include "daemon/settings/flags.h"
#include "daemon/settings/keys.h"
#include "daemon/system/process.h"

#include <signal.h>

// From SIGTERM or SIGINT, the process ends within this time.
#define STOP_SECONDS 1.5

enum { EXIT_BAD_SETTING = 2, EXIT_CANNOT_LISTEN = 3 };

struct program {
    struct daemon daemon;
    struct flags flags;
    enum log_style log_style;
    uv_signal_t terminate, interrupt, hang_up;
    uv_timer_t watchdog;
    size_t stalled; // Spaces, as the service manager was last told.
};

// A private daemon runs on without a map that it cannot use, because its server would have no physics.
static bool load_world(struct program *program, struct error *error) {
    const struct settings *settings = &program->daemon.settings;
    struct asset_paths paths = {settings->database, settings->models, settings->cache,
                                .no_cache = program->flags.action == ACTION_CHECK};
    struct assets_report report;
    struct assets *assets = assets_load(paths, &report);
    space_set_use(&program->daemon.spaces, assets);
    bool usable = report.has_map || report.map.missing || program->flags.parent;
    if (!usable)
        *error = report.map_error;
    else if (!report.has_map)
        log_line(report.map.missing ? LOG_LEVEL_WARNING : LOG_LEVEL_ERROR, "running with no map: %s",
                 report.map_error.text);
    if (usable)
        assets_report_log(&report, assets, settings->models);
    assets_report_free(&report);
    return usable;
}

static void on_stop_signal(uv_signal_t *signal, int number) {
    (void)number;
    struct program *program = signal->data;
    if (program->daemon.network.stopping)
        return;
    log_info("stopping");
    process_notify("STOPPING=1");
    daemon_stop(&program->daemon);
}

static void warn_of_fixed_keys(const struct settings *running, const struct settings *fresh) {
    for (const struct key *key = settings_keys; key->name; key++)
        if (!key_reloads(key) && key_differs(key, running, fresh))
            log_warning("the new value of %s needs a restart", key->name);
    if (settings_listeners_differ(running, fresh))
        log_warning("the new value of listen needs a restart");
}

static bool read_settings_again(void *context, struct error *error) {
    struct program *program = context;
    struct daemon *daemon = &program->daemon;
    struct settings fresh;
    if (!flags_load_settings(&program->flags, &fresh, error)) {
        log_error("keeping the old settings: %s", error->text);
        return false;
    }
    warn_of_fixed_keys(&daemon->settings, &fresh);
    daemon_reload(daemon, &fresh);
    log_configure(daemon->settings.log_level, program->log_style);
    if (!program->flags.parent)
        log_info("reloaded the limits and %zu tokens", daemon->settings.tokens.count);
    return true;
}

static void on_reload_signal(uv_signal_t *signal, int number) {
    (void)number;
    reload_start(&((struct program *)signal->data)->daemon.dispatcher.reloader);
}

// A stalled space harms no other, and a restart would harm them all. So only a lack of workers counts.
static void on_watchdog(uv_timer_t *timer) {
    struct program *program = timer->data;
    const struct space_set *spaces = &program->daemon.spaces;
    if (spaces->network->stopping)
        return;
    size_t stalled = 0;
    ARRAY_EACH (space, &spaces->open)
        stalled += stepper_work_age((*space)->stepper) > STALL_SECONDS;
    char status[96] = "STATUS=";
    if (stalled > 0)
        snprintf(status, sizeof status, "STATUS=%zu of %zu spaces are stalled in a long step", stalled,
                 spaces->open.count);
    if (stalled + program->stalled > 0)
        process_notify(status);
    program->stalled = stalled;
    if (pool_starved_seconds(spaces->pool) < STALL_SECONDS)
        process_notify("WATCHDOG=1");
    else
        log_error("spaces wait for a worker and get none, so the watchdog is not fed");
}

// Neither signals nor the watchdog keep the loop running.
static void watch_signal(struct program *program, uv_signal_t *signal, int number, uv_signal_cb callback) {
    uv_signal_init(program->daemon.network.loop, signal);
    signal->data = program;
    uv_signal_start(signal, callback, number);
    uv_unref((uv_handle_t *)signal);
    if (callback == on_stop_signal)
        process_bound_exit(number, STOP_SECONDS);
}

static void announce_readiness(struct program *program) {
    uint64_t milliseconds = (uint64_t)(process_watchdog_interval() * 1000 / 3);
    if (milliseconds > 0) {
        uv_timer_init(program->daemon.network.loop, &program->watchdog);
        program->watchdog.data = program;
        uv_timer_start(&program->watchdog, on_watchdog, 0, milliseconds);
        uv_unref((uv_handle_t *)&program->watchdog);
    }
    log_info("a3dd " A3D_VERSION " is ready");
    process_notify("READY=1");
}

// It listens first: a second daemon then fails before it has loaded a map, and peers queue meanwhile.
static int start(struct program *program, struct error *error) {
    struct daemon *daemon = &program->daemon;
    watch_signal(program, &program->terminate, SIGTERM, on_stop_signal);
    if (!program->flags.parent)
        watch_signal(program, &program->interrupt, SIGINT, on_stop_signal);
    else if (!process_follow_parent(program->flags.parent, error))
        return EXIT_BAD_SETTING;
    daemon->dispatcher.reloader.context = program;
    daemon->dispatcher.reloader.read_settings = read_settings_again;
    watch_signal(program, &program->hang_up, SIGHUP, on_reload_signal);
    if (!listeners_open(&daemon->listeners, &daemon->network, error))
        return EXIT_CANNOT_LISTEN;
    if (!load_world(program, error))
        return EXIT_BAD_SETTING;
    if (*daemon->settings.metrics) {
        daemon->metrics = metrics_listen(&daemon->spaces, error);
        if (!daemon->metrics)
            return EXIT_CANNOT_LISTEN;
    }
    announce_readiness(program);
    return EXIT_SUCCESS;
}

static void close_handle(uv_handle_t *handle, void *context) {
    (void)context;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

static int run(struct program *program) {
    struct daemon *daemon = &program->daemon;
    struct error error;
    uv_loop_t *loop = uv_default_loop();
    if (!loop) {
        log_error("cannot make an event loop; the process may be out of file descriptors");
        return EXIT_FAILURE;
    }
    daemon_start(daemon, loop);
    int status = start(program, &error);
    if (status != EXIT_SUCCESS) {
        log_error("%s", error.text);
        daemon_stop(daemon);
    }
    daemon_run(daemon);
    uv_walk(loop, close_handle, NULL);
    uv_run(loop, UV_RUN_DEFAULT);
    uv_loop_close(loop);
    return status;
}

static int check(struct program *program) {
    struct error error;
    if (!load_world(program, &error)) {
        log_error("database: %s", error.text);
        return EXIT_BAD_SETTING;
    }
    puts("the settings are good");
    return EXIT_SUCCESS;
}

static enum log_style choose_log_style(const struct flags *flags) {
    if (process_logs_to_journal() && !flags->parent)
        return LOG_STYLE_JOURNAL;
    return flags->parent || flags->action != ACTION_RUN ? LOG_STYLE_PLAIN : LOG_STYLE_TIMED;
}

int main(int count, char **words) {
    static struct program program;
    struct error error;
    if (!flags_parse(&program.flags, words + (count > 0), &error)) {
        log_error("%s", error.text);
        return EXIT_BAD_SETTING;
    }
    if (program.flags.action == ACTION_HELP) {
        flags_print_help();
        return EXIT_SUCCESS;
    }
    if (program.flags.action == ACTION_VERSION) {
        printf("a3dd " A3D_VERSION " (protocol %d)\n", PROTOCOL_VERSION);
        return EXIT_SUCCESS;
    }

    process_prepare();
    program.log_style = choose_log_style(&program.flags);
    log_configure(LOG_LEVEL_INFO, program.log_style);
    if (!flags_load_settings(&program.flags, &program.daemon.settings, &error)) {
        log_error("%s", error.text);
        return EXIT_BAD_SETTING;
    }
    log_configure(program.daemon.settings.log_level, program.log_style);
    int status = program.flags.action == ACTION_CHECK ? check(&program) : run(&program);

    assets_release(program.daemon.spaces.assets);
    settings_free(&program.daemon.settings);
    return status;
}
