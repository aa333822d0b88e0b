#include "client-component/local/spelling.h"

// Windows ignores letter case by itself.
void spell_as_on_disk(char *path) { // NOLINT(readability-non-const-parameter)
    (void)path;
}
