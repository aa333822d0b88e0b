// The server's interfaces as C++ classes, so that a compiler and not we decide where each method goes.
//
// Only the order of declaration is given here. Built for Linux, it gives the slots that a real server was
// seen to have; built for Windows, those of the Microsoft layout. No header is included, because there are
// none for that target here.
#pragma once

using Size = decltype(sizeof 0);
using Uid = unsigned long long;
using Cell = int;

// Methods that a3d never calls.
#define JOIN(a, b) a##b
#define NUMBERED(name, number) JOIN(name, number)
#define OTHER_1                                   \
    virtual void NUMBERED(other, __COUNTER__)() { \
        __builtin_trap();                         \
    }
#define OTHER_2 OTHER_1 OTHER_1
#define OTHER_8 OTHER_2 OTHER_2 OTHER_2 OTHER_2

struct View {
    const char *data;
    Size length;
};

struct Version {
    unsigned char major, minor, patch;
    unsigned short build;
};

template <typename Handler> struct Dispatcher {
    Handler *handler = nullptr;

    virtual bool add(Handler *added, signed char) {
        return (handler = added);
    }
    virtual bool remove(Handler *removed) {
        return handler == removed && !(handler = nullptr);
    }
};

struct Extensible {
    virtual void *get_extension(Uid) {
        return nullptr;
    }
    virtual bool add_extension(void *, bool) {
        return false;
    }
    virtual bool remove_extension(void *) {
        return false;
    }
    virtual bool remove_extension(Uid) {
        return false;
    }
    virtual ~Extensible() = default;

  private:
    // As large, and as aligned, as the hash table that the server keeps here.
    struct {
        Uid wide;
        void *words[5];
        unsigned narrow[2];
#ifdef _WIN32
        Uid empty_bases;
#endif
    } extensions;
};

struct Identified {
    virtual Uid uid() = 0;
};

struct Config : Extensible {
    virtual View string(View key) = 0;
    virtual int *integer(View key) = 0;
    virtual float *number(View key) = 0;
    OTHER_2
    virtual int type(View key) = 0;
    OTHER_8 OTHER_2 OTHER_1 virtual bool *flag(View key) = 0;
};

struct Logger {
    OTHER_2
    virtual void log(int level, const char *format, ...) = 0;
};

struct TickHandler {
    virtual void tick(long long elapsed_microseconds, long long now_nanoseconds) = 0;
};

struct Core : Extensible, Logger {
    virtual Version version() = 0;
    OTHER_2
    virtual Dispatcher<TickHandler> &ticks() = 0;
    virtual Config &config() = 0;
};

struct Component;

struct ComponentList : Extensible {
    virtual Component *find(Uid uid) = 0;
};

struct Component : Extensible, Identified {
    virtual int supported_version() {
        return 1;
    }
    virtual View name() {
        return {};
    }
    virtual int type() {
        return 0;
    }
    virtual Version version() {
        return {};
    }
    virtual void load(Core *) {
    }
    virtual void init(ComponentList *) {
    }
    virtual void ready() {
    }
    virtual void about_to_free(Component *) {
    }
    virtual void provide_configuration(Logger *, Config *, bool) {
    }
    virtual void free() {
    }
    virtual void reset() {
    }
};

struct PoolHandler {
    virtual void created(void *entry) = 0;
    virtual void destroyed(void *entry) = 0;
};

struct Pool {
    OTHER_2 OTHER_2 OTHER_1 virtual Dispatcher<PoolHandler> &changes() = 0;
};

struct PoolComponent : Component, Pool {};

struct Argument {
    int kind;
    union {
        Cell value;
        void *pointer;
    };
    Size count;
};

struct Arguments {
    Argument *items;
    Size count;
};

struct Script {
    OTHER_8 OTHER_8 OTHER_8 OTHER_8 OTHER_8 OTHER_8 OTHER_8 OTHER_1 virtual void *amx() = 0;
    OTHER_1
    virtual int id() = 0;
    OTHER_1
    virtual Cell call_native(const char *name, Arguments arguments) = 0;
};

struct ScriptHandler {
    virtual void loaded(Script &script) = 0;
    virtual void unloading(Script &script) = 0;
};

// On Linux, overriding a method of the second base takes a slot in the first table too.
struct PawnComponent : Component {
    Uid uid() override {
        return 0x78906cd9f19c36a6;
    }
    virtual Dispatcher<ScriptHandler> &scripts() = 0;
    virtual void *const *amx_functions() = 0;
    OTHER_2
    virtual Script *gamemode() = 0;
};

struct Vector {
    float x, y, z;
};

struct Npc : Extensible, Identified {
    OTHER_8 OTHER_8 OTHER_2 OTHER_1 virtual void set_velocity(Vector velocity, bool shifts) = 0;
};
