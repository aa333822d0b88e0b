// Map scripts: the calls that make objects, remove buildings and add models, wherever they stand.
#include "common/rotation.h"
#include "map/format.h"
#include "map/import/pawn_lexer.h"
#include "map/import/rows.h"
#include "map/import/state.h"

enum { MOST_ARGUMENTS = 16, MOST_LISTED = 16, NOWHERE = MOST_ARGUMENTS };

enum script_action { MAKES_OBJECT, REMOVES_BUILDING, ADDS_MODEL, MAKES_PLAYER_OBJECT };

static const struct function {
    const char *name;
    enum script_action action;
    int needed;                // Arguments.
    int world_at, interior_at; // Or NOWHERE.
} functions[] = {
    {"CreateObject", MAKES_OBJECT, 7, NOWHERE, NOWHERE},
    {"CreateDynamicObject", MAKES_OBJECT, 7, 7, 8},
    {"CreateDynamicObjectEx", MAKES_OBJECT, 7, 9, 10},
    {"CA_CreateObject_SC", MAKES_OBJECT, 7, NOWHERE, NOWHERE},
    {"CA_CreateDynamicObject_SC", MAKES_OBJECT, 7, 7, 8},
    {"RemoveBuildingForPlayer", REMOVES_BUILDING, 6, NOWHERE, NOWHERE},
    {"AddSimpleModel", ADDS_MODEL, 4, NOWHERE, NOWHERE},
    {"AddSimpleModelTimed", ADDS_MODEL, 4, NOWHERE, NOWHERE},
    {"CreatePlayerObject", MAKES_PLAYER_OBJECT, 0, NOWHERE, NOWHERE},
};

// One that cannot be read matters only if it is used.
struct script_argument {
    bool given;
    int count; // Of numbers: one, several in braces, or none.
    double numbers[MOST_LISTED];
    struct pawn_token first;
    char trouble[80];
};

struct script_call {
    const struct function *function;
    uint32_t line;
    int count;
    bool lacks_commas;
    struct script_argument arguments[MOST_ARGUMENTS + 1]; // The last takes whatever is of no interest.
};

static const struct function *find_function(const struct pawn_token *token) {
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (token_is_name(token, functions[i].name))
            return &functions[i];
    return NULL;
}

// Where a call that was never closed is given up.
static bool ends_statement(const struct pawn_token *token) {
    return token->kind == TOKEN_END || token_is_mark(token, ';') || find_function(token);
}

static void skip_argument(struct lexer *lexer) {
    for (size_t depth = 0; !ends_statement(&lexer->token); lexer_next(lexer)) {
        const struct pawn_token *token = &lexer->token;
        if (depth == 0 && (token_is_mark(token, ',') || token_is_mark(token, ')')))
            return;
        depth += token->kind == TOKEN_MARK && strchr("([{", *token->text);
        depth -= depth && token->kind == TOKEN_MARK && strchr(")]}", *token->text);
    }
}

static bool read_list(struct lexer *lexer, struct script_argument *argument, struct error *error) {
    for (lexer_next(lexer); !token_is_mark(&lexer->token, '}'); argument->count++) {
        if (argument->count == MOST_LISTED)
            return fail(error, "a list has more than %d numbers", MOST_LISTED);
        if (!lexer_read_number(lexer, &argument->numbers[argument->count], error))
            return false;
        if (token_is_mark(&lexer->token, ','))
            lexer_next(lexer);
    }
    lexer_next(lexer);
    return true;
}

static void read_argument(struct lexer *lexer, struct script_argument *argument) {
    *argument = (struct script_argument){.given = !token_is_name(&lexer->token, "_"), .first = lexer->token};
    struct error error;
    if (!argument->given || lexer->token.kind == TOKEN_STRING) {
        lexer_next(lexer);
    } else if (token_is_mark(&lexer->token, '{')
                   ? !read_list(lexer, argument, &error)
                   : !(argument->count = lexer_read_number(lexer, argument->numbers, &error))) {
        argument->count = 0;
        snprintf(argument->trouble, sizeof argument->trouble, "%.79s", error.text);
        // A plain name, such as playerid, may be followed by the next argument with no comma.
        if (lexer->token.text == argument->first.text && lexer->token.kind == TOKEN_NAME &&
            !ends_statement(&lexer->token))
            lexer_next(lexer);
        else
            skip_argument(lexer);
        if (lexer->token.kind != TOKEN_NUMBER)
            skip_argument(lexer);
    }
}

// As in ".worldid = 5".
static int read_argument_name(struct lexer *lexer, const struct function *function) {
    lexer_next(lexer);
    const struct pawn_token *name = &lexer->token;
    int place = token_is_name(name, "worldid") || token_is_name(name, "worlds") ? function->world_at
                : token_is_name(name, "interiorid") || token_is_name(name, "interiors")
                    ? function->interior_at
                    : NOWHERE;
    if (name->kind == TOKEN_NAME && !ends_statement(name))
        lexer_next(lexer);
    if (token_is_mark(&lexer->token, '='))
        lexer_next(lexer);
    return place;
}

// Starts after the opening bracket, and stops at the closing one.
static bool read_arguments(struct lexer *lexer, struct script_call *call) {
    while (!token_is_mark(&lexer->token, ')') && !ends_statement(&lexer->token)) {
        int place = call->count;
        if (token_is_mark(&lexer->token, '.'))
            place = read_argument_name(lexer, call->function);
        else
            call->count += call->count < MOST_ARGUMENTS;
        read_argument(lexer, &call->arguments[place]);
        if (token_is_mark(&lexer->token, ','))
            lexer_next(lexer);
        else
            call->lacks_commas |= !token_is_mark(&lexer->token, ')');
    }
    return token_is_mark(&lexer->token, ')');
}

// "10.0 -1.0" is a sum in a call that has all its commas and enough arguments, and else two values.
static bool read_call(struct lexer *lexer, struct script_call *call) {
    const struct script_call blank = *call;
    const struct lexer start = *lexer;
    lexer->signs_always_join = true;
    bool closed = read_arguments(lexer, call);
    if (!closed || (!call->lacks_commas && call->count >= call->function->needed))
        return closed;
    *call = blank;
    lexer->token = start.token;
    lexer->at = start.at;
    lexer->line = start.line;
    lexer->hidden_depth = start.hidden_depth;
    lexer->signs_always_join = false;
    return read_arguments(lexer, call);
}

static bool get_numbers(const struct script_call *call, int first, int count, double *numbers,
                        struct error *error) {
    for (int i = 0; i < count; i++) {
        const struct script_argument *argument = &call->arguments[first + i];
        if (argument->count != 1)
            return fail(error, "argument %d: %s", first + i + 1,
                        *argument->trouble ? argument->trouble : "this is not a number");
        numbers[i] = round_to_float(argument->numbers[0]);
    }
    return true;
}

// An argument that is not given is the one number -1.
static bool get_integers(const struct script_call *call, int place, int most, int32_t *integers, int *count,
                         struct error *error) {
    const struct script_argument *argument = &call->arguments[place];
    integers[0] = -1;
    *count = 1;
    if (place == NOWHERE || (!argument->given && place >= call->function->needed))
        return true;
    *count = argument->count;
    bool whole = *count > 0 && *count <= most;
    for (int i = 0; whole && i < *count; i++)
        whole = to_integer(argument->numbers[i], &integers[i]);
    return whole || fail(error, "argument %d: %s", place + 1,
                         *argument->trouble ? argument->trouble : "this is not a whole number");
}

static bool get_integer(const struct script_call *call, int place, int32_t *integer, struct error *error) {
    int count;
    return get_integers(call, place, 1, integer, &count, error);
}

static bool make_object(struct import *import, const char *file, const struct script_call *call,
                        struct error *error) {
    int32_t model, worlds[MOST_LISTED], interiors[MOST_LISTED];
    int world_count, interior_count;
    double pose[6];
    if (!get_integer(call, 0, &model, error) || !get_numbers(call, 1, 6, pose, error) ||
        !get_integers(call, call->function->world_at, MOST_LISTED, worlds, &world_count, error) ||
        !get_integers(call, call->function->interior_at, MOST_LISTED, interiors, &interior_count, error))
        return false;
    if (import->placings.count > 2 * (size_t)MAP_MAX_PLACEMENTS)
        return fail(error, "a map holds at most %d placements", MAP_MAX_PLACEMENTS);
    transform where =
        transform_make(v3(pose[0], pose[1], pose[2]), quat_from_euler(v3(pose[3], pose[4], pose[5])));
    for (int world = 0; world < world_count; world++)
        for (int interior = 0; interior < interior_count; interior++)
            array_push(&import->placings, (struct placing){where, model, worlds[world], interiors[interior],
                                                           file, call->line, true});
    import->counts.script_objects++;
    return true;
}

static bool remove_building(struct import *import, const struct script_call *call, struct error *error) {
    int32_t model;
    double ball[4];
    if (!get_integer(call, 1, &model, error) || !get_numbers(call, 2, 4, ball, error))
        return false;
    array_push(&import->removals, (struct building_removal){model, v3(ball[0], ball[1], ball[2]), ball[3]});
    import->counts.script_removals++;
    return true;
}

static bool add_model(struct import *import, const char *file, const struct script_call *call,
                      struct error *error) {
    int32_t id;
    const struct pawn_token *name = &call->arguments[3].first;
    if (!get_integer(call, 2, &id, error))
        return false;
    if (name->kind != TOKEN_STRING)
        return fail(error, "argument 4: this is not a file's name in quotes");
    const char *dff = import_keep(import, text_format("%.*s", (int)name->length - 2, name->text + 1));
    array_push(&import->custom_models, (struct script_model){id, dff, file, call->line});
    return true;
}

static bool apply_call(struct import *import, const char *file, const struct script_call *call,
                       struct error *error) {
    const struct function *function = call->function;
    if (call->count < function->needed)
        return fail(error, "it needs %d arguments, and has %d", function->needed, call->count);
    // Decimal commas make twice as many, and would be misread in silence.
    int most = function->action == REMOVES_BUILDING ? 6 : function->world_at == NOWHERE ? 8 : MOST_ARGUMENTS;
    if (function->action != MAKES_PLAYER_OBJECT && call->count > most)
        return fail(error, "it takes at most %d arguments, and has %d", most, call->count);
    switch (function->action) {
    case MAKES_OBJECT:
        return make_object(import, file, call, error);
    case REMOVES_BUILDING:
        return remove_building(import, call, error);
    case ADDS_MODEL:
        return add_model(import, file, call, error);
    case MAKES_PLAYER_OBJECT:
        import_note(import, IMPORT_SKIPPED, file, call->line,
                    "an object for one player is no part of the map");
    }
    return true;
}

static bool starts_declaration(const struct pawn_token *token) {
    return token_is_name(token, "native") || token_is_name(token, "stock") || token_is_name(token, "forward");
}

bool read_script(struct import *import, const char *file, struct file_bytes *bytes, struct error *error) {
    text_tidy(bytes);
    struct lexer lexer;
    size_t calls = 0;
    uint32_t declaration_line = 0;
    for (lexer_start(&lexer, (const char *)bytes->data); lexer.token.kind != TOKEN_END;) {
        const struct function *function = find_function(&lexer.token);
        uint32_t line = lexer.token.line;
        if (starts_declaration(&lexer.token))
            declaration_line = line;
        else if (token_is_mark(&lexer.token, '('))
            declaration_line = 0;
        lexer_next(&lexer);
        if (!function || line == declaration_line)
            continue;
        calls++;
        struct script_call call = {function, line};
        bool opened = token_is_mark(&lexer.token, '(');
        if (opened)
            lexer_next(&lexer);
        if (!(opened || fail(error, "no bracket follows it")) ||
            !(read_call(&lexer, &call) || fail(error, "its bracket is not closed")) ||
            !apply_call(import, file, &call, error))
            import_note(import, IMPORT_PROBLEM, file, line, "cannot read %s: %s", function->name,
                        error->text);
    }
    if (lexer.unclosed_comment_line)
        import_note(import, IMPORT_PROBLEM, file, lexer.unclosed_comment_line,
                    "this comment is never closed");
    else if (!calls)
        import_note(import, IMPORT_SKIPPED, file, 0,
                    "it has no CreateObject line, or any other of a map script");
    lexer_free(&lexer);
    return true;
}
