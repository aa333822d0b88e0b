// The server's log and settings.
#include "client-component/omp/binding.h"

#include <limits.h>
#include <stdarg.h>

enum { LOG_LINE_SIZE = 1001, DEFAULT_ACKS_LIMIT = 3000, DEFAULT_PORT = 7777 };

static struct omp_object *core, *config;

void core_attach(struct omp_object *server_core) {
    core = server_core;
    config = METHOD_OF(core, CORE_CONFIG, struct omp_object *)(core);
}

// A Microsoft method returns any structure through a pointer, which follows the object.
struct omp_version core_version(void) {
#ifdef _WIN32
    struct omp_version version;
    return *METHOD_OF(core, CORE_VERSION, struct omp_version *, struct omp_version *)(core, &version);
#else
    return METHOD_OF(core, CORE_VERSION, struct omp_version)(core);
#endif
}

static struct omp_view config_string(struct omp_view key) {
#ifdef _WIN32
    struct omp_view text;
    return *METHOD_OF(config, CONFIG_STRING, struct omp_view *, struct omp_view *,
                      struct omp_view)(config, &text, key);
#else
    return METHOD_OF(config, CONFIG_STRING, struct omp_view, struct omp_view)(config, key);
#endif
}

struct omp_object *core_tick_dispatcher(void) {
    return METHOD_OF(core, CORE_TICK_DISPATCHER, struct omp_object *)(core);
}

void server_log(enum server_log_level level, const char *format, ...) {
    char line[LOG_LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);

    // A variadic method is a plain function in both layouts.
    struct omp_object *logger = omp_base_at(core, SECOND_BASE_OFFSET);
    ((void (*)(struct omp_object *, int, const char *, ...))logger->methods[LOGGER_LOG])(logger, (int)level,
                                                                                         "[a3d] %s", line);
}

static struct omp_view view_of(const char *text) {
    return (struct omp_view){text, strlen(text)};
}

static enum omp_config_type type_of(const char *key) {
    return METHOD_OF(config, CONFIG_TYPE, int, struct omp_view)(config, view_of(key));
}

static const void *value_of(const char *key, int slot) {
    return METHOD_OF(config, slot, const void *, struct omp_view)(config, view_of(key));
}

static enum server_config_result mismatch(enum omp_config_type type) {
    return type == TYPE_ABSENT ? SERVER_CONFIG_ABSENT : SERVER_CONFIG_WRONG_TYPE;
}

bool server_config_has(const char *key) {
    return type_of(key) != TYPE_ABSENT;
}

enum server_config_result server_config_float(const char *key, double *value) {
    enum omp_config_type type = type_of(key);
    if (type == TYPE_INT)
        *value = *(const int *)value_of(key, CONFIG_INT);
    else if (type == TYPE_FLOAT)
        *value = *(const float *)value_of(key, CONFIG_FLOAT);
    else
        return mismatch(type);
    return SERVER_CONFIG_FOUND;
}

enum server_config_result server_config_int(const char *key, int *value) {
    double number;
    enum server_config_result result = server_config_float(key, &number);
    if (result != SERVER_CONFIG_FOUND)
        return result;
    if (!(number >= INT_MIN && number <= INT_MAX) || number != (int)number)
        return SERVER_CONFIG_WRONG_TYPE;
    *value = (int)number;
    return SERVER_CONFIG_FOUND;
}

enum server_config_result server_config_bool(const char *key, bool *value) {
    enum omp_config_type type = type_of(key);
    if (type != TYPE_BOOL)
        return mismatch(type);
    *value = *(const bool *)value_of(key, CONFIG_BOOL);
    return SERVER_CONFIG_FOUND;
}

enum server_config_result server_config_string(const char *key, char *value, size_t size) {
    enum omp_config_type type = type_of(key);
    if (type != TYPE_STRING)
        return mismatch(type);
    struct omp_view text = config_string(view_of(key));
    if (text.length >= size)
        return SERVER_CONFIG_TOO_LONG;
    if (text.length > 0)
        memcpy(value, text.data, text.length);
    value[text.length] = '\0';
    return SERVER_CONFIG_FOUND;
}

int server_acks_limit(void) {
    int limit = DEFAULT_ACKS_LIMIT;
    server_config_int("network.acks_limit", &limit);
    return limit;
}

int server_port(void) {
    int port = DEFAULT_PORT;
    server_config_int("network.port", &port);
    return port;
}

bool server_custom_model_path(int model, char *path, size_t size) {
    struct capi_text dff = {0}, txd = {0};
    if (!binding_running || !capi.CustomModel_GetPath(model, &dff, &txd) || dff.length == 0)
        return false;
    char folder[1024] = "models";
    if (server_config_string("artwork.models_path", folder, sizeof folder) == SERVER_CONFIG_TOO_LONG)
        return false;
    int length = snprintf(path, size, "%s/%.*s", folder, (int)dff.length, dff.data);
    return length > 0 && (size_t)length < size;
}
