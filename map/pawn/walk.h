// Goes through a script's statements once, without running it, and hands over each call with what is known
// of its arguments there. A value that a condition, a loop or another function may change is not known.
//
// Each function is read where it stands. One with parameters that leads to a watched name, a wrapper, is also
// read at each of its calls.
#pragma once

#include "map/pawn/values.h"

struct pawn_call {
    const struct pawn_token *name; // If it is watched, perhaps no bracket follows it, or that is not closed.
    const struct pawn_symbols *symbols;
    const struct pawn_token *through; // The outermost call of a wrapper that led here, or NULL.
    bool is_conditional;              // That wrapper may pass this call by.
    bool has_callers;                 // The function that is being read is called in this file.
};

// A call in a wrapper comes more than once. This says whether it counts this time, given the sources of the
// arguments that matter: one that depends on parameters counts for each caller, and any other once.
bool pawn_call_counts(const struct pawn_call *call, unsigned sources);

struct pawn_reader {
    void *context;
    bool (*is_watched)(const struct pawn_token *name);
    // For watched names, and for the functions that the file does not define.
    void (*take_call)(void *context, const struct pawn_call *call);
    // A wrapper is not followed, because it is too deep or the file has had its share of work.
    void (*give_up)(void *context, const struct pawn_call *call);
};

void pawn_walk(const struct pawn_source *source, const struct pawn_reader *reader);
