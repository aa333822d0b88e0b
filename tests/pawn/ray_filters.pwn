// What rays pass through, and where A3D_FindRandomPoint offers no place. The ground is grass, and the house stone.

#include "player.inc"

const GROUND = 1000, HOUSE = 1001, NOTHING = -1;

static car;

main() {}

HitDown(Float:atX, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:type = A3D_HIT_NONE, id = 0)
{
	new Float:unused, hitid = NOTHING;
	A3D_RayCast(atX, 0.0, 50.0, atX, 0.0, -50.0, unused, unused, unused, .hitid = hitid, .through = through, .ignoretype = type, .ignoreid = id);
	return hitid;
}

bool:IsOffered(Float:atX, Float:radius = 0.1)
{
	new Float:unused;
	return A3D_FindRandomPoint(atX, 0.0, 1.0, radius, unused, unused, unused);
}

public OnGameModeInit()
{
	CreateActor(0, -20.0, 0.0, 1.0, 0.0);
	car = CreateVehicle(411, -30.0, 0.0, 0.7, 0.0, -1, -1, -1);
	A3D_CreateBox(-1, 1.0, 1.0, 1.0, -40.0, 0.0, 0.5);
	SetTimer("Gather", 200, false);
	return 1;
}

forward Gather();
public Gather()
{
	StandAt(-10.0, 0.0, 1.0, 0.0);
	SetTimer("Ask", 300, false);
}

forward Ask();
public Ask()
{
	CheckEqual(HitDown(0.0, A3D_MATERIAL_SHOOT_THROUGH), GROUND, "grass stops bullets");
	CheckEqual(HitDown(0.0, A3D_MATERIAL_WHEEL_GRASS), NOTHING, "but not a ray that passes grass");
	CheckEqual(HitDown(20.0, A3D_MATERIAL_WHEEL_GRASS), HOUSE, "which stone stops");
	CheckEqual(HitDown(20.0, _, A3D_HIT_MAP, HOUSE), GROUND, "a model is ignored");
	Check(HitDown(-10.0) == player && HitDown(-10.0, _, A3D_HIT_PLAYER, player) == GROUND, "a player");
	Check(HitDown(-30.0) == car && HitDown(-30.0, _, A3D_HIT_VEHICLE, car) == GROUND, "a car");
	Check(!A3D_IsLineOfSight(0.0, 0.0, 9.0, Float:0x7FC00000, 0.0, 9.0), "no line of sight leads to NaN");

	Check(IsOffered(0.0) && !IsOffered(0.0, -0.1), "free ground is offered, but not for a negative radius");
	for (new i = 1; i <= 4; i++)
		Check(!IsOffered(-10.0 * i), "no place is in a player, an actor, a car or a box");
	Finish();
}
