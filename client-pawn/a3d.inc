// a3d: server-side physics for open.mp. docs/scripting/README.md is where its manual starts.
//
// Include it after open.mp's own include, and after the streamer's if you use that.
// Units are metres, seconds, kilograms and degrees, and z is up.

#if defined _INC_A3D
	#endinput
#endif
#define _INC_A3D

// The rest use the constants of these two.
#include <a3d_bodies>
#include <a3d_collisions>

#include <a3d_queries>
#include <a3d_characters>
#include <a3d_daemon>
#include <a3d_discs>
#include <a3d_joints>
#include <a3d_carrying>
#include <a3d_motion>
#include <a3d_navigation>
#include <a3d_properties>
#include <a3d_routes>
#include <a3d_shapes>
#include <a3d_shards>
#include <a3d_shots>
#include <a3d_showing>
