#include "map/import/pawn_lexer.h"

#include "map/import/state.h"

#include <float.h>

enum { MOST_NESTING = 32 };

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

static bool is_name_letter(char letter) {
    int folded = fold_letter(letter);
    return (folded >= 'a' && folded <= 'z') || is_digit(letter) || letter == '_' || letter == '@';
}

static size_t name_length(const char *text) {
    size_t length = 0;
    while (is_name_letter(text[length]))
        length++;
    return length;
}

bool token_is_mark(const struct pawn_token *token, char mark) {
    return token->kind == TOKEN_MARK && *token->text == mark;
}

bool token_is_name(const struct pawn_token *token, const char *name) {
    return token->kind == TOKEN_NAME && token->length == strlen(name) &&
           starts_with_folded(token->text, name);
}

static bool is_word(const char *text, const char *word) {
    return name_length(text) == strlen(word) && starts_with_folded(text, word);
}

static const char *after_spaces(const char *text) {
    return text + strspn(text, " ");
}

// Whether the rest of the line is one number, perhaps in brackets.
static bool is_lone_number(const char *text, double *number) {
    text += strspn(text, " (");
    if (!is_digit(text[*text == '-' || *text == '+']))
        return false;
    char *end;
    *number = strtod(text, &end);
    end += strspn(end, " )");
    return !*end || *end == '\n' || (end[0] == '/' && (end[1] == '/' || end[1] == '*'));
}

static void obey_directive(struct lexer *lexer, const char *word) {
    const char *rest = after_spaces(word + name_length(word));
    double number = 1;
    if (is_word(word, "if")) {
        bool is_off = is_word(rest, "false") || (is_lone_number(rest, &number) && number == 0);
        lexer->hidden_depth += lexer->hidden_depth || is_off;
    } else if (lexer->hidden_depth) {
        bool is_else = is_word(word, "else") || is_word(word, "elseif");
        lexer->hidden_depth -= is_word(word, "endif") || (is_else && lexer->hidden_depth == 1);
    } else if (is_word(word, "define") && is_lone_number(after_spaces(rest + name_length(rest)), &number)) {
        table_set(&lexer->constant_of_name, name_key(rest, name_length(rest)),
                  (uint32_t)lexer->constants.count);
        array_push(&lexer->constants, number);
    }
}

static void skip_block_comment(struct lexer *lexer) {
    uint32_t first_line = lexer->line;
    for (lexer->at += 2; *lexer->at && !(lexer->at[0] == '*' && lexer->at[1] == '/'); lexer->at++)
        lexer->line += *lexer->at == '\n';
    if (*lexer->at)
        lexer->at += 2;
    else
        lexer->unclosed_comment_line = first_line;
}

// A line that starts with any other word after "#" is taken for a comment.
static void skip_directive(struct lexer *lexer) {
    obey_directive(lexer, after_spaces(lexer->at + 1));
    while (*lexer->at && *lexer->at != '\n' && !(lexer->at[0] == '/' && lexer->at[1] == '/')) {
        if (lexer->at[0] == '/' && lexer->at[1] == '*') {
            skip_block_comment(lexer);
        } else if (*lexer->at++ == '\\' && *after_spaces(lexer->at) == '\n') {
            lexer->at = after_spaces(lexer->at) + 1;
            lexer->line++;
        }
    }
}

static void skip_blanks(struct lexer *lexer) {
    for (bool starts_line = lexer->token.line != lexer->line;;) {
        const char *at = lexer->at = after_spaces(lexer->at);
        if (*at == '\n') {
            lexer->at++;
            lexer->line++;
            starts_line = true;
        } else if (at[0] == '/' && at[1] == '/') {
            lexer->at += strcspn(at, "\n");
        } else if (at[0] == '/' && at[1] == '*') {
            skip_block_comment(lexer);
        } else if (*at == '#' && starts_line) {
            skip_directive(lexer);
        } else {
            return;
        }
    }
}

// 0 if the quote is not closed on its line, as with an apostrophe in loose text.
static size_t quoted_length(const char *text) {
    size_t length = 1;
    for (; text[length] != *text; length++) {
        if (!text[length] || text[length] == '\n' || (*text == '\'' && length > 6))
            return 0;
        length += text[length] == '\\' && (text[length + 1] == *text || text[length + 1] == '\\');
    }
    return length + 1;
}

static struct pawn_token read_token(const char *at) {
    struct pawn_token token = {TOKEN_MARK, at, 1};
    if (!*at) {
        token = (struct pawn_token){TOKEN_END, at, 0};
    } else if (is_digit(*at) || (*at == '.' && is_digit(at[1]))) {
        char *end;
        token.number = strtod(at, &end);
        end += fold_letter(*end) == 'f';
        // What runs on, as in "1.2.3" or "12x", makes it no number.
        for (token.kind = TOKEN_NUMBER; is_name_letter(*end) || *end == '.'; end++)
            token.kind = TOKEN_NAME;
        token.length = (size_t)(end - at);
    } else if (is_name_letter(*at)) {
        token = (struct pawn_token){TOKEN_NAME, at, name_length(at)};
    } else if ((*at == '"' || *at == '\'') && quoted_length(at)) {
        token = (struct pawn_token){TOKEN_STRING, at, quoted_length(at)};
    } else if (*at == '"') {
        token.length = strcspn(at, "\n");
    }
    return token;
}

void lexer_next(struct lexer *lexer) {
    do {
        const char *previous_end = lexer->at;
        skip_blanks(lexer);
        lexer->token = read_token(lexer->at);
        lexer->token.line = lexer->line;
        lexer->token.follows_space = lexer->at > previous_end;
        lexer->at += lexer->token.length;
    } while (lexer->hidden_depth && lexer->token.kind != TOKEN_END);
}

void lexer_start(struct lexer *lexer, const char *text) {
    *lexer = (struct lexer){.at = text, .line = 1};
    lexer_next(lexer);
}

void lexer_free(struct lexer *lexer) {
    array_free(&lexer->constants);
    table_free(&lexer->constant_of_name);
}

static bool read_sum(struct lexer *lexer, int depth, double *number, struct error *error);

static bool read_factor(struct lexer *lexer, int depth, double *number, struct error *error) {
    struct pawn_token token = lexer->token;
    if (depth > MOST_NESTING)
        return fail(error, "the arithmetic nests more than %d deep", MOST_NESTING);
    if (token.kind == TOKEN_NAME && *lexer->at == ':') { // A tag.
        lexer->at++;
        lexer_next(lexer);
        return read_factor(lexer, depth + 1, number, error);
    }
    if (token_is_mark(&token, '-') || token_is_mark(&token, '+')) {
        lexer_next(lexer);
        bool read = read_factor(lexer, depth + 1, number, error);
        *number = read && *token.text == '-' ? -*number : *number;
        return read;
    }
    uint32_t constant = token.kind == TOKEN_NAME
                            ? table_get(&lexer->constant_of_name, name_key(token.text, token.length))
                            : TABLE_ABSENT;
    if (token_is_mark(&token, '(')) {
        lexer_next(lexer);
        if (!read_sum(lexer, depth + 1, number, error))
            return false;
        if (!token_is_mark(&lexer->token, ')'))
            return fail(error, "a bracket is not closed");
    } else if (token.kind == TOKEN_NUMBER || constant != TABLE_ABSENT) {
        *number = token.kind == TOKEN_NUMBER ? token.number : lexer->constants.items[constant];
    } else {
        return fail(error, "\"%.*s\" is not a number", token.length < 40 ? (int)token.length : 40,
                    token.text);
    }
    lexer_next(lexer);
    return true;
}

static bool read_product(struct lexer *lexer, int depth, double *number, struct error *error) {
    if (!read_factor(lexer, depth, number, error))
        return false;
    while (token_is_mark(&lexer->token, '*') || token_is_mark(&lexer->token, '/')) {
        bool divides = *lexer->token.text == '/';
        double operand = 0;
        lexer_next(lexer);
        if (!read_factor(lexer, depth, &operand, error))
            return false;
        *number = divides ? *number / operand : *number * operand;
    }
    return true;
}

static bool read_sum(struct lexer *lexer, int depth, double *number, struct error *error) {
    if (!read_product(lexer, depth, number, error))
        return false;
    while (token_is_mark(&lexer->token, '+') || token_is_mark(&lexer->token, '-')) {
        if (lexer->token.follows_space && *lexer->at != ' ' && !lexer->signs_always_join && depth == 0)
            break;
        double sign = *lexer->token.text == '-' ? -1 : 1, operand = 0;
        lexer_next(lexer);
        if (!read_product(lexer, depth, &operand, error))
            return false;
        *number += sign * operand;
    }
    return true;
}

bool lexer_read_number(struct lexer *lexer, double *number, struct error *error) {
    *number = 0;
    return read_sum(lexer, 0, number, error) &&
           (fabs(*number) <= FLT_MAX || fail(error, "a number is too large"));
}
