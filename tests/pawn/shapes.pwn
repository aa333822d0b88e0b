// Balls fall into buckets, and a truck is loaded. After the daemon's death the truck drives over a rifle.

#include <check>
#include <a3d>

#define BIN (-2000)
#define BUCKETS 40

static Physic:balls[BUCKETS], Physic:table, Physic:crate, Physic:rifle, truck, driver;

main() {}

public OnGameModeInit()
{
	A3D_CreateStaticBox(400.0, 400.0, 1.0, 0.0, 0.0, -0.5);

	new Compound:bucket = A3D_CreateCompound();
	A3D_AddBoxPart(bucket, 0.66, 0.66, 0.03, 0.0, 0.0, 0.015, .density = 4.0);
	A3D_AddBoxPart(bucket, 0.03, 0.66, 0.5, -0.315, 0.0, 0.28);
	A3D_AddBoxPart(bucket, 0.03, 0.66, 0.5, 0.315, 0.0, 0.28);
	A3D_AddBoxPart(bucket, 0.6, 0.03, 0.5, 0.0, -0.315, 0.28);
	A3D_AddBoxPart(bucket, 0.6, 0.03, 0.5, 0.0, 0.315, 0.28);
	CheckEqual(A3D_LoadModel(BIN, "bin.col"), 1, "the bin is loaded");
	Check(A3D_PrepareHollowModel(BIN) == A3D_HOLLOW_PENDING, "its hollow shape is begun");
	Check(A3D_PrepareHollowModel(1234) == A3D_HOLLOW_IMPOSSIBLE, "a model with no collision has none");
	for (new i = 0; i < BUCKETS; i++)
	{
		new Float:x = 20.0 + 2.0 * i;
		new Physic:made = i % 2 ? A3D_CreateHollowObject(BIN, x, 0.0, 0.2, .mass = 5.0)
			: A3D_CreateCompoundObject(2713, bucket, x, 0.0, 0.2, .rz = 10.0 * i, .mass = 5.0);
		Check(A3D_GetShape(made) == A3D_SHAPE_COMPOUND, "a bucket is a compound");
		balls[i] = A3D_CreateSphere(-1, 0.1, x + 0.05, 0.0, 2.0, 0.5);
	}
	Check(A3D_DestroyCompound(bucket) && !A3D_IsValidCompound(bucket), "the list of parts goes before its bodies");
	table = A3D_CreateObject(2115, -20.0, 0.0, 0.5);

	truck = CreateVehicle(455, 0.0, 0.0, 1.4, 0.0, 0, 0, -1);
	crate = A3D_CreateObject(1220, 0.0, -2.0, 3.5);
	rifle = A3D_CreateObject(357, 0.0, 12.0, 0.1, 90.0, 0.0, 90.0);
	driver = NPC_Create("Driver");
	NPC_Spawn(driver);
	NPC_PutInVehicle(driver, truck, 0);
	SetTimer("Loaded", 3000, false);
	return 1;
}

static CheckAll(Float:truckY, Float:slip)
{
	new Float:x, Float:y, Float:z, inside;
	for (new i = 0; i < BUCKETS; i++)
	{
		A3D_GetPosition(balls[i], x, y, z);
		inside += _:(VectorSize(x - 20.0 - 2.0 * i, y, 0.0) < 0.45 && 0.11 < z < 0.16);
	}
	CheckEqual(inside, BUCKETS, "each ball lies on the floor of its bucket");
	A3D_GetPosition(table, x, y, z);
	CheckPoint(x, y, z, -20.0, 0.0, 0.0, 0.01, "the table stands on its foot");
	Check(A3D_IsLineOfSight(-19.5, -5.0, 0.4, -19.5, 5.0, 0.4, .flags = A3D_COLLIDE_ALL), "one sees under it");
	Check(!A3D_IsLineOfSight(-20.0, -5.0, 0.4, -20.0, 5.0, 0.4, .flags = A3D_COLLIDE_ALL), "but for its leg");
	A3D_GetPosition(crate, x, y, z);
	printf("the crate is at %f %f %f", x, y - truckY, z);
	CheckNear(z, 1.5 + 0.339, 0.01, "the crate lies on the bed");
	CheckPoint(x, y - truckY, 0.0, 0.0, -2.0, 0.0, slip, "where it was put");
	A3D_GetPosition(rifle, x, y, z);
	CheckPoint(x, y, z, 0.0, 12.0, 0.025, 0.01, "the rifle lies where it fell");
}

forward Loaded();
public Loaded()
{
	CheckAll(0.0, 0.02);
	print("all is loaded");
}

public A3D_OnConnectionRestored()
{
	// They would fall through a bucket that had lost its floor, and out of one that had become a hull.
	for (new i = 0; i < BUCKETS; i++)
		A3D_SetVelocity(balls[i], 0.5, 0.0, 1.0);
	Check(NPC_StartPlayback(driver, "haul", true, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0), "the truck sets off");
	SetTimer("Arrived", 7500, false);
}

forward Arrived();
public Arrived()
{
	CheckAll(27.0, 0.3);
	Finish();
}
