"""Retakes docs/viewer.png. It needs the `dev` extra, Chromium and a Chinese font.

python scripts/viewer_picture.py [MODEL]
"""

import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

PICTURE = Path(__file__).parents[1] / "docs" / "viewer.png"
TEXT = """\
青禾公司成立于2009年。该公司生产滤芯，去年在成都建了新厂。
妹妹买了一条裙子，很漂亮。
Nadia opened a bakery. She runs it alone."""


def photograph(page: Page) -> None:
    page.wait_for_selector("#examples button")
    page.fill("#text", TEXT)
    page.click("#analyze")
    page.wait_for_selector(".passage")
    # The card of the mark furthest right hides the least.
    marks = page.locator(".u-mark:has(small)").all()
    max(marks, key=lambda mark: mark.evaluate("node => node.offsetLeft")).hover()
    page.wait_for_selector(".u-active")
    top, bottom = page.evaluate(
        """() => [document.querySelector("#dock").getBoundingClientRect().top,
          Math.max(...[...document.querySelectorAll("#output, .u-card")]
            .map((node) => node.getBoundingClientRect().bottom))]"""
    )
    clip = {"x": 12, "y": top - 6, "width": 936, "height": bottom - top + 22}
    page.screenshot(path=PICTURE, clip=clip)


def main(model: str = "fast") -> None:
    command = [sys.executable, "-m", "unstated", "serve", "--port", "0", "--model", model]
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            assert server.stderr is not None
            if not (line := server.stderr.readline()).startswith("Serving on"):
                sys.exit(line)
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            viewport = {"width": 960, "height": 1100}
            page = browser.new_page(viewport=viewport, device_scale_factor=1.5, locale="en")
            page.goto(line.split()[-1])
            photograph(page)
        finally:
            server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
