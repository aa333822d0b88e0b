// What can be told of a script from its form alone: where its statements end, which functions it defines, and
// which names it may write to. Text that is not Pawn does no harm.
#pragma once

#include "common/table.h"
#include "map/pawn/preprocessor.h"

enum {
    PAWN_NESTING_LIMIT = 64,   // Of statements. A deeper one is read as one long expression.
    PAWN_CALL_DEPTH_LIMIT = 8, // Of wrappers.
};

struct pawn_function {
    const struct pawn_token *name; // Its parameters follow, in brackets.
    const struct pawn_token *body, *end;
    bool is_called;      // From elsewhere in the file.
    bool has_references; // A parameter with "&".
    bool has_jumps;      // A "goto".
    bool leads_on;       // To a watched name, itself or through other functions of the file.
};

struct pawn_outline {
    const struct pawn_source *source;
    bool (*is_watched)(const struct pawn_token *name);
    ARRAY(struct pawn_function) functions; // In the order of the file.
    struct table function_of_name;
    struct table written_by_functions; // A set of names.
};

// Set the first two members, and leave the rest zero.
void outline_read(struct pawn_outline *outline);
void outline_free(struct pawn_outline *outline);

// NULL if the file defines none of that name.
const struct pawn_function *outline_function(const struct pawn_outline *outline,
                                             const struct pawn_token *name);

// Visits each name from `first` up to `end` that is assigned to, or handed to a function that may change it.
void outline_visit_writes(const struct pawn_outline *outline, const struct pawn_token *first,
                          const struct pawn_token *end,
                          void (*visit)(void *context, const struct pawn_token *name), void *context);

// A name that is no keyword, before a round bracket.
bool token_starts_call(const struct pawn_token *token);

// Whether it heads a loop, whose body follows the bracket: "for", "while", or a macro such as "foreach".
bool token_starts_loop(const struct pawn_token *token);

// Each gives the token after the statement, which is past `first` and at most `end`. A simple one holds no
// others, and ends after its semicolon or with its line.
const struct pawn_token *simple_statement_end(const struct pawn_token *first, const struct pawn_token *end);
const struct pawn_token *statement_end(const struct pawn_token *first, const struct pawn_token *end);
