// A stand-in server whose method tables the compiler laid out. It takes commands on standard input, and ends
// the output of each with a line "= RESULT". See compiled_server.py for the other end.
#include "server_interfaces.hpp"

extern "C" {
int printf(const char *format, ...);
int vprintf(const char *format, __builtin_va_list arguments);
int scanf(const char *format, ...);
int fflush(void *stream);
int strcmp(const char *a, const char *b);
int memcmp(const void *a, const void *b, Size size);
Size strlen(const char *text);
char *strcpy(char *to, const char *from);

// capi_library.c
void put_npc(void *npc);
void *Object_FromID(int id);
bool Object_Destroy(void *object);
bool Object_GetPos(void *object, float *x, float *y, float *z);

int serve(Component *component);
}

// Nothing is ever deleted, and nothing abstract is called.
void operator delete(void *) noexcept {
}
#ifdef _WIN32
extern "C" int _fltused = 0;
extern "C" void _purecall() {
    __builtin_trap();
}
#endif

namespace {

enum { NAME_SIZE = 256, MAX_ARGUMENTS = 32, DATA_CELLS = 1024 };

// The virtual machine: data and heap, and no stack

using Native = Cell (*)(void *amx, const Cell *params);

struct NativeEntry {
    const char *name;
    Native function;
};

const NativeEntry *natives;
int native_count;
Cell memory[2 * DATA_CELLS], heap_end = 4 * DATA_CELLS, pushed[MAX_ARGUMENTS];
int pushed_count;
char public_name[NAME_SIZE];

int amx_allot(void *, int count, Cell *address, Cell **cells) {
    *address = heap_end;
    *cells = memory + heap_end / 4;
    heap_end += 4 * count;
    return 0;
}

int amx_release(void *, Cell address) {
    heap_end = address;
    return 0;
}

int amx_resolve_address(void *, Cell address, Cell **cell) {
    if (address < 0 || address >= heap_end)
        return 5;
    *cell = memory + address / 4;
    return 0;
}

int amx_find_public(void *, const char *name, int *index) {
    strcpy(public_name, name);
    return *index = 0;
}

int amx_push(void *, Cell value) {
    pushed[pushed_count++] = value;
    return 0;
}

int amx_execute(void *, Cell *result, int) {
    printf("public %s", public_name);
    while (pushed_count > 0)
        printf(" %d", pushed[--pushed_count]);
    printf("\n");
    *result = 1;
    return 0;
}

int amx_register(void *, const NativeEntry *entries, int count) {
    natives = entries;
    native_count = count;
    return 0;
}

// The server's objects

struct Gamemode final : Script {
    void *amx() override {
        return memory;
    }
    int id() override {
        return 41;
    }
    Cell call_native(const char *name, Arguments arguments) override {
        Cell params[1 + MAX_ARGUMENTS] = {Cell(4 * arguments.count)};
        for (Size i = 0; i < arguments.count; i++)
            params[1 + i] = arguments.items[i].value;
        for (int i = 0; i < native_count; i++)
            if (strcmp(natives[i].name, name) == 0)
                return natives[i].function(memory, params);
        return 0;
    }
};

struct Pawn final : PawnComponent {
    Dispatcher<ScriptHandler> dispatcher;
    Gamemode script;
    void *functions[52] = {};

    Pawn() {
        functions[3] = (void *)amx_allot;
        functions[7] = (void *)amx_execute;
        functions[9] = (void *)amx_find_public;
        functions[13] = (void *)amx_resolve_address;
        functions[29] = (void *)amx_push;
        functions[33] = (void *)amx_register;
        functions[34] = (void *)amx_release;
    }
    Dispatcher<ScriptHandler> &scripts() override {
        return dispatcher;
    }
    void *const *amx_functions() override {
        return functions;
    }
    Script *gamemode() override {
        return &script;
    }
};

struct Objects final : PoolComponent {
    Dispatcher<PoolHandler> dispatcher;

    Uid uid() override {
        return 0x59f8415f72da6160;
    }
    Dispatcher<PoolHandler> &changes() override {
        return dispatcher;
    }
};

struct Components final : ComponentList {
    Pawn pawn;
    Objects objects;

    Component *find(Uid uid) override {
        const Uid capi = 0x10467dd8d4c56fc6;
        if (uid == objects.uid() || uid == capi)
            return &objects;
        return uid == pawn.uid() ? &pawn : nullptr;
    }
};

struct Settings final : Config {
    enum Type { INT, STRING, FLOAT, BOOL = 4 };
    struct Entry {
        char key[NAME_SIZE], text[NAME_SIZE];
        int type, integer;
        float number;
        bool flag;
    } entries[8];
    int count = 0;

    Entry *find(View key) {
        for (int i = 0; i < count; i++)
            if (strlen(entries[i].key) == key.length && memcmp(entries[i].key, key.data, key.length) == 0)
                return &entries[i];
        return nullptr;
    }
    void read_entry() {
        Entry &entry = entries[count++];
        scanf("%255s %d %f %255s", entry.key, &entry.type, &entry.number, entry.text);
        entry.integer = int(entry.number);
        entry.flag = entry.number != 0;
    }
    int type(View key) override {
        return find(key) ? find(key)->type : -1;
    }
    View string(View key) override {
        return type(key) == STRING ? View{find(key)->text, strlen(find(key)->text)} : View{};
    }
    int *integer(View key) override {
        return type(key) == INT ? &find(key)->integer : nullptr;
    }
    float *number(View key) override {
        return type(key) == FLOAT ? &find(key)->number : nullptr;
    }
    bool *flag(View key) override {
        return type(key) == BOOL ? &find(key)->flag : nullptr;
    }
};

struct Server final : Core {
    Dispatcher<TickHandler> dispatcher;
    Settings settings;
    Components components;
    Component *component = nullptr;

    Version version() override {
        return {1, 5, 8, 3079};
    }
    Dispatcher<TickHandler> &ticks() override {
        return dispatcher;
    }
    Config &config() override {
        return settings;
    }
    void log(int level, const char *format, ...) override {
        __builtin_va_list arguments;
        __builtin_va_start(arguments, format);
        printf("log %d ", level);
        vprintf(format, arguments);
        printf("\n");
        __builtin_va_end(arguments);
    }

    // Calls every method of the component, so that one which pops the wrong number of bytes shows.
    int start() {
        View name = component->name();
        Version own = component->version();
        printf("component %.*s %d.%d.%d\n", int(name.length), name.data, own.major, own.minor, own.patch);
        if (component->supported_version() != 1 || component->type() != 0 || component->uid() == 0 ||
            component->get_extension(1) || component->add_extension(this, false) ||
            component->remove_extension(this) || component->remove_extension(Uid(1)))
            return 0;
        component->provide_configuration(this, &settings, false);
        component->load(this);
        component->init(&components);
        components.pawn.dispatcher.handler->loaded(components.pawn.script);
        component->ready();
        return 1;
    }

    int stop() {
        components.pawn.dispatcher.handler->unloading(components.pawn.script);
        component->about_to_free(&components.pawn);
        component->about_to_free(component);
        component->free();
        return !dispatcher.handler && !components.pawn.dispatcher.handler &&
               !components.objects.dispatcher.handler;
    }

    static int read_number() {
        int number = 0;
        scanf("%d", &number);
        return number;
    }

    Cell call() {
        char name[NAME_SIZE];
        Argument items[MAX_ARGUMENTS];
        scanf("%255s", name);
        int count = read_number();
        for (int i = 0; i < count; i++)
            items[i].value = read_number();
        return components.pawn.script.call_native(name, {items, Size(count)});
    }

    Cell obey(const char *command) {
        auto is = [command](const char *name) { return strcmp(command, name) == 0; };
        if (is("start"))
            return start();
        if (is("stop"))
            return stop();
        if (is("call"))
            return call();
        if (is("peek"))
            return memory[read_number()];
        if (is("locate")) {
            float *out = reinterpret_cast<float *>(memory);
            return Object_GetPos(Object_FromID(read_number()), out, out + 1, out + 2);
        }
        if (is("set")) {
            settings.read_entry();
        } else if (is("poke")) {
            int index = read_number();
            memory[index] = read_number();
        } else if (is("tick")) {
            dispatcher.handler->tick(5000, 0);
        } else if (is("reset")) {
            component->reset();
        } else if (is("destroy")) {
            void *object = Object_FromID(read_number());
            components.objects.dispatcher.handler->destroyed(object);
            Object_Destroy(object);
        }
        return 0;
    }
};

struct OnlyNpc : Npc {
    Uid uid() override {
        return 0;
    }
    void set_velocity(Vector velocity, bool shifts) override {
        printf("velocity %.2f %.2f %.2f %d\n", velocity.x, velocity.y, velocity.z, shifts);
    }
};

} // namespace

int serve(Component *component) {
    OnlyNpc npc;
    put_npc(&npc);
    Server server;
    server.component = component;
    for (char command[NAME_SIZE]; scanf("%255s", command) == 1; fflush(nullptr))
        printf("= %d\n", server.obey(command));
    return 0;
}
