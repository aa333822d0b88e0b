// Every creator, the ids, and every getter and setter, with arguments by name, through <3DAndreas>.

#include <check>
#include <3DAndreas>

main() {}

static CheckPlace(Physic:id, Float:x, Float:y, Float:z, const what[])
{
	new Float:atX, Float:atY, Float:atZ;
	Check(A3D_GetPosition(.physicid = id, .x = atX, .y = atY, .z = atZ), what);
	CheckPoint(atX, atY, atZ, x, y, z, 0.001, what);
}

// The top of what lies under (x, y).
static CheckTop(Physic:id, A3D_HIT:expected, Float:x, Float:y, Float:top, const what[])
{
	new Float:hitX, Float:hitY, Float:hitZ, A3D_HIT:type, hitid = -1;
	A3D_RayCast(x, y, 50.0, x, y, -50.0, hitX, hitY, hitZ, type, hitid);
	Check(type == expected && Physic:hitid == id, what);
	CheckNear(hitZ, top, 0.002, what);
}

static Creators()
{
	new Physic:id = A3D_CreateSphere(.modelid = -1, .radius = 0.5, .x = 0.0, .y = 0.0, .z = 5.0, .mass = 2.0, .worldid = 3, .interiorid = 4);
	CheckEqual(id, 0, "ids start at 0");
	CheckEqual(A3D_GetObjectID(id), INVALID_OBJECT_ID, "model -1 shows nothing");
	Check(A3D_GetWorld(id) == 3 && A3D_GetInterior(id) == 4 && A3D_GetMass(id) == 2.0, "a sphere's arguments");

	id = A3D_CreateObject(.modelid = 1598, .x = 10.0, .y = 0.0, .z = 5.0, .rx = 0.0, .ry = 0.0, .rz = 0.0, .mass = 0.0);
	CheckNear(A3D_GetMass(id), 0.15, 0.0001, "a model takes its mass from models.json");
	CheckEqual(GetObjectModel(A3D_GetObjectID(id)), 1598, "and gets a global object");
	CheckEqual(A3D_GetObjectPhysic(A3D_GetObjectID(id)), id, "which leads back to it");
	CheckEqual(A3D_CreateObject(19999, 0.0, 0.0, 0.0), INVALID_PHYSIC_ID, "a model with no shape fails");
	CheckEqual(A3D_CreateStaticObject(.modelid = 1598, .x = 0.0, .y = 0.0, .z = 0.0), INVALID_PHYSIC_ID, "a static needs collision");

	// A moving object may have begun to fall by the time that a ray meets it, so these are held up.
	id = A3D_CreateBox(.modelid = -1, .sizeX = 1.0, .sizeY = 4.0, .sizeZ = 1.0, .x = 20.0, .y = 0.0, .z = 5.0, .rx = 90.0);
	A3D_SetGravity(.physicid = id, .gravity = 0.0);
	CheckTop(id, A3D_HIT_OBJECT, 20.0, 0.0, 7.0, "a turned box");
	id = A3D_CreateCylinder(.modelid = -1, .radius = 0.5, .height = 3.0, .x = 30.0, .y = 0.0, .z = 5.0);
	A3D_SetGravity(id, 0.0);
	CheckTop(id, A3D_HIT_OBJECT, 30.4, 0.0, 6.5, "a cylinder");
	id = A3D_CreateCapsule(-1, 0.5, 3.0, 40.0, 0.0, 5.0);
	A3D_SetGravity(id, 0.0);
	CheckTop(id, A3D_HIT_OBJECT, 40.4, 0.0, 6.3, "a capsule");
	CheckTop(A3D_CreateStaticBox(.sizeX = 1.0, .sizeY = 1.0, .sizeZ = 6.0, .x = 50.0, .y = 0.0, .z = 1.0), A3D_HIT_STATIC, 50.0, 0.0, 4.0, "a static box");
	id = A3D_CreateStaticCylinder(.radius = 1.0, .height = 2.0, .x = 60.0, .y = 0.0, .z = 1.0);
	CheckPlace(A3D_CreateZone(.sizeX = 2.0, .sizeY = 2.0, .sizeZ = 2.0, .x = 60.0, .y = 0.0, .z = 9.0), 60.0, 0.0, 9.0, "a zone");
	CheckPlace(A3D_CreateZoneSphere(.radius = 2.0, .x = 60.0, .y = 0.0, .z = 20.0), 60.0, 0.0, 20.0, "a round zone");
	CheckTop(id, A3D_HIT_STATIC, 60.0, 0.0, 2.0, "a static cylinder, under zones that no ray sees");

	Check(A3D_DestroyObject(.physicid = id) && !A3D_IsValidObject(.physicid = id), "a destroyed id is invalid");
	CheckEqual(A3D_CreateZoneSphere(Float:0x7FC00000, 0.0, 0.0, 0.0), INVALID_PHYSIC_ID, "NaN is refused");
	CheckEqual(A3D_CreateZoneSphere(1.0, 0.0, 0.0, 90.0), id, "the id is reused");
}

static Area()
{
	new Physic:walls[4], Physic:none[4] = {Physic:77, ...};
	Check(A3D_CreateArea(.minX = 100.0, .minY = 200.0, .maxX = 110.0, .maxY = 204.0, .minZ = 1.0, .maxZ = 3.0, .walls = walls, .worldid = -1, .width = 1.0, .interiorid = 6), "an area");
	CheckPlace(walls[0], 105.0, 199.5, 2.0, "its south wall");
	CheckPlace(walls[1], 105.0, 204.5, 2.0, "its north wall");
	CheckPlace(walls[2], 99.5, 202.0, 2.0, "its west wall");
	CheckPlace(walls[3], 110.5, 202.0, 2.0, "its east wall");
	CheckTop(walls[1], A3D_HIT_STATIC, 110.9, 204.9, 3.0, "its corners are closed");
	CheckEqual(A3D_GetInterior(walls[3]), 6, "its interior");

	new Physic:next = A3D_CreateZoneSphere(1.0, 0.0, 0.0, 0.0);
	A3D_DestroyObject(next);
	Check(!A3D_CreateArea(0.0, 0.0, 0.0, 1.0, 0.0, 1.0, none), "an empty area fails");
	Check(!A3D_CreateArea(99990.0, 0.0, 100000.0, 1.0, 0.0, 1.0, none, .width = 4.0), "so does one whose last wall is outside the world");
	Check(!A3D_IsValidObject(next) && none[0] == Physic:77, "and it leaves nothing behind");
}

static Properties()
{
	new Physic:id = A3D_CreateSphere(-1, 0.5, 0.0, 100.0, 5.0), Float:x, Float:y, Float:z;
	CheckEqual(_:A3D_GetCollisions(.physicid = id), 95, "it collides with all but water");
	Check(A3D_SetCollisions(.physicid = id, .flags = A3D_COLLIDE_MAP | A3D_COLLIDE_WATER | A3D_COLLIDE_ACTORS), "a mask is set");
	CheckEqual(_:A3D_GetCollisions(id), 65, "without water");
	Check(A3D_SetPosition(.physicid = id, .x = 1.0, .y = 102.0, .z = 3.0), "a teleport");
	CheckPlace(id, 1.0, 102.0, 3.0, "is seen at once");
	Check(A3D_SetRotation(.physicid = id, .rx = 10.0, .ry = -20.0, .rz = 390.0) && A3D_GetRotation(.physicid = id, .rx = x, .ry = y, .rz = z), "a rotation");
	CheckPoint(x, y, z, 10.0, 340.0, 30.0, 0.001, "comes back wrapped");
	Check(A3D_SetVelocity(.physicid = id, .vx = 0.0, .vy = -3.0, .vz = 0.0) && A3D_SetMass(id, 2.0) && A3D_ApplyImpulse(.physicid = id, .x = 0.0, .y = 0.0, .z = 8.0), "a push");
	A3D_GetVelocity(.physicid = id, .vx = x, .vy = y, .vz = z);
	CheckPoint(x, y, z, 0.0, -3.0, 4.0, 0.0001, "adds impulse over mass");
	Check(A3D_GetSpeed(.physicid = id) == 5.0 && A3D_GetMoveAngle(.physicid = id) == 180.0, "speed and heading");
	Check(A3D_SetSpin(id, 0.0, 90.0, 0.0) && A3D_ApplyImpulseAt(id, 1.0, 0.0, 0.0, 1.0, 102.0, 3.5) && A3D_GetSpin(id, x, y, z), "a push off centre");
	CheckPoint(x, y, z, 0.0, 90.0 + 143.239, 0.0, 0.01, "adds spin");

	Check(A3D_SetAcceleration(.physicid = id, .ax = 0.0, .ay = 0.0, .az = 1.0) && A3D_SetRollingFriction(.physicid = id, .deceleration = 1.0)
		&& A3D_SetPlanar(.physicid = id, .planar = false) && A3D_SetCollisionSpeed(.physicid = id, .speed = 0.0)
		&& A3D_SetFriction(.physicid = id, .friction = 1.0) && A3D_SetBounce(.physicid = id, .bounce = 0.0)
		&& A3D_SetDamping(.physicid = id, .linear = 0.0, .angular = 0.0) && A3D_SetBuoyancy(.physicid = id, .buoyancy = 2.0, .drag = 0.5)
		&& A3D_SetSyncError(.physicid = id, .error = 0.5) && A3D_IsMoving(.physicid = id), "the other setters");
	Check(A3D_SetWorld(.physicid = id, .worldid = cellmax) && A3D_SetInterior(.physicid = id, .interiorid = 0)
		&& A3D_GetWorld(.physicid = id) == cellmax && A3D_GetInterior(.physicid = id) == 0, "any world");

	Check(A3D_SetExtra(.physicid = id, .slot = 7, .value = -5) && A3D_GetExtra(.physicid = id, .slot = 7) == -5 && !A3D_SetExtra(id, 8, 1), "eight slots");
	Check(A3D_SetExtra(id, A3D_EXTRA_KEY(8), 0) && A3D_HasExtra(.physicid = id, .slot = A3D_EXTRA_KEY(8)) && !A3D_SetExtra(id, A3D_EXTRA_KEY(-1), 0), "keys");
	Check(A3D_RemoveExtra(.physicid = id, .slot = A3D_EXTRA_KEY(8)) && !A3D_HasExtra(id, A3D_EXTRA_KEY(8)), "a key is removed");
}

public OnGameModeInit()
{
	Check(A3D_IsConnected(), "physics is up before the first script");
	Creators();
	Area();
	Properties();

	new active, updates, Float:milliseconds, name[A3D_MAX_SHARD_NAME], expected[32];
	Check(A3D_GetStats(.active = active, .updates = updates, .milliseconds = milliseconds) && active >= 6, "statistics");
	format(expected, sizeof (expected), "server-%d", GetConsoleVarAsInt("network.port"));
	A3D_GetShardName(name);
	CheckText(name, expected, "the shard is named after its port");
	Check(!A3D_GetShardName(name, 1 << 24), "an array size past the script's memory is refused");
	Finish();
	return 1;
}
