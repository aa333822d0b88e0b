// An NPC does the job of the delivery example: it loads one crate, and leaves the server with another in its arms.

#include <player>

#define DEPOT_X 120.0
#define DEPOT_Y 2500.0
#define DEPOT_Z 15.5
#define TRUCK 1
#define FIRST_CRATE (Physic:1)
#define SECOND_CRATE (Physic:2)

main() {}

static PressY()
{
	CallRemoteFunction("OnPlayerKeyStateChange", "iii", player, _:KEY_YES, 0);
}

static bool:IsCarriedBy(Physic:crate, A3D_HIT:expected, id)
{
	new A3D_HIT:type, carrier;
	return A3D_GetCarrier(crate, type, carrier) && type == expected && carrier == id;
}

public OnGameModeInit()
{
	StandAt(DEPOT_X, DEPOT_Y - 1.5, DEPOT_Z + 1.0, 0.0);
	SetTimer("Fetch", 500, false);
	return 1;
}

forward Fetch();
public Fetch()
{
	PressY();
	Check(IsCarriedBy(FIRST_CRATE, A3D_HIT_PLAYER, player), "Y picks up the nearest crate");
	StandAt(DEPOT_X + 10.0, DEPOT_Y - 3.6, DEPOT_Z + 1.0, 0.0);
	SetTimer("Load", 500, false);
}

forward Load();
public Load()
{
	new Float:x, Float:y, Float:z;
	PressY();
	A3D_GetVelocity(FIRST_CRATE, x, y, z);
	CheckPoint(x, y, z, 0.0, 2.0, 3.0, 0.01, "Y again throws it ahead");
	SetTimer("AwaitStrap", 100, false);
}

forward AwaitStrap();
public AwaitStrap()
{
	if (A3D_IsMoving(FIRST_CRATE))
		SetTimer("AwaitStrap", 100, false);
	else
		SetTimer("Drive", 100, false);
}

forward Drive();
public Drive()
{
	Check(IsCarriedBy(FIRST_CRATE, A3D_HIT_VEHICLE, TRUCK), "it lands on the bed, and is strapped down");
	SetVehiclePos(TRUCK, DEPOT_X + 20.0, DEPOT_Y, DEPOT_Z + 0.9);
	StandAt(DEPOT_X + 1.0, DEPOT_Y - 1.5, DEPOT_Z + 1.0, 0.0);
	PressY();
	Check(IsCarriedBy(SECOND_CRATE, A3D_HIT_PLAYER, player), "the next is picked up");
	NPC_Destroy(player);
	SetTimer("Conclude", 500, false);
}

forward Conclude();
public Conclude()
{
	new Float:x, Float:y, Float:z;
	A3D_GetPosition(FIRST_CRATE, x, y, z);
	CheckPoint(x, y, z, DEPOT_X + 20.0, DEPOT_Y - 1.5, DEPOT_Z + 1.0, 0.7, "the first goes with the truck");
	Check(!A3D_IsAttached(SECOND_CRATE), "the second is dropped when its carrier leaves");
	Finish();
}
