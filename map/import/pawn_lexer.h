// Cuts Pawn source into tokens, leaving out comments, directives and whatever `#if 0` hides.
#pragma once

#include "common/table.h"
#include "map/bake/files.h"

enum token_kind { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_STRING, TOKEN_MARK };

struct pawn_token {
    enum token_kind kind;
    const char *text; // A string's has its quotes.
    size_t length;
    double number;
    uint32_t line;
    bool follows_space;
};

struct lexer {
    struct pawn_token token; // The current one.
    const char *at;
    uint32_t line;
    uint32_t hidden_depth;          // Conditions that are open within an `#if 0`, counting itself.
    uint32_t unclosed_comment_line; // Or 0.
    bool signs_always_join;         // See lexer_read_number().
    ARRAY(double) constants;        // From `#define NAME NUMBER`.
    struct table constant_of_name;
};

// `text` has been through text_tidy(). The first token is then current.
void lexer_start(struct lexer *lexer, const char *text);
void lexer_next(struct lexer *lexer);
void lexer_free(struct lexer *lexer);

bool token_is_mark(const struct pawn_token *token, char mark);

// Letter case does not matter.
bool token_is_name(const struct pawn_token *token, const char *name);

// Reads arithmetic on numbers and constants, starting at the current token. Unless `signs_always_join`,
// a sign with space before it and none after starts a new value, as in a list whose commas are missing.
bool lexer_read_number(struct lexer *lexer, double *number, struct error *error);
