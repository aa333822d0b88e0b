"""Ways in which the viewer's page could mislead, each tried in a real browser."""

import tap
from browser import resize
from page_rig import PageTest
from selenium.webdriver import ActionChains, Keys
from tool import SAMPLE, wait_for

# Gathers the segments of the trail that is drawn next.
TRAIL = """
    const done = arguments[0];
    import("./trail.js").then(({ Trail }) => {
        const original = Trail.prototype.forEachSegment;
        Trail.prototype.forEachSegment = function () {
            const segments = [];
            Trail.prototype.forEachSegment = original;
            this.forEachSegment((from, to) => segments.push([from.toArray(), to.toArray()]));
            done(segments);
        };
        dispatchEvent(new Event("resize"));
    });"""

# The controls that lie partly off the window, and whether the middle of the stage shows the picture.
LAYOUT = """
    const box = node => node.getBoundingClientRect(), stage = box(document.getElementById("stage"));
    const off = [...document.querySelectorAll("header *, #timeline *, .heading *, .buttons *, #log h2 *")]
        .filter(node => box(node).left < 0 || box(node).right > innerWidth || box(node).bottom > innerHeight);
    const middle = document.elementFromPoint((stage.left + stage.right) / 2, (stage.top + stage.bottom) / 2);
    return [off.map(node => node.outerHTML), middle.id, stage.height > 150];"""


class Details(PageTest):
    def start_paused(self, *flags):
        self.start(*flags)
        self.north, self.south = (self.shard(name=name, space="yard") for name in ("north", "south"))
        self.north.write(), self.south.write()
        self.controller = self.admin()
        self.step(0)

    def step(self, steps):
        self.controller.call("pace", paused=True, steps=steps)

    def trail(self):
        return self.browser.execute_async_script(TRAIL)

    def scroll(self, selector, pixels):
        self.browser.execute_script("arguments[0].scrollTop = arguments[1]", self.element(selector), pixels)

    def rain(self, shard, ids, world):
        """Balls that each hit the floor once in the next 10 steps."""
        fall = {"world": world, "velocity": [0, 0, -3], "bounce": 0}
        shard.create(*(shard.ball([i % 40 * 2 - 40, i // 40 * 2 - 30, 0.7], id=i, **fall) for i in ids))

    def test_the_inspector_and_the_trail_follow_the_selection(self):
        self.start_paused()
        first = self.north.create(
            self.north.ball([0, 0, 5], id=1, velocity=[3, 0, 4], gravity=0, linear_damping=0)
        )
        self.north.create(self.north.block([9, 0, 5], [1, 2, 3], id=2))
        self.open(self.view())
        self.choose("north/1", "object 1 of north")
        self.see("#details", "sphere, radius 0.5 m")
        self.see("#details", "Speed\n5 m/s")
        handle = self.browser.find_element("xpath", "//dt[.='Handle']/following-sibling::dd")
        self.browser.execute_script("getSelection().selectAllChildren(arguments[0])", handle)
        self.step(12)
        self.see("#details", "0.6, 0, 5.8")
        self.assertEqual(
            self.browser.execute_script("return String(getSelection())").strip(), f"{first:016x}"
        )
        self.assertNotEqual(self.trail(), [])

        self.browser.execute_script("document.getElementById('search').value = ''")
        self.see("#bodies", "static 2")
        self.browser.execute_script("document.querySelectorAll('#bodies button')[1].click()")
        self.see("#title", "static 2")
        self.assertIn("box, 1 × 2 × 3 m", self.text("#details"))
        self.assertNotIn(f"{first:016x}", self.text("#details"))
        self.assertEqual(self.trail(), [])

    def test_the_list_of_bodies_is_sorted_whole_and_searchable(self):
        self.start_paused()
        for shard in (self.south, self.north):
            shard.create(*(shard.block([i, 0, 0], id=i * 37 % 100) for i in range(100)))
        self.open(self.view())
        self.see("#body-count", "200")
        self.see("#bodies", "static 0\nnorth\nstatic 1\nnorth\nstatic 2\nnorth")
        self.scroll("#bodies", 10**5)
        self.see("#bodies", "static 98\nsouth\nstatic 99\nsouth")
        self.type("#search", "North/5")
        self.see("#body-count", "1 of 200")
        self.assertEqual(self.text("#bodies").split("\n"), ["static 5", "north"])

    def test_the_log_names_filters_and_keeps_events(self):
        self.start_paused("--database", self.build_map(shed_x=50))
        self.open(self.view())
        self.see("#state", "paused")
        self.rain(self.north, range(1099), world=1)
        self.step(10)
        self.see("#event-count", "the latest 1000 of 1099")
        self.assertEqual(
            self.element("#events .rows").size["height"],
            1000 * self.element("#events .rows div").size["height"],
        )
        self.scroll("#events", 500)
        self.rain(self.south, [1150], world=2)
        self.step(10)
        self.see("#resume", "held · show 1 newer")
        self.element("#resume").click()
        self.see("#events", "object 1150 of south hit map model 1000")
        self.south.write(
            *(
                ("destroy", {"handle": handle})
                for handle in self.south.bodies
                if handle >> 32 == self.south.identity
            )
        )
        self.see("#events", "object 1150 of south (gone) hit")
        self.type("#world", "1")
        wait_for(lambda: "south" not in self.text("#events"))
        self.type("#world", "2")
        wait_for(lambda: "south" in self.text("#events") and "north" not in self.text("#events"))

    def test_a_recording_skips_nothing_when_the_slider_does(self):
        self.start_paused("--database", self.build_map())
        self.north.create(
            self.north.ball([14, 0, 0.5], id=1, velocity=[6, 0, 9.81], linear_damping=0, bounce=0)
        )
        recorder = self.start_recording()
        self.step(200)
        self.finish(recorder, interrupt=True)
        self.open(self.view("run.a3drec"))
        self.choose("north/1", "object 1")
        self.element("#position").send_keys(Keys.END)
        self.see("#clock", "200 of 200")
        self.see("#events", "object 1 of north hit map model 1000")
        flight = [point for segment in self.trail() for point in segment if point[0] < 25.9]
        self.assertGreater(len(flight), 200)
        for x, _, z in flight:
            time = (x - 14) / 6
            self.assertAlmostEqual(z, 0.5 + 9.81 * time - 9.81 * time**2 / 2, delta=0.02)
        self.element("#position").send_keys(Keys.HOME)
        wait_for(lambda: self.text("#events") == "" and self.trail() == [])

    def test_each_tab_keeps_its_step_and_space_plays(self):
        viewer = self.view(SAMPLE)
        self.open(viewer)
        self.choose("object", "object 1")
        self.element("#forward").click()
        self.see("#clock", " 1 of 30")
        for position in (20, 5, 30):  # Another tab asks just as these do.
            viewer.seek(position)
            self.browser.execute_async_script("setTimeout(arguments[0], 400)")
            self.assertIn(" 1 of 30", self.text("#clock"))
            self.assertIn("Position\n0.1, 0, 0", self.text("#details"))
        ActionChains(self.browser).send_keys(Keys.SPACE).perform()
        self.see("#clock", "30 of 30")

    def test_a_narrow_window_shows_the_followed_body_and_every_control(self):
        self.open(self.view(SAMPLE))
        self.choose("object", "object 1")
        self.element("#follow").click()
        for width in (640, 500, 360):
            resize(self.browser, width, 700)
            self.assertEqual(self.browser.execute_script(LAYOUT), [[], "view", True], width)
            wait_for(self.middle_is_orange, "the ball in the picture")
        self.assertFalse(self.element("#search").is_displayed())
        self.element("#menu").click()
        self.assertTrue(self.element("#search").is_displayed())

    def test_a_pasted_place_is_read_as_it_was_meant(self):
        self.open(self.view(SAMPLE))
        self.go_to("\u221212.5, 3, 4, 270.0", "-12.5, 3, 4")
        cases = {
            "1 \u20132 3e1": [1, -2, 30],
            "1,2,3": [1, 2, 3],
            "X: 1.5 Y: -2 Z: .5 A: 90": [1.5, -2, 0.5],
            "AddPlayerClass(0,1958.3783,1343.1572,15.3746,269.1425,0,0,0,0,0,0); //": [
                1958.3783,
                1343.1572,
                15.3746,
            ],
            "A3D_CreateObject(1271, -1.0, 2.0, 3.0);": [-1, 2, 3],
            "CreateObject(980, 1, 2, 3, 0, 0, 0);": None,
            "1,5 2,5 3,5": None,
            "1 2": None,
            "1 2 3 4 5": None,
            "1 2 1e9": None,
        }
        places = self.browser.execute_async_script(
            "import('./place.js').then(({ readPlace }) => arguments[1](arguments[0].map(readPlace)))",
            list(cases),
        )
        self.assertEqual(dict(zip(cases, places)), cases)


if __name__ == "__main__":
    tap.main()
