"""Someone at the page, who does everything by one means: the mouse, touch or the keyboard."""

import json
from pathlib import Path

from playwright.sync_api import expect

from unstated.corpora import catalogue

# The box of the character at an offset, counted here and not by the page's own code.
_BOX = """(offset) => {
  for (const stretch of document.querySelectorAll("[data-start]")) {
    const characters = Array.from(stretch.textContent);
    if (offset >= characters.length) { offset -= characters.length; continue; }
    const [range, start] = [new Range(), characters.slice(0, offset).join("").length];
    range.setStart(stretch.firstChild, start);
    range.setEnd(stretch.firstChild, start + characters[offset].length);
    const { top } = range.getBoundingClientRect();
    if (top < 200 || top > innerHeight - 50) scrollBy(0, top - innerHeight / 2);
    return range.getBoundingClientRect().toJSON();
  }
}"""
_CHARACTERS = "() => Array.from(document.querySelectorAll('[data-start]'), s => s.textContent)"


class User:
    def __init__(self, page, address, means, folder):
        self.page, self.means, self._folder = page, means, folder
        self.status, self.card = page.locator("#status"), page.locator(".u-card")
        self.output = page.locator("#output .body")
        page.goto(address)
        page.wait_for_selector("#examples button")

    def press(self, target):
        """`target` is a selector or a locator."""
        control = self.page.locator(target) if isinstance(target, str) else target
        if self.means == "keyboard":
            control.press("Enter")
        else:
            control.tap() if self.means == "touch" else control.click()

    def choose(self, label):
        self.press(self.card.get_by_role("button", name=label).first)

    def paste(self, text):
        self.page.fill("#text", text)
        self.press("#analyze")

    def open_file(self, name, content):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        self.page.set_input_files("#file", file)

    def open(self, *documents):
        lines = "".join(f"{json.dumps(document.to_dict())}\n" for document in documents)
        self.open_file("results.jsonl", lines.encode())
        expect(self.page.locator("[data-start]").first).to_contain_text(documents[0].text[0])
        expect(self.status).to_contain_text(str(len(documents)))

    def mark(self, kind, *place):
        name = " ".join(map(str, [kind, *place]))
        tag = "[role=button]" if kind == "mention" else "button"
        return self.page.locator(f"{tag}[data-mark='{name}']")

    def point_before(self, offset):
        if self.means == "keyboard":
            self._move_caret(offset)
            self.page.keyboard.press("Enter")
        else:
            self.touch(offset, 0.2)

    def select(self, span):
        start, end = span
        if self.means == "keyboard":
            self._move_caret(start)
            for _ in self._steps(start, end):
                self.page.keyboard.press("Shift+ArrowRight")
            self.page.keyboard.press("Enter")
        elif self.means == "touch":
            self.touch(start, 0.8)
            self.touch(end - 1, 0.2)
        else:
            self.page.mouse.move(*self._point(start, 0.1))
            self.page.mouse.down()
            self.page.mouse.move(*self._point(end - 1, 0.9), steps=2)
            self.page.mouse.up()

    def download(self, button="#download"):
        """The file's records, and the examples that training reads from it."""
        path = self._folder / "labelled.jsonl"
        with self.page.expect_download() as download:
            self.press(button)
        download.value.save_as(path)
        records = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
        return records, catalogue.read(str(path), "train", Path()).examples

    def example(self):
        (example,) = self.download()[1]
        return example

    def _point(self, offset, share):
        box = self.page.evaluate(_BOX, offset)
        return box["left"] + share * box["width"], box["top"] + box["height"] / 2

    def touch(self, offset, share):
        """`share` is how far across the character."""
        pointer = self.page.touchscreen.tap if self.means == "touch" else self.page.mouse.click
        pointer(*self._point(offset, share))

    def _move_caret(self, offset):
        """Up and Down go by sentences."""
        text = "".join(self.page.evaluate(_CHARACTERS))
        keys = ["ArrowUp"] * (text.count("。") + 1) + ["ArrowDown"] * text[:offset].count("。")
        keys += ["ArrowRight" for _ in self._steps(text.rfind("。", 0, offset) + 1, offset)]
        for key in keys:
            self.page.keyboard.press(key)

    def _steps(self, start, end):
        """An arrow key passes a whole Latin word."""
        text = "".join(self.page.evaluate(_CHARACTERS))
        return [at for at in range(start, end) if not text[at : at + 2].encode().isalpha()]
