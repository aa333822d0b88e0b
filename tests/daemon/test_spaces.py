"""Stepping, private and shared spaces, and what frames promise."""

import os
import signal
import time
from pathlib import Path

import tap
from rig import MAP, DaemonTest, Mirror, handle_of, set_number, set_vector, wait_for


class Stepping(DaemonTest):
    def drop_a_ball(self, *flags):
        self.start(*flags)
        shard = self.shard()
        floor = shard.create(shard.floor())
        ball = shard.create(shard.ball([0, 0, 1.5], model=1598, linear_damping=0))
        (stopped,) = shard.until(lambda: shard.events_of("stopped"))
        self.assertFalse(shard.bodies[ball].awake)
        self.assert_near(stopped.position, [0, 0, 0.5], 0.01)
        self.assert_near(shard.bodies[ball].position, stopped.position, 1e-6)
        hit = shard.events_of("collided")[0]
        self.assertEqual((hit.subject, hit.other.handle), (ball, floor))
        self.assertAlmostEqual(hit.amount, (2 * 9.81 * 1) ** 0.5, delta=0.25)
        shard.until(lambda: abs(shard.moves[-1].position[2] - stopped.position[2]) < 1e-6)
        return shard

    def test_a_ball_falls_and_stops_with_no_workers(self):
        self.drop_a_ball("--threads", 0)

    def test_a_space_at_rest_never_wakes_the_daemon(self):
        self.drop_a_ball()
        main_thread = Path(f"/proc/{self.daemon.process.pid}/task/{self.daemon.process.pid}/status")

        def slept_through():
            before = [line for line in main_thread.read_text().splitlines() if "ctxt_switches" in line]
            time.sleep(1.1)
            return before == [
                line for line in main_thread.read_text().splitlines() if "ctxt_switches" in line
            ]

        wait_for(slept_through, "a second with no wake-up")

    def test_steps_are_fixed_and_never_ahead_of_the_clock(self):
        self.start("--rate", 200)
        shard = self.shard()
        time.sleep(0.3)
        began = time.monotonic()
        ball = shard.create(shard.drifter())
        while shard.frame.step < 60:
            shard.receive()
            self.assertAlmostEqual(shard.bodies[ball].position[0], shard.frame.step / 200, delta=1e-6)
            self.assertLessEqual(shard.frame.step, (time.monotonic() - began) * 200 + 2)

    def test_a_long_backlog_is_dropped_and_a_short_one_is_made_up_four_steps_at_a_time(self):
        self.start()
        shard = self.shard()
        shard.create(shard.drifter())
        shard.until(lambda: shard.frame.step > 2)
        self.daemon.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.daemon.process.pid, os.WUNTRACED)
        shard.receive_for(1)
        steps, take_frame = [shard.frame.step], shard.take_frame
        shard.take_frame = lambda frame: (steps.append(frame.step), take_frame(frame))
        woken = time.monotonic()
        self.daemon.process.send_signal(signal.SIGCONT)
        shard.until(lambda: steps[-1] - steps[0] > 20)
        self.assertLessEqual(steps[-1] - steps[0], (0.25 + time.monotonic() - woken) * 60 + 6)
        self.assertIn(max(after - before for before, after in zip(steps, steps[1:])), (2, 3, 4))

    def test_no_step_undoes_or_repeats_a_write(self):
        self.start("--rate", 1000)
        shard = self.shard()
        shard.create(
            shard.floor(),
            *(
                shard.block([x * 1.01, 50, 3 + z * 1.1], kind="moving", bounce=0.9)
                for x in range(10)
                for z in range(6)
            ),
        )
        ball = shard.create(shard.drifter([0, 0, 10], [0, 0, 0.1]))
        for turn in range(1, 301):
            shard.send(
                shard.batch(
                    set_vector(ball, "position", [turn * 3, -50, 10]),
                    ("push", {"handle": ball, "impulse": [0, 0, 0.001]}),
                )
            )
            self.assertEqual(shard.ground(turn * 3, -50).party.handle, ball)
            shard.call("ping")
            self.assertEqual(shard.applied, shard.number)
            self.assertAlmostEqual(shard.bodies[ball].position[0], turn * 3, delta=1e-4)
            self.assertAlmostEqual(shard.bodies[ball].velocity[2], 0.1 + turn * 0.001, delta=1e-5)
        self.assertGreater(shard.frame.step, 1)

    def test_resuming_cancels_the_steps_that_were_asked_for(self):
        self.start()
        shard = self.shard(space="s")
        shard.create(*(shard.drifter([0, 2 * index, 0], [0.1, 0, 0]) for index in range(200)))
        admin = self.peer().greet("admin", space="s")
        admin.send(admin.request("pace", paused=True, steps=100000))
        self.assertLess(admin.call("pace", paused=False).step, 50000)

    def test_every_space_gets_its_turn_on_one_worker(self):
        self.start("--threads", 1, "--rate", 1000)
        heavy = [self.shard() for _ in range(2)]
        for shard in heavy:
            shard.create(
                shard.floor(),
                *(shard.block([i % 8, i // 8 % 8, 1 + i // 64], kind="moving", bounce=1) for i in range(192)),
            )
        light = [self.shard() for _ in range(4)]
        for shard in light:
            shard.create(shard.drifter())
        for shard in light + heavy:
            shard.until(lambda: shard.frame.step > 10)


class Sharing(DaemonTest):
    def setUp(self):
        super().setUp()
        self.start()

    def test_private_spaces_are_invisible_to_each_other(self):
        first, second, third = self.shard(name="same"), self.shard(name="same"), self.shard(space="same")
        block = first.create(first.block([0, 0, 0]))
        for other in second, third:
            other.write(("destroy", {"handle": block}))
            self.assertFalse(other.ground().found)
            self.assertEqual((other.bodies, list(other.shards)), ({}, [other.identity]))
        self.assertTrue(first.ground().found)

    def test_shards_share_bodies_and_events_go_to_the_owner(self):
        north, south = self.shard(space="pitch", name="north"), self.shard(space="pitch", name="south")
        goal = south.create(south.block([2, 0, 0], kind="zone"))
        ball = north.create(north.drifter(velocity=[0, 0, 0]))
        south.until(lambda: ball in south.bodies)
        south.write(
            set_vector(ball, "velocity", [20, 0, 0]),
            set_number(ball, "friction", 0.75),
            ("set_extra", {"handle": ball, "extra": {"key": 3, "value": -4}}),
        )
        south.until(lambda: south.events_of("left"))
        self.assertEqual(
            [(event.kind, event.subject, event.other.handle) for event in south.events],
            [("entered", goal, ball), ("left", goal, ball)],
        )
        north.call("ping")
        self.assertEqual((north.bodies[ball].friction, north.extras[ball]), (0.75, {3: -4}))
        self.assertFalse(north.events_of("entered"))
        self.assertEqual(north.shards, {north.identity: "north", south.identity: "south"})
        south.write(("destroy", {"handle": ball}))
        north.until(lambda: ball not in north.bodies)

    def test_a_late_joiner_gets_everything_before_an_answer_names_it(self):
        early = self.shard(space="town")
        last = early.create(*(early.block([i % 40 * 2, i // 40 * 2, 0]) for i in range(1600)))
        early.write(
            *(("set_extra", {"handle": last, "extra": {"key": 1 << 30 | i, "value": i}}) for i in range(300))
        )
        late = self.shard(space="town")
        self.assertIn(late.ground(78, 78).party.handle, late.bodies)
        late.until(lambda: late.listed)
        self.assertEqual(late.bodies, early.bodies)
        self.assertEqual(len(late.extras[last]), 300)
        self.assertGreater(late.frames, 2)

    def test_players_are_solid_to_all_but_belong_to_their_shard(self):
        home, away = self.shard(space="s"), self.shard(space="s")
        player = home.create(home.player([0, 0, 1], id=12))
        away.write(("pose", {"handle": player, "position": [9, 9, 9]}), ("destroy", {"handle": player}))
        self.assertEqual([refusal.code for refusal in away.refusals], ["denied"] * 2)
        party = away.ground().party
        self.assertEqual((party.type, party.id, party.handle >> 32), ("player", 12, home.identity))
        self.assertEqual((home.bodies, away.bodies), ({}, {}))

    def test_a_shard_cannot_use_anothers_identity_or_a_handle_twice(self):
        one, other = self.shard(space="s"), self.shard(space="s")
        forged, block = other.block([0, 0, 0]), one.block([5, 0, 0])
        one.write(
            forged,
            block,
            ("create", {**block[1], "position": [9, 0, 0]}),
            ("building", {"action": "release", "owner": other.identity << 32}),
        )
        self.assertEqual([refusal.code for refusal in one.refusals], ["denied", "invalid", "denied"])
        self.assertEqual(one.destroyed, [handle_of(forged)])
        self.assertEqual([body.position for body in one.bodies.values()], [[5, 0, 0]])

    def test_an_observer_sees_players_and_all_events_and_is_told_when_the_space_closes(self):
        shard = self.shard(name="lone")
        player = shard.create(shard.player([9, 0, 1]))
        observer = self.peer(kind=Mirror).greet("observer")
        self.assertEqual(observer.ground(9).party.handle, player)
        observer.call("watch", frames=True)
        shard.write(
            ("pose", {"handle": player, "position": [9.5, 0, 1]}), shard.floor(), shard.ball([0, 0, 0.5])
        )
        observer.until(lambda: observer.events_of("stopped"))
        self.assertEqual(observer.bodies[player].position, [9.5, 0, 1])
        shard.send(shard.notice("leave"))
        self.assertIn('"lone" has closed', observer.farewell().reason)

    def test_no_name_can_hide_a_spaces_number(self):
        first = self.shard()
        first.create(first.floor())
        self.shard(space="#1")
        self.assertTrue(self.peer().greet("observer", space="#1").ground().found)

    def test_an_observer_names_a_space_where_there_are_several(self):
        observer = self.peer().greet("observer")
        self.assert_refused("not_found", "no server is connected", observer.ground)
        self.shard(name="alone")
        shared = self.shard(space="both")
        block = shared.create(shared.block([0, 0, 0]))
        self.assert_refused("not_found", '"alone" (#1), "both" (#2)', observer.ground)
        for name in "both", "#2":
            self.assertEqual(self.peer().greet("observer", space=name).ground().party.handle, block)
        self.assertFalse(self.peer().greet("observer", space="alone").ground().found)
        self.assert_refused("not_found", "no space called", self.peer().greet, "observer", space="none")


class Buildings(DaemonTest):
    def test_removals_are_shared_and_go_with_their_shard(self):
        self.start("--database", MAP)
        remover, other = self.shard(space="s"), self.shard(space="s")
        self.assertEqual(other.ground().party.type, "map")
        self.assertEqual(Path(other.welcome.map_path), Path(MAP).resolve())
        owner = remover.identity << 32 | 1
        remover.write(("building", {"action": "remove", "owner": owner, "radius": 1}))
        self.assertFalse(other.ground().found)
        late = self.shard(space="s")
        for shard in remover, other, late:
            self.assertEqual([claim.owner for claim in shard.until(lambda: shard.removals.get(0))], [owner])
        self.assertTrue(self.shard().ground().found)
        remover.send(remover.notice("leave"))
        other.until(lambda: other.removals[0] == [])
        self.assertTrue(other.ground().found)

    def test_a_batch_that_takes_many_turns_shows_only_when_it_is_whole(self):
        self.start("--database", MAP)
        shard = self.shard()
        block = shard.create(shard.drifter([0, 0, 50]), shard.block([0, 0, 9]))
        seen, take_frame = set(), shard.take_frame
        shard.take_frame = lambda frame: (
            take_frame(frame),
            seen.add((frame.applied, shard.bodies[block].friction)),
        )
        changes = [
            ("building", {"action": action, "owner": shard.identity << 32, "radius": 5000})
            for action in ("remove", "restore") * 300
        ]
        shard.write(set_number(block, "friction", 1), *changes, set_number(block, "friction", 2))
        self.assertEqual(seen - {(1, 0.5)}, {(2, 2)})


tap.main()
