// Scripts that were written on Windows name their files in any letter case.
#pragma once

// Changes the letter case of each part of `path` that does not exist to that of one that does, if any.
void spell_as_on_disk(char *path);
