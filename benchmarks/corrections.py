"""How long a correction takes to show on the page, and how large the viewer's file is.

python benchmarks/corrections.py
"""

import json
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import unstated
from unstated.corpora import catalogue

LENGTHS = (10_000, 50_000)
PRONOUNS = "她它我他你" * 2
UNTIL_PAINTED = """(pronoun) => new Promise((resolve) => {
  const started = performance.now();
  document.querySelector(`[name="pronoun ${pronoun}"]`).click();
  requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - started)));
})"""


def correction_ms(page: Page, document: unstated.Document) -> float:
    content = json.dumps(document.to_dict()).encode()
    page.wait_for_selector("#examples button")
    page.set_input_files("#file", {"name": "a.jsonl", "mimeType": "text/plain", "buffer": content})
    page.locator("[data-type=zero]").nth(len(document.zeros) // 2).click()
    return statistics.median(page.evaluate(UNTIL_PAINTED, pronoun) for pronoun in PRONOUNS)


def main() -> None:
    examples = catalogue.read("unstated-texts", "train", Path()).examples
    text = "\n".join(example.text for example in examples if not example.turns)
    command = [sys.executable, "-m", "unstated", "serve", "--port", "0"]
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            assert server.stderr is not None
            address = server.stderr.readline().split()[-1]
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            for length in LENGTHS:
                document, page = unstated.analyze(text[:length], "zh"), browser.new_page()
                page.goto(address)
                size = len(document.to_html().encode()) / 1e6
                took = correction_ms(page, document)
                print(f"{len(document.text):,} characters: {took:.0f} ms, a file of {size:.1f} MB")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
