// Joints and carrying. a3d.inc includes this, and docs/scripting/joints.md describes it.

#if defined _INC_A3D_JOINTS
	#endinput
#endif
#define _INC_A3D_JOINTS

#define INVALID_JOINT_ID (Joint:-1)

enum A3D_JOINT
{
	A3D_JOINT_NONE = -1,
	A3D_JOINT_BALL,
	A3D_JOINT_HINGE,
	A3D_JOINT_ROPE,
	A3D_JOINT_SLIDER,
	A3D_JOINT_WELD
}

// Points and axes are in the world. `b` may be INVALID_PHYSIC_ID, for the world itself.

native Joint:A3D_CreateBallJoint(Physic:a, Physic:b, Float:x, Float:y, Float:z);
native Joint:A3D_CreateHinge(Physic:a, Physic:b, Float:x, Float:y, Float:z, Float:axisX = 0.0, Float:axisY = 0.0, Float:axisZ = 1.0);
native Joint:A3D_CreateRope(Physic:a, Physic:b, Float:ax, Float:ay, Float:az, Float:bx, Float:by, Float:bz, Float:length = 0.0);
native Joint:A3D_CreateTowRope(Physic:a, vehicleid, Float:ax, Float:ay, Float:az, Float:bx, Float:by, Float:bz, Float:length = 0.0);
native Joint:A3D_CreateSlider(Physic:a, Physic:b, Float:axisX = 0.0, Float:axisY = 0.0, Float:axisZ = 1.0);
native Joint:A3D_CreateWeld(Physic:a, Physic:b);
native bool:A3D_DestroyJoint(Joint:jointid);
native bool:A3D_IsValidJoint(Joint:jointid);

// Settings

native bool:A3D_SetJointLimits(Joint:jointid, Float:low, Float:high);
native bool:A3D_GetJointLimits(Joint:jointid, &Float:low, &Float:high);
native bool:A3D_RemoveJointLimits(Joint:jointid);
native bool:A3D_SetJointMotor(Joint:jointid, Float:speed, Float:maxForce);
native bool:A3D_GetJointMotor(Joint:jointid, &Float:speed, &Float:maxForce);
native bool:A3D_SetJointSpring(Joint:jointid, Float:frequency, Float:damping = 0.0, Float:rest = 0.0);
native bool:A3D_GetJointSpring(Joint:jointid, &Float:frequency, &Float:damping, &Float:rest);
native bool:A3D_SetJointBreakForce(Joint:jointid, Float:force);
native Float:A3D_GetJointBreakForce(Joint:jointid);
native bool:A3D_SetJointCollisions(Joint:jointid, bool:collide = true);
native bool:A3D_GetJointCollisions(Joint:jointid);
native bool:A3D_SetRopeLength(Joint:jointid, Float:length);
native Float:A3D_GetRopeLength(Joint:jointid);

// Reading

native Float:A3D_GetJointPosition(Joint:jointid);
native bool:A3D_GetJointLoad(Joint:jointid, &Float:force, &Float:torque = 0.0);
native A3D_JOINT:A3D_GetJointType(Joint:jointid);
native bool:A3D_GetJointObjects(Joint:jointid, &Physic:a, &Physic:b);
native bool:A3D_GetJointAnchors(Joint:jointid, &Float:ax, &Float:ay, &Float:az, &Float:bx, &Float:by, &Float:bz);
native A3D_GetObjectJoints(Physic:physicid, Joint:joints[], size = sizeof (joints));

forward A3D_OnJointBroken(Joint:jointid);

// Carrying

native bool:A3D_AttachToPlayer(Physic:physicid, playerid, Float:offsetX, Float:offsetY, Float:offsetZ, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0);
native bool:A3D_AttachToVehicle(Physic:physicid, vehicleid, Float:offsetX, Float:offsetY, Float:offsetZ, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0);
native bool:A3D_FastenToVehicle(Physic:physicid, vehicleid);
native bool:A3D_Detach(Physic:physicid);
native bool:A3D_IsAttached(Physic:physicid);
native bool:A3D_GetCarrier(Physic:physicid, &A3D_HIT:type, &carrierid);

forward A3D_OnDropped(Physic:physicid);
