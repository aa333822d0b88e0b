// reload.
#include "client-debug/commands.h"
#include "client-debug/json.h"
#include "client-debug/session.h"

// A world.db is baked before it is taken.
#define BAKE_SECONDS 120.0

static int run_reload(const struct invocation *invocation) {
    struct client *client = session_connect(invocation, ROLE_ADMIN);
    struct reload_report report;
    if (!option_text(invocation, "timeout"))
        client_set_timeout(client, BAKE_SECONDS);
    session_call(client, METHOD_RELOAD, &(struct reload_request){.wait = true}, &report);
    if (invocation->json)
        json_print_record(reload_report_schema(), &report);
    if (*report.refusal)
        quit(EXIT_CODE_FAILED, "the old map and models stay in force: %s", report.refusal);
    if (!invocation->json)
        printf("The map is %s, with %u placements.\nmodels.json is %s, with %u models.\n",
               report.new_map ? "new" : "as it was", (unsigned)report.placements,
               report.new_models ? "new" : "as it was", (unsigned)report.models);
    client_close(client);
    return EXIT_CODE_DONE;
}

const struct command_spec reload_command = {
    "reload", "", "Has the daemon read its map, models.json and settings again (admin).", .run = run_reload,
    .more = "Every body stays. If a file is bad, the old ones stay in force, and the cause is printed."};
