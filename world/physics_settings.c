#include "world/physics_settings.h"

#include "world/traits.h"

#define KEY(name, least, most, help) {#name, offsetof(struct physics_settings, name), least, most},

TRAITS_COMPLETE(PHYSICS_KEY_ROWS, PHYSICS_KEY_COUNT);

const struct physics_key physics_keys[] = {PHYSICS_KEY_ROWS(KEY)};
