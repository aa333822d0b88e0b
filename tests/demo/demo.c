// `./dev demo`: the real daemon and the real component, with stand-ins for two game servers that share
// one space.
#include "tests/demo/yard.h"
#include "tests/support/scratch.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define DEFAULT_SECONDS (3 * YARD_ROUND_SECONDS)

// Softer collisions are counted but not printed.
#define LOUD_SPEED 4.0

struct server {
    const char *name;
    struct yard_part part;
    size_t events_read;
};

static volatile sig_atomic_t interrupted;

static void interrupt(int signal) {
    (void)signal;
    interrupted = 1;
}

static const char *built(const char *folder, const char *name) {
    static char paths[3][4096];
    static size_t used;
    char *path = paths[used++ % COUNT_OF(paths)];
    snprintf(path, sizeof paths[0], "%s/%s", folder, name);
    return path;
}

// Prints the viewer's first line, which holds its address.
static pid_t start_viewer(const char *program, const char *address) {
    int ends[2];
    if (pipe(ends) != 0)
        return -1;
    pid_t viewer = fork();
    if (viewer == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        dup2(ends[1], STDOUT_FILENO);
        execl(program, program, "--daemon", address, "view", (char *)NULL);
        _exit(127);
    }
    close(ends[1]);
    char line[512];
    size_t length = 0;
    while (length < sizeof line && read(ends[0], line + length, 1) == 1 && line[length] != '\n')
        length++;
    if (length > 0)
        printf("Watch it in a browser: %.*s\n", (int)length, line);
    else
        puts("The viewer did not start.");
    return viewer;
}

static void start_server(struct server *server, const char *component, const struct host_daemon *daemon) {
    server->part.host = host_create(&(struct host_options){
        .daemon = daemon, .space = "yard", .component = component, .daemon_program = ""});
    host_set_string(server->part.host, "a3d.name", server->name);
    host_start(server->part.host);
    server->part.script = host_load_gamemode(server->part.host);
}

static void print_event(const struct server *server, const struct host_event *event, double start) {
    static const char *const things[] = {"the map", "body", "static", "player", "vehicle", "water", "actor"};
    const int32_t *args = event->args;
    char text[128] = "", id[16] = "";
    if (strcmp(event->name, "A3D_OnCollided") == 0 && host_float(args[6]) >= LOUD_SPEED) {
        if (args[1] != 0)
            snprintf(id, sizeof id, " %d", args[2]);
        snprintf(text, sizeof text, "body %d hit %s%s at %.1f m/s", args[0], things[args[1]], id,
                 host_float(args[6]));
    } else if (strcmp(event->name, "A3D_OnStopped") == 0) {
        snprintf(text, sizeof text, "body %d came to rest at %.2f, %.2f, %.2f", args[0], host_float(args[1]),
                 host_float(args[2]), host_float(args[3]));
    } else if (strncmp(event->name, "A3D_OnCharacter", strlen("A3D_OnCharacter")) == 0 &&
               strcmp(event->name, "A3D_OnCharacterStateChanged") != 0) {
        snprintf(text, sizeof text, "walker %d", args[0]);
    }
    if (text[0])
        printf("%6.2f s  %-5s  %-22s  %s\n", event->time - start, server->name, event->name, text);
}

static void play(struct server *servers, double seconds) {
    double start = system_now();
    struct yard_part *north = &servers[0].part, *south = &servers[1].part;
    yard_build(north);
    yard_populate(south);
    for (int rounds = 0; !interrupted && system_now() - start < seconds;) {
        if (system_now() - start >= rounds * YARD_ROUND_SECONDS) {
            printf("Round %d\n", ++rounds);
            yard_wreck(north);
            yard_hand_out(south);
        }
        yard_run(south, system_now() - start - (rounds - 1) * YARD_ROUND_SECONDS);
        host_tick_all();
        for (struct server *server = servers; server < servers + 2; server++)
            while (server->events_read < host_events(server->part.host)->count)
                print_event(server, &host_events(server->part.host)->items[server->events_read++], start);
    }
}

// False if the server never heard from the simulation.
static bool sum_up(const struct server *server) {
    int active = 0, updates = 0, resting = 0;
    double milliseconds = 0, worst = 0;
    CALL(server->part.script, "A3D_GetStats", &active, &updates, &milliseconds);
    for (int i = 0; i < server->part.count; i++) {
        int id = server->part.ids[i];
        const struct host_object *object =
            host_object(server->part.host, CALL(server->part.script, "A3D_GetObjectID", id));
        vec3 position = {0};
        if (!object || object->moving || CALL(server->part.script, "A3D_IsMoving", id) ||
            !CALL(server->part.script, "A3D_GetPosition", id, &position))
            continue;
        resting++;
        worst = max_of(worst, v3_distance(position, object->position));
    }
    int collisions = host_count_events(server->part.host, "A3D_OnCollided");
    printf("%s: shows %d objects, and made %d bodies that move; heard of %d collisions; sent players %d "
           "updates\n",
           server->name, host_count_objects(server->part.host), server->part.count, collisions, updates);
    if (resting > 0)
        printf("  %d of its bodies are at rest, with their objects at most %.2f mm from them\n", resting,
               worst * 1000);
    if (CALL(server->part.script, "A3D_IsConnected"))
        return true;
    fprintf(stderr, "%s lost the daemon. Its log:\n%s", server->name, host_log(server->part.host));
    return false;
}

static bool read_seconds(int count, char **arguments, double *seconds) {
    *seconds = DEFAULT_SECONDS;
    if (count == 0)
        return true;
    if (count != 2 || strcmp(arguments[0], "--seconds") != 0)
        return false;
    char *end;
    *seconds = strtod(arguments[1], &end);
    return *end == '\0' && *seconds > 0;
}

// The first argument is the build folder, as an absolute path.
int main(int argc, char **argv) {
    double seconds;
    if (argc < 2 || !read_seconds(argc - 2, argv + 2, &seconds)) {
        fputs("usage: ./dev demo [--seconds N], where N is above 0\n", stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    struct host_daemon *daemon = host_daemon_create(
        &(struct host_daemon_options){.program = built(argv[1], "daemon/a3dd"), .database = yard_bake()});
    struct server servers[] = {{"north"}, {"south"}};
    for (size_t i = 0; i < COUNT_OF(servers); i++)
        start_server(&servers[i], built(argv[1], "client-component/a3d.so"), daemon);

    printf("Two servers share one yard for %g s. North has a wrecking ball, a rope bridge over a pool and a "
           "swing door.\n"
           "South has balls, and a player who carries a crate and is chased by walkers.\n",
           seconds);
    pid_t viewer = start_viewer(built(argv[1], "client-debug/a3dctl"), host_daemon_address(daemon));
    printf("Or ask: build/a3dctl --daemon %s bodies\n\n", host_daemon_address(daemon));
    play(servers, seconds);

    putchar('\n');
    bool sound = true;
    for (size_t i = 0; i < COUNT_OF(servers); i++)
        sound &= sum_up(&servers[i]);
    if (viewer > 0 && kill(viewer, SIGTERM) == 0)
        waitpid(viewer, NULL, 0);
    for (size_t i = 0; i < COUNT_OF(servers); i++)
        host_destroy(servers[i].part.host);
    host_daemon_destroy(daemon);
    scratch_remove();
    return sound || interrupted ? 0 : 1;
}
