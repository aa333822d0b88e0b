"""Compounds on the wire, in recordings, and in a3dctl and its viewer."""

import json
import sys
from pathlib import Path

import tap

sys.path.insert(0, str(Path(__file__).parent.parent / "debug"))
from tool import SHED, ToolTest, spelled  # noqa: E402

STOOL = {"shape": "compound", "parts": [
    {"shape": "cylinder", "radius": 1, "height": 0.2, "offset": [0, 0, 0.1]},
    {"shape": "capsule", "radius": 0.1, "height": 2, "offset": [0, 0, 1.2]}]}
WEDGE = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]


class Compounds(ToolTest):
    def setUp(self):
        super().setUp()
        (self.folder / "models.json").write_text(json.dumps({"7": STOOL, str(SHED): {"shape": "hollow"}}))
        self.start("--database", self.build_map(), "--models", "models.json")

    def assert_stool(self, viewer, handle):
        viewer.until(lambda news: news.looks)
        corners = viewer.corners("outline", body=handle)
        heights = [z for _, _, z in corners]
        self.assert_near([max(corners)[0], min(heights), max(heights)], [1, 0, 2.2], 1e-6)
        self.assertTrue(all(x * x + y * y < 0.0101 for x, y, z in corners if z > 0.21))

    def test_a_recording_replays_and_is_drawn_without_models_json(self):
        shard, admin = self.shard(), self.admin()
        admin.call("pace", paused=True)
        shape = vars(shard.call("model", model=7, compounds=True).moving.shape)
        stool = shard.create(("create", {**shard.ball([0, 0, 0.5])[1], "shape": shape}))
        recorder = self.start_recording()
        self.tool("spawn", SHED, 5, 0, 1.5)
        admin.call("pace", paused=True, steps=90)
        self.finish(recorder, interrupt=True)
        shard.write()
        self.assert_near(shard.bodies[stool].position, [0, 0, 0], 0.01)
        self.assertEqual(self.tool("bodies").count("compound"), 2)
        self.assert_stool(self.view(), spelled(stool))

        (self.folder / "models.json").unlink()
        self.assertEqual(self.json("replay", "run.a3drec").steps, 90)
        self.assert_stool(self.view("run.a3drec"), spelled(stool))

    def test_bad_and_unknown_compounds_are_refused(self):
        shard = self.shard()
        shard.call("define_compound", parts=[{"kind": "hull", "points": WEDGE}])
        for parts, cause in (([], "from 1 to 64"), ([{"kind": "box"}], "part 1: size is 0"),
                             ([{"kind": "hull", "points": WEDGE[:3]}], "one plane")):
            self.assert_refused("invalid", cause, shard.call, "define_compound", parts=parts)
        self.assert_refused("invalid", "no such compound", shard.call, "read_compound", compound=5)
        shape = {"kind": "compound", "size": [1, 1, 1], "compound": 5}
        self.assert_refused("invalid", "not given the parts", shard.call, "overlap", shape=shape)


tap.main()
