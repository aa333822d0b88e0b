// Works out expressions and the arguments of calls, as far as they are arithmetic on what is known.
#pragma once

#include "map/pawn/symbols.h"

enum { PAWN_ARGUMENTS_LIMIT = 20, PAWN_ARITHMETIC_DEPTH_LIMIT = 32 };

// The value of all the tokens from `first` up to `end`: a sum, or a list in braces.
struct pawn_value pawn_evaluate(const struct pawn_symbols *symbols, const struct pawn_token *first,
                                const struct pawn_token *end);

// The first comma outside brackets, or `end`.
const struct pawn_token *pawn_next_comma(const struct pawn_token *token, const struct pawn_token *end);

// One that cannot be read matters only if it is used.
struct pawn_argument {
    const struct pawn_token *first, *end;
    const struct pawn_token *name; // As in ".worldid = 5"; else NULL.
    struct pawn_value value;
};

struct pawn_arguments {
    int count;   // With those past the limit, which are not kept.
    int unnamed; // How many have no name.
    struct pawn_argument items[PAWN_ARGUMENTS_LIMIT];
};

// `open` is a round bracket with a partner. Commas may be missing: "10.0 -1.0" is a sum in a call that has
// all its commas and `needed` arguments, and else two values.
void pawn_read_arguments(const struct pawn_symbols *symbols, const struct pawn_token *open, int needed,
                         struct pawn_arguments *arguments);

// The argument at that place, or with one of those names, each of which has a space after it. NULL if there
// is none, or it is "_".
const struct pawn_argument *pawn_find_argument(const struct pawn_arguments *arguments, int place,
                                               const char *names);
