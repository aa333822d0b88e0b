// The callbacks, with objects destroyed and created inside them.

#include <check>
#include <a3d>

static Physic:floor, Physic:gate, Physic:ball, Physic:lift, Physic:fragile, Physic:successor = INVALID_PHYSIC_ID;
static story[16], bool:arrived;

// Neither globals with the names of the include's parameters nor a tagged key may cause a warning.
new Float:width = 100.0, walls = 1;
enum MARK { MARK_GROUND }

main() {}

public OnGameModeInit()
{
	floor = A3D_CreateStaticBox(width, width, 1.0, 0.0, 0.0, -0.5);
	Check(A3D_SetExtra(floor, A3D_EXTRA_KEY(MARK_GROUND), walls), "a key may come from an enum");
	gate = A3D_CreateZone(2.0, 2.0, 0.5, 0.0, 0.0, 3.0);
	ball = A3D_CreateSphere(1598, 0.5, 0.0, 0.0, 5.5);
	A3D_SetDamping(ball, 0.0, 0.0);
	A3D_SetBounce(ball, 0.0);
	fragile = A3D_CreateBox(1220, 1.0, 1.0, 1.0, 10.0, 0.0, 1.5);
	lift = A3D_CreateStaticBox(2.0, 2.0, 1.0, 20.0, 0.0, 0.5);
	CheckEqual(A3D_MoveObject(.physicid = lift, .x = 20.0, .y = 0.0, .z = 1.5, .speed = 2.0, .rz = 90.0), 500, "a travel gives its duration");
	return 1;
}

public A3D_OnEntered(Physic:zoneid, Physic:physicid)
{
	Check(zoneid == gate && physicid == ball, "the ball enters the gate");
	strcat(story, "E");
}

public A3D_OnLeft(Physic:zoneid, Physic:physicid)
{
	Check(zoneid == gate && physicid == ball, "the ball leaves the gate");
	strcat(story, "L");
}

public A3D_OnMoved(Physic:physicid)
{
	new Float:x, Float:y, Float:z;
	A3D_GetPosition(physicid, x, y, z);
	Check(physicid == lift && z == 1.5 && !A3D_IsMoving(lift) && !A3D_StopObject(lift), "the lift arrives");
	arrived = true;
}

public A3D_OnCollided(Physic:physicid, A3D_HIT:type, hitid, Float:x, Float:y, Float:z, Float:speed)
{
	Check(type == A3D_HIT_STATIC && Physic:hitid == floor && physicid != successor, "the floor is hit");
	if (physicid == fragile)
	{
		A3D_DestroyObject(fragile);
		successor = A3D_CreateZoneSphere(0.1, 50.0, 50.0, 50.0);
		CheckEqual(successor, fragile, "a callback may destroy and create");
		return;
	}
	CheckPoint(x, y, z, 0.0, 0.0, 0.0, 0.05, "at the point of contact");
	CheckNear(speed, floatsqroot(2.0 * 9.81 * 5.0), 0.25, "at the speed of the fall");
	strcat(story, "C");
}

public A3D_OnStopped(Physic:physicid, Float:x, Float:y, Float:z)
{
	Check(physicid == ball && !A3D_IsMoving(ball), "the ball stops");
	CheckPoint(x, y, z, 0.0, 0.0, 0.5, 0.006, "on the floor");
	CheckText(story, "ELC", "after entering, leaving and one hit");
	Check(arrived && successor != INVALID_PHYSIC_ID, "the lift and the crate were heard of");
	Finish();
}
