// The constants and variables that are in scope at a line of a script, and what they hold there.
#pragma once

#include "common/table.h"
#include "map/pawn/preprocessor.h"

enum { PAWN_LIST_LIMIT = 16 };

// What a value was made from, whether or not it is known.
enum {
    FROM_PARAMETER = 1, // Of the function that is being read where it stands, with no caller.
    FROM_CALL = 2,      // An argument of the outermost call that is being followed.
    FROM_VARIABLE = 4,
};

struct pawn_value {
    int count; // Of numbers; 0 if it is not known.
    bool is_list, is_float;
    unsigned sources;
    double numbers[PAWN_LIST_LIMIT];
    char trouble[120]; // Why it is not known, or "".
};

struct pawn_symbol {
    const struct pawn_token *name;
    struct pawn_value value;
    uint32_t frame;   // 0 for a global.
    uint32_t hides;   // The index of an earlier one of its name, or TABLE_ABSENT.
    uint32_t section; // That gave it its value, which is not known past the section's end.
    bool is_float;
    bool is_reassigned;
    bool is_shared; // Other functions change it, so its value lasts only for its `era`.
    uint32_t era;
};

// Set `source`, and leave the rest zero.
struct pawn_symbols {
    const struct pawn_source *source;
    ARRAY(struct pawn_symbol) stack;
    struct table latest;      // From a name to its index.
    ARRAY(uint32_t) assigned; // Indices, since the outermost branch began.
    uint32_t frame;           // Of the function in hand, which sees no other's locals.
    uint32_t era;             // Grows whenever code runs that is not followed.
};

void symbols_free(struct pawn_symbols *symbols);

// NULL if there is none. These pointers last until the next declaration.
struct pawn_symbol *symbols_find(const struct pawn_symbols *symbols, const struct pawn_token *name);
struct pawn_symbol *symbols_declare(struct pawn_symbols *symbols, const struct pawn_token *name,
                                    const struct pawn_value *value);

// Ends the scope that began when the stack had that many.
void symbols_leave_scope(struct pawn_symbols *symbols, size_t count);

// What the symbol holds where `name` stands.
struct pawn_value symbols_read(const struct pawn_symbols *symbols, const struct pawn_symbol *symbol,
                               const struct pawn_token *name);
void symbols_assign(struct pawn_symbols *symbols, struct pawn_symbol *symbol, const struct pawn_token *name,
                    const struct pawn_value *value);
void symbol_forget(struct pawn_symbol *symbol);

// Forgets what was assigned since `assigned` had that many, because that code may not have run.
void symbols_leave_branch(struct pawn_symbols *symbols, size_t count);
