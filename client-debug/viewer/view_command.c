// view: serves the page on loopback, to whoever has its address and to no other web page.
#include "client-debug/commands.h"
#include "client-debug/json.h"
#include "client-debug/viewer/assets.h"
#include "client-debug/viewer/live.h"
#include "client-debug/viewer/playback.h"

#include "common/system.h"

#include <signal.h>
#include <string.h>

enum { SECRET_BYTES = 16, SECRET_DIGITS = 2 * SECRET_BYTES, TICK_MILLISECONDS = 10 };

// The page loads nothing from elsewhere, runs no inline script, cannot be framed, and leaks no address.
#define SAFETY_HEADERS                                                                                   \
    "Content-Security-Policy: default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors " \
    "'none'\r\nReferrer-Policy: same-origin\r\nCross-Origin-Resource-Policy: same-origin\r\n"            \
    "Cross-Origin-Opener-Policy: same-origin\r\n"

struct site {
    struct viewer viewer;
    struct http_server *server;
    uv_timer_t timer;
    char secret[SECRET_DIGITS + 1];
};

static void serve_space(struct viewer *viewer, const char *query, struct http_response *response) {
    (void)response;
    if (viewer->live)
        live_choose_space(viewer, query_count(query, "number"));
}

static const struct {
    const char *name;
    endpoint *serve;
    bool post;
} endpoints[] = {
    {"update", serve_update},   {"tile", serve_tile},         {"placement", serve_placement},
    {"water", serve_water},     {"outline", serve_outline},   {"body", serve_body},
    {"pick", serve_pick},       {"meet", serve_meet},         {"contacts", serve_contacts},
    {"joints", serve_joints},   {"space", serve_space, true}, {"trail", serve_trail},
    {"players", serve_players}, {"walk", serve_walk},
};

// A name that somebody's DNS points at this machine is refused. Any port will do, for SSH tunnels.
static bool is_loopback_host(const char *host) {
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strncasecmp(host, names[i], strlen(names[i])) != 0)
            continue;
        const char *port = host + strlen(names[i]);
        return !*port || (*port == ':' && strspn(port + 1, "0123456789") == strlen(port + 1));
    }
    return false;
}

// A link on another page may open the viewer, since that page gets to see nothing of it.
static bool is_own_page(const struct http_request *request, bool opens_page) {
    static const char scheme[] = "http://";
    const char *origin = request->origin, *site = request->fetch_site;
    if (*origin &&
        (strncmp(origin, scheme, strlen(scheme)) != 0 || strcmp(origin + strlen(scheme), request->host) != 0))
        return false;
    return opens_page || !*site || strcmp(site, "same-origin") == 0 || strcmp(site, "none") == 0;
}

// What follows "/SECRET/" in the path, or NULL. The time that it takes tells nothing of the secret.
static const char *after_secret(const struct site *site, const char *path) {
    if (strlen(path) < SECRET_DIGITS + 2 || path[0] != '/' || path[SECRET_DIGITS + 1] != '/')
        return NULL;
    volatile unsigned difference = 0;
    for (size_t i = 0; i < SECRET_DIGITS; i++)
        difference |= (unsigned)(path[1 + i] ^ site->secret[i]);
    return difference ? NULL : path + SECRET_DIGITS + 2;
}

static void route(struct viewer *viewer, const char *name, const struct http_request *request,
                  struct http_response *response) {
    for (size_t i = 0; i < COUNT_OF(endpoints); i++)
        if (strcmp(name, endpoints[i].name) == 0 && request->post == endpoints[i].post) {
            // Each request names its step, so that every tab has a place of its own in a recording.
            if (viewer->playback)
                playback_seek(viewer, query_count(request->query, "position"));
            endpoints[i].serve(viewer, request->query, response);
            return;
        }
    for (const struct asset *asset = viewer_assets; asset->name; asset++)
        if (strcmp(*name ? name : "index.html", asset->name) == 0 && !request->post) {
            response->type = asset->type;
            buffer_append(&response->body, asset->data, asset->size);
            return;
        }
    http_refuse(response, 404, "There is no such page.");
}

static void serve(void *context, const struct http_request *request, struct http_response *response) {
    struct site *site = context;
    const char *name = after_secret(site, request->path);
    response->headers = SAFETY_HEADERS;
    if (!is_loopback_host(request->host) || !is_own_page(request, name && !*name))
        http_refuse(response, 403, "The viewer answers only its own page, on this machine.");
    else if (!name)
        http_refuse(response, 403, "Open the whole address that a3dctl view printed, with its last slash.");
    else
        route(&site->viewer, name, request, response);
}

static void tick(uv_timer_t *timer) {
    struct site *site = timer->data;
    if (interrupted()) {
        http_close(site->server);
        uv_close((uv_handle_t *)timer, NULL);
    } else if (site->viewer.live) {
        live_tick(&site->viewer);
    }
}

static void make_secret(struct site *site) {
    uint8_t bytes[SECRET_BYTES];
    if (!system_random(bytes, sizeof bytes))
        quit(EXIT_CODE_FAILED, "the system gives no random numbers for the viewer's secret");
    for (size_t i = 0; i < SECRET_BYTES; i++)
        snprintf(site->secret + 2 * i, 3, "%02x", bytes[i]);
}

static void print_address(const struct site *site, bool json) {
    char address[96];
    snprintf(address, sizeof address, "http://127.0.0.1:%u/%s/", (unsigned)http_port(site->server),
             site->secret);
    if (json) {
        byte_buffer out = json_begin('{');
        json_text(&out, "address", address);
        json_end(&out);
    } else {
        puts(address);
        fflush(stdout);
        if (uv_guess_handle(1) == UV_TTY)
            remark("open that address in a browser; Ctrl-C stops");
    }
}

static int run_view(const struct invocation *invocation) {
    struct address address = {ADDRESS_TCP, .place = "127.0.0.1",
                              .port = (uint16_t)option_integer(invocation, "port", 0, 0, UINT16_MAX)};
    snprintf(address.text, sizeof address.text, "port %u", (unsigned)address.port);
    struct site site = {.timer.data = &site};
    if (invocation->words.count)
        playback_start(&site.viewer, invocation->words.items[0], option_text(invocation, "map"));
    else if (option_text(invocation, "map"))
        quit(EXIT_CODE_USAGE, "--map goes with a recording; a daemon hands over its own");
    else
        live_start(&site.viewer, invocation);

#ifdef SIGPIPE
    signal(SIGPIPE, SIG_IGN);
#endif
    uv_loop_t *loop = uv_default_loop();
    struct error error;
    make_secret(&site);
    site.server = http_listen(loop, &address, serve, &site, &error);
    if (!site.server)
        quit(EXIT_CODE_FAILED, "%s", error.text);
    uv_timer_init(loop, &site.timer);
    uv_timer_start(&site.timer, tick, TICK_MILLISECONDS, TICK_MILLISECONDS);
    interrupted();
    print_address(&site, invocation->json);
    uv_run(loop, UV_RUN_DEFAULT);
    uv_loop_close(loop);

    (site.viewer.live ? live_stop : playback_stop)(&site.viewer);
    viewer_free(&site.viewer);
    return EXIT_CODE_DONE;
}

static const struct option_spec view_options[] = {
    {"port", "N", "the port on 127.0.0.1 (default: any that is free)"},
    {"map", "FILE", "the map that the recording was made on"},
    {0},
};

const struct command_spec view_command = {
    "view",
    "[RECORDING]",
    "Serves a 3D page of the daemon, or of a recording, and prints its address.",
    0,
    1,
    run_view,
    view_options,
    "The page changes nothing in the daemon, and needs no internet. Its address holds a secret."};
