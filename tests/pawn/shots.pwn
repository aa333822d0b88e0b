// The start of the history; bullets on each kind of object; a restart.

#include <check>
#include <streamer>
#include <a3d>

const BALL = 1598;

static shooter, target, Physic:balls[3], dynamic, heard[3], bool:refuses;

main() {}

public OnGameModeInit()
{
	for (new i = 0; i < sizeof (balls); i++)
	{
		balls[i] = A3D_CreateSphere(BALL, 0.5, 10.0 * i, 50.0, 1.0, .mass = 2.0);
		A3D_SetGravity(balls[i], 0.0);
	}
	A3D_SetShowMode(balls[1], A3D_SHOW_NEARBY);
	dynamic = _:CreateDynamicObject(BALL, 20.0, 50.0, 1.0, 0.0, 0.0, 0.0);
	A3D_AttachDynamicObject(balls[2], dynamic);
	SetTimer("Gather", 200, false);
	return 1;
}

forward Gather();
public Gather()
{
	shooter = NPC_Create("Shooter");
	target = NPC_Create("Target");
	NPC_Spawn(shooter);
	NPC_Spawn(target);
	NPC_SetPos(shooter, 10.0, 40.0, 1.0);
	NPC_SetPos(target, 10.0, 0.0, 1.0);

	new Float:x, ago = -1;
	Check(!A3D_TraceShot(shooter, 0.0, 0.0, 50.0, 1.0, 0.0, 50.0, x, x, x, .ago = 200) && A3D_DidShotLackHistory(ago) && ago == 0,
		"the first shot has no history");
	SetTimer("Show", 200, false);
}

forward Show();
public Show()
{
	Streamer_ToggleItemUpdate(shooter, STREAMER_TYPE_OBJECT, true);
	Streamer_Update(shooter);
	SetTimer("ShootBalls", 300, false);
}

public OnPlayerWeaponShot(playerid, WEAPON:weaponid, BULLET_HIT_TYPE:hittype, hitid, Float:fX, Float:fY, Float:fZ)
{
	return _:!refuses;
}

public A3D_OnObjectShot(Physic:physicid, playerid, weaponid, Float:x, Float:y, Float:z, Float:directionX, Float:directionY, Float:directionZ)
{
	heard[_:physicid]++;
	Check(playerid == shooter && weaponid == _:WEAPON_DEAGLE, "the callback names the shooter and the weapon");
	CheckPoint(x, y, z, 10.0 * _:physicid, 50.0, 1.0, 0.5, "and the point");
	Check(A3D_ApplyShot(physicid, WEAPON_DEAGLE, x, y, z, directionX, directionY, directionZ), "the bullet pushes");
	A3D_GetVelocity(physicid, x, y, z);
	new Float:side = 10.0 * _:physicid - 10.0, Float:length = VectorSize(side, 10.0, 0.0);
	CheckPoint(x, y, z, 4.5 * side / length, 45.0 / length, 0.0, 0.01, "away from the shooter, with its momentum");
	return 1;
}

ShootAt(ball, BULLET_HIT_TYPE:type, objectid)
{
	NPC_Shoot(shooter, WEAPON_DEAGLE, objectid, type, 10.0 * ball, 50.0, 1.0, 0.0, 0.0, 0.0, true, NPC_ENTITY_CHECK_NONE);
}

forward ShootBalls();
public ShootBalls()
{
	refuses = true;
	ShootAt(0, BULLET_HIT_TYPE_OBJECT, A3D_GetObjectID(balls[0]));
	refuses = false;
	ShootAt(0, BULLET_HIT_TYPE_OBJECT, A3D_GetObjectID(balls[0]));
	ShootAt(1, BULLET_HIT_TYPE_PLAYER_OBJECT, A3D_GetPlayerObjectID(balls[1], shooter));
	ShootAt(2, BULLET_HIT_TYPE_PLAYER_OBJECT, Streamer_GetItemInternalID(shooter, STREAMER_TYPE_OBJECT, dynamic));
	SetTimer("Count", 200, false);
}

forward Count();
public Count()
{
	CheckEqual(heard[0], 1, "a global object is heard of, but not for a shot that the script refused");
	CheckEqual(heard[1], 1, "a nearby one");
	CheckEqual(heard[2], 1, "the streamer's");
	print("kill the daemon");
}

bool:FindsTarget()
{
	new Float:x, A3D_HIT:type, hitid;
	return A3D_TraceShot(shooter, -50.0, 0.0, 1.0, 200.0, 0.0, 1.0, x, x, x, type, hitid, .ago = 300) && hitid == target;
}

public A3D_OnConnectionRestored()
{
	FindsTarget();
	Check(!A3D_DidQueryFail() && A3D_DidShotLackHistory(), "a new daemon says that it has no history");
	SetTimer("Again", 400, false);
	return 1;
}

forward Again();
public Again()
{
	Check(FindsTarget() && !A3D_DidShotLackHistory(), "until it has");
	Finish();
}
