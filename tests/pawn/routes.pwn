// See routes.py.

#include <check>
#include <3DAndreas>

#define CRATE 1002
#define BEACH_BALL 1598

static Physic:crate, Route:route, bool:reloaded;

main() {}

public OnGameModeInit()
{
	crate = A3D_CreateObject(CRATE, -20.0, 0.0, 1.0);
	Check(A3D_FindRoute(-30.0, -30.0, 0.0, 0.0, 300.0, 0.0) == INVALID_ROUTE_ID, "no paths, no route");
	print("waiting for paths");
	return 1;
}

static CheckRoutes()
{
	static const names[A3D_TURN][] = {"none", "slight left", "left", "sharp left", "slight right", "right", "sharp right", "back"};
	new Float:x, Float:y, Float:z, Float:length, Float:time, Float:xs[8], Float:ys[8], Float:zs[8];
	route = A3D_FindRoute(-30.0, -28.0, 1.0, 4.0, 300.0, 0.0);
	Check(A3D_IsValidRoute(route), "the new map has a route");
	CheckNear(A3D_GetRouteLength(route), 360.0, 0.01, "its length");
	CheckNear(A3D_GetRouteTime(route), 360.0 / 22.0 + 5.0, 0.01, "its time, with a turn to the left");
	CheckEqual(A3D_GetRoutePoints(route, xs, ys, zs), A3D_GetRoutePointCount(route), "all its points");
	Check(A3D_GetRoutePoint(route, 2, x, y, z) && y == ys[2] && A3D_GetRouteTurnCount(route) == 1, "its last point");
	CheckText(names[A3D_GetRouteTurn(route, 0, x, y, z)], "left", "its turn");
	CheckPoint(x, y, z, 0.0, -30.0, 0.0, 0.01, "at the fork");
	Check(A3D_GetRouteProgress(route, 1.0, 100.0, 0.0, length), "progress");
	CheckNear(length, 200.0, 0.01, "what is left");
	Check(A3D_MeasureRoute(100.0, -30.0, 0.0, 320.0, -30.0, 0.0, length, time, .heading = 90.0), "measuring");
	CheckNear(time, 10.0 + 30.0, 0.01, "turning back takes 30 s");
	Check(A3D_GetNearestPathPoint(700.0, 20.0, 5.0, x, y, z), "the nearest road");
	CheckPoint(x, y, z, 700.0, -30.0, 0.0, 0.01, "is straight across");

	new const Float:shopX[] = {0.0, 380.0}, Float:shopY[] = {60.0, -30.0}, Float:shopZ[] = {0.0, 0.0};
	CheckEqual(A3D_FindNearestByRoute(150.0, -30.0, 0.0, shopX, shopY, shopZ), 1, "the nearest by road");
	Check(A3D_MeasureRoute(10.0, 0.0, 0.0, 30.0, 0.0, 0.0, length, time, A3D_ROUTE_WALK), "a walk");
	Check(length > 22.0 && length < 81.0, "goes round the house, on the mesh or by the road");
}

public A3D_OnReloaded(bool:success)
{
	if (reloaded)
	{
		Check(!success, "a bad models.json is refused");
		CheckNear(A3D_GetMass(A3D_CreateObject(CRATE, -9.0, 9.0, 1.0)), 77.0, 0.0, "and the old one stays");
		Check(A3D_DestroyRoute(route) && !A3D_DestroyRoute(INVALID_ROUTE_ID), "destroying");
		Finish();
		return;
	}
	reloaded = true;
	Check(success && A3D_GetMass(crate) > 0.0 && A3D_GetMass(crate) != 77.0, "a body stays as it was");
	CheckNear(A3D_GetMass(A3D_CreateObject(CRATE, -9.0, 0.0, 1.0)), 77.0, 0.0, "the owner's entry counts");
	CheckNear(A3D_GetMass(A3D_CreateObject(BEACH_BALL, -9.0, -9.0, 1.0)), 0.15, 0.0001, "beside the built-in ones");
	CheckRoutes();

	new File:file = fopen("3dandreas/models.json", io_write);
	fwrite(file, "{oops");
	fclose(file);
	Check(A3D_Reload(), "a script asks for a reload");
}
