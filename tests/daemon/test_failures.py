"""Connections are cut, shards die, stall and flood, and the daemon is killed."""

import socket
import threading
import time

import msgpack
import page
import tap
from rig import PATIENCE, DaemonTest, Shard, handle_of, set_vector, wait_for


def rattle(shard, count):
    """Balls that cross zones, so that each step raises several events."""
    walls = [shard.block([x, 0, 0], [1, 400, 400]) for x in (-3, 3)]
    zone = shard.block([1.5, 0, 0], [2, 400, 400], kind="zone")
    return (
        *walls,
        zone,
        *(
            shard.ball(
                [0, i * 2 - 100, 0],
                velocity=[100 + i, 0, 0],
                gravity=0,
                linear_damping=0,
                bounce=1,
                friction=0,
            )
            for i in range(count)
        ),
    )


class Resuming(DaemonTest):
    def test_a_cut_at_any_byte_applies_each_batch_once(self):
        self.start()
        shard = self.shard()
        ball = shard.create(shard.drifter(velocity=[0, 0, 0.5]))
        push = "push", {"handle": ball, "impulse": [0.25, 0, 0]}
        cut = pushes = 0
        while True:
            batches = [shard.batch(push), shard.batch(push)]
            data = b"".join(map(msgpack.packb, batches))
            if cut > len(data):
                break
            shard.send(data[:cut])
            welcome = shard.come_back(self.daemon.socket)
            self.assertTrue(welcome.resumed)
            shard.send(*(batch for batch in batches if batch[2][0] > welcome.applied))
            shard.call("ping")
            cut, pushes = cut + 1, pushes + 2
            self.assertEqual(shard.bodies[ball].velocity[0], pushes * 0.25)
        self.assertGreater(cut, 60)

    def test_events_are_neither_lost_nor_repeated(self):
        self.start()
        shard = self.shard()
        shard.create(*rattle(shard, 4))
        for _ in range(8):
            count = len(shard.events)
            shard.until(lambda: len(shard.events) > count)
            shard.write(events_seen=count)
            time.sleep(0.05)
            self.assertTrue(shard.come_back(self.daemon.socket).resumed)
        self.assertEqual(shard.events_lost, 0)
        for ball in shard.bodies:
            kinds = [
                event.kind
                for event in shard.events
                if event.other.handle == ball and event.kind in ("entered", "left")
            ]
            self.assertEqual(kinds, (["entered", "left"] * len(kinds))[: len(kinds)])
        self.assertGreater(len(shard.events_of("left")), 4)

    def test_what_happened_meanwhile_is_listed(self):
        self.start()
        away, other = self.shard(space="s"), self.shard(space="s")
        doomed, kept = away.create(away.block([0, 0, 0])), away.create(away.block([2, 0, 0]))
        away.close()
        new = other.block([4, 0, 0])
        other.write(("destroy", {"handle": doomed}), set_vector(kept, "position", [2, 2, 2]), new)
        self.assertTrue(away.come_back(self.daemon.socket).resumed)
        away.until(lambda: away.listed)
        self.assertEqual(
            {handle: body.position for handle, body in away.bodies.items()},
            {kept: [2, 2, 2], handle_of(new): [4, 0, 0]},
        )

    def test_a_new_connection_takes_over_from_one_that_still_seems_open(self):
        self.start("--max-connections", 1)
        old = self.shard()
        block = old.create(old.player([5, 0, 0]), old.block([0, 0, 0]))
        new = self.shard(identity=old.identity, epoch=old.welcome.epoch)
        self.assertTrue(new.welcome.resumed)
        self.assertIn("connected again", old.farewell().reason)
        self.assertEqual(new.ground().party.handle, block)
        self.assertFalse(new.ground(5).found)

    def test_a_hello_that_was_delayed_does_not_displace_a_later_one(self):
        self.start()
        delayed = self.peer(kind=Shard, space="s")
        current = self.shard(space="s", identity=delayed.identity)
        current.create(current.floor())
        self.assert_refused("invalid", "connected again", delayed.join)
        self.assertTrue(current.ground().found)

    def test_an_identity_alone_does_not_open_a_private_space(self):
        self.start()
        owner = self.shard()
        owner.create(owner.block([0, 0, 0]))
        self.assertFalse(self.shard(identity=owner.identity, epoch=owner.welcome.epoch + 2).ground().found)
        self.assertTrue(owner.ground().found)


class ShardsThatGo(DaemonTest):
    def leaver_and_stayer(self, *flags):
        self.start(*flags)
        leaver, stayer = self.shard(space="s", name="leaver"), self.shard(space="s")
        block = leaver.create(leaver.player([5, 0, 0]), leaver.block([0, 0, 0]))
        stayer.until(lambda: block in stayer.bodies)
        return leaver, stayer

    def test_players_go_at_once_and_bodies_stay(self):
        leaver, stayer = self.leaver_and_stayer("--grace", 1000)
        self.assertTrue(stayer.ground(5).found)
        leaver.close()
        wait_for(lambda: not stayer.ground(5).found)
        self.assertTrue(stayer.ground().found)

    def test_bodies_go_after_the_grace_period(self):
        leaver, stayer = self.leaver_and_stayer("--grace", 0.3)
        left = time.monotonic()
        leaver.close()
        stayer.until(lambda: not stayer.bodies and list(stayer.shards) == [stayer.identity])
        self.assertGreater(time.monotonic() - left, 0.29)
        self.assertFalse(leaver.come_back(self.daemon.socket).resumed)

    def test_bodies_go_at_once_after_leave(self):
        leaver, stayer = self.leaver_and_stayer("--grace", 1000)
        leaver.send(leaver.notice("leave"))
        self.assertIsNone(leaver.farewell())
        stayer.until(lambda: not stayer.bodies)

    def test_leave_counts_even_after_a_frame_could_not_be_sent(self):
        leaver, stayer = self.leaver_and_stayer("--grace", 1000)
        leaver.socket.shutdown(socket.SHUT_RD)
        ball = stayer.create(stayer.drifter([0, 0, 50]))
        stayer.until(lambda: stayer.bodies[ball].position[0] > 0.05)
        leaver.send(leaver.notice("leave"))
        stayer.until(lambda: list(stayer.bodies) == [ball])

    def test_a_restarted_server_does_not_meet_its_old_bodies(self):
        leaver, stayer = self.leaver_and_stayer("--grace", 1000)
        leaver.close()
        self.daemon.await_log("has disconnected")
        self.assertFalse(self.shard(space="s", name="leaver").ground().found)
        stayer.until(lambda: not stayer.bodies)

    def test_a_stalled_shards_players_leave_and_it_can_resume(self):
        leaver, stayer = self.leaver_and_stayer("--stall-timeout", 0.3, "--grace", 1000)
        self.assertIn("silent", leaver.farewell().reason)
        wait_for(lambda: not stayer.ground(5).found)
        self.assertTrue(leaver.come_back(self.daemon.socket).resumed)


class Rebuilding(DaemonTest):
    def kill_under_two_shards(self, *flags):
        self.start(*flags)
        self.owner, self.builder = self.shard(space="s"), self.shard(space="s")
        self.floor, self.zone = self.builder.floor(), self.owner.block([0, 0, 0], [4, 4, 4], kind="zone")
        self.builder.create(self.floor)
        self.ball = self.owner.ball([0, 0, 0.5])
        self.owner.create(self.zone, self.ball)
        self.owner.until(lambda: self.owner.events_of("entered"))
        self.daemon.kill()
        self.daemon.start()
        self.assertIn("taking over the stale socket", self.daemon.log)
        self.assertFalse(self.owner.come_back(self.daemon.socket).resumed)
        self.owner.events.clear()
        self.owner.write(self.ball, rebuilding=True)
        self.owner.write(self.zone, ("inside", {"zone": handle_of(self.zone), "body": handle_of(self.ball)}))

    def test_a_shared_space_is_frozen_until_its_shards_are_back(self):
        self.kill_under_two_shards("--rebuild-wait", 1000)
        owner, builder = self.owner, self.builder
        owner.receive_for(0.2)
        builder.come_back(self.daemon.socket)
        builder.write(self.floor, rebuilding=True)
        owner.receive_for(0.2)
        owner.call("ping")
        self.assertEqual((owner.frame.step, owner.listed), (0, False))
        builder.write()
        owner.until(lambda: owner.listed and owner.events_of("stopped"))
        self.assertEqual([event.kind for event in owner.events], ["stopped"])
        self.assert_near(owner.bodies[handle_of(self.ball)].position, [0, 0, 0.5], 0.01)
        self.assertEqual(len(owner.bodies), 3)

    def test_it_goes_on_without_one_that_stays_away(self):
        self.kill_under_two_shards("--rebuild-wait", 0.3)
        self.owner.until(lambda: self.owner.listed and self.owner.events_of("left"))
        self.assertNotIn(handle_of(self.floor), self.owner.bodies)
        self.assertIn("goes on without", self.daemon.log)

    def test_a_rebuild_that_never_ends_cannot_hold_a_running_space(self):
        self.start("--rebuild-wait", 0)
        runner = self.shard(space="s")
        runner.create(runner.drifter())
        late = self.shard(space="s", epoch=1, peers=[1, 2, 3])
        late.write(rebuilding=True)
        late.until(lambda: late.listed)
        late.write(rebuilding=True)
        step = late.frame.step
        runner.until(lambda: runner.frame.step > step + 5)
        self.assertEqual(self.daemon.log.count("goes on without"), 1)


class SlowAndFlooding(DaemonTest):
    def test_a_slow_shard_gets_the_latest_states_and_is_told_of_lost_events(self):
        self.start("--rate", 500, "--max-events", 64)
        slow, quick = self.shard(space="s"), self.shard(space="s")
        slow.create(*rattle(slow, 60))
        quick.take_frame = lambda frame: setattr(quick, "frame", frame)
        quick.until(lambda: quick.frame and quick.frame.step > 300)
        slow.call("ping")
        self.assertGreater(slow.frame.step, 300)
        self.assertLess(slow.frames, 150)
        self.assertGreater(slow.events_lost, 0)
        self.assertIn("events; see max_events", self.daemon.log)

    def test_a_peer_that_never_reads_is_no_longer_read(self):
        self.start()
        shard = self.shard()
        shard.create(shard.drifter())
        deaf = self.peer().greet("observer")
        requests = msgpack.packb([0, 1, "model", []]) * 1000
        deaf.socket.settimeout(1)
        with self.assertRaises(TimeoutError):
            for _ in range(300):
                deaf.send(requests)
        step = shard.frame.step
        shard.until(lambda: shard.frame.step > step + 10)

    def test_a_shard_that_writes_and_never_reads_is_no_longer_read(self):
        self.start()
        deaf = self.shard()
        refused = [page.encode("command", ("create", {"handle": 1 << 63}))[:2]] * 4096
        deaf.socket.settimeout(2)
        with self.assertRaises(TimeoutError):
            for _ in range(200):
                deaf.send(deaf.batch(*refused))
        deaf.socket.settimeout(PATIENCE)
        deaf.until(lambda: deaf.applied == deaf.number - 1)

    def test_output_that_waited_is_all_delivered(self):
        self.start()
        self.shard()
        peer = self.peer().greet("observer")
        count = 15000
        sender = threading.Thread(
            target=peer.send, args=[[0, number, "model", []] for number in range(count)]
        )
        sender.start()
        time.sleep(0.5)
        peer.until(lambda: len(peer.responses) == count)
        sender.join()
        self.assertEqual(list(peer.responses), list(range(count)))

    def test_input_past_the_rates_waits(self):
        self.start("--max-message-rate", 100, "--max-command-rate", 1000)
        talker, writer = self.shard(), self.shard()
        for shard, messages in (
            (talker, [[2, "unknown", []]] * 150),
            (writer, [writer.batch(*[("halt", {"handle": 1})] * 1500)]),
        ):
            began = time.monotonic()
            shard.send(*messages)
            shard.call("ping")
            self.assertGreater(time.monotonic() - began, 0.49)

    def test_writes_to_a_paused_space_do_not_pile_up(self):
        self.start()
        shard = self.shard()
        block = shard.create(shard.block([0, 0, 0]))
        admin = self.peer().greet("admin")
        admin.call("watch")
        admin.call("pace", paused=True)
        commands = [page.encode("command", set_vector(block, "position", [1, 0, 0]))] * 4096
        for _ in range(12):
            shard.write(*commands)
        wait_for(lambda: admin.call("status").spaces[0].waiting_commands < 6 * 4096)


class Quotas(DaemonTest):
    def test_bodies(self):
        self.start("--max-bodies", 3)
        shard, other = self.shard(space="s"), self.shard(space="s")
        self.assertEqual(shard.welcome.bodies_limit, 3)
        first, player, extra = shard.block([0, 0, 0]), shard.player([9, 0, 0]), shard.block([4, 0, 0])
        shard.write(first, shard.block([2, 0, 0]), player, player, extra)
        self.assertEqual(
            [(each.code, "max_bodies" in each.reason) for each in shard.refusals], [("limit", True)]
        )
        self.assertEqual(shard.destroyed, [handle_of(extra)])
        other.write(other.block([6, 0, 0]), ("destroy", {"handle": handle_of(first)}))
        shard.write(extra)
        self.assertEqual(len(shard.bodies), 3)

    def test_spaces(self):
        self.start("--max-spaces", 2)
        private = self.shard()
        self.shard(space="s")
        self.assert_refused("limit", "max_spaces", self.shard)
        self.assert_refused("limit", "max_spaces", self.shard, space="t")
        self.shard(space="s")
        private.send(private.notice("leave"))
        private.farewell()
        self.shard(space="t")

    def test_connections(self):
        self.start("--max-connections", 2)
        self.shard(), self.shard()
        refused = self.peer(kind=Shard)
        self.assert_refused("limit", "max_connections", refused.join)
        self.assertEqual(refused.farewell().code, "limit")
        self.peer().greet("admin")


tap.main()
