// One of two servers that share a ball. The OWNER makes the ball and the floor. On the console command "push",
// this server's NPC runs through the ball; "report" prints where the ball is once it rests.

#include <check>
#include <a3d>

static Physic:ball = INVALID_PHYSIC_ID, npc, bool:reporting, appearances;

main() {}

public OnGameModeInit()
{
	#if OWNER
		A3D_CreateStaticBox(400.0, 400.0, 1.0, 0.0, 0.0, 9.5);
		ball = A3D_CreateSphere(1598, 0.5, 0.0, 0.0, 10.5, 5.0);
		A3D_SetRollingFriction(ball, 6.0);
		A3D_SetExtra(ball, 0, 1);
		print("has the ball");
	#endif
	npc = NPC_Create("Pusher");
	NPC_Spawn(npc);
	NPC_SetPos(npc, 100.0 + OWNER, 100.0, 11.0);
	SetTimer("Watch", 50, true);
	return 1;
}

public A3D_OnForeignCreated(Physic:physicid)
{
	new owner[A3D_MAX_SHARD_NAME];
	A3D_GetObjectOwner(physicid, owner);
	Check(!strcmp(owner, "east") && ++appearances <= 2, "the other server's floor and ball appear, once each");
	if (A3D_GetExtra(physicid, 0) == 1)
	{
		ball = physicid;
		print("has the ball");
	}
}

public A3D_OnForeignDestroyed(Physic:physicid)
{
	print("a body went");
}

public A3D_OnCollided(Physic:physicid, A3D_HIT:type, hitid, Float:x, Float:y, Float:z, Float:speed)
{
	new remoteid = hitid, shard[A3D_MAX_SHARD_NAME];
	if (type != A3D_HIT_PLAYER)
		return;
	if (!A3D_GetForeignEntity(hitid, remoteid, shard))
		A3D_GetShardName(shard);
	// Both NPCs have the same id, each on its own server.
	CheckEqual(remoteid, npc, "the ball names the NPC that hit it");
	printf("pushed from %s", shard);
}

public A3D_OnConnectionLost()
{
	new Float:x, Float:y, Float:z;
	Check(!A3D_IsConnected() && A3D_GetPosition(ball, x, y, z), "getters work without the daemon");
	Check(!A3D_FindGround(x, y, 20.0, z) && A3D_DidQueryFail(), "a query fails, and says so");
	print("connection lost");
}

public A3D_OnConnectionRestored()
{
	print("connection restored");
}

public OnRconCommand(cmd[])
{
	new Float:x, Float:y, Float:z, Float:way = 2.0 * OWNER - 1.0;
	if (!strcmp(cmd, "push"))
	{
		A3D_GetPosition(ball, x, y, z);
		NPC_SetPos(npc, x - 3.0 * way, y, 11.0);
		NPC_Move(npc, x + way, y, 11.0, NPC_MOVE_TYPE_JOG);
	}
	else if (!strcmp(cmd, "report"))
		reporting = true;
	else
		Finish();
	return 1;
}

forward Watch();
public Watch()
{
	new object = A3D_GetObjectID(ball), Float:x, Float:y, Float:z, Float:shownX, Float:shownY, Float:shownZ;
	if (!reporting || NPC_IsMoving(npc) || A3D_IsMoving(ball) || IsObjectMoving(object))
		return;
	A3D_GetPosition(ball, x, y, z);
	GetObjectPos(object, shownX, shownY, shownZ);
	if (VectorSize(x - shownX, y - shownY, z - shownZ) > 0.001)
		return;
	reporting = false;
	NPC_SetPos(npc, 100.0 + OWNER, 100.0, 11.0);
	printf("the ball and its object rest at %.3f %.3f %.3f", x, y, z);
}
