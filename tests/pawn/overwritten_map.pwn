// The sample map has water at a height of 5 around (10, 10). overwritten_map.py puts it in place.
#include <check>
#include <a3d>

main()
{
}

CheckWater(const what[])
{
	new Float:x, Float:y, Float:z, Float:unused, model, local, remote;
	Check(A3D_FindGround(10.0, 10.0, 50.0, z, .flags = A3D_COLLIDE_WATER), what);
	CheckNear(z, 5.0, 0.001, "the height, by the server");
	A3D_GetRayStats(local, remote);
	CheckEqual(remote, 0, "rays that went to the daemon");

	z = 0.0;
	A3D_RayCastObject(10.0, 10.0, 50.0, 10.0, 10.0, -50.0, x, y, z, unused, unused, unused, model, unused, unused,
		unused, unused, unused, unused, .flags = A3D_COLLIDE_WATER);
	CheckNear(z, 5.0, 0.001, "the height, by the daemon");
}

public OnGameModeInit()
{
	CheckWater("the water is there at first");
	new File:file = fopen("sample.a3dmap", io_write);
	Check(file != File:0, "the map opens for writing");
	fclose(file);
	CheckWater("the water is still there");

	new wrong, Float:z;
	for (new i = 0; i < 300000; i++)
	{
		wrong += _:(!A3D_FindGround(10.0, 10.0, 50.0, z, .flags = A3D_COLLIDE_WATER) || floatabs(z - 5.0) > 0.001);
	}
	CheckEqual(wrong, 0, "wrong rays while the file is written over");
	SetTimer("LookAgain", 200, false);
	return 1;
}

forward LookAgain();
public LookAgain()
{
	CheckWater("and stays");
	Finish();
}
