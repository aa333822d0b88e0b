#include "map/pawn/walk.h"

#include "map/pawn/outline.h"

#include <math.h>

// Following wrappers may read this many tokens, and as many again for each token of the file.
enum { FOLLOWED_TOKENS = 1 << 20, FOLLOWED_TOKENS_EACH = 64 };

struct walk {
    const struct pawn_reader *reader;
    struct pawn_outline outline;
    struct pawn_symbols symbols;
    struct pawn_call call; // What all calls from here have in common.
    int nesting, call_depth;
    bool may_have_returned;
    int64_t tokens_left;
};

bool pawn_call_counts(const struct pawn_call *call, unsigned sources) {
    return (!call->through || sources & FROM_CALL) && !(sources & FROM_PARAMETER && call->has_callers);
}

static const struct pawn_token *walk_statement(struct walk *walk, const struct pawn_token *first,
                                               const struct pawn_token *end);

static void walk_expression(struct walk *walk, const struct pawn_token *first, const struct pawn_token *end);

static void walk_statements(struct walk *walk, const struct pawn_token *token, const struct pawn_token *end) {
    while (token < end)
        token = walk_statement(walk, token, end);
}

// The name in a declaration, after any keywords, marks and tags; or NULL.
static const struct pawn_token *declared_name(const struct pawn_token *token, const struct pawn_token *end) {
    while (token < end && (token_is_one_of(token, "new static stock const public ") ||
                           token_is_any_mark(token, "&:{") || token_is_tag(token)))
        token = token_after(token);
    return token < end && token->kind == TOKEN_NAME ? token : NULL;
}

// What follows the "=" of a declaration, or NULL.
static const struct pawn_token *initialiser(const struct pawn_token *name, const struct pawn_token *end) {
    const struct pawn_token *token = name + 1;
    while (token < end && token_is_mark(token, '['))
        token = token_after(token);
    return token < end && token_is_mark(token, '=') ? token + 1 : NULL;
}

static struct pawn_value parameter_value(struct walk *walk, const struct pawn_token *name,
                                         const struct pawn_token *end, int place,
                                         const struct pawn_arguments *arguments) {
    struct pawn_value value = {.sources = FROM_PARAMETER};
    if (!arguments) {
        snprintf(value.trouble, sizeof value.trouble,
                 "\"%.*s\" is not a number but a parameter, and this file never calls its function",
                 TOKEN_TEXT(name));
        return value;
    }
    char names[48];
    snprintf(names, sizeof names, "%.*s ", TOKEN_TEXT(name));
    const struct pawn_argument *argument = pawn_find_argument(arguments, place, names);
    const struct pawn_token *fallback = initialiser(name, end);
    value = argument ? argument->value : pawn_evaluate(&walk->symbols, fallback ? fallback : end, end);
    value.sources |= walk->call_depth == 1 ? FROM_CALL : 0;
    return value;
}

// With no `arguments`, it is read where it stands.
static void walk_function(struct walk *walk, const struct pawn_function *function,
                          const struct pawn_arguments *arguments) {
    size_t scope = walk->symbols.stack.count, assigned = walk->symbols.assigned.count;
    bool may_have_returned = walk->may_have_returned;
    walk->symbols.frame++;
    int place = 0;
    for (const struct pawn_token *token = function->name + 2, *end; token < function->body; token = end + 1) {
        end = pawn_next_comma(token, function->body - 1);
        const struct pawn_token *name = declared_name(token, end);
        if (name) {
            struct pawn_value value = parameter_value(walk, name, end, place, arguments);
            symbols_declare(&walk->symbols, name, &value);
        }
        place++;
    }
    // With a jump in it, no order of its statements can be trusted, so it is read as one expression.
    if (function->has_jumps) {
        walk->may_have_returned = true;
        walk_expression(walk, function->body, function->end);
    } else {
        walk_statements(walk, function->body, function->end);
    }
    symbols_leave_branch(&walk->symbols, assigned);
    symbols_leave_scope(&walk->symbols, scope);
    walk->symbols.frame--;
    walk->may_have_returned = may_have_returned;
}

static void follow_call(struct walk *walk, const struct pawn_function *function, struct pawn_call call) {
    call.through = call.through ? call.through : call.name;
    walk->tokens_left -= function->end - function->name;
    if (walk->call_depth == PAWN_CALL_DEPTH_LIMIT || walk->tokens_left < 0) {
        walk->reader->give_up(walk->reader->context, &call);
        return;
    }
    struct pawn_arguments arguments;
    pawn_read_arguments(&walk->symbols, call.name + 1, 0, &arguments);
    // A surplus, as from decimal commas, means that they have shifted.
    int parameters = 0;
    for (const struct pawn_token *token = function->name + 2; token < function->body; parameters++)
        token = pawn_next_comma(token, function->body - 1) + 1;
    for (int i = 0; arguments.count > parameters && !token_is_mark(function->body - 2, '.') &&
                    i < arguments.count && i < PAWN_ARGUMENTS_LIMIT;
         i++)
        arguments.items[i].value = (struct pawn_value){.sources = arguments.items[i].value.sources,
                                                       .trouble = "the wrapper is given too many arguments"};
    struct pawn_call outer = walk->call;
    bool may_have_returned = walk->may_have_returned;
    walk->call = call;
    if (walk->call_depth++ == 0)
        walk->call.is_conditional = walk->may_have_returned = false;
    walk_function(walk, function, &arguments);
    walk->call_depth--;
    walk->call = outer;
    walk->may_have_returned = may_have_returned;
}

static void take_call(struct walk *walk, const struct pawn_token *name) {
    struct pawn_call call = walk->call;
    call.name = name;
    call.is_conditional = call.through && (call.is_conditional || walk->may_have_returned);
    const struct pawn_function *function =
        walk->reader->is_watched(name) ? NULL : outline_function(&walk->outline, name);
    if (!function)
        walk->reader->take_call(walk->reader->context, &call);
    else if (function->leads_on && function->name[1].span > 1 && name[1].span)
        follow_call(walk, function, call);
    else
        walk->symbols.era++;
}

static void forget(void *symbols, const struct pawn_token *name) {
    struct pawn_symbol *symbol = symbols_find(symbols, name);
    if (symbol && symbol->value.sources & (FROM_VARIABLE | FROM_PARAMETER | FROM_CALL))
        symbol_forget(symbol);
}

static void forget_writes(struct walk *walk, const struct pawn_token *first, const struct pawn_token *end) {
    outline_visit_writes(&walk->outline, first, end, forget, &walk->symbols);
}

static void walk_expression(struct walk *walk, const struct pawn_token *first, const struct pawn_token *end) {
    forget_writes(walk, first, end);
    for (const struct pawn_token *token = first; token < end; token++)
        if (token_starts_call(token) || walk->reader->is_watched(token))
            take_call(walk, token);
}

// The cells that a list leaves out are zeros.
static void fill_array(struct walk *walk, const struct pawn_token *name, struct pawn_value *list) {
    if (!list->is_list || list->count == 0 || !token_is_mark(name + 1, '[') || name[1].span <= 1)
        return;
    struct pawn_value size = pawn_evaluate(&walk->symbols, name + 2, name + 1 + name[1].span);
    while (size.count == 1 && list->count < size.numbers[0] && list->count < PAWN_LIST_LIMIT)
        list->numbers[list->count++] = 0;
}

static void walk_declaration(struct walk *walk, const struct pawn_token *token,
                             const struct pawn_token *end) {
    bool is_constant = false, is_static = walk->symbols.frame == 0;
    for (; token_is_one_of(token, "new static stock const public "); token++) {
        is_constant |= token_is_one_of(token, "const ");
        is_static |= token_is_one_of(token, "static ");
    }
    for (const struct pawn_token *comma; token < end; token = comma + 1) {
        comma = pawn_next_comma(token, end);
        const struct pawn_token *name = declared_name(token, comma),
                                *first = name ? initialiser(name, comma) : NULL;
        // A global with no value of its own is waiting for one, perhaps from another file.
        struct pawn_value value = {name && name + 1 == comma && !is_static};
        if (first) {
            value = pawn_evaluate(&walk->symbols, first, comma);
            value.trouble[0] = 0;
            fill_array(walk, name, &value);
        }
        walk_expression(walk, first ? first : token, comma);
        value.sources |= is_constant ? 0 : FROM_VARIABLE;
        if (name && !token_starts_call(name))
            symbols_declare(&walk->symbols, name, &value)->is_shared =
                is_static && !is_constant &&
                table_get(&walk->outline.written_by_functions, token_key(name)) != TABLE_ABSENT;
        if (name && is_static && walk->symbols.frame > 0)
            walk->symbols.era++;
    }
}

// "(<<= 1)" and its like say how each name follows from the one before.
static double next_in_enum(struct walk *walk, const struct pawn_token *rule, double number) {
    if (!rule)
        return number + 1;
    const struct pawn_token *operand = rule + (token_is_mark(rule + 1, '<') ? 4 : 3);
    struct pawn_value step = pawn_evaluate(&walk->symbols, operand, rule + rule->span);
    if (step.count != 1 || !token_is_any_mark(rule + 1, "+*<"))
        return NAN;
    return token_is_mark(rule + 1, '+')   ? number + step.numbers[0]
           : token_is_mark(rule + 1, '*') ? number * step.numbers[0]
                                          : number * exp2(step.numbers[0]);
}

static double number_or_nan(struct pawn_value value) {
    return value.count == 1 && !value.is_list ? value.numbers[0] : NAN;
}

static void declare_constant(struct walk *walk, const struct pawn_token *name, double number) {
    symbols_declare(&walk->symbols, name, &(struct pawn_value){isfinite(number), .numbers = {number}});
}

// NULL if no list of names follows.
static const struct pawn_token *walk_enum(struct walk *walk, const struct pawn_token *first,
                                          const struct pawn_token *end) {
    const struct pawn_token *open = first + 1, *title = NULL, *rule = NULL;
    open += token_is_tag(open) ? 2 : 0;
    if (open->kind == TOKEN_NAME)
        title = open++;
    if (token_is_mark(open, '('))
        open = token_after(rule = open);
    if (open >= end || !token_is_mark(open, '{') || !open->span)
        return NULL;
    double number = 0;
    for (const struct pawn_token *token = open + 1, *comma; token < open + open->span; token = comma + 1) {
        comma = pawn_next_comma(token, open + open->span);
        const struct pawn_token *name = declared_name(token, comma),
                                *given = name ? initialiser(name, comma) : NULL;
        if (given)
            number = number_or_nan(pawn_evaluate(&walk->symbols, given, comma));
        if (name)
            declare_constant(walk, name, number);
        if (name && token_is_mark(name + 1, '['))
            number += number_or_nan(pawn_evaluate(&walk->symbols, name + 2, name + 1 + name[1].span));
        else
            number = next_in_enum(walk, rule, number);
    }
    if (title)
        declare_constant(walk, title, number);
    return token_after(open);
}

// Takes "a = ...", "a += ...", "a -= ...", "a++" and "a--". False for any other statement.
static bool walk_assignment(struct walk *walk, const struct pawn_token *name, const struct pawn_token *end) {
    const struct pawn_symbol *symbol = symbols_find(&walk->symbols, name);
    bool adds = token_is_any_mark(name + 1, "+-");
    bool steps = adds && tokens_are_equal(name + 1, name + 2) && name + 3 == end;
    const struct pawn_token *first = name + 2 + adds;
    if (!symbol || first > end || !(steps || token_is_mark(first - 1, '=')) || token_is_mark(first, '='))
        return false;
    struct pawn_value value =
        steps ? (struct pawn_value){1, .numbers = {1}} : pawn_evaluate(&walk->symbols, first, end);
    if (adds) {
        struct pawn_value old = symbols_read(&walk->symbols, symbol, name);
        value.count = value.count == 1 && old.count == 1;
        value.numbers[0] =
            old.numbers[0] + (token_is_mark(name + 1, '-') ? -value.numbers[0] : value.numbers[0]);
        value.sources |= old.sources;
        value.is_float |= old.is_float;
    }
    value.sources |= FROM_VARIABLE;
    value.trouble[0] = 0;
    walk_expression(walk, first, end);
    symbols_assign(&walk->symbols, symbols_find(&walk->symbols, name), name, &value);
    return true;
}

static const struct pawn_token *walk_simple(struct walk *walk, const struct pawn_token *first,
                                            const struct pawn_token *end) {
    const struct pawn_token *next = simple_statement_end(first, end);
    end = next - token_is_mark(next - 1, ';');
    if (token_is_one_of(first, "native forward "))
        return next;
    if (token_is_one_of(first, "new static stock const public "))
        walk_declaration(walk, first, end);
    else if (!walk_assignment(walk, first, end))
        walk_expression(walk, first, end);
    walk->may_have_returned |= token_is_one_of(first, "return ");
    return next;
}

static const struct pawn_token *walk_branch(struct walk *walk, const struct pawn_token *first,
                                            const struct pawn_token *end) {
    size_t assigned = walk->symbols.assigned.count;
    bool was_conditional = walk->call.is_conditional;
    walk->call.is_conditional = true;
    const struct pawn_token *next = first < end ? walk_statement(walk, first, end) : end;
    walk->call.is_conditional = was_conditional;
    symbols_leave_branch(&walk->symbols, assigned);
    return next;
}

static const struct pawn_token *walk_choice(struct walk *walk, const struct pawn_token *token,
                                            const struct pawn_token *end) {
    while (token < end && token_is_one_of(token, "if switch ") && token[1].span) {
        walk_expression(walk, token + 1, token_after(token + 1));
        token = walk_branch(walk, token_after(token + 1), end);
        if (token >= end || !token_is_one_of(token, "else "))
            return token;
        token++;
    }
    return walk_branch(walk, token, end);
}

// What a loop changes is unknown from its start on.
static const struct pawn_token *walk_loop(struct walk *walk, const struct pawn_token *first,
                                          const struct pawn_token *end) {
    const struct pawn_token *next = statement_end(first, end);
    const struct pawn_token *body = token_is_one_of(first, "do ") ? first + 1 : token_after(first + 1);
    walk->symbols.era++;
    forget_writes(walk, first, next);
    walk_expression(walk, first, body < next ? body : next);
    while (body < next)
        body = walk_branch(walk, body, next);
    return next;
}

static const struct pawn_token *walk_case(struct walk *walk, const struct pawn_token *token,
                                          const struct pawn_token *end) {
    while (token < end && !token_is_mark(token, ':') && !token[1].starts_line)
        token++;
    return walk_branch(walk, token + 1, end);
}

static const struct pawn_token *walk_compound(struct walk *walk, const struct pawn_token *first,
                                              const struct pawn_token *end) {
    if (token_is_mark(first, '{')) {
        size_t scope = walk->symbols.stack.count;
        walk_statements(walk, first + 1, first + first->span);
        symbols_leave_scope(&walk->symbols, scope);
        return token_after(first);
    }
    if (token_is_one_of(first, "if switch ") && first[1].span)
        return walk_choice(walk, first, end);
    if (token_starts_loop(first) || token_is_one_of(first, "do "))
        return walk_loop(walk, first, end);
    if (walk->symbols.frame > 0 && token_is_one_of(first, "case default "))
        return walk_case(walk, first, end);
    first += token_is_one_of(first, "static ");
    return token_is_one_of(first, "enum ") ? walk_enum(walk, first, end) : NULL;
}

static const struct pawn_token *walk_statement(struct walk *walk, const struct pawn_token *first,
                                               const struct pawn_token *end) {
    walk->nesting++;
    const struct pawn_token *next =
        walk->nesting < PAWN_NESTING_LIMIT ? walk_compound(walk, first, end) : NULL;
    walk->nesting--;
    return next ? next : walk_simple(walk, first, end);
}

void pawn_walk(const struct pawn_source *source, const struct pawn_reader *reader) {
    struct walk walk = {reader,
                        {source, reader->is_watched},
                        {source},
                        .tokens_left =
                            FOLLOWED_TOKENS + FOLLOWED_TOKENS_EACH * (source->end - source->first)};
    walk.call.symbols = &walk.symbols;
    outline_read(&walk.outline);

    // Map editors export calls that stand in no function.
    const struct pawn_token *rest = source->first;
    ARRAY_EACH (function, &walk.outline.functions) {
        walk_statements(&walk, rest, function->name);
        rest = function->end;
    }
    walk_statements(&walk, rest, source->end);

    ARRAY_EACH (symbol, &walk.symbols.stack)
        if (symbol->is_reassigned)
            symbol_forget(symbol);
    walk.may_have_returned = false;
    ARRAY_EACH (function, &walk.outline.functions) {
        walk.symbols.era++;
        walk.call.has_callers = function->is_called || reader->is_watched(function->name);
        walk_function(&walk, function, NULL);
    }
    symbols_free(&walk.symbols);
    outline_free(&walk.outline);
}
