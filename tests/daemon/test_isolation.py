"""No space, peer or request may harm another."""

import math
import os
import resource
import struct
import time

import page
import tap
from rig import MAP, DaemonTest, Mirror, Refused, handle_of, set_vector, wait_for

ONE, OTHER = "one-secret-0123456789", "other-secret-0123456789"


def blocks(shard, count, z=0):
    return [shard.block([index % 200 * 2, index // 200 * 2, z]) for index in range(count)]


def ball_of_points(count):
    """A COL record whose vertices lie on a sphere of radius 1."""
    points = []
    for index in range(count):
        z, angle = 1 - 2 * (index + 0.5) / count, index * math.pi * (3 - 5**0.5)
        points += [(1 - z * z) ** 0.5 * math.cos(angle), (1 - z * z) ** 0.5 * math.sin(angle), z]
    faces = b"".join(struct.pack("<4I", at, at + 1, at + 2, 0) for at in range(count - 2))
    rest = bytes(24) + struct.pack("<10f4I", 1, 0, 0, 0, -1, -1, -1, 1, 1, 1, 0, 0, 0, count)
    rest += struct.pack(f"<{len(points)}fI", *points, count - 2) + faces
    return b"COLL" + struct.pack("<I", len(rest)) + rest


class Stopping(DaemonTest):
    def test_sigterm_ends_a_daemon_whose_loop_is_stuck(self):
        if os.environ.get("A3D_BUILD", "").endswith("tsan"):
            self.skipTest("ThreadSanitizer holds a signal back while its thread waits in open()")
        os.mkfifo(self.folder / "models.json")
        daemon = self.prepare("--models", self.folder / "models.json").launch()
        daemon.await_log("listening on")
        daemon.stop()
        self.assertIn("took too long to stop", daemon.log)


class Memory(DaemonTest):
    def setUp(self):
        super().setUp()
        self.start("--max-space-memory", 16, "--database", MAP)
        self.greedy, self.modest = self.shard(name="greedy"), self.shard(name="modest")
        self.admin = self.peer().greet("admin")

    def assert_only_the_greedy_is_full(self):
        self.assertRegex(self.daemon.log, r'space "greedy" \(#1\) is at its limit of 16 MB')
        self.assertNotIn('space "modest"', self.daemon.log)
        greedy, modest = self.admin.call("status").spaces
        self.assertIn("memory", greedy.limited_by)
        self.assertEqual((greedy.memory_limit, modest.limited_by), (16 << 20, ""))
        block = self.modest.create(self.modest.block([0, 0, 50]))
        self.assertEqual(self.modest.ground().party.handle, block)

    def write_until_refused(self, make_commands):
        for number in range(1000):
            self.greedy.write(*make_commands(number))
            if self.greedy.refusals:
                break
        self.assertEqual(self.greedy.refusals[0].code, "limit")
        self.assertIn("max_space_memory", self.greedy.refusals[0].reason)
        self.assert_only_the_greedy_is_full()

    def test_bodies(self):
        self.write_until_refused(lambda number: blocks(self.greedy, 1000, z=100 + 2 * number))
        player = self.greedy.create(self.greedy.player([0, 0, 500]))
        self.assertEqual(self.greedy.ground().party.handle, player)
        handles = list(self.greedy.bodies)
        for start in range(0, len(handles), 4096):
            self.greedy.write(*(("destroy", {"handle": handle}) for handle in handles[start:start + 4096]))
        wait_for(lambda: self.greedy.create(self.greedy.block([0, 0, 0])) in self.greedy.bodies, "room again")

    def test_removals(self):
        self.greedy.take_frame = lambda frame: self.greedy.refusals.extend(frame.refusals)
        change = {"action": "remove", "owner": self.greedy.identity << 32, "radius": 5000}
        self.write_until_refused(
            lambda number: [("building", {**change, "world": 300 * number + i}) for i in range(300)])

    def test_custom_models(self):
        collision = ball_of_points(20000)
        with self.assertRaisesRegex(Refused, "max_space_memory"):
            for number in range(1, 30):
                self.greedy.call("define_model", model=-1000 - number, collision=collision)
        self.assert_only_the_greedy_is_full()


class History(DaemonTest):
    def walk(self, megabytes):
        """Has 1,024 players take 48 steps. Gives the bytes of their history, and whether it is whole."""
        self.start("--max-space-memory", megabytes)
        shard, admin = self.shard(), self.peer().greet("admin")
        players = [shard.player([0, 2 * index, 0]) for index in range(1024)]
        shard.create(*players)
        steps = [[page.encode("command", ("pose", {"handle": handle_of(each), "position": [x, 2 * index, 0]}))
                  for index, each in enumerate(players)] for x in (0.1, 0)]

        def memory_after(rounds):
            for number in range(rounds):
                shard.write(*steps[number % 2])
                wait_for(lambda: admin.call("status").spaces[0].waiting_commands == 0)
            return admin.call("status").spaces[0].memory

        before = memory_after(4)
        shard.call("keep_history", seconds=10)
        began = time.monotonic()
        taken = memory_after(48) - before
        age = min(time.monotonic() - began, 10)
        return taken, shard.call("past_ray", ago=10).ago >= age

    def test_it_keeps_to_an_eighth_of_its_space(self):
        taken, whole = self.walk(16)
        self.assertFalse(whole)
        # It goes by pages of 56 KB, and the engine's queue comes and goes. The whole would be 640 KB more.
        self.assertAlmostEqual(taken, (2 << 20) + 1024 * 320, delta=320 << 10)

    def test_a_space_tells_all_its_shards_of_it_and_none_before(self):
        self.start()
        asker, peer, stranger = self.shard(space="s"), self.shard(space="s"), self.shard()
        for shard in asker, peer:
            shard.call("past_ray", ago=1)
            shard.write()
            self.assertFalse(shard.frame.keeps_history)
        peer.call("ping")
        asker.call("keep_history", seconds=1)
        peer.until(lambda: peer.frame.keeps_history)
        late = self.shard(space="s")
        for shard in late, stranger:
            shard.call("ping")
        self.assertEqual((late.frame.keeps_history, stranger.frame.keeps_history), (True, False))

    def test_it_is_whole_while_it_has_room(self):
        taken, whole = self.walk(64)
        self.assertTrue(whole)
        self.assertGreater(taken, 1024 * 48 * 56)


class FullSpace(DaemonTest):
    def fill(self, shard, **fields):
        for number in range(100):
            shard.write(*blocks(shard, 500, z=100 + 2 * number), **fields)
            if shard.refusals:
                return
        self.fail("nothing was refused")

    def test_a_shard_that_returns_gets_its_bodies_back_whatever_a_neighbour_has_taken(self):
        self.start("--max-space-memory", 16, "--rebuild-wait", 0.01)
        # An epoch says that they had a daemon before. The first rebuilds far more than it can have had.
        greedy = self.shard(space="s", epoch=1)
        self.fill(greedy, rebuilding=True)
        greedy.write()
        modest = self.shard(space="s", epoch=1)
        modest.write(*blocks(modest, 500), rebuilding=True)
        modest.call("define_model", model=-1000, collision=ball_of_points(20))
        modest.write(*blocks(modest, 500, z=5))
        modest.write(modest.player([0, 0, 500]))
        self.assertEqual(modest.refusals, [])

        for shard in modest, self.shard(space="s"):
            shard.write(shard.block([0, 0, 50]))
            self.assertEqual([refusal.code for refusal in shard.refusals], ["limit"])

    def test_shards_that_never_finish_rebuilding_meet_a_ceiling(self):
        self.start("--max-space-memory", 16, "--rebuild-wait", 0.01)
        for _ in range(3):
            self.fill(self.shard(space="s", epoch=1), rebuilding=True)
        self.assertLess(self.peer().greet("admin").call("status").spaces[0].memory, 2.25 * (16 << 20))


class Floods(DaemonTest):
    def setUp(self):
        super().setUp()
        self.start()
        self.writer, self.reader = self.shard(space="s"), self.shard(space="s", paced=True)
        self.reader.call("ping")

    def test_only_a_shard_that_heeds_it_is_kept_behind_and_every_frame_says_so(self):
        released = self.shard(space="s")
        take_frame, seen = self.reader.take_frame, []

        def note(frame):
            take_frame(frame)
            seen.append((len(self.reader.bodies), frame.bodies_behind))

        self.reader.take_frame = note
        self.writer.create(*blocks(self.writer, 12000))
        released.call("ping")
        self.assertEqual((len(released.bodies), released.frame.bodies_behind), (12000, False))
        self.reader.until(lambda: seen[-1:] == [(12000, False)])
        # The writes come in several batches, and the reader may be up to date between two of the first.
        late = [behind for count, behind in seen if 9000 < count < 12000]
        self.assertTrue(late and all(late), seen)

    def test_an_answer_waits_only_for_the_body_that_it_names(self):
        last = self.writer.create(*blocks(self.writer, 12000), self.writer.block([-9, -9, 0]))
        request = self.reader.request("ray", **{"from": [-9, -9, 9], "to": [-9, -9, -9]})
        take_frame, before = self.reader.take_frame, set()

        def note(frame):
            take_frame(frame)
            if request[1] not in self.reader.responses:
                before.update(state.body.handle for state in frame.bodies)

        self.reader.take_frame = note
        self.reader.send(request)
        self.assertEqual(self.reader.response(request).party.handle, last)
        self.assertIn(last, before)
        self.assertLess(len(before), 6000)
        self.reader.until(lambda: len(self.reader.bodies) == 12001)

    def test_an_event_brings_the_body_that_it_names(self):
        self.reader.create(self.reader.block([-9, -9, 0], kind="zone"))
        ball = self.writer.create(*blocks(self.writer, 12000, z=50), self.writer.ball([-9, -9, 0], gravity=0))
        take_frame = self.reader.take_frame

        def check(frame):
            take_frame(frame)
            self.assertTrue(all(event.other.handle in self.reader.bodies for event in frame.events))

        self.reader.take_frame = check
        self.assertEqual(self.reader.until(lambda: self.reader.events_of("entered"))[0].other.handle, ball)

    def test_a_ping_follows_every_event(self):
        self.reader.create(*(self.reader.ball([index * 2, 0, 0], gravity=0) for index in range(400)))
        self.reader.create(*(self.reader.block([0, 0, 0], [2000] * 3, kind="zone") for _ in range(100)))
        self.reader.until(lambda: self.reader.events_of("entered"))
        self.reader.call("ping")
        self.assertEqual(len(self.reader.events_of("entered")), 40000)

    def test_a_large_shard_that_rebuilds_ends_up_whole_for_all(self):
        creations = blocks(self.writer, 9000)
        self.writer.create(*creations)
        self.reader.until(lambda: len(self.reader.bodies) == 9000)
        again = self.shard(space="s", identity=self.writer.identity)
        for creation in creations:
            creation[1]["position"][2] = 7
        again.create(*creations[:5000])
        self.assertEqual(again.refusals, [])
        wanted = {handle_of(creation): 7 for creation in creations[:5000]}
        for shard in again, self.reader:
            shard.until(lambda: {handle: body.position[2] for handle, body in shard.bodies.items()} == wanted)


class SlowRequests(DaemonTest):
    def test_a_large_model_and_its_hull_come_before_the_messages_behind_them(self):
        self.start()
        shard = self.shard()
        creation = shard.creation("static", "hull", [1, 1, 1], [0, 0, 0])
        creation[1]["shape"]["model"] = -1000
        define = shard.request("define_model", model=-1000, collision=ball_of_points(5000))
        ray = shard.request("ray", **{"from": [0, 0, 9], "to": [0, 0, -9]})
        shard.send(define, shard.batch(creation), ray)
        self.assertAlmostEqual(shard.response(ray).point[2], 1, delta=0.1)
        self.assert_refused("invalid", "model -7", shard.call, "define_model",
                            model=-7, collision=bytes(50000))

    def test_a_large_query_sees_the_writes_before_it_and_none_after(self):
        self.start()
        shard = self.shard()
        creations = blocks(shard, 8000)
        shard.create(*creations)
        overlap = shard.request("overlap", shape={"kind": "box", "size": [2000] * 3}, count=65536)
        first, second = (("destroy", {"handle": handle_of(creation)}) for creation in creations[:2])
        shard.send(shard.batch(first), overlap, shard.batch(second))
        found = {party.handle for party in shard.response(overlap).parties}
        self.assertEqual(found, {handle_of(creation) for creation in creations[1:]})

        moved = [handle_of(creation) for creation in creations[2:4000]]
        shard.write(*(set_vector(handle, "position", [index * 2, -50, 0])
                      for index, handle in enumerate(moved)))
        segments = [{"from": [index * 2, -50, 9], "to": [index * 2, -50, -9]} for index in range(3)]
        self.assertEqual(shard.call("rays", segments=segments).rows[0].handle, moved[0])

    def test_large_changes_to_buildings_keep_their_order(self):
        self.start("--database", MAP)
        remover, other = self.shard(space="s"), self.shard(space="s")
        change = {"action": "remove", "owner": remover.identity << 32, "radius": 5000}
        removals = [("building", {**change, "world": world}) for world in range(10)]
        remover.write(*removals, ("building", {**change, "action": "restore"}), *removals[:7])
        self.assertEqual({len(claims) for claims in remover.removals.values()}, {7})
        other.until(lambda: len(other.removals) == 401
                    and all(len(each) == 7 for each in other.removals.values()))
        remover.send(remover.notice("leave"))
        other.until(lambda: not any(other.removals.values()))


class Names(DaemonTest):
    def test_only_the_same_token_ends_a_private_space_by_its_servers_name(self):
        tcp = self.start(config={"listen": ["unix:a3d.sock", "tcp:127.0.0.1:0"],
                                 "tokens": [{"token": ONE}, {"token": OTHER}]}).tcp
        owner = self.shard(tcp, token=ONE, name="north")
        owner.create(owner.block([0, 0, 0]))
        owner.close()
        self.daemon.await_log("has disconnected")
        self.shard(tcp, token=OTHER, name="north")
        self.shard(tcp, token=OTHER, name="south", identity=owner.identity)
        self.assertTrue(owner.come_back(tcp).resumed)
        owner.close()
        self.daemon.await_log("has disconnected", 2)
        self.shard(tcp, token=ONE, name="north")
        self.assertFalse(owner.come_back(tcp).resumed)

    def test_two_live_shards_of_one_name_get_a_line(self):
        self.start()
        self.shard(name="north", space="a"), self.shard(name="north", space="b"), self.shard(name="north")
        self.assertNotIn("two servers", self.daemon.log)
        self.shard(name="north"), self.shard(name="north", space="a")
        self.assertEqual(self.daemon.log.count('two servers are called "north"'), 2)


class Descriptors(DaemonTest):
    def test_running_out_is_told_to_the_log_and_to_the_peer(self):
        self.start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (24, 24)))
        peers = []
        while "file descriptors" not in self.daemon.log:
            self.assertLess(len(peers), 24)
            peers.append(self.peer(kind=Mirror))
            peers[-1].send(peers[-1].request("hello", version=1, role="observer"))
            peers[-1].receive()
        self.assertIn("raise its limit of 24", peers[-1].farewell().reason)
        peers[0].call("ping")


tap.main()
