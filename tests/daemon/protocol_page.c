// Writes the reference at the end of docs/developing/protocol.md from the table of the protocol.
#include "common/array.h"
#include "protocol/schema.h"

#include <stdio.h>
#include <string.h>

#define MARK \
    "<!-- What follows is generated. After a change to the table, run: ./dev build asan protocol-page -->\n"

static const struct choice *(*const choices[])(void) = {
#define CHOICE(name, ...) name##_choice,
#define RECORD(...)
#define COMMAND(...)
#define REQUEST(...)
#define NOTICE(...)
#include "protocol/table.def"
};

static const struct schema *(*const records[])(void) = {
#define CHOICE(...)
#define RECORD(name, ...) name##_schema,
#define COMMAND(...)
#define REQUEST(...)
#define NOTICE(...)
#include "protocol/table.def"
};

static void write_link(FILE *page, const char *name) {
    fprintf(page, "[`%s`](#%s)", name, name);
}

static void write_limits(FILE *page) {
    fprintf(page,
            "\n## Limits\n\n"
            "This is version %d of the protocol. A message past one of these limits, or with a list that is "
            "longer than its\n"
            "record allows, is malformed. The daemon's own limits are in "
            "[daemon.md](../server/daemon.md#limits).\n\n"
            "| Of | At most |\n|---|---|\n"
            "| Bytes in a message | %d |\n| Values in a message, at all depths | %d |\n| Depth of nesting | "
            "%d |\n"
            "| Bytes in a `text` | %d |\n",
            PROTOCOL_VERSION, MESSAGE_BYTES_LIMIT, MESSAGE_VALUES_LIMIT, MESSAGE_DEPTH_LIMIT,
            TEXT_BYTES_LIMIT);
    fprintf(page,
            "\nA command is refused for a coordinate beyond ±%g m, a size outside %g to %g m, or a mass "
            "outside %g to %g kg.\n"
            "Speeds are cut to %g m/s, and spins to %g rad/s.\n",
            COORDINATE_LIMIT, SIZE_LOWEST, SIZE_LIMIT, MASS_LOWEST, MASS_LIMIT, SPEED_LIMIT, SPIN_LIMIT);
}

static void write_methods(FILE *page) {
    fputs("\n## Methods\n\nOne with no result is a notification. The role is the least that may send it.\n\n"
          "| Method | Role | Params | Result | Meaning |\n|---|---|---|---|---|\n",
          page);
    for (enum method each = 0; each < METHOD_UNKNOWN; each++) {
        const struct method_info *method = method_info(each);
        fprintf(page, "| `%s` | %s | ", method->name, choice_label(role_choice(), method->role));
        write_link(page, method->params()->name);
        fputs(" | ", page);
        if (method->result)
            write_link(page, method->result()->name);
        fprintf(page, " | %s |\n", method->doc);
    }
}

static void write_commands(FILE *page) {
    fputs("\n## Commands\n\n| Number | Command | Fields | Meaning |\n|---|---|---|---|\n", page);
    for (enum command_op op = 0; op < COMMAND_UNKNOWN; op++) {
        const struct command_info *command = command_info(op);
        fprintf(page, "| %d | `%s` | ", op, command->name);
        write_link(page, command->record()->name);
        fprintf(page, " | %s |\n", command->doc);
    }
}

static void write_choice(FILE *page, const struct choice *choice) {
    fprintf(page, "\n### %s\n\n%s\n\n", choice->name, choice->doc);
    for (size_t value = 0; value < choice->count; value++)
        fprintf(page, "%s%zu `%s`", value ? ", " : "", value, choice->labels[value]);
    fputc('\n', page);
}

static void write_field(FILE *page, size_t index, const struct field *field) {
    static const char *const types[] = {
        [VALUE_bool] = "bool",   [VALUE_i32] = "i32",        [VALUE_u32] = "u32",   [VALUE_u64] = "u64",
        [VALUE_f64] = "f64",     [VALUE_vec3] = "vec3",      [VALUE_quat] = "quat", [VALUE_text] = "text",
        [VALUE_bytes] = "bytes", [VALUE_command] = "command"};
    fprintf(page, "| %zu | `%s` | %s", index, field->name,
            field->form == FORM_LIST   ? "list of "
            : field->form == FORM_ROWS ? "rows of "
                                       : "");
    if (field->type == VALUE_record || field->type == VALUE_choice)
        write_link(page, field->type == VALUE_record ? field->record()->name : field->choice()->name);
    else
        fprintf(page, "`%s`", types[field->type]);
    if (field->form != FORM_SINGLE)
        fprintf(page, ", up to %zu", field->limit);
    fputs(" | ", page);
    if (field->fallback != 0 && field->type == VALUE_bool)
        fputs("true", page);
    else if (field->fallback != 0)
        fprintf(page, "%.10g", field->fallback);
    fprintf(page, " | %s |\n", field->doc);
}

static void write_record(FILE *page, const struct schema *schema) {
    fprintf(page, "\n### %s\n\n%s\n", schema->name, schema->doc);
    if (schema->count > 0)
        fputs("\n| Index | Field | Type | Default | Meaning |\n|---|---|---|---|---|\n", page);
    for (size_t index = 0; index < schema->count; index++)
        write_field(page, index, &schema->fields[index]);
}

int main(int count, char **words) {
    static char text[1 << 20];
    FILE *page = count == 2 ? fopen(words[1], "rb") : NULL;
    if (page) {
        text[fread(text, 1, sizeof text - 1, page)] = 0;
        fclose(page);
    }
    const char *mark = strstr(text, MARK);
    page = mark ? fopen(words[1], "wb") : NULL;
    if (!page) {
        fputs("usage: protocol_page FILE\nThe file must be writable, and hold this line:\n" MARK, stderr);
        return 1;
    }
    fwrite(text, 1, mark + strlen(MARK) - text, page);
    write_limits(page);
    write_methods(page);
    write_commands(page);
    fputs("\n## Choices\n", page);
    for (size_t index = 0; index < COUNT_OF(choices); index++)
        write_choice(page, choices[index]());
    fputs("\n## Records\n", page);
    for (size_t index = 0; index < COUNT_OF(records); index++)
        write_record(page, records[index]());
    return fclose(page) != 0;
}
