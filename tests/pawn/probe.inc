// The natives of tests/host/probe.c.

enum { PROBE_PLAYER, PROBE_VEHICLE, PROBE_ACTOR }
enum { PROBE_ABSENT, PROBE_PRESENT, PROBE_DRIVER }
enum { PROBE_FOUND, PROBE_NO_KEY, PROBE_WRONG_TYPE }

// Where things are in the fields of Probe_Entity.
enum { AT_POSITION = 0, AT_VELOCITY = 3, AT_AXIS = 6, AT_W = 9, AT_WORLD, AT_INTERIOR, AT_MODEL, AT_VEHICLE,
	AT_STATE, AT_NPC, AT_DRIVEN, ENTITY_FIELDS }

native Probe_Ticks();
native Probe_CountArguments(...);
native Probe_Serial();
native Probe_IsLoaded(serial);
native Probe_IsArray(const array[], size);
native Probe_CopyString(const source[], limit, target[], size);
native Probe_CallPublic(const name[], a, b, c);
native Probe_CallNative(const name[], args[], count, references);
native Probe_ConfigInt(const key[], &value);
native Probe_ConfigFloat(const key[], &Float:value);
native Probe_ConfigBool(const key[], &value);
native Probe_ConfigString(const key[], value[], size);
native Probe_EntityIds(kind, ids[], size);
native Probe_Entity(kind, id, Float:fields[]);
native Probe_Camera(playerid, Float:fields[]);
native Probe_ModelInfo(model, kind, Float:value[]);
native Probe_PlaceActor(id, Float:x, Float:y, Float:z, Float:heading);
native Probe_PlaceNPC(id, Float:x, Float:y, Float:z, Float:heading);
native Probe_CreateObject(model, Float:x, Float:y, Float:z);
native Probe_DestroyObject(id);
native Probe_MoveObject(id, Float:x, Float:y, Float:z, Float:speed, Float:rx, Float:ry, Float:rz);
native Probe_PlaceObject(id, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz);
native Probe_Object(id, Float:fields[]);
native Probe_ModelPath(model, path[], size);
