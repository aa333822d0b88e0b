// Loads the component that is named on the command line, and hands it to compiled_server.cpp.
#include <stdio.h>

#ifdef _WIN32
#include <windows.h>
#define FIND(path, name) GetProcAddress(LoadLibraryA(path), name)
#else
#include <dlfcn.h>
#define FIND(path, name) dlsym(dlopen(path, RTLD_NOW), name)
#endif

int serve(void *component);

int main(int argc, char **argv) {
    void *(*entry_point)(void) = argc == 2 ? (void *)FIND(argv[1], "ComponentEntryPoint") : NULL;
    if (!entry_point) {
        puts("the component did not load");
        return 1;
    }
    return serve(entry_point());
}
