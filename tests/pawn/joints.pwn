// Joints and carrying far from the origin, in sizes and mixtures that the yard lacks, through a kill -9.

#include <player>
#include <streamer>

#define X 2900.0
#define Y 2900.0
#define LINKS 20
#define CURTAINS 200
#define CRATE 1220

static Joint:chain[LINKS + 1], Physic:weight, Joint:weak, Joint:sign_hinge, Physic:signboard, Physic:post;
static Physic:global_load, Physic:nearby_load, Physic:dynamic_load, Physic:roof_load, dynamic_object, visitor, car, broken, dropped;
static Float:widest_gap;

main() {}

static BuildChain()
{
	new Physic:previous = INVALID_PHYSIC_ID;
	for (new i = 0; i <= LINKS; i++)
	{
		new Float:x = X + 0.25 * i;
		weight = i < LINKS ? A3D_CreateBox(-1, 0.25, 0.08, 0.08, x + 0.125, Y, 30.0) : A3D_CreateSphere(-1, 0.25, x + 0.25, Y, 30.0, 1000.0);
		chain[i] = A3D_CreateBallJoint(weight, previous, x, Y, 30.0);
		// A swing from level bears three times the weight at the bottom.
		A3D_SetJointBreakForce(chain[i], 6.0 * 1020.0 * 9.81);
		previous = weight;
	}
}

// Ten beads on each string.
static BuildCurtains()
{
	new made;
	for (new i = 0; i < CURTAINS; i++)
	{
		new Physic:previous = INVALID_PHYSIC_ID;
		for (new j = 0; j < 10; j++)
		{
			new Physic:bead = A3D_CreateSphere(-1, 0.05, X + i, Y + 50.0, 29.9 - 0.2 * j, 0.1);
			made += _:(A3D_CreateBallJoint(bead, previous, X + i, Y + 50.0, 30.0 - 0.2 * j) != INVALID_JOINT_ID);
			previous = bead;
		}
	}
	CheckEqual(made, 10 * CURTAINS, "two thousand joints are made in one callback");
}

static MakeMistakes()
{
	new Float:value, Joint:never;
	Check(!A3D_IsValidJoint(never) && !A3D_DestroyJoint(INVALID_JOINT_ID) && A3D_GetJointType(never) == A3D_JOINT_NONE, "an unset variable is no joint");
	Check(A3D_CreateWeld(post, signboard) == INVALID_JOINT_ID, "a static cannot come first");
	Check(A3D_CreateHinge(signboard, post, X, Y, 0.0, 0.0, 0.0, 0.0) == INVALID_JOINT_ID, "an axis cannot be zero");
	Check(A3D_CreateHinge(signboard, post, 0.0, 0.0, 100000.0) == INVALID_JOINT_ID, "nor an anchor be out of reach");
	Check(A3D_CreateTowRope(signboard, INVALID_VEHICLE_ID, X, Y, 0.0, X, Y, 1.0) == INVALID_JOINT_ID, "nor a vehicle be missing");
	Check(!A3D_SetJointLimits(sign_hinge, 90.0, -90.0) && !A3D_SetJointMotor(chain[0], 1.0, 1.0), "wrong settings fail");
	Check(!A3D_GetJointLimits(sign_hinge, value, value), "and change nothing");
	Check(!A3D_AttachToPlayer(signboard, INVALID_PLAYER_ID, 0.0, 0.0, 0.0) && !A3D_AttachToVehicle(post, car, 0.0, 0.0, 0.0), "so do wrong attachments");
}

public OnGameModeInit()
{
	A3D_CreateStaticBox(100.0, 60.0, 1.0, X, Y - 40.0, 9.5);
	post = A3D_CreateStaticBox(2.0, 0.2, 0.2, X, Y + 20.0, 30.0);
	signboard = A3D_CreateBox(-1, 1.5, 0.05, 1.0, X, Y + 20.0, 29.4, .mass = 5.0);
	A3D_SetDamping(signboard, 2.0, 2.0);
	sign_hinge = A3D_CreateHinge(signboard, post, X, Y + 20.0, 30.0, 1.0, 0.0, 0.0);
	weak = A3D_CreateWeld(A3D_CreateSphere(-1, 0.2, X, Y + 30.0, 30.0, 10.0), INVALID_PHYSIC_ID);
	A3D_SetJointBreakForce(weak, 90.0);
	car = CreateVehicle(411, X + 20.0, Y - 30.0, 10.7, 90.0, 0, 0, -1);
	BuildCurtains();
	MakeMistakes();

	StandAt(X - 20.0, Y - 30.0, 11.0, 270.0);
	global_load = A3D_CreateObject(CRATE, X, Y - 30.0, 12.0);
	nearby_load = A3D_CreateObject(CRATE, X, Y - 32.0, 12.0);
	dynamic_load = A3D_CreateObject(CRATE, X, Y - 34.0, 12.0);
	roof_load = A3D_CreateObject(CRATE, X, Y - 36.0, 12.0);
	A3D_SetShowMode(nearby_load, A3D_SHOW_NEARBY);
	A3D_AttachDynamicObject(dynamic_load, dynamic_object = CreateDynamicObject(CRATE, X, Y - 34.0, 12.0, 0.0, 0.0, 0.0));
	SetTimer("Begin", 1000, false);
	return 1;
}

forward Begin();
public Begin()
{
	new Float:x, Float:y, Float:z;
	Check(A3D_AttachToPlayer(global_load, player, 0.0, 1.0, 0.0) && A3D_AttachToPlayer(nearby_load, player, -2.0, 0.0, 0.0)
		&& A3D_AttachToPlayer(dynamic_load, player, 2.0, 0.0, 0.0) && A3D_AttachToVehicle(roof_load, car, 0.0, 1.0, 1.1), "four bodies are attached");
	A3D_GetPosition(global_load, x, y, z);
	CheckPoint(x, y, z, X - 19.0, Y - 30.0, 11.0, 0.01, "ahead of a player who faces east is east");
	A3D_GetPosition(roof_load, x, y, z);
	CheckPoint(x, y, z, X + 19.0, Y - 30.0, 11.8, 0.01, "ahead of a car that faces west is west");
	visitor = NPC_Create("Visitor");
	NPC_Spawn(visitor);
	NPC_SetPos(visitor, X, Y - 50.0, 11.0);
	Streamer_ToggleItemUpdate(visitor, STREAMER_TYPE_OBJECT, true);
	Streamer_Update(visitor);
	NPC_Move(player, X + 10.0, Y - 30.0, 11.0, NPC_MOVE_TYPE_JOG);
	A3D_MoveObject(post, X + 2.0, Y + 20.0, 32.0, 2.0, 0.0, 0.0, 90.0);
	BuildChain();
	SetTimer("Watch", 10, true);
}

forward Watch();
public Watch()
{
	static bool:swung;
	new Float:ax, Float:ay, Float:az, Float:bx, Float:by, Float:bz;
	for (new i = 0; i <= LINKS; i++)
		if (A3D_GetJointAnchors(chain[i], ax, ay, az, bx, by, bz) && VectorSize(ax - bx, ay - by, az - bz) > widest_gap)
			widest_gap = VectorSize(ax - bx, ay - by, az - bz);
	if (!swung && A3D_GetSpeed(weight) > 8.5)
	{
		swung = true;
		print("in full swing");
	}
}

public A3D_OnJointBroken(Joint:jointid)
{
	Check(jointid == weak && !A3D_IsValidJoint(weak), "only the weld that is too weak breaks");
	broken++;
}

public A3D_OnDropped(Physic:physicid)
{
	Check(physicid == roof_load && !A3D_IsAttached(roof_load), "only the car's load is dropped");
	dropped++;
}

public A3D_OnConnectionLost()
{
	print("connection lost");
}

public A3D_OnConnectionRestored()
{
	SetTimer("LetGo", 2000, false);
}

// By the server's account of the object that the streamer has given an onlooker.
static DynamicCarrier()
{
	new vehicle, object, carrier = -1;
	GetPlayerObjectAttachedData(visitor, Streamer_GetItemInternalID(visitor, STREAMER_TYPE_OBJECT, dynamic_object), vehicle, object, carrier);
	return carrier;
}

forward LetGo();
public LetGo()
{
	new vehicle, object, carrier, Float:x, Float:y, Float:z;
	GetObjectAttachedData(A3D_GetObjectID(global_load), vehicle, object, carrier);
	CheckEqual(carrier, player, "the global object is on the NPC");
	carrier = INVALID_PLAYER_ID;
	GetPlayerObjectAttachedData(player, A3D_GetPlayerObjectID(nearby_load, player), vehicle, object, carrier);
	CheckEqual(carrier, player, "and so is the player object");
	CheckEqual(DynamicCarrier(), player, "and the streamer's");

	Check(NPC_IsMoving(player) && A3D_Detach(global_load) && A3D_Detach(nearby_load) && A3D_Detach(dynamic_load), "three are let go on the run");
	A3D_GetVelocity(global_load, x, y, z);
	printf("let go at %f, %f, %f", x, y, z);
	CheckPoint(x, y, z, 5.64, 0.0, 0.0, 0.6, "with the NPC's velocity");
	NPC_StopMove(player);
	DestroyVehicle(car);
	CheckEqual(CreateVehicle(411, X, Y - 60.0, 10.7, 0.0, 0, 0, -1), car, "another car takes the id");
	SetTimer("Conclude", 2500, false);
}

forward Conclude();
public Conclude()
{
	new vehicle, object, carrier, Float:x, Float:y, Float:z, Float:shownX, Float:shownY, Float:shownZ;
	printf("the chain's widest gap was %f", widest_gap);
	Check(widest_gap < 0.005 && broken == 1, "the chain has held a tonne through the restart");
	A3D_GetPosition(signboard, x, y, z);
	CheckPoint(x, y, z, X + 2.0, Y + 20.0, 31.4, 0.05, "the sign hangs from its post, which has travelled and turned");
	A3D_GetPosition(roof_load, x, y, z);
	Check(dropped == 1, "the car's load was dropped once");
	CheckPoint(x, y, z, X + 19.0, Y - 30.0, 10.34, 0.1, "and fell where it was");

	GetObjectAttachedData(A3D_GetObjectID(global_load), vehicle, object, carrier);
	GetObjectPos(A3D_GetObjectID(global_load), shownX, shownY, shownZ);
	A3D_GetPosition(global_load, x, y, z);
	Check(carrier == INVALID_PLAYER_ID && z < 10.5, "the global object is loose");
	CheckPoint(shownX, shownY, shownZ, x, y, z, 0.1, "and on its body");
	GetPlayerObjectAttachedData(player, A3D_GetPlayerObjectID(nearby_load, player), vehicle, object, carrier);
	GetPlayerObjectPos(player, A3D_GetPlayerObjectID(nearby_load, player), shownX, shownY, shownZ);
	A3D_GetPosition(nearby_load, x, y, z);
	CheckEqual(carrier, INVALID_PLAYER_ID, "the player object is loose");
	Check(z < 10.5, "on the ground");
	CheckPoint(shownX, shownY, shownZ, x, y, z, 0.1, "and on its body");
	GetDynamicObjectPos(dynamic_object, shownX, shownY, shownZ);
	A3D_GetPosition(dynamic_load, x, y, z);
	CheckEqual(DynamicCarrier(), INVALID_PLAYER_ID, "the streamer's object is loose");
	CheckPoint(shownX, shownY, shownZ, x, y, z, 0.1, "and on its body");
	Finish();
}
