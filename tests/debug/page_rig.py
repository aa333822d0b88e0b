"""The viewer's page in a real browser, with a person's ways of using it."""

from browser import open_browser, resize
from selenium.webdriver import ActionChains, Keys
from tool import ToolTest, rig, wait_for

WIDTH, HEIGHT = 1000, 620

# Whether the middle of the picture has the colour of an awake body. A canvas can be read only in the frame
# that drew it, so this asks for one by resizing.
MIDDLE_IS_ORANGE = """
    const done = arguments[0], view = document.getElementById("view");
    const { left, right, top, bottom } = document.getElementById("stage").getBoundingClientRect();
    const pen = document.createElement("canvas").getContext("2d");
    const look = () => {
        pen.drawImage(view, (left + right) / 2, (top + bottom) / 2, 1, 1, 0, 0, 1, 1);
        const [red, green, blue] = pen.getImageData(0, 0, 1, 1).data;
        red + green + blue ? done(red > green && green > blue) : again();
    };
    const again = () => { dispatchEvent(new Event("resize")); requestAnimationFrame(look); };
    again();"""


class PageTest(ToolTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = open_browser(WIDTH, HEIGHT)
        cls.addClassCleanup(cls.browser.quit)
        cls.browser.set_script_timeout(rig.PATIENCE)

    def open(self, viewer):
        resize(self.browser, WIDTH, HEIGHT)
        self.browser.get(viewer.address)
        self.addCleanup(self.leave)

    def leave(self):
        self.browser.get("about:blank")
        self.assertEqual(
            [line for line in self.browser.get_log("browser") if line["source"] == "javascript"], []
        )

    def text(self, selector):
        return self.browser.execute_script("return document.querySelector(arguments[0]).innerText", selector)

    def see(self, selector, words):
        try:
            wait_for(lambda: words in self.text(selector))
        except AssertionError:
            self.fail(
                f"{selector} lacks {words!r}: {self.text(selector)!r} {self.browser.get_log('browser')}"
            )

    def element(self, selector):
        return self.browser.find_element("css selector", selector)

    def go_to(self, text, shown):
        self.element("#place").clear()
        self.element("#place").send_keys(text, Keys.ENTER)
        self.see("#centre", shown)

    def click_middle(self, shift=False):
        actions = ActionChains(self.browser, duration=0).move_to_element(self.element("#stage"))
        (actions.key_down(Keys.SHIFT).click().key_up(Keys.SHIFT) if shift else actions.click()).perform()

    def middle_is_orange(self):
        return self.browser.execute_async_script(MIDDLE_IS_ORANGE)

    def choose(self, words, title):
        """Finds a body in the list, and selects it."""
        self.type("#search", words)
        self.see("#bodies", title.split(" of ")[0])
        self.browser.execute_script("document.querySelector('#bodies button').click()")
        self.see("#title", title)

    def type(self, selector, text):
        self.element(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, Keys.BACKSPACE, text)
