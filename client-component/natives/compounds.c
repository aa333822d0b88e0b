// Compound and hollow bodies.
#include "client-component/natives/compounds.h"

#include "client-component/local/compounds.h"
#include "client-component/natives/objects.h"

enum { NO_DRAFT = -1 };
enum { HOLLOW_IMPOSSIBLE = -1, HOLLOW_PENDING = 0, HOLLOW_READY = 1 };

// What scripts call a Compound. A body takes the parts that it has at the time.
struct draft {
    uint32_t script; // 0 while it is free.
    ARRAY(struct shape_part) parts;
};

static struct draft drafts[COMPOUND_DRAFTS_LIMIT];

static void drop_draft(struct draft *draft) {
    array_free(&draft->parts);
    draft->script = 0;
}

void drafts_drop_script(uint32_t script) {
    for (struct draft *draft = drafts; draft < drafts + COMPOUND_DRAFTS_LIMIT; draft++)
        if (draft->script == script)
            drop_draft(draft);
}

void drafts_stop(void) {
    for (struct draft *draft = drafts; draft < drafts + COMPOUND_DRAFTS_LIMIT; draft++)
        drop_draft(draft);
}

static struct draft *find_draft(cell id) {
    return id >= 0 && id < COMPOUND_DRAFTS_LIMIT && drafts[id].script ? &drafts[id] : NULL;
}

static struct draft *arg_draft(const struct server_call *call, int index) {
    struct draft *draft = find_draft(arg_int(call, index));
    if (!draft)
        creation_failed(call->name, NO_MODEL_ID, "%d is no compound", (int)arg_int(call, index));
    return draft;
}

NATIVE(A3D_CreateCompound, 0, NO_DRAFT) {
    for (cell id = 0; id < COMPOUND_DRAFTS_LIMIT; id++) {
        if (!drafts[id].script) {
            drafts[id].script = server_script_serial(call->script);
            return id;
        }
    }
    creation_failed(call->name, NO_MODEL_ID,
                    "there are %d already; A3D_DestroyCompound leaves bodies as they are",
                    COMPOUND_DRAFTS_LIMIT);
    return NO_DRAFT;
}

NATIVE(A3D_DestroyCompound, 1, false) {
    struct draft *draft = find_draft(arg_int(call, 0));
    if (draft)
        drop_draft(draft);
    return draft != NULL;
}

NATIVE_ROW(A3D_IsValidCompound, 1, false, find_draft(arg_int(call, 0)) != NULL);

// From `index` on come the position, the angles unless it is a sphere, and the density.
static cell add_part(const struct server_call *call, struct shape_spec shape, int index) {
    struct draft *draft = arg_draft(call, 0);
    if (!draft)
        return false;
    bool turns = shape.kind != SHAPE_SPHERE;
    shape.offset = arg_vec3(call, index);
    struct shape_part part = primitive_part(&shape, turns ? arg_rotation(call, index + 3) : quat_identity(),
                                            arg_float(call, index + (turns ? 6 : 3)));
    struct error error;
    bool added = (draft->parts.count < COMPOUND_PARTS_LIMIT ||
                  fail(&error, "a compound has up to %d parts", COMPOUND_PARTS_LIMIT)) &&
                 shape_part_check(&part, &error) &&
                 (array_try_push(&draft->parts, part) || fail(&error, "out of memory"));
    if (!added)
        creation_failed(call->name, NO_MODEL_ID, "%s", error.text);
    return added;
}

NATIVE_ROW(A3D_AddBoxPart, 11, false, add_part(call, box_spec(arg_vec3(call, 1)), 4));
NATIVE_ROW(A3D_AddSpherePart, 6, false, add_part(call, sphere_spec(arg_float(call, 1)), 2));
NATIVE_ROW(A3D_AddCylinderPart, 10, false,
           add_part(call, cylinder_spec(arg_float(call, 1), arg_float(call, 2)), 3));
NATIVE_ROW(A3D_AddCapsulePart, 10, false,
           add_part(call, capsule_spec(arg_float(call, 1), arg_float(call, 2)), 3));

// From `index` on come the compound, the position and the angles.
static bool arg_compound_body(const struct server_call *call, int index, enum body_kind kind,
                              struct body *body) {
    const struct draft *draft = arg_draft(call, index);
    if (!draft)
        return false;
    struct error error;
    struct compound_spec spec = {{draft->parts.items, draft->parts.count}};
    const struct compound *compound = compounds_are_known(&error) ? compounds_add(&spec, &error) : NULL;
    if (!compound) {
        creation_failed(call->name, NO_MODEL_ID, "%s", error.text);
        return false;
    }
    struct shape shape = compound_shape(compound);
    *body = creation_defaults(kind, shape.spec, arg_vec3(call, index + 1));
    body_take_shape(body, &shape);
    body->rotation = arg_rotation(call, index + 4);
    return true;
}

NATIVE(A3D_CreateCompoundObject, 10, NO_BODY_ID) {
    struct body body;
    if (!arg_compound_body(call, 1, BODY_MOVING, &body))
        return NO_BODY_ID;
    body.model = arg_int(call, 0);
    body.mass = arg_mass(call, 8, body.mass);
    return create_for_script(call, &body, 9);
}

NATIVE(A3D_CreateStaticCompound, 8, NO_BODY_ID) {
    struct body body;
    return arg_compound_body(call, 0, BODY_STATIC, &body) ? create_for_script(call, &body, 7) : NO_BODY_ID;
}

static bool may_be_hollow(const struct server_call *call) {
    struct error error;
    bool known = compounds_are_known(&error);
    if (!known)
        creation_failed(call->name, NO_MODEL_ID, "%s", error.text);
    return known;
}

NATIVE(A3D_CreateHollowObject, 9, NO_BODY_ID) {
    return may_be_hollow(call) ? create_of_model(call, MODEL_HOLLOW) : NO_BODY_ID;
}

NATIVE(A3D_PrepareHollowModel, 1, HOLLOW_IMPOSSIBLE) {
    if (!may_be_hollow(call))
        return HOLLOW_IMPOSSIBLE;
    const struct model_info *info = models_peek(arg_int(call, 0), MODEL_HOLLOW);
    if (!info || info->pending)
        return HOLLOW_PENDING;
    if (!info->can_move)
        creation_failed(call->name, arg_int(call, 0), "%s", info->problem);
    return info->can_move ? HOLLOW_READY : HOLLOW_IMPOSSIBLE;
}
