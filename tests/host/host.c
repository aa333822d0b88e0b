// The life of a stand-in server: start-up, ticks, restarts and shutdown.
#include "tests/host/internal.h"

#include "tests/support/bench.h"
#include "tests/support/scratch.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define TICK_SECONDS 0.005

enum { EXIT_SKIPPED = 77, FIRST_PORT = 7777 };

enum component_slot {
    SUPPORTED_VERSION = 6,
    LOAD = 10,
    INIT,
    READY,
    ABOUT_TO_FREE,
    PROVIDE_CONFIGURATION,
    FREE,
    RESET,
};

struct host *current;
static int depth;
static ARRAY(struct host *) hosts;

void give_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("# stand-in host: ");
    vprintf(format, arguments);
    va_end(arguments);
    printf("\n");
    fflush(stdout);
    _exit(EXIT_FAILURE);
}

// Relative paths are meant from where the process started, not from the folder of whichever host ran last.
static char first_folder[PATH_MAX];

__attribute__((constructor)) static void note_first_folder(void) {
    if (!getcwd(first_folder, sizeof first_folder))
        give_up("the working folder has no path: %s", strerror(errno));
}

char *find_program(const char *given, const char *variable) {
    const char *path = given ? given : getenv(variable);
    if (!path) {
        printf("# skipped: %s is not set\n", variable);
        fflush(stdout);
        _exit(EXIT_SKIPPED);
    }
    char *absolute;
    if (asprintf(&absolute, "%s%s%s", path[0] == '/' ? "" : first_folder, path[0] == '/' ? "" : "/", path) <
        0)
        out_of_memory();
    return absolute;
}

static void make_current(struct host *host) {
    if (host != current && chdir(host->folder) != 0)
        give_up("%s: %s", host->folder, strerror(errno));
    current = host;
}

struct host *enter(struct host *host) {
    struct host *outer = depth++ > 0 ? current : NULL;
    make_current(host);
    return outer;
}

void leave(struct host *outer) {
    depth--;
    if (outer)
        make_current(outer);
}

struct host *running_host(void) {
    return depth > 0 ? current : NULL;
}

struct host *capi_host(void) {
    if (current->capi_freed || (!current->ready && current->last_script_id == 0))
        give_up("the component called $CAPI %s", current->capi_freed ? "after it was freed" : "too early");
    return current;
}

static void link_daemon(const struct host *host) {
    const char *given = host->options.daemon_program;
    if (given ? !given[0] : !getenv("A3DD"))
        return;
    char *program = find_program(given, "A3DD"), link[PATH_MAX];
    snprintf(link, sizeof link, "%s/a3dd", host->folder);
    if (symlink(program, link) != 0 && errno != EEXIST)
        give_up("%s: %s", link, strerror(errno));
    free(program);
}

struct host *host_create(const struct host_options *options) {
    static int created;
    char name[32];
    snprintf(name, sizeof name, "server-%d", created);

    struct host *host = allocate(1, sizeof *host);
    array_push(&hosts, host);
    host->options = *options;
    host->folder = strdup(scratch_path(options->folder ? options->folder : name));
    mkdir(host->folder, 0700);
    link_daemon(host);
    interface_create(host);
    if (options->streamer)
        streamer_load(host);

    host_set_int(host, "max_players", 1000);
    host_set_int(host, "network.port", FIRST_PORT + created++);
    host_set_int(host, "network.acks_limit", 3000);
    host_set_string(host, "artwork.models_path", "models");
    if (options->daemon)
        host_set_string(host, "3dandreas.daemon", host_daemon_address(options->daemon));
    if (options->space)
        host_set_string(host, "3dandreas.space", options->space);
    if (options->database)
        host_set_string(host, "3dandreas.database", options->database);
    return host;
}

const char *host_folder(const struct host *host) {
    return host->folder;
}

// The loader knows a library by its path and its file, so a copy gets variables of its own.
static void *open_private_copy(const struct host *host) {
    static int copies;
    char *original = find_program(host->options.component, "A3D_COMPONENT"), path[PATH_MAX];
    snprintf(path, sizeof path, "%s/a3d-%d.so", scratch_folder(), copies++);
    int from = open(original, O_RDONLY | O_CLOEXEC),
        to = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0700);
    ssize_t copied = -1;
    while (from >= 0 && to >= 0 && (copied = sendfile(to, from, NULL, 1 << 30)) > 0) {
    }
    if (copied < 0)
        give_up("copying %s: %s", original, strerror(errno));
    close(from);
    close(to);
    free(original);

    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        give_up("%s", dlerror());
    return library;
}

static void become_ready(struct host *host) {
    if (!host->ready) {
        host->ready = true;
        INVOKE(host->component, READY, void)(host->component);
    }
}

void host_start(struct host *host) {
    if (host->options.large_object_pool) {
        host_set_bool(host, "artwork.enable", true);
        host_set_bool(host, "network.allow_037_clients", false);
    }
    if (host->phase != HOST_CREATED)
        give_up("a host starts only once");
    void *(*entry_point)(void) = host->options.entry_point;
    if (!entry_point)
        entry_point = dlsym(open_private_copy(host), "ComponentEntryPoint");
    if (!entry_point)
        give_up("the component has no entry point");

    struct host *outer = enter(host);
    struct instance *component = host->component = entry_point(), *uid = component + SECOND_BASE_WORD;
    if (INVOKE(component, SUPPORTED_VERSION, int)(component) != 1 || INVOKE(uid, 0, uint64_t)(uid) == 0)
        give_up("the server would refuse this component");
    host->phase = HOST_RUNNING;
    INVOKE(component, PROVIDE_CONFIGURATION, void, void *, void *, bool)(component, NULL, NULL, false);
    INVOKE(component, LOAD, void, void *)(component, host->core);
    INVOKE(component, INIT, void, void *)(component, interface_component_list());
    if (!host->options.scripts_before_ready)
        become_ready(host);
    host->last_tick = host_now(host);
    leave(outer);
}

static void clear_world(struct host *host) {
    objects_clear(host);
    entities_clear(host, VEHICLE);
    entities_clear(host, ACTOR);
}

void host_restart_gamemode(struct host *host) {
    struct host *outer = enter(host);
    if (host->gamemode)
        host_unload_script(host->gamemode);
    if (!host->options.objects_reset_last)
        clear_world(host);
    INVOKE(host->component, RESET, void)(host->component);
    if (host->options.objects_reset_last)
        clear_world(host);
    leave(outer);
}

static void announce_free(struct host *host, struct instance *leaving) {
    INVOKE(host->component, ABOUT_TO_FREE, void, void *)(host->component, leaving);
}

static void free_pawn(struct host *host) {
    scripts_unload_all(host);
    host->pawn_freed = true;
}

void host_stop(struct host *host) {
    if (host->phase != HOST_RUNNING)
        return;
    struct host *outer = enter(host);
    entities_clear(host, PLAYER);
    if (!host->options.pawn_freed_last) {
        announce_free(host, interface_pawn());
        free_pawn(host);
    }
    announce_free(host, host->object_pool.words);
    clear_world(host);
    host->capi_freed = true;
    announce_free(host, host->component);
    INVOKE(host->component, FREE, void)(host->component);
    if (host->tick_dispatcher.handler || (!host->pawn_freed && host->script_dispatcher.handler))
        give_up("the component left a handler behind");
    if (!host->pawn_freed)
        free_pawn(host);
    host->phase = HOST_STOPPED;
    leave(outer);
}

void host_crash(struct host *host) {
    host_cut_connections(host);
    host->phase = HOST_STOPPED;
}

void host_destroy(struct host *host) {
    host_stop(host);
    scripts_free(host);
    settings_free(host);
    sockets_forget(host);
    clear_world(host);
    entities_clear(host, PLAYER);
    ARRAY_EACH (object, &host->dynamic_objects)
        free(*object);
    ARRAY_EACH (model, &host->custom_models)
        free(model->dff);
    array_free(&host->dynamic_objects);
    array_free(&host->custom_models);
    array_free(&host->all_entities);
    array_free(&host->model_infos);
    array_free(&host->advancing);
    array_free(&host->event_handlers);
    array_free(&host->rpcs);
    array_free(&host->log);
    for (size_t i = 0; i < hosts.count; i++)
        if (hosts.items[i] == host)
            array_swap_remove(&hosts, i);
    if (current == host)
        current = NULL;
    free(host->folder);
    free(host);
}

static void tick_component(struct host *host, double elapsed) {
    struct instance *handler = host->tick_dispatcher.handler;
    if (!handler)
        return;
    double wall = system_now(), processor = bench_thread_time();
    INVOKE(handler, 0, void, int64_t, int64_t)
    (handler, (int64_t)(elapsed * 1e6), (int64_t)(host->last_tick * 1e9));
    host->timing.cpu_seconds += bench_thread_time() - processor;
    host->timing.longest_tick = max_of(host->timing.longest_tick, system_now() - wall);
    host->timing.ticks++;
}

void host_tick(struct host *host) {
    if (host->phase != HOST_RUNNING)
        give_up("a host that is not running cannot tick");
    struct host *outer = enter(host);
    become_ready(host);
    double now = host_now(host), elapsed = now - host->last_tick;
    host->last_tick = now;
    objects_advance(host, elapsed);
    streamer_advance(host, elapsed);
    entities_advance(host, elapsed);
    if (host->tick_callback)
        host->tick_callback(host, host->tick_context);
    tick_component(host, elapsed);
    leave(outer);
}

double host_now(const struct host *host) {
    return host->options.manual_clock ? host->manual_time : system_now();
}

void host_tick_after(struct host *host, double seconds) {
    host->manual_time += seconds;
    host_tick(host);
}

void host_tick_all(void) {
    static double due;
    double now = system_now();
    due = max_of(due + TICK_SECONDS, now);
    system_sleep(due - now);
    for (size_t i = 0; i < hosts.count; i++)
        if (hosts.items[i]->phase == HOST_RUNNING && !hosts.items[i]->paused)
            host_tick(hosts.items[i]);
}

void host_run(double seconds) {
    for (double end = system_now() + seconds; system_now() < end;)
        host_tick_all();
}

void host_pause(struct host *host, bool paused) {
    host->paused = paused;
}

void host_on_tick(struct host *host, void (*callback)(struct host *host, void *context), void *context) {
    host->tick_callback = callback;
    host->tick_context = context;
}

struct host_timing *host_timing(struct host *host) {
    return &host->timing;
}

const char *host_log(const struct host *host) {
    return host->log.count ? host->log.items : "";
}

int host_count_log_lines(const struct host *host, const char *part) {
    int count = 0;
    for (const char *rest = host_log(host); *rest && (rest = strstr(rest, part)); count++)
        rest = strchr(rest, '\n') + 1;
    return count;
}
