// Cuts Pawn source, or loose text with some Pawn in it, into tokens, leaving out the comments.
#pragma once

#include "map/bake/files.h"

#include <string.h>

enum token_kind { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_STRING, TOKEN_MARK };

struct pawn_token {
    const char *text; // A string's has its quotes. A mark is one character.
    double number;
    uint32_t length, line;
    uint8_t kind;
    bool follows_space, starts_line;

    // The preprocessor sets these.
    uint8_t expansions; // How many macros it came through.
    uint32_t span;      // From an opening bracket to its closing one; 0 if it has none.
    uint32_t section;   // See pawn_source.
};

// Set `at` to a text that has been through text_tidy(), and leave the rest zero.
struct lexer {
    const char *at;
    uint32_t lines_passed;
    uint32_t unclosed_comment_line; // Or 0.
    bool within_line;
};

struct pawn_token lexer_next(struct lexer *lexer);

static inline bool token_is_mark(const struct pawn_token *token, char mark) {
    return token->kind == TOKEN_MARK && *token->text == mark;
}

static inline bool token_is_any_mark(const struct pawn_token *token, const char *marks) {
    return token->kind == TOKEN_MARK && strchr(marks, *token->text);
}

// `words` has a space after each. Letter case matters.
bool token_is_one_of(const struct pawn_token *token, const char *words);

// Letter case does not matter.
bool token_is_name(const struct pawn_token *token, const char *name);

bool tokens_are_equal(const struct pawn_token *a, const struct pawn_token *b);
uint64_t token_key(const struct pawn_token *token);

// Whether it is a number with a decimal point.
bool token_is_float(const struct pawn_token *token);

// A name that is joined to a colon, as in "Float:". The token must not be the last.
static inline bool token_is_tag(const struct pawn_token *token) {
    return token->kind == TOKEN_NAME && token_is_mark(token + 1, ':') && !token[1].follows_space;
}

// The token after this one, or after all that its brackets hold.
static inline const struct pawn_token *token_after(const struct pawn_token *token) {
    return token + token->span + 1;
}

// For "%.*s".
#define TOKEN_TEXT(token) ((token)->length < 40 ? (int)(token)->length : 40), (token)->text
