"""`a3dctl reload` and SIGHUP, on a daemon with peers."""

import json
import signal

import tap
from tool import SHED, ToolTest


class Reload(ToolTest):
    def setUp(self):
        super().setUp()
        self.build_map()
        self.write_models(5)
        self.start("--database", "town.map", "--models", "models.json")

    def write_models(self, mass):
        ball = {"shape": "sphere", "radius": 1, "mass": mass}
        (self.folder / "models.json").write_text(json.dumps({"7": ball}))

    def mass(self, peer):
        return peer.call("model", model=7).moving.mass

    def test_unchanged_files_disturb_nobody(self):
        shard = self.shard()
        self.assertIn("The map is as it was, with 2 placements", self.tool("reload"))
        self.assertEqual(self.mass(shard), 5)

    def test_new_files_are_taken_and_the_shards_rebuild(self):
        for way, x in (("a3dctl", 30), ("signal", 40)):
            with self.subTest(way):
                shard = self.shard()
                self.build_map(shed_x=x)
                self.write_models(x)
                if way == "signal":
                    self.daemon.process.send_signal(signal.SIGHUP)
                else:
                    report = self.json("reload")
                    self.assertEqual((report.new_map, report.new_models, report.models), (True, True, 1))
                self.assertIn("new map", shard.farewell().reason)
                self.assertFalse(shard.come_back(self.daemon.socket).resumed)
                self.assertEqual(self.mass(shard), x)
                self.assertAlmostEqual(shard.ground(x, 0).point[2], 2)
                self.assertAlmostEqual(shard.ground(x - 10, 0).point[2], 0)
                shard.send(shard.notice("leave"))
                shard.farewell()

    def test_a_bad_file_leaves_both_old_ones_in_force(self):
        shard = self.shard()
        good = self.build_map(shed_x=30).read_bytes()
        for name, content, cause in (
            ("models.json", b'{\n"7": {"mass" 3}}', "models.json: the file is skipped: line 2"),
            ("models.json", b'{"7": {"mas": 3}}', 'model "7" is skipped: unknown key "mas"'),
            ("models.json", None, "No such file"),
            ("town.map", good[:-64], "truncated"),
            ("town.map", None, "no such file"),
        ):
            with self.subTest(cause):
                self.write_models(9)
                (self.folder / "town.map").write_bytes(good)
                (self.folder / name).unlink()
                if content:
                    (self.folder / name).write_bytes(content)
                self.assert_fails(1, cause, "reload")
                self.assertEqual(self.mass(shard), 5)
                self.assertAlmostEqual(shard.ground(20, 0).point[2], 2)

    def test_a_map_that_would_lose_a_body_is_refused(self):
        shard = self.shard()
        shed = shard.creation("static", "mesh", [1, 1, 1], [50, 0, 1])
        shed[1]["shape"]["model"] = SHED
        handle = shard.create(shed)
        self.tool("map", "build", "-o", "town.map", "1000=ground.col@0,0,0")
        self.assert_fails(1, f"no collision for model {SHED}", "reload")
        shard.write(("destroy", {"handle": handle}))
        self.assertEqual(self.json("reload").placements, 1)

    def test_a_spawned_compound_keeps_its_parts(self):
        parts = [{"shape": "box", "size": [1, 1, 1], "offset": [x, 0, 0]} for x in (-2, 2)]
        (self.folder / "models.json").write_text(json.dumps({"7": {"shape": "compound", "parts": parts}}))
        self.tool("reload")
        shard = self.shard()
        self.tool("pause")
        handle = int(self.tool("spawn", 7, 5, 6, 7), 16)
        self.write_models(5)
        self.tool("reload")
        shard.farewell()
        shard.come_back(self.daemon.socket)
        shard.write()
        self.assertEqual(list(shard.bodies[handle].position), [5, 6, 7])

    def test_what_no_shard_owns_carries_over(self):
        for space in ("", "pitch"):
            with self.subTest(space):
                shard = self.shard(space=space)
                self.tool("pause")
                handle = int(self.tool("spawn", SHED, 5, 6, 7, "--kind", "static"), 16)
                self.write_models(len(space) + 6)
                self.tool("reload")
                shard.farewell()
                shard.come_back(self.daemon.socket)
                shard.write()
                self.assertEqual(list(shard.bodies[handle].position), [5, 6, 7])
                self.assertAlmostEqual(shard.ground(5, 6).point[2], 8)
                self.assertEqual([each.state for each in self.json("status").spaces], ["paused"])
                self.assertNotEqual(int(self.tool("spawn", "sphere", 0, 0, 9), 16), handle)
                shard.send(shard.notice("leave"))
                shard.farewell()

    def test_a_recording_ends_whole_and_says_why(self):
        shard = self.shard()
        shard.create(shard.drifter())
        recorder = self.start_recording()
        first = shard.frame.step
        shard.until(lambda: shard.frame.step > first + 10)
        self.write_models(6)
        self.tool("reload")
        self.assertIn("new map or models.json", recorder.communicate()[1])
        self.tool("replay", "run.a3drec")

    def test_the_settings_may_name_other_files(self):
        self.daemon.stop()
        self.start(config={"database": "town.map"})
        self.build_map("other.map", shed_x=60)
        self.daemon.configure({"database": "other.map"})
        self.assertTrue(self.json("reload").new_map)
        self.assertAlmostEqual(self.shard().ground(60, 0).point[2], 2)

    def test_only_an_admin_of_every_space_may_ask(self):
        self.daemon.stop()
        tokens = [{"token": "s" * 16}, {"token": "p" * 16, "role": "admin", "spaces": ["pitch"]},
                  {"token": "a" * 16, "role": "admin"}]
        self.start(config={"listen": ["tcp:127.0.0.1:0"], "tokens": tokens})
        for letter in "sp":
            shard = self.shard(self.daemon.tcp, token=letter * 16)
            self.assert_refused("denied", "grants the role admin", shard.call, "reload", wait=True)
        self.assertEqual(self.shard(self.daemon.tcp, token="a" * 16).call("reload", wait=True).refusal, "")


tap.main()
