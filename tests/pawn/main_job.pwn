// A ball and a crate are dropped on a mesh, and their objects follow them to rest. main_job.py defines where
// the ground is.
#include <check>
#include <a3d>

#define METRES(%0) (float(%0) / 10000.0)
#define DROP 3.0

enum { BALL, CRATE, BODIES }

new const Float:halfHeight[BODIES] = {0.3, 0.25};
new Float:ground[BODIES][3];
new Physic:bodies[BODIES], collisions[BODIES], stops[BODIES];
new bool:seenOnTheWay[BODIES];

main()
{
}

public OnGameModeInit()
{
	ground[BALL][0] = METRES(BALL_X), ground[BALL][1] = METRES(BALL_Y), ground[BALL][2] = METRES(BALL_Z);
	ground[CRATE][0] = METRES(CRATE_X), ground[CRATE][1] = METRES(CRATE_Y), ground[CRATE][2] = METRES(CRATE_Z);

	new Float:x = ground[BALL][0], Float:y = ground[BALL][1], Float:z = ground[BALL][2];
	new Float:hitX, Float:hitY, Float:hitZ, A3D_HIT:type, hitid;
	Check(A3D_FindGround(x, y, z + 50.0, hitZ), "the map is there in OnGameModeInit");
	CheckNear(hitZ, z, 0.001, "the roof's height");

	bodies[BALL] = A3D_CreateSphere(1598, halfHeight[BALL], x, y, z + halfHeight[BALL] + DROP);
	Check(A3D_RayCast(x, y, z + 50.0, x, y, z, hitX, hitY, hitZ, type, hitid), "a ray on the next line hits");
	Check(type == A3D_HIT_OBJECT && Physic:hitid == bodies[BALL], "the new ball");
	CheckPoint(hitX, hitY, hitZ, x, y, z + DROP + 2.0 * halfHeight[BALL], 0.001, "at its top");
	// The roof slopes a little.
	A3D_SetRollingFriction(bodies[BALL], 1.0);

	bodies[CRATE] = A3D_CreateBox(1220, 0.8, 0.6, 2.0 * halfHeight[CRATE], ground[CRATE][0], ground[CRATE][1],
		ground[CRATE][2] + halfHeight[CRATE] + DROP, .rz = 30.0, .mass = 8.0);
	for (new i = 0; i < BODIES; i++)
		A3D_SetExtra(bodies[i], 0, i);
	SetTimer("Watch", 20, true);
}

public A3D_OnCollided(Physic:physicid, A3D_HIT:type, hitid, Float:x, Float:y, Float:z, Float:speed)
{
	new i = A3D_GetExtra(physicid, 0);
	if (collisions[i]++ > 0)
		return;
	Check(type == A3D_HIT_MAP && hitid == 5000, "it lands on the map's model");
	CheckNear(z, ground[i][2], 0.15, "the height of the contact");
	// The default damping takes some 5% off the speed of a free fall.
	CheckNear(speed, 0.95 * floatsqroot(2.0 * 9.81 * DROP), 0.4, "the speed of the impact");
}

public A3D_OnStopped(Physic:physicid, Float:x, Float:y, Float:z)
{
	new i = A3D_GetExtra(physicid, 0);
	stops[i]++;
	Check(collisions[i] > 0, "it stops after it landed");
	CheckNear(z, ground[i][2] + halfHeight[i], 0.015, "on the roof");
}

forward Watch();
public Watch()
{
	static quietTurns;
	new bool:quiet = true, Float:x, Float:y, Float:z;
	for (new i = 0; i < BODIES; i++)
	{
		new objectid = A3D_GetObjectID(bodies[i]);
		GetObjectPos(objectid, x, y, z);
		new Float:height = z - ground[i][2] - halfHeight[i];
		seenOnTheWay[i] = seenOnTheWay[i] || (0.1 * DROP < height && height < 0.9 * DROP);
		quiet = quiet && stops[i] > 0 && !IsObjectMoving(objectid);
	}
	quietTurns = quiet ? quietTurns + 1 : 0;
	if (quietTurns == 25)
		CheckAtRest();
}

CheckAtRest()
{
	for (new i = 0; i < BODIES; i++)
	{
		new Float:x, Float:y, Float:z, Float:objectX, Float:objectY, Float:objectZ;
		new objectid = A3D_GetObjectID(bodies[i]);
		A3D_GetPosition(bodies[i], x, y, z);
		GetObjectPos(objectid, objectX, objectY, objectZ);
		CheckPoint(objectX, objectY, objectZ, x, y, z, 0.001, "the object is where its body is");
		Check(seenOnTheWay[i], "and was seen falling");
		Check(stops[i] == 1 && !A3D_IsMoving(bodies[i]), "the body stopped once");
		Check(A3D_DestroyObject(bodies[i]) && !IsValidObject(objectid), "and takes its object along");
	}
	Finish();
}
