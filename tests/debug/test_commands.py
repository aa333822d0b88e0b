"""Each command of a3dctl against a real daemon."""

import itertools
import re
import signal

import stand_in
import tap
from tool import GROUND, INVISIBLE, NASTY, NASTY_ESCAPED, SHED
from tool import ToolTest, parse, remove_shed, rig, spelled, wait_for

OBSERVER, ADMIN = "observer-" + "o" * 16, "admin-" + "a" * 16


class CommandLine(ToolTest):
    def test_every_command_has_help_and_is_in_the_manual(self):
        names = re.findall(r"^  (\w+)  +\w", self.tool("--help").split("Commands:")[1].split("\n\n")[0], re.M)
        self.assertEqual(
            set(names),
            set(
                "status spaces shards bodies inspect joints events ray top spawn push destroy pause "
                "step resume reload record replay view map".split()
            ),
        )
        manual = (tap.SOURCE / "docs/server/debugging.md").read_text()
        for name in names:
            text = self.tool(name, "--help")
            self.assertIn(f"a3dctl {name}", text)
            self.assertIn(f"`{name}", manual)

    def test_a_wrong_command_line_is_named_before_any_daemon_is_asked(self):
        for cause, *words in [
            ("name a command",),
            ('no command "stats"', "stats"),
            ("no option --wrold", "ray", "--wrold"),
            ("X Y Z X Y Z", "ray", 1, 2),
            ('not "nan"', "ray", 0, 0, 0, 0, 0, "nan"),
            ("--kind is one of moving,", "bodies", "--kind", "ball"),
            ("three numbers", "bodies", "--near", "1,2"),
            ("whole number", "step", 1.5),
            ("--seconds takes N", "record", "x", "--seconds"),
            ("--daemon", "--daemon", "a3d", "status"),
        ]:
            with self.subTest(words):
                self.assert_fails(2, cause, *words)

    def test_a_token_is_refused_on_the_command_line_and_not_echoed(self):
        for words in (["--token", ADMIN], [f"--token={ADMIN}"]):
            self.assertNotIn(ADMIN, self.assert_fails(2, "A3D_TOKEN", *words, "status").err)

    def test_no_daemon(self):
        for command in ("status", "view"):
            self.assert_fails(3, "unix:gone.sock", "--daemon", "unix:gone.sock", command)

    def test_a_daemon_that_hangs(self):
        self.start().process.send_signal(signal.SIGSTOP)
        self.assert_fails(
            3, "did not answer within 0.2 s", "--daemon", "unix:a3d.sock", "status", "--timeout", 0.2
        )

    def test_no_other_daemon_is_tried_in_a_folder_that_has_a_socket(self):
        self.start().kill()
        self.assertNotIn("/run/", self.assert_fails(3, "unix:a3d.sock", "status").err)

    def test_tokens_and_roles(self):
        tokens = [
            {"token": OBSERVER, "role": "observer", "spaces": ["open"]},
            {"token": ADMIN, "role": "admin"},
        ]
        self.start("--listen", "unix:a3d.sock", "--listen", "tcp:127.0.0.1:0", config={"tokens": tokens})
        self.shard(space="open"), self.shard(space="secret")
        remote = "--daemon", "tcp:%s:%d" % self.daemon.tcp
        self.assertNotIn(
            "wrong-", self.assert_fails(3, "token", *remote, "status", token="wrong-" + ADMIN).err
        )
        self.assert_fails(3, "token", *remote, "status")
        self.assertEqual([space.name for space in self.json(*remote, "spaces", token=OBSERVER)], ["open"])
        self.assert_fails(
            1, 'no space called "secret"', *remote, "--space", "secret", "bodies", token=OBSERVER
        )
        for words in (["pause"], ["record", "x"], ["spawn", "box", 0, 0, 0]):
            self.assert_fails(3, "admin", *remote, *words, token=OBSERVER)
        (self.folder / "token").write_bytes(b"\xef\xbb\xbf\r\n " + ADMIN.encode() + b" \r\n\r\n")
        self.assertEqual(
            self.json(*remote, "--token-file", "token", "--space", "secret", "pause").state, "paused"
        )
        (self.folder / "token").write_text(ADMIN, encoding="utf-16")
        self.assert_fails(1, "UTF-16", *remote, "--token-file", "token", "status")


class Looking(ToolTest):
    def setUp(self):
        super().setUp()
        self.start("--database", self.build_map())
        self.north = self.shard(name="north", space="yard")

    def test_status_spaces_shards_and_top(self):
        lone = self.shard(name="lone")
        self.north.create(
            self.north.drifter([0, 0, 50]), self.north.block([5, 5, 5]), self.north.player([9, 9, 1])
        )
        self.north.write(budget={"updates": 120, "updates_limit": 500, "waiting": 7})
        lone.write()
        status = self.json("status")
        self.assertEqual(
            (status.placements, status.rate, status.map_path), (2, 60, str(self.folder / "town.map"))
        )
        self.assertEqual(
            [(space.name, space.shared, space.bodies) for space in self.json("spaces")],
            [("yard", True, 3), ("lone", False, 0)],
        )
        self.assertEqual(
            [(shard.name, shard.bodies, shard.entities) for shard in self.json("shards", "--space", "yard")],
            [("north", 2, 1)],
        )
        top = wait_for(
            lambda: (yard := self.json("top", "--count", 1, "--interval", 0.2).spaces[0]).step_time and yard
        )
        self.assertEqual((top.awake, top.state, top.shards[0].budget.waiting), (1, "running", 7))
        self.assertRegex(self.tool("top", "--count", 1, "--interval", 0.05), r"north +yard +120 of 500")
        self.assertRegex(self.tool("status"), r"bodies +3, of which 1 awake")
        self.assert_fails(1, 'more than one space; name one of "yard"', "bodies")

    def test_a_players_objects_as_the_daemon_chose_them(self):
        north = self.north
        handles = [north.create(north.ball([x, 0, 0.5], model=1598, awake=False)) for x in (9, 3, 500)]
        player = {"player": 4, "visit": 1, "stream_distance": 50, "capacity": 10, "allowance": 100}
        north.write(
            viewers=[player | {"position": [0, 0, 0.5], "rpcs": 12, "ceiling": 1000}],
            reports=[{"handle": each, "unseen": True, "refused": True, "nearby": True} for each in handles],
        )
        top = "top", "--count", 1, "--interval", 0.05, "--player", "north/4"
        wait_for(lambda: len(self.json(*top)[0].shown) == 2)
        self.assertRegex(
            self.tool(*top),
            rf"(?s)north/4 +0 of 10 +12 of 1000.*{spelled(handles[1])} +3.0 m.*{spelled(handles[0])} +9.0 m",
        )
        viewer = self.view()
        viewer.until(lambda news: news.looks)
        asked = viewer.ask("players", identity=north.identity, player=4)
        self.assertEqual({each.handle for each in asked.shown}, set(map(spelled, handles[:2])))

    def test_filters(self):
        north, south = self.north, self.shard(name="south", space="yard")
        north.create(
            north.drifter([0, 0, 50]),
            north.ball([0, 0, 0.5], id=1, awake=False, model=1598, world=2),
            north.block([50, 0, 1], [20, 1, 1], id=2, interior=3),
            north.block([0, 50, 1], kind="zone", id=3),
        )
        south.create(
            south.player([70, 70, 1], id=4), *(south.block([-50, i, 90], id=10 + i) for i in range(1200))
        )

        def ids(*words):
            return sorted(body.id for body in self.json("bodies", *words))

        self.assertEqual(len(ids()), 1205)
        self.assertEqual(ids("--kind", "zone,player"), [3, 4])
        self.assertEqual((ids("--kind", "object"), ids("--kind", "moving")), ([0, 1], [0, 1]))
        self.assertEqual(
            (ids("--awake"), ids("--asleep"), ids("--model", 1598), ids("--id", 3)), ([0], [1], [1], [3])
        )
        self.assertEqual(ids("--shard", "north", "--world", 1), [0, 2, 3])
        self.assertEqual(ids("--shard", "north", "--interior", 0), [0, 1, 3])
        self.assertEqual(
            (ids("--near", "38,0,1", "--radius", 2.1), ids("--near=38, 0, 1", "--radius", 1.9)), ([2], [])
        )
        self.assertRegex(
            self.tool("bodies", "--asleep"), r"object 1 +north +sphere +1598 +asleep +0, 0, 0.5 +2 +all"
        )

    def test_inspect_tells_the_maker_the_contacts_and_why_it_is_awake(self):
        admin, north = self.admin(), self.north
        admin.call("pace", paused=True)
        zone = north.create(north.block([0, 0, 1], [9, 9, 9], kind="zone", id=9))
        ball = north.create(north.ball([0, 0, 0.5], id=7, mass=3, awake=False, script=2))
        bullet = north.create(north.ball([-1.2, 0, 0.5], id=8, velocity=[2, 0, 0], script=1, gamemode=True))
        north.write(("set_extra", {"handle": ball, "extra": {"key": 5, "value": -42}}))
        admin.call("pace", paused=True, steps=20)
        report = self.json("inspect", 7)
        self.assertEqual(
            (report.shard, report.maker, report.body.mass), ("north", "filterscript 2 of shard north", 3)
        )
        self.assertEqual((report.woken_by, report.zones), (spelled(bullet), [spelled(zone)]))
        self.assertEqual([(extra.key, extra.value) for extra in report.extras], [(5, -42)])
        ground = [contact for contact in report.contacts if contact.other.type == "map"]
        self.assertEqual({contact.other.id for contact in ground}, {GROUND})
        self.assert_near(ground[0].normal, [0, 0, 1], 1e-6)
        self.assertAlmostEqual(sum(contact.impulse for contact in ground), 3 * 9.81 / 60, delta=0.1)
        self.assertRegex(self.tool("inspect", 7), rf"state +awake: \w.*{spelled(bullet)}")
        self.assertRegex(self.tool("inspect", spelled(bullet)), "made by +gamemode 1 of shard north")

    def test_inspect_tells_a_characters_speed_and_what_stops_it(self):
        self.north.create(self.north.block([0, 0, 1], kind="character", id=7, speed_factor=1.5, obstacles=18))
        self.assertRegex(self.tool("inspect", 7),
                         r"speed factor +1.5\n *stopped by +heavy bodies, actors; heavy from 80 kg")

    def test_ways_to_name_a_body(self):
        north, south = self.north, self.shard(name="south", space="yard")
        ours, player = north.create(north.block([0, 0, 5], id=3)), north.create(north.player([0, 9, 1], id=3))
        self.assertEqual(self.json("inspect", 3).body.handle, spelled(ours))
        theirs = south.create(south.block([0, 0, 9], id=3))
        self.assertIn(spelled(theirs), self.assert_fails(1, "2 bodies are called 3", "inspect", 3).err)
        for name, handle in {"south/3": theirs, "player:3": player, "north/static:3": ours}.items():
            self.assertEqual(self.json("inspect", name).body.handle, spelled(handle))
        self.assert_fails(1, "no body 4", "inspect", 4)
        self.assert_fails(1, "no body 0000000000000099", "inspect", "0000000000000099")

    def test_a_ray_that_hits_something_invisible_names_it_its_place_and_its_maker(self):
        self.north.create(self.north.block([10, 0.5, 1], [2, 4, 2], id=12, script=3))
        text = self.tool("ray", "0,", "0,", "1,", 30, 0, 1)
        self.assertRegex(text, r"hit +static 12 after 9.000 m, at 9, 0, 1\n")
        self.assertRegex(text, r"made by +filterscript 3 of shard north, with no model for players to see")
        self.assertRegex(text, r"stands at +10, 0.5, 1,")
        (shed,) = self.json("ray", 30, 0, 1, 0, 0, 1).sightings
        self.assertEqual(
            (shed.type, shed.model, shed.name, shed.maker, shed.origin),
            ("map", SHED, "shed", "the map", [20, 0, 1]),
        )
        self.assert_near(shed.point + shed.normal, [21, 0, 1, 1, 0, 0], 1e-6)
        self.assertEqual(self.tool("ray", 0, -5, 9, 30, -5, 9).split(), ["hit", "nothing"])

    def test_why_the_ball_went_through_the_wall(self):
        north = self.north
        ball = north.create(north.ball([0, 0, 1], id=1, world=2, interior=0, awake=False, collisions=1 | 4))
        north.create(
            north.block([4, 0, 1], id=2, world=1),
            north.block([6, 0, 1], id=3, interior=5),
            north.block([8, 0, 1], id=4, kind="zone"),
            north.ball([10, 0, 1], id=5, awake=False),
            north.block([25, 0, 1], id=6),
            north.block([28, 0, 1], id=7),
        )
        north.write(remove_shed(north, world=2))
        story = self.json("ray", -2, 0, 1, 30, 0, 1, "--as", spelled(ball))
        self.assertTrue(story.found)
        self.assertEqual(
            [(each.what, each.passed_because) for each in story.sightings],
            [
                ("static 2", "object 1 is in world 2 and static 2 is in world 1"),
                ("static 3", "object 1 is in interior 0 and static 3 is in interior 5"),
                ("zone 4", "a zone is not solid"),
                ("object 5", "object 1 has collisions with objects switched off"),
                ("map model 1001", "shard north removed this building"),
                ("static 6", ""),
            ],
        )
        self.assertEqual(
            self.json("ray", 15, 0, 1, 30, 0, 1, "--world", 3).sightings[-1].what, "map model 1001"
        )

    def test_a_ray_as_a_body_foretells_what_the_simulation_does(self):
        north, admin, lanes = self.north, self.admin(), []
        admin.call("pace", paused=True)
        kinds = ["moving", "static", "zone", "character", "player", "vehicle", "actor"]
        changes = [({}, {}), ({"world": 1}, {"world": 2}), ({}, {"collisions": 1})]
        changes += [({"collisions": 95 & ~bit}, {}) for bit in (2, 4, 8, 16, 64)]
        for lane, (kind, (ours, theirs)) in enumerate(itertools.product(kinds, changes)):
            y = 3 * lane - 90
            ball = north.ball([-43, y, 0.9], velocity=[6, 0, 0], gravity=0, linear_damping=0, **ours)
            north.create(north.block([-40, y, 0.9], [0.6, 0.6, 1.8], kind=kind, **theirs), ball)
            ray = {"from": [-43, y, 0.9], "to": [-37, y, 0.9], "body": rig.handle_of(ball)}
            lanes.append((rig.handle_of(ball), admin.call("explain_ray", **ray).found, (kind, ours, theirs)))
        admin.call("pace", paused=True, steps=40)
        north.write()
        for ball, stopped, case in lanes:
            self.assertEqual(north.bodies[ball].velocity[0] < 5.9, stopped, case)

    def test_the_hit_is_kept_behind_more_things_than_a_story_holds(self):
        self.north.create(*(self.north.block([i / 10, 0, 1], kind="zone") for i in range(100)))
        story = self.json("ray", -2, 0, 1, 30, 0, 1)
        self.assertEqual((story.found, len(story.sightings), story.sightings[-1].model), (True, 64, SHED))

    def test_events(self):
        north = self.north
        north.create(north.block([0, 0, 2], [4, 4, 1], kind="zone", id=2))
        as_json = self.launch("events", "--json", "--kind", "collided", "--count", 1)
        as_text = self.launch("events", "--body", 2, "--count", 2)
        endless = self.launch("events", "--kind", "landed")
        for process in (as_json, as_text, endless):
            self.assertIn("listening", process.stderr.readline())
        north.create(north.ball([0, 0, 5.5], id=1, linear_damping=0))
        hit = parse(self.finish(as_json).out)
        self.assertEqual(
            (hit.name, hit.shard, hit.other.type, hit.other.id), ("object 1", "north", "map", GROUND)
        )
        self.assertAlmostEqual(hit.amount, (2 * 9.81 * 5) ** 0.5, delta=0.3)
        self.assertRegex(self.finish(as_text).out, r"object 1 entered zone 2 at .*\n.*object 1 left zone 2")
        self.assertEqual(self.finish(endless, interrupt=True).out, "")

    def test_names_stay_text(self):
        shard = self.shard(name=NASTY, space=NASTY)
        shard.create(shard.block([0, 0, 5], id=1))
        for words in (
            ["spaces"],
            ["shards"],
            ["top", "--count", 1, "--interval", 0.05],
            ["bodies"],
            ["inspect", 1],
            ["ray", 0, 0, 9, 0, 0, 0],
            ["pause"],
        ):
            text = self.tool("--space", NASTY, *words)
            self.assertIn(NASTY_ESCAPED, text.lower())
            self.assertNotRegex(text + self.tool("--json", "--space", NASTY, *words), INVISIBLE)
        self.assertEqual(self.json("shards")[1].name, NASTY)
        self.assertNotRegex(self.assert_fails(1, "more than one space", "bodies").err, INVISIBLE)
        self.assertIn(NASTY_ESCAPED, self.daemon.log)


class Trouble(ToolTest):
    def outputs(self, *spaces):
        stand_in.serve(self, *spaces)
        return self.tool("status"), self.tool("top", "--count", 1, "--interval", 0.05)

    def test_a_long_step_and_a_limit_are_named(self):
        calm = {"id": 2, "name": "calm", "step_age": 0.01, "memory": 3 << 19, "memory_limit": 256 << 20}
        status, top = self.outputs(calm, stand_in.STALLED)
        for text in status, top:
            self.assertEqual(
                re.findall(r"^warning +(.*)", text, re.M),
                ["space yard (#1) has been in one step for 3.3 s, and has met its limits: memory"],
            )
        self.assertRegex(status, r"largest +yard, with 250.0 of 256 MB")
        self.assertRegex(top, r"calm +running .* 1.5 of 256 MB\n#1 +yard +stalled .* 250.0 of 256 MB\n")

    def test_the_bound_is_shown_as_it_was_set(self):
        self.start("--max-space-memory", 16)
        self.shard(name="north")
        self.assertRegex(self.tool("status"), r"largest .* of 16 MB")

    def test_an_older_daemon_tells_no_memory(self):
        status, top = self.outputs({"id": 1, "name": "yard"})
        self.assertNotRegex(status, "largest|warning")
        self.assertRegex(top, r"yard +running .* -\n")


class Players(ToolTest):
    def setUp(self):
        super().setUp()
        stand_in.serve(self, stand_in.WITH_PLAYERS)

    def rows(self, *words):
        text = self.tool("top", "--count", 2, "--interval", 0.05, *words)
        rows = [re.split("  +", line) for line in text.splitlines() if "/" in line.partition(" ")[0]]
        self.assertEqual(rows[: len(rows) // 2], rows[len(rows) // 2:])
        return rows[: len(rows) // 2]

    def test_every_players_budget(self):
        rows = self.rows("--players")
        self.assertEqual([row[0] for row in rows], ["north/0", "north/3", "south/5"])
        self.assertEqual(rows[0][1:5], ["0 of 300", "0 of 1000", "0", "sound"])
        self.assertEqual(rows[1][1:6], ["2 of 300", "240 of 250", "40", "losing, cut from 1000", "10, 0, 1"])

    def test_one_players_objects_nearest_first(self):
        for name in "3", "north/3":
            self.assertEqual(
                [row[1:] for row in self.rows("--player", name)[1:]],
                [
                    [spelled(stand_in.NEAR), "2.0 m", "10, 2, 1", "-", "0.00 s"],
                    [spelled(stand_in.FAR), "5.0 m", "13, 4, 1", "to 13, 6, 1 in 0.50 s", "0.25 s"],
                ],
            )
        (player,) = self.json("top", "--count", 1, "--interval", 0.05, "--player", 3)
        self.assertEqual((player.shard, player.link, player.shown[0].behind), ("north", "losing", 0.25))

    def test_a_player_who_is_not_there(self):
        self.assert_fails(0, "no such player", "top", "--count", 1, "--interval", 0.05, "--player", "south/3")
        self.assert_fails(2, "a player's id", "top", "--player", "Carl")


class Administering(ToolTest):
    def setUp(self):
        super().setUp()
        self.start("--database", self.build_map())
        self.north = self.shard(name="north")

    def test_spawn_push_step_resume_and_destroy(self):
        first = self.json("pause").step
        handle = self.tool(
            "spawn", "sphere", 0, 0, 100, "--mass", 2, "--radius", 0.25, "--model", 1598
        ).strip()
        self.tool("push", handle, 0, 0, 8)
        self.assert_near(self.json("inspect", handle).body.velocity, [0, 0, 4], 1e-9)
        self.north.write(rig.set_number(int(handle, 16), "linear_damping", 0))
        self.assertEqual(self.json("step", 30).step, first + 30)
        report = self.json("inspect", handle)
        self.assert_near(report.body.velocity, [0, 0, 4 - 9.81 / 2], 1e-6)
        self.assertEqual((report.maker, report.body.shape.size), ("an admin", [0.5] * 3))
        self.assertIn(f"paused at step {first + 31}", self.tool("step"))

        self.tool("resume")
        self.north.until(
            lambda: int(handle, 16) in self.north.bodies
            and self.north.bodies[int(handle, 16)].position[2] < 99
        )
        self.tool("destroy", handle)
        self.north.until(lambda: not self.north.bodies)
        self.assert_fails(1, handle, "destroy", handle)

    def test_spawning_a_model(self):
        handle = self.json("spawn", SHED, 0, 0, 10, "--kind", "static", "--rotation", "0,0,45").handle
        (hit,) = self.json("ray", -5, 0.01, 10, 5, 0.01, 10).sightings
        self.assertEqual((hit.handle, hit.model), (handle, SHED))
        self.assertAlmostEqual(hit.point[0], 0.01 - 2**0.5, delta=1e-5)
        self.assert_fails(1, "model 77 has no collision", "spawn", 77, 0, 0, 0)

    def test_refusals(self):
        self.north.create(self.north.player([0, 0, 1], id=0), self.north.block([0, 0, 9], id=0))
        self.assert_fails(1, "only its own server", "destroy", "player:0")
        self.assert_fails(1, "static 0 cannot be pushed", "push", 0, 1, 0, 0)
        self.assert_fails(1, "position", "spawn", "box", 1e6, 0, 0)
        self.assert_fails(1, "at most 100000 steps", "step", 100001)
        self.assert_refused("denied", "shard keeps", self.north.call, "watch")
        self.assert_refused("not_found", "watch", self.peer().greet("observer").call, "inspect", handle=1)

    def test_requests_that_wait_for_a_step_are_bounded(self):
        admin = self.admin()
        requests = [admin.request("pace", paused=True, steps=20000)] + [
            admin.request("contacts") for _ in range(100)
        ]
        admin.send(*requests)
        self.assert_refused("limit", "16 requests", admin.response, requests[-1])
        self.assertGreaterEqual(admin.response(requests[0]).step, 20000)


if __name__ == "__main__":
    tap.main()
