#include "map/pawn/preprocessor.h"

#include "common/table.h"

enum { MACRO_ARGUMENTS = 10, MACRO_CALL_TOKENS = 1024 };

// Its tokens are a run of `macro_tokens`: the pattern that follows its name, then what replaces the two.
struct macro {
    uint32_t first, pattern_count, count;
    bool is_doubtful; // Two branches of an undecided condition define it, so it is left as a name.
    uint32_t section;
};

enum verdict { VERDICT_FALSE, VERDICT_TRUE, VERDICT_UNKNOWN };

struct condition {
    bool is_hidden, is_settled; // This branch is; an earlier or this one was certainly taken.
    bool is_undecided;          // This branch or an earlier one was.
    uint32_t outer_section;
};

struct preprocessor {
    struct lexer lexer;
    struct pawn_token ahead; // The lexer's next.
    struct pawn_source *source;
    bool (*is_watched)(const struct pawn_token *name);
    ARRAY(struct macro) macros;
    struct table macro_of_name;
    token_array macro_tokens;
    token_array waiting; // To be taken before the lexer's, the last first.
    token_array line, call;
    ARRAY(struct condition) conditions;
    uint32_t section;
    size_t work;
    bool has_ended; // At an #endinput that is certainly reached.
};

static struct pawn_token take_raw(struct preprocessor *state) {
    struct pawn_token token = state->ahead;
    state->ahead = lexer_next(&state->lexer);
    return token;
}

static bool is_hidden(const struct preprocessor *state) {
    return state->has_ended ||
           (state->conditions.count > 0 && state->conditions.items[state->conditions.count - 1].is_hidden);
}

static struct macro *find_macro(const struct preprocessor *state, const struct pawn_token *name) {
    uint32_t index =
        name->kind == TOKEN_NAME ? table_get(&state->macro_of_name, token_key(name)) : TABLE_ABSENT;
    return index == TABLE_ABSENT ? NULL : &state->macros.items[index];
}

static bool section_has_ended(const struct preprocessor *state, uint32_t section) {
    return state->source->section_ends.items[section] != UINT32_MAX;
}

static bool pattern_goes_on(const struct pawn_token *token) {
    return token->kind != TOKEN_END && (!token->follows_space || token_is_mark(token - 1, ','));
}

static void define(struct preprocessor *state, const struct pawn_token *name) {
    struct macro macro = {(uint32_t)state->macro_tokens.count, .section = state->section};
    while (pattern_goes_on(name + 1 + macro.pattern_count))
        macro.pattern_count++;
    bool passes_on = false;
    for (const struct pawn_token *token = name + 1; token->kind != TOKEN_END; token++, macro.count++) {
        array_push(&state->macro_tokens, *token);
        if (tokens_are_equal(token, name))
            state->macro_tokens.items[state->macro_tokens.count - 1].expansions = PAWN_EXPANSIONS_LIMIT;
        passes_on |= state->is_watched(token);
    }
    if (state->is_watched(name) && !passes_on)
        return;
    const struct macro *old = find_macro(state, name);
    macro.is_doubtful = old && old->section != state->section &&
                        (state->section > old->section || section_has_ended(state, old->section));
    table_set(&state->macro_of_name, token_key(name), (uint32_t)state->macros.count);
    array_push(&state->macros, macro);
}

static bool is_certain(const struct preprocessor *state, const struct macro *macro) {
    return !macro->is_doubtful && !section_has_ended(state, macro->section);
}

// Of a number, or of a macro that is one.
static bool get_number(const struct preprocessor *state, const struct pawn_token *token, double *number) {
    const struct macro *macro = find_macro(state, token);
    if (macro && is_certain(state, macro) && macro->pattern_count == 0) {
        const struct pawn_token *first = state->macro_tokens.items + macro->first;
        bool in_brackets = macro->count == 3 && token_is_mark(first, '(');
        token = macro->count == 1 || in_brackets ? first + in_brackets : token;
    }
    *number = token->kind == TOKEN_NUMBER ? token->number : *token->text == 't';
    return token->kind == TOKEN_NUMBER || token_is_one_of(token, "true false ");
}

// Takes two of those, with ==, !=, <, <=, > or >= between them.
static enum verdict compare(const struct preprocessor *state, const struct pawn_token *token) {
    double left, right;
    token += token_is_mark(token, '(');
    if (!get_number(state, token, &left) || !token_is_any_mark(token + 1, "=!<>"))
        return VERDICT_UNKNOWN;
    char sign = *token[1].text;
    bool has_equals = token_is_mark(token + 2, '=');
    token += 2 + has_equals;
    if (!(has_equals || sign == '<' || sign == '>') || !get_number(state, token, &right) ||
        token[1 + token_is_mark(token + 1, ')')].kind != TOKEN_END)
        return VERDICT_UNKNOWN;
    if (left == right)
        return has_equals && sign != '!';
    return sign == '!' || sign == (left < right ? '<' : '>');
}

// Takes a comparison; or a number or `defined` with a macro, perhaps negated and in brackets.
static enum verdict decide(const struct preprocessor *state, const struct pawn_token *token) {
    enum verdict comparison = compare(state, token);
    if (comparison != VERDICT_UNKNOWN)
        return comparison;
    bool negated = false, asks_if_defined = false;
    for (; token_is_any_mark(token, "(!") || token_is_one_of(token, "defined "); token++) {
        negated ^= token_is_mark(token, '!');
        asks_if_defined |= token->kind == TOKEN_NAME;
    }
    const struct pawn_token *rest = token + (token->kind != TOKEN_END);
    while (token_is_mark(rest, ')'))
        rest++;
    const struct macro *macro = find_macro(state, token);
    if (rest->kind != TOKEN_END || (macro && !is_certain(state, macro)))
        return VERDICT_UNKNOWN;
    if (asks_if_defined)
        return macro ? !negated : VERDICT_UNKNOWN;
    double number;
    return get_number(state, token, &number) ? (number != 0) != negated : VERDICT_UNKNOWN;
}

static void end_branch(struct preprocessor *state, const struct condition *condition) {
    if (state->section != condition->outer_section)
        state->source->section_ends.items[state->section] = (uint32_t)state->source->tokens.count;
    state->section = condition->outer_section;
}

static void begin_branch(struct preprocessor *state, struct condition *condition, enum verdict verdict) {
    condition->is_hidden = condition->is_settled || verdict == VERDICT_FALSE;
    condition->is_settled |= verdict == VERDICT_TRUE;
    condition->is_undecided |= verdict == VERDICT_UNKNOWN;
    if (!condition->is_hidden && condition->is_undecided) {
        state->section = (uint32_t)state->source->section_ends.count;
        array_push(&state->source->section_ends, UINT32_MAX);
    }
}

// A line that starts with any other word after "#" is taken for a comment.
static void obey_directive(struct preprocessor *state) {
    state->line.count = 0;
    while (!state->ahead.starts_line && state->ahead.kind != TOKEN_END)
        array_push(&state->line, take_raw(state));
    array_push(&state->line, (struct pawn_token){""});
    const struct pawn_token *word = state->line.items;
    struct condition *condition =
        state->conditions.count ? &state->conditions.items[state->conditions.count - 1] : NULL;
    if (token_is_name(word, "if")) {
        struct condition inner = {.is_settled = is_hidden(state), .outer_section = state->section};
        begin_branch(state, &inner, decide(state, word + 1));
        array_push(&state->conditions, inner);
    } else if (condition && (token_is_name(word, "else") || token_is_name(word, "elseif"))) {
        end_branch(state, condition);
        begin_branch(state, condition, token_is_name(word, "else") ? VERDICT_TRUE : decide(state, word + 1));
    } else if (condition && token_is_name(word, "endif")) {
        end_branch(state, condition);
        state->conditions.count--;
    } else if (!is_hidden(state) && token_is_name(word, "define") && word[1].kind == TOKEN_NAME) {
        define(state, word + 1);
    } else if (!is_hidden(state) && token_is_name(word, "endinput")) {
        state->has_ended = state->section == 0;
    } else if (!is_hidden(state) && token_is_name(word, "undef") && find_macro(state, word + 1)) {
        table_remove(&state->macro_of_name, token_key(word + 1));
    }
}

static bool directive_is_next(const struct preprocessor *state) {
    return state->waiting.count == 0 && state->ahead.starts_line && token_is_mark(&state->ahead, '#');
}

static struct pawn_token take(struct preprocessor *state) {
    state->work++;
    return state->waiting.count > 0 ? state->waiting.items[--state->waiting.count] : take_raw(state);
}

// The number of the "%N" that starts there, or -1.
static int argument_at(const struct pawn_token *token, const struct pawn_token *end) {
    bool is_one = token + 1 < end && token_is_mark(token, '%') && token[1].kind == TOKEN_NUMBER &&
                  token[1].length == 1 && !token[1].follows_space;
    return is_one ? (int)token[1].number : -1;
}

struct macro_argument {
    size_t first, end; // In `call`.
};

// Adds a token to `call`. NULL where a macro's call cannot go on.
static const struct pawn_token *take_for_call(struct preprocessor *state) {
    if (directive_is_next(state) || state->call.count == MACRO_CALL_TOKENS)
        return NULL;
    array_push(&state->call, take(state));
    const struct pawn_token *token = &state->call.items[state->call.count - 1];
    return token->kind == TOKEN_END ? NULL : token;
}

// An argument runs up to the pattern's next token, so the last one may hold commas.
static bool match(struct preprocessor *state, const struct macro *macro, struct macro_argument *arguments) {
    const struct pawn_token *wanted = state->macro_tokens.items + macro->first;
    for (const struct pawn_token *end = wanted + macro->pattern_count; wanted < end; wanted++) {
        int number = argument_at(wanted, end);
        wanted += number >= 0 ? 2 : 0;
        if (wanted == end)
            return false;
        size_t first = state->call.count;
        for (int depth = 0;;) {
            const struct pawn_token *token = take_for_call(state);
            if (token && depth == 0 && tokens_are_equal(token, wanted))
                break;
            if (!token || number < 0 || token_is_mark(token, ';'))
                return false;
            depth += token_is_any_mark(token, "([{") - token_is_any_mark(token, ")]}");
            if (depth < 0)
                return false;
        }
        if (number >= 0)
            arguments[number] = (struct macro_argument){first, state->call.count - 1};
    }
    return true;
}

static void put_back(struct preprocessor *state, struct macro_argument run) {
    state->work += run.end - run.first;
    while (run.end > run.first)
        array_push(&state->waiting, state->call.items[--run.end]);
}

static bool expand(struct preprocessor *state, const struct pawn_token *name) {
    const struct macro *macro = find_macro(state, name);
    if (!macro || macro->is_doubtful || name->expansions >= PAWN_EXPANSIONS_LIMIT)
        return false;
    struct macro_argument arguments[MACRO_ARGUMENTS] = {0};
    state->call.count = 0;
    if (macro->pattern_count > 0 && !match(state, macro, arguments)) {
        put_back(state, (struct macro_argument){0, state->call.count});
        return false;
    }
    size_t before = state->waiting.count;
    for (uint32_t i = macro->count; i-- > macro->pattern_count && state->work < PAWN_TOKENS_LIMIT;) {
        const struct pawn_token *part = &state->macro_tokens.items[macro->first + i];
        int number = i > macro->pattern_count ? argument_at(part - 1, part + 1) : -1;
        if (number >= 0) {
            put_back(state, arguments[number]);
            i--;
            continue;
        }
        struct pawn_token token = *part;
        token.line = name->line;
        token.expansions = token.expansions ? token.expansions : name->expansions + 1;
        array_push(&state->waiting, token);
        state->work++;
    }
    if (state->waiting.count > before) {
        struct pawn_token *first = &state->waiting.items[state->waiting.count - 1];
        first->follows_space = name->follows_space;
        first->starts_line = name->starts_line;
    }
    return true;
}

static bool is_pair(const struct pawn_token *open, const struct pawn_token *close) {
    return strchr("()[]{}", *open->text)[1] == *close->text;
}

// A round or square bracket that is still open at the end of its statement stays without a partner.
static void pair_brackets(token_array *tokens) {
    ARRAY(struct pawn_token *) open = {0};
    ARRAY_EACH (token, tokens) {
        if (token_is_any_mark(token, "([{"))
            array_push(&open, token);
        while (open.count > 0 && token_is_any_mark(token, ";}")) {
            const struct pawn_token *last = open.items[open.count - 1];
            if (*last->text == '{' || (*token->text == ';' && token_is_one_of(last - 1, "for ")))
                break;
            open.count--;
        }
        if (open.count > 0 && token_is_any_mark(token, ")]}") && is_pair(open.items[open.count - 1], token)) {
            struct pawn_token *partner = open.items[--open.count];
            partner->span = (uint32_t)(token - partner);
        }
    }
    array_free(&open);
}

static void pad(token_array *tokens) {
    for (int i = 0; i < PAWN_PADDING; i++)
        array_push(tokens, (struct pawn_token){""});
}

bool pawn_preprocess(const char *text, bool (*is_watched)(const struct pawn_token *name),
                     struct pawn_source *source, struct error *error) {
    *source = (struct pawn_source){0};
    struct preprocessor state = {{text}, .source = source, .is_watched = is_watched};
    array_push(&source->section_ends, UINT32_MAX);
    pad(&source->tokens);
    take_raw(&state);
    while (state.work < PAWN_TOKENS_LIMIT && (state.waiting.count > 0 || state.ahead.kind != TOKEN_END)) {
        bool is_directive = directive_is_next(&state);
        struct pawn_token token = take(&state);
        token.section = state.section;
        if (is_directive)
            obey_directive(&state);
        else if (token.kind != TOKEN_END && !is_hidden(&state) && !expand(&state, &token))
            array_push(&source->tokens, token);
    }
    pad(&source->tokens);
    pair_brackets(&source->tokens);
    source->first = source->tokens.items + PAWN_PADDING;
    source->end = source->tokens.items + source->tokens.count - PAWN_PADDING;
    source->unclosed_comment_line = state.lexer.unclosed_comment_line;
    array_free(&state.macros);
    table_free(&state.macro_of_name);
    array_free(&state.macro_tokens);
    array_free(&state.waiting);
    array_free(&state.line);
    array_free(&state.call);
    array_free(&state.conditions);
    return state.work < PAWN_TOKENS_LIMIT ||
           fail(error, "line %u: with its macros, the script is past the limit of %d words and signs",
                state.ahead.line, PAWN_TOKENS_LIMIT);
}

void pawn_source_free(struct pawn_source *source) {
    array_free(&source->tokens);
    array_free(&source->section_ends);
}
