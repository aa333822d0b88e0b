// # Shards
//
// Servers that share one simulation are its **shards**, and what another shard made is **foreign**. [Sharing between
// servers](../sharing.md) explains it.

#if defined _INC_A3D_SHARDS
	#endinput
#endif
#define _INC_A3D_SHARDS

/**
 * <summary>The size of an array that holds the name of any shard.</summary>
 */
#define A3D_MAX_SHARD_NAME (65)

/**
 * <summary>A `hitid` from here up is another shard's player, vehicle or actor. No local one can have it.</summary>
 */
#define A3D_FIRST_FOREIGN_ID (65536)

/**
 * <summary>Gives this server's name, which is the [setting](../../server/settings.md) `name`.</summary>
 * <param name="name, size">Gets the name. `A3D_MAX_SHARD_NAME` cells hold any.</param>
 * <returns>`false` for a wrong size.</returns>
 * <example>
 * new name[A3D_MAX_SHARD_NAME];
 * A3D_GetShardName(name);
 * </example>
 */
native bool:A3D_GetShardName(name[], size = sizeof (name));

/**
 * <summary>Tells whether another shard made a body.</summary>
 * <param name="physicid">A body of any kind.</param>
 * <returns>`true` if so.</returns>
 * <example>
 * if (!A3D_IsForeignObject(ball))
 *     A3D_DestroyObject(ball);
 * </example>
 */
native bool:A3D_IsForeignObject(Physic:physicid);

/**
 * <summary>Gives the name of the shard that made a body. It is empty for one that was made with `a3dctl`.</summary>
 * <param name="physicid">A body of any kind.</param>
 * <param name="name, size">Gets the name. `A3D_MAX_SHARD_NAME` cells hold any.</param>
 * <returns>`false` if there is no such body.</returns>
 * <example>
 * new name[A3D_MAX_SHARD_NAME];
 * A3D_GetObjectOwner(ball, name);
 * </example>
 */
native bool:A3D_GetObjectOwner(Physic:physicid, name[], size = sizeof (name));

/**
 * <summary>Tells whose player, vehicle or actor a `hitid` stands for.</summary>
 * <param name="hitid">From a callback or a query.</param>
 * <param name="remoteid">Gets its id on its own server.</param>
 * <param name="name, size">Gets the name. `A3D_MAX_SHARD_NAME` cells hold any.</param>
 * <returns>`false` for one of this server's own.</returns>
 * <example>
 * new remoteid, name[A3D_MAX_SHARD_NAME];
 * if (A3D_GetForeignEntity(targetid, remoteid, name))
 *     printf("player %d of %s", remoteid, name);
 * </example>
 */
native bool:A3D_GetForeignEntity(hitid, &remoteid, name[], size = sizeof (name));

/**
 * <summary>Another shard's body has appeared, with its extras. It is called in every script.</summary>
 * <param name="physicid">The id that it has on this server.</param>
 * <remarks>A script that loads later is told of those that exist.</remarks>
 * <example>
 * public A3D_OnForeignCreated(Physic:physicid)
 * {
 *     if (A3D_HasExtra(physicid, A3D_EXTRA_KEY(500)))
 *         print("The match ball is here.");
 * }
 * </example>
 */
forward A3D_OnForeignCreated(Physic:physicid);

/**
 * <summary>Another shard's body has gone, whoever destroyed it. It is called in every script.</summary>
 * <param name="physicid">The id that it had. It is invalid already, and is not reused before this call.</param>
 * <example>
 * public A3D_OnForeignDestroyed(Physic:physicid)
 * {
 *     printf("body %d has gone", _:physicid);
 * }
 * </example>
 */
forward A3D_OnForeignDestroyed(Physic:physicid);

/**
 * <summary>
 * A body of this script has gone without this server's doing. Another shard or `a3dctl` destroyed it, or the daemon refused
 * to create it.
 * </summary>
 * <param name="physicid">The id that it had. It is invalid already, and is not reused before this call.</param>
 * <example>
 * public A3D_OnObjectLost(Physic:physicid)
 * {
 *     printf("body %d was taken away", _:physicid);
 * }
 * </example>
 */
forward A3D_OnObjectLost(Physic:physicid);
