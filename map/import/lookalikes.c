#include "map/import/lookalikes.h"

enum { POSE_NUMBERS = 6, ROWS_KEY = 1 };

// The game's objects and SA-MP's, and the ids of AddSimpleModel. Lower ones are skins.
static bool is_model_id(double number) {
    return (number >= 321 && number < 20000) || (number <= -1000 && number >= -30000);
}

static void add(struct lookalikes *lookalikes, uint64_t key, const struct pawn_token *first) {
    if (table_get(&lookalikes->group_of_name, key) == TABLE_ABSENT) {
        table_set(&lookalikes->group_of_name, key, (uint32_t)lookalikes->groups.count);
        array_push(&lookalikes->groups, (struct lookalike){first});
    }
    lookalikes->groups.items[table_get(&lookalikes->group_of_name, key)].count++;
}

static bool holds_word(const struct pawn_token *name, const char *word) {
    for (size_t at = 0; at + strlen(word) <= name->length; at++)
        if (starts_with_folded(name->text + at, word))
            return true;
    return false;
}

void lookalikes_see_call(struct lookalikes *lookalikes, const struct pawn_call *call) {
    const struct pawn_token *name = call->name;
    // These are solid by themselves once the script runs.
    if (starts_with_folded(name->text, "A3D_") || starts_with_folded(name->text, "CA_") ||
        name[1].span < 1 + POSE_NUMBERS)
        return;
    struct pawn_arguments arguments;
    pawn_read_arguments(call->symbols, name + 1, 0, &arguments);
    const struct pawn_value *model = &arguments.items[0].value;
    if (arguments.count < 1 + POSE_NUMBERS || model->is_float)
        return;
    unsigned sources = model->sources;
    int floats = 0;
    for (int i = 1; i <= POSE_NUMBERS; i++) {
        floats += arguments.items[i].value.is_float;
        sources |= arguments.items[i].value.sources;
    }
    bool has_model = model->count == 1 && is_model_id(model->numbers[0]);
    bool names_object = holds_word(name, "obj");
    bool makes_object = names_object && (holds_word(name, "create") || holds_word(name, "add"));
    // A vehicle has a model, four floats and two colours.
    bool has_pose =
        floats == POSE_NUMBERS || names_object ||
        (floats >= 3 && has_model && model->numbers[0] > 611 && arguments.items[1].value.is_float);
    if ((makes_object || (has_model && has_pose)) && pawn_call_counts(call, sources))
        add(lookalikes, token_key(name), name);
}

// Moves past a separator, a sign and a number. False unless that has a decimal point.
static bool skip_float(const struct pawn_token **at) {
    const struct pawn_token *token = *at;
    token += token_is_any_mark(token, ",;|");
    token += token_is_mark(token, '{');
    token += token_is_any_mark(token, "+-");
    *at = token + 1 + token_is_mark(token + 1, '}');
    return token_is_float(token);
}

void lookalikes_see_rows(struct lookalikes *lookalikes, const struct pawn_source *source) {
    for (const struct pawn_token *token = source->first; token < source->end; token++) {
        if (token_is_mark(token, '(') && token[-1].kind == TOKEN_NAME) {
            // An unclosed call has its own warning.
            const struct pawn_token *last = token + token->span;
            while (last == token + token->span && !token->span && token + 1 < source->end &&
                   !token[1].starts_line)
                last = ++token;
            token = last;
            continue;
        }
        // As a spreadsheet saves a line that has commas.
        if (token->kind == TOKEN_STRING && token->starts_line &&
            starts_with_folded(token->text + 1, "Create") && holds_word(token, "Object("))
            add(lookalikes, ROWS_KEY, token);
        bool negative = token_is_mark(token - 1, '-');
        const struct pawn_token *before = token - 1 - negative, *at = token + 1;
        if (token->kind != TOKEN_NUMBER || token_is_float(token) ||
            !is_model_id(negative ? -token->number : token->number) ||
            !(before[1].starts_line || token_is_mark(before, '{')))
            continue;
        int floats = 0;
        while (floats < POSE_NUMBERS && skip_float(&at))
            floats++;
        if (floats == POSE_NUMBERS)
            add(lookalikes, ROWS_KEY, token);
    }
}

size_t lookalikes_report(struct lookalikes *lookalikes, struct import *import, const char *file) {
    size_t total = 0;
    ARRAY_EACH (group, &lookalikes->groups) {
        const struct pawn_token *first = group->first;
        const char *plural = group->count == 1 ? "" : "s";
        if (first->kind == TOKEN_NAME)
            import_note(
                import, IMPORT_PROBLEM, file, first->line,
                "left out: %zu call%s of %.*s, which seems to place objects, and which this file does "
                "not define in a way that can be followed",
                group->count, plural, TOKEN_TEXT(first));
        else
            import_note(import, IMPORT_PROBLEM, file, first->line,
                        "left out: %zu row%s of a model, a position and a rotation; only calls such as "
                        "CreateObject are read, and not in quotes",
                        group->count, plural);
        total += group->count;
    }
    import->counts.unread_placements += total;
    array_free(&lookalikes->groups);
    table_free(&lookalikes->group_of_name);
    return total;
}

bool lookalikes_report_xml(struct import *import, const char *file, const char *text) {
    size_t objects = 0, removals = 0;
    uint32_t line = 1;
    for (const char *at = text; *at; at++) {
        line += *at == '\n' && objects + removals == 0;
        if (*at != '<')
            continue;
        objects += starts_with_folded(at, "<object") && (at[7] == ' ' || at[7] == '\n') &&
                   memchr(at, '"', strcspn(at + 1, "<>"));
        removals += starts_with_folded(at, "<removeWorldObject");
    }
    if (objects + removals == 0)
        return false;
    import_note(import, IMPORT_PROBLEM, file, line,
                "left out: %zu objects and %zu removals in the XML of MTA, which is not read: convert it to "
                "CreateObject lines, as the server needs too",
                objects, removals);
    import->counts.unread_placements += objects;
    return text[strspn(text, " \n")] == '<' && !strstr(text, "Object(");
}
