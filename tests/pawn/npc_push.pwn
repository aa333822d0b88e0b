// One of the server's own NPCs walks into a crate, and balls are thrown at a vehicle and an actor.

#include <check>
#include <a3d>

static npc, vehicle, actor, Physic:crate, Float:fastest, Float:pace, hits;

main() {}

static ThrowAt(Float:y)
{
	new Physic:ball = A3D_CreateSphere(-1, 0.2, -4.0, y, 11.0);
	A3D_SetGravity(ball, 0.0);
	A3D_SetVelocity(ball, 5.0, 0.0, 0.0);
}

public OnGameModeInit()
{
	A3D_CreateStaticBox(200.0, 200.0, 1.0, 0.0, 0.0, 9.5);
	crate = A3D_CreateBox(1220, 1.0, 1.0, 1.0, 3.0, 0.0, 10.5, .mass = 8.0);
	A3D_SetBounce(crate, 0.0);
	A3D_SetCollisionSpeed(crate, 0.5);
	vehicle = CreateVehicle(411, 0.0, 20.0, 11.0, 0.0, 0, 0, -1);
	actor = CreateActor(0, 0.0, 40.0, 11.0, 0.0);
	ThrowAt(20.0);
	ThrowAt(40.0);
	npc = NPC_Create("Pusher");
	NPC_Spawn(npc);
	NPC_SetPos(npc, 0.0, 0.0, 11.0);
	SetTimer("Walk", 500, false);
	return 1;
}

forward Walk();
public Walk()
{
	NPC_Move(npc, 8.0, 0.0, 11.0, NPC_MOVE_TYPE_JOG);
	SetTimer("Watch", 10, true);
}

forward Watch();
public Watch()
{
	static started, bool:done;
	new Float:x, Float:y, Float:z;
	NPC_GetPos(npc, x, y, z);
	if (!started)
		started = GetTickCount();
	if (NPC_IsMoving(npc) && x > 2.0)
		pace = x * 1000.0 / (GetTickCount() - started);
	if (A3D_GetSpeed(crate) > fastest)
		fastest = A3D_GetSpeed(crate);
	if (done || NPC_IsMoving(npc) || A3D_IsMoving(crate))
		return;

	done = true;
	A3D_GetPosition(crate, x, y, z);
	printf("the NPC made %f m/s and the crate %f", pace, fastest);
	Check(x > 8.0, "the crate is pushed ahead of the NPC");
	Check(fastest < pace + 1.3, "and never thrown");
	CheckEqual(hits, 1 << _:A3D_HIT_PLAYER | 1 << _:A3D_HIT_VEHICLE | 1 << _:A3D_HIT_ACTOR, "all three kinds were hit");
	Finish();
}

public A3D_OnCollided(Physic:physicid, A3D_HIT:type, hitid, Float:x, Float:y, Float:z, Float:speed)
{
	new Float:width, Float:length, Float:height;
	GetVehicleModelInfo(411, VEHICLE_MODEL_INFO_SIZE, width, length, height);
	switch (type)
	{
		case A3D_HIT_PLAYER: Check(physicid == crate && hitid == npc, "the crate names the NPC");
		case A3D_HIT_VEHICLE: Check(hitid == vehicle && floatabs(x + width / 2.0) < 0.1, "a ball meets the vehicle's side");
		case A3D_HIT_ACTOR: Check(hitid == actor && floatabs(x + 0.35) < 0.1, "a ball meets the actor's capsule");
		default: return;
	}
	hits |= 1 << _:type;
}
