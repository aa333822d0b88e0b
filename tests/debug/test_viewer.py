"""What `a3dctl view` serves, and to whom. The page itself is in test_page.py."""

import signal

import stand_in
import tap
from tool import SHED, ToolTest, collision, remove_shed, rig, spelled, wait_for

EVERYWHERE = {"world": -1, "interior": -1}


class Guards(ToolTest):
    def test_only_its_own_page_with_the_secret_is_served(self):
        self.start()
        viewer, other = self.view(), self.view()
        self.assertRegex(viewer.address, r"^http://127\.0\.0\.1:\d+/[0-9a-f]{32}/$")
        self.assertNotEqual(viewer.parts.path, other.parts.path)
        own = viewer.parts.netloc
        for headers in (
            {},
            {"Origin": f"http://{own}", "Sec-Fetch-Site": "same-origin"},
            {"Host": "localhost:9"},
        ):
            self.assertEqual(viewer.fetch("update", headers=headers).status, 200)
        for headers in (
            {"Host": "evil.example"},
            {"Host": "localhost.evil.example"},
            {"Host": f"{own}.evil.example"},
            {"Host": ""},
            {"Origin": "http://evil.example"},
            {"Origin": "null"},
            {"Origin": f"http://{other.parts.netloc}"},
            {"Sec-Fetch-Site": "cross-site"},
            {"Sec-Fetch-Site": "same-site"},
        ):
            with self.subTest(headers):
                self.assertEqual(viewer.fetch("update", headers=headers).status, 403)
                self.assertEqual(viewer.fetch("space", "POST", headers=headers).status, 403)
        for prefix in ("/", other.parts.path, viewer.parts.path[:-2] + "/"):
            for name in ("", "update", "main.js"):
                self.assertEqual(viewer.fetch(name, prefix=prefix).status, 403)
        self.assertEqual([viewer.fetch(name).status for name in ("space", "../meson.build")], [404, 404])
        self.assertIn("default-src 'self'", viewer.fetch("").headers["Content-Security-Policy"])
        self.assert_fails(1, "already in use", "view", "--port", viewer.parts.port)

    def test_odd_numbers_are_harmless(self):
        self.start("--database", self.build_map())
        self.shard()
        viewer = self.view()
        for odd in ("nan", "-1", "1e300", "", "x"):
            query = dict.fromkeys(
                "x y z dx dz size world index body since shard radius number position map water".split(), odd
            )
            for name in (
                "update",
                "tile",
                "placement",
                "outline",
                "body",
                "contacts",
                "pick",
                "meet",
                "trail",
            ):
                self.assertIn(viewer.fetch(name, **query).status, (200, 404))
            self.assertEqual(viewer.fetch("space", "POST", **query).status, 200)


class Live(ToolTest):
    def setUp(self):
        super().setUp()
        self.start("--database", self.build_map())
        self.north = self.shard(name="north", space="yard")

    def test_updates_hold_only_what_changed(self):
        north, viewer = self.north, self.view()
        still, moved, doomed = (north.create(north.block([0, y, 5])) for y in (0, 2, 4))
        first = viewer.until(lambda news: len(news.looks) == 3)
        self.assertEqual(first.places, {still: (0, 0, 5), moved: (0, 2, 5), doomed: (0, 4, 5)})
        north.write(rig.set_vector(moved, "position", [7, 8, 9]), ("destroy", {"handle": doomed}))
        later = viewer.until(lambda news: news.gone and news.poses, epoch=first.epoch, since=first.version)
        self.assertEqual((later.looks, list(later.places.values())), ([], [(7, 8, 9)]))
        self.assertEqual(later.gone, [look.slot for look in first.looks if look.handle == spelled(doomed)])

    def test_shards_report_moves_only_while_a_page_looks(self):
        north, south = self.north, self.shard(name="south", space="yard")
        ball = north.create(north.ball([0, 0, 0.5], model=1598))
        viewer = self.view()
        self.tool("bodies"), self.tool("events", "--seconds", 0.1), north.write()
        self.assertFalse(north.frame.watched)
        viewer.until(lambda news: news.looks)
        north.until(lambda: north.frame.watched)
        for shard, x in ((north, 1), (south, 2)):
            shard.write(
                reports=[
                    {"handle": ball, "position": [x, 0, 0], "target_position": [x, 5, 0], "duration": 0.25}
                ]
            )
        for shard, x in ((0, 1), (south.identity, 2)):
            ghost = viewer.until(lambda news: news.shown and news.shown[ball][14] > 0, shard=shard).shown[
                ball
            ]
            self.assertEqual((ghost[0:3], ghost[7:10], ghost[14]), ((x, 0, 0), (x, 5, 0), 0.25))
        north.write(reports=[{"handle": ball, "unseen": True}])
        viewer.until(lambda news: news.shown[ball][14] == -1)
        viewer.process.send_signal(signal.SIGINT)
        north.until(lambda: not north.frame.watched)
        viewer.process.wait()

    def test_the_map_comes_from_the_daemon_and_follows_removals(self):
        (self.folder / "town.map").unlink()
        viewer = self.view()
        version = viewer.until(lambda news: news.space).map_version

        def shed_corners(world):
            return {
                corner
                for corner in viewer.corners("tile", x=16, y=-8, size=16, world=world, interior=-1)
                if corner[2] > 0
            }

        self.assertEqual(shed_corners(1), {(x, y, 2) for x in (3, 5) for y in (7, 9)})
        self.assertEqual(viewer.corners("tile", x=200, y=0, size=128, **EVERYWHERE), [])
        spot = viewer.ask("pick", x=20, y=0, z=10, dz=-5, map=1, **EVERYWHERE)
        self.assertEqual((spot.model, spot.name, spot.distance, spot.origin), (SHED, "shed", 8, [20, 0, 1]))
        self.assertEqual(min(viewer.corners("placement", index=spot.placement)), (19, -1, 0))
        self.north.write(remove_shed(self.north, world=1))
        viewer.until(lambda news: news.map_version != version)
        self.assertEqual((len(shed_corners(1)), len(shed_corners(2))), (0, 4))
        self.north.write(("building", {**remove_shed(self.north)[1], "action": "restore"}))
        viewer.until(lambda news: shed_corners(1))

    def test_outlines_contacts_and_verdicts(self):
        north, viewer = self.north, self.view()
        north.call("define_model", model=-5, collision=collision("custom", (1, 1, 0), (2, 3, 1)))
        shape = vars(north.call("model", model=-5).moving.shape)
        crate = north.create(("create", {**north.ball([0, 0, 0], id=1, world=4)[1], "shape": shape}))
        wall = north.create(north.block([9, 9, 9], world=5))
        viewer.until(lambda news: len(news.looks) == 2)
        corners = viewer.corners("outline", body=spelled(crate))
        self.assert_near(min(corners) + max(corners), (1, 1, 0, 2, 3, 1), 1e-6)
        contacts = wait_for(lambda: viewer.ask("contacts", radius=10, **EVERYWHERE).contacts)
        self.assertTrue(all(abs(contact.point[2]) < 0.03 for contact in contacts))
        self.assertEqual(viewer.ask("contacts", x=50, radius=10, **EVERYWHERE).contacts, [])
        self.assertEqual(
            viewer.ask("meet", body=spelled(crate), other=spelled(wall)).verdict,
            "object 1 passes through, because object 1 is in world 4 and static 0 is in world 5.",
        )
        self.assertEqual(
            viewer.ask("pick", z=5, dz=-1, map=1, body=spelled(crate)).verdict, "solid to object 1."
        )

    def test_it_changes_space_and_outlives_the_daemon(self):
        lone = self.shard(name="lone")
        self.north.create(self.north.block([1, 0, 5]))
        block = lone.create(lone.block([2, 0, 5]))
        viewer = self.view()
        spaces = {space.name: space.number for space in viewer.until(lambda news: news.looks).spaces}
        viewer.fetch("space", "POST", number=spaces["lone"])
        self.assertEqual(viewer.until(lambda news: news.looks).places, {block: (2, 0, 5)})
        self.daemon.kill()
        viewer.until(lambda news: "Waiting for the daemon" in news.problem)
        self.start()
        viewer.until(lambda news: "no space yet" in news.problem)
        lone = self.shard(name="lone")
        block = lone.create(lone.block([3, 0, 5]))
        self.assertEqual(
            viewer.until(lambda news: news.looks and not news.problem).places, {block: (3, 0, 5)}
        )

    def test_it_returns_to_its_space_when_that_opens_after_another(self):
        viewer = self.view("--space", "yard")
        viewer.until(lambda news: news.space)
        self.daemon.kill()
        self.start()
        lone = self.shard(name="lone")
        block = lone.create(lone.block([2, 0, 5]))
        viewer.until(lambda news: block in news.places)
        north = self.shard(name="north", space="yard")
        block = north.create(north.block([1, 0, 5]))
        self.assertEqual(viewer.until(lambda news: block in news.places).places, {block: (1, 0, 5)})

    def tumble(self, name, watch):
        shard, admin = self.shard(name=name, identity=len(name)), self.admin(name)
        admin.call("pace", paused=True)
        crates = [
            shard.create(shard.block([i / 5, i / 7, 1 + 1.2 * i], kind="moving", model=1271))
            for i in range(12)
        ]
        viewer = watch and self.view("--space", name)
        for _ in range(30):
            admin.call("pace", paused=True, steps=4)
            if viewer:
                viewer.until(lambda news: len(news.looks) == 12)
                viewer.ask("contacts", radius=50, **EVERYWHERE), viewer.ask("body", body=spelled(crates[3]))
        return [vars(admin.call("inspect", handle=crate).body) | {"handle": 0} for crate in crates]

    def test_an_observer_changes_nothing(self):
        self.assertEqual(self.tumble("watched", True), self.tumble("alone", False))

    def test_a_stalled_observer_delays_no_step_and_catches_up(self):
        north, admin, viewer = self.north, self.admin(), self.view()
        balls = [north.drifter([0, 2 * i, 50]) for i in range(200)]
        ball = north.create(*balls)
        viewer.until(lambda news: len(news.looks) == 200)
        viewer.process.send_signal(signal.SIGSTOP)
        step = admin.call("status").spaces[0].step
        _, method, (_, *fields) = north.batch(reports=[{"handle": ball, "held": True}] * 1000)
        for number in range(north.number, north.number + 80):
            north.send([2, method, [number, *fields]])
            north.call("ping")
        north.until(lambda: north.frame.step > step + 60)
        admin.call("pace", paused=True)
        viewer.process.send_signal(signal.SIGCONT)
        place = admin.call("inspect", handle=ball).body.position
        viewer.until(lambda news: ball in news.places and abs(news.places[ball][0] - place[0]) < 1e-4)
        viewer.until(lambda news: ball not in news.shown or news.shown[ball][14] == -1)


class Timeline(ToolTest):
    def test_every_way_to_a_step_shows_that_step(self):
        self.start()
        shard, admin = self.shard(), self.admin()
        admin.call("pace", paused=True)
        ball = shard.create(shard.drifter(velocity=(6, 0, 0)))
        recorder = self.start_recording()
        admin.call("pace", paused=True, steps=100)
        block = shard.create(shard.block([0, 9, 0]))
        admin.call("pace", paused=True, steps=100)
        shard.write(("destroy", {"handle": block}))
        admin.call("pace", paused=True, steps=4800)
        self.finish(recorder, interrupt=True)
        self.daemon.stop()

        viewer = self.view("run.a3drec")
        for position in (5000, 0, 1, 2, 150, 100, 101, 4321, 201, 200, 3840, 3839, 9999):
            news = viewer.seek(position)
            self.assertAlmostEqual(news.places[ball][0], min(position, 5000) / 10, delta=1e-3)
            self.assertEqual(block in news.places, 100 < position <= 200, position)
        self.assertTrue(200 <= len(news.samples) <= 400)
        self.assertEqual({sample.awake for sample in news.samples}, {1})


class Stalled(ToolTest):
    def test_no_question_waits_for_the_step(self):
        stand_in.serve(self, stand_in.STALLED)
        viewer = self.view()
        viewer.until(lambda news: news.trouble)
        self.assertEqual(viewer.ask("contacts").contacts, [])
        self.assertEqual(viewer.ask("players", identity=7).viewers, [])
        self.assertEqual(viewer.update().problem, "")


if __name__ == "__main__":
    tap.main()
