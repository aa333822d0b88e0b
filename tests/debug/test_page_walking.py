"""The navigation mesh and a character's path in the viewer."""

import tap
from page_rig import PageTest
from tool import spelled, wait_for

BORDER, PATH = [0x19, 0xFF, 0xD2], [0xFF, 0x00, 0xFF]

# A canvas can be read only in the frame that drew it, so this asks for one by resizing.
COUNT_PIXELS = """
    const [[red, green, blue], done] = arguments, view = document.getElementById("view");
    const copy = Object.assign(document.createElement("canvas"), { width: view.width, height: view.height });
    const pen = copy.getContext("2d");
    const look = () => {
        pen.drawImage(view, 0, 0);
        if (!pen.getImageData(0, 0, 1, 1).data[2]) {
            return again();
        }
        const { data } = pen.getImageData(0, 0, view.width, view.height);
        let count = 0;
        for (let at = 0; at < data.length; at += 4) {
            count += data[at] === red && data[at + 1] === green && data[at + 2] === blue;
        }
        done(count);
    };
    const again = () => { dispatchEvent(new Event("resize")); requestAnimationFrame(look); };
    again();"""


class Walking(PageTest):
    def pixels(self, colour):
        return self.browser.execute_async_script(COUNT_PIXELS, colour)

    def test_the_mesh_shows_when_asked_for_and_the_path_of_the_selected_character_goes_round_a_wall(self):
        self.start()
        shard = self.shard(space="yard")
        shard.create(shard.block([9, 9, -0.5], [12, 12, 1]), shard.block([9, 7, 2.5], [0.4, 8, 5]))
        walker = shard.creation("character", "box", [0.6, 0.6, 1.8], [6, 5, 0.9], id=7, speed_factor=0)
        handle = shard.create(walker)
        shard.write(("set_goal", {"handle": handle, "goal": {"kind": "place", "position": [12, 5, 0]}}))
        viewer = self.view()
        viewer.update()

        def lines(kind, radius):
            answer = viewer.ask("walk", x=9, y=9, z=0, radius=radius, world=-1, interior=-1,
                                body=spelled(handle))
            return [line for line in answer.lines if (line.kind == "path") == (kind == "path")]

        wait_for(lambda: lines("path", -1))
        path = lines("path", -1)
        self.assert_near(getattr(path[0], "from")[:2], [6, 5], 0.01)
        self.assert_near(path[-1].to[:2], [12, 5], 0.01)
        # The wall ends at y = 11, and the box keeps 0.3 m and up to a cell off it.
        self.assertAlmostEqual(max(line.to[1] for line in path), 11.375, delta=0.08)
        self.assertEqual(lines("mesh", -1), [])
        self.assertGreaterEqual(len(lines("mesh", 5)), 8)

        self.open(viewer)
        self.see("#bodies", "character 7")
        self.assertEqual((self.pixels(BORDER), self.pixels(PATH)), (0, 0))
        self.element("[name=walk]").click()
        wait_for(lambda: self.pixels(BORDER) > 200)
        self.assertEqual(self.pixels(PATH), 0)
        self.choose("7", "character 7")
        self.see("#details", "going: to 12")
        wait_for(lambda: self.pixels(PATH) > 50)
        self.element("[name=walk]").click()
        wait_for(lambda: self.pixels(BORDER) == 0)
        shard.write(("set_goal", {"handle": handle, "goal": {"kind": "none"}}))
        wait_for(lambda: self.pixels(PATH) == 0)


tap.main()
