#include "client-component/local/spelling.h"

#include "common/text.h"

#include <dirent.h>
#include <string.h>
#include <unistd.h>

static bool same_but_for_case(const char *a, const char *b) {
    while (*a && fold_letter(*a) == fold_letter(*b)) {
        a++;
        b++;
    }
    return *a == *b;
}

// `name` is the last part of `path`.
static void respell(const char *path, char *name) {
    char first = *name;
    *name = '\0';
    DIR *folder = opendir(*path ? path : ".");
    *name = first;
    if (!folder)
        return;
    const struct dirent *entry = readdir(folder);
    while (entry && !same_but_for_case(entry->d_name, name))
        entry = readdir(folder);
    if (entry)
        memcpy(name, entry->d_name, strlen(name) + 1);
    closedir(folder);
}

void spell_as_on_disk(char *path) {
    for (char *name = path; *name; name += strspn(name, "/")) {
        char *end = name + strcspn(name, "/"), after = *end;
        *end = '\0';
        if (end > name && access(path, F_OK) != 0)
            respell(path, name);
        *end = after;
        name = end;
    }
}
