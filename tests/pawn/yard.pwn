// Watches the yard example for two rounds, with a kill -9 between them, and drives its truck in each.

#include <check>
#include <a3d>

#define YARD_X 300.0
#define YARD_Y 2500.0
#define YARD_Z 15.5
#define TRUCK 1

// In the order in which the example makes them.
#define DOOR (Joint:1)
#define GATE (Joint:2)
#define FIRST_PLANK 3
#define LAST_PLANK 11
#define CABLE (Joint:12)
#define TOW_ROPE (Joint:13)

static Physic:ball, Physic:top_crate, Physic:cargo[3], Physic:dragged, Physic:load, driver, rounds;
static Float:door_low, Float:door_high, Float:gate_low, Float:gate_high, Float:widest_gap, Float:longest_cable, Float:fastest_ball;
static Float:crate_thrown, Float:door_off, Float:truck_from, Physic:clock, looks;

main() {}

static Raise(&Float:most, Float:value)
{
	if (value > most)
		most = value;
}

public OnGameModeInit()
{
	SetTimer("Begin", 100, false);
	return 1;
}

forward Begin();
public Begin()
{
	new Physic:other;
	A3D_GetJointObjects(CABLE, ball, other);
	Check(A3D_GetJointObjects(TOW_ROPE, dragged, other) && other == INVALID_PHYSIC_ID, "the tow rope has one body");
	top_crate = ball + Physic:3;
	for (new i = 0; i < sizeof (cargo); i++)
		cargo[i] = ball + Physic:(4 + i);
	load = A3D_CreateBox(-1, 1.0, 1.0, 1.0, YARD_X + 12.0, YARD_Y + 0.5, YARD_Z + 3.0, .mass = 500.0);
	A3D_SetBounce(load, 0.0);
	clock = A3D_CreateSphere(-1, 0.1, 0.0, 0.0, 1000.0);
	A3D_SetGravity(clock, 0.0);
	A3D_SetDamping(clock, 0.0, 0.0);
	A3D_SetVelocity(clock, 1.0, 0.0, 0.0);
	driver = NPC_Create("Driver");
	NPC_Spawn(driver);
	NPC_PutInVehicle(driver, TRUCK, 0);
	SetTimer("Watch", 10, true);
	StartRound();
}

static StartRound()
{
	door_low = door_high = gate_high = widest_gap = longest_cable = fastest_ball = crate_thrown = door_off = 0.0;
	looks = 0;
	gate_low = 100.0;
	A3D_Wake(load);
	SetTimer("Drive", 2500, false);
	SetTimer("EndRound", 9000, false);
}

forward Drive();
public Drive()
{
	new Float:x, Float:z;
	GetVehiclePos(TRUCK, x, truck_from, z);
	NPC_Move(driver, x, truck_from + 6.0, z, NPC_MOVE_TYPE_DRIVE, 0.15);
}

// An object moves by the server's clock, and a body by the simulation's, which a drifting ball tells. The two
// compare only if neither process has been held up within the longest move.
static bool:ClocksAgree()
{
	static start, last_look, steady_since, Float:lead;
	new now = GetTickCount(), Float:simulated, Float:y, Float:z;
	A3D_GetPosition(clock, simulated, y, z);
	if (!start)
		start = now;
	if (now - last_look > 50 || floatabs((now - start) / 1000.0 - simulated - lead) > 0.05)
	{
		steady_since = now;
		lead = (now - start) / 1000.0 - simulated;
	}
	last_look = now;
	return now - steady_since > 300;
}

forward Watch();
public Watch()
{
	new Float:ax, Float:ay, Float:az, Float:bx, Float:by, Float:bz, Float:door = A3D_GetJointPosition(DOOR), Float:gate = A3D_GetJointPosition(GATE);
	Raise(door_high, door);
	Raise(door_low, -door);
	Raise(gate_high, gate);
	if (gate < gate_low)
		gate_low = gate;
	for (new i = FIRST_PLANK; i <= LAST_PLANK; i++)
		Raise(widest_gap, A3D_GetJointAnchors(Joint:i, ax, ay, az, bx, by, bz) ? VectorSize(ax - bx, ay - by, az - bz) : 100.0);
	Raise(longest_cable, A3D_GetJointPosition(CABLE));
	Raise(fastest_ball, A3D_GetSpeed(ball));
	Raise(crate_thrown, A3D_GetSpeed(top_crate));

	// What players see of the door, by the server's own account of its object.
	new Physic:panel, Physic:other;
	A3D_GetJointObjects(DOOR, panel, other);
	A3D_GetPosition(panel, ax, ay, az);
	GetObjectPos(A3D_GetObjectID(panel), bx, by, bz);
	if (ClocksAgree())
	{
		looks++;
		Raise(door_off, VectorSize(ax - bx, ay - by, az - bz));
	}
}

static CheckTruck()
{
	new Float:truckX, Float:truckY, Float:truckZ, Float:x, Float:y, Float:z;
	GetVehiclePos(TRUCK, truckX, truckY, truckZ);
	Check(truckY > truck_from + 5.0, "the truck has driven on");
	for (new i = 0; i < 2; i++)
	{
		A3D_GetPosition(cargo[i], x, y, z);
		printf("cargo at %f, %f, %f", x - truckX, y - truckY, z - truckZ);
		Check(floatabs(x - truckX) < 1.5 && y - truckY > -4.8 && y - truckY < 0.5, "a loose crate has ridden along");
		CheckNear(z, truckZ + 0.1 + 0.678 / 2.0, 0.01, "on the load bed");
	}
	new vehicle, object, playerid;
	A3D_GetPosition(cargo[2], x, y, z);
	CheckPoint(x, y, z, truckX, truckY - 3.8, truckZ + 0.44, 0.01, "the strapped crate is where it was put");
	GetObjectAttachedData(A3D_GetObjectID(cargo[2]), vehicle, object, playerid);
	CheckEqual(vehicle, TRUCK, "and its object is attached");
	A3D_GetPosition(dragged, x, y, z);
	Check(A3D_IsValidJoint(TOW_ROPE) && y > truckY - 8.1, "the last crate is towed");
}

forward EndRound();
public EndRound()
{
	new Float:x, Float:y, Float:z, Float:force;
	printf("door %f to %f, off by %f in %d looks; gap %f; cable %f; ball %f; crate %f", -door_low, door_high, door_off, looks, widest_gap, longest_cable, fastest_ball, crate_thrown);
	Check(door_low > 50.0 && door_high > 50.0 && door_low < 100.3 && door_high < 100.3, "the NPC pushes the door open both ways, within its limits");
	Check(looks > 50 && door_off < 0.3, "and its object keeps up");
	CheckNear(gate_low, 0.0, 0.01, "the gate closes");
	CheckNear(gate_high, 3.0, 0.01, "and opens");
	Check(widest_gap < 0.015, "the bridge holds together");
	A3D_GetPosition(load, x, y, z);
	Check(z > YARD_Z + 1.5, "under half a tonne");
	Check(A3D_GetJointLoad(Joint:FIRST_PLANK, force) && force > 740.0 * 9.81 / 2.0, "of which each end bears more than half");
	CheckNear(longest_cable, 5.7, 0.01, "the cable keeps its length");
	Check(fastest_ball > 4.0 && fastest_ball < 8.0 && crate_thrown > 1.0, "the ball swings into the crates");
	CheckTruck();
	if (++rounds == 1)
		print("the round is over");
	else
		Finish();
}

public A3D_OnConnectionLost()
{
	Check(A3D_IsValidJoint(DOOR) && A3D_GetJointType(GATE) == A3D_JOINT_SLIDER, "joints are there without the daemon");
	print("connection lost");
}

public A3D_OnConnectionRestored()
{
	if (rounds == 1)
		StartRound();
}
