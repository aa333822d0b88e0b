// A filterscript with a builder's yard on the airstrip at Verdant Meadows: a door that an NPC pushes open, a
// motorised gate, a rope bridge, a wrecking ball and a truck with cargo. /yard goes there.
// The server needs a free bot slot.

#define FILTERSCRIPT
#include <open.mp>
#include <a3d>

#define YARD_X 300.0
#define YARD_Y 2500.0
#define YARD_Z 15.5

// Two wall panels. Each is thin along x, and 3.5 m high.
#define NARROW_PANEL 19433
#define NARROW_WIDTH 1.6
#define WIDE_PANEL 19362
#define WIDE_WIDTH 3.2
#define PANEL_THICKNESS 0.18
#define PANEL_HEIGHT 3.5

#define BALL_MODEL 1598
#define CRATE_MODEL 1220
#define CRATE_HEIGHT 0.68
#define PLANKS 8

static Joint:gate, Physic:ball, Joint:winch = INVALID_JOINT_ID, Physic:stack[3];
static npc = INVALID_NPC_ID, truck, timer;

// It stands a hand clear of the ground, with one edge at `y`.
static Physic:Panel(modelid, Float:width, Float:y, Float:mass)
{
	return A3D_CreateBox(modelid, PANEL_THICKNESS, width, PANEL_HEIGHT, YARD_X, y + width / 2.0, YARD_Z + 0.1 + PANEL_HEIGHT / 2.0, .mass = mass);
}

static BuildDoor()
{
	new Joint:hinge = A3D_CreateHinge(Panel(NARROW_PANEL, NARROW_WIDTH, YARD_Y, 20.0), INVALID_PHYSIC_ID, YARD_X, YARD_Y, YARD_Z + 1.85);
	A3D_SetJointLimits(hinge, -100.0, 100.0);
	A3D_SetJointSpring(hinge, 0.5, 0.8);
}

static BuildGate()
{
	gate = A3D_CreateSlider(Panel(WIDE_PANEL, WIDE_WIDTH, YARD_Y + 5.0, 200.0), INVALID_PHYSIC_ID, 0.0, 1.0, 0.0);
	A3D_SetJointLimits(gate, 0.0, 3.0);
}

// The planks are laid on an arc, because a bridge that starts straight must stretch to bear anything.
static BuildBridge()
{
	new Physic:previous = INVALID_PHYSIC_ID, Float:x = YARD_X + 12.0, Float:y = YARD_Y - 6.0, Float:z = YARD_Z + 3.0;
	for (new i = 0; i < PLANKS; i++)
	{
		new Float:pitch = (i - (PLANKS - 1) / 2.0) * 4.0;
		new Float:along = (NARROW_WIDTH + 0.05) * floatcos(pitch, degrees), Float:up = (NARROW_WIDTH + 0.05) * floatsin(pitch, degrees);
		new Physic:plank = A3D_CreateBox(NARROW_PANEL, PANEL_THICKNESS, NARROW_WIDTH, PANEL_HEIGHT, x, y + along / 2.0, z + up / 2.0, pitch, 90.0, 0.0, 30.0);
		A3D_CreateHinge(plank, previous, x, y, z, 1.0, 0.0, 0.0);
		previous = plank;
		y += along;
		z += up;
	}
	A3D_CreateHinge(previous, INVALID_PHYSIC_ID, x, y, z, 1.0, 0.0, 0.0);
}

static BuildWreckingBall()
{
	ball = A3D_CreateSphere(BALL_MODEL, 0.3, YARD_X + 24.0, YARD_Y, YARD_Z + 1.0, 500.0);
	A3D_CreateRope(ball, INVALID_PHYSIC_ID, YARD_X + 24.0, YARD_Y, YARD_Z + 1.3, YARD_X + 24.0, YARD_Y, YARD_Z + 7.0);
	for (new i = 0; i < sizeof (stack); i++)
		stack[i] = A3D_CreateObject(CRATE_MODEL, YARD_X + 24.0, YARD_Y + 1.0, YARD_Z + (i + 0.5) * CRATE_HEIGHT);
}

// A second rope hauls the ball back, and then lets go.
static HaulBall()
{
	new Float:x, Float:y, Float:z;
	A3D_GetPosition(ball, x, y, z);
	winch = A3D_CreateRope(ball, INVALID_PHYSIC_ID, x, y, z, YARD_X + 24.0, YARD_Y - 5.0, YARD_Z + 3.7);
	A3D_SetJointMotor(winch, -2.0, 20000.0);
}

static ReleaseBall()
{
	for (new i = 0; i < sizeof (stack); i++)
	{
		A3D_SetPosition(stack[i], YARD_X + 24.0, YARD_Y + 1.0, YARD_Z + (i + 0.5) * CRATE_HEIGHT);
		A3D_SetRotation(stack[i], 0.0, 0.0, 0.0);
		A3D_SetVelocity(stack[i], 0.0, 0.0, 0.0);
		A3D_SetSpin(stack[i], 0.0, 0.0, 0.0);
	}
	A3D_DestroyJoint(winch);
}

// Two crates ride loose on the load bed, one is strapped down, and one is dragged behind.
static BuildTruck()
{
	new Float:x = YARD_X + 36.0, Float:z = YARD_Z + 1.4;
	truck = CreateVehicle(455, x, YARD_Y, z, 0.0, 6, 6, -1);
	A3D_CreateObject(CRATE_MODEL, x - 0.5, YARD_Y - 1.0, z + 0.5);
	A3D_CreateObject(CRATE_MODEL, x + 0.5, YARD_Y - 2.0, z + 0.5);
	A3D_AttachToVehicle(A3D_CreateObject(CRATE_MODEL, x, YARD_Y, z), truck, 0.0, -3.8, 0.44);

	new Physic:dragged = A3D_CreateObject(CRATE_MODEL, x, YARD_Y - 8.0, YARD_Z + CRATE_HEIGHT / 2.0);
	new Joint:rope = A3D_CreateTowRope(dragged, truck, x, YARD_Y - 7.7, YARD_Z + 0.3, x, YARD_Y - 4.8, YARD_Z + 0.6);
	A3D_SetJointCollisions(rope);
	A3D_SetJointBreakForce(rope, 20000.0);
}

public OnFilterScriptInit()
{
	A3D_CreateStaticBox(200.0, 200.0, 1.0, YARD_X, YARD_Y, YARD_Z - 0.5);
	BuildDoor();
	BuildGate();
	BuildBridge();
	BuildWreckingBall();
	BuildTruck();
	npc = NPC_Create("Porter");
	NPC_Spawn(npc);
	NPC_SetPos(npc, YARD_X - 2.0, YARD_Y + 1.1, YARD_Z + 1.0);
	timer = SetTimer("Yard_Shift", 4000, true);
	Yard_Shift();
	return 1;
}

public OnFilterScriptExit()
{
	KillTimer(timer);
	DestroyVehicle(truck);
	NPC_Destroy(npc);
	return 1;
}

// Everything goes one way for four seconds, and then back.
forward Yard_Shift();
public Yard_Shift()
{
	static bool:out;
	out = !out;
	NPC_Move(npc, YARD_X + (out ? 2.5 : -2.5), YARD_Y + 1.1, YARD_Z + 1.0, NPC_MOVE_TYPE_WALK);
	A3D_SetJointMotor(gate, out ? 1.0 : -1.0, 2000.0);
	if (out)
		HaulBall();
	else
		ReleaseBall();
}

public A3D_OnJointBroken(Joint:jointid)
{
	SendClientMessageToAll(-1, "The tow rope has snapped.");
}

public OnPlayerCommandText(playerid, cmdtext[])
{
	if (strcmp(cmdtext, "/yard", true))
		return 0;
	SetPlayerPos(playerid, YARD_X + 6.0, YARD_Y - 10.0, YARD_Z + 1.0);
	return 1;
}
