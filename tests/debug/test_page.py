"""The viewer's page in a real browser, used as a person would."""

import stand_in
import tap
from page_rig import PageTest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select
from tool import NASTY, NASTY_ESCAPED, SAMPLE, rig, wait_for


class Page(PageTest):
    def open_stand_in(self, space):
        stand_in.serve(self, space)
        self.open(self.view())

    def test_one_players_objects_and_budget(self):
        self.open_stand_in(stand_in.WITH_PLAYERS)
        self.see("#player", "north/3")
        Select(self.element("#player")).select_by_visible_text("north/3")
        self.see("#budget", "2 of 300 objects, 1 held\n240 of 250 RPCs a second")
        self.see("#budget", "link losing, cut from 1000")
        self.see("#centre", "10, 0, 1")
        self.see("#layers", "Ghosts\n2")
        Select(self.element("#player")).select_by_visible_text("south/5")
        self.see("#budget", "0 of 300 objects")
        wait_for(lambda: "Ghosts\n2" not in self.text("#layers"))

    def test_a_stalled_space(self):
        self.open_stand_in(stand_in.STALLED)
        self.see("#problem", "This space has been in one step for 3.3 s, and has met its limits: memory.")
        self.see("#state", "250.0 of 256 MB")

    def test_a_live_daemon_and_then_a_recording(self):
        self.start("--database", self.build_map())
        shard, admin = self.shard(name=NASTY), self.admin()
        admin.call("pace", paused=True)
        ball = shard.create(
            shard.ball([0, 0, 5], id=7, script=2, world=1, velocity=[6, 0, 0], gravity=0, linear_damping=0)
        )
        shard.create(shard.block([0, 40, 5], id=8, world=2))
        viewer, playback = self.view(), self.view(SAMPLE)
        self.open(viewer)
        self.see("#bodies", "object 7")

        # The ball flies into the middle of the picture, where a click selects it.
        self.go_to("(6.0, 0.0, 5.0);", "6, 0, 5")
        self.assertFalse(self.middle_is_orange())
        admin.call("pace", paused=True, steps=60)
        wait_for(self.middle_is_orange, "the ball in the picture")
        self.click_middle()
        self.see("#title", "object 7")
        self.see("#details", "filterscript 2 of shard <img src=x id=pwned>")
        self.see("#details", NASTY_ESCAPED)
        self.see("#details", "6, 0, 5")
        self.assertEqual(self.browser.find_elements("css selector", "#pwned"), [])

        self.element("#follow").click()
        shard.write(rig.set_vector(ball, "velocity", [0, 0, -6]))
        admin.call("pace", paused=True, steps=30)
        self.see("#centre", "6, 0, 2")
        admin.call("pace", paused=True, steps=20)
        self.see("#events", "object 7 hit map model 1000 at 6 m/s")

        self.go_to("0 40 5", "0, 40, 5")
        self.click_middle(shift=True)
        self.see("#verdict", "passes through, because object 7 is in world 1 and static 8 is in world 2.")
        self.go_to("20, 0, 1", "20, 0, 1")
        self.click_middle()
        self.see("#title", "map model 1001")
        self.see("#details", "shed")
        self.element("#world").send_keys("1")
        wait_for(lambda: "static 8" not in self.text("#bodies"))

        self.browser.get(playback.address)
        self.see("#clock", " 0 of 30")
        self.choose("object", "object 1")
        self.element("#position").click()
        self.see("#clock", "15 of 30")
        self.see("#details", "1.5, 0, 0")
        self.element("#position").send_keys(Keys.HOME, Keys.RIGHT, Keys.RIGHT)
        self.see("#details", "0.2, 0, 0")
        self.element("#play").click()
        self.see("#details", "3, 0, 0")
        self.assertEqual([line for line in self.browser.get_log("browser") if line["level"] == "SEVERE"], [])


if __name__ == "__main__":
    tap.main()
