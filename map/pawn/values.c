#include "map/pawn/values.h"

#include <float.h>
#include <math.h>

struct expression {
    const struct pawn_symbols *symbols;
    const struct pawn_token *at, *end;
    bool signs_always_join; // Otherwise a sign with space before it and none after starts a new value.
    bool is_float;
    struct error error;
};

static bool next_is(const struct expression *expression, const char *marks) {
    return expression->at < expression->end && token_is_any_mark(expression->at, marks);
}

static bool read_sum(struct expression *expression, int depth, double *number);

static bool read_bracketed(struct expression *expression, int depth, const char *close, double *number) {
    expression->at++;
    if (!read_sum(expression, depth + 1, number))
        return false;
    if (!next_is(expression, close))
        return fail(&expression->error, "only + - * and / are worked out");
    expression->at++;
    return true;
}

static bool read_symbol(struct expression *expression, int depth, double *number) {
    const struct pawn_token *name = expression->at;
    const struct pawn_symbol *symbol = symbols_find(expression->symbols, name);
    if (!symbol)
        return fail(&expression->error, "\"%.*s\" is not a number", TOKEN_TEXT(name));
    struct pawn_value value = symbols_read(expression->symbols, symbol, name);
    if (value.count == 0)
        return fail(&expression->error, "%s", value.trouble);
    expression->at++;
    double index = 0;
    if (value.is_list && !(next_is(expression, "[") ? read_bracketed(expression, depth, "]", &index)
                                                    : fail(&expression->error, "this is a list")))
        return false;
    if (!(index >= 0 && index < value.count))
        return fail(&expression->error, "\"%.*s\" has no item %g", TOKEN_TEXT(name), index);
    expression->is_float |= value.is_float || symbol->is_float;
    *number = value.numbers[(int)index];
    return true;
}

static bool read_factor(struct expression *expression, int depth, double *number) {
    const struct pawn_token *token = expression->at;
    if (token >= expression->end)
        return fail(&expression->error, "a number is missing");
    if (depth > PAWN_ARITHMETIC_DEPTH_LIMIT)
        return fail(&expression->error, "the arithmetic nests more than %d deep",
                    PAWN_ARITHMETIC_DEPTH_LIMIT);
    bool converts = token_is_one_of(token, "float ") && token_is_mark(token + 1, '(');
    if (token_is_tag(token) || converts || token_is_any_mark(token, "+-")) {
        expression->at += token_is_tag(token) ? 2 : 1;
        expression->is_float |= converts;
        bool read = read_factor(expression, depth + 1, number);
        *number = read && token_is_mark(token, '-') ? -*number : *number;
        return read;
    }
    if (token_is_mark(token, '('))
        return read_bracketed(expression, depth, ")", number);
    if (token->kind != TOKEN_NUMBER)
        return read_symbol(expression, depth, number);
    expression->is_float |= token_is_float(token);
    expression->at++;
    *number = token->number;
    return true;
}

// Pawn rounds the quotient of two whole numbers down, whatever else the sum holds.
static bool read_product(struct expression *expression, int depth, double *number) {
    bool follows_float = expression->is_float;
    expression->is_float = false;
    if (!read_factor(expression, depth, number))
        return false;
    while (next_is(expression, "*/")) {
        bool divides = *expression->at++->text == '/';
        double operand = 0;
        if (!read_factor(expression, depth, &operand))
            return false;
        *number = divides ? *number / operand : *number * operand;
        *number = expression->is_float ? *number : floor(*number);
    }
    expression->is_float |= follows_float;
    return true;
}

static bool read_sum(struct expression *expression, int depth, double *number) {
    if (!read_product(expression, depth, number))
        return false;
    while (next_is(expression, "+-")) {
        const struct pawn_token *sign = expression->at;
        if (sign->follows_space && !sign[1].follows_space && !expression->signs_always_join && depth == 0)
            break;
        double operand = 0;
        expression->at++;
        if (!read_product(expression, depth, &operand))
            return false;
        *number += *sign->text == '-' ? -operand : operand;
    }
    return true;
}

static bool read_number(struct expression *expression, double *number) {
    return read_sum(expression, 0, number) &&
           (fabs(*number) <= FLT_MAX || fail(&expression->error, "a number is too large"));
}

static bool read_list(struct expression *expression, struct pawn_value *value) {
    value->is_list = true;
    for (expression->at++; !next_is(expression, "}"); value->count++) {
        if (value->count == PAWN_LIST_LIMIT)
            return fail(&expression->error, "a list has more than %d numbers", PAWN_LIST_LIMIT);
        if (!read_number(expression, &value->numbers[value->count]))
            return false;
        expression->at += next_is(expression, ",");
    }
    expression->at++;
    return true;
}

// Reads as far as it can. With `whole`, it must reach the end.
static struct pawn_value read_value(struct expression *expression, bool whole) {
    const struct pawn_token *first = expression->at;
    const struct pawn_symbol *symbol = symbols_find(expression->symbols, first);
    if (symbol && symbol->value.is_list && first + 1 == expression->end) {
        expression->at++;
        return symbols_read(expression->symbols, symbol, first);
    }
    struct pawn_value value = {0};
    expression->is_float = false;
    bool read = next_is(expression, "{") ? read_list(expression, &value)
                                         : (value.count = read_number(expression, value.numbers));
    if (read && expression->at < expression->end && (whole || next_is(expression, "%<>=!&|^~?:[]")))
        read = fail(&expression->error, "only + - * and / are worked out");
    value.is_float = expression->is_float;
    if (!read) {
        value.count = 0;
        text_copy(value.trouble, sizeof value.trouble, expression->error.text);
    }
    return value;
}

// What a call gives is unknown wherever it is read, so its arguments do not count.
static unsigned sources_of(const struct pawn_symbols *symbols, const struct pawn_token *token,
                           const struct pawn_token *end) {
    unsigned sources = 0;
    for (; token < end; token++) {
        const struct pawn_symbol *symbol = symbols_find(symbols, token);
        if (symbol)
            sources |= symbol->value.sources;
        else if (token->kind == TOKEN_NAME && token_is_mark(token + 1, '(') &&
                 !token_is_one_of(token, "float "))
            token += token[1].span + 1;
    }
    return sources;
}

struct pawn_value pawn_evaluate(const struct pawn_symbols *symbols, const struct pawn_token *first,
                                const struct pawn_token *end) {
    struct pawn_value value = read_value(&(struct expression){symbols, first, end, true}, true);
    value.sources = sources_of(symbols, first, end);
    return value;
}

const struct pawn_token *pawn_next_comma(const struct pawn_token *token, const struct pawn_token *end) {
    while (token < end && !token_is_mark(token, ','))
        token = token_after(token);
    return token < end ? token : end;
}

// Reads from the expression, which ends at the next comma.
static struct pawn_argument read_argument(struct expression *expression) {
    struct pawn_argument argument = {0};
    const struct pawn_token *at = expression->at;
    if (at + 2 < expression->end && token_is_mark(at, '.') && token_is_mark(at + 2, '=')) {
        argument.name = at + 1;
        expression->at += 3;
    }
    argument.first = expression->at;
    argument.value = read_value(expression, false);
    if (argument.value.count == 0) {
        // A plain name, such as playerid, may be followed by the next argument with no comma.
        bool stands_alone =
            argument.first->kind != TOKEN_MARK && argument.first->kind != TOKEN_NUMBER &&
            (argument.first[1].kind == TOKEN_NUMBER || argument.first[1].kind == TOKEN_STRING);
        expression->at = stands_alone ? argument.first + 1 : expression->end;
    }
    argument.end = expression->at;
    argument.value.sources = sources_of(expression->symbols, argument.first, argument.end);
    return argument;
}

// False if a comma is missing.
static bool read_all(struct expression expression, struct pawn_arguments *arguments) {
    bool has_commas = true;
    arguments->count = arguments->unnamed = 0;
    for (const struct pawn_token *close = expression.end; expression.at < close; expression.at++) {
        expression.end = pawn_next_comma(expression.at, close);
        do {
            struct pawn_argument argument = read_argument(&expression);
            if (arguments->count < PAWN_ARGUMENTS_LIMIT)
                arguments->items[arguments->count] = argument;
            arguments->count++;
            arguments->unnamed += !argument.name;
            has_commas &= expression.at >= expression.end;
        } while (expression.at < expression.end);
    }
    return has_commas;
}

void pawn_read_arguments(const struct pawn_symbols *symbols, const struct pawn_token *open, int needed,
                         struct pawn_arguments *arguments) {
    struct expression expression = {symbols, open + 1, open + open->span, true};
    if (read_all(expression, arguments) && arguments->unnamed >= needed)
        return;
    expression.signs_always_join = false;
    read_all(expression, arguments);
}

const struct pawn_argument *pawn_find_argument(const struct pawn_arguments *arguments, int place,
                                               const char *names) {
    for (int i = 0; i < arguments->count && i < PAWN_ARGUMENTS_LIMIT; i++) {
        const struct pawn_argument *argument = &arguments->items[i];
        if (argument->name ? token_is_one_of(argument->name, names) : i == place)
            return token_is_one_of(argument->first, "_ ") && argument->first + 1 == argument->end ? NULL
                                                                                                  : argument;
    }
    return NULL;
}
