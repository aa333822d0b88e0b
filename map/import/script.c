// Map scripts: the calls that make objects, remove buildings and add models, wherever they stand.
#include "common/rotation.h"
#include "map/format.h"
#include "map/import/lookalikes.h"
#include "map/import/rows.h"

enum { POSE_ARGUMENTS = 7, NOWHERE = -1 };

enum script_action { MAKES_OBJECT, REMOVES_BUILDING, ADDS_MODEL, MAKES_PLAYER_OBJECT };

static const struct function {
    const char *name;
    enum script_action action;
    int needed, most; // Arguments.
    int world_at;     // The interior and the player follow it.
    bool takes_lists; // Of those three.
} functions[] = {
    {"CreateObject", MAKES_OBJECT, POSE_ARGUMENTS, 8, NOWHERE},
    {"CA_CreateObject_SC", MAKES_OBJECT, POSE_ARGUMENTS, 8, NOWHERE},
    {"CA_CreateObject_DC", MAKES_OBJECT, POSE_ARGUMENTS, 8, NOWHERE},
    {"CreateDynamicObject", MAKES_OBJECT, POSE_ARGUMENTS, 14, 7},
    {"CA_CreateDynamicObject_SC", MAKES_OBJECT, POSE_ARGUMENTS, 14, 7},
    {"CA_CreateDynamicObject_DC", MAKES_OBJECT, POSE_ARGUMENTS, 14, 7},
    {"CreateDynamicObjectEx", MAKES_OBJECT, POSE_ARGUMENTS, 18, 9, true},
    {"CA_CreateDynamicObjectEx_SC", MAKES_OBJECT, POSE_ARGUMENTS, 18, 9, true},
    {"CA_CreateDynamicObjectEx_DC", MAKES_OBJECT, POSE_ARGUMENTS, 18, 9, true},
    {"RemoveBuildingForPlayer", REMOVES_BUILDING, 6, 6, NOWHERE},
    {"AddSimpleModel", ADDS_MODEL, 4, 8, NOWHERE},
    {"AddSimpleModelTimed", ADDS_MODEL, 4, 8, NOWHERE},
    {"CreatePlayerObject", MAKES_PLAYER_OBJECT, 0, PAWN_ARGUMENTS_LIMIT, NOWHERE},
};

enum audience_kind { WORLDS, INTERIORS, PLAYERS, AUDIENCES };

static const char *const audience_names[AUDIENCES] = {"worldid worlds vw ", "interiorid interiors interior ",
                                                      "playerid players "};

struct script_reading {
    struct import *import;
    const char *file;
    size_t calls;
    struct lookalikes lookalikes;
};

struct script_call {
    const struct function *function;
    uint32_t line;
    struct pawn_arguments arguments;
    const struct pawn_argument *audiences[AUDIENCES]; // NULL for all.
};

static const struct function *find_function(const struct pawn_token *token) {
    for (size_t i = 0; token->kind == TOKEN_NAME && i < COUNT_OF(functions); i++)
        if (token_is_name(token, functions[i].name))
            return &functions[i];
    return NULL;
}

static bool is_watched(const struct pawn_token *name) {
    return find_function(name);
}

static bool blame(const struct script_call *call, const struct pawn_argument *argument, const char *otherwise,
                  struct error *error) {
    return fail(error, "argument %d: %s", (int)(argument - call->arguments.items) + 1,
                *argument->value.trouble ? argument->value.trouble : otherwise);
}

static bool get_numbers(const struct script_call *call, int first, int count, double *numbers,
                        struct error *error) {
    for (int i = 0; i < count; i++) {
        const struct pawn_argument *argument = &call->arguments.items[first + i];
        if (argument->value.count != 1 || argument->name)
            return blame(call, argument, "this is not a number", error);
        numbers[i] = round_to_float(argument->value.numbers[0]);
    }
    return true;
}

static bool get_integer(const struct script_call *call, int place, int32_t *integer, struct error *error) {
    const struct pawn_argument *argument = &call->arguments.items[place];
    return (argument->value.count == 1 && to_integer(argument->value.numbers[0], integer)) ||
           blame(call, argument, "this is not a whole number", error);
}

struct integers {
    int count;
    int32_t items[PAWN_LIST_LIMIT];
};

// The last arguments of CreateDynamicObjectEx say how much of each list counts.
static bool cut_to_length(const struct script_call *call, enum audience_kind audience, int *count,
                          struct error *error) {
    enum { LENGTHS_AT = 14 };
    const struct pawn_argument *length = pawn_find_argument(
        &call->arguments, LENGTHS_AT + audience, audience == WORLDS ? "maxworlds " : "maxinteriors ");
    if (!length || token_is_one_of(length->first, "sizeof "))
        return true;
    int32_t given;
    if (length->value.count != 1 || !to_integer(length->value.numbers[0], &given) || given < 1 ||
        given > *count)
        return blame(call, length, "this is not the length of a part of its list", error);
    *count = given;
    return true;
}

static bool get_audience(const struct script_call *call, enum audience_kind audience,
                         struct integers *integers, struct error *error) {
    const struct pawn_argument *argument = call->audiences[audience];
    *integers = (struct integers){1, {-1}};
    if (!argument)
        return true;
    // The server would take the bits of a Float, such as a misplaced draw distance, for the number.
    if (argument->value.is_float && argument->value.count > 0)
        return blame(call, argument, "a world, an interior or a player has no decimal point", error);
    if (argument->value.is_list != call->function->takes_lists)
        return blame(call, argument, argument->value.is_list ? "this is a list" : "this is not a list",
                     error);
    integers->count = argument->value.count;
    bool whole = integers->count > 0;
    if (whole && call->function->takes_lists && !cut_to_length(call, audience, &integers->count, error))
        return false;
    for (int i = 0; whole && i < integers->count; i++)
        whole = to_integer(argument->value.numbers[i], &integers->items[i]);
    return whole || blame(call, argument, "this is not a whole number", error);
}

static bool is_for_everyone(const struct script_call *call) {
    const struct pawn_argument *players = call->audiences[PLAYERS];
    return !players || (players->value.count == 1 && players->value.numbers[0] == -1);
}

static bool is_plain_integer(const struct pawn_argument *argument) {
    const struct pawn_token *digits = argument->end - 1;
    return digits->kind == TOKEN_NUMBER && !token_is_float(digits) && digits - argument->first <= 1;
}

// Whether it could be the fraction of the argument before it.
static bool is_like_fraction(const struct pawn_argument *argument) {
    return is_plain_integer(argument) && is_plain_integer(argument - 1) &&
           argument->first->kind == TOKEN_NUMBER && !argument->first->follows_space;
}

// "1,5" makes two arguments, and what then overflows would pass for a world or a draw distance. It shows as a
// pair that is written closer than the rest, as a fraction such as "000", or as the id of a player.
static bool has_decimal_commas(const struct script_call *call) {
    const struct pawn_argument *items = call->arguments.items;
    int count =
        call->arguments.unnamed < PAWN_ARGUMENTS_LIMIT ? call->arguments.unnamed : PAWN_ARGUMENTS_LIMIT;
    bool has_points = false, has_pair = false, has_fraction = false;
    for (int i = 1; i < count; i++)
        has_points |= items[i].value.is_float;
    for (int i = 2; count > POSE_ARGUMENTS && i <= POSE_ARGUMENTS; i++) {
        if (!is_like_fraction(&items[i]))
            continue;
        has_fraction = true;
        has_pair |=
            (items[i - 1].first->follows_space && (i + 1 == count || items[i + 1].first->follows_space)) ||
            (items[i].first->length > 1 && *items[i].first->text == '0');
    }
    return has_pair ||
           (has_fraction && !has_points && (!is_for_everyone(call) || count > call->function->most));
}

static bool make_object(struct script_reading *reading, const struct script_call *call, struct error *error) {
    struct import *import = reading->import;
    int32_t model;
    struct integers worlds, interiors;
    double pose[6];
    if (!get_integer(call, 0, &model, error) || !get_numbers(call, 1, 6, pose, error) ||
        !get_audience(call, WORLDS, &worlds, error) || !get_audience(call, INTERIORS, &interiors, error))
        return false;
    if (!is_for_everyone(call))
        return fail(error, "an object for one player is no part of the map");
    if (import->placings.count > 2 * (size_t)MAP_MAX_PLACEMENTS)
        return fail(error, "a map holds at most %d placements", MAP_MAX_PLACEMENTS);
    transform where =
        transform_make(v3(pose[0], pose[1], pose[2]), quat_from_euler(v3(pose[3], pose[4], pose[5])));
    for (int world = 0; world < worlds.count; world++)
        for (int interior = 0; interior < interiors.count; interior++)
            array_push(&import->placings,
                       (struct placing){where, model, worlds.items[world], interiors.items[interior],
                                        reading->file, call->line, true});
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

static bool add_model(struct script_reading *reading, const struct script_call *call, struct error *error) {
    int32_t id;
    const struct pawn_argument *argument = &call->arguments.items[3];
    const struct pawn_token *name = argument->first;
    if (!get_integer(call, 2, &id, error))
        return false;
    if (name->kind != TOKEN_STRING || name + 1 != argument->end || name[1].kind == TOKEN_STRING)
        return fail(error, "argument 4: this is not a file's name in quotes");
    const char *dff =
        import_keep(reading->import, text_format("%.*s", (int)name->length - 2, name->text + 1));
    array_push(&reading->import->custom_models, (struct script_model){id, dff, reading->file, call->line});
    return true;
}

static bool apply_call(struct script_reading *reading, const struct script_call *call, struct error *error) {
    const struct function *function = call->function;
    int count = call->arguments.unnamed;
    bool has_commas = function->action == MAKES_OBJECT && has_decimal_commas(call);
    const char *advice = "it seems to have decimal commas, which shift its arguments: write points";
    if (count < function->needed)
        return fail(error, "it needs %d arguments, and has %d", function->needed, count);
    if (count > function->most)
        return fail(error, "it takes at most %d arguments, and has %d%s%s", function->most, count,
                    has_commas ? "; " : "", has_commas ? advice : "");
    if (has_commas)
        return fail(error, "%s", advice);
    switch (function->action) {
    case MAKES_OBJECT:
        return make_object(reading, call, error);
    case REMOVES_BUILDING:
        return remove_building(reading->import, call, error);
    case ADDS_MODEL:
        return add_model(reading, call, error);
    case MAKES_PLAYER_OBJECT:
        break;
    }
    return fail(error, "an object for one player is no part of the map");
}

// Returns the sources of the arguments that matter.
static unsigned read_call(const struct pawn_call *found, struct script_call *call) {
    const struct function *function = call->function;
    pawn_read_arguments(found->symbols, found->name + 1, function->needed, &call->arguments);
    unsigned sources = 0;
    for (int i = function->action != MAKES_OBJECT; i < function->needed && i < call->arguments.count; i++)
        sources |= call->arguments.items[i].value.sources;
    for (int i = 0; i < AUDIENCES; i++) {
        call->audiences[i] =
            function->world_at == NOWHERE
                ? NULL
                : pawn_find_argument(&call->arguments, function->world_at + i, audience_names[i]);
        sources |= call->audiences[i] ? call->audiences[i]->value.sources : 0;
    }
    return sources;
}

static void report(struct script_reading *reading, const struct pawn_call *call, const char *name,
                   const char *cause) {
    const struct pawn_token *through = call->through;
    if (through)
        import_note(reading->import, IMPORT_PROBLEM, reading->file, through->line,
                    "cannot read %.*s, which calls %s on line %u: %s", TOKEN_TEXT(through), name,
                    call->name->line, cause);
    else
        import_note(reading->import, IMPORT_PROBLEM, reading->file, call->name->line, "cannot read %s: %s",
                    name, cause);
}

static void take_call(void *context, const struct pawn_call *found) {
    struct script_reading *reading = context;
    struct script_call call;
    call.function = find_function(found->name);
    call.line = (found->through ? found->through : found->name)->line;
    if (!call.function) {
        lookalikes_see_call(&reading->lookalikes, found);
        return;
    }
    reading->calls++;
    struct error error;
    const struct pawn_token *open = found->name + 1;
    bool is_whole = (token_is_mark(open, '(') || fail(&error, "no bracket follows it")) &&
                    (open->span || fail(&error, "its bracket is not closed"));
    if (!pawn_call_counts(found, is_whole ? read_call(found, &call) : 0))
        return;
    if (is_whole && (!found->is_conditional || fail(&error, "that call depends on a condition or a loop")) &&
        apply_call(reading, &call, &error))
        return;
    enum script_action action = call.function->action;
    reading->import->counts.unread_placements += action == MAKES_OBJECT || action == MAKES_PLAYER_OBJECT;
    report(reading, found, call.function->name, error.text);
}

static void give_up(void *context, const struct pawn_call *call) {
    struct script_reading *reading = context;
    reading->import->counts.unread_placements++;
    report(reading, call, "another wrapper",
           "the wrappers nest too deep, or are too long for their many calls");
}

bool read_script(struct import *import, const char *file, struct file_bytes *bytes, struct error *error) {
    text_tidy(bytes);
    const char *text = (const char *)bytes->data;
    if (lookalikes_report_xml(import, file, text))
        return true;
    struct script_reading reading = {import, file};
    struct pawn_source source;
    bool read = pawn_preprocess(text, is_watched, &source, error);
    if (read) {
        pawn_walk(&source, &(struct pawn_reader){&reading, is_watched, take_call, give_up});
        lookalikes_see_rows(&reading.lookalikes, &source);
        reading.calls += lookalikes_report(&reading.lookalikes, import, file);
    }
    if (source.unclosed_comment_line)
        import_note(import, IMPORT_PROBLEM, file, source.unclosed_comment_line,
                    "this comment is never closed");
    else if (read && !reading.calls)
        import_note(import, IMPORT_SKIPPED, file, 0,
                    "it has no CreateObject line, or any other of a map script");
    pawn_source_free(&source);
    return read;
}
