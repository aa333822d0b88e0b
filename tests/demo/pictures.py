#!/usr/bin/python3
"""Makes docs/images/demo.gif and viewer.png: records a round of the demo, and plays it in the viewer.

Usage: tests/demo/pictures.py [BUILD_FOLDER], after `./dev demo`.
It needs python3-pil and the browser of the tests, and takes some minutes.
"""

import io
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageChops
from selenium.common.exceptions import TimeoutException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.support.wait import WebDriverWait

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/debug"))
from browser import open_browser, resize  # noqa: E402

IMAGES = ROOT / "docs/images"
TOOL = "client-debug/a3dctl"
RECORDED_SECONDS = 7.8  # Just short of a round.
TARGET, DRAG, WHEEL = "0.3, -2.2, 0.3", (8, -10), -480
STEPS_A_FRAME, FRAME_MILLISECONDS = 4, 70
SIZE, STILL_SIZE, STILL_STEP = (800, 400), (1200, 720), 150
DOOR = "north/17"
DRAWN_SIZE = 1200, 600  # Larger, because the page draws jagged edges where there is no graphics card.
COLOURS = 127
BYTES_LIMIT = 2_000_000

# The page draws in an animation frame, and no more often than every 0.1 s.
AWAIT_PICTURE = "setTimeout(() => requestAnimationFrame(() => requestAnimationFrame(arguments[0])), 110)"
BARE = """
    document.querySelectorAll(".panel, #hints").forEach(node => node.style.visibility = "hidden");
    document.getElementById("stage").style.cssText = "position: fixed; inset: 0";"""


@contextmanager
def running(*command: str | Path) -> Iterator[Iterator[str]]:
    """Gives the lines that it prints, and ends it afterwards."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield iter(process.stdout or [])
        finally:
            process.terminate()


def first_match(lines: Iterator[str], pattern: str) -> str:
    return next(match.group() for line in lines if (match := re.search(pattern, line)))


def seek(browser: WebDriver, step: int) -> None:
    browser.execute_script(
        "const slider = document.getElementById('position');"
        "slider.value = arguments[0]; slider.dispatchEvent(new Event('input'))", step)
    clock = "return document.getElementById('clock').textContent"
    WebDriverWait(browser, 60, 0.02).until(lambda _: f" {step} of " in browser.execute_script(clock))
    browser.execute_async_script(AWAIT_PICTURE)


def photograph(browser: WebDriver, tries: int = 5) -> Image.Image:
    try:
        return Image.open(io.BytesIO(browser.get_screenshot_as_png())).convert("RGB")
    except TimeoutException:  # The driver waits only 10 s, which a busy machine can exceed.
        if tries == 1:
            raise
        return photograph(browser, tries - 1)


def aim(browser: WebDriver, address: str) -> None:
    browser.get(address)
    WebDriverWait(browser, 60).until(lambda _: browser.find_element("id", "timeline").is_displayed())
    for layer in "ghosts", "shadows":
        browser.execute_script(f"document.querySelector('[name={layer}]').click()")
    browser.find_element("id", "place").send_keys(TARGET, Keys.ENTER)
    view = browser.find_element("id", "view")
    ActionChains(browser).drag_and_drop_by_offset(view, *DRAG).perform()
    ActionChains(browser).scroll_from_origin(ScrollOrigin.from_element(view), 0, WHEEL).perform()


def save_animation(frames: list[Image.Image], path: Path) -> None:
    """One palette for all, and in each frame only the pixels that have changed."""
    samples = frames[::len(frames) // 8]
    sheet = Image.new("RGB", (SIZE[0], SIZE[1] * len(samples)))
    for index, sample in enumerate(samples):
        sheet.paste(sample, (0, SIZE[1] * index))
    palette = sheet.quantize(COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=2)
    whole = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    parts = [frame.copy() for frame in whole]
    for before, part in zip(whole, parts[1:]):
        difference = ImageChops.difference(before.convert("RGB"), part.convert("RGB"))
        changed = difference.point(lambda value: 255 * bool(value)).convert("L")
        part.paste(COLOURS, mask=changed.point(lambda value: 255 * (not value)))
    parts[0].save(path, save_all=True, append_images=parts[1:], duration=FRAME_MILLISECONDS, loop=0,
                  transparency=COLOURS, disposal=1, optimize=False)


def take_still(browser: WebDriver, address: str) -> None:
    aim(browser, address)
    seek(browser, STILL_STEP)
    browser.find_element("id", "search").send_keys(DOOR)
    WebDriverWait(browser, 60).until(lambda _: "1 of" in browser.find_element("id", "body-count").text)
    browser.execute_script("document.querySelector('#bodies button').click()")
    seek(browser, STILL_STEP + STEPS_A_FRAME)
    photograph(browser).save(IMAGES / "viewer.png", optimize=True)


def film(browser: WebDriver, address: str) -> None:
    aim(browser, address)
    browser.execute_script(BARE)
    resize(browser, *DRAWN_SIZE)
    frames = []
    for step in range(0, int(browser.find_element("id", "position").get_attribute("max")), STEPS_A_FRAME):
        seek(browser, step)
        frames.append(photograph(browser).resize(SIZE, Image.Resampling.HAMMING))
    save_animation(frames, IMAGES / "demo.gif")


def record(build: Path, recording: Path, map_copy: Path) -> None:
    with running(build / "tests/demo/a3d-demo", build, "--seconds", "60") as lines:
        ask = [str(build / TOOL), "--daemon", first_match(lines, r"unix:\S+")]
        shutil.copy(json.loads(subprocess.check_output([*ask, "status", "--json"]))["map_path"], map_copy)
        # By then the bridge has settled and the walkers have spread out.
        first_match(lines, "Round 2")
        subprocess.run([*ask, "record", recording, "--seconds", str(RECORDED_SECONDS)], check=True)


def main() -> None:
    build = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "build/release").resolve()
    with tempfile.TemporaryDirectory() as folder:
        recording, map_copy = Path(folder) / "demo.a3drec", Path(folder) / "demo.a3dmap"
        record(build, recording, map_copy)
        with running(build / TOOL, "view", recording, "--map", map_copy) as lines:
            with open_browser(*STILL_SIZE) as browser:
                address = first_match(lines, r"http://\S+")
                take_still(browser, address)
                film(browser, address)
    if (size := (IMAGES / "demo.gif").stat().st_size) > BYTES_LIMIT:
        sys.exit(f"demo.gif has {size} bytes, which is more than {BYTES_LIMIT}")


if __name__ == "__main__":
    main()
