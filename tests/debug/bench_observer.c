// What an observer costs the daemon, and how quickly the viewer serves a large scene.
//
// The page is stood in for by its requests: updates at 30 a second, and contacts and one body at 4.
#include "tests/debug/square.h"
#include "tests/map/fixtures.h"
#include "tests/support/bench.h"
#include "tests/support/scratch.h"

#include <arpa/inet.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROUNDS = 17, PAGE_RATE = 30, PANEL_EVERY = 8, TILE_SAMPLES = 49 };

#define WINDOW_SECONDS 1.0

struct page {
    pid_t viewer;
    unsigned port;
    char secret[64], handle[17];
    double epoch, version;
    ARRAY(char) answer;
};

static void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "bench_observer: %s\n", what);
        exit(1);
    }
}

// Gives the start of its output.
static pid_t start_viewer(const struct square *square, char line[128]) {
    const char *program = getenv("A3DCTL");
    int ends[2];
    require(program && pipe(ends) == 0, "A3DCTL is not set");
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        dup2(ends[1], STDOUT_FILENO);
        execl(program, program, "--daemon", host_daemon_address(square->daemon), "view", (char *)NULL);
        _exit(127);
    }
    close(ends[1]);
    memset(line, 0, 128);
    require(read(ends[0], line, 127) > 0, "a3dctl did not start");
    close(ends[0]);
    return child;
}

static void end_child(pid_t child) {
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
}

// Leaves the response in `answer`, and gives the seconds that it took.
PRINTF_LIKE(2, 3) static double get(struct page *page, const char *format, ...) {
    char path[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    double began = system_now();
    int peer = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {AF_INET, htons(page->port), {htonl(INADDR_LOOPBACK)}};
    require(connect(peer, (struct sockaddr *)&address, sizeof address) == 0, "the viewer is gone");
    dprintf(peer, "GET /%s%s HTTP/1.0\r\nHost: localhost\r\n\r\n", page->secret, path);
    page->answer.count = 0;
    for (ssize_t size = 1; size > 0; page->answer.count += size > 0 ? (size_t)size : 0) {
        array_reserve(&page->answer, page->answer.count + 65537);
        size = read(peer, page->answer.items + page->answer.count, 65536);
    }
    close(peer);
    page->answer.items[page->answer.count] = 0;
    require(strncmp(page->answer.items, "HTTP/1.1 200", 12) == 0, page->answer.items);
    return system_now() - began;
}

static const char *after(const struct page *page, const char *key) {
    const char *found = memmem(page->answer.items, page->answer.count, key, strlen(key));
    return found ? found + strlen(key) : "";
}

static double update(struct page *page) {
    double seconds = get(page, "update?epoch=%.0f&since=%.0f", page->epoch, page->version);
    page->epoch = strtod(after(page, "\"epoch\":"), NULL);
    page->version = strtod(after(page, "\"version\":"), NULL);
    if (!page->handle[0])
        snprintf(page->handle, sizeof page->handle, "%s", after(page, "\"handle\":\""));
    return seconds;
}

static struct page open_page(const struct square *square) {
    struct page page = {0};
    char line[128];
    page.viewer = start_viewer(square, line);
    char *rest;
    page.port = (unsigned)strtoul(line + strlen("http://127.0.0.1:"), &rest, 10);
    snprintf(page.secret, sizeof page.secret, "%.33s", rest + 1);
    return page;
}

// In a process of its own, so that its waiting does not change how often the servers tick.
static pid_t browse(struct page *page, vec3 centre) {
    pid_t child = fork();
    if (child != 0)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int frame = 0;; frame++, system_sleep(1.0 / PAGE_RATE)) {
        update(page);
        if (frame % PANEL_EVERY == 0 && page->handle[0]) {
            get(page, "contacts?x=%g&y=%g&z=%g&radius=60&world=-1&interior=-1", centre.x, centre.y, centre.z);
            get(page, "body?body=%s", page->handle);
        }
    }
}

// The daemon's share of a core, once what came before has settled.
static double measure_load(struct square *square, double kicks) {
    square_run(square, 0.3, kicks);
    pid_t daemon = host_daemon_pid(square->daemon);
    double began = system_now(), used = bench_process_time(daemon);
    square_run(square, WINDOW_SECONDS, kicks);
    return (bench_process_time(daemon) - used) / (system_now() - began);
}

// Each observed window is compared with the mean of the bare ones around it.
static void measure_overhead(const char *map, vec3 centre) {
    const double kicks = 150;
    struct square *square = square_open(map, centre, 1000);
    square_run(square, 6, kicks);
    double bare[ROUNDS + 1] = {measure_load(square, kicks)}, viewed[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        struct page page = open_page(square);
        pid_t browser = browse(&page, centre);
        double load = measure_load(square, kicks);
        require(waitpid(browser, NULL, WNOHANG) == 0, "the stand-in page failed");
        end_child(browser);
        end_child(page.viewer);
        bare[round + 1] = measure_load(square, kicks);
        viewed[round] = 100 * (2 * load / (bare[round] + bare[round + 1]) - 1);
    }
    double median = bench_percentile(viewed, ROUNDS, 0.5);
    bench_row("daemon CPU added by an open viewer (2 shards, 1,000 bodies)", median, "%", BENCH_AT_MOST, 10,
              "median of %d rounds, quartiles %.1f and %.1f; alone it uses %.1f%% of a core", ROUNDS,
              viewed[ROUNDS / 4], viewed[3 * ROUNDS / 4], 100 * bench_percentile(bare, ROUNDS + 1, 0.5));
    square_close(square);
}

static void measure_serving(const char *map, vec3 centre) {
    struct square *square = square_open(map, centre, 5000);
    square_run(square, 1, 0);
    struct page page = open_page(square);
    double updates[2 * PAGE_RATE], poses[2 * PAGE_RATE], tiles[TILE_SAMPLES], bytes = 0;
    for (int frame = -PAGE_RATE; frame < (int)COUNT_OF(updates); frame++) {
        square_run(square, 1.0 / PAGE_RATE, 3000);
        updates[frame < 0 ? 0 : frame] = update(&page);
        poses[frame < 0 ? 0 : frame] = strtod(after(&page, "\"poses\":"), NULL);
    }
    bench_row("viewer: serving one update of 5,000 bodies",
              1000 * bench_percentile(updates, COUNT_OF(updates), 0.5), "ms", BENCH_NO_GOAL, 0,
              "median of %zu, with a median of %.0f poses", COUNT_OF(updates),
              bench_percentile(poses, COUNT_OF(poses), 0.5));
    for (int i = 0; i < TILE_SAMPLES; i++) {
        tiles[i] =
            get(&page, "tile?x=%d&y=%d&size=128&world=-1&interior=-1", (i % 7 - 3) * 128, (i / 7 - 3) * 128);
        bytes += (double)page.answer.count;
    }
    bench_row("viewer: serving one tile of the San-Andreas-sized map",
              1000 * bench_percentile(tiles, TILE_SAMPLES, 0.5), "ms", BENCH_NO_GOAL, 0,
              "median of the %d around the camera, which hold %.0f triangles", TILE_SAMPLES, bytes / 48);
    end_child(page.viewer);
    array_free(&page.answer);
    square_close(square);
}

// The square stands on a deck above the town, so that its bodies meet the same ground in every run.
int main(void) {
    vec3 centre = {0, 0, synthetic_height(0, 0) + 80};
    struct map_builder *builder = synthetic_builder((struct synthetic){1, 1});
    fixture_add_grid(builder, -1000, 40, 5, 0);
    fixture_place(builder, -1000, centre, quat_identity());
    struct map *map = fixture_bake(builder);
    const char *path = scratch_write("town.a3dmap", map_image(map), map_info(map)->size);
    map_close(map);
    measure_overhead(path, centre);
    measure_serving(path, centre);
    scratch_remove();
    return 0;
}
