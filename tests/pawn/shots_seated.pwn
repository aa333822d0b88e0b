// Shots of a driver with a load and cargo, whose car rests on one end and is then destroyed.

#include <check>
#include <a3d>

static driver, car, Physic:wall, step;
static Float:x, Float:y, Float:z, A3D_HIT:type, hitid, material;

main() {}

public OnGameModeInit()
{
	wall = A3D_CreateStaticBox(1.0, 9.0, 9.0, 30.0, 0.0, 10.0);
	SetTimer("Next", 200, false);
	return 1;
}

static bool:ShotReachesWall(ago)
{
	return A3D_TraceShot(driver, -9.0, 0.0, 10.0, 50.0, 0.0, 10.0, x, y, z, type, hitid, .ago = ago) && type == A3D_HIT_STATIC && hitid == _:wall;
}

forward Next();
public Next()
{
	static Physic:load, Physic:cargo, seated;
	switch (step++)
	{
		case 0:
		{
			driver = NPC_Create("Driver");
			NPC_Spawn(driver);
			car = CreateVehicle(411, 0.0, 0.0, 10.0, 0.0, -1, -1, -1);
			CreateVehicle(411, 0.0, 4.5, 8.7, 0.0, -1, -1, -1);
			NPC_PutInVehicle(driver, car, 0);
		}
		case 1:
		{
			load = A3D_CreateBox(-1, 1.0, 1.0, 1.0, 0.0, 20.0, 10.0);
			cargo = A3D_CreateBox(-1, 1.0, 1.0, 1.0, 0.0, 30.0, 10.0);
			Check(A3D_AttachToPlayer(load, driver, 3.0, 0.0, 0.0) && A3D_AttachToVehicle(cargo, car, 6.0, 0.0, 0.0), "the driver and the car take a crate each");
		}
		case 2:
		{
			Check(A3D_RayCast(2.0, 0.0, 10.0, 50.0, 0.0, 10.0, x, y, z, type, hitid) && hitid == _:load, "a ray hits the driver's");
			Check(A3D_RayCast(4.0, 0.0, 10.0, 50.0, 0.0, 10.0, x, y, z, type, hitid) && hitid == _:cargo, "and the car's");
			Check(A3D_RayCast(-9.0, 0.0, 10.0, 50.0, 0.0, 10.0, x, y, z, type, .ignoretype = A3D_HIT_PLAYER, .ignoreid = driver) && type == A3D_HIT_STATIC,
				"but neither if it ignores the driver");
			Check(ShotReachesWall(0), "nor does the driver's shot");

			new expected;
			Check(A3D_RayCast(0.0, 4.5, 20.0, 0.0, 4.5, 0.0, x, y, z, .material = expected) && expected != 0, "another car has a surface");
			Check(A3D_IsPlayerStanding(driver, type, hitid, material) && type == A3D_HIT_VEHICLE, "the car's nose rests on it");
			CheckEqual(material, expected, "and is told of that surface");

			Check(A3D_Detach(load) && ShotReachesWall(100), "a shot of a moment ago passes what they have just dropped");
			Check(!ShotReachesWall(0) && hitid == _:load, "and one of this moment hits it");
			A3D_DestroyObject(load);
			A3D_DestroyObject(cargo);
		}
		case 3: seated = GetTickCount();
		case 4:
		{
			NPC_RemoveFromVehicle(driver);
			NPC_SetPos(driver, 0.0, -20.0, 10.0);
			DestroyVehicle(car);
		}
		case 5:
		{
			Check(ShotReachesWall(GetTickCount() - seated) && !A3D_DidShotLackHistory(), "a car that they left does not stop their shot, though it has gone");
			Finish();
			return;
		}
	}
	SetTimer("Next", 300, false);
}
