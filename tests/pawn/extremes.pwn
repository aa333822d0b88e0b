// Absurd numbers harm neither the server nor the daemon, and huge shapes get true answers. extremes.py makes the map.

#include <check>
#include <a3d>

const CRATE = 1002;
const ROUNDS = 1500, SETTERS = 9;

// The last three are the infinities and NaN.
static const Float:ODD[] = {0.0, -1.0, 1.0e-30, 1.0e6, -1.0e9, 1.0e20, 3.0e38, -3.0e38, Float:0x7f800000, Float:0xff800000, Float:0x7fc00000};
static Physic:victims[SETTERS * sizeof (ODD)], Physic:bystander;
static A3D_HIT:types[8], hitids[8];
static seed = 1;

main() {}

static bool:IsFinite(Float:value)
{
	return (_:value & 0x7f800000) != 0x7f800000;
}

// One in four is odd, and the rest lie round the bodies.
static Pick()
{
	seed = seed * 1103515245 + 12345;
	new bits = seed >>> 8;
	if (bits % 4)
		return _:(float(bits / 4 % 200 - 50) / 10.0);
	return _:ODD[bits / 4 % sizeof (ODD)];
}
#define ANY Float:Pick()
#define ANY3 ANY, ANY, ANY

CheckAnyNumbers()
{
	new Float:x, Float:y, Float:z;
	new hits, bad, Float:xs[8], Float:ys[8], Float:zs[8], materials[8], Float:a, Float:b, Float:c;
	for (new round = 0; round < ROUNDS; round++)
	{
		if (A3D_RayCastNormal(ANY3, ANY3, x, y, z, a, b, c, .flags = A3D_COLLIDE_ALL | A3D_COLLIDE_WATER))
			hits++, bad += _:!(IsFinite(x) && IsFinite(y) && IsFinite(z) && IsFinite(a + b + c));
		if (A3D_RayCastAll(ANY3, ANY3, xs, ys, zs, types, hitids, materials))
			hits++, bad += _:!(IsFinite(xs[0]) && IsFinite(ys[0]) && IsFinite(zs[0]));
		if (A3D_SweepSphere(ANY, ANY3, ANY3, x, y, z, .flags = A3D_COLLIDE_ALL | A3D_COLLIDE_WATER))
			hits++, bad += _:!(IsFinite(x) && IsFinite(y) && IsFinite(z));
		if (A3D_PredictTrajectory(ANY3, ANY3, x, y, z, a, .radius = ANY, .gravity = ANY, .duration = 1.0))
			hits++, bad += _:!(IsFinite(x) && IsFinite(y) && IsFinite(z) && IsFinite(a));
		if (A3D_FindRandomPoint(ANY3, ANY, x, y, z, ANY, ANY))
			hits++, bad += _:!(IsFinite(x) && IsFinite(y) && IsFinite(z));
		if (A3D_FindGround(ANY3, z, .depth = ANY) || A3D_IsPointInsideMap(ANY3, z) || A3D_IsPointInWater(ANY3, z))
			hits++, bad += _:!IsFinite(z);
		hits += A3D_OverlapSphere(ANY3, ANY, types, hitids) + A3D_OverlapBox(ANY3, ANY3, ANY3, types, hitids);
		hits += A3D_OverlapModel(CRATE, ANY3, ANY3, types, hitids);
	}
	Check(hits > ROUNDS, "many of those queries hit");
	CheckEqual(bad, 0, "hits that are not finite");
	Check(A3D_FindGround(-20.0, 0.0, 9.0, z) && floatabs(z) < 0.001, "and an ordinary one still does");
}

// There are three placements and four bodies.
CheckHugeShapes()
{
	new const Float:sizes[] = {1.0e3, 1.0e5, 1.0e7, 1.0e9, 1.0e20, 3.0e38};
	for (new i = 0; i < sizeof (sizes); i++)
	{
		new Float:size = sizes[i], Float:x, Float:y, Float:z;
		CheckEqual(A3D_OverlapSphere(0.0, 0.0, 0.0, size, types, hitids), 7, "a huge ball holds everything");
		CheckEqual(A3D_OverlapBox(size, size, size, 0.0, 0.0, 0.0, 10.0, 20.0, 30.0, types, hitids), 7, "so does a huge box");
		CheckEqual(A3D_OverlapBox(2.0, 2.0, size, -20.0, 0.0, 0.0, 0.0, 0.0, 0.0, types, hitids), 1, "an endless column");
		Check(A3D_RayCast(-20.0, 0.0, 9.0, -20.0, 0.0, -size, x, y, z) && floatabs(z) < 0.001, "a long ray");
		Check(A3D_RayCast(20.0, -20.0, 4.0, 20.0, size, 4.0, x, y, z) && floatabs(y + 5.0) < 0.001, "a long level ray");
		Check(A3D_SweepSphere(0.5, -20.0, 0.0, 9.0, -20.0, 0.0, -size, x, y, z) && floatabs(z - 0.5) < 0.001, "a long sweep");
	}
}

// Each victim gets one odd value, and is thrown at the ground.
StartVictims()
{
	for (new i = 0; i < sizeof (victims); i++)
	{
		new Float:odd = ODD[i / SETTERS];
		new Physic:body = victims[i] = A3D_CreateBox(-1, 1.0, 1.0, 1.0, -45.0 + 3 * (i % SETTERS), -45.0 + 3 * (i / SETTERS), 0.6);
		A3D_SetVelocity(body, 0.0, 0.5, -3.0);
		switch (i % SETTERS)
		{
			case 0: A3D_SetFriction(body, odd);
			case 1: A3D_SetBounce(body, odd);
			case 2: A3D_SetDamping(body, odd, odd);
			case 3: A3D_SetGravity(body, odd);
			case 4: A3D_SetAcceleration(body, odd, odd, odd);
			case 5: A3D_ApplyImpulseAt(body, odd, odd, odd, 0.0, 0.0, 0.0);
			case 6: A3D_SetSpin(body, odd, odd, odd);
			case 7: A3D_SetRollingFriction(body, odd);
			case 8: A3D_SetBuoyancy(body, odd, odd), A3D_SetPosition(body, 150.0, -45.0 + 3 * (i / SETTERS), -2.0);
		}
	}
	bystander = A3D_CreateBox(-1, 1.0, 1.0, 1.0, 40.0, 40.0, 3.0, .worldid = 1);
}

public OnGameModeInit()
{
	A3D_CreateStaticObject(CRATE, 2.0, 2.0, 0.0, 10.0, 20.0, 30.0);
	A3D_CreateStaticCylinder(1.0, 2.0, 6.0, 6.0, 2.0);
	A3D_CreateObject(CRATE, 8.0, 2.0, 0.0);
	A3D_CreateCapsule(-1, 0.5, 3.0, 2.0, 8.0, 3.0);
	CheckHugeShapes();
	CheckAnyNumbers();
	StartVictims();
	return 1;
}

public A3D_OnStopped(Physic:physicid, Float:x, Float:y, Float:z)
{
	if (physicid != bystander)
		return 1;
	CheckPoint(x, y, z, 40.0, 40.0, 0.5, 0.05, "a bystander comes to rest");
	new bad;
	for (new i = 0; i < sizeof (victims); i++)
		bad += _:!(A3D_GetPosition(victims[i], x, y, z) && IsFinite(x + y + z) && IsFinite(A3D_GetSpeed(victims[i])));
	CheckEqual(bad, 0, "victims that are gone or not finite");
	Finish();
	return 1;
}

public A3D_OnConnectionLost()
{
	Check(false, "the daemon stays");
	Finish();
	return 1;
}
