// joints.
#include "client-debug/joints.h"

#include "client-debug/columns.h"
#include "client-debug/commands.h"
#include "client-debug/json.h"
#include "client-debug/session.h"
#include "world/joint_report.h"

static void add_row(void *columns, const struct joint_report *report) {
    columns_add(columns, "%s", name_joint(&report->joint).text);
    columns_add(columns, "%s", *report->shard ? report->shard : "-");
    columns_add(columns, "%s", report->a);
    columns_add(columns, "%s", report->b);
    columns_add(columns, "%s", show_vector(report->point).text);
    columns_add(columns, "%s", show_joint_position(report).text);
    columns_add(columns, "%.1f mm", report->gap * 1000);
    columns_add(columns, "%s", show_joint_force(report).text);
    columns_add(columns, "%s", show_joint_settings(&report->joint).text);
    columns_end_row(columns);
}

static int run_joints(const struct invocation *invocation) {
    struct client *client = session_enter(invocation, ROLE_OBSERVER);
    uint64_t body = invocation->words.count ? session_find_body(client, invocation->words.items[0]) : 0;
    if (invocation->json) {
        byte_buffer out = json_begin('[');
        joints_visit(client, body, joints_add_json, &out);
        json_end(&out);
    } else {
        struct columns columns = {0};
        columns_heading(&columns, "JOINT\tSHARD\tA\tB\tAT\tPOSITION\tGAP\tFORCE\tSETTINGS");
        joints_visit(client, body, add_row, &columns);
        columns_print(&columns);
    }
    client_close(client);
    return EXIT_CODE_DONE;
}

const struct command_spec joints_command = {
    "joints",
    "[BODY]",
    "Lists the joints of a body, or all, with their positions, gaps and loads.",
    0,
    1,
    run_joints,
    .more = BODY_HELP};
