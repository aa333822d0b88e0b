// Obeys the directives of one file, expands its macros and pairs its brackets. #include is not followed.
#pragma once

#include "map/pawn/lexer.h"

enum {
    PAWN_TOKENS_LIMIT = 1 << 24, // Of a file, with all that its macros make and look at.
    PAWN_EXPANSIONS_LIMIT = 32,  // Macros within macros. A deeper one stays as it is.
    PAWN_PADDING = 8,            // TOKEN_ENDs before and after the tokens, so that it is safe to look around.
};

typedef ARRAY(struct pawn_token) token_array;

struct pawn_source {
    token_array tokens;
    const struct pawn_token *first, *end;

    // A condition that this file alone cannot decide has all its branches read. Each is a section, and this
    // holds the index of the token that follows it. Section 0 is the whole file.
    ARRAY(uint32_t) section_ends;
    uint32_t unclosed_comment_line; // Or 0.
};

// A macro with a name that `is_watched` knows is obeyed only if it leads to another such name. The rest are
// hooks, which pass the call on. False past the limit of tokens; free the source either way.
bool pawn_preprocess(const char *text, bool (*is_watched)(const struct pawn_token *name),
                     struct pawn_source *source, struct error *error);
void pawn_source_free(struct pawn_source *source);
