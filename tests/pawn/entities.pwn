// Vehicles, actors and NPCs push as fast as they really move, far from the origin too.

#include <check>
#include <a3d>

#define FAR 2900.0

enum { BY_PLACING, BY_ACTOR, BY_DRIVING, TELEPORTED, LANES };

static placed, driver, actor, car, jumper, train, Physic:crates[LANES], Float:fastest[LANES], started;

main() {}

static Float:LaneX(lane)
{
	return FAR + 20.0 * lane;
}

public OnGameModeInit()
{
	A3D_CreateStaticBox(600.0, 600.0, 1.0, FAR, FAR, 9.5);
	for (new lane = 0; lane < LANES; lane++)
		crates[lane] = A3D_CreateBox(-1, 0.8, 0.8, 0.8, LaneX(lane), FAR + (lane < BY_DRIVING ? 2.5 : 8.0), 10.4, .mass = 10.0);
	placed = NPC_Create("Placed");
	NPC_Spawn(placed);
	NPC_SetPos(placed, LaneX(BY_PLACING), FAR, 11.0);
	actor = CreateActor(0, LaneX(BY_ACTOR), FAR, 11.0, 0.0);
	car = CreateVehicle(411, LaneX(BY_DRIVING), FAR, 10.7, 0.0, 0, 0, -1);
	driver = NPC_Create("Driver");
	NPC_Spawn(driver);
	jumper = CreateVehicle(411, LaneX(TELEPORTED), FAR, 10.7, 0.0, 0, 0, -1);
	CreateVehicle(414, FAR - 50.0, FAR, 11.0, 0.0, 0, 0, -1);
	train = AddStaticVehicle(538, FAR - 100.0, FAR, 30.0, 0.0, 0, 0);
	SetTimer("Seat", 300, false);
	SetTimer("Go", 1500, false);
	return 1;
}

forward Seat();
public Seat()
{
	NPC_PutInVehicle(driver, car, 0);
}

forward Go();
public Go()
{
	new Float:x, Float:y, Float:z, A3D_HIT:types[8], ids[8];
	Check(A3D_RayCast(FAR - 50.0, FAR, 0.0, FAR - 50.0, FAR, 20.0, x, y, z, .flags = A3D_COLLIDE_VEHICLES), "a ray meets the Mule");
	CheckNear(z, 11.0 - 0.97, 0.01, "under its wheels");
	Check(IsValidVehicle(train + 3), "the engine has carriages");
	CheckEqual(A3D_OverlapSphere(FAR - 100.0, FAR, 30.0, 1.0, types, ids, .flags = A3D_COLLIDE_VEHICLES), 1, "and only it has a body");

	started = GetTickCount();
	NPC_Move(driver, LaneX(BY_DRIVING), FAR + 20.0, 10.7, NPC_MOVE_TYPE_DRIVE, 1.0);
	SetVehiclePos(jumper, LaneX(TELEPORTED), FAR + 16.0, 10.7);
	SetTimer("Step", 30, true);
}

forward Step();
public Step()
{
	static bool:done;
	new Float:way = 2.0 * (GetTickCount() - started) / 1000.0;
	for (new lane = 0; lane < LANES; lane++)
		if (A3D_GetSpeed(crates[lane]) > fastest[lane])
			fastest[lane] = A3D_GetSpeed(crates[lane]);
	if (way < 5.0)
	{
		NPC_SetPos(placed, LaneX(BY_PLACING), FAR + way, 11.0);
		SetActorPos(actor, LaneX(BY_ACTOR), FAR + way, 11.0);
	}
	if (way < 5.5 || done)
		return;

	done = true;
	new Float:x, Float:y, Float:z;
	printf("the crates made %f, %f, %f and %f m/s", fastest[0], fastest[1], fastest[2], fastest[3]);
	for (new lane = BY_PLACING; lane <= BY_ACTOR; lane++)
	{
		A3D_GetPosition(crates[lane], x, y, z);
		Check(y > FAR + 4.0, "what is put along at 2 m/s pushes a crate ahead");
		Check(fastest[lane] < 2.0 * 2.0 + 1.0, "and does not throw it");
	}
	Check(fastest[BY_DRIVING] > 5.0 && fastest[BY_DRIVING] < 2.0 * 10.0 + 1.0, "a car at 10 m/s strikes its crate as such");
	CheckNear(fastest[TELEPORTED], 0.0, 0.01, "one that jumps over a crate leaves it alone");
	Finish();
}
