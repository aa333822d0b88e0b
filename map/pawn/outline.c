#include "map/pawn/outline.h"

#define DECLARERS "new static stock const enum public native forward "
#define CONTROLS "if else for while do switch case default return "

bool token_starts_call(const struct pawn_token *token) {
    return token->kind == TOKEN_NAME && token_is_mark(token + 1, '(') &&
           !token_is_one_of(token, DECLARERS CONTROLS "sizeof tagof defined ");
}

bool token_starts_loop(const struct pawn_token *token) {
    return token_is_mark(token + 1, '(') && token[1].span &&
           (token_is_one_of(token, "for while foreach ") ||
            (token_starts_call(token) && token_is_mark(token_after(token + 1), '{')));
}

static bool starts_new_statement(const struct pawn_token *token) {
    const struct pawn_token *last = token - 1;
    bool last_is_complete = last->kind != TOKEN_MARK || token_is_any_mark(last, ")]}") ||
                            (token_is_any_mark(last, "+-") && tokens_are_equal(last, last - 1));
    return token->starts_line && token->kind == TOKEN_NAME && !token_is_one_of(last, DECLARERS "return ") &&
           (last_is_complete || token_is_one_of(token, DECLARERS CONTROLS));
}

const struct pawn_token *simple_statement_end(const struct pawn_token *first, const struct pawn_token *end) {
    const struct pawn_token *token = first;
    do {
        if (token_is_mark(token, ';'))
            return token + 1;
        token = token_after(token);
    } while (token < end && !starts_new_statement(token) && !token_is_mark(token, '}'));
    return token < end ? token : end;
}

static const struct pawn_token *nested_statement_end(const struct pawn_token *token,
                                                     const struct pawn_token *end, int depth) {
    while (token < end && depth < PAWN_NESTING_LIMIT) {
        bool is_if = token_is_one_of(token, "if "), is_do = token_is_one_of(token, "do ");
        if (token_is_mark(token, '{'))
            return token_after(token);
        if (!is_if && !is_do && !token_is_one_of(token, "switch ") && !token_starts_loop(token))
            break;
        token = nested_statement_end(is_do ? token + 1 : token_after(token + 1), end, depth + 1);
        if (is_do && token < end)
            break;
        if (!is_if || token >= end || !token_is_one_of(token, "else "))
            return token;
        token++;
    }
    return token < end ? simple_statement_end(token, end) : end;
}

const struct pawn_token *statement_end(const struct pawn_token *first, const struct pawn_token *end) {
    const struct pawn_token *found = nested_statement_end(first, end, 0);
    return found < end ? found : end;
}

static const struct pawn_token *before_tag(const struct pawn_token *name) {
    return token_is_tag(name - 2) ? name - 3 : name - 1;
}

// A call that lacks its semicolon looks much the same.
static bool starts_definition(const struct pawn_token *name) {
    const struct pawn_token *body = token_after(name + 1), *before = before_tag(name);
    if (!token_starts_call(name) || !name[1].span || token_is_one_of(before, "native forward enum "))
        return false;
    if (token_is_mark(body, '{'))
        return body->span > 0;
    bool has_tagged_parameter = false;
    for (const struct pawn_token *token = name + 2; token < body; token = token_after(token))
        has_tagged_parameter |= token_is_tag(token) && token[2].kind == TOKEN_NAME;
    return body->kind == TOKEN_NAME && (token_is_one_of(before, "stock static public ") ||
                                        token_is_one_of(body, "return ") || has_tagged_parameter);
}

static void find_functions(struct pawn_outline *outline) {
    const struct pawn_source *source = outline->source;
    for (const struct pawn_token *token = source->first; token < source->end;) {
        if (!starts_definition(token)) {
            token = token_after(token);
            continue;
        }
        struct pawn_function function = {token, token_after(token + 1)};
        function.end = statement_end(function.body, source->end);
        for (; token < function.end; token++) {
            function.has_references |= token < function.body && token_is_mark(token, '&');
            function.has_jumps |= token_is_one_of(token, "goto ");
        }
        table_set(&outline->function_of_name, token_key(function.name), (uint32_t)outline->functions.count);
        array_push(&outline->functions, function);
    }
}

static struct pawn_function *find_function(const struct pawn_outline *outline,
                                           const struct pawn_token *name) {
    uint32_t index = table_get(&outline->function_of_name, token_key(name));
    return index == TABLE_ABSENT ? NULL : &outline->functions.items[index];
}

const struct pawn_function *outline_function(const struct pawn_outline *outline,
                                             const struct pawn_token *name) {
    return find_function(outline, name);
}

static void find_calls(struct pawn_outline *outline) {
    for (const struct pawn_token *token = outline->source->first; token < outline->source->end; token++) {
        struct pawn_function *callee = token_starts_call(token) ? find_function(outline, token) : NULL;
        if (callee && (token < callee->name || token >= callee->end) && !starts_definition(token) &&
            !token_is_one_of(before_tag(token), "native forward "))
            callee->is_called = true;
    }
    // One round more than calls are followed, so that a chain that is too deep is noticed.
    bool changed = true;
    for (int round = 0; changed && round <= PAWN_CALL_DEPTH_LIMIT + 1; round++) {
        changed = false;
        ARRAY_EACH (function, &outline->functions) {
            for (const struct pawn_token *token = function->body;
                 !function->leads_on && token < function->end; token++) {
                if (!token_starts_call(token))
                    continue;
                const struct pawn_function *callee = find_function(outline, token);
                changed |= function->leads_on = outline->is_watched(token) || (callee && callee->leads_on);
            }
        }
    }
}

// Of the server's and the streamer's functions, those with such names take their numbers by value.
static bool may_write_arguments(const struct pawn_outline *outline, const struct pawn_token *name) {
    static const char *const readers[] = {
        "Add",  "Attach", "Create", "Destroy", "Is",    "Link",   "Move",         "Put",        "Remove",
        "Send", "Set",    "float",  "format",  "print", "random", "Streamer_Set", "A3D_Create", "CA_Create"};
    const struct pawn_function *function = find_function(outline, name);
    if (function)
        return function->has_references;
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        if (starts_with_folded(name->text, readers[i]))
            return false;
    return true;
}

static bool is_step(const struct pawn_token *token) {
    return token_is_any_mark(token, "+-") && tokens_are_equal(token, token + 1) && !token[1].follows_space;
}

static bool is_assigned_to(const struct pawn_token *name) {
    const struct pawn_token *next = name + 1;
    while (token_is_mark(next, '[') && next->span)
        next = token_after(next);
    if (token_is_mark(name - 1, '.'))
        return false;
    if (is_step(next) || is_step(name - 2) || token_is_one_of(before_tag(name), "new "))
        return true;
    if (token_is_any_mark(next, "<>") && tokens_are_equal(next, next + 1))
        next += tokens_are_equal(next, next + 2) ? 3 : 2;
    else
        next += token_is_any_mark(next, "+-*/%&|^");
    return token_is_mark(next, '=') && !token_is_mark(next + 1, '=');
}

static void visit_bare_arguments(const struct pawn_token *open,
                                 void (*visit)(void *context, const struct pawn_token *name), void *context) {
    for (const struct pawn_token *token = open + 1; token < open + open->span; token = token_after(token))
        if (token->kind == TOKEN_NAME && token_is_any_mark(before_tag(token), "(,=") &&
            token_is_any_mark(token + 1, ",)[:"))
            visit(context, token);
}

void outline_visit_writes(const struct pawn_outline *outline, const struct pawn_token *first,
                          const struct pawn_token *end,
                          void (*visit)(void *context, const struct pawn_token *name), void *context) {
    for (const struct pawn_token *token = first; token < end; token++) {
        if (token_starts_call(token) && may_write_arguments(outline, token))
            visit_bare_arguments(token + 1, visit, context);
        else if (token->kind == TOKEN_NAME && is_assigned_to(token))
            visit(context, token);
    }
}

static void note_write(void *set, const struct pawn_token *name) {
    table_set(set, token_key(name), 0);
}

// The first value of a local is no write to a global of its name.
static void find_writes(struct pawn_outline *outline, const struct pawn_function *function) {
    const struct pawn_token *rest = function->body;
    for (const struct pawn_token *token = rest; token < function->end; token++) {
        if (!token_is_one_of(token, "new static "))
            continue;
        const struct pawn_token *end = simple_statement_end(token, function->end);
        for (const struct pawn_token *part = token; part < end; part = token_after(part)) {
            if (part->kind != TOKEN_NAME ||
                (before_tag(part) != token && !token_is_mark(before_tag(part), ',')))
                continue;
            outline_visit_writes(outline, rest, part, note_write, &outline->written_by_functions);
            rest = part + 1;
        }
        token = end - 1;
    }
    outline_visit_writes(outline, rest, function->end, note_write, &outline->written_by_functions);
}

void outline_read(struct pawn_outline *outline) {
    find_functions(outline);
    find_calls(outline);
    ARRAY_EACH (function, &outline->functions)
        find_writes(outline, function);
}

void outline_free(struct pawn_outline *outline) {
    array_free(&outline->functions);
    table_free(&outline->function_of_name);
    table_free(&outline->written_by_functions);
}
