"""Joints and carrying on the wire, in a3dctl, in recordings and in the viewer."""

import math

import tap
from page_rig import PageTest
from tool import ToolTest, rig, spelled, wait_for

GRAVITY = 9.81


def joining(shard, kind, a, b=0, **fields):
    serial = next(shard.serials)
    handle = shard.identity << 32 | serial
    return "join", {"handle": handle, "kind": kind, "a": a, "b": b, "id": serial, **fields}


def rope(shard, body, top, length, **fields):
    return joining(shard, "rope", body, anchor_b=top, length=length, **fields)


def setting(joint, name, *values):
    return "set_joint", {"handle": joint, "setting": name, "values": [*values, 0, 0, 0][:3]}


class Wire(ToolTest):
    def joints(self, peer):
        return peer.call("find_joints").joints

    def test_a_joint_waits_for_its_bodies_and_acts_when_they_come(self):
        self.start()
        east, west = self.shard(space="pitch"), self.shard(space="pitch")
        ball, beam = east.ball([0, 0, 10]), west.block([0, 0, 12])
        east.write(joining(east, "rope", rig.handle_of(ball), rig.handle_of(beam), length=2))
        self.assertEqual([(each.acts, each.a) for each in self.joints(east)], [(False, "a missing body")])
        west.create(beam)
        handle = east.create(ball)
        east.until(lambda: not east.bodies[handle].awake)
        self.assert_near(east.bodies[handle].position, [0, 0, 10], 0.002)
        self.assertAlmostEqual(self.joints(west)[0].force, GRAVITY, delta=0.05)

    def test_what_a_shard_may_not_do_is_refused_and_changes_nothing(self):
        self.start()
        east, west = self.shard(space="pitch"), self.shard(space="pitch")
        ball = east.create(east.drifter(velocity=[0, 0, 0]))
        weld = east.create(joining(east, "weld", ball))
        carrier = {"shard": west.identity, "kind": "player"}
        for words, command in [
            ("identity of its shard", joining(west, "weld", ball)),
            ("joined to itself", joining(east, "weld", ball, ball)),
            ("not finite", joining(east, "hinge", ball, anchor_a=[math.nan, 0, 0])),
            ("has no motor", joining(east, "ball", ball, motor_force=1)),
            ("has no limits", setting(weld, "limits", 0, 1)),
            ("break force is -1", setting(weld, "break_force", -1)),
            ("only its own shard", ("carry", {"handle": ball, "carrier": carrier})),
        ]:
            with self.subTest(words):
                east.refusals.clear()
                east.write(command)
                self.assertIn(words, east.refusals[0].reason)
        self.assertEqual([(each.joint.handle, each.joint.limited) for each in self.joints(east)],
                         [(weld, False)])
        self.assert_refused("invalid", "only a shard", self.admin().call, "write",
                            commands=[joining(east, "weld", ball)])

    def test_joints_that_come_and_go_unseen_cost_other_shards_nothing(self):
        self.start()
        east, west = self.shard(space="pitch"), self.shard(space="pitch")
        ball = east.create(east.drifter(velocity=[0, 0, 0]))
        heard = []
        take_frame = west.take_frame
        west.take_frame = lambda frame: (heard.extend(frame.joints), take_frame(frame))
        made = [joining(east, "weld", ball) for _ in range(200)]
        kept = made[::50]
        east.write(*made, *(("unjoin", {"handle": rig.handle_of(each)}) for each in made if each not in kept))
        west.call("ping")
        self.assertCountEqual([(joint.handle, joint.gone) for joint in heard],
                              [(rig.handle_of(each), False) for each in kept])


class Tool(ToolTest):
    def setUp(self):
        super().setUp()
        self.start()
        self.main = self.shard(name="main")
        self.ball = self.main.create(self.main.ball([0, 0, 10], id=4, mass=10))
        self.beam = self.main.create(self.main.block([0, 0, 12], id=5))
        self.main.write(rig.set_vector(self.ball, "position", [0, 0, 10]),
                        rig.set_vector(self.ball, "velocity", [0, 0, 0]),
                        made := joining(self.main, "rope", self.ball, self.beam, length=2, break_force=150))
        self.rope = rig.handle_of(made)
        self.main.until(lambda: not self.main.bodies[self.ball].awake)

    def overload(self):
        self.main.write(rig.set_number(self.ball, "gravity", 2 * GRAVITY))
        self.main.until(lambda: self.main.events_of("broken"))

    def test_joints_inspect_ray_and_events_tell_of_a_rope(self):
        self.assertRegex(self.tool("joints"),
                         r"rope 3 +main +object 4 +static 5 .* 2 m +0.0 mm +98 N +length 2, breaks at 150 N")
        self.assertEqual([report.joint.handle for report in self.json("joints", 5)], [spelled(self.rope)])
        self.assertIn("rope 3 of shard main, object 4 to static 5: 2 m, 98 N", self.tool("inspect", 4))
        self.assertAlmostEqual(self.json("inspect", 4).joints[0].force, 10 * GRAVITY, delta=0.5)
        self.assertIn("rope 3 joins the two", self.tool("ray", 0, 0, 11, 0, 0, 20, "--as", 4))
        self.assertEqual(self.json("spaces")[0].joints, 1)

        events = self.launch("events", "--kind", "broken", "--count", 1)
        wait_for(lambda: self.main.call("status").connections == 2)
        wait_for(lambda: self.main.write(rope(self.main, self.ball, [0, 0, 11], 0.5, break_force=1))
                 or events.poll() is not None)
        self.assertRegex(self.finish(events).out, r"rope \d+ broke under \d+ N")
        self.assertIn("broken", self.tool("joints"))

    def test_inspect_names_a_carrier(self):
        carrier = {"shard": self.main.identity, "kind": "vehicle", "id": 7}
        self.main.write(("carry", {"handle": self.ball, "carrier": carrier}))
        self.assertIn("carried by vehicle 7", self.tool("inspect", 4))

    def test_a_recording_replays_joints_and_carrying_and_the_viewer_shows_them(self):
        shard = self.main
        door = shard.create(shard.ball([5, 0, 10], velocity=[0, 3, 0]))
        hinge = shard.create(joining(shard, "hinge", door, anchor_a=[-1, 0, 0], anchor_b=[4, 0, 10]))
        held = shard.create(shard.ball([9, 0, 10], carrier={"shard": shard.identity, "kind": "player"}))
        live = self.view()
        news = live.until(lambda news: len(getattr(news, "joints", [])) == 2)
        self.assertCountEqual([joint.kind for joint in news.joints], ["rope", "hinge"])
        self.assertAlmostEqual(live.ask("joints", body=spelled(self.ball))[0].force, 10 * GRAVITY, delta=0.5)
        meeting = live.ask("meet", body=spelled(self.ball), other=spelled(self.beam))
        self.assertIn("rope 3 joins", meeting.verdict)

        recorder = self.start_recording()
        shard.write(setting(hinge, "motor", -2, 50),
                    ("pose", {"handle": held, "position": [9, 1, 10], "velocity": [0, 2, 0]}))
        self.overload()
        shard.write(("carry", {"handle": held}))
        shard.until(lambda: shard.bodies[held].position[2] < 9.9)
        self.finish(recorder, interrupt=True)
        outcome = self.json("replay", "run.a3drec")
        self.assertTrue(outcome.matches)

        played = self.view("run.a3drec")
        for position, kinds in (0, ["hinge", "rope"]), (outcome.steps, ["hinge"]), (0, ["hinge", "rope"]):
            self.assertCountEqual([joint.kind for joint in played.seek(position).joints], kinds)


class Page(PageTest):
    def test_the_page_counts_joints_and_tells_of_the_selections(self):
        self.start()
        shard = self.shard(name="main")
        door = shard.create(shard.block([1, 0, 5], [2, 0.1, 3], "moving", id=1))
        shard.write(joining(shard, "hinge", door, anchor_a=[-1, 0, 0], anchor_b=[0, 0, 5], limited=True,
                            high=math.pi / 2, motor_speed=5, motor_force=100))
        self.open(self.view())
        self.choose("main/1", "object 1")
        self.see("#details", "hinge 2\nto the world: 90 degrees, 10 N, limits 0 to 90")
        self.assertRegex(self.text("#layers"), r"Joints\s+1")


tap.main()
