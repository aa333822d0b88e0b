"""Steering in recordings, in a paused space, and in a3dctl."""

import sys

import tap

sys.path.append(str(tap.SOURCE / "tests" / "debug"))
from tool import ToolTest, rig, wait_for  # noqa: E402


class Steering(ToolTest):
    def yard(self):
        """Ten characters, and a wall between them and x = 8."""
        self.start()
        shard = self.shard(space="yard")
        shard.create(shard.block([0, 0, -0.5], [30, 30, 1]), shard.block([4, 0, 2], [0.4, 8, 4]))
        characters = [shard.creation("character", "box", [0.6, 0.6, 1.8], [1, i - 4.5, 0.9], id=i + 1,
                                     speed_factor=2) for i in range(10)]
        shard.create(*characters)
        return shard, [rig.handle_of(each) for each in characters]

    @staticmethod
    def send(shard, handles):
        goal = {"kind": "place", "position": [8, 0, 0], "range": 2}
        shard.write(*(("set_goal", {"handle": handle, "goal": goal}) for handle in handles))

    @staticmethod
    def arrived(shard, handles):
        shard.call("ping")
        return all(shard.bodies[handle].goal.status == "arrived" for handle in handles)

    def test_a_recording_begun_on_the_way_replays_though_tiles_came_when_they_would(self):
        shard, handles = self.yard()
        self.send(shard, handles[:5])
        shard.until(lambda: abs(shard.bodies[handles[4]].position[1] + 0.5) > 0.5)
        recorder = self.start_recording()
        self.send(shard, handles[5:])
        shard.create(shard.block([4, -6, 2], [0.4, 4, 4]))
        wait_for(lambda: self.arrived(shard, handles))
        self.finish(recorder, interrupt=True)
        self.assertTrue(all(shard.bodies[handle].position[0] > 4.4 for handle in handles))
        self.assertRegex(self.tool("replay", "run.a3drec"), r"all \d\d+ steps match")

    def test_a_paused_space_is_steered_step_by_step_and_a3dctl_shows_the_goal(self):
        shard, handles = self.yard()
        admin = self.admin()
        admin.call("pace", paused=True)
        self.send(shard, handles[:1])
        self.assertRegex(self.tool("inspect", 1), r"goal +going: to \(?8.*within 2")
        start = shard.bodies[handles[0]].position
        shard.receive_for(0.2)
        self.assertEqual(shard.bodies[handles[0]].position, start)

        def step():
            self.tool("step", 30)
            return self.arrived(shard, handles[:1])

        wait_for(step)
        self.assert_near(shard.bodies[handles[0]].position[:2], [8, 0], 2)
        self.assertRegex(self.tool("inspect", 1), r"goal +arrived")


tap.main()
