"""Recording a live space, and replaying the file."""

import hashlib
import random
import re
import signal
import struct

import msgpack
import tap
from tool import SAMPLE, SHED, ToolTest, collision, parse, remove_shed, rig, wait_for

START, WRITES, STEP, END = 1, 4, 8, 9
MASK = 2**64 - 1

# For each PHYSICS_REVISION from 1 on, a digest of the hashes that tests/sim/test_pinned.c held.
PINNED_DIGESTS = ["e3b84ca3e23b", "b872ca0fceba", "0cac8f40aa35", "5d6c231621dd", "1dcf92658531",
                  "1dcf92658531"]


def mix(x):
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 & MASK
    x = (x ^ x >> 27) * 0x94D049BB133111EB & MASK
    return x ^ x >> 31


def check(data):
    value = mix(len(data) + 1)
    for (word,) in struct.iter_unpack("<Q", data + bytes(8 - len(data) % 8)):
        value = mix(value ^ word)
    return value & 0xFFFFFFFF


def entries(data):
    """Each as (kind, payload, where it ends)."""
    at = 12
    while at < len(data):
        kind, size = divmod(struct.unpack_from("<I", data, at)[0], 1 << 24)
        at += 12 + size
        yield kind, data[at - size:at], at


def assemble(data, change):
    """The file again, with valid checks, and `change(kind, record)` giving each entry's replacements."""
    out = data[:12]
    for old_kind, old, _ in entries(data):
        for kind, record in change(old_kind, msgpack.unpackb(old)):
            payload = msgpack.packb(record)
            word = struct.pack("<I", kind << 24 | len(payload))
            out += word + struct.pack("<II", check(word), check(payload)) + payload
    return out


def steps_of(path):
    return [msgpack.unpackb(payload) for kind, payload, _ in entries(path.read_bytes()) if kind == STEP]


class Recording(ToolTest):
    def record_crowd(self, threads):
        """Two shards, 1,000 bodies, players that walk through them, and characters, all in motion."""
        self.start("--database", "town.map", "--threads", threads)
        shards = [self.shard(space="yard", identity=identity) for identity in (1, 2)]
        admin, dice, players, characters = self.admin(), random.Random(1), [], []
        for shard in shards:
            shard.write()
        admin.call("pace", paused=True)
        for side, shard in enumerate(shards):
            shard.create(
                *(
                    shard.creation(
                        "moving",
                        dice.choice(["sphere", "box", "cylinder"]),
                        [1, 1, 1],
                        [i % 25 * 1.3 - 16, (i // 25 * 2 + side) * 1.3, dice.uniform(0.6, 2.5)],
                        model=1271,
                        velocity=[dice.uniform(-2, 2), 0, 0],
                    )
                    for i in range(500)
                )
            )
            shard.create(shard.block([0, 10 + 20 * side, 1], [10, 10, 4], kind="zone"))
            for i in range(5):
                players.append(
                    (shard, shard.create(shard.player([-18, 8 * i + 4 * side, 1])), 8 * i + 4 * side)
                )
                characters.append(
                    shard.create(
                        shard.creation(
                            "character",
                            "box",
                            [0.6, 0.6, 1.8],
                            [-14 + 3 * i, -2 - side, 1],
                            input=[0, 1, 0],
                            mass=80,
                        )
                    )
                )
        shards[0].write(remove_shed(shards[0]))
        admin.call("pace", paused=True, steps=20)

        recorder = self.start_recording(f"{threads}.a3drec")
        for turn in range(12):
            for shard, handle, y in players:
                shard.write(
                    ("pose", {"handle": handle, "position": [-18 + turn / 2, y, 1], "velocity": [6, 0, 0]})
                )
            shards[1].write(
                rig.set_number(characters[turn % 10], "jump", 1),
                ("destroy", {"handle": 1 << 32 | turn + 1}),
                shards[1].ball([20, 0, 3 + turn * 1.1]),
            )
            admin.call("pace", paused=True, steps=5)
        self.finish(recorder, interrupt=True)
        self.assertGreater(shards[0].bodies[characters[0]].position[1], -1.9)
        self.assertGreater(len(shards[0].events_of("collided")), 100)
        self.daemon.stop()
        return self.folder / f"{threads}.a3drec"

    def test_a_crowd_replays_to_the_same_hashes_whatever_the_threads(self):
        self.build_map()
        alone, threaded = self.record_crowd(0), self.record_crowd(4)
        hashes = [step[1] for step in steps_of(threaded)]
        self.assertEqual(len(set(hashes)), 60)
        self.assertEqual([step[1] for step in steps_of(alone)], hashes)
        self.assertEqual(self.tool("replay", threaded), "all 60 steps match\n")

    def test_a_running_space_goes_on_as_it_was(self):
        self.start("--database", self.build_map())
        shard = self.shard()
        shard.create(shard.block([0, 0, 1], [5, 5, 5], kind="zone"))
        sleeper, drifter = shard.create(shard.ball([0, 0, 0.5])), shard.create(shard.drifter([0, 9, 9]))
        shard.until(lambda: shard.events_of("stopped"))
        before, place = len(shard.events), shard.bodies[sleeper].position
        self.assertGreater(self.json("record", "run.a3drec", "--seconds", 0.5).bytes, 0)
        shard.write()
        self.assertEqual((shard.events[before:], shard.bodies[sleeper].position), ([], place))
        self.assertFalse(shard.bodies[sleeper].awake)
        self.assertEqual(shard.bodies[drifter].velocity, [1, 0, 0])
        self.assertEqual(self.json("replay", "run.a3drec").steps, len(steps_of(self.folder / "run.a3drec")))
        self.assertFalse(self.json("spaces")[0].recording)

    def test_a_wake_that_a_crowd_put_off_survives_the_start_of_a_recording(self):
        self.start("--database", self.build_map())
        shard, admin = self.shard(), self.admin()
        admin.call("pace", paused=True)
        shelf = shard.create(shard.block([0, 0, 49], [60, 60, 1]))
        shard.create(*(shard.ball([i % 25 * 2 - 25, i // 25 * 2 - 25, 50], awake=False) for i in range(625)))
        admin.call("pace", paused=True, steps=1)
        shard.write(("destroy", {"handle": shelf}))
        recorder = self.start_recording()
        self.assertEqual(admin.call("pace", paused=True, steps=1).awake, 625)
        self.finish(recorder, interrupt=True)

    def test_a_space_at_its_limit_of_memory_replays(self):
        self.start("--database", self.build_map(), "--max-space-memory", 16)
        shard, admin = self.shard(), self.admin()
        admin.call("pace", paused=True)
        recorder = self.start_recording()
        places = ([i % 14 * 0.55, i // 14 % 14 * 0.55, 5 + i // 196 * 0.55] for i in range(2000))
        shard.create(*map(shard.ball, places))
        self.assertIn("memory", admin.call("pace", paused=True, steps=3).limited_by)
        self.finish(recorder, interrupt=True)
        self.assertEqual(self.tool("replay", "run.a3drec"), "all 3 steps match\n")

    def test_custom_models_that_were_replaced_replay(self):
        self.start("--database", self.build_map())
        shard, admin = self.shard(), self.admin()
        admin.call("pace", paused=True)

        def drop(x, half):
            shard.call("define_model", model=-2000, collision=collision("custom", [-half] * 3, [half] * 3))
            shape = vars(shard.call("model", model=-2000).moving.shape)
            return shard.create(("create", {**shard.ball([x, 0, 1.2])[1], "shape": shape}))

        bodies = [drop(0, 1), drop(5, 0.5)]
        recorder = self.start_recording()
        bodies.append(drop(10, 0.75))
        admin.call("pace", paused=True, steps=90)
        self.finish(recorder, interrupt=True)
        shard.write()
        self.assert_near([shard.bodies[body].position[2] for body in bodies], [1, 0.5, 0.75], 0.03)
        self.assertEqual(self.json("replay", "run.a3drec").steps, 90)

    def test_a_recording_survives_the_daemon_and_the_space(self):
        for end, code, cause in (
            (lambda shard: self.daemon.kill(), 3, "lost the daemon"),
            (lambda shard: shard.send(shard.notice("leave")), 1, "the space has closed"),
        ):
            self.start()
            shard = self.shard()
            shard.create(shard.drifter())
            recorder = self.start_recording()
            self.assert_fails(1, "already being recorded", "record", "run.a3drec")
            wait_for(lambda: (self.folder / "run.a3drec").stat().st_size > 2000)
            end(shard)
            self.assertIn(cause, self.finish(recorder, code).err)
            outcome = self.json("replay", "run.a3drec")
            self.assertEqual((outcome.matches, outcome.cut_short), (True, code == 3))
            self.assertGreater(outcome.steps, 5)

    def test_a_killed_recorder_frees_the_space_for_the_next(self):
        self.start()
        shard = self.shard()
        shard.create(shard.drifter())
        self.start_recording().kill()
        self.daemon.await_log("its client has gone")
        self.start_recording()
        self.assert_fails(1, "cannot write", "record", "no/such/folder")

    def test_a_recording_that_is_stopped_among_many_steps_ends_at_once(self):
        self.start()
        shard, admin = self.shard(), self.admin()
        shard.create(*(shard.drifter([0, 3 * i, 50]) for i in range(2000)))
        first = admin.call("pace", paused=True).step
        recorder = self.start_recording()
        admin.send(admin.request("pace", paused=True, steps=100000))
        wait_for(lambda: admin.call("status").spaces[0].step > first)
        self.finish(recorder, interrupt=True)
        self.assertLess(admin.call("status").spaces[0].step, first + 100000)
        outcome = self.json("replay", "run.a3drec")
        self.assertEqual((outcome.matches, outcome.cut_short), (True, False))

    def test_a_refused_recording_leaves_no_file(self):
        self.start()
        self.shard()
        self.start_recording()
        self.assert_fails(1, "already being recorded", "record", "second.a3drec")
        self.assertFalse((self.folder / "second.a3drec").exists())

    def test_only_a_recording_is_overwritten(self):
        path = self.build_map()
        image = path.read_bytes()
        self.start("--database", path)
        self.shard()
        self.assert_fails(1, "is not a recording", "record", path)
        self.assertEqual(path.read_bytes(), image)
        for _ in range(2):
            size = self.json("record", "run.a3drec", "--seconds", 0).bytes
            self.assertEqual((self.folder / "run.a3drec").stat().st_size, size)

    def test_a_stalled_recorder_delays_no_step_and_loses_only_the_end(self):
        self.start()
        shard, admin = self.shard(), self.admin()
        shard.create(shard.drifter())
        recorder = self.start_recording()
        recorder.send_signal(signal.SIGSTOP)
        for number in range(12):
            padded = collision("big", [0] * 3, [1] * 3) + bytes(7 << 20)
            shard.call("define_model", model=-1 - number, collision=padded)
            shard.create(
                (
                    "create",
                    {
                        **shard.block([0, 9, 9])[1],
                        "shape": {"kind": "mesh", "size": [1] * 3, "model": -1 - number},
                    },
                )
            )
        self.daemon.await_log("fell 64 MB behind")
        step = admin.call("status").spaces[0].step
        wait_for(lambda: admin.call("status").spaces[0].step > step + 5)
        recorder.send_signal(signal.SIGCONT)
        self.assertIn("fell 64 MB behind", self.finish(recorder, 1).err)
        self.assertTrue(self.json("replay", "run.a3drec").matches)


class Files(ToolTest):
    def setUp(self):
        super().setUp()
        self.start("--database", self.build_map())
        shard, admin = self.shard(), self.admin()
        shard.create(shard.ball([20.9, 0, 2.6]))
        self.first = admin.call("pace", paused=True).step
        recorder = self.start_recording()
        admin.call("pace", paused=True, steps=30)
        self.finish(recorder, interrupt=True)
        self.data = (self.folder / "run.a3drec").read_bytes()
        self.step_ends = [end for kind, _, end in entries(self.data) if kind == STEP]

    def write(self, data):
        (self.folder / "other.a3drec").write_bytes(data)
        return "other.a3drec"

    def test_the_first_step_that_differs_is_named(self):
        def nudge(kind, record):
            push = [
                rig.page.encode("command", ("push", {"handle": handle, "impulse": [0, 1e-9, 0]}))
                for handle in handles
            ]
            return [(WRITES, [push])] * (kind == STEP and record[0] == self.first + 17) + [(kind, record)]

        handles = [int(body.handle, 16) for body in self.json("bodies")]
        self.assert_fails(
            4,
            f"step {self.first + 17} differs from the recording, after 16 that match",
            "replay",
            self.write(assemble(self.data, nudge)),
        )

    def test_renewed_hashes_come_with_a_new_revision_of_the_physics(self):
        hashes = re.findall(r"0x[0-9a-f]{16}", (tap.SOURCE / "tests/sim/test_pinned.c").read_text())
        digest = hashlib.sha256("".join(hashes).encode()).hexdigest()[:12]
        advice = f"append {digest} to PINNED_DIGESTS, and add 1 to PHYSICS_REVISION in recording/format.h"
        revision = self.json("replay", "run.a3drec").start.physics_revision
        self.assertEqual((revision, digest), (len(PINNED_DIGESTS), PINNED_DIGESTS[-1]), advice)

    def test_other_physics_is_no_fault_and_the_whole_file_is_checked(self):
        def older(kind, record):
            """No revision, as in the first release; and from step 17 on, the ball was elsewhere."""
            lift = rig.page.encode("command", ("push", {"handle": int(ball.handle, 16), "impulse": impulse}))
            extra = [(WRITES, [[lift]])] * (kind == STEP and record[0] == self.first + 17)
            return extra + [(kind, record[:7] if kind == START else record)]

        (ball,) = self.json("bodies")
        impulse = [0, 3 * ball.mass, 0]
        data = assemble(self.data, older)
        result = self.assert_fails(4, "older physics (revision 0,", "replay", "--json", self.write(data))
        self.assertIn("no fault: all 30 steps are sound", result.err)
        outcome = parse(result.out)
        self.assertEqual(
            (outcome.other_physics, outcome.steps, outcome.differing_step, outcome.steps_read),
            (True, 16, self.first + 17, 30),
        )
        # 3 m/s for 14 steps, less what damping and friction take.
        self.assertTrue(0.7 * 5 / 7 - 0.02 < outcome.deviation <= 0.7, outcome.deviation)
        self.assertEqual(self.view("other.a3drec").update().recording.steps, 30)
        self.assert_fails(1, "is damaged at byte", "replay", self.write(data[:-1] + bytes([data[-1] ^ 1])))

    def test_a_file_cut_short_plays_as_far_as_it_goes(self):
        end = self.step_ends[9]
        for data, steps in (
            (self.data[:end], 10),
            (self.data[: end - 1], 9),
            (self.data[: end + 5], 10),
            (self.data[: end + 20], 10),
            (self.data[:end] + bytes(4096), 10),
            (self.data[: end + 20] + bytes(4096), 10),
        ):
            outcome = self.json("replay", self.write(data))
            self.assertEqual((outcome.steps, outcome.cut_short), (steps, True))
        self.assertEqual(
            vars(self.view("other.a3drec").update().recording) | {"rate": 0},
            {"steps": 10, "position": 0, "seconds": 0, "rate": 0, "cut_short": True},
        )

    def test_any_damaged_byte_gets_one_line(self):
        dice = random.Random(2)
        for at in [0, 8, 12, 15, 16, 20, len(self.data) - 1] + dice.sample(range(len(self.data)), 12):
            with self.subTest(at):
                data = bytearray(self.data)
                data[at] ^= 1 << dice.randrange(8)
                cause = (
                    "not an a3d recording" if at < 8 else "of the format" if at < 12 else "is damaged at byte"
                )
                self.assert_fails(1, cause, "replay", self.write(data))
        self.assert_fails(1, cause, "view", "other.a3drec")
        self.assert_fails(1, "is empty", "replay", self.write(b""))
        self.assert_fails(1, "before anything", "replay", self.write(self.data[:200]))
        self.assert_fails(1, "copied as text", "replay", self.write(self.data.replace(b"\n", b"\r\n")))
        self.assert_fails(1, "No such file", "replay", "absent")

    def test_sound_checks_around_impossible_contents(self):
        twice = assemble(self.data, lambda kind, record: [(kind, record)] * (1 + (kind == WRITES)))
        self.assert_fails(1, "made twice", "replay", self.write(twice))
        still = assemble(
            self.data, lambda kind, record: [(kind, record[:5] + [[0]] if kind == START else record)]
        )
        self.assert_fails(1, "settings", "replay", self.write(still))

    def test_entries_and_fields_of_a_later_release_are_skipped(self):
        later = assemble(
            self.data, lambda kind, record: [(kind, record + ["new"]), (200, [1, 2])][: 1 + (kind != END)]
        )
        self.assertEqual(self.json("replay", self.write(later)).steps, 30)

    def test_the_map_is_known_by_its_checksum(self):
        (self.folder / "town.map").rename(self.folder / "moved.map")
        self.assertIn("town.map", self.assert_fails(1, "name it with --map", "replay", "run.a3drec").err)
        self.build_map(shed_x=21)
        for command in ("replay", "view"):
            self.assert_fails(1, "town.map is another map", command, "run.a3drec")
        self.assert_fails(1, "is another map", "replay", "run.a3drec", "--map", "town.map")
        self.assertTrue(self.json("replay", "run.a3drec", "--map", "moved.map").matches)

        # To a3dctl, the daemon is now as good as on another machine.
        self.assertIn(
            "copied to far.a3drec.map", self.finish(self.launch("record", "far.a3drec", "--seconds", 0)).err
        )
        self.assertTrue(self.json("replay", "far.a3drec").matches)
        self.assertEqual(self.view("far.a3drec").ask("pick", x=20, z=9, dz=-1, map=1).model, SHED)


class Sample(ToolTest):
    """Its object 1 flies along x at 6 m/s from the origin, and a zone appears for step 11 of 30."""

    def test_version_1_opens(self):
        viewer = self.view(SAMPLE)
        for position in (30, 0, 11, 10):
            news = viewer.seek(position)
            self.assert_near(news.places[1 << 32 | 1], [position / 10, 0, 0], 1e-6)
            self.assertEqual(
                [look.kind for look in news.looks], ["moving", "static"] + ["zone"] * (position > 10)
            )
        self.assertEqual((news.recording.steps, news.spaces[0].name), (30, "sample"))
        self.assertEqual(viewer.ask("body", body="100000001").maker, "gamemode 0 of shard north")
        self.assertEqual(max(viewer.corners("outline", body="100000002")), (1, 2, 3))

    def test_version_1_is_read_by_replay(self):
        """Later physics may change its bits, but not where a body in free flight goes."""
        process = self.launch("replay", SAMPLE, "--json")
        out, err = process.communicate()
        outcome = parse(out)
        self.assertEqual(process.returncode, 0 if outcome.matches else 4)
        self.assertEqual(outcome.start.space, "sample")
        self.assertEqual((outcome.other_physics, outcome.steps_read), (True, 30))
        self.assertLess(outcome.deviation, 1e-4)
        self.assertTrue(outcome.matches or "no fault" in err, err)


if __name__ == "__main__":
    tap.main()
