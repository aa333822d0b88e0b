// The component object that the server loads, and its life.
//
// The server takes its components through each phase in no set order. So Pawn may start scripts before our
// "ready", and may run their exit callbacks after our "free": a3d starts at whichever of the first script and
// "ready" comes first, and stops when the first component of any kind is about to be freed.
#include "client-component/omp/binding.h"

#include "common/array.h"

#define OLDEST_SERVER "1.5.8"
#define OLDEST_SERVER_NUMBER 0x010508

bool binding_running;

static bool usable, started;

static struct subscription { struct omp_object *dispatcher, *handler; } subscriptions[5];
static size_t subscription_count;

static void subscribe(struct omp_object *dispatcher, struct omp_object *handler) {
    METHOD_OF(dispatcher, DISPATCHER_ADD, bool, struct omp_object *, int8_t)(dispatcher, handler, 0);
    subscriptions[subscription_count++] = (struct subscription){dispatcher, handler};
}

static void unsubscribe_all(void) {
    if (subscription_count > 0)
        players_listen(false);
    while (subscription_count > 0) {
        struct subscription last = subscriptions[--subscription_count];
        METHOD_OF(last.dispatcher, DISPATCHER_REMOVE, bool, struct omp_object *)
        (last.dispatcher, last.handler);
    }
}

static void start_once(void) {
    if (usable && !started) {
        started = binding_running = true;
        component_start();
    }
}

// Handlers

#define SELF __attribute__((unused)) struct omp_object *self
#define UNUSED __attribute__((unused))
#define HANDLER(name, ...)                                      \
    static const any_function name##_methods[] = {__VA_ARGS__}; \
    static struct omp_object name = {name##_methods}

static METHOD void on_tick(SELF, UNUSED int64_t elapsed, UNUSED int64_t now) {
    if (binding_running) {
        objects_on_tick();
        component_tick();
    }
}

static METHOD void on_script_loaded(SELF, struct omp_object *object) {
    start_once();
    struct server_script *script = scripts_add(object);
    if (!script) {
        server_log(SERVER_LOG_ERROR, "out of memory: a script gets no natives");
        return;
    }
    natives_offer(script);
    component_script_loaded(script);
}

static METHOD void on_script_unloading(SELF, struct omp_object *object) {
    struct server_script *script = scripts_remove(object);
    if (script)
        component_script_unloading(script);
    free(script);
}

static METHOD void on_object_created(SELF, UNUSED capi_handle object) {
}

static METHOD void on_object_destroyed(SELF, capi_handle object) {
    objects_on_destroyed(object);
}

static METHOD void on_vehicle_created(SELF, UNUSED capi_handle vehicle) {
    entities_changed(SERVER_VEHICLE);
}

static METHOD void on_vehicle_destroyed(SELF, capi_handle vehicle) {
    entities_changed(SERVER_VEHICLE);
    attachments_on_destroyed(SERVER_VEHICLE, vehicle);
}

static METHOD void on_actor_created(SELF, UNUSED capi_handle actor) {
    entities_changed(SERVER_ACTOR);
}

static METHOD void on_actor_destroyed(SELF, capi_handle actor) {
    entities_changed(SERVER_ACTOR);
    attachments_on_destroyed(SERVER_ACTOR, actor);
}

HANDLER(tick_handler, (any_function)on_tick);
HANDLER(script_handler, (any_function)on_script_loaded, (any_function)on_script_unloading);
HANDLER(object_handler, (any_function)on_object_created, (any_function)on_object_destroyed);
HANDLER(vehicle_handler, (any_function)on_vehicle_created, (any_function)on_vehicle_destroyed);
HANDLER(actor_handler, (any_function)on_actor_created, (any_function)on_actor_destroyed);

// The phases

static struct omp_object *find_component(struct omp_object *list, uint64_t uid) {
    return METHOD_OF(list, COMPONENT_LIST_FIND, struct omp_object *, uint64_t)(list, uid);
}

// A server that runs without that component simply has no such entities.
static void watch_pool(struct omp_object *component, struct omp_object *handler) {
    if (component) {
        struct omp_object *pool = omp_base_at(component, POOL_BASE_OFFSET);
        subscribe(METHOD_OF(pool, POOL_DISPATCHER, struct omp_object *)(pool), handler);
    }
}

static bool check_server(struct omp_object *list, struct error *error) {
    struct omp_version version = core_version();
    if ((version.major << 16 | version.minor << 8 | version.patch) < OLDEST_SERVER_NUMBER)
        return fail(error, "this server is open.mp %d.%d.%d; update it to " OLDEST_SERVER " or later",
                    version.major, version.minor, version.patch);
    if (find_component(list, UID_3DANDREAS))
        return fail(error,
                    "3DAndreas is loaded as well and has the same natives; take one of the two out of the "
                    "components folder");
    if (!find_component(list, UID_PAWN))
        return fail(
            error,
            "the Pawn component is not loaded; put the server's own file back in the components folder");
    if (!find_component(list, UID_CAPI))
        return fail(error,
                    "the $CAPI component is not loaded; put the server's own file back in the components "
                    "folder, and name it in config.json if that has a \"components\" list");
    const char *missing = capi_load();
    if (missing)
        return fail(error,
                    "the $CAPI component lacks %s; use the one that comes with open.mp " OLDEST_SERVER
                    " or later",
                    missing);
    return true;
}

static METHOD void on_load(SELF, struct omp_object *core) {
    core_attach(core);
}

static METHOD void on_init(SELF, struct omp_object *list) {
    struct error error;
    usable = check_server(list, &error);
    if (!usable) {
        server_log(SERVER_LOG_ERROR, "not started: %s", error.text);
        return;
    }
    struct omp_object *pawn = find_component(list, UID_PAWN);
    scripts_attach(pawn);
    subscribe(METHOD_OF(pawn, PAWN_DISPATCHER, struct omp_object *)(pawn), &script_handler);
    subscribe(core_tick_dispatcher(), &tick_handler);
    watch_pool(find_component(list, UID_OBJECTS), &object_handler);
    watch_pool(find_component(list, UID_VEHICLES), &vehicle_handler);
    watch_pool(find_component(list, UID_ACTORS), &actor_handler);
    players_listen(true);
}

static METHOD void on_ready(SELF) {
    start_once();
}

static METHOD void on_reset(SELF) {
    if (binding_running) {
        objects_on_reset();
        component_reset();
    }
}

// At the first of these calls no component has been freed yet, so every dispatcher is still there.
static METHOD void on_component_leaving(SELF, UNUSED struct omp_object *component) {
    unsubscribe_all();
    if (binding_running) {
        binding_running = false;
        component_stop();
        scripts_clear();
    }
}

// The rest of what a component must answer

static METHOD void *get_extension(SELF, UNUSED uint64_t uid) {
    return NULL;
}

static METHOD bool add_extension(SELF, UNUSED void *extension, UNUSED bool owned) {
    return false;
}

static METHOD bool remove_extension(SELF, UNUSED void *extension) {
    return false;
}

static METHOD bool remove_extension_by_uid(SELF, UNUSED uint64_t uid) {
    return false;
}

static METHOD void do_nothing(SELF) {
}

static METHOD void provide_configuration(SELF, UNUSED void *logger, UNUSED void *config,
                                         UNUSED bool defaults) {
}

static METHOD int supported_major_version(SELF) {
    return 1;
}

static METHOD int component_type(SELF) {
    return 0;
}

static METHOD uint64_t component_uid(SELF) {
    return UID_A3D;
}

static const struct omp_view name = {"a3d", 3};

static struct omp_version own_version(void) {
    char *rest;
    uint8_t major = (uint8_t)strtol(A3D_VERSION, &rest, 10);
    uint8_t minor = (uint8_t)strtol(rest + 1, &rest, 10);
    return (struct omp_version){major, minor, (uint8_t)strtol(rest + 1, NULL, 10), 0};
}

#ifdef _WIN32
static METHOD void *destroy(struct omp_object *self, UNUSED int flags) {
    return self;
}

static METHOD struct omp_view *component_name(SELF, struct omp_view *result) {
    *result = name;
    return result;
}

static METHOD struct omp_version *component_version(SELF, struct omp_version *result) {
    *result = own_version();
    return result;
}
#else
static struct omp_view component_name(SELF) {
    return name;
}

static struct omp_version component_version(SELF) {
    return own_version();
}
#endif

static const any_function component_methods[] = {
    (any_function)get_extension,
    (any_function)add_extension,
#ifdef _WIN32 // Overloads are in reverse order, and there is one destructor.
    (any_function)remove_extension_by_uid,
    (any_function)remove_extension,
    (any_function)destroy,
#else
    (any_function)remove_extension,
    (any_function)remove_extension_by_uid,
    (any_function)do_nothing,
    (any_function)do_nothing,
#endif
    (any_function)supported_major_version,
    (any_function)component_name,
    (any_function)component_type,
    (any_function)component_version,
    (any_function)on_load,
    (any_function)on_init,
    (any_function)on_ready,
    (any_function)on_component_leaving,
    (any_function)provide_configuration,
    (any_function)do_nothing, // free: all state is static
    (any_function)on_reset,
};

static const any_function uid_methods[] = {(any_function)component_uid};

EXPORTED void *ComponentEntryPoint(void);

// The server only calls this object's methods. Every word but the first is the second base, which is thus
// found wherever a build of the server expects it.
void *ComponentEntryPoint(void) {
    static struct omp_object words[32];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i].methods = i == 0 ? component_methods : uid_methods;
    return words;
}
