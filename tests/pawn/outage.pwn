// Rays go on being answered while the daemon is dead, and what a script changes meanwhile holds afterwards.

#include <check>
#include <a3d>

#define STATICS 20000

static Physic:shelf, Physic:crate, rays, wrong, stops;

main() {}

public OnGameModeInit()
{
	A3D_CreateStaticBox(10.0, 10.0, 1.0, 0.0, 0.0, 499.5);
	shelf = A3D_CreateStaticBox(2.0, 2.0, 1.0, 0.0, 0.0, 504.5);
	crate = A3D_CreateBox(1220, 1.0, 1.0, 1.0, 0.0, 0.0, 505.5);
	for (new i = 0; i < STATICS; i++)
		A3D_CreateStaticBox(1.0, 1.0, 1.0, 100.0 + 2.0 * (i % 200), 2.0 * (i / 200), 499.5);
	SetTimer("Watch", 5, true);
	return 1;
}

forward Watch();
public Watch()
{
	new Float:x, Float:y, Float:z, i = random(STATICS);
	rays++;
	if (!A3D_RayCast(100.0 + 2.0 * (i % 200), 2.0 * (i / 200), 510.0, 100.0 + 2.0 * (i % 200), 2.0 * (i / 200), 490.0, x, y, z)
		|| floatabs(z - 500.0) > 0.001 || A3D_DidQueryFail())
		wrong++;
}

public A3D_OnConnectionLost()
{
	new Float:x, Float:y, Float:z;
	Check(A3D_RayCast(0.0, 0.0, 510.0, 0.0, 0.0, 490.0, x, y, z), "a ray meets the crate without the daemon");
	CheckNear(z, 506.0, 0.01, "where it was last seen");
	Check(!A3D_SweepSphere(0.1, 0.0, 0.0, 510.0, 0.0, 0.0, 490.0, x, y, z) && A3D_DidQueryFail(), "a sweep fails, and says so");
	A3D_DestroyObject(shelf);
	print("connection lost");
}

public A3D_OnStopped(Physic:physicid, Float:x, Float:y, Float:z)
{
	if (physicid != crate || stops++ == 0)
	{
		print("the crate rests");
		return;
	}
	CheckNear(z, 500.5, 0.01, "the crate fell when its shelf was not rebuilt");
	Check(rays > 20 && wrong == 0, "every ray was answered rightly, at every tick");
	Finish();
}
