// What looks like a placement in a map script, yet is in no form that is read. It is counted and named, so
// that no object goes missing in silence.
#pragma once

#include "map/import/state.h"
#include "map/pawn/walk.h"

struct lookalike {
    const struct pawn_token *first; // The name of a function, or the number that starts a row.
    size_t count;
};

// All zeros is empty. It points into the script's tokens.
struct lookalikes {
    ARRAY(struct lookalike) groups;
    struct table group_of_name;
};

// A call of an unknown function with a model, a position and a rotation.
void lookalikes_see_call(struct lookalikes *lookalikes, const struct pawn_call *call);

// The same seven numbers in no call: a row of an array or of a table.
void lookalikes_see_rows(struct lookalikes *lookalikes, const struct pawn_source *source);

// Gives one warning for each function and one for the rows, frees them, and returns how many there were.
size_t lookalikes_report(struct lookalikes *lookalikes, struct import *import, const char *file);

// Warns of the objects of Multi Theft Auto in the text. True if it has some and is XML from its start.
bool lookalikes_report_xml(struct import *import, const char *file, const char *text);
