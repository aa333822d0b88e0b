"""Riders, obstacles and statics in motion, in a recording that begins while all of them are under way."""

import sys

import tap

sys.path.append(str(tap.SOURCE / "tests" / "debug"))
from tool import ToolTest, rig  # noqa: E402

ALL_OBSTACLES = 31


class Recording(ToolTest):
    def test_it_replays(self):
        self.start()
        shard, admin = self.shard(space="yard"), self.admin()
        admin.call("pace", paused=True)

        def character(x, y, feet=0, **fields):
            size = [0.6, 0.6, 1.8]
            return shard.create(shard.creation("character", "box", size, [x, y, feet + 0.9], **fields))

        def run(steps):
            admin.call("pace", paused=True, steps=steps)
            shard.call("ping")

        def travel(handle, position, speed):
            return "travel", {"handle": handle, "position": position, "speed": speed}

        shard.create(shard.block([0, 0, -0.5], [200, 200, 1]))
        deck = shard.create(shard.block([0, 0, 4.9], [8, 4, 0.2]))
        blade = shard.create(shard.block([-9, 10, 1.5], [0.02, 4, 3]))
        door = shard.create(shard.block([0, 30, 1.5], [12, 0.02, 3]))
        crate = shard.create(shard.block([0, 40, 0.5], [2, 2, 1], kind="moving", mass=200, friction=0))
        rider, shoved, swept = character(0, 0, 5, jump=True), character(0, 10), character(2, 31)
        surfer = character(0, 40, 1, obstacles=ALL_OBSTACLES)
        crowd = [character(0, 20, obstacles=ALL_OBSTACLES, speed_factor=2) for _ in range(8)]
        run(20)
        shard.write(travel(deck, [50, 0, 4.9], 5), travel(blade, [30, 10, 1.5], 25),
                    ("turn", {"handle": door, "speed": 1, "axis": [0, 0, 1]}),
                    rig.set_vector(crate, "velocity", [2, 0, 0]))
        # Not a whole number of the characters' ticks.
        run(14)

        recorder = self.start_recording()
        shard.write(*(rig.set_vector(handle, "input", [1, 0, 0]) for handle in crowd[:4]),
                    ("knock_back", {"handle": crowd[7], "direction": [0, 1, 0], "strength": 3}))
        run(120)
        self.finish(recorder, interrupt=True)
        self.assertRegex(self.tool("replay", "run.a3drec"), r"all 120 steps match")
        x = {handle: body.position[0] for handle, body in shard.bodies.items()}
        self.assertAlmostEqual(x[shoved], 30.31, delta=0.001)
        self.assertAlmostEqual(x[surfer], x[crate], delta=0.3)
        self.assertTrue(x[crate] > 3 and x[swept] < 0 and x[rider] > 7 and x[crowd[0]] > 1)


tap.main()
