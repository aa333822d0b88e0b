#include "map/pawn/lexer.h"

#include "map/format.h"

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

static bool is_name_letter(char letter) {
    int folded = fold_letter(letter);
    return (folded >= 'a' && folded <= 'z') || is_digit(letter) || letter == '_' || letter == '@';
}

bool token_is_one_of(const struct pawn_token *token, const char *words) {
    const char *at = token->kind == TOKEN_NAME ? strchr(words, *token->text) : NULL;
    for (; at; at = strchr(at + 1, *token->text))
        if ((at == words || at[-1] == ' ') && strncmp(at, token->text, token->length) == 0 &&
            at[token->length] == ' ')
            return true;
    return false;
}

bool token_is_name(const struct pawn_token *token, const char *name) {
    return token->kind == TOKEN_NAME && token->length == strlen(name) &&
           starts_with_folded(token->text, name);
}

bool tokens_are_equal(const struct pawn_token *a, const struct pawn_token *b) {
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

uint64_t token_key(const struct pawn_token *token) {
    return map_checksum(token->text, token->length);
}

bool token_is_float(const struct pawn_token *token) {
    return token->kind == TOKEN_NUMBER && memchr(token->text, '.', token->length);
}

static const char *after_spaces(const char *text) {
    return text + strspn(text, " ");
}

static void skip_block_comment(struct lexer *lexer) {
    uint32_t first_line = lexer->lines_passed + 1;
    for (lexer->at += 2; *lexer->at && !(lexer->at[0] == '*' && lexer->at[1] == '/'); lexer->at++)
        lexer->lines_passed += *lexer->at == '\n';
    if (*lexer->at)
        lexer->at += 2;
    else
        lexer->unclosed_comment_line = first_line;
}

static void skip_blanks(struct lexer *lexer) {
    for (;;) {
        const char *at = lexer->at = after_spaces(lexer->at);
        if (*at == '\n') {
            lexer->at++;
            lexer->lines_passed++;
            lexer->within_line = false;
        } else if (*at == '\\' && *after_spaces(at + 1) == '\n') {
            lexer->at = after_spaces(at + 1) + 1;
            lexer->lines_passed++;
        } else if (at[0] == '/' && at[1] == '/') {
            lexer->at += strcspn(at, "\n");
        } else if (at[0] == '/' && at[1] == '*') {
            skip_block_comment(lexer);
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

// Returns the token's end.
static const char *read_token(struct pawn_token *token) {
    const char *at = token->text;
    if (is_digit(*at) || (*at == '.' && is_digit(at[1]))) {
        char *end;
        token->number = strtod(at, &end);
        end += fold_letter(*end) == 'f';
        // What runs on, as in "1.2.3" or "12x", makes it no number.
        for (token->kind = TOKEN_NUMBER; is_name_letter(*end) || *end == '.'; end++)
            token->kind = TOKEN_NAME;
        return end;
    }
    if (is_name_letter(*at)) {
        token->kind = TOKEN_NAME;
        while (is_name_letter(*at))
            at++;
        return at;
    }
    if ((*at == '"' || *at == '\'') && quoted_length(at)) {
        token->kind = TOKEN_STRING;
        return at + quoted_length(at);
    }
    token->kind = *at ? TOKEN_MARK : TOKEN_END;
    return at + (*at == '"' ? strcspn(at, "\n") : *at != 0);
}

struct pawn_token lexer_next(struct lexer *lexer) {
    const char *previous_end = lexer->at;
    skip_blanks(lexer);
    struct pawn_token token = {lexer->at, .line = lexer->lines_passed + 1,
                               .follows_space = lexer->at > previous_end, .starts_line = !lexer->within_line};
    lexer->at = read_token(&token);
    lexer->within_line = true;
    token.length = (uint32_t)(lexer->at - token.text);
    return token;
}
